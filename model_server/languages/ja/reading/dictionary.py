"""Pronunciation dictionaries: ours, and the one that the owner edits."""

import re
from collections.abc import Mapping
from pathlib import Path

from model_server.errors import KikkakeError
from model_server.languages.ja.tokens import tokenize
from model_server.news.clean import narrow

MAX_BYTES = 2**20
MAX_WORD = 40
_ENTRY = re.compile(r'"?(?P<word>[^"]+?)"?[ ,、=:]+"?(?P<reading>[ァ-ヴぁ-ゔー・]+)"?[ ,]*')
_TO_KATAKANA = {code: code + ord("ァ") - ord("ぁ") for code in range(ord("ぁ"), ord("ゔ") + 1)}


def read_dictionary(path: Path) -> dict[str, str]:
    """Each line is a word, then a tab, comma or space, then its reading in kana. A missing file is empty."""
    if not path.exists():
        return {}
    if path.stat().st_size > MAX_BYTES:
        raise KikkakeError(f"{path} is larger than {MAX_BYTES // 2**20} MiB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise KikkakeError(f"{path} is not UTF-8; save it as UTF-8") from error
    entries: dict[str, str] = {}
    for number, written in enumerate(map(narrow, text.splitlines()), start=1):
        line = written.partition(" #")[0]
        if not line or line.startswith("#"):
            continue
        try:
            entries.update([parse_entry(line)])
        except KikkakeError as error:
            raise KikkakeError(f"{path}, line {number}: {error}") from error
    return entries


def parse_entry(line: str) -> tuple[str, str]:
    entry = _ENTRY.fullmatch(narrow(line)) if len(line) < 5 * MAX_WORD else None
    if entry is None or len(entry["word"]) > MAX_WORD:
        raise KikkakeError(f"expected a word of up to {MAX_WORD} characters, then its kana")
    if re.search("[ ,、=][ァ-ヴぁ-ゔー]+$", entry["word"]):
        raise KikkakeError("write one reading, with no space in it")
    return entry["word"], entry["reading"].translate(_TO_KATAKANA)


def apply_dictionary(text: str, entries: Mapping[str, str], *, whole_words: bool) -> str:
    """The longest entry wins. No entry matches part of a Latin word or of a number."""
    edges = {edge for token in tokenize(text) for edge in (token.start, token.end)}

    def is_edge(index: int) -> bool:
        pair = text[max(0, index - 1) : index + 1]
        is_inside = len(pair) == 2 and pair.isascii() and (pair.isalpha() or pair.isdigit())
        return not is_inside and (index in edges or not whole_words)

    parts, start = [], 0
    while start < len(text):
        ends = range(min(len(text), start + MAX_WORD), start, -1) if is_edge(start) else ()
        end = next((end for end in ends if text[start:end] in entries and is_edge(end)), None)
        parts.append(entries[text[start:end]] if end else text[start])
        start = end or start + 1
    return "".join(parts)
