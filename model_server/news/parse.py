"""Reads RSS 2.0, RDF, Atom and JSON Lines."""

import hashlib
import html
import io
import json
import re
from collections import Counter
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

import feedparser
from w3lib.encoding import html_to_unicode

from model_server.errors import KikkakeError
from model_server.news.entries import make_story
from model_server.news.story import Story

_DECLARATION = re.compile(r"^\s*<\?xml[^>]*>")
_CDATA_OR_STRAY_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#?\w{1,10};)", re.S | re.A)
_LAST_TAG = re.compile(r"</(?:\w+:)?(?:rss|RDF|feed)\s*>", re.I)
_FIELDS = ("title", "text", "published", "source", "url")
# Comments, and the fence of a pasted code block.
_NOT_DATA = ("#", "//", "```")
_UNDECODED = "\ufffd"


def parse_stories(body: bytes, zone: ZoneInfo, content_type: str | None = None) -> list[Story]:
    encoding, text = html_to_unicode(content_type, body)
    text = text.lstrip("\ufeff \t\r\n")
    if not text:
        raise KikkakeError("it is empty")
    # A publisher may cut one description in the middle of a character. More than a few mean a wrong label.
    if text.count(_UNDECODED) > sum(not c.isascii() for c in text) / 20 or "\0" in text[:100]:
        raise KikkakeError(f"its text is not valid {encoding}; save it as UTF-8 or declare its real encoding")
    if text.startswith("["):
        raise KikkakeError("it is a JSON array; JSON Lines has one object on each line")
    is_json = not text.startswith("<") and any(line.lstrip().startswith("{") for line in text.split("\n", 5)[:5])
    stories = _json_lines(text, zone) if is_json else _feed(text, zone)
    return [
        replace(story, problem=f"its text is not valid {encoding}") if _UNDECODED in story.whole else story
        for story in stories
    ]


def mend_xml(text: str) -> str:
    """Escapes stray ampersands, and drops the declaration, whose encoding no longer holds."""
    return _CDATA_OR_STRAY_AMPERSAND.sub(lambda m: "&amp;" if m[0] == "&" else m[0], _DECLARATION.sub("", text))


def _feed(text: str, zone: ZoneInfo) -> list[Story]:
    # Given a string, feedparser would open it as a path or a URL.
    feed = feedparser.parse(
        io.BytesIO(mend_xml(text).encode()), response_headers={"content-type": "application/xml; charset=utf-8"}
    )
    if not feed.get("version"):
        if re.search("<!doctype html|<html", text[:2000], re.I):
            raise KikkakeError("it is an HTML page, not a feed; look for the site's RSS link")
        raise KikkakeError("it is not RSS, RDF, Atom or JSON Lines")
    endings = len(_LAST_TAG.findall(text))
    if feed.bozo and endings != 1:
        raise KikkakeError("the file holds more than one feed" if endings else "the feed is cut off before its end")
    if not feed.entries:
        raise KikkakeError("the feed has no stories")
    names = Counter(entry.get("id") or entry.get("link") for entry in feed.entries)
    return [_entry(entry, feed.feed.get("title", ""), names, zone) for entry in feed.entries]


def _entry(entry: Any, feed_title: str, names: Counter[str | None], zone: ZoneInfo) -> Story:
    link, title = entry.get("link", ""), entry.get("title", "")
    name = entry.get("id") or link
    key = name if name and names[name] == 1 else f"{name}#{_digest(link, title)}".lstrip("#")
    return make_story(
        key=key,
        title=title,
        text=entry.get("summary", ""),
        # RDF's dc:date arrives as "updated".
        date=next((entry[name] for name in ("published", "updated") if name in entry), ""),
        source=html.unescape(entry.get("source", {}).get("title") or re.split(r"\s[-|]\s", feed_title)[0]),
        url=link,
        zone=zone,
    )


def _digest(link: str, title: str) -> str:
    return hashlib.sha256(f"{link}\n{title}".encode(errors="replace")).hexdigest()[:16]


def _json_lines(text: str, zone: ZoneInfo) -> list[Story]:
    # Not splitlines(), which also breaks at U+2028 inside a string.
    lines = enumerate(re.split(r"\r\n|\r|\n", text), start=1)
    bare = ((number, line.strip("\ufeff \t\x1a,")) for number, line in lines)
    stories = [_json_line(line, number, zone) for number, line in bare if line and not line.startswith(_NOT_DATA)]
    if not any(story.title for story in stories):
        raise KikkakeError(stories[0].problem or "it has no stories")
    return stories


def _json_line(line: str, number: int, zone: ZoneInfo) -> Story:
    def unreadable(cause: str, key: str = f"line-{number}") -> Story:
        return Story(id=key, title="", problem=f"line {number} {cause}")

    try:
        row = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        return unreadable("is not one JSON object")
    row = {name.strip().lower(): value for name, value in row.items()}
    key = f"line-{number}" if row.get("id") is None else str(row["id"]).encode(errors="replace").decode()
    if not row.get("title"):
        return unreadable('has no "title"', key)
    if wrong := [name for name in _FIELDS if not isinstance(row.get(name) or "", str)]:
        return unreadable(f'has a "{wrong[0]}" that is not a string', key)
    title, text, date, source, url = (row.get(name) or "" for name in _FIELDS)
    # A line's number would change as the file grows.
    key = _digest(url, title) if row.get("id") is None else key
    return replace(
        make_story(key=key, title=title, text=text, date=date, source=source, url=url, zone=zone), extras=row
    )
