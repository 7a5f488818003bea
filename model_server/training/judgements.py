"""Trains the final ranker on model-labelled judgements of candidates, for made-up stories."""

import json
import statistics
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from pathlib import Path

from model_server.languages.corpus import rows_in
from model_server.neural.encoder import Encoder
from model_server.replies.ensemble import RANKERS, Ensemble, shipped_folder
from model_server.replies.features import Option
from model_server.talk import linear
from model_server.talk.knowledge import Knowledge
from model_server.talk.ranker import RemarkRanker
from model_server.training.rankers import Group, fit_linear
from model_server.training.rows import Figures, story_of
from model_server.vocabulary import Emotion, Mood, Tone

FOLDS = 5
_STAGES = {"reply": (*RANKERS, "encoder"), "remark": ()}


def train_final_ranker(known: Knowledge, path: Path) -> Figures:
    """Returns the mean judgement of the candidate that each set of weights picks, by cross-validation."""
    encoder = Encoder()
    tasks = {"reply": list(_reply_groups(known, encoder)), "remark": list(_remark_groups(known))}
    weights, figures = {}, {}
    for task, groups in tasks.items():
        figures[f"{task}, at random"] = round(statistics.mean(label for group in groups for _, label in group), 2)
        for size in range(len(_STAGES[task]) + 1):
            for stages in combinations(_STAGES[task], size):
                seen = [_without(group, set(_STAGES[task]) - set(stages)) for group in groups]
                weights[linear.key_of(task, stages)] = fit_linear(seen)
                figures[linear.key_of(task, stages)] = _cross_validate(seen)
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (f"{json.dumps(key)}: {json.dumps(own)}" for key, own in weights.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    return figures


def _without(group: Group, stages: Collection[str]) -> Group:
    return [({k: v for k, v in features.items() if k.split(",")[0] not in stages}, label) for features, label in group]


def _cross_validate(groups: Sequence[Group]) -> float:
    picked = []
    for fold in range(FOLDS):
        weights = fit_linear([group for number, group in enumerate(groups) if number % FOLDS != fold])
        picked += [max(group, key=lambda one: linear.score(weights, one[0]))[1] for group in groups[fold::FOLDS]]
    return round(statistics.mean(picked), 2)


def _reply_groups(known: Knowledge, encoder: Encoder) -> Iterator[Group]:
    ensemble = Ensemble(known, _STAGES["reply"], encoder, shipped_folder(known))
    for row in rows_in(known.language.code, "judgements/replies"):
        utterance, told = row["utterance"], f"{row['title']}\n{row['summary']}"
        offered = {one.text: one for one in ensemble.options(utterance, told, row["tone"], Emotion(row["emotion"]))}
        offered |= {text: Option(text, traits={"generated": 1}) for text in row["generated"]}
        # A reply that has since left the corpus is left out.
        judged = {text: label for text, label in (row["retrieved"] | row["generated"]).items() if text in offered}
        features = ensemble.scorer.features(utterance, told, [offered[text] for text in judged])
        yield list(zip(features, judged.values(), strict=True))


def _remark_groups(known: Knowledge) -> Iterator[Group]:
    ranker = RemarkRanker(known)
    for row in rows_in(known.language.code, "judgements/remarks"):
        mood = Mood(Tone(row["tone"]), row["topic"])
        entries = [(place, known.language.remark(text, mood.tone, "")) for place, text, _ in row["remarks"]]
        features = ranker.features(entries, story_of(row), mood, row["summary"])
        yield list(zip(features, (label for _, _, label in row["remarks"]), strict=True))
