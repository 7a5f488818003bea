"""What the skill needs from a model server, and the HTTP client that gets it."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, Protocol

import requests

SILENCE_HEADER = "Kikkake-Silence"
MAX_UTTERANCE = 500
MAX_SAID = 8
# The listener hears the apology within five seconds.
_DEADLINE_SECONDS = 4.3
_SECOND_TRY_SECONDS = 2


class Silence(StrEnum):
    """Why there is no opener."""

    NOTHING_NEW = "nothing-new"
    FEEDS_FAILING = "feeds-failing"
    PREPARING = "preparing"
    NO_FEEDS = "no-feeds"
    NO_FEED_IN_LANGUAGE = "no-feed-in-language"


class ServerError(Exception):
    pass


class Server(Protocol):
    def next_opener(
        self, listener: str, lang: str, request_id: str | None = None, topic: str | None = None
    ) -> dict[str, Any] | Silence: ...

    def morning(self, listener: str, lang: str, request_id: str | None = None) -> dict[str, Any] | Silence: ...

    def reply(
        self, listener: str, lang: str, opener_id: str, utterance: str, said: Sequence[str] = ()
    ) -> dict[str, Any] | None:
        """None if the opener has been withdrawn. `said` holds the replies given so far."""

    def set_dislike(self, listener: str, what: str | None, disliked: bool) -> None: ...

    def phrases(self) -> dict[str, str]:
        """The audio address of each fixed line that the server has voiced."""

    def subscribe(self, listener: str, subscribed: bool, api_endpoint: str, at: datetime) -> None: ...

    def forget(self, listener: str, at: datetime) -> None: ...


class HttpServer:
    """Lives for one request from Alexa. All its calls share one deadline."""

    def __init__(self, url: str, token: str) -> None:
        self._url = url.strip().rstrip("/")
        self._token = token.strip()
        self._deadline = time.monotonic() + _DEADLINE_SECONDS

    def next_opener(
        self, listener: str, lang: str, request_id: str | None = None, topic: str | None = None
    ) -> dict[str, Any] | Silence:
        return self._news("next", {"listener": listener, "lang": lang, "request_id": request_id, "topic": topic})

    def morning(self, listener: str, lang: str, request_id: str | None = None) -> dict[str, Any] | Silence:
        return self._news("morning", {"listener": listener, "lang": lang, "request_id": request_id})

    def reply(
        self, listener: str, lang: str, opener_id: str, utterance: str, said: Sequence[str] = ()
    ) -> dict[str, Any] | None:
        _ = self._phrases
        body = {"listener": listener, "lang": lang, "opener_id": opener_id, "utterance": utterance, "said": said}
        # The server keeps its own deadline, and a second try would only double its work.
        response = self._first([self._start("POST", "/v1/replies", body)])
        return None if response.status_code == 410 else dict(response.json())

    def set_dislike(self, listener: str, what: str | None, disliked: bool) -> None:
        self._post("/v1/listeners/dislikes", {"listener": listener, "what": what, "disliked": disliked})

    def phrases(self) -> dict[str, str]:
        return dict(self._first([self._phrases]).json())

    def subscribe(self, listener: str, subscribed: bool, api_endpoint: str, at: datetime) -> None:
        body = {"listener": listener, "subscribed": subscribed, "api_endpoint": api_endpoint, "at": at.isoformat()}
        self._post("/v1/listeners/subscription", body)

    def forget(self, listener: str, at: datetime) -> None:
        self._post("/v1/listeners/forget", {"listener": listener, "at": at.isoformat()})

    @cached_property
    def _phrases(self) -> Future[requests.Response]:
        return self._start("GET", "/v1/phrases")

    def _news(self, kind: str, body: dict[str, Any]) -> dict[str, Any] | Silence:
        # The phrases are fetched meanwhile, so that a distant server costs one round trip.
        _ = self._phrases
        response = self._post(f"/v1/openers/{kind}", body)
        if response.status_code == 204:
            return Silence(response.headers.get(SILENCE_HEADER, Silence.NOTHING_NEW))
        return dict(response.json())

    def _post(self, path: str, body: dict[str, Any]) -> requests.Response:
        """Every call is safe to repeat, since a request id gets the same answer."""
        first = self._start("POST", path, body)
        wait([first], _SECOND_TRY_SECONDS)
        is_answered = first.done() and not first.exception()
        return self._first([first] if is_answered else [first, self._start("POST", path, body)])

    def _first(self, calls: list[Future[requests.Response]]) -> requests.Response:
        fault: BaseException | None = None
        with suppress(TimeoutError):
            for call in as_completed(calls, max(0, self._deadline - time.monotonic())):
                if (fault := call.exception()) is None:
                    return call.result()
        raise ServerError(str(fault or "no answer in time; check KIKKAKE_SERVER_URL"))

    def _start(self, method: str, path: str, body: dict[str, Any] | None = None) -> Future[requests.Response]:
        # The timeout of requests is for each read, and leaves out DNS. A thread lets the deadline bound it all.
        pool = ThreadPoolExecutor(1)
        call = pool.submit(self._call, method, path, body)
        pool.shutdown(wait=False)
        return call

    def _call(self, method: str, path: str, body: dict[str, Any] | None) -> requests.Response:
        headers = {"Authorization": f"Bearer {self._token}"}
        try:
            response = requests.request(
                method, self._url + path, json=body, headers=headers, timeout=_DEADLINE_SECONDS, allow_redirects=False
            )
        except requests.RequestException as error:
            raise ServerError(f"{path}: {type(error).__name__}; check KIKKAKE_SERVER_URL") from error
        if response.status_code not in (200, 204, 410):
            hint = "; check KIKKAKE_TOKEN" if response.status_code == 401 else ""
            raise ServerError(f"{path}: the server answered {response.status_code}{hint}")
        return response
