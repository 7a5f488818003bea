"""Model-written remarks for kinds of event. Each presupposes one word and a tone. See docs/corpus.md."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from model_server.languages.ja.corpus import FOLDER, StockRemark
from model_server.languages.ja.general_remarks import act_of, emotion_of
from model_server.news.clean import narrow
from model_server.vocabulary import Tone


@dataclass(frozen=True)
class Kind:
    tones: frozenset[Tone]
    # Empty if the word means the same under every topic.
    topics: frozenset[str]
    remarks: tuple[StockRemark, ...]


@cache
def load_kinds() -> tuple[Kind, ...]:
    files = sorted((FOLDER / "kinds").glob("*.jsonl"))
    return tuple(_kind(json.loads(line)) for file in files for line in file.read_text("utf-8").splitlines())


def _kind(row: dict[str, Any]) -> Kind:
    tones = frozenset(map(Tone, row["tones"]))
    needs, unless = (tuple(map(narrow, row["words"])),), tuple(map(narrow, row.get("unless", ())))
    tone = Tone.GRAVE if tones <= {Tone.GRAVE, Tone.BAD} else Tone.NEUTRAL
    remarks = tuple(
        StockRemark(text, act_of(text), emotion_of(text, tone), needs, unless, row.get("when"))
        for text in map(narrow, row["remarks"])
    )
    return Kind(tones, frozenset(row.get("topics", ())), remarks)
