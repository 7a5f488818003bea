"""Numbers, their units, and the words that make them approximate."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from model_server.languages.ja.lexicon import mentions, table, words
from model_server.languages.ja.tokens import NUMBER, tokenize

_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_SMALL = {"十": 10, "百": 100, "千": 1000}
_LARGE = {"万": 10**4, "億": 10**8, "兆": 10**12}
_KANJI_NUMBER = "[〇一二三四五六七八九十百千][〇一二三四五六七八九十百千万億兆]*"
_FIGURE = re.compile(rf"(?<![A-Za-z\d])(?:{NUMBER}|{_KANJI_NUMBER})|(?<=M){NUMBER}")
_UNIT = re.compile(r"[かカヵ][月国所]|[日時]間|[ァ-ヶー]+|[^\W\dぁ-ん]|%")
_SAME_UNIT = {
    "パーセント": "%",
    "名": "人",
    "m": "メートル",
    "カ月": "か月",
    "ヵ月": "か月",
    "カ国": "か国",
    "カ所": "か所",
}
_ENDS = {"from": "から", "to": "に(?!かけ)|まで[上下増減]", "by": "も?(?:引き|値)?(?:[上下][げが]|増[えや]|減[らっる])"}
_SPANS = ("年", "か月", "週", "日", "日間", "時", "時間", "分", "秒")
_ROUNDING = Decimal("0.1")


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str
    vagueness: frozenset[str]
    # Its place in a change: from, to or by.
    end: str


def figures(text: str) -> list[Figure]:
    text = text.replace("半分", "5割")
    numerals = {token.start for token in tokenize(text) if token.is_a("名詞-数")}
    found = []
    for match in _FIGURE.finditer(text):
        # The 三 of 三重 is no number, and neither is the 一 of 一つ or 一番 in any sense that matters.
        if not match[0][0].isdigit() and (
            match.start() not in numerals or match[0] == "一" or text[match.start() - 1 : match.start()] == "数"
        ):
            continue
        unit = unit_match[0] if (unit_match := _UNIT.match(text, match.end())) else ""
        before, after = text[: match.start()], text[match.end() + len(unit) :]
        end = next((name for name, pattern in _ENDS.items() if re.match(pattern, after)), "")
        found.append(Figure(_value(match[0]), _SAME_UNIT.get(unit, unit), _vagueness(before, unit + after, after), end))
    return found


def _value(number: str) -> Decimal:
    total = section = Decimal(0)
    digits: Decimal | None = None
    for part in re.findall(r"\d+(?:\.\d+)?|[^\d.]", number.translate(_DIGITS).replace(",", "")):
        if part in _SMALL:
            section, digits = section + (digits or 1) * _SMALL[part], None
        elif part in _LARGE:
            total, section, digits = total + (section + (digits or 0)) * _LARGE[part], Decimal(0), None
        else:
            digits = Decimal(part)
    return total + section + (digits or 0)


def _vagueness(before: str, with_unit: str, after: str) -> frozenset[str]:
    near = re.sub("(で|は|の|、|約|およそ)+$", "", before)
    return frozenset(
        kind
        for kind in table("meaning")["vague"]
        if any(text.endswith(words(f"meaning.vague.{kind}.before")) for text in (before, near, near + "で"))
        or after.startswith(words(f"meaning.vague.{kind}.after"))
        or (with_unit.startswith(("余", "超", "以上")) and kind == "over")
    )


def number_fault(title: str, text: str, summary: str) -> str | None:
    in_text, in_title = figures(text), figures(title)
    known = in_text + in_title
    for figure in figures(summary):
        same = [other for other in known if other.value == figure.value]
        if not same:
            if not any(_rounds(figure, other) for other in known) and not _is_implied(figure, title + text):
                return f"the number {figure.value} is not in the story"
            continue
        alike = [other for other in same if other.unit == figure.unit]
        is_other_span = all(
            other.unit in _SPANS and other.unit[0] != figure.unit[:1] for other in same
        ) and figure.unit in (*_SPANS, "回")
        is_unit_taken = any(other.unit == figure.unit for other in known) and all(other.unit for other in same)
        if not alike and figure.unit and (is_unit_taken or is_other_span):
            return f"{figure.value} counts something else in the story"
        # A headline often drops the およそ that its lead has.
        sources = [other for other in alike or same if other in in_text] or alike or same
        if all(_loses_vagueness(figure, other) for other in sources):
            return f"{figure.value} is not exact in the story"
        if (
            figure.end
            and figure.unit not in ("月", "日", "年")
            and all(other.end and other.end != figure.end for other in same)
        ):
            return f"{figure.value} has another place in the change"
    return None


def _rounds(figure: Figure, source: Figure) -> bool:
    if (figure.unit, source.unit) == ("割", "%"):
        figure = replace(figure, value=figure.value * 10, unit="%", vagueness=figure.vagueness or frozenset({"about"}))
    gap = abs(figure.value - source.value)
    # 160 may stand for 158, but 148 may not.
    last_digit = Decimal(1).scaleb(int(figure.value.normalize().as_tuple().exponent))
    if figure.unit != source.unit or not figure.vagueness or gap > source.value * _ROUNDING or gap >= last_digit:
        return False
    return figure.vagueness == {"about"} or ("over" in figure.vagueness) == (source.value > figure.value)


def _is_implied(figure: Figure, story: str) -> bool:
    """1位 for 優勝, or 2人 for a couple."""
    if figure.value == 1:
        return figure.unit in ("", "位", "つ", "人", "年", "日", "番", "度", "回")
    return (
        mentions(story, f"meaning.implied.{figure.value}")
        if str(figure.value) in table("meaning")["implied"]
        else False
    )


def _loses_vagueness(figure: Figure, source: Figure) -> bool:
    # In 10時まで and 3日ごろ the number is a point in time.
    if not source.vagueness or (source.unit in ("月", "日", "時", "分", "号") and not figure.vagueness):
        return False
    is_turned = ("over" in figure.vagueness) != ("over" in source.vagueness) and figure.vagueness != {"about"}
    return is_turned or not figure.vagueness & source.vagueness
