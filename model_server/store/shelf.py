"""The prepared stories that may be told now."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, exists, or_, select
from sqlalchemy.orm import Session

from model_server.store.tables import PENDING, READY, EpisodeRow, FeedRow, OpenerRow, PhraseRow, StoryRow
from model_server.talk.choice import Offer
from model_server.vocabulary import Alert, Tone


def has_feeds(session: Session) -> bool:
    return bool(session.scalar(select(exists(FeedRow))))


def tellable(session: Session, now: datetime, fresh: timedelta) -> ColumnElement[bool]:
    """Fresh stories of the feeds. Samples count only while there is no feed at all."""
    if not has_feeds(session):
        return StoryRow.feed_id.is_(None)
    return and_(
        StoryRow.feed_id.is_not(None),
        StoryRow.published > now - fresh,
        or_(StoryRow.expires.is_(None), StoryRow.expires > now),
    )


def fresh_until(story: StoryRow, now: datetime, fresh: timedelta) -> datetime:
    aged = (now if story.feed_id is None else story.published) + fresh
    return min(aged, story.expires or aged)


def is_preparing(session: Session, now: datetime, fresh: timedelta) -> bool:
    return bool(session.scalar(select(exists().where(StoryRow.state == PENDING, tellable(session, now, fresh)))))


def offers(session: Session, lang: str, now: datetime, fresh: timedelta) -> list[Offer]:
    rows = session.scalars(select(StoryRow).filter_by(state=READY, lang=lang).where(tellable(session, now, fresh)))
    return [
        Offer(
            story_id=row.id,
            event=row.event or "",
            source=row.source,
            published=row.published,
            position=row.position,
            tone=Tone(row.tone or Tone.NEUTRAL),
            topic=row.topic or "",
            alert=Alert(row.alert) if row.alert else None,
        )
        for row in rows
    ]


def episodes(session: Session, outlet: str, now: datetime, fresh: timedelta) -> list[EpisodeRow]:
    """Newest first. An episode goes when one of its stories grows old, is corrected or is lifted."""
    standing = set(session.scalars(select(OpenerRow.id).join(StoryRow).where(tellable(session, now, fresh))))
    rows = session.scalars(select(EpisodeRow).filter_by(outlet=outlet).order_by(EpisodeRow.created.desc()))
    return [row for row in rows if standing.issuperset(row.openers.split())]


def phrase_clips(session: Session) -> dict[str, str]:
    return {row.text: row.audio for row in session.scalars(select(PhraseRow))}
