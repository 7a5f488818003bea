"""Records the programmes of the Flash Briefing and the podcast."""

import secrets
from dataclasses import dataclass
from datetime import time
from zoneinfo import ZoneInfo

from sqlalchemy import delete, select

from model_server.desk import Desk, programme
from model_server.languages import lines_for
from model_server.speech.mastering import FLASH_BRIEFING, PODCAST, Format
from model_server.speech.voice import Line, Voices
from model_server.store import shelf
from model_server.store.shelf import Told
from model_server.store.tables import BRIEFING_OUTLET, PODCAST_OUTLET, EpisodeRow, HeardRow
from model_server.vocabulary import Emotion, Tone
from skill.ssml import run_together

_PODCAST_FROM = time(5)
# Amazon refuses a briefing shorter than 10 s.
_SHORTEST_SECONDS = 10.5


@dataclass(frozen=True)
class Studio:
    desk: Desk
    lang: str
    voices: Voices
    zone: ZoneInfo

    def refresh_briefing(self) -> None:
        """The briefing knows no listener, so it always holds the top stories of the moment."""
        with self.desk.database.transaction() as session:
            told = self.desk.take_several(session, BRIEFING_OUTLET, self.lang)
            session.execute(delete(HeardRow).filter_by(listener=BRIEFING_OUTLET))
            latest = session.scalar(select(EpisodeRow).filter_by(outlet=BRIEFING_OUTLET))
        if told and (latest is None or latest.openers != _ids(told)):
            self._record(BRIEFING_OUTLET, told, FLASH_BRIEFING)

    def refresh_podcast(self) -> None:
        """One episode a day. It is played who knows when, so it holds no warnings."""
        now = self.desk.clock().astimezone(self.zone)
        with self.desk.database.transaction() as session:
            standing = shelf.episodes(session, PODCAST_OUTLET, now, self.desk.fresh)
            is_made = any(episode.created.astimezone(self.zone).date() == now.date() for episode in standing)
            if is_made or now.time() < _PODCAST_FROM or shelf.is_preparing(session, self.lang, now, self.desk.fresh):
                return
            told = self.desk.take_several(session, PODCAST_OUTLET, self.lang, with_alerts=False)
        if told:
            self._record(PODCAST_OUTLET, told, PODCAST)

    def _record(self, outlet: str, told: list[Told], form: Format) -> None:
        now, lines = self.desk.clock(), lines_for(self.lang)
        local = now.astimezone(self.zone)
        parts = programme(lines, told, lines.episode_greeting.format(date=local))
        openers = {one.text: Line(one.text, Tone(one.tone), Emotion(one.emotion)) for one in told}
        recording = self.voices.record([openers.get(part, Line(part)) for part in parts], form, _SHORTEST_SECONDS)
        episode = EpisodeRow(
            id=secrets.token_hex(8),
            outlet=outlet,
            title=lines.episode_title.format(date=local),
            text=run_together(parts),
            url=told[0].url,
            openers=_ids(told),
            audio=self.desk.audio.save(recording.mp3),
            voice=recording.voice,
            size=len(recording.mp3),
            created=now,
            expires=min(one.fresh_until(now, self.desk.fresh) for one in told),
        )
        with self.desk.database.transaction() as session:
            if outlet == BRIEFING_OUTLET:
                session.execute(delete(EpisodeRow).filter_by(outlet=outlet))
            session.add(episode)


def _ids(told: list[Told]) -> str:
    return " ".join(one.id for one in told)
