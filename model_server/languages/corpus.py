"""A language's model-written corpus. docs/corpus.md describes its rows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from model_server.languages import folder_for
from model_server.languages.protocol import language_for
from model_server.news.clean import narrow
from model_server.vocabulary import Act, Emotion, Flag, StockRemark, Tone

Row = dict[str, Any]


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


@dataclass(frozen=True)
class Kind:
    """Remarks for a kind of event. Each presupposes one word and a tone."""

    tones: frozenset[Tone]
    # Empty if the word means the same under every topic.
    topics: frozenset[str]
    remarks: tuple[StockRemark, ...]


@dataclass(frozen=True)
class Exchange:
    # Ways in which a listener makes one move.
    said: tuple[str, ...]
    reply: str
    emotion: Emotion
    tones: frozenset[Tone]
    # The listener or the opener must have said one of these, if there are any.
    about: frozenset[str]
    move: str
    # Whether it was written to suit any utterance of its move.
    is_broad: bool


def rows_in(lang: str, folder: str) -> Iterator[Row]:
    for file in sorted((folder_for(lang) / "corpus" / folder).glob("*.jsonl")):
        yield from map(json.loads, file.read_text("utf-8").splitlines())


@cache
def load_corpus(lang: str) -> tuple[Example, ...]:
    return tuple(map(_example, rows_in(lang, ".")))


@cache
def load_kinds(lang: str) -> tuple[Kind, ...]:
    return tuple(_kind(row, lang) for row in rows_in(lang, "kinds"))


@cache
def load_exchanges(lang: str) -> tuple[Exchange, ...]:
    return tuple(
        Exchange(
            said=tuple(map(narrow, row["said"])),
            reply=narrow(reply),
            emotion=Emotion(emotion),
            tones=frozenset(map(Tone, row["tones"])),
            about=frozenset(map(narrow, row.get("about", ()))),
            move=row["move"],
            is_broad=row.get("broad", False),
        )
        for row in rows_in(lang, "exchanges")
        for emotion, reply in row["replies"].items()
    )


def load_moves(lang: str) -> dict[str, str]:
    """Every utterance of the corpus, with its move."""
    rows = (*rows_in(lang, "exchanges"), *rows_in(lang, "moves"))
    return {narrow(said): row["move"] for row in rows for said in row["said"]}


def _example(row: Row) -> Example:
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


def _remark(row: Row) -> StockRemark:
    return StockRemark(
        text=narrow(row["text"]),
        act=Act(row["act"]),
        emotion=Emotion(row["emotion"]),
        needs=tuple(tuple(map(narrow, group)) for group in row["needs"]),
        unless=tuple(map(narrow, row.get("unless", ()))),
        when=row.get("when"),
    )


def _kind(row: Row, lang: str) -> Kind:
    tones = frozenset(map(Tone, row["tones"]))
    needs, unless = (tuple(map(narrow, row["words"])),), tuple(map(narrow, row.get("unless", ())))
    tone = Tone.GRAVE if tones <= {Tone.GRAVE, Tone.BAD} else Tone.NEUTRAL
    labelled = (language_for(lang).remark(narrow(text), tone, "") for text in row["remarks"])
    remarks = tuple(StockRemark(one.text, one.act, one.emotion, needs, unless, row.get("when")) for one in labelled)
    return Kind(tones, frozenset(row.get("topics", ())), remarks)
