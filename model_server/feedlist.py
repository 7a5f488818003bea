"""Adds feeds, for the command line, the page and OPML alike."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from model_server.errors import KikkakeError
from model_server.languages import check_language, zone_for
from model_server.languages.reading import read_feed
from model_server.news.clean import narrow
from model_server.news.fetch import is_url
from model_server.news.presets import PRESETS
from model_server.store.database import Database
from model_server.store.feeds import find_feed
from model_server.store.tables import FeedRow


@dataclass(frozen=True)
class Added:
    url: str
    is_new: bool
    terms: str | None


def location_of(feed: str) -> str:
    name = narrow(feed)
    if preset := PRESETS.get(name.lower()):
        return preset.url
    return name if is_url(name) else str(Path(feed).expanduser().absolute())


def add_feed(
    database: Database,
    feed: str,
    now: datetime,
    lang: str | None = None,
    timezone: str | None = None,
    *,
    read: bool = True,
) -> Added:
    """A URL or a file is read once first, to catch a mistake and to see its language."""
    if timezone and timezone not in available_timezones():
        raise KikkakeError(f"{timezone!r} is not a time zone; write it like Asia/Tokyo")
    url = location_of(feed)
    name, preset = next(((name, one) for name, one in PRESETS.items() if one.url == url), (None, None))
    if not is_url(url) and not Path(url).exists():
        raise KikkakeError(f"{feed} is not a URL that starts with http, a file, or a preset ({', '.join(PRESETS)})")
    lang = check_language(lang) if lang else (preset.lang if preset else None)
    if lang is None or (read and preset is None):
        lang, _ = read_feed(url, lang, ZoneInfo(timezone) if timezone else None)
    timezone = timezone or (preset.timezone if preset else zone_for(lang).key)
    row = FeedRow(url=url, lang=lang, timezone=timezone, next_poll=now)
    row.preset, row.outlet = name, preset.outlet if preset else None
    with database.transaction(lock="feeds") as session:
        if is_new := find_feed(session, url) is None:
            session.add(row)
    return Added(url, is_new, preset.terms if preset else None)
