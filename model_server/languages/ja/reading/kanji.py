"""Kanji whose reading depends on what stands around them."""

import re
import threading
from functools import cache
from typing import Any

import pyopenjtalk
import sudachipy

from model_server.languages.ja.lexicon import mentions, words
from model_server.languages.lexicon import alternatives

_SUDACHI_LOCK = threading.Lock()


def settle_kanji(text: str, context: str) -> str:
    return _names(_lone_kanji(_innings(_first_of_month(text)), context))


def _first_of_month(text: str) -> str:
    def spell(match: re.Match[str]) -> str:
        before, after = text[: match.start()], text[match.end() :]
        is_rate = re.match(r"[にの]?約?\d", after)
        is_length = before.endswith(words("reading.before_one_day")) or after.startswith(words("reading.after_one_day"))
        is_date = after.startswith(words("reading.after_first_day")) and not is_rate and not is_length
        return "ついたち" if is_date else match[0]

    return re.sub(r"(?<![\d.月])1日", spell, text)


def _innings(text: str) -> str:
    return re.sub(r"(?<=\d回)(の?)表(?![彰明示現記])", r"\1おもて", text)


def _lone_kanji(text: str, context: str) -> str:
    readings = {
        "米": "コメ" if mentions(context, "names.rice") else "アメリカ",
        "金": "カネ" if mentions(context, "reading.money") else "キン",
    }
    lone = rf"(?<![^\Wぁ-ん])(?<!お){alternatives(readings)}(?=[、。 」がはをにのとへもでや]|$)"
    return re.sub(lone, lambda match: readings[match[0]], text)


@cache
def _sudachi() -> Any:
    return sudachipy.Dictionary().create()


def _names(text: str) -> str:
    """Sudachi knows many names that Open JTalk would break into common words."""
    with _SUDACHI_LOCK:
        found = [(word.surface(), word.part_of_speech(), word.reading_form()) for word in _sudachi().tokenize(text)]
    return "".join(reading if _is_unknown_name(word, pos) else word for word, pos, reading in found)


def _is_unknown_name(word: str, pos: tuple[str, ...]) -> bool:
    if pos[2] not in ("人名", "地名") or not re.fullmatch("[一-鿿々ヶケノ]{2,}", word):
        return False
    nodes = pyopenjtalk.run_frontend(word)
    return len(nodes) > 1 and len(nodes[0]["string"]) == 1
