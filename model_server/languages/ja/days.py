"""An opener is heard up to a day and a half later, so きょう and あす become dates."""

import re
from datetime import datetime, timedelta

from model_server.languages import zone_for
from model_server.languages.ja.lexicon import table, words
from model_server.languages.lexicon import alternatives

_DAYS = table("days")["days"]
_SHELF_LIFE = timedelta(hours=36)
_NOT_A_DAY = alternatives(words("days.lookalikes"))
# A quotation keeps its speaker's words.
_DAY = re.compile(
    rf"「[^」]*」|{_NOT_A_DAY}|(?P<word>{alternatives(_DAYS)})(?P<date>\(?(?:\d+月)?\d+日\)?)?"
    r"(?P<particle>にかけて|までに|から|まで|にも|[のはにも、])?"
)


def settle_days(text: str, published: datetime | None) -> str:
    local = published.astimezone(zone_for("ja")) if published else None

    def settle(match: re.Match[str]) -> str:
        if not match["word"]:
            return match[0]
        offset, part_of_day = _DAYS[match["word"]]
        particle = match["particle"] or ""
        if match["date"]:
            return f"{match['date'].strip('()')}{part_of_day}{particle}"
        if local is None:
            return ""
        # A comma keeps 6日 from running into the number or noun beside it.
        before = "、" if text[: match.start()][-1:].isdigit() else ""
        runs_on = not particle and not text[match.end() :].startswith(words("days.parts"))
        return f"{before}{(local + timedelta(days=offset)).day}日{part_of_day}{'に' if runs_on else particle}"

    settled = _DAY.sub(settle, text)
    return _settle_months(settled, local) if local else settled


def _settle_months(text: str, published: datetime) -> str:
    """来月 and ことし go wrong only if the month or the year turns while the story is fresh."""
    last_heard = published + _SHELF_LIFE
    if last_heard.month != published.month:
        for word, offset in table("days")["months"].items():
            text = text.replace(word, f"{(published.month + offset - 1) % 12 + 1}月")
    if last_heard.year != published.year:
        for word, offset in table("days")["years"].items():
            text = re.sub(f"{word}(?!度)", f"{published.year + offset}年", text)
    return text


def lies_ahead(text: str, published: datetime | None) -> bool:
    """Whether the text names a time after publication."""
    if re.search(rf"{alternatives(words('days.ahead'))}(?!度?の?(?:予算|税制|度))", re.sub(_NOT_A_DAY, "", text)):
        return True
    if re.match("近く(?![のでに])", text):
        return True
    if published is None:
        return bool(re.search(r"\d[月日](から|にも)", text))
    today = published.astimezone(zone_for("ja"))
    if years := re.findall(r"(?<!\d)(20\d\d|\d\d(?=年度|年\d+月|年[春夏秋冬]))年", text):
        return max(int(year) % 100 for year in years) > today.year % 100 and min(map(int, years)) % 100 < 60
    for part, day_ in table("days")["thirds"].items():
        text = text.replace(f"月{part}", f"月{day_}日")
    if date := re.search(r"(\d+)月(?:(\d+)日|(?=から|に|まで))", text):
        if int(date[1]) != today.month:
            return (int(date[1]) - today.month) % 12 <= 5
        return bool(date[2]) and int(date[2]) > today.day
    day = re.search(r"(?<![\d.])(\d\d?)日(?!間|目|連続|ぶり|前|後|分|あたり|当たり|以上|で)", text)
    return bool(day and any((today + timedelta(days=n)).day == int(day[1]) for n in range(1, 15)))
