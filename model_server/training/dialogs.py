"""How often each stage picks a person's reply out of ten, by cross-validation over the articles of a chat corpus."""

import random
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from model_server.errors import KikkakeError
from model_server.neural.encoder import Encoder
from model_server.news.clean import narrow
from model_server.replies.ensemble import RANKERS, Ensemble, shipped_folder, sif_embedder
from model_server.replies.features import Option, Scorer
from model_server.replies.index import InvertedIndex
from model_server.talk import linear
from model_server.talk.knowledge import Knowledge
from model_server.training.judgements import FOLDS
from model_server.training.rankers import Group, fit_linear, train_rankers
from model_server.training.rows import Figures, Row

_CHOICES = 10
_STAGES = ("overlap", "sif", "encoder", *RANKERS)


@dataclass(frozen=True)
class _Turn:
    article: str
    opening: str
    utterance: str
    reply: str


def measure_dialogs(known: Knowledge, dialogs: Sequence[Row], seed: int) -> Figures:
    """A dialog is `{news_url, dialog: [{speaker, text}]}`, where U is the listener and S answers."""
    turns = [
        _Turn(row["news_url"], narrow(row["dialog"][0]["text"]), narrow(asked["text"]), narrow(answer["text"]))
        for row in dialogs
        for asked, answer in pairwise(row["dialog"])
        if (asked["speaker"], answer["speaker"]) == ("U", "S")
    ]
    articles = sorted({turn.article for turn in turns})
    if len(articles) < 2 * FOLDS:
        raise KikkakeError(f"cross-validation needs dialogs about at least {2 * FOLDS} articles")
    random.Random(seed).shuffle(articles)
    encoder, text = Encoder(), known.language.text
    texts = list(dict.fromkeys(said for turn in turns for said in (turn.opening, turn.utterance, turn.reply)))
    vectors = dict(zip(texts, encoder.embed(texts), strict=True))
    embedders = {"sif": sif_embedder(known), "encoder": lambda some: np.stack([vectors[one] for one in some])}
    shipped = Ensemble(known, [*RANKERS, "encoder"], encoder, shipped_folder(known)).scorer
    projected = dict(zip(texts, shipped.embedders["encoder"](texts), strict=True))
    shipped = replace(shipped, embedders=embedders | {"encoder": lambda some: np.stack([projected[t] for t in some])})
    shipped_weights = linear.shipped_weights(linear.key_of("reply", [*RANKERS, "encoder"]))

    rates: dict[str, list[float]] = defaultdict(list)
    for fold in range(FOLDS):
        tested, rest = articles[fold::FOLDS], [one for n, one in enumerate(articles) if n % FOLDS != fold]
        # The final ranker must see the others' scores on articles that they did not train on.
        tuned = rest[::FOLDS]
        pairs = [(turn.utterance, turn.reply) for turn in turns if turn.article not in (*tested, *tuned)]
        index = InvertedIndex({number: text.lemmas(" ".join(pair)) for number, pair in enumerate(pairs)})
        matchers = dict(zip(RANKERS, train_rankers(known.language, pairs, seed), strict=True))
        scorer = Scorer(text, index.rarity, embedders, matchers)
        groups = _groups(scorer, turns, tested, seed)
        weights = {stage: {stage: 1.0} for stage in _STAGES} | {
            "ensemble": fit_linear(_groups(scorer, turns, tuned, seed))
        }
        for name, own in weights.items():
            rates[name].append(_hit_rate(groups, own))
        rates["shipped ensemble"].append(_hit_rate(_groups(shipped, turns, tested, seed), shipped_weights))
    spreads = {name: f"{statistics.mean(own):.1f} ± {statistics.stdev(own):.1f}" for name, own in rates.items()}
    return {"articles": len(articles), "replies": len(turns)} | spreads


def _groups(scorer: Scorer, turns: Sequence[_Turn], articles: Sequence[str], seed: int) -> list[Group]:
    """The person's reply stands last, so that a tie is a miss. The others are from the same articles."""
    chance, own = random.Random(seed), [turn for turn in turns if turn.article in articles]
    replies, groups = sorted({turn.reply for turn in own}), []
    for turn in own:
        wrong = [reply for reply in chance.sample(replies, min(_CHOICES, len(replies))) if reply != turn.reply]
        options = [Option(reply) for reply in [*wrong[: _CHOICES - 1], turn.reply]]
        features = scorer.features(turn.utterance, turn.opening, options)
        groups.append([(row, float(row is features[-1])) for row in features])
    return list(groups)


def _hit_rate(groups: Sequence[Group], weights: linear.Features) -> float:
    return 100 * statistics.mean(max(group, key=lambda one: linear.score(weights, one[0]))[1] for group in groups)
