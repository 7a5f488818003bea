"""The one place that puts the parts together. Heavy libraries load only in the function that needs them."""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

import httpx

from model_server.desk import Desk
from model_server.errors import KikkakeError
from model_server.languages import lines_for
from model_server.outlets.home_assistant import Announcer, HomeAssistant
from model_server.outlets.notifier import Notifier
from model_server.outlets.proactive import ProactiveEvents
from model_server.outlets.schedule import Schedule
from model_server.settings import Settings, load_settings
from model_server.store.audio import AudioFiles
from model_server.store.database import Database
from model_server.store.sweep import sweep
from model_server.store.tables import BRIEFING_OUTLET, PODCAST_OUTLET
from model_server.worker.loop import Job
from model_server.worker.upkeep import forget_outdated
from skill.prompts import every_line

if TYPE_CHECKING:
    from flask import Flask

    from model_server.languages.ja.reading.reader import Reader
    from model_server.speech.voice import Voice
    from model_server.talk.composer import Composer
    from model_server.talk.knowledge import Knowledge
    from model_server.web.signature import Verifier
    from model_server.worker.preparing import Preparer
    from model_server.writers.protocol import Writer

WRITERS = ("lm", "rules", "neural", "retrieval")
_AMAZON_SECONDS = 10

log = logging.getLogger(__name__)


class Parts:
    """Each part is made when it is first used."""

    def __init__(
        self, settings: Settings, address: str = "", clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.settings = settings
        self.base_url = settings.public_url or address
        self.clock = clock

    @cached_property
    def desk(self) -> Desk:
        audio = AudioFiles(self.settings.make_home() / "audio")
        fresh = timedelta(hours=self.settings.fresh_hours)
        return Desk(Database(self.settings.database), audio, self.base_url, fresh, self.clock)

    @cached_property
    def reader(self) -> "Reader":
        from model_server.languages.ja.reading.reader import Reader

        return Reader(self.settings.dictionary)

    @cached_property
    def voice(self) -> "Voice":
        from model_server.speech.voice import Voice

        return Voice(self.reader.respell)

    @cached_property
    def writer_names(self) -> Sequence[str]:
        from model_server.writers.chat import has_cuda

        settings = self.settings
        if unknown := [name for name in settings.writers if name not in WRITERS]:
            raise KikkakeError(f"there is no writer {unknown[0]!r}; choose from {', '.join(WRITERS)}")
        if settings.writers:
            return list(dict.fromkeys(settings.writers))
        return WRITERS if settings.lm or settings.lm_url or has_cuda() else WRITERS[1:]

    @cached_property
    def known(self) -> "Knowledge":
        from model_server.talk.knowledge import knowledge

        return knowledge(self.settings.vectors, self.settings.corpus)

    @cached_property
    def composer(self) -> "Composer":
        from model_server.talk.composer import Composer
        from model_server.talk.ranker import Ranker

        writers = []
        for name in self.writer_names:
            try:
                writers.append(self.writer(name))
            except KikkakeError as error:
                others = [other for other in self.writer_names if other != name]
                if name not in ("lm", "neural") or not others:
                    raise
                log.warning("Falling back from %s to %s: %s", name, ", ".join(others), error)
        known = self.known
        return Composer(
            known.judge, writers, known.similarity, self.settings.tell_sensitive, Ranker(known.corpus, known.sif)
        )

    def writer(self, name: str) -> "Writer":
        from model_server.writers.retrieval import RetrievalWriter
        from model_server.writers.rules import RulesWriter

        if name == "retrieval":
            return RetrievalWriter(self.known.corpus, self.known.sif)
        return {"lm": self._lm_writer, "neural": self._neural_writer, "rules": RulesWriter}[name]()

    def _lm_writer(self) -> "Writer":
        from model_server.writers.chat import DEFAULT_MODEL, LocalChat, RemoteChat
        from model_server.writers.lm import LmWriter

        name, url, key = self.settings.lm or DEFAULT_MODEL, self.settings.lm_url, self.settings.lm_key
        chat = RemoteChat(url, name, key.get_secret_value() if key else None) if url else LocalChat(name)
        return LmWriter(chat, self.known.corpus, self.known.sif, self.settings.lm_seconds)

    def _neural_writer(self) -> "Writer":
        from model_server.neural.encoder import Encoder
        from model_server.writers.neural import SHIPPED, NeuralWriter, SystemWriter
        from model_server.writers.systems import System

        folder = self.settings.neural or SHIPPED.parent
        if (folder / SHIPPED.name).exists() and not self.settings.neural_system:
            return NeuralWriter(Encoder(), folder / SHIPPED.name)
        return SystemWriter(System(folder, self.settings.neural_system))

    @cached_property
    def preparer(self) -> "Preparer":
        from model_server.worker.preparing import Preparer

        return Preparer(self.desk.database, self.desk.audio, self.composer, self.voice, self.desk.fresh)

    @cached_property
    def amazon_http(self) -> httpx.Client:
        return httpx.Client(timeout=_AMAZON_SECONDS)

    @cached_property
    def notifier(self) -> Notifier | None:
        settings = self.settings
        if not settings.alexa_client_id or not settings.alexa_client_secret:
            return None
        secret = settings.alexa_client_secret.get_secret_value()
        amazon = ProactiveEvents(self.amazon_http, settings.alexa_client_id, secret, settings.alexa_stage, self.clock)
        schedule = self._schedule(settings.notify_at)
        return Notifier(self.desk, amazon, schedule, settings.notify_topics, settings.notify_daily_cap)

    @cached_property
    def announcer(self) -> Announcer | None:
        settings = self.settings
        if not settings.ha_url or not settings.ha_token or not settings.ha_entity:
            return None
        home = HomeAssistant(settings.ha_url, settings.ha_token.get_secret_value(), settings.ha_entity)
        return Announcer(self.desk, home, self._schedule(settings.ha_at), bool(settings.public_url))

    def _schedule(self, times: Sequence[time]) -> Schedule:
        return Schedule(times, self.settings.timezone, self.settings.quiet_hours)

    @cached_property
    def feed_keys(self) -> dict[str, str]:
        wanted = {BRIEFING_OUTLET: self.settings.flash_briefing, PODCAST_OUTLET: self.settings.podcast}
        return {outlet: self.settings.secret(f"{outlet}-key") for outlet, is_on in wanted.items() if is_on}

    @cached_property
    def verifier(self) -> "Verifier":
        from model_server.web.signature import Verifier, download_chain, public_roots

        return Verifier(self.settings.skill_id, public_roots(), download_chain, self.clock)

    def app(self) -> "Flask":
        from model_server.web.alexa import alexa_blueprint
        from model_server.web.api import api_blueprint
        from model_server.web.app import create_app
        from model_server.web.briefings import briefings_blueprint
        from skill.app import Skill

        alexa = alexa_blueprint(self.verifier, Skill(self.desk, self.settings.skill_id))
        public = [alexa, briefings_blueprint(self.desk, self.feed_keys)]
        return create_app(self.settings.api_token(), self.desk.audio, [api_blueprint(self.desk)], public)

    def forget_outdated(self, dictionary: Mapping[str, str]) -> None:
        record = self.settings.make_home() / "prepared-with.json"
        forget_outdated(self.desk.database, record, tell_sensitive=self.settings.tell_sensitive, dictionary=dictionary)

    def jobs(self) -> list[Job]:
        from model_server.outlets.episodes import Studio
        from model_server.worker.polling import poll_due_feeds
        from model_server.worker.preparing import stock_samples

        desk, preparer = self.desk, self.preparer
        stock_samples(desk.database, "ja", self.clock())

        def keep_phrases() -> None:
            self.reader.reload()
            self.forget_outdated(self.reader.own)
            preparer.voice_phrases([*every_line("ja"), *lines_for("ja").fixed()])

        jobs = [
            Job("polling", lambda: poll_due_feeds(desk.database, self.clock()), 2),
            Job("preparing", lambda: preparer.prepare_next(self.clock()), 1),
            Job("heartbeat", self.settings.heartbeat.touch, 10),
            Job("phrases", keep_phrases, 10),
            Job("sweeping", lambda: sweep(desk.database, desk.audio, self.clock(), desk.fresh), 3600),
        ]
        if self.notifier:
            jobs.append(Job("notifying", self.notifier.tick, 10))
        if self.announcer:
            jobs.append(Job("announcing", self.announcer.tick, 10))
        studio = Studio(desk, self.voice, self.settings.timezone)
        refresh = {BRIEFING_OUTLET: studio.refresh_briefing, PODCAST_OUTLET: studio.refresh_podcast}
        return jobs + [Job(outlet, refresh[outlet], 60) for outlet in self.feed_keys]


def web_app(address: str) -> "Flask":
    """What gunicorn loads."""
    configure_logging()
    return Parts(load_settings(), address).app()


def configure_logging() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
