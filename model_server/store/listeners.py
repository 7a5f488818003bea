"""What is kept about a listener."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, delete, literal, null, select, union_all
from sqlalchemy.orm import Session

from model_server.store.database import upsert
from model_server.store.tables import FAILED, AnswerRow, DislikeRow, HeardRow, NotificationRow, SubscriptionRow
from model_server.talk.choice import REMARK_MEMORY, History
from model_server.vocabulary import Tone

_PROMISED, _DISLIKED = -1, -2
_HEARD, _NOTICES, _DISLIKES = (row.__table__.c for row in (HeardRow, NotificationRow, DislikeRow))
# Every request runs this, so it is one statement, built once.
_HISTORY = union_all(
    select(_HEARD.id, _HEARD.event, _HEARD.remark, _HEARD.tone).where(_HEARD.listener == bindparam("listener")),
    select(literal(_PROMISED), _NOTICES.event, null(), null()).where(
        _NOTICES.listener == bindparam("listener"), _NOTICES.state != FAILED, _NOTICES.slot <= bindparam("now")
    ),
    select(literal(_DISLIKED), _DISLIKES.what, null(), null()).where(_DISLIKES.listener == bindparam("listener")),
)


def listener_key(listener: str) -> str:
    return hashlib.sha256(listener.encode()).hexdigest()


def history(session: Session, listener: str, now: datetime) -> History:
    rows = session.connection().execute(_HISTORY, {"listener": listener, "now": now}).all()
    heard = sorted(tuple(row) for row in rows if row[0] > 0)
    return History(
        events=frozenset(row[1] for row in heard),
        remarks=frozenset(row[2] for row in heard[-REMARK_MEMORY:] if row[2]),
        tones=tuple(Tone(row[3]) for row in heard[-2:]),
        announced=frozenset(row[1] for row in rows if row[0] == _PROMISED),
        dislikes=frozenset(row[1] for row in rows if row[0] == _DISLIKED),
    )


def last_language(session: Session, listener: str) -> str | None:
    return session.scalar(select(HeardRow.lang).filter_by(listener=listener).order_by(HeardRow.id.desc()).limit(1))


def set_dislike(session: Session, listener: str, what: str | None, disliked: bool) -> None:
    """Liking nothing in particular clears them all."""
    if disliked:
        session.execute(upsert(session, DislikeRow).values(listener=listener, what=what).on_conflict_do_nothing())
    else:
        session.execute(delete(DislikeRow).filter_by(listener=listener, **({"what": what} if what else {})))


def set_subscription(session: Session, change: SubscriptionRow) -> None:
    # Amazon's events can arrive out of order. Of two in the same second, leaving wins.
    known = session.get(SubscriptionRow, change.listener)
    if known is None or (known.changed, known.user_id is None) < (change.changed, change.user_id is None):
        session.merge(change)


def subscribers(session: Session) -> Sequence[SubscriptionRow]:
    return session.scalars(select(SubscriptionRow).where(SubscriptionRow.user_id.is_not(None))).all()


def forget(session: Session, listener: str, at: datetime) -> None:
    for table in (HeardRow, AnswerRow, NotificationRow, DislikeRow):
        session.execute(delete(table).filter_by(listener=listener))
    # A bare hash stays until the next day's sweep, so that a late opt-in event cannot bring the listener back.
    set_subscription(session, SubscriptionRow(listener=listener, user_id=None, api_endpoint=None, changed=at))
