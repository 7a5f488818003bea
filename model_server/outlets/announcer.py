"""Speaks an opener on Home Assistant, and goes on talking where a satellite can listen."""

import logging
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, select

from model_server.console import Console, Exchange
from model_server.conversations import Conversations, LocalServer
from model_server.desk import Desk
from model_server.errors import KikkakeError
from model_server.outlets.home_assistant import HomeAssistant, UnplayedError
from model_server.outlets.schedule import Schedule
from model_server.store import listeners
from model_server.store.tables import SENT, HeardRow, NotificationRow
from skill.ssml import Part, run_together

LISTENER = "home-assistant"
# A satellite can hear itself, and must not talk on for ever.
MOST_TURNS = 8

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Announcer:
    desk: Desk
    home: HomeAssistant
    schedule: Callable[[], Schedule]
    lang: str
    # Whether a speaker can fetch the server's clips.
    has_public_audio: bool
    # None if the microphone is to stay closed.
    conversations: Conversations | None

    def tick(self) -> None:
        try:
            if slot := self.schedule().due(self.desk.clock()):
                self.announce(slot)
        except KikkakeError as error:
            log.warning("No announcement: %s", error)

    def announce(self, slot: datetime) -> str | None:
        """The opener spoken, if there is any news. Never repeated: a call that timed out may have played."""
        key = listeners.listener_key(LISTENER)
        with self.desk.database.transaction(lock=key) as session:
            is_done = session.scalar(select(NotificationRow).filter_by(listener=key, slot=slot))
            if is_done or not (told := self.desk.peek(session, self.lang, listeners.history(session, key, slot))):
                return None
            row = NotificationRow(reference_id=uuid.uuid4().hex, listener=key, slot=slot, event=told.event, state=SENT)
            row.next_attempt = row.expires = slot
            session.add(row)
        # The row promises that story, so it is the one that is taken next.
        if self.home.check() and self.conversations:
            self.conversations.warm(self.lang).result()
            self._converse(Console(LocalServer(self.desk, self.conversations), LISTENER, self.lang), key, told.event)
        else:
            self.desk.next_opener(LISTENER, self.lang)
            self._first(
                lambda: self.home.speak(*self._one_clip([(told.text, self.desk.audio_url(told.audio))])),
                key,
                told.event,
            )
        return told.text

    def _first(self, play: Callable[[], Any], key: str, event: str) -> Any:
        try:
            return play()
        except UnplayedError:
            with self.desk.database.transaction() as session:
                session.execute(delete(HeardRow).filter_by(listener=key, event=event))
            raise

    def _converse(self, console: Console, key: str, event: str) -> None:
        turn: Exchange = console.launch()
        heard = self._first(lambda: self.home.ask(*self._one_clip(turn.spoken), chime=True), key, event)
        for count in range(MOST_TURNS):
            if not heard.strip():
                return
            turn = console.say(heard if count < MOST_TURNS - 1 else "stop", turn.attributes)
            if turn.is_over:
                return self.home.speak(*self._one_clip(turn.spoken))
            heard = self.home.ask(*self._one_clip(turn.spoken), chime=False)

    def _one_clip(self, parts: Sequence[Part]) -> Part:
        text, urls = run_together(text for text, _ in parts), [url for _, url in parts]
        if not self.has_public_audio:
            return text, None
        return text, urls[0] if len(urls) == 1 else self.desk.joined_url(
            [url and url.rpartition("/")[2] for url in urls]
        )
