"""Tells two events from two reports of one."""

import re

from model_server.languages.ja.lexicon import table, word_set
from model_server.languages.ja.meaning.concepts import keys
from model_server.languages.ja.tokens import NUMBER, bigrams, tokenize


def grams(title: str) -> set[str]:
    return bigrams(title)


def differ(one: str, other: str, is_update: bool) -> bool:
    """By another name, the opposite outcome, or the next day's figure."""
    first, second = keys(one), keys(other)
    pairs = [*table("meaning")["opposites"].items(), ("stop", "begin")]
    is_opposite = any({a, b} & first and {a, b} & second and not {a, b} & first & second for a, b in pairs)
    sides = [(_names(one), _names(other)), (_figures(one, is_update), _figures(other, is_update))]
    return is_opposite or any(ours - theirs and theirs - ours for ours, theirs in sides)


def _names(title: str) -> set[str]:
    classes = word_set(*(f"names.classes.{name}" for name in table("names")["classes"]))
    names = (token for token in tokenize(title) if token.is_a("名詞-固有名詞") or token.text in classes)
    return {token.text for token in names if len(token.text) > 1}


def _figures(title: str, is_update: bool) -> set[str]:
    """Within hours a new figure is an update, unless it is another quake's."""
    return set(re.findall(r"震度\d[強弱]?" if is_update else NUMBER, title))
