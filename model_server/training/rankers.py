"""Trains the second paper's rankers in its two steps, and its final linear ranker."""

import random
from collections.abc import Sequence

import numpy as np
import torch
import xgboost

from model_server.languages.protocol import Language
from model_server.neural.batches import Vocabulary
from model_server.neural.matcher import Matcher, fit_matcher, make_lexicon
from model_server.neural.weights import best_device
from model_server.replies.index import InvertedIndex
from model_server.talk.linear import Features

_WIDTH = 100
_NEGATIVES = 10
_HARDEST = 100
# The paper's β, which it does not give.
_CENTRING = 0.01
_FILTERED_SHARE = 0.05
_FEWEST_WORDS = 3

# The candidates for one utterance, each with how well it suits.
Group = Sequence[tuple[Features, float]]


def word_vectors(language: Language, lexicon: Vocabulary, width: int = _WIDTH) -> torch.Tensor:
    """The language's pretrained vectors, reduced to `width`. An entry that has none gets a random one."""
    known = language.vectors()
    found = [known.get(word) for word in lexicon.words]
    vectors = torch.stack([torch.randn(known.size) if one is None else torch.tensor(one) for one in found])
    vectors = torch.nn.functional.normalize(vectors, dim=1)
    vectors -= vectors.mean(0)
    reduced: torch.Tensor = vectors @ torch.linalg.svd(vectors).Vh[:width].T
    return 0.5 * reduced / reduced.std()


def train_rankers(language: Language, pairs: Sequence[tuple[str, str]], seed: int) -> tuple[Matcher, Matcher]:
    """The first ranker learns from random candidates. It filters the data, and finds hard negatives for the second."""
    random.seed(seed)
    torch.manual_seed(seed)
    posts, replies = ([language.text.words_of(pair[side]) for pair in pairs] for side in (0, 1))
    lexicon = make_lexicon([*set(posts), *set(replies)])
    vectors, candidates = word_vectors(language, lexicon), _candidates(language, pairs)

    first = Matcher(lexicon, vectors).to(best_device())
    fit_matcher(first, posts, replies, [random.choices(found, k=_NEGATIVES) for found in candidates], _CENTRING)

    asked, answers = first.matrices(posts), first.matrices(replies)
    with torch.no_grad():
        scores, hardest = first(asked, answers), {}
        for position, found in enumerate(candidates):
            if posts[position] not in hardest:
                order = first(asked[position], answers[found]).argsort(descending=True)
                hardest[posts[position]] = [found[place] for place in order[:_HARDEST].tolist()]
    floor = float(scores.quantile(_FILTERED_SHARE))
    is_kept = [score >= floor and len(reply) >= _FEWEST_WORDS for score, reply in zip(scores, replies, strict=True)]
    # The pairs that are kept go first. Any reply can still be a negative.
    order_kept = sorted(range(len(pairs)), key=lambda position: not is_kept[position])
    place = {position: index for index, position in enumerate(order_kept)}
    kept = order_kept[: sum(map(bool, is_kept))]
    negatives = [[place[wrong] for wrong in random.choices(hardest[posts[i]], k=_NEGATIVES)] for i in kept]
    second = Matcher(lexicon, vectors).to(best_device())
    fit_matcher(second, [posts[i] for i in kept], [replies[i] for i in order_kept], negatives, centring=0)
    return first.cpu(), second.cpu()


def _candidates(language: Language, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    """For each post, the wrong replies that the index would offer."""
    lemmas = language.text.lemmas
    index = InvertedIndex({number: lemmas(post) + lemmas(reply) for number, (post, reply) in enumerate(pairs)})
    right: dict[str, set[str]] = {}
    for post, reply in pairs:
        right.setdefault(post, set()).add(reply)
    found = {
        post: [n for n in index.candidates(lemmas(post)) if pairs[n][1] not in own]
        or random.choices(range(len(pairs)), k=_NEGATIVES)
        for post, own in right.items()
    }
    return [found[post] for post, _ in pairs]


def fit_linear(groups: Sequence[Group]) -> Features:
    names = sorted({name for group in groups for features, _ in group for name in features})
    rows = np.array([[features.get(name, 0) for name in names] for group in groups for features, _ in group], float)
    spread = np.maximum(rows.std(0), 1e-6)
    data = xgboost.DMatrix((rows - rows.mean(0)) / spread, [label for group in groups for _, label in group])
    data.set_group([len(group) for group in groups])
    options = {"booster": "gblinear", "objective": "rank:pairwise", "updater": "coord_descent", "lambda": 0.01}
    booster = xgboost.train(options | {"nthread": 1}, data, num_boost_round=100)
    # The prediction for one feature alone, less that for none, is its weight.
    alone = booster.predict(xgboost.DMatrix(np.eye(len(names) + 1, len(names))), output_margin=True)
    return {name: float(f"{weight:.4g}") for name, weight in zip(names, (alone[:-1] - alone[-1]) / spread, strict=True)}
