"""Reads stories in their language's time zone."""

from collections.abc import Sequence
from importlib import import_module
from zoneinfo import ZoneInfo

from model_server.languages import LANGUAGES, check_language, folder_for, zone_for
from model_server.news.fetch import download_once, naming
from model_server.news.parse import parse_stories
from model_server.news.story import Story

_TITLES_READ = 50


def read_feed(location: str, lang: str | None = None, zone: ZoneInfo | None = None) -> tuple[str, list[Story]]:
    """With no language given, it is that of most titles."""
    assumed = check_language(lang or LANGUAGES[0])
    with naming(location):
        download = download_once(location)
        stories = parse_stories(download.body, zone or zone_for(assumed), download.content_type)
        if lang is None and (found := _language_of(stories)) != assumed:
            return found, parse_stories(download.body, zone or zone_for(found), download.content_type)
    return assumed, stories


def sample_stories(lang: str) -> list[Story]:
    """Made-up news, for the time before the first feed."""
    return read_feed(str(folder_for(lang) / "data/samples.jsonl"), lang)[1]


def _language_of(stories: Sequence[Story]) -> str:
    titles = [story.title for story in stories[:_TITLES_READ] if story.title]
    for lang in LANGUAGES:
        if 2 * sum(map(import_module(f"{__package__}.{lang}.text").is_own, titles)) >= len(titles):
            return lang
    return LANGUAGES[0]
