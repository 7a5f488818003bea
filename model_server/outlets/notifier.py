"""Queues an opener for each listener who opted in, and rings their Echo."""

import logging
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from model_server.desk import Desk
from model_server.languages import LANGUAGES
from model_server.outlets.proactive import Notice, ProactiveEvents, SendError
from model_server.outlets.schedule import GRACE, Schedule
from model_server.store import listeners, shelf
from model_server.store.tables import FAILED, PENDING, SENT, NotificationRow, SubscriptionRow
from model_server.talk.choice import Ranking, choose, rank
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
    schedule: Callable[[], Schedule]
    # For a listener who has heard nothing yet.
    lang: str

    def tick(self) -> None:
        now, schedule = self.desk.clock(), self.schedule()
        if slot := schedule.due(now):
            self._queue(schedule, slot, scheduled=True)
        if schedule.is_quiet(now):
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
        references = [row.reference_id for row in waiting] or self._queue(self.schedule(), now, scheduled=False)
        return [self._deliver(reference) for reference in references]

    def _queue(self, schedule: Schedule, slot: datetime, *, scheduled: bool) -> list[str]:
        with self.desk.database.transaction() as session:
            served = set(session.scalars(select(NotificationRow.listener).filter_by(slot=slot)))
            keys = [one.listener for one in listeners.subscribers(session) if one.listener not in served]
            # Only stories that stay fresh for as long as the notice must live. A new feed's backlog rings no bell.
            later, rankings = self.desk.clock() + _SHORTEST_LIFE, {}
            for lang in LANGUAGES if keys else ():
                offers = shelf.offers(session, lang, later, self.desk.fresh)
                rankings[lang] = rank((offer for offer in offers if not (scheduled and offer.is_backlog)), later)
        references = []
        for key in keys:
            with self.desk.database.transaction(lock=key) as session:
                today = (
                    select(NotificationRow)
                    .filter_by(listener=key)
                    .where(NotificationRow.slot >= schedule.midnight(slot))
                )
                sent = session.scalars(today).all()
                has_room = not scheduled or sum(row.state != FAILED for row in sent) < schedule.daily_cap
                if has_room and all(row.slot != slot for row in sent):
                    ranking = rankings[listeners.last_language(session, key) or self.lang]
                    if row := self._notification(session, key, slot, ranking, schedule):
                        session.add(row)
                        references.append(row.reference_id)
        return references

    def _notification(
        self, session: Session, key: str, slot: datetime, ranking: Ranking, schedule: Schedule
    ) -> NotificationRow | None:
        history = listeners.history(session, key, now := self.desk.clock())
        # The owner's topics do not undo a listener's mute.
        topics = set(schedule.topics).difference(history.dislikes)
        if schedule.topics and not topics:
            return None
        offer = choose(ranking, history.having(history.announced), topics)
        if offer is None or not (told := self.desk.shelf.openers(session, offer, now)):
            return None
        return NotificationRow(
            reference_id=uuid.uuid4().hex,
            listener=key,
            slot=slot,
            event=offer.event,
            state=PENDING,
            next_attempt=now,
            expires=min(told[0].fresh_until(now, self.desk.fresh), now + _LONGEST_LIFE),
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
            sender = prompts_for(listeners.last_language(session, row.listener) or self.lang)["card_title"][0]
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
