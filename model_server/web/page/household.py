"""What the page shows and changes."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError
from sqlalchemy import delete, select
from sqlalchemy.orm import selectinload

from model_server.console import Console
from model_server.desk import Desk
from model_server.errors import KikkakeError
from model_server.feedlist import add_feed
from model_server.languages.ja.reading.dictionary import parse_entry, read_dictionary
from model_server.news.clean import narrow
from model_server.news.fetch import is_url
from model_server.news.presets import PRESETS
from model_server.outlets.proactive import Notice, event_body
from model_server.settings import NotifyPlan, Settings
from model_server.store import listeners, shelf
from model_server.store.feeds import all_feeds, feed_trouble, languages_in_use
from model_server.store.options import READINGS, SCHEDULE, read_option, write_option
from model_server.store.tables import SENT, FeedRow, NotificationRow, StoryRow
from skill.prompts import prompts_for
from skill.server import Server

if TYPE_CHECKING:
    from model_server.speech.voice import Voices

LISTENER = "page"
STORIES_SHOWN = 100
MAX_READINGS = 2000
MAX_SPOKEN = 100


@dataclass(frozen=True)
class Household:
    desk: Desk
    server: Server
    settings: Settings
    notify_plan: Callable[[], NotifyPlan]
    # Those that the dictionary applies to.
    voices: Callable[[], "Voices"]

    def language(self) -> str:
        with self.desk.database.transaction() as session:
            return languages_in_use(session, self.settings.lang)[0]

    def console(self, lang: str) -> Console:
        return Console(self.server, LISTENER, lang)

    def start_over(self) -> None:
        self.desk.forget(LISTENER, self.desk.clock())

    def notify(self, lang: str) -> dict[str, Any] | None:
        """Promises the page's listener a story. Returns the event that an Echo would be sent, if there is one."""
        key, now = listeners.listener_key(LISTENER), self.desk.clock()
        with self.desk.database.transaction(lock=key) as session:
            session.execute(delete(NotificationRow).filter_by(listener=key))
            if (told := self.desk.peek(session, lang, listeners.history(session, key, now))) is None:
                return None
            notice = Notice(
                uuid.uuid4().hex, LISTENER, "", prompts_for(lang)["card_title"][0], now, now + timedelta(hours=1)
            )
            row = NotificationRow(reference_id=notice.reference_id, listener=key, event=told.event, state=SENT)
            row.slot, row.next_attempt, row.expires = now, now, notice.expires
            session.add(row)
        return event_body(notice)

    def stories(self, lang: str) -> Sequence[StoryRow]:
        with self.desk.database.transaction() as session:
            fresh = (
                select(StoryRow).filter_by(lang=lang).where(shelf.tellable(session, self.desk.clock(), self.desk.fresh))
            )
            newest = fresh.order_by(StoryRow.published.desc(), StoryRow.position).limit(STORIES_SHOWN)
            return session.scalars(newest.options(selectinload(StoryRow.openers))).all()

    def feeds(self) -> list[tuple[FeedRow, str | None]]:
        with self.desk.database.transaction() as session:
            return [(feed, feed_trouble(feed, self.desk.clock())) for feed in all_feeds(session)]

    def add_feed(self, feed: str) -> None:
        # A browser has no business naming the server's files.
        if narrow(feed) not in PRESETS and not is_url(narrow(feed)):
            raise KikkakeError("expected an address that starts with http:// or https://")
        add_feed(self.desk.database, feed, self.desk.clock())

    def remove_feed(self, number: int) -> None:
        with self.desk.database.transaction() as session:
            session.execute(delete(FeedRow).filter_by(id=number))

    def save_schedule(self, fields: Mapping[str, Any]) -> None:
        """With no fields, the settings count again."""
        try:
            NotifyPlan(**fields)
        except ValidationError as error:
            raise KikkakeError(f"{error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from error
        with self.desk.database.transaction(lock=SCHEDULE) as session:
            write_option(session, SCHEDULE, dict(fields))

    def readings(self) -> tuple[dict[str, str], dict[str, str]]:
        """Those added here, and those in the file."""
        with self.desk.database.transaction() as session:
            own = read_option(session, READINGS)
        return own, {word: kana for word, kana in read_dictionary(self.settings.dictionary).items() if word not in own}

    def set_reading(self, word: str, kana: str | None) -> None:
        with self.desk.database.transaction(lock=READINGS) as session:
            own = {known: reading for known, reading in read_option(session, READINGS).items() if known != narrow(word)}
            if kana is not None:
                own |= dict([parse_entry(f"{word}={kana}")])
            if len(own) > MAX_READINGS:
                raise KikkakeError(f"the page holds at most {MAX_READINGS} words; put more in dictionary.tsv")
            write_option(session, READINGS, own)

    def pronounce(self, text: str) -> bytes:
        from model_server.speech.voice import Line

        if not 0 < len(text) <= MAX_SPOKEN:
            raise KikkakeError(f"expected 1 to {MAX_SPOKEN} characters")
        return self.voices().record([Line(text)]).mp3
