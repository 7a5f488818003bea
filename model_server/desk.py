"""Answers listeners from what the worker has prepared. Nothing here is slow."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlalchemy import bindparam, exists, insert, select
from sqlalchemy.orm import Session

from model_server.languages import Lines, lines_for
from model_server.speech import credit_to_show
from model_server.store import listeners, shelf
from model_server.store.audio import AudioStore
from model_server.store.database import Database
from model_server.store.feeds import all_feeds, feed_trouble
from model_server.store.shelf import Shelf, Told
from model_server.store.tables import AnswerRow, HeardRow, StoryRow, SubscriptionRow
from model_server.talk.choice import History, choose
from skill.server import Silence
from skill.ssml import run_together

PROGRAMME_STORIES = 3

Json = dict[str, Any]

_ANSWERS = AnswerRow.__table__.c
_EARLIER = select(_ANSWERS.body).where(_ANSWERS.listener == bindparam("key"), _ANSWERS.request_id == bindparam("id"))
_NEW_HEARD, _NEW_ANSWER = (insert(row.metadata.tables[row.__tablename__]) for row in (HeardRow, AnswerRow))


@dataclass(frozen=True)
class Desk:
    database: Database
    audio: AudioStore
    base_url: str
    fresh: timedelta
    clock: Callable[[], datetime]

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.fresh)

    def next_opener(
        self, listener: str, lang: str, request_id: str | None = None, topic: str | None = None
    ) -> Json | Silence:
        def answer(session: Session, key: str) -> Json | None:
            told = self.take(session, key, lang, [topic] if topic else ())
            return self._describe(told) if told else None

        told = self._once(listener, lang, request_id and f"next:{request_id}", answer)
        return Silence.NOTHING_NEW if topic and told is Silence.NO_FEEDS else told

    def morning(self, listener: str, lang: str, request_id: str | None = None) -> Json | Silence:
        def answer(session: Session, key: str) -> Json | None:
            told = self.take_several(session, key, lang)
            if not told:
                return None
            parts = programme(lines_for(lang), told)
            clips = shelf.phrase_clips(session) | {one.text: one.audio for one in told}
            # Alexa plays at most five clips in a response, so the programme becomes one.
            joined = self.joined_url([clips.get(text) for text in parts])
            return {"openers": list(map(self._describe, told)), "text": run_together(parts), "audio_url": joined}

        return self._once(listener, lang, request_id and f"morning:{request_id}", answer)

    def phrases(self) -> dict[str, str]:
        with self.database.transaction() as session:
            clips = shelf.phrase_clips(session)
        return {text: url for text, name in clips.items() if (url := self.audio_url(name))}

    def subscribe(self, listener: str, subscribed: bool, api_endpoint: str, at: datetime) -> None:
        key, address = listeners.listener_key(listener), (listener, api_endpoint) if subscribed else (None, None)
        with self.database.transaction(lock=key) as session:
            change = SubscriptionRow(listener=key, user_id=address[0], api_endpoint=address[1], changed=at)
            listeners.set_subscription(session, change)

    def set_dislike(self, listener: str, what: str | None, disliked: bool) -> None:
        with self.database.transaction() as session:
            listeners.set_dislike(session, listeners.listener_key(listener), what, disliked)

    def forget(self, listener: str, at: datetime) -> None:
        with self.database.transaction(lock=(key := listeners.listener_key(listener))) as session:
            listeners.forget(session, key, at)
        self.database.erase_log()

    def audio_url(self, name: str | None) -> str | None:
        # A URL with no file behind it would fail the whole Alexa response.
        return f"{self.base_url}/audio/{name}" if name and self.audio.has(name) else None

    def joined_url(self, names: Sequence[str | None]) -> str | None:
        try:
            return self.audio_url(self.audio.join(names))
        except OSError:
            return None

    def peek(self, session: Session, lang: str, history: History, topics: Collection[str] = ()) -> Told | None:
        now = self.clock()
        for anew in (False, True):
            offer = choose(self.shelf.ranking(session, lang, now, anew=anew), history, topics)
            if offer is None:
                break
            # The last opener of a story has no remark, so one always qualifies.
            for told in self.shelf.openers(session, offer, now):
                if told.remark not in history.remarks:
                    return told
        return None

    def take_several(self, session: Session, key: str, lang: str, *, with_alerts: bool = True) -> list[Told]:
        ranking = self.shelf.ranking(session, lang, self.clock())
        alerts = frozenset(() if with_alerts else (event for event, offer in ranking.items() if offer.alert))
        taken = (self.take(session, key, lang, passing=alerts) for _ in range(PROGRAMME_STORIES))
        return [told for told in taken if told]

    def take(
        self, session: Session, key: str, lang: str, topics: Collection[str] = (), passing: frozenset[str] = frozenset()
    ) -> Told | None:
        """The listener's next story, recorded as heard. `passing` holds events to pass over."""
        history = listeners.history(session, key, now := self.clock())
        if told := self.peek(session, lang, history.having(passing) if passing else history, topics):
            heard = {"event": told.event, "remark": told.remark, "tone": told.tone, "lang": lang}
            session.connection().execute(_NEW_HEARD, heard | {"listener": key, "at": now})
        return told

    def _once(
        self, listener: str, lang: str, request_id: str | None, answer: Callable[[Session, str], Json | None]
    ) -> Json | Silence:
        with self.database.transaction(lock=(key := listeners.listener_key(listener))) as session:
            connection = session.connection()
            if request_id and (earlier := connection.scalar(_EARLIER, {"key": key, "id": request_id})):
                return dict(earlier)
            body = answer(session, key)
            if body is None:
                return self._why_silent(session, lang)
            if request_id:
                connection.execute(
                    _NEW_ANSWER, {"listener": key, "request_id": request_id, "body": body, "at": self.clock()}
                )
            return body

    def _why_silent(self, session: Session, lang: str) -> Silence:
        now, every_feed = self.clock(), all_feeds(session)
        feeds = [feed for feed in every_feed if feed.lang == lang]
        if every_feed and not feeds:
            return Silence.NO_FEED_IN_LANGUAGE
        if feeds and all(feed_trouble(feed, now) for feed in feeds):
            return Silence.FEEDS_FAILING
        is_unpolled = any(not feed.last_success and not feed.error for feed in feeds)
        is_unstocked = not feeds and not session.scalar(select(exists(StoryRow)))
        if is_unpolled or is_unstocked or shelf.is_preparing(session, lang, now, self.fresh):
            return Silence.PREPARING
        return Silence.NOTHING_NEW if feeds else Silence.NO_FEEDS

    def _describe(self, told: Told) -> Json:
        return {
            "opener_id": told.id,
            "story": {
                "title": told.title,
                "source": told.source,
                "url": told.url,
                "published": told.published.isoformat(),
            },
            "summary": told.summary,
            "remark": told.remark,
            "text": told.text,
            "emotion": told.emotion,
            "tone": told.tone,
            "topic": told.topic,
            "credit": lines_for(told.lang).credit(told.source),
            "voice_credit": credit_to_show(told.voice),
            "audio_url": self.audio_url(told.audio),
        }


def programme(lines: Lines, told: Sequence[Told], greeting: str | None = None) -> list[str]:
    """Several openers with a greeting, transitions that suit their tones, and a farewell."""
    parts = [greeting or lines.good_morning]
    for index, one in enumerate(told):
        if index:
            parts.append(lines.transition(told[index - 1].tone, one.tone, last=index == len(told) - 1))
        parts.append(one.text)
    return [*parts, lines.farewell(told[-1].tone)]
