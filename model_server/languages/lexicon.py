"""Reads a language's word lists. A list is an array, or one string with spaces between its words."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from model_server.languages import folder_for


class Lexicon:
    def __init__(self, lang: str) -> None:
        self.folder = folder_for(lang) / "data"
        self.table, self.words, self.word_set = cache(self._table), cache(self._words), cache(self._word_set)

    def _table(self, file: str) -> dict[str, Any]:
        return tomllib.loads((self.folder / f"{file}.toml").read_text(encoding="utf-8"))

    def _words(self, path: str) -> tuple[str, ...]:
        """The list at `file.key` or `file.table.key`, longest word first. An underscore stands for a space."""
        file, *keys = path.split(".")
        value: Any = self.table(file)
        for key in keys:
            value = value[key]
        listed = [word.replace("_", " ") for word in value.split()] if isinstance(value, str) else value
        return tuple(sorted(dict.fromkeys(listed), key=len, reverse=True))

    def _word_set(self, *paths: str) -> frozenset[str]:
        return frozenset(word for path in paths for word in self.words(path))

    def mentions(self, text: str, path: str) -> bool:
        return any(word in text for word in self.words(path))


lexicon_for = cache(Lexicon)


def alternatives(choices: Iterable[str]) -> str:
    """A regular expression for any of the plain words."""
    return "(?:" + "|".join(sorted(choices, key=len, reverse=True)) + ")"
