"""Spells out the signs around numbers, which the voice would take for pauses."""

import re

from model_server.languages.ja.lexicon import table, words
from model_server.languages.ja.tokens import NUMBER
from model_server.languages.lexicon import alternatives

_DATA = table("reading")


def _any_of(name: str) -> str:
    return alternatives(map(re.escape, _DATA[name]))


def _thousands(text: str) -> str:
    return re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)


def _dates(text: str) -> str:
    text = re.sub(r"(?<!\d)(\d{4})([-/])0?(\d\d?)\2(?:0?)(\d\d?)(?!\d)", r"\1年\3月\4日", text)
    text = re.sub(r"(?<![\d/])(\d\d?)/(\d\d?)(?=\([月火水木金土日]\)|から|まで)", r"\1月\2日", text)
    return re.sub(r"(?<=日)\(([月火水木金土日])\)", r"\1曜日", text)


def _fractions(text: str) -> str:
    def spell(match: re.Match[str]) -> str:
        first, second = int(match[1]), int(match[2])
        is_date = first <= 12 and second <= 31 and (first >= second or second > 10)
        return f"{first}月{second}日" if is_date else f"{second}分の{first}"

    return re.sub(r"(?<![\d/.])(\d{1,4})/(\d{1,4})(?![\d/])", spell, text)


def _times(text: str) -> str:
    def spell(match: re.Match[str]) -> str:
        hour, minute, second = (int(part or 0) for part in match.groups())
        return f"{hour}時{'間' * bool(match[3])}" + f"{minute}分" * bool(minute) + f"{second}秒" * bool(second)

    return re.sub(r"(?<![\d:])([012]?\d):([0-5]\d)(?::([0-5]\d))?(?![\d:])", spell, text)


def _currencies(text: str) -> str:
    return re.sub(f"({_any_of('currencies')}) ?({NUMBER})", lambda m: m[2] + _DATA["currencies"][m[1]], text)


def _units(text: str) -> str:
    speed = rf"(?:時速|秒速|(風速))?({NUMBER}) ?({_any_of('speeds')})"
    text = re.sub(speed, lambda m: (m[1] or _DATA["speeds"][m[3]][0]) + m[2] + _DATA["speeds"][m[3]][1], text)
    return re.sub(rf"(?<=[\d万億千]) ?({_any_of('units')})(?![A-Za-z])", lambda m: _DATA["units"][m[1]], text)


def _magnitudes(text: str) -> str:
    return re.sub(r"(?<![A-Za-z])M(?=\d\.\d|\d(?:級|クラス|以上|の地震))", "マグニチュード", text)


def _scores(text: str) -> str:
    def spell(match: re.Match[str]) -> str:
        is_range = text.startswith(words("reading.spans"), match.end())
        return f"{match[1]}~{match[2]}" if is_range else f"{match[1]}対{match[2]}"

    text = re.sub(r"(?<![\dA-Za-z.-])(\d{1,3}|\d{4}(?=.\d+年))[-‐−–―:](\d{1,4})(?![\d-])", spell, text)
    # In kanji the voice may read 1対0 as a pair, いっつい.
    return re.sub(r"(?<=\d)対(?=\d)", "たい", text)


def _ranges(text: str) -> str:
    text = re.sub(r"(?<=[^\s~、。])~(?=[-+]?\d|午[前後])", "から", text)
    return re.sub(r"(?<=[^\Wぁ-ん])~(?=[^\Wぁ-ん])", "、", text)


def _signs(text: str) -> str:
    return re.sub(rf"(?<![\dA-Za-z])({_any_of('signs')})(?=\d)", lambda m: _DATA["signs"][m[1]], text)


def _other_symbols(text: str) -> str:
    text = re.sub(r"(?<![A-Za-z])No\. ?(?=\d)", "ナンバー", text)
    return re.sub(_any_of("symbols"), lambda m: _DATA["symbols"][m[0]], text)


_RULES = (
    _thousands, _dates, _times, _currencies, _units, _fractions, _magnitudes, _scores, _ranges, _signs, _other_symbols,
)  # fmt: skip


def spell_symbols(text: str) -> str:
    for rule in _RULES:
        text = rule(text)
    return text
