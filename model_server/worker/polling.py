"""Polls the feeds that are due."""

import logging
import random
import threading
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy.exc import SQLAlchemyError

from model_server.errors import KikkakeError
from model_server.news.fetch import FeedError, Validators, fetch
from model_server.news.parse import parse_stories
from model_server.news.polling import wait_before_poll
from model_server.store.database import Database
from model_server.store.feeds import all_feeds, store_stories
from model_server.store.sweep import KEEP_STORIES
from model_server.store.tables import FeedRow

# Storing holds the write lock, and no household hears more than this of one feed.
MAX_STORIES = 300
_AT_ONCE = 16
_CLAIM = timedelta(minutes=1)

log = logging.getLogger(__name__)


def poll_due_feeds(database: Database, now: datetime) -> list[threading.Thread]:
    """Starts a thread for each, so that a slow feed delays no other."""
    with database.transaction(lock="feeds") as session:
        due = [feed for feed in all_feeds(session) if feed.next_poll <= now][:_AT_ONCE]
        # This keeps other workers off it, and brings it back if this one dies.
        for feed in due:
            feed.next_poll = now + _CLAIM
    threads = [threading.Thread(target=_try_poll, args=(database, feed, now), daemon=True) for feed in due]
    for thread in threads:
        thread.start()
    return threads


def _try_poll(database: Database, feed: FeedRow, now: datetime) -> None:
    try:
        try:
            _poll(database, feed, now)
        except SQLAlchemyError:
            raise
        except Exception as error:  # Whatever a feed sends, it is the feed's failure.
            log.warning("Feed %d failed: %s", feed.id, error, exc_info=not isinstance(error, KikkakeError))
            _record_failure(database, feed.id, error, now)
    except SQLAlchemyError as error:
        log.warning("Feed %d could not be stored, and will be polled again: %s", feed.id, error)


def _poll(database: Database, known: FeedRow, now: datetime) -> None:
    download = fetch(known.url, Validators(known.etag, known.last_modified))
    stories = parse_stories(download.body, ZoneInfo(known.timezone), download.content_type) if download else []
    if stories and all(story.problem for story in stories):
        raise FeedError(f"no story can be read: {stories[0].problem}")
    with database.transaction() as session:
        if (feed := session.get(FeedRow, known.id)) is None:
            return
        if download:
            newest = set(sorted(stories, key=lambda story: story.published or now, reverse=True)[:MAX_STORIES])
            store_stories(session, feed, [story for story in stories if story in newest], now, KEEP_STORIES)
            feed.etag, feed.last_modified = download.validators.etag, download.validators.last_modified
        feed.failures, feed.error, feed.last_success = 0, None, now
        feed.next_poll = now + wait_before_poll(0, None, random.random())


def _record_failure(database: Database, feed_id: int, error: Exception, now: datetime) -> None:
    retry_after = error.retry_after if isinstance(error, FeedError) else None
    with database.transaction() as session:
        if feed := session.get(FeedRow, feed_id):
            feed.failures += 1
            feed.error = str(error) or type(error).__name__
            feed.next_poll = now + wait_before_poll(feed.failures, retry_after, random.random())
