"""Reads the labelled files that measures are taken on."""

import json
from pathlib import Path
from typing import Any

from model_server.errors import KikkakeError
from model_server.languages import zone_for
from model_server.news.entries import make_story
from model_server.news.story import Story

Row = dict[str, Any]
Figures = dict[str, Any]


def read_lines(path: Path) -> list[str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise KikkakeError(f"{path} is not UTF-8; save it as UTF-8") from error
    if not any(line.strip() for line in lines):
        raise KikkakeError(f"{path} is empty")
    return lines


def read_rows(path: Path, *needed: str) -> list[Row]:
    rows = []
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except ValueError:
            row = None
        if not isinstance(row, dict) or not row.keys() >= set(needed):
            raise KikkakeError(f"{path}, line {number}: expected a JSON object with {', '.join(needed)}")
        rows.append(row)
    return rows


def story_of(row: Row) -> Story:
    key, title, text, date = (str(row.get(name) or "") for name in ("id", "title", "text", "published"))
    return make_story(key=key, title=title, text=text, date=date, source="", url="", zone=zone_for("ja"))


def percent(part: float, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None
