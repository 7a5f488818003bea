"""English words, with dictionary forms from LemmInflect's word list."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lemminflect import getAllInflections, getAllLemmas

from model_server.languages.en.lexicon import word_set, words

# An abbreviation keeps its stops, and a number its separators.
WORD = re.compile(r"(?:[A-Za-z]\.){2,}|[$£€¥]?\d+(?:[.,:]\d+)*%?\w*|\w+(?:['’-]\w+)*|\S")
_LONGEST_TERM = 3


def is_own(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(character.isascii() for character in letters) > 0.8 * len(letters)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(text.replace("’", "'")))


def join(words: Iterable[str]) -> str:
    return re.sub(r" (?=[.,;:?!])", "", " ".join(words))


@lru_cache(maxsize=20_000)
def readings(word: str) -> dict[str, tuple[str, ...]]:
    """The dictionary forms of a word for each part of speech that it can be."""
    return dict(getAllLemmas(word.lower().removesuffix("'s")))


def forms_of(word: str) -> set[str]:
    return {word.lower().removesuffix("'s"), *(lemma for lemmas in readings(word).values() for lemma in lemmas)}


def lemma_of(word: str) -> str:
    found = readings(word)
    is_verbal = word.endswith(("ed", "ing")) or "NOUN" not in found
    return (found.get("VERB" if is_verbal else "NOUN") or [word.lower().removesuffix("'s")])[0]


def inflect(lemma: str, tag: str) -> tuple[str, ...]:
    """By Penn Treebank tag, such as VBN."""
    found = getAllInflections(lemma, "NOUN" if tag.startswith("N") else "VERB")
    return tuple(found.get(tag) or (found.get("VBD", ()) if tag == "VBN" else ()))


def lemmas(text: str) -> list[str]:
    return [lemma_of(word) for word in words_of(text) if word[0].isalpha()]


def content_lemmas(text: str) -> list[str]:
    return [lemma for lemma in lemmas(text) if lemma not in word_set("grammar.function_words")]


@lru_cache(maxsize=256)
def terms(text: str) -> frozenset[str]:
    written = [word.lower() for word in words_of(text)]
    found = {form for word in written for part in {word, *word.split("-")} if part for form in forms_of(part)}
    for size in range(2, _LONGEST_TERM + 1):
        for run in (written[start : start + size] for start in range(len(written) - size + 1)):
            found |= {" ".join([*run[:-1], last]) for last in forms_of(run[-1])}
            found |= {" ".join([first, *run[1:]]) for first in forms_of(run[0])}
    return frozenset(found)


def has(text: str, path: str) -> bool:
    """Whether the text holds a listed word or phrase, in any form."""
    return not terms(text).isdisjoint(words(path))


def without(text: str, path: str) -> str:
    return re.sub(rf"\b(?:{'|'.join(map(re.escape, words(path)))})\b", " ", text, flags=re.I)


def close(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?", '."')) else f"{sentence.rstrip('!')}."
