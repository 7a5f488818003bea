"""Deletes what is no longer needed."""

from datetime import datetime, timedelta

from sqlalchemy import delete, func, select, update

from model_server.store.audio import AudioStore
from model_server.store.database import Database
from model_server.store.tables import (
    PENDING,
    READY,
    SKIPPED,
    AnswerRow,
    ClipRow,
    EpisodeRow,
    HeardRow,
    LeaseRow,
    NotificationRow,
    OpenerRow,
    PhraseRow,
    StoryRow,
    SubscriptionRow,
)
from model_server.talk.choice import REMARK_MEMORY

_DAY = timedelta(days=1)
# Longer than the longest freshness that can be set, or an old story could be told again.
KEEP_STORIES = timedelta(days=8)
KEEP_HEARD = timedelta(days=30)
_KEEP_REMARKS = timedelta(days=180)


def sweep(database: Database, audio: AudioStore, now: datetime, fresh: timedelta) -> None:
    aged = (
        StoryRow.feed_id.is_not(None),
        StoryRow.state.in_((READY, PENDING)),
        StoryRow.published < now - fresh - _DAY,
    )
    recency = func.row_number().over(partition_by=HeardRow.listener, order_by=HeardRow.id.desc()).label("recency")
    ranked = select(HeardRow.id, recency).subquery()
    not_recent = select(ranked.c.id).where(ranked.c.recency > REMARK_MEMORY)
    steps = (
        delete(OpenerRow).where(OpenerRow.story_id.in_(select(StoryRow.id).where(*aged))),
        update(StoryRow).where(*aged).values(state=SKIPPED, reason="it is no longer fresh", trail={}),
        delete(HeardRow).where(HeardRow.at < now - KEEP_HEARD, HeardRow.id.in_(not_recent)),
        delete(HeardRow).where(HeardRow.at < now - _KEEP_REMARKS),
        delete(AnswerRow).where(AnswerRow.at < now - _DAY),
        delete(NotificationRow).where(NotificationRow.slot < now - KEEP_STORIES),
        delete(EpisodeRow).where(EpisodeRow.expires < now - _DAY),
        delete(ClipRow).where(ClipRow.made < now - fresh - _DAY),
        delete(LeaseRow).where(LeaseRow.until < now - _DAY),
        delete(SubscriptionRow).filter_by(user_id=None).where(SubscriptionRow.changed < now - _DAY),
    )
    # Each on its own, so that listeners are served in between.
    for step in steps:
        with database.transaction() as session:
            session.connection().execute(step)
    with database.snapshot() as connection:
        clips = (OpenerRow.audio, PhraseRow.audio, EpisodeRow.audio, ClipRow.audio)
        in_use = {name for column in clips for name in connection.scalars(select(column)) if name}
    audio.sweep(in_use, made_before=now - _DAY)
