"""The first paper's systems, each a way to make the summary and a way to make the chit-chat."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from model_server.errors import KikkakeError
from model_server.languages.ja.parser import word_vectors
from model_server.languages.ja.text import lemmas, words_of
from model_server.neural.batches import Example
from model_server.neural.beam import BEAM, Hypothesis, beam_search, rerank_by_mmi
from model_server.neural.model import Seq2Seq
from model_server.neural.weights import load_model
from model_server.news.pairs import read_pairs, split_utterance
from model_server.writers.sif import Sif

# The files that each system needs in its folder.
SYSTEMS = {
    "baseline-ir": ("pairs",),
    "baseline-gen": ("chatter",),
    "baseline-mmi": ("chatter", "prior"),
    "separate-ir": ("summariser", "pairs"),
    "separate-gen": ("summariser", "chatter"),
    "separate-mmi": ("summariser", "chatter", "prior"),
    "joint": ("joint",),
}
LONGEST_SOURCE = 100
_LONGEST_SUMMARY, _LONGEST_REMARK = 60, 30
_BATCH = 64


def part_path(folder: Path, part: str) -> Path:
    return folder / ("pairs.jsonl" if part == "pairs" else f"{part}.safetensors")


def trained_systems(folder: Path) -> list[str]:
    return [name for name, parts in SYSTEMS.items() if all(part_path(folder, part).exists() for part in parts)]


@dataclass(frozen=True)
class Utterance:
    """Candidates for each part, best first."""

    summaries: list[str]
    remarks: list[str]


class System:
    def __init__(self, folder: Path, name: str | None = None) -> None:
        """With no name, the last of `SYSTEMS` that is trained."""
        trained = trained_systems(folder)
        if not trained or name not in (None, *trained):
            raise KikkakeError(f"{folder} has no trained {name or 'system'}; it has {', '.join(trained) or 'none'}")
        self._folder, self._parts = folder, SYSTEMS[name or trained[-1]]
        self._models = {part: load_model(part_path(folder, part)) for part in self._parts if part != "pairs"}

    def utter(self, posts: Sequence[str]) -> list[Utterance]:
        if joint := self._models.get("joint"):
            found = _generate(joint, posts, _LONGEST_SUMMARY + _LONGEST_REMARK)
            splits = [
                [split_utterance(post, text) for text in _texts(one)] for post, one in zip(posts, found, strict=True)
            ]
            return [Utterance([summary for summary, _ in one], [remark for _, remark in one]) for one in splits]
        return list(map(Utterance, self._summaries(posts), self._remarks(posts)))

    def _summaries(self, posts: Sequence[str]) -> list[list[str]]:
        if summariser := self._models.get("summariser"):
            return list(map(_texts, _generate(summariser, posts, _LONGEST_SUMMARY)))
        return [re.findall("[^。]+。?", post)[:1] for post in posts]

    def _remarks(self, posts: Sequence[str]) -> list[list[str]]:
        if "pairs" in self._parts:
            return list(map(self._retrieve, posts))
        found, prior = _generate(self._models["chatter"], posts, _LONGEST_REMARK), self._models.get("prior")
        return [_texts(rerank_by_mmi(one, prior) if prior else one) for one in found]

    @cached_property
    def _retrieve(self) -> Callable[[str], list[str]]:
        pairs = read_pairs(part_path(self._folder, "pairs"))
        sif = Sif([pair.post for pair in pairs], word_vectors(), lemmas)
        return lambda post: [pairs[position].remark for position in sif.nearest(post, BEAM)]


def _generate(model: Seq2Seq, posts: Sequence[str], longest: int) -> list[list[Hypothesis]]:
    examples = [Example(words_of(post)[:LONGEST_SOURCE]) for post in posts]
    order = sorted(range(len(posts)), key=lambda index: len(examples[index].source))
    found: dict[int, list[Hypothesis]] = {}
    for start in range(0, len(order), _BATCH):
        indexes = order[start : start + _BATCH]
        found.update(zip(indexes, beam_search(model, [examples[index] for index in indexes], longest), strict=True))
    return [found[index] for index in range(len(posts))]


def _texts(hypotheses: Sequence[Hypothesis]) -> list[str]:
    return ["".join(hypothesis.words) for hypothesis in hypotheses]
