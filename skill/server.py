"""What the skill needs from a model server, and the HTTP client that gets it."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from enum import StrEnum
from typing import Any, Protocol

import requests

SILENCE_HEADER = "Kikkake-Silence"
# Two tries and the phrases together stay under five seconds.
_TRY_SECONDS = 1.9
_PHRASE_SECONDS = 0.7

log = logging.getLogger(__name__)


class Silence(StrEnum):
    """Why there is no opener."""

    NOTHING_NEW = "nothing-new"
    FEEDS_FAILING = "feeds-failing"
    PREPARING = "preparing"
    NO_FEEDS = "no-feeds"


class ServerError(Exception):
    pass


class Server(Protocol):
    def next_opener(
        self, listener: str, lang: str, request_id: str | None = None, topic: str | None = None
    ) -> dict[str, Any] | Silence: ...

    def morning(self, listener: str, lang: str, request_id: str | None = None) -> dict[str, Any] | Silence: ...

    def phrases(self) -> dict[str, str]:
        """The audio address of each fixed line that the server has voiced."""

    def subscribe(self, listener: str, subscribed: bool, api_endpoint: str, at: datetime) -> None: ...

    def forget(self, listener: str, at: datetime) -> None: ...


class HttpServer:
    def __init__(self, url: str, token: str) -> None:
        self._url = url.strip().rstrip("/")
        self._token = token.strip()

    def next_opener(
        self, listener: str, lang: str, request_id: str | None = None, topic: str | None = None
    ) -> dict[str, Any] | Silence:
        body = {"listener": listener, "lang": lang, "request_id": request_id, "topic": topic}
        return _news(self._post("/v1/openers/next", body))

    def morning(self, listener: str, lang: str, request_id: str | None = None) -> dict[str, Any] | Silence:
        return _news(self._post("/v1/openers/morning", {"listener": listener, "lang": lang, "request_id": request_id}))

    def phrases(self) -> dict[str, str]:
        return dict(self._call("GET", "/v1/phrases", None, _PHRASE_SECONDS).json())

    def subscribe(self, listener: str, subscribed: bool, api_endpoint: str, at: datetime) -> None:
        body = {"listener": listener, "subscribed": subscribed, "api_endpoint": api_endpoint, "at": at.isoformat()}
        self._post("/v1/listeners/subscription", body)

    def forget(self, listener: str, at: datetime) -> None:
        self._post("/v1/listeners/forget", {"listener": listener, "at": at.isoformat()})

    def _post(self, path: str, body: dict[str, Any]) -> requests.Response:
        try:
            return self._call("POST", path, body, _TRY_SECONDS)
        except ServerError as error:
            # Every call is safe to repeat: the request id gets the same answer.
            log.warning("Trying again: %s", error)
            time.sleep(0.1)
            return self._call("POST", path, body, _TRY_SECONDS)

    def _call(self, method: str, path: str, body: dict[str, Any] | None, seconds: float) -> requests.Response:
        # The timeout of requests is for each read, and leaves out DNS. The thread bounds the whole call.
        pool = ThreadPoolExecutor(1)
        call = pool.submit(
            requests.request,
            method,
            self._url + path,
            json=body,
            headers={"Authorization": f"Bearer {self._token}"},
            timeout=seconds,
            allow_redirects=False,
        )
        pool.shutdown(wait=False)
        try:
            response = call.result(seconds)
        except (TimeoutError, requests.RequestException) as error:
            raise ServerError(f"{path}: {type(error).__name__}; check KIKKAKE_SERVER_URL") from error
        if response.status_code not in (200, 204):
            hint = "; check KIKKAKE_TOKEN" if response.status_code == 401 else ""
            raise ServerError(f"{path}: the server answered {response.status_code}{hint}")
        return response


def _news(response: requests.Response) -> dict[str, Any] | Silence:
    if response.status_code == 204:
        return Silence(response.headers.get(SILENCE_HEADER, Silence.NOTHING_NEW))
    return dict(response.json())
