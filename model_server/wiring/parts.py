"""The store, the outlets and each language's speaker."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

import httpx

from model_server.conversations import Conversations, LocalServer
from model_server.desk import Desk
from model_server.errors import KikkakeError
from model_server.languages import LANGUAGES
from model_server.outlets.announcer import Announcer
from model_server.outlets.home_assistant import HomeAssistant
from model_server.outlets.notifier import Notifier
from model_server.outlets.proactive import ProactiveEvents
from model_server.outlets.schedule import Schedule
from model_server.settings import NotifyPlan, Settings
from model_server.store.audio import AudioFolder, AudioStore
from model_server.store.database import Database
from model_server.store.options import READINGS, SCHEDULE, read_option, shared_secret
from model_server.store.tables import BRIEFING_OUTLET, PODCAST_OUTLET
from model_server.wiring.speaker import Models, Speaker

if TYPE_CHECKING:
    from model_server.clips import Clips
    from model_server.web.signature import Verifier

_AMAZON_SECONDS = 10


class Parts:
    """Each part is made when it is first used."""

    def __init__(
        self, settings: Settings, address: str = "", clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.settings = settings
        self.base_url = settings.public_url or address
        self.clock = clock
        self.models = Models(settings, self._readings)
        self.speakers = {lang: Speaker(lang, self.models) for lang in LANGUAGES}

    @cached_property
    def desk(self) -> Desk:
        audio, fresh = self._audio(), timedelta(hours=self.settings.fresh_hours)
        return Desk(Database(self.settings.database), audio, self.base_url, fresh, self.clock)

    def _audio(self) -> AudioStore:
        home = self.settings.make_home()
        if self.settings.audio_url is None:
            return AudioFolder(home / "audio", self.clock)
        try:
            from model_server.store.bucket import AudioBucket
        except ModuleNotFoundError as error:
            raise KikkakeError(f"KIKKAKE_AUDIO_URL needs {error.name}; install Kikkake's `cluster` extra") from error
        return AudioBucket(self.settings.audio_url, self.clock)

    def _readings(self) -> dict[str, str]:
        # A command that only speaks should not create a database.
        if not self.settings.has_database:
            return {}
        with self.desk.database.transaction() as session:
            return read_option(session, READINGS)

    def clips(self, lang: str) -> "Clips":
        from model_server.clips import Clips

        return Clips(self.desk.database, self.desk.audio, lang, self.speakers[lang].voices, self.clock)

    @cached_property
    def conversations(self) -> Conversations:
        return Conversations(self.desk, lambda lang: self.speakers[lang].replier, self.clips)

    @cached_property
    def server(self) -> LocalServer:
        return LocalServer(self.desk, self.conversations)

    @cached_property
    def amazon_http(self) -> httpx.Client:
        return httpx.Client(timeout=_AMAZON_SECONDS)

    def notify_plan(self) -> NotifyPlan:
        """What was saved on the page comes before the settings."""
        with self.desk.database.transaction() as session:
            saved = read_option(session, SCHEDULE)
        return NotifyPlan(**saved) if saved else self.settings

    def _schedule(self, times: Sequence[time] | None = None) -> Schedule:
        plan = self.notify_plan()
        at = plan.notify_at if times is None else times
        return Schedule(at, self.settings.timezone, plan.quiet_hours, plan.notify_topics, plan.notify_daily_cap)

    @cached_property
    def notifier(self) -> Notifier | None:
        settings = self.settings
        if not settings.alexa_client_id or not settings.alexa_client_secret:
            return None
        secret = settings.alexa_client_secret.get_secret_value()
        amazon = ProactiveEvents(self.amazon_http, settings.alexa_client_id, secret, settings.alexa_stage, self.clock)
        return Notifier(self.desk, amazon, self._schedule, settings.lang)

    @cached_property
    def announcer(self) -> Announcer | None:
        settings = self.settings
        if not settings.ha_url or not settings.ha_token or not settings.ha_entity:
            return None
        home = HomeAssistant(settings.ha_url, settings.ha_token.get_secret_value(), settings.ha_entity)
        conversations = self.conversations if settings.ha_listen else None
        return Announcer(
            self.desk,
            home,
            lambda: self._schedule(settings.ha_at),
            settings.lang,
            bool(settings.public_url),
            conversations,
        )

    @cached_property
    def feed_keys(self) -> dict[str, str]:
        wanted = {BRIEFING_OUTLET: self.settings.flash_briefing, PODCAST_OUTLET: self.settings.podcast}
        with self.desk.database.transaction() as session:
            return {outlet: shared_secret(session, f"{outlet}-key") for outlet, is_on in wanted.items() if is_on}

    @cached_property
    def verifier(self) -> "Verifier":
        from model_server.web.signature import Verifier, download_chain, public_roots

        return Verifier(self.settings.skill_id, public_roots(), download_chain, self.clock)
