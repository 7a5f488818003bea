"""Checks an installation from the inside out. Each failure names its fix."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from zoneinfo import ZoneInfo

import httpx

from model_server.deploy.manifest import public_url_fault
from model_server.errors import KikkakeError
from model_server.languages import lines_for
from model_server.news.fetch import read_stories
from model_server.speech import ALEXA
from model_server.speech.frames import ssml_audio_fault
from model_server.store import listeners, shelf
from model_server.store.feeds import STALE_AFTER, all_feeds
from model_server.store.leases import living_workers
from model_server.store.tables import FeedRow
from model_server.wiring.parts import Parts
from model_server.writers.chat import DEFAULT_MODEL, ChatError, RemoteChat

_GREETING = [{"role": "user", "content": "こんにちは"}]


class Verdict(StrEnum):
    OK = "ok"
    OFF = "off"
    FAIL = "FAIL"


class _OffError(Exception):
    """An optional part is not set up."""


@dataclass(frozen=True)
class Doctor:
    parts: Parts
    local_url: str
    http: httpx.Client

    def examine(self) -> Iterator[tuple[str, Verdict, str]]:
        with self.parts.desk.database.transaction() as session:
            feeds = all_feeds(session)
        yield _run("server and token", self._server)
        yield _run("worker", self._worker)
        yield _run("public address", self._public_address)
        yield _run("audio", self._audio)
        for feed in feeds:
            yield _run(f"feed {feed.preset or feed.url}", partial(self._feed, feed))
        if not feeds:
            yield "feeds", Verdict.OFF, "only samples are told; run `kikkake feeds add nhk`"
        yield _run("device", _device)
        for name in self.parts.models.writer_names:
            yield _run(f"writer {name}", partial(self._writer, name))
        for lang in dict.fromkeys([self.parts.settings.lang, *(feed.lang for feed in feeds)]):
            yield _run(f"voice {lang}", partial(self._voice, lang))
        yield _run("dictionary", self._dictionary)
        yield _run("skill id", self._skill_id)
        yield _run("notifications", self._notifications)
        yield _run("Home Assistant", self._home_assistant)

    def _get(self, url: str, fix: str, *, with_token: bool = False) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.parts.settings.api_token()}"} if with_token else {}
        try:
            response = self.http.get(url, headers=headers)
        except httpx.HTTPError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                fix = "get a certificate for this name from a public authority; Alexa refuses a self-signed one"
            raise KikkakeError(f"{error or type(error).__name__}; {fix}") from error
        if with_token and response.status_code == httpx.codes.UNAUTHORIZED:
            fix = "the server has another token; use the same KIKKAKE_TOKEN and KIKKAKE_HOME for both"
        if not response.is_success:
            raise KikkakeError(f"the answer was {response.status_code}; {fix}")
        return response

    def _server(self) -> str:
        fix = "start `kikkake serve`, or give its --port"
        self._get(f"{self.local_url}/healthz", fix)
        self._get(f"{self.local_url}/v1/phrases", fix, with_token=True)
        return f"{self.local_url} accepts the token"

    def _worker(self) -> str:
        with self.parts.desk.database.transaction() as session:
            count = living_workers(session, self.parts.clock())
        if not count:
            raise KikkakeError("it is not running; give `kikkake serve` a minute, then read what it prints")
        return f"{count} running"

    def _public_address(self) -> str:
        url = self.parts.settings.public_url
        if url is None:
            raise _OffError("Amazon cannot reach the server; set KIKKAKE_PUBLIC_URL (see docs/deployment.md)")
        if fault := public_url_fault(url):
            raise KikkakeError(fault)
        self._get(f"{url}/healthz", f"point the tunnel or proxy at {self.local_url}, with no login page before it")
        return f"{url} answers, with a trusted certificate"

    def _audio(self) -> str:
        with self.parts.desk.database.transaction() as session:
            name = next(iter(shelf.phrase_clips(session).values()), None)
        if name is None and ALEXA in self.parts.settings.voice:
            raise _OffError("Alexa's own voice speaks, so there are no clips")
        if name is None:
            raise KikkakeError("nothing is voiced yet; let `kikkake serve` run for a minute")
        base = self.parts.settings.public_url or self.local_url
        clip = self._get(f"{base}/audio/{name}", "let /audio/ through to this server, with no login")
        if fault := ssml_audio_fault(clip.content):
            raise KikkakeError(f"{fault}; make the proxy pass audio on unchanged")
        return f"{base} serves an MP3 that meets Alexa's rules"

    def _feed(self, feed: FeedRow) -> str:
        fix = "if that lasts, run `kikkake feeds remove` and add its new address"
        try:
            stories = read_stories(feed.url, ZoneInfo(feed.timezone))
        except KikkakeError as error:
            raise KikkakeError(f"{error}; {fix}") from error
        now = self.parts.clock()
        age = now - max((story.published for story in stories if story.published), default=now)
        if age > STALE_AFTER:
            raise KikkakeError(f"its newest story is {age.days} days old; {fix}")
        return f"{len(stories)} stories"

    def _writer(self, name: str) -> str:
        """The language model is not loaded here, since the running server may hold the GPU's memory."""
        settings = self.parts.settings
        if name == "lm" and settings.lm_url:
            key = settings.lm_key.get_secret_value() if settings.lm_key else None
            try:
                next(
                    RemoteChat(settings.lm_url, settings.lm or DEFAULT_MODEL, key).answers(
                        _GREETING, settings.lm_seconds
                    )
                )
            except ChatError as error:
                raise KikkakeError(f"{error}; check KIKKAKE_LM_URL, KIKKAKE_LM and KIKKAKE_LM_KEY") from error
        if name == "lm":
            return (
                f"{settings.lm or DEFAULT_MODEL}, {f'at {settings.lm_url}' if settings.lm_url else 'not loaded here'}"
            )
        if name == "neural":
            from model_server.neural.encoder import ENCODER

            self.parts.speakers["ja"].writer(name)
            return str(settings.neural or f"the shipped weights, on {ENCODER}")
        return "active"

    def _voice(self, lang: str) -> str:
        from model_server.speech.voice import Line

        voices = self.parts.speakers[lang].voices
        if voices.wanted != ALEXA:
            voices.engines[0].speak(Line(lines_for(lang).sample))
        return voices.wanted

    def _dictionary(self) -> str:
        from model_server.languages.ja.reading.dictionary import read_dictionary

        path = self.parts.settings.dictionary
        return f"{len(read_dictionary(path))} words of your own in {path}"

    def _skill_id(self) -> str:
        skill_id = self.parts.settings.skill_id
        if skill_id is None:
            raise _OffError("/alexa refuses every request; set KIKKAKE_SKILL_ID, unless the skill runs on Lambda")
        if not skill_id.startswith("amzn1.ask.skill."):
            raise KikkakeError("KIKKAKE_SKILL_ID must start with amzn1.ask.skill.; copy it from the developer console")
        return skill_id

    def _notifications(self) -> str:
        if self.parts.notifier is None:
            raise _OffError("set KIKKAKE_ALEXA_CLIENT_ID and KIKKAKE_ALEXA_CLIENT_SECRET to send them")
        try:
            self.parts.notifier.amazon.sign_in()
        except KikkakeError as error:
            raise KikkakeError(f"{error}; both are on the Permissions page of the developer console") from error
        with self.parts.desk.database.transaction() as session:
            return f"Amazon accepts the credentials; listeners opted in: {len(listeners.subscribers(session))}"

    def _home_assistant(self) -> str:
        if self.parts.announcer is None:
            raise _OffError("set KIKKAKE_HA_URL, KIKKAKE_HA_TOKEN and KIKKAKE_HA_ENTITY to speak there")
        self.parts.announcer.home.check()
        return f"{self.parts.announcer.home.entity} is there"


def _device() -> str:
    import faiss
    import torch

    models = torch.cuda.get_device_name() if torch.cuda.is_available() else "the CPU"
    return f"models on {models}, FAISS on the {'GPU' if faiss.get_num_gpus() else 'CPU'}"


def _run(name: str, check: Callable[[], str]) -> tuple[str, Verdict, str]:
    try:
        return name, Verdict.OK, check()
    except _OffError as error:
        return name, Verdict.OFF, str(error)
    except KikkakeError as error:
        return name, Verdict.FAIL, str(error)
