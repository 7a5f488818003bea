"""Words to tensors. A source word outside the vocabulary gets a number past its end, so that it can be copied."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

PAD, UNKNOWN, START, END = range(4)
_SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")
# The commonest words are grammar, and are never hidden.
_GRAMMAR = 300

Words = Sequence[str]


class Vocabulary:
    def __init__(self, words: Words) -> None:
        self.words = list(words)
        self.numbers = {word: number for number, word in enumerate(words)}

    @classmethod
    def of(cls, texts: Iterable[Words], size: int, least: int = 2) -> Self:
        counts = Counter(word for text in texts for word in text if word not in _SPECIALS)
        return cls([*_SPECIALS, *(word for word, count in counts.most_common(size - len(_SPECIALS)) if count >= least)])


@dataclass(frozen=True)
class Example:
    source: Words
    target: Words = ()
    # A vector for each source word, from a pretrained encoder.
    features: Tensor | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Batch:
    source: Tensor
    # Ends with END.
    target: Tensor
    features: Tensor | None
    # For each example, its words past the vocabulary's end.
    extras: list[list[str]]


def make_batch(examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device, hiding: float = 0) -> Batch:
    """`hiding` is the share of source words to treat as unknown, which teaches the model to copy."""
    sources, targets, extras = [], [], []
    for example in examples:
        known, own = vocabulary.numbers, dict[str, int]()
        for word in dict.fromkeys(example.source):
            is_hidden = hiding and known.get(word, 0) > _GRAMMAR and random.random() < hiding
            if is_hidden or known.get(word, 0) < len(_SPECIALS):
                own[word] = len(known) + len(own)
        numbered = (
            [own.get(word) or known.get(word, UNKNOWN) for word in words] for words in (example.source, example.target)
        )
        source, target = (torch.tensor([*numbers, END]) for numbers in numbered)
        sources.append(source)
        targets.append(target)
        extras.append(list(own))
    vectors = [torch.nn.functional.pad(one.features, (0, 0, 0, 1)) for one in examples if one.features is not None]
    return Batch(
        pad_sequence(sources, batch_first=True).to(device),
        pad_sequence(targets, batch_first=True).to(device),
        pad_sequence(vectors, batch_first=True).float().to(device) if vectors else None,
        extras,
    )
