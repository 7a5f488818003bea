"""Words in Latin letters."""

import re
from functools import lru_cache

import kanalizer
import pyopenjtalk

_WORD = re.compile(r"[A-Za-z]+(?:'[a-z]+)?")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Capitals up to this long are initials, as in NHK.
_LONGEST_INITIALS = 4
_LONGEST_WORD = 24


def spell_latin(text: str) -> str:
    joined = re.sub(r"(?<=[A-Za-z]) (?=[A-Za-z\d])", "・", text)
    return _WORD.sub(lambda match: _say(match[0].replace("'", "")), joined)


@lru_cache(maxsize=1024)
def _say(word: str) -> str:
    # An unknown word comes back as a filler, spelled letter by letter.
    node, *others = pyopenjtalk.run_frontend(word)
    if node["pos"] == "名詞" and not others:
        return str(node["pron"]).replace("’", "")
    humps = _HUMP.findall(word)
    if len(humps) > 1:
        return "".join(map(_say, humps))
    has_vowels = len(re.findall("[AEIOUY]", word.upper())) >= (2 if word.isupper() else 1)
    is_initials = len(word) <= (_LONGEST_INITIALS if word.isupper() else 1) or not has_vowels
    if is_initials or len(word) > _LONGEST_WORD:
        return word.upper()
    return str(kanalizer.convert(word.lower(), on_incomplete="ignore"))
