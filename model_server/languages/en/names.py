"""Names and numbers."""

import re

from model_server.languages.en.lexicon import table, word_set
from model_server.languages.en.text import lemma_of, readings, words_of

_SCALES = {"m": "million", "bn": "billion", "tn": "trillion", "k": "thousand"}


def is_common(word: str) -> bool:
    return bool(readings(word.split("-")[0])) or word.lower() in word_set("grammar.function_words", "grammar.spoken")


def names_in(text: str) -> set[str]:
    """In lower case. The first word of a sentence counts only if no dictionary has it."""
    found, is_first = set(), True
    for word in words_of(text):
        if word[0].isupper() and word.split("'")[0] != "I" and not (is_first and (is_common(word) or numbers_in(word))):
            found.add(word.lower().removesuffix("'s"))
        is_first = word in ".?!:\"'“‘"
    return found


def numbers_in(text: str) -> set[str]:
    """Spelled the same way, whether in digits or in words. "One" is left out, being so often a pronoun."""
    spelled, found = table("grammar")["numbers"], set()
    for word in (part for whole in words_of(text.lower()) for part in whole.split("-") if part):
        if digits := re.match(r"[$£€¥]?(\d[\d,.:]*)(\w*)", word):
            found |= {digits[1].replace(",", ""), _SCALES.get(digits[2], "")}
        elif word in spelled or lemma_of(word) in spelled:
            found.add(str(spelled.get(word) or spelled[lemma_of(word)]))
    return found - {"", "1"}
