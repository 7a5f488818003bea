"""Writes and voices the stories that wait. The stories table is the queue, so a result and its state are one commit."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from model_server.clips import Clips
from model_server.desk import Desk
from model_server.languages import lines_for
from model_server.languages.protocol import Language
from model_server.languages.reading import sample_stories
from model_server.speech.voice import Line
from model_server.store import shelf
from model_server.store.database import Database
from model_server.store.feeds import as_story
from model_server.store.leases import Leases
from model_server.store.options import add_counts
from model_server.store.tables import PENDING, READY, SKIPPED, LeaseRow, OpenerRow, StoryRow, stamp
from model_server.talk.composer import RECENT_REMARKS, Candidate, Composer, Draft, Opener, Skipped
from model_server.talk.events import Report, find_event
from model_server.vocabulary import Alert, Emotion, Tone
from model_server.worker.reports import reports_near, settle_alerts, warning_expiry
from skill.ssml import run_together

# A story that was being prepared when this many workers died is set aside.
MOST_DEATHS = 3
_LOOKED_AT = 32
_TRAIL_KEPT = 24

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preparer:
    desk: Desk
    leases: Leases
    composer_for: Callable[[str], Composer]
    clips_for: Callable[[str], Clips]

    def prepare_next(self) -> bool:
        """Prepares the newest waiting story. False if none waits."""
        with self.desk.database.transaction(lock="queue") as session:
            if (row := self._claim(session)) is None:
                return False
            latest = select(OpenerRow.remark).filter_by(rank=0).order_by(OpenerRow.story_id.desc())
            recent = session.scalars(latest.limit(RECENT_REMARKS)).all()[::-1]
        draft = Draft(self.composer_for(row.lang), as_story(row))
        try:
            result = draft.finish(recent)
            openers = self._voice(row, result) if isinstance(result, Opener) else []
        except (OSError, SQLAlchemyError):
            # A full disk is not the story's fault, so it goes on waiting.
            raise
        except Exception as error:  # One story must not stop the rest.
            log.exception("Could not prepare %r", row.title)
            result, openers = Skipped(f"it could not be prepared: {error}"), []
        self._store(row, draft, result, openers)
        return True

    def _claim(self, session: Session) -> StoryRow | None:
        tellable = shelf.tellable(session, self.desk.clock(), self.desk.fresh)
        waiting = select(StoryRow).filter_by(state=PENDING).where(tellable)
        for row in session.scalars(
            waiting.order_by(StoryRow.published.desc(), StoryRow.position).limit(_LOOKED_AT)
        ).all():
            last_holder = session.scalar(select(LeaseRow.holder).filter_by(name=_lease(row)))
            if not self.leases.take(session, _lease(row)):
                continue
            row.deaths += last_holder not in (None, self.leases.holder)
            if row.deaths < MOST_DEATHS:
                return row
            log.error("Setting aside %r: the worker died each time it was prepared", row.title)
            row.state, row.reason = SKIPPED, "it is set aside, since the worker died each time it was prepared"
            self.leases.release(session, _lease(row))
        return None

    def _voice(self, row: StoryRow, opener: Opener) -> list[OpenerRow]:
        clips, rows = self.clips_for(row.lang), []
        clips.keep_phrases(filter(None, [lines_for(row.lang).credit(row.source)]))
        for rank, remark in enumerate([*opener.remarks, None]):
            said, emotion = (remark.text, remark.emotion) if remark else ("", Emotion.OTHER)
            one = OpenerRow(
                id=secrets.token_hex(8), rank=rank, summary=opener.summary.text, remark=said, emotion=emotion
            )
            lines = spoken_lines(row, one, opener.mood.tone)
            one.text, (one.audio, one.voice) = run_together(line.text for line in lines), clips.save(lines)
            rows.append(one)
        return rows

    def _store(self, read: StoryRow, draft: Draft, result: Opener | Skipped, openers: list[OpenerRow]) -> None:
        language, alert = draft.composer.known.language, result.mood.alert if result.mood else None
        # An edit is still the same event, unless it turns a warning into its lifting.
        event, looked = read.event if read.event and read.alert == alert else None, stamp()
        if event is None:
            with self.desk.database.transaction() as session:
                reports = reports_near(session, read)
            event = _event_of(language, read, alert, reports)
        with self.desk.database.transaction(lock="queue") as session:
            self.leases.release(session, _lease(read))
            row = session.get(StoryRow, read.id, with_for_update=True)
            if row is None or (row.title, row.text, row.state) != (read.title, read.text, PENDING):
                return
            # Another worker may have stored a report of the same event just now.
            event = event or _event_of(language, read, alert, reports_near(session, read, looked))
            row.event, row.alert, row.openers = event or secrets.token_hex(8), alert, openers
            row.expires = warning_expiry(language, row) if alert is Alert.WARNING else None
            row.trail, row.answers_voice = {"candidates": [asdict(one) for one in draft.trail[:_TRAIL_KEPT]]}, ""
            row.state, row.reason = (SKIPPED, result.reason) if isinstance(result, Skipped) else (READY, None)
            if result.mood:
                row.tone, row.topic = result.mood.tone, result.mood.topic
            if alert:
                settle_alerts(session, language, row.published)
            add_counts(session, _counts(result, draft.trail, openers))


def spoken_lines(story: StoryRow, opener: OpenerRow, tone: Tone) -> list[Line]:
    lead_in = lines_for(story.lang).sample if story.feed_id is None else ""
    return [Line(lead_in), Line(opener.summary, tone), Line(opener.remark, tone, Emotion(opener.emotion))]


def _lease(row: StoryRow) -> str:
    return f"story:{row.id}"


def _event_of(language: Language, row: StoryRow, alert: Alert | None, reports: Sequence[Report]) -> str | None:
    return find_event(language, Report("", row.title, alert, row.published), reports)


def _counts(
    result: Opener | Skipped, trail: Sequence[Candidate], openers: Sequence[OpenerRow]
) -> Counter[tuple[str, str]]:
    counts = Counter(("candidates_refused" if one.fault else "candidates_passed", one.by) for one in trail)
    if isinstance(result, Skipped):
        return counts + Counter([("stories", SKIPPED)])
    own = [("stories", READY), ("summaries", result.summary.by), ("recordings", openers[0].voice)]
    return counts + Counter([*own, *(("remarks", remark.by) for remark in result.remarks[:1])])


def stock_samples(database: Database, lang: str, now: datetime) -> None:
    with database.transaction(lock="samples") as session:
        stocked = set(session.scalars(select(StoryRow.key).filter_by(feed_id=None, lang=lang)))
        for position, story in enumerate(sample_stories(lang)):
            if story.id not in stocked:
                row = StoryRow(key=story.id, lang=lang, title=story.title, text=story.text, source="", url="")
                row.published, row.first_seen, row.position, row.state = now, now, position, PENDING
                row.event = f"{lang}-{story.id}"
                session.add(row)
