"""Voices a text once, and keeps the clip for the next time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, select

from model_server.speech import ALEXA
from model_server.speech.voice import Line, Voices
from model_server.store.audio import AudioStore
from model_server.store.database import Database, upsert
from model_server.store.tables import ClipRow, PhraseRow
from model_server.vocabulary import Emotion, Tone


@dataclass(frozen=True)
class Clips:
    database: Database
    audio: AudioStore
    lang: str
    voices: Voices
    clock: Callable[[], datetime]

    def save(self, lines: list[Line]) -> tuple[str | None, str]:
        """The clip's name, if there is one, and its voice."""
        recording = self.voices.for_speaker(lines)
        return (self.audio.save(recording.mp3), recording.voice) if recording else (None, ALEXA)

    def of(self, text: str, tone: Tone, emotion: Emotion = Emotion.OTHER) -> str | None:
        """For a reply."""
        manner = f"{tone} {emotion}"
        with self.database.transaction() as session:
            known = session.scalar(select(ClipRow.audio).filter_by(text=text, manner=manner, voice=self.voices.wanted))
        if known and self.audio.has(known):
            return known
        name, voice = self.save([Line(text, tone, emotion)])
        if name:
            values = {"audio": name, "voice": voice, "made": self.clock()}
            with self.database.transaction() as session:
                first = upsert(session, ClipRow).values(text=text, manner=manner, **values)
                session.execute(first.on_conflict_do_update(index_elements=["text", "manner"], set_=values))
        return name

    def keep_phrases(self, texts: Iterable[str], *, with_old: bool = False) -> None:
        """Voices the fixed lines that lack a clip in the wanted voice. `with_old` takes in those stored earlier."""
        wanted = self.voices.wanted
        with self.database.transaction() as session:
            if wanted == ALEXA:
                session.execute(delete(PhraseRow).filter_by(lang=self.lang))
                return
            rows = session.scalars(select(PhraseRow).filter_by(lang=self.lang)).all()
        voiced = {row.text: row.voice for row in rows if self.audio.has(row.audio)}
        for text in dict.fromkeys([*texts, *(row.text for row in rows if with_old)]):
            if voiced.get(text) == wanted or (text in voiced and self.voices.is_resting(wanted)):
                continue
            name, voice = self.save([Line(text)])
            if name:
                values = {"audio": name, "voice": voice, "lang": self.lang}
                with self.database.transaction() as session:
                    first = upsert(session, PhraseRow).values(text=text, **values)
                    session.execute(first.on_conflict_do_update(index_elements=["text"], set_=values))
