"""Writes and voices the stories that wait."""

import logging
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from model_server.languages import lines_for
from model_server.languages.ja.alerts import is_only_a_date, lifts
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
            reports = _reports_near(session, row)
        try:
            result = self.composer.compose(as_story(row), recent)
            openers = self._voice(row, result) if isinstance(result, Opener) else []
        except OSError:
            # A full disk is not the story's fault, so it goes on waiting.
            raise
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
            row.expires = _issued(row) + WARNING_LIFE if alert is Alert.WARNING else None
            if isinstance(result, Skipped):
                row.state, row.reason = SKIPPED, result.reason
            else:
                row.state, row.tone, row.topic = READY, result.mood.tone, result.mood.topic
            if alert:
                _settle_alerts(session, row.published)


def _reports_near(session: Session, row: StoryRow) -> list[Report]:
    """Reports of events that began lately. Counted from the last report, a daily story would never be new."""
    lately = func.min(StoryRow.published) > row.published - EVENT_WINDOW
    near = select(StoryRow).where(
        StoryRow.event.in_(select(StoryRow.event).group_by(StoryRow.event).having(lately)),
        StoryRow.feed_id.is_not(None),
        StoryRow.published < row.published + EVENT_WINDOW,
        or_(StoryRow.expires.is_(None), StoryRow.expires > row.published),
    )
    return [Report(one.event or "", one.title, one.alert, one.published) for one in session.scalars(near)]


def _issued(warning: StoryRow) -> datetime:
    is_today = warning.first_seen - warning.published < timedelta(days=1)
    return warning.first_seen if is_only_a_date(warning.published) and is_today else warning.published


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
