"""Trains and measures the first paper's systems."""

import json
import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from model_server.errors import KikkakeError
from model_server.languages.corpus import load_corpus
from model_server.languages.ja.text import words_of
from model_server.neural.batches import Example, Vocabulary
from model_server.neural.fitting import Plan, fit
from model_server.neural.model import Seq2Seq, Shape
from model_server.neural.weights import best_device
from model_server.news.pairs import Pair
from model_server.training.overlap import bleu, distinct, rouge
from model_server.training.rows import Figures
from model_server.writers.systems import LONGEST_SOURCE, SYSTEMS, System, part_path, trained_systems

_FEWEST_PAIRS = 20
_LONGEST_TARGET = 90


@dataclass(frozen=True)
class Preset:
    shape: Shape
    vocabulary: int
    plan: Plan


PRESETS = {
    # The paper's Table 3.
    "paper": Preset(Shape(256, 512, layers=2, dropout=0.2), 50_000, Plan(30, batch_size=64, learning_rate=0.001)),
    "small": Preset(
        Shape(96, 128, layers=1, dropout=0.25, embedding_range=0.8), 4000, Plan(12, batch_size=32, learning_rate=0.004)
    ),
}


def is_held_out(post: str, purpose: str) -> bool:
    """A tenth of the posts. Deciding by the post keeps its several remarks on one side."""
    return zlib.crc32(post.encode()) % 10 == ("stopping", "testing").index(purpose)


def corpus_pairs(*, testing: bool) -> list[Pair]:
    """Each story with its first remark that has no slot. The post is the lead, if there is one."""
    pairs = [
        Pair(example.text or example.title, example.summary, remark.text)
        for example in load_corpus("ja")
        for remark in [remark for remark in example.remarks if "{" not in remark.text][:1]
    ]
    return [pair for pair in pairs if is_held_out(pair.post, "testing") == testing]


def train_systems(names: Sequence[str], pairs: Sequence[Pair], preset: Preset, folder: Path) -> None:
    if len({pair.post for pair in pairs}) < _FEWEST_PAIRS:
        raise KikkakeError(f"training needs at least {_FEWEST_PAIRS} different posts")
    parts = dict.fromkeys(part for name in names for part in SYSTEMS[name])
    if parts.keys() & {"summariser", "joint"} and not all(pair.summary for pair in pairs):
        raise KikkakeError("some rows have no summary; posts and replies alone can train only the baselines")
    folder.mkdir(parents=True, exist_ok=True)
    for part in parts:
        if part == "pairs":
            lines = (json.dumps(asdict(pair), ensure_ascii=False) + "\n" for pair in pairs)
            part_path(folder, part).write_text("".join(lines), encoding="utf-8")
        else:
            _train_part(part, pairs, preset, part_path(folder, part))


def _train_part(part: str, pairs: Sequence[Pair], preset: Preset, path: Path) -> None:
    stopping = {pair.post for pair in pairs if is_held_out(pair.post, "stopping")} or {pairs[0].post}
    training, held_out = ([_example(part, p) for p in pairs if (p.post in stopping) == side] for side in (False, True))
    copies = part in ("summariser", "joint")
    torch.manual_seed(preset.plan.seed)
    vocabulary = Vocabulary.of((list(dict.fromkeys([*one.source, *one.target])) for one in training), preset.vocabulary)
    model = Seq2Seq(replace(preset.shape, copies=copies), vocabulary).to(best_device())
    fit(model, lambda: training, held_out, preset.plan, path)


def _example(part: str, pair: Pair) -> Example:
    target = {"summariser": pair.summary, "joint": pair.summary + pair.remark}.get(part, pair.remark)
    return Example(() if part == "prior" else words_of(pair.post)[:LONGEST_SOURCE], words_of(target)[:_LONGEST_TARGET])


def measure_systems(folder: Path, pairs: Sequence[Pair]) -> Figures:
    """The paper's Tables 4 and 5, with a random and a constant remark beside them."""
    if not (names := trained_systems(folder)):
        raise KikkakeError(f"{folder} holds nothing from `kikkake train`")
    summaries, remarks = [pair.summary for pair in pairs], [pair.remark for pair in pairs]

    def chit_chat(texts: list[str]) -> Figures:
        return {"BLEU": bleu(texts, remarks)} | distinct(texts)

    figures: Figures = {"posts": len(pairs)}
    for name in names:
        utterances = System(folder, name).utter([pair.post for pair in pairs])
        figures[name] = {"chit-chat": chit_chat(["".join(one.remarks[:1]) for one in utterances])}
        # Where the summary stands in for the post, copying it proves nothing.
        if all(summaries) and summaries != [pair.post for pair in pairs]:
            texts = ["".join(one.summaries[:1]) for one in utterances]
            figures[name]["summary"] = rouge(texts, summaries) | distinct(texts)
    figures["random"] = {"chit-chat": chit_chat(random.Random(0).sample(remarks, len(remarks)))}
    constant = Counter(remarks).most_common(1)[0][0]
    return figures | {"constant": {"text": constant, "chit-chat": chit_chat([constant] * len(pairs))}}
