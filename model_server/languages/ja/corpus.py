"""The model-written corpus of made-up stories. docs/corpus.md describes its rows."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from model_server.news.clean import narrow
from model_server.vocabulary import Act, Emotion, Flag, Tone

FOLDER = Path(__file__).with_name("corpus")


@dataclass(frozen=True)
class StockRemark:
    text: str
    act: Act
    emotion: Emotion
    # What it presupposes: one word from each group.
    needs: tuple[tuple[str, ...], ...]
    unless: tuple[str, ...]
    when: str | None


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    text: str
    tone: Tone
    topic: str
    flag: Flag | None
    summary: str
    remarks: tuple[StockRemark, ...]


@cache
def load_corpus() -> tuple[Example, ...]:
    files = sorted(FOLDER.glob("*.jsonl"))
    return tuple(_example(json.loads(line)) for file in files for line in file.read_text("utf-8").splitlines())


def _example(row: dict[str, Any]) -> Example:
    return Example(
        id=row["id"],
        title=narrow(row["title"]),
        text=narrow(row.get("text", "")),
        tone=Tone(row["tone"]),
        topic=row["topic"],
        flag=Flag(row["flags"][0]) if "flags" in row else None,
        summary=narrow(row.get("summary", "")),
        remarks=tuple(_remark(remark) for remark in row.get("remarks", ())),
    )


def _remark(row: dict[str, Any]) -> StockRemark:
    return StockRemark(
        text=narrow(row["text"]),
        act=Act(row["act"]),
        emotion=Emotion(row["emotion"]),
        needs=tuple(tuple(map(narrow, group)) for group in row["needs"]),
        unless=tuple(map(narrow, row.get("unless", ()))),
        when=row.get("when"),
    )
