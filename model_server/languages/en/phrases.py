"""Gives a headline's noun phrases their articles back."""

from collections.abc import Sequence
from itertools import groupby

from model_server.languages.en.lexicon import word_set
from model_server.languages.en.names import numbers_in
from model_server.languages.en.text import inflect, readings

Words = Sequence[str]


class UnsureError(Exception):
    """The grammar could be read in more than one way."""


def is_count(word: str) -> bool:
    return word.lower() == "one" or (
        bool(numbers_in(word)) and "-" not in word and not word.endswith(("st", "nd", "rd", "th"))
    )


def is_plural(phrase: Words) -> bool:
    head = phrase[-1].lower()
    is_regular = head.endswith("s") and head not in readings(head).get("NOUN", (head,))
    is_counted = (
        is_count(phrase[-1]) and phrase[-1].lower() not in ("one", "1") and not (head.isdigit() and len(head) == 4)
    )
    return "and" in phrase or is_regular or is_counted or head in word_set("grammar.plurals")


def with_articles(words: Words) -> list[str]:
    """For noun phrases and the prepositions between them."""
    result: list[str] = []
    for is_link, run in groupby(words, lambda word: word in word_set("grammar.prepositions", "grammar.particles")):
        phrase = list(run)
        before = result[-1] if result else ""
        if not is_link and before == "to" and phrase[0] in readings(phrase[0]).get("VERB", ()):
            if phrase[0] not in word_set("grammar.verbs") or (len(phrase) == 1 and "NOUN" in readings(phrase[0])):
                raise UnsureError
            result, phrase = [*result, phrase[0]], phrase[1:]
        is_idiom = "_".join([before, *phrase]).replace("_", " ") in word_set("grammar.idioms")
        result += phrase if is_link or is_idiom or not phrase else _noun_phrase(phrase)
    return result


def _noun_phrase(phrase: list[str]) -> list[str]:
    first, head = phrase[0], phrase[-1]
    if "and" in phrase[1:-1]:
        split = phrase.index("and", 1)
        return [*_noun_phrase(phrase[:split]), "and", *_noun_phrase(phrase[split + 1 :])]
    is_doing = first.endswith("ing") and "VERB" in readings(first) and first not in word_set("grammar.countable")
    if len(phrase) == 1 and first.endswith(("self", "selves")):
        return phrase
    is_grammar = first in word_set("grammar.function_words") and first not in word_set("grammar.determiners")
    if is_grammar or (is_doing and len(phrase) > 1):
        raise UnsureError
    if any(word in word_set("grammar.function_words") for word in phrase[1:]) or any(
        word.endswith("ed") for word in phrase[1:] if word.islower()
    ):
        raise UnsureError
    if owner := next((index + 1 for index, word in enumerate(phrase) if word.endswith("'s")), 0):
        added = _noun_phrase([*phrase[: owner - 1], phrase[owner - 1].removesuffix("'s")])[:-owner]
        return [*added, *phrase]
    is_price = first[0] in "$£€¥" and len(phrase) > 1 and not is_plural(phrase) and not is_count(head)
    if first.lower() in word_set("grammar.determiners") or (is_count(first) and not is_price):
        return phrase
    if head[0].isupper() or head[0].isdigit():
        is_titled = head in word_set("grammar.names_with_the") or head.lower() in word_set("grammar.unique")
        return ["the", *phrase] if is_titled else phrase
    if is_plural(phrase) or head in word_set("grammar.mass", "grammar.adverbs"):
        return phrase
    if head in word_set("grammar.unique") or not word_set("grammar.ordinals").isdisjoint(phrase):
        return ["the", *phrase]
    # A noun whose plural may be itself can be uncountable.
    is_countable = "NOUN" in readings(head) and "ADJ" not in readings(head) and head not in inflect(head, "NNS")
    if head not in word_set("grammar.countable") and not is_countable:
        raise UnsureError
    return [_indefinite(first), *phrase]


def _indefinite(word: str) -> str:
    word = word.lstrip("$£€¥")
    if word.isupper():
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    is_vowel = word.lower().startswith(("a", "e", "i", "o", "u", "hour", "hono", "8", "11-", "18-"))
    return "an" if is_vowel and not word.lower().startswith(("uni", "eu", "us", "uk", "ut", "one", "u.")) else "a"
