"""Answers listeners from what the worker has prepared. Nothing here is slow."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import exists, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from model_server.languages import Lines, lines_for
from model_server.store import listeners, shelf
from model_server.store.audio import AudioFiles
from model_server.store.database import Database
from model_server.store.feeds import all_feeds, feed_trouble
from model_server.store.tables import AnswerRow, HeardRow, OpenerRow, StoryRow, SubscriptionRow
from model_server.talk.choice import History, choose
from skill.server import Silence

PROGRAMME_STORIES = 3

Json = dict[str, Any]
Told = tuple[StoryRow, OpenerRow]


@dataclass(frozen=True)
class Desk:
    database: Database
    audio: AudioFiles
    base_url: str
    fresh: timedelta
    clock: Callable[[], datetime]

    def next_opener(
        self, listener: str, lang: str, request_id: str | None = None, topic: str | None = None
    ) -> Json | Silence:
        def answer(session: Session, key: str) -> Json | None:
            told = self.take(session, key, lang, [topic] if topic else ())
            return self._describe(*told) if told else None

        told = self._once(listener, lang, request_id and f"next:{request_id}", answer)
        return Silence.NOTHING_NEW if topic and told is Silence.NO_FEEDS else told

    def morning(self, listener: str, lang: str, request_id: str | None = None) -> Json | Silence:
        def answer(session: Session, key: str) -> Json | None:
            told = self.take_several(session, key, lang)
            if not told:
                return None
            parts = programme(lines_for(lang), told)
            clips = shelf.phrase_clips(session) | {opener.text: opener.audio for _, opener in told}
            # Alexa plays at most five clips in a response, so the programme becomes one.
            joined = self.audio.join(clips.get(text, "") for text in parts)
            return {
                "openers": [self._describe(*one) for one in told],
                "text": "".join(parts),
                "audio_url": self.audio_url(joined),
            }

        return self._once(listener, lang, request_id and f"morning:{request_id}", answer)

    def phrases(self) -> dict[str, str]:
        with self.database.transaction() as session:
            return {text: url for text, name in shelf.phrase_clips(session).items() if (url := self.audio_url(name))}

    def subscribe(self, listener: str, subscribed: bool, api_endpoint: str, at: datetime) -> None:
        change = SubscriptionRow(
            listener=listeners.listener_key(listener),
            user_id=listener if subscribed else None,
            api_endpoint=api_endpoint if subscribed else None,
            lang="ja",
            changed=at,
        )
        with self.database.transaction() as session:
            listeners.set_subscription(session, change)

    def forget(self, listener: str, at: datetime) -> None:
        with self.database.transaction() as session:
            listeners.forget(session, listeners.listener_key(listener), at)
        self.database.erase_log()

    def audio_url(self, name: str | None) -> str | None:
        # A URL with no file behind it would fail the whole Alexa response.
        return f"{self.base_url}/audio/{name}" if name and self.audio.find(name) else None

    def preview(self, lang: str) -> OpenerRow | None:
        """What a new listener would hear first."""
        with self.database.transaction() as session:
            offer = choose(shelf.offers(session, lang, self.clock(), self.fresh), History(), self.clock())
            return session.get_one(StoryRow, offer.story_id).openers[0] if offer else None

    def take_several(self, session: Session, key: str, lang: str, *, with_alerts: bool = True) -> list[Told]:
        taken = (self.take(session, key, lang, with_alerts=with_alerts) for _ in range(PROGRAMME_STORIES))
        return [told for told in taken if told]

    def take(
        self, session: Session, key: str, lang: str, topics: Collection[str] = (), *, with_alerts: bool = True
    ) -> Told | None:
        """The listener's next story, recorded as heard."""
        now = self.clock()
        history = listeners.history(session, key, now)
        offers = [offer for offer in shelf.offers(session, lang, now, self.fresh) if with_alerts or not offer.alert]
        offer = choose(offers, history, now, topics)
        if offer is None:
            return None
        story = session.get_one(StoryRow, offer.story_id)
        # The last opener of a story has no remark, so one always qualifies.
        opener = next(opener for opener in story.openers if opener.remark not in history.remarks)
        session.add(HeardRow(listener=key, event=offer.event, remark=opener.remark, tone=offer.tone, at=now))
        return story, opener

    def _once(
        self, listener: str, lang: str, request_id: str | None, answer: Callable[[Session, str], Json | None]
    ) -> Json | Silence:
        key = listeners.listener_key(listener)

        def attempt() -> Json | Silence:
            with self.database.transaction() as session:
                if request_id and (earlier := session.get(AnswerRow, (key, request_id))):
                    return earlier.body
                body = answer(session, key)
                if body is None:
                    return self._why_silent(session, lang)
                if request_id:
                    session.add(AnswerRow(listener=key, request_id=request_id, body=body, at=self.clock()))
                return body

        try:
            return attempt()
        except IntegrityError:
            # PostgreSQL lets two requests race. The loser now sees what the winner wrote.
            return attempt()

    def _why_silent(self, session: Session, lang: str) -> Silence:
        now = self.clock()
        feeds = [feed for feed in all_feeds(session) if feed.lang == lang]
        if feeds and all(feed_trouble(feed, now) for feed in feeds):
            return Silence.FEEDS_FAILING
        is_unpolled = any(not feed.last_success and not feed.error for feed in feeds)
        is_unstocked = not feeds and not session.scalar(select(exists(StoryRow)))
        if is_unpolled or is_unstocked or shelf.is_preparing(session, now, self.fresh):
            return Silence.PREPARING
        return Silence.NOTHING_NEW if feeds else Silence.NO_FEEDS

    def _describe(self, story: StoryRow, opener: OpenerRow) -> Json:
        return {
            "opener_id": opener.id,
            "story": {
                "title": story.title,
                "source": story.source,
                "url": story.url,
                "published": story.published.isoformat(),
            },
            "summary": opener.summary,
            "remark": opener.remark,
            "text": opener.text,
            "emotion": opener.emotion,
            "tone": story.tone,
            "credit": lines_for(story.lang).credit(story.source),
            "audio_url": self.audio_url(opener.audio),
        }


def programme(lines: Lines, told: list[Told], greeting: str | None = None) -> list[str]:
    """Several openers with a greeting, transitions that suit their tones, and a farewell."""
    parts = [greeting or lines.good_morning]
    for index, (story, opener) in enumerate(told):
        if index:
            parts.append(lines.transition(told[index - 1][0].tone, story.tone, last=index == len(told) - 1))
        parts.append(opener.text)
    return [*parts, lines.farewell(told[-1][0].tone)]
