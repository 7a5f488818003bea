"""Brings prepared stories up to date with the voice and the settings, and voices their answers ahead."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import selectinload

from model_server.clips import Clips
from model_server.desk import Desk
from model_server.languages.protocol import language_for
from model_server.replies.answers import usual_answers
from model_server.store import shelf
from model_server.store.database import Database
from model_server.store.feeds import as_story
from model_server.store.options import PREPARED_WITH, read_option, write_option
from model_server.store.tables import PENDING, READY, ClipRow, OpenerRow, PhraseRow, StoryRow
from model_server.talk.composer import SENSITIVE
from model_server.vocabulary import Tone
from model_server.worker.preparing import spoken_lines


def forget_outdated(database: Database, *, tell_sensitive: bool, dictionary: Mapping[str, str]) -> None:
    """The settings are kept as they last stood, so that a change made while stopped counts too."""
    now: dict[str, Any] = {"tell_sensitive": tell_sensitive, "dictionary": dict(dictionary)}
    with database.transaction(lock=PREPARED_WITH) as session:
        before = read_option(session, PREPARED_WITH) or now
        if before["tell_sensitive"] and not tell_sensitive:
            session.execute(update(StoryRow).filter_by(state=READY).values(state=PENDING))
        if tell_sensitive and not before["tell_sensitive"]:
            session.execute(update(StoryRow).filter_by(reason=SENSITIVE).values(state=PENDING))
        for word in {word for word, _ in before["dictionary"].items() ^ dictionary.items()}:
            for row in (OpenerRow, PhraseRow):
                session.execute(update(row).where(row.text.contains(word, autoescape=True)).values(voice=""))
            session.execute(delete(ClipRow).where(ClipRow.text.contains(word, autoescape=True)))
        if before is now or before != now:
            write_option(session, PREPARED_WITH, now)


@dataclass(frozen=True)
class Upkeep:
    desk: Desk
    clips_for: Callable[[str], Clips]

    def voice_again(self, lang: str) -> bool:
        """One story whose clips are not in the wanted voice. False if there is none, or that voice still fails."""
        clips = self.clips_for(lang)
        story = self._newest(lang, StoryRow.openers.any(OpenerRow.voice != clips.voices.wanted))
        if story is None or (clips.voices.is_resting(clips.voices.wanted) and all(one.voice for one in story.openers)):
            return False
        voiced = {one.id: clips.save(spoken_lines(story, one, Tone(story.tone or ""))) for one in story.openers}
        with self.desk.database.transaction() as session:
            for key, (name, voice) in voiced.items():
                # A text that the engine refuses would otherwise be tried for ever.
                is_settled = not clips.voices.is_resting(clips.voices.wanted)
                values = {"audio": name, "voice": clips.voices.wanted if is_settled else voice}
                session.execute(update(OpenerRow).filter_by(id=key).values(values))
        return True

    def voice_answers(self, lang: str) -> bool:
        """Those of one story, once no opener waits."""
        clips = self.clips_for(lang)
        with self.desk.database.transaction() as session:
            is_busy = shelf.is_preparing(session, lang, self.desk.clock(), self.desk.fresh)
        story = None if is_busy else self._newest(lang, StoryRow.answers_voice != clips.voices.wanted)
        if story is None or clips.voices.is_resting(clips.voices.wanted):
            return False
        # Marked first, so that a story whose answers kill the worker does so once.
        with self.desk.database.transaction() as session:
            session.execute(update(StoryRow).filter_by(id=story.id).values(answers_voice=clips.voices.wanted))
        for text in usual_answers(language_for(lang), as_story(story), story.openers[0].summary):
            clips.of(text, Tone(story.tone or ""))
        return True

    def _newest(self, lang: str, is_due: ColumnElement[bool]) -> StoryRow | None:
        with self.desk.database.transaction() as session:
            tellable = shelf.tellable(session, self.desk.clock(), self.desk.fresh)
            ready = select(StoryRow.id).filter_by(state=READY, lang=lang).where(tellable)
            offered = ready.order_by(StoryRow.published.desc()).limit(shelf.MAX_OFFERS)
            due = select(StoryRow).where(StoryRow.id.in_(offered), is_due).options(selectinload(StoryRow.openers))
            return session.scalar(due.order_by(StoryRow.published.desc()).limit(1))
