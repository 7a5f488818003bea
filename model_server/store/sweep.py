"""Deletes what is no longer needed."""

from datetime import datetime, timedelta

from sqlalchemy import delete, func, select, update

from model_server.store.audio import AudioFiles
from model_server.store.database import Database
from model_server.store.tables import (
    READY,
    SKIPPED,
    AnswerRow,
    EpisodeRow,
    HeardRow,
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


def sweep(database: Database, audio: AudioFiles, now: datetime, fresh: timedelta) -> None:
    with database.transaction() as session:
        aged = (StoryRow.feed_id.is_not(None), StoryRow.state == READY, StoryRow.published < now - fresh - _DAY)
        session.execute(delete(OpenerRow).where(OpenerRow.story_id.in_(select(StoryRow.id).where(*aged))))
        session.execute(update(StoryRow).where(*aged).values(state=SKIPPED, reason="it is no longer fresh"))

        recency = func.row_number().over(partition_by=HeardRow.listener, order_by=HeardRow.id.desc()).label("recency")
        ranked = select(HeardRow.id, recency).subquery()
        not_recent = select(ranked.c.id).where(ranked.c.recency > REMARK_MEMORY)
        session.execute(delete(HeardRow).where(HeardRow.at < now - KEEP_HEARD, HeardRow.id.in_(not_recent)))

        session.execute(delete(AnswerRow).where(AnswerRow.at < now - _DAY))
        session.execute(delete(NotificationRow).where(NotificationRow.slot < now - KEEP_STORIES))
        session.execute(delete(EpisodeRow).where(EpisodeRow.expires < now - _DAY))
        session.execute(delete(SubscriptionRow).filter_by(user_id=None).where(SubscriptionRow.changed < now - _DAY))
        clips = (OpenerRow.audio, PhraseRow.audio, EpisodeRow.audio)
        in_use = {name for column in clips for name in session.scalars(select(column))}
    audio.sweep(in_use, made_before=now - _DAY)
