"""Queues an opener for each listener who opted in, and rings their Echo."""

import logging
import uuid
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from model_server.desk import Desk
from model_server.outlets.proactive import Notice, ProactiveEvents, SendError
from model_server.outlets.schedule import GRACE, Schedule
from model_server.store import listeners, shelf
from model_server.store.tables import FAILED, PENDING, SENT, NotificationRow, StoryRow, SubscriptionRow
from model_server.talk.choice import choose
from skill.prompts import prompts_for

# Amazon takes an expiry from 5 minutes to 24 hours ahead.
_SHORTEST_LIFE = timedelta(minutes=6)
_LONGEST_LIFE = timedelta(hours=23)
_FIRST_RETRY = timedelta(seconds=30)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Notifier:
    desk: Desk
    amazon: ProactiveEvents
    schedule: Schedule
    topics: Collection[str]
    daily_cap: int

    def tick(self) -> None:
        now = self.desk.clock()
        if slot := self.schedule.due(now):
            self._queue(slot, capped=True)
        if self.schedule.is_quiet(now):
            self._give_up_waiting()
            return
        with self.desk.database.transaction() as session:
            due = select(NotificationRow.reference_id).filter_by(state=PENDING)
            references = session.scalars(due.where(NotificationRow.next_attempt <= now)).all()
        for reference in references:
            self._deliver(reference)

    def notify_now(self) -> list[str | None]:
        """Whatever the hour and the cap. For each notification, its fault or None."""
        now = self.desk.clock()
        with self.desk.database.transaction() as session:
            recent = select(NotificationRow).filter_by(state=PENDING).where(NotificationRow.slot > now - GRACE)
            waiting = session.scalars(recent).all()
            for row in waiting:
                row.next_attempt = now
        # One that waits for a retry goes in place of a new one, or the Echo would ring twice.
        references = [row.reference_id for row in waiting] or self._queue(now, capped=False)
        return [self._deliver(reference) for reference in references]

    def _queue(self, slot: datetime, *, capped: bool) -> list[str]:
        with self.desk.database.transaction() as session:
            wanted = [one for one in listeners.subscribers(session) if self._has_room(session, one, slot, capped)]
            rows = [row for one in wanted if (row := self._notification(session, one, slot))]
            session.add_all(rows)
        return [row.reference_id for row in rows]

    def _has_room(self, session: Session, subscriber: SubscriptionRow, slot: datetime, capped: bool) -> bool:
        theirs = select(NotificationRow).filter_by(listener=subscriber.listener)
        today = session.scalars(theirs.where(NotificationRow.slot >= self.schedule.midnight(slot))).all()
        is_under_cap = not capped or sum(row.state != FAILED for row in today) < self.daily_cap
        return is_under_cap and all(row.slot != slot for row in today)

    def _notification(self, session: Session, subscriber: SubscriptionRow, slot: datetime) -> NotificationRow | None:
        now, fresh = self.desk.clock(), self.desk.fresh
        history = listeners.history(session, subscriber.listener, now)
        # Only stories that stay fresh for as long as the notice must live.
        offers = shelf.offers(session, subscriber.lang, now + _SHORTEST_LIFE, fresh)
        offer = choose(offers, replace(history, events=history.events | history.announced), now, self.topics)
        if offer is None:
            return None
        return NotificationRow(
            reference_id=uuid.uuid4().hex,
            listener=subscriber.listener,
            slot=slot,
            event=offer.event,
            state=PENDING,
            next_attempt=now,
            expires=min(shelf.fresh_until(session.get_one(StoryRow, offer.story_id), now, fresh), now + _LONGEST_LIFE),
        )

    def _deliver(self, reference: str) -> str | None:
        try:
            if notice := self._claim(reference):
                self.amazon.send(notice)
                self._record(reference, SENT, None)
        except SendError as error:
            log.warning("A notification was not sent: %s", error)
            self._record(reference, PENDING if error.may_pass else FAILED, str(error))
            return f"{error}; the running server will try again" if error.may_pass else str(error)
        return None

    def _claim(self, reference: str) -> Notice | None:
        """Books the next attempt first. After a crash it goes out under the same id, which Amazon refuses."""
        now = self.desk.clock()
        with self.desk.database.transaction() as session:
            row = session.get(NotificationRow, reference, with_for_update=True)
            if row is None or row.state != PENDING or row.next_attempt > now:
                return None
            subscriber = session.get(SubscriptionRow, row.listener)
            if subscriber is None or not subscriber.user_id:
                raise SendError("the listener has opted out")
            if now - row.slot > GRACE or row.expires - now < _SHORTEST_LIFE:
                raise SendError(f"it is too late now: {row.error or 'the worker was not running'}")
            if row.event in listeners.history(session, row.listener, now).events:
                raise SendError("the listener has heard the story meanwhile")
            row.next_attempt = now + _FIRST_RETRY * 2**row.attempts
            row.attempts += 1
            sender = prompts_for(subscriber.lang)["card_title"][0]
            return Notice(reference, subscriber.user_id, subscriber.api_endpoint or "", sender, row.slot, row.expires)

    def _record(self, reference: str, state: str, error: str | None) -> None:
        with self.desk.database.transaction() as session:
            if row := session.get(NotificationRow, reference):
                row.state, row.error = state, error

    def _give_up_waiting(self) -> None:
        with self.desk.database.transaction() as session:
            for row in session.scalars(select(NotificationRow).filter_by(state=PENDING)):
                if row.attempts and row.next_attempt <= self.desk.clock():
                    row.state, row.error = FAILED, "the quiet hours began"
