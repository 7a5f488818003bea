"""Reads news posts with what people said about them: JSON Lines, CSV, or the first paper's TSV files."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model_server.errors import KikkakeError
from model_server.news.clean import narrow

MAX_BYTES = 200 * 2**20
MAX_LENGTH = 2000
_REPLIES = ("remark", "chitchat", "reply")
_COLUMNS = "a remark, chitchat, reply or utterance"


@dataclass(frozen=True)
class Pair:
    post: str
    # Empty where only a reply is known.
    summary: str
    remark: str


def read_pairs(path: Path) -> list[Pair]:
    if path.stat().st_size > MAX_BYTES:
        raise KikkakeError(f"{path} is larger than {MAX_BYTES // 2**20} MiB")
    try:
        text = path.read_text(encoding="utf-8-sig")
        pairs = [_pair(row, f"{path}, line {number}") for number, row in _rows(path, text)]
    except UnicodeDecodeError as error:
        raise KikkakeError(f"{path} is not UTF-8; save it as UTF-8") from error
    except csv.Error as error:
        raise KikkakeError(f"{path}: {error}") from error
    if not (pairs := [pair for pair in pairs if pair.remark]):
        raise KikkakeError(f"{path} has no rows with {_COLUMNS}")
    return pairs


def _rows(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    if path.name.startswith(("tgt-sep_", "tgt-joint_")):
        yield from _paper_rows(path, lines)
    elif text.lstrip().startswith("{"):
        for number, line in lines:
            try:
                yield number, json.loads(line)
            except ValueError:
                yield number, None
    elif lines:
        table = csv.DictReader(io.StringIO(text.lstrip()), delimiter=max(",\t;", key=lines[0][1].count), strict=True)
        for row in table:
            if None in row:
                raise KikkakeError(
                    f"{path}, line {table.line_num}: more cells than columns; quote text that has commas"
                )
            if any(row.values()):
                yield table.line_num, row


def _paper_rows(path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, dict[str, str]]]:
    """The posts are in `src_*.tsv`, line for line. As released it holds only tweet ids."""
    source = path.with_name(f"src_{path.name.partition('_')[2]}")
    posts = source.read_text(encoding="utf-8-sig").split("\n") if source.exists() else []
    for number, line in lines:
        post = posts[number - 1] if number <= len(posts) else ""
        names = ("summary", "remark") if path.name.startswith("tgt-sep") else ("utterance",)
        yield (
            number,
            dict(zip(names, line.split("\t"), strict=False)) | {"post": "" if post.strip().isdigit() else post},
        )


def _pair(row: Any, place: str) -> Pair:
    if not isinstance(row, dict):
        raise KikkakeError(f"{place}: expected one JSON object")
    cells = {narrow(name).lower(): narrow(value) for name, value in row.items() if isinstance(value, str)}
    if any(len(value) > MAX_LENGTH for value in cells.values()):
        raise KikkakeError(f"{place}: a text is longer than {MAX_LENGTH} characters")
    post = cells.get("post") or " ".join(filter(None, (cells.get("title"), cells.get("text"))))
    summary, remark = cells.get("summary", ""), next((cells[name] for name in _REPLIES if cells.get(name)), "")
    if not remark and cells.get("utterance"):
        summary, remark = split_utterance(post, cells["utterance"])
    if remark and not (post or summary):
        raise KikkakeError(f"{place}: expected a post, title or summary")
    return Pair(post or summary, summary, remark)


def split_utterance(post: str, utterance: str) -> tuple[str, str]:
    """The sentence nearest to the post by edit distance is the summary, and the rest is chit-chat."""
    parts = re.findall(r"(?:「[^」]*」|[^。!?])+[。!?]*", utterance) or [""]
    nearest = min(range(len(parts)), key=lambda index: edit_distance(post, parts[index])) if post else 0
    return parts[nearest].strip(), "".join(parts[:nearest] + parts[nearest + 1 :]).strip()


def edit_distance(one: str, other: str) -> int:
    row = list(range(len(other) + 1))
    for i, character in enumerate(one, start=1):
        above, row = row, [i]
        for j, other_character in enumerate(other):
            row.append(min(above[j] + (character != other_character), above[j + 1] + 1, row[j] + 1))
    return row[-1]
