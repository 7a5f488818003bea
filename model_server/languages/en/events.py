"""Tells two events from two reports of one."""

from model_server.languages.en.lexicon import table
from model_server.languages.en.names import names_in, numbers_in
from model_server.languages.en.text import content_lemmas, terms


def grams(title: str) -> set[str]:
    return set(content_lemmas(title))


def differ(one: str, other: str, is_update: bool) -> bool:
    first, second = terms(one), terms(other)
    pairs = table("guard")["opposites"].items()
    is_opposite = any({a, b} & first and {a, b} & second and not {a, b} & first & second for a, b in pairs)
    is_renamed = names_in(one) - second and names_in(other) - first
    is_recounted = not is_update and numbers_in(one) - numbers_in(other) and numbers_in(other) - numbers_in(one)
    return bool(is_opposite or is_renamed or is_recounted)
