"""The final ranker of the second paper: linear, and trained pairwise by xgboost. It chooses replies and remarks."""

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights.json")

Features = dict[str, float]


def score(weights: Mapping[str, float], features: Features) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in features.items())


def key_of(task: str, stages: Collection[str]) -> str:
    return " ".join([task, *sorted(stages)])


@cache
def shipped_weights(key: str) -> Features:
    """There is a set for each choice of stages, since a feature's weight depends on which others are there."""
    return dict(json.loads(WEIGHTS.read_text(encoding="utf-8"))[key])
