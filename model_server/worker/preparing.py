"""Writes and voices the stories that wait."""

import logging
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from model_server.languages import lines_for
from model_server.languages.ja.alerts import lifts
from model_server.languages.samples import sample_stories
from model_server.speech.voice import Voice
from model_server.store import shelf
from model_server.store.audio import AudioFiles
from model_server.store.database import Database
from model_server.store.feeds import as_story
from model_server.store.tables import PENDING, READY, SKIPPED, OpenerRow, PhraseRow, StoryRow
from model_server.talk.composer import RECENT_REMARKS, Composer, Opener, Skipped
from model_server.talk.events import EVENT_WINDOW, Report, find_event
from model_server.vocabulary import Alert, Emotion, Tone

WARNING_LIFE = timedelta(hours=1)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preparer:
    database: Database
    audio: AudioFiles
    composer: Composer
    voice: Voice
    fresh: timedelta

    def prepare_next(self, now: datetime) -> bool:
        """Prepares the newest waiting story. False if none waits."""
        with self.database.transaction() as session:
            waiting = select(StoryRow).filter_by(state=PENDING).where(shelf.tellable(session, now, self.fresh))
            row = session.scalar(waiting.order_by(StoryRow.published.desc(), StoryRow.position).limit(1))
            if row is None:
                return False
            latest = select(OpenerRow.remark).filter_by(rank=0).order_by(OpenerRow.story_id.desc())
            recent = session.scalars(latest.limit(RECENT_REMARKS)).all()[::-1]
            near = select(StoryRow).where(
                StoryRow.event.is_not(None),
                StoryRow.feed_id.is_not(None),
                StoryRow.published.between(row.published - EVENT_WINDOW, row.published + EVENT_WINDOW),
            )
            reports = [Report(one.event or "", one.title, one.alert, one.published) for one in session.scalars(near)]
        try:
            result = self.composer.compose(as_story(row), recent)
            openers = self._voice(row, result) if isinstance(result, Opener) else []
        except Exception as error:  # One story must not stop the rest.
            log.exception("Could not prepare %r", row.title)
            result, openers = Skipped(f"it could not be prepared: {error}"), []
        self._store(row, result, openers, reports)
        return True

    def voice_phrases(self, texts: Iterable[str]) -> None:
        with self.database.transaction() as session:
            voiced = {text for text, name in shelf.phrase_clips(session).items() if self.audio.find(name)}
        for text in set(texts) - voiced:
            name = self.audio.save(self.voice.render([(text, Tone.NEUTRAL)]))
            with self.database.transaction() as session:
                session.merge(PhraseRow(text=text, audio=name))

    def revoice(self, changed_words: Iterable[str]) -> None:
        """Sends back whatever holds a word whose reading has changed."""
        for word in changed_words:
            with self.database.transaction() as session:
                holding = select(OpenerRow.story_id).where(OpenerRow.text.contains(word, autoescape=True))
                session.execute(update(StoryRow).where(StoryRow.id.in_(holding)).values(state=PENDING))
                phrases = session.scalars(
                    select(PhraseRow.text).where(PhraseRow.text.contains(word, autoescape=True))
                ).all()
                session.execute(delete(PhraseRow).where(PhraseRow.text.in_(phrases)))
            self.voice_phrases(phrases)

    def _voice(self, row: StoryRow, opener: Opener) -> list[OpenerRow]:
        lines, tone = lines_for(row.lang), opener.mood.tone
        self.voice_phrases(filter(None, [lines.credit(row.source)]))
        lead_in = lines.sample if row.feed_id is None else ""
        rows = []
        for rank, remark in enumerate([*opener.remarks, None]):
            said = remark.text if remark else ""
            mp3 = self.voice.render([(lead_in, Tone.NEUTRAL), (opener.summary.text, tone), (said, tone)])
            rows.append(
                OpenerRow(
                    id=secrets.token_hex(8),
                    rank=rank,
                    summary=opener.summary.text,
                    remark=said,
                    text=lead_in + opener.summary.text + said,
                    emotion=remark.emotion if remark else Emotion.OTHER,
                    audio=self.audio.save(mp3),
                )
            )
        return rows

    def _store(self, read: StoryRow, result: Opener | Skipped, openers: list[OpenerRow], reports: list[Report]) -> None:
        alert = result.mood.alert if result.mood else None
        # An edit is still the same event, unless it turns a warning into its lifting.
        event = read.event if read.event and read.alert == alert else None
        event = event or find_event(Report("", read.title, alert, read.published), reports) or secrets.token_hex(8)
        with self.database.transaction() as session:
            row = session.get(StoryRow, read.id)
            if row is None or (row.title, row.text) != (read.title, read.text):
                return
            row.event, row.alert, row.openers = event, alert, openers
            row.expires = row.published + WARNING_LIFE if alert is Alert.WARNING else None
            if isinstance(result, Skipped):
                row.state, row.reason = SKIPPED, result.reason
            else:
                row.state, row.tone, row.topic = READY, result.mood.tone, result.mood.topic
            if alert:
                _settle_alerts(session, row.published)


def _settle_alerts(session: Session, around: datetime) -> None:
    """A warning ends at its lifting, and a lifting at a new warning, whichever was prepared first."""
    recent = StoryRow.alert.is_not(None), StoryRow.published > around - EVENT_WINDOW
    alerts = session.scalars(select(StoryRow).where(*recent)).all()
    for warning in (row for row in alerts if row.alert == Alert.WARNING):
        for lifting in (row for row in alerts if row.alert == Alert.LIFTED):
            if lifts(lifting.title, warning.title):
                earlier = warning if warning.published <= lifting.published else lifting
                earlier.expires = earlier.published


def stock_samples(database: Database, lang: str, now: datetime) -> None:
    with database.transaction() as session:
        stocked = set(session.scalars(select(StoryRow.key).filter_by(feed_id=None, lang=lang)))
        for position, story in enumerate(sample_stories(lang)):
            if story.id not in stocked:
                row = StoryRow(key=story.id, lang=lang, title=story.title, text=story.text, source="", url="")
                row.published, row.first_seen, row.position, row.state = now, now, position, PENDING
                row.event = story.id
                session.add(row)
