"""The first paper's automatic measures, over the same tokens."""

import math
from collections import Counter
from collections.abc import Sequence

from model_server.languages.ja.tokens import tokenize
from model_server.news.clean import narrow
from model_server.training.rows import Figures, percent

Words = Sequence[str]


def _words(text: str) -> list[str]:
    return [token.text for token in tokenize(narrow(text))]


def _ngrams(words: Words, n: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def _f1(shared: int, one: int, other: int) -> float:
    return 2 * shared / (one + other) if shared else 0.0


def _longest_common(one: Words, other: Words) -> int:
    lengths = [0] * (len(other) + 1)
    for word in one:
        above = lengths.copy()
        for i, other_word in enumerate(other):
            lengths[i + 1] = above[i] + 1 if word == other_word else max(lengths[i], above[i + 1])
    return lengths[-1]


def rouge(texts: Sequence[str], references: Sequence[str]) -> Figures:
    """Mean F1."""
    sums = dict.fromkeys(("ROUGE-1", "ROUGE-2", "ROUGE-L"), 0.0)
    for text, reference in zip(map(_words, texts), map(_words, references), strict=True):
        for n in (1, 2):
            ours, theirs = _ngrams(text, n), _ngrams(reference, n)
            sums[f"ROUGE-{n}"] += _f1((ours & theirs).total(), ours.total(), theirs.total())
        sums["ROUGE-L"] += _f1(_longest_common(text, reference), len(text), len(reference))
    return {name: percent(total, len(texts)) for name, total in sums.items()}


def bleu(texts: Sequence[str], references: Sequence[str]) -> float:
    """BLEU-4 over the whole set, without smoothing."""
    pairs = list(zip(map(_words, texts), map(_words, references), strict=True))
    product = 1.0
    for n in range(1, 5):
        shared = sum((_ngrams(text, n) & _ngrams(reference, n)).total() for text, reference in pairs)
        if not shared:
            return 0.0
        product *= shared / sum(_ngrams(text, n).total() for text, _ in pairs)
    ours, theirs = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    return round(100 * math.exp(min(0, 1 - theirs / ours)) * math.pow(product, 1 / 4), 1)


def distinct(texts: Sequence[str]) -> Figures:
    figures = {}
    for n in (1, 2):
        grams = [gram for text in texts for gram in _ngrams(_words(text), n).elements()]
        figures[f"D-{n}"] = percent(len(set(grams)), len(grams))
    return figures | {"D-S": percent(len(set(texts)), len(texts))}
