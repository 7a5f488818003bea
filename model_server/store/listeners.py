"""What is kept about a listener."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from model_server.store.tables import FAILED, AnswerRow, HeardRow, NotificationRow, SubscriptionRow
from model_server.talk.choice import REMARK_MEMORY, History
from model_server.vocabulary import Tone


def listener_key(listener: str) -> str:
    return hashlib.sha256(listener.encode()).hexdigest()


def history(session: Session, listener: str, now: datetime) -> History:
    heard = session.execute(
        select(HeardRow.event, HeardRow.remark, HeardRow.tone).filter_by(listener=listener).order_by(HeardRow.id)
    ).all()
    announced = select(NotificationRow.event).where(
        NotificationRow.listener == listener, NotificationRow.state != FAILED, NotificationRow.slot <= now
    )
    return History(
        events=frozenset(row.event for row in heard),
        remarks=frozenset(row.remark for row in heard[-REMARK_MEMORY:] if row.remark),
        tones=tuple(Tone(row.tone) for row in heard[-2:]),
        announced=frozenset(session.scalars(announced)),
    )


def set_subscription(session: Session, change: SubscriptionRow) -> None:
    # Amazon's events can arrive out of order. Of two in the same second, leaving wins.
    known = session.get(SubscriptionRow, change.listener)
    if known is None or (known.changed, known.user_id is None) < (change.changed, change.user_id is None):
        session.merge(change)


def subscribers(session: Session) -> Sequence[SubscriptionRow]:
    return session.scalars(select(SubscriptionRow).where(SubscriptionRow.user_id.is_not(None))).all()


def forget(session: Session, listener: str, at: datetime) -> None:
    for table in (HeardRow, AnswerRow, NotificationRow):
        session.execute(delete(table).filter_by(listener=listener))
    # A bare hash stays until the next day's sweep, so that a late opt-in event cannot bring the listener back.
    set_subscription(session, SubscriptionRow(listener=listener, user_id=None, api_endpoint=None, lang="", changed=at))
