"""Reads the word lists in `data/`. A list is one string, with spaces between its words."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")


@cache
def table(file: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{file}.toml").read_text(encoding="utf-8"))


@cache
def words(path: str) -> tuple[str, ...]:
    """The list at `file.key` or `file.table.key`, longest word first."""
    file, *keys = path.split(".")
    value: Any = table(file)
    for key in keys:
        value = value[key]
    return tuple(sorted(dict.fromkeys(value.split()), key=len, reverse=True))


@cache
def word_set(*paths: str) -> frozenset[str]:
    return frozenset(word for path in paths for word in words(path))


def mentions(text: str, path: str) -> bool:
    return any(word in text for word in words(path))


def alternatives(choices: Iterable[str]) -> str:
    """A regular expression for any of the plain words."""
    return "(?:" + "|".join(sorted(choices, key=len, reverse=True)) + ")"
