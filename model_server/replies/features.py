"""What the final ranker knows of a candidate reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

import numpy as np
import torch

from model_server.languages.protocol import Text
from model_server.languages.vectors import Embed, Vector
from model_server.neural.batches import Example, make_batch
from model_server.neural.matcher import Matcher
from model_server.neural.model import Seq2Seq
from model_server.talk.linear import Features


@dataclass(frozen=True)
class Option:
    text: str
    # The utterances that it was written for.
    said: tuple[str, ...] = ()
    # What is known of it beforehand, such as its source.
    traits: Features = field(default_factory=dict)
    # Whether it takes a subject or a pointed move for granted.
    presumes: bool = False


@dataclass(frozen=True)
class Scorer:
    text: Text
    rarity: Callable[[str], float]
    # By the name of their stage.
    embedders: Mapping[str, Embed]
    matchers: Mapping[str, Matcher]
    prior: Seq2Seq | None = None

    def features(self, utterance: str, summary: str, options: Sequence[Option]) -> list[Features]:
        rows = [option.traits | self._matching(utterance, option.text) for option in options]
        words = [self.text.words_of(option.text) for option in options]
        columns = {
            name: values
            for stage, embed in self.embedders.items()
            for name, values in _likeness(stage, embed, utterance, summary, options).items()
        }
        with torch.inference_mode():
            for stage, matcher in self.matchers.items():
                matrices = matcher.matrices([self.text.words_of(utterance), *words])
                columns[stage] = matcher(matrices[:1], matrices[1:]).tolist()
            if self.prior:
                batch = make_batch([Example((), one) for one in words], self.prior.vocabulary, self.prior.device)
                totals = self.prior(batch).sum(1).tolist()
                columns["fluency"] = [total / (len(one) + 1) for total, one in zip(totals, words, strict=True)]
        return [row | {name: values[index] for name, values in columns.items()} for index, row in enumerate(rows)]

    def _matching(self, utterance: str, reply: str) -> Features:
        """The length, and the five simple features of Ji et al. (2014)."""
        own = set(self.text.lemmas(reply))
        shared = own.intersection(self.text.lemmas(utterance))
        rarity = sum(map(self.rarity, shared))
        one, other = self.text.words_of(utterance), self.text.words_of(reply)
        return {
            "length": len(other),
            "longest shared run": SequenceMatcher(None, one, other).find_longest_match().size,
            "shared words": len(shared),
            "shared rate": len(shared) / max(1, len(own)),
            "overlap": rarity,
            "mean overlap": rarity / max(1, len(shared)),
        }


def _likeness(
    stage: str, embed: Embed, utterance: str, summary: str, options: Sequence[Option]
) -> dict[str, list[float]]:
    texts = list(dict.fromkeys([utterance, summary, *(t for option in options for t in (option.text, *option.said))]))
    vectors: Vector = embed(texts)
    asked = dict(zip(texts, (vectors @ vectors[0]).tolist(), strict=True))
    told = dict(zip(texts, (vectors @ vectors[texts.index(summary)]).tolist(), strict=True))
    posts = [[asked[text] for text in option.said] or [0.0] for option in options]
    return {
        stage: [asked[option.text] for option in options],
        f"{stage}, story": [told[option.text] for option in options],
        f"{stage}, nearest post": list(map(max, posts)),
        f"{stage}, mean post": [float(np.mean(cosines)) for cosines in posts],
    }
