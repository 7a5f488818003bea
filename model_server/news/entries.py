"""Turns the raw fields of one entry, from any kind of file, into a story."""

import re
from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import dateparser

from model_server.news.clean import clean_text, clean_title, clean_url, narrow
from model_server.news.story import MAX_TEXT, MAX_TITLE, Story

MAX_SOURCE = 40
_MAX_DATE = 64
# Markup can outweigh its text many times over.
_MARKUP_FACTOR = 20


def make_story(*, key: str, title: str, text: str, date: str, source: str, url: str, zone: ZoneInfo) -> Story:
    headline, outlet = clean_title(title[: MAX_TITLE * _MARKUP_FACTOR], narrow(source))
    published = parse_date(date, zone)
    problem = None
    if len(headline) > MAX_TITLE:
        problem = f"the title is longer than {MAX_TITLE} characters"
    elif not any(character.isalpha() for character in headline):
        problem = "the title has no words"
    elif date.strip() and published is None:
        problem = f"the date {narrow(date)[:_MAX_DATE]!r} is unclear; write it like 2026-01-05T09:00:00+09:00"
    return Story(
        id=key,
        title=headline[:MAX_TITLE],
        text=clean_text(text[: MAX_TEXT * _MARKUP_FACTOR]),
        published=published,
        source=" ".join((outlet or narrow(source)).split())[:MAX_SOURCE],
        url=clean_url(url),
        problem=problem,
    )


def parse_date(raw: str, zone: ZoneInfo) -> datetime | None:
    """feedparser's own dates are not used: it reads JST as UTC and 2026/01/05 as December."""
    raw = narrow(raw)
    # 01/05/2026 is January or May, depending on who wrote it.
    if not raw or len(raw) > _MAX_DATE or re.match(r"\d\d?[-/.]\d\d?[-/.]\d", raw):
        return None
    parsed: datetime | None = dateparser.parse(
        raw,
        languages=["en", "ja"],
        settings={"STRICT_PARSING": True, "PARSERS": ["timestamp", "absolute-time"], "DATE_ORDER": "YMD"}
        if raw[0].isdigit() and raw[:4].isdigit()
        else {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    if parsed is None or not 1970 < parsed.year < 3000:
        return None
    offset = parsed.utcoffset()
    return parsed.replace(tzinfo=zone if offset is None else timezone(offset)).astimezone(zone)
