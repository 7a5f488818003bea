"""Feeds and the stories that they bring."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select
from sqlalchemy.orm import Session

from model_server.languages import zone_for
from model_server.news.story import Story
from model_server.store.tables import PENDING, SKIPPED, FeedRow, StoryRow

STALE_AFTER = timedelta(days=14)
# A poll this late means that the worker is not running.
_OVERDUE = timedelta(minutes=30)


def all_feeds(session: Session) -> Sequence[FeedRow]:
    return session.scalars(select(FeedRow).order_by(FeedRow.id)).all()


def find_feed(session: Session, url: str) -> FeedRow | None:
    return session.scalar(select(FeedRow).filter_by(url=url))


def feed_trouble(feed: FeedRow, now: datetime) -> str | None:
    if feed.error:
        return feed.error
    if now - feed.next_poll > _OVERDUE:
        return "it is overdue for a poll; is `kikkake serve` running?"
    if feed.newest_story and now - feed.newest_story > STALE_AFTER:
        return f"it is stale: its newest story is {(now - feed.newest_story).days} days old"
    return None


def store_stories(session: Session, feed: FeedRow, stories: Sequence[Story], now: datetime, keep: timedelta) -> None:
    """Adds new stories, sends edited ones back to be prepared, and drops old ones that left the feed."""
    rows = {row.key: row for row in session.scalars(select(StoryRow).where(StoryRow.feed_id == feed.id))}
    listed = {story.id: story for story in reversed(stories)}
    for position, story in enumerate(reversed(listed.values())):
        row = rows.get(story.id)
        if row is None:
            row = StoryRow(feed_id=feed.id, key=story.id, lang=feed.lang, first_seen=now, published=now)
            row.is_backlog = feed.last_success is None
            session.add(row)
            _fill(row, story, feed, now)
            if story.published is None and feed.last_success is None:
                row.state, row.reason = SKIPPED, "it has no date and was already there at the first poll"
        elif (row.title, row.text) != (story.title, story.text):
            _fill(row, story, feed, now)
        row.position = position
        feed.newest_story = max(feed.newest_story or row.published, row.published)
    for key, row in rows.items():
        if key not in listed and now - row.published > keep:
            session.delete(row)


def _fill(row: StoryRow, story: Story, feed: FeedRow, now: datetime) -> None:
    # A reworded warning may be a graver one, or its lifting, so it is told again.
    if row.alert and row.title != story.title:
        row.event = None
    row.expires, row.deaths, row.trail = None, 0, {}
    row.title, row.text, row.url = story.title, story.text, story.url
    row.source = feed.outlet or story.source
    row.published = min(story.published or row.published, now)
    row.state, row.reason = (SKIPPED, story.problem) if story.problem else (PENDING, None)
    row.openers = []


def as_story(row: StoryRow) -> Story:
    """In its feed's zone, which decides what day "today" was."""
    published = row.published.astimezone(ZoneInfo(row.zone) if row.zone else zone_for(row.lang))
    return Story(row.key, row.title, row.text, published, row.source, row.url)


def languages_in_use(session: Session, preferred: str) -> list[str]:
    """Those of the feeds, the preferred one first. With no feed, that one alone."""
    return sorted(set(session.scalars(select(FeedRow.lang))) or {preferred}, key=lambda lang: lang != preferred)
