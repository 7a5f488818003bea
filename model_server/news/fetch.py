"""Downloads a feed, or reads it from a file, within limits."""

import ipaddress
import socket
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

import httpx

from model_server.errors import KikkakeError
from model_server.news.parse import parse_stories
from model_server.news.story import Story

MAX_BYTES = 5 * 2**20
MAX_SECONDS = 20.0
MAX_REDIRECTS = 5
_GZIP_OR_ZLIB = 32
_TOO_LARGE = f"it is larger than {MAX_BYTES // 2**20} MiB"


class FeedError(KikkakeError):
    def __init__(self, message: str, retry_after: timedelta | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Validators:
    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True)
class Download:
    body: bytes
    content_type: str | None = None
    validators: Validators = Validators()


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


@contextmanager
def naming(location: str) -> Iterator[None]:
    try:
        yield
    except KikkakeError as error:
        raise KikkakeError(f"{location}: {error}") from error


def download_once(location: str) -> Download:
    if (download := fetch(location)) is None:
        raise FeedError("the server answered 304 to a first request")
    return download


def read_stories(location: str, zone: ZoneInfo) -> list[Story]:
    with naming(location):
        download = download_once(location)
        return parse_stories(download.body, zone, download.content_type)


def _is_public(address: str) -> bool:
    return ipaddress.ip_address(address).is_global


def fetch(
    location: str,
    known: Validators | None = None,
    *,
    seconds: float = MAX_SECONDS,
    is_public: Callable[[str], bool] = _is_public,
) -> Download | None:
    """The feed's bytes, or None if it has not changed since `known`."""
    if not is_url(location):
        return _read_file(Path(location).expanduser())
    with _Deadline(seconds) as deadline:
        try:
            download = _download(location, known or Validators(), deadline, is_public)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error) as error:
            if not deadline.has_passed and not isinstance(error, httpx.TimeoutException):
                raise FeedError(f"the request failed: {error}") from error
        else:
            if not deadline.has_passed:
                return download
    raise FeedError(f"no full answer within {seconds:g} seconds")


class _Deadline:
    """Cuts the connections when time is up. A timeout for each read would let a server drip bytes for ever."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.has_passed = seconds, False
        self._timer, self._sockets = threading.Timer(seconds, self._cut), list[socket.socket]()

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        for one in self._sockets:
            one.close()

    def watch(self, connection: socket.socket) -> None:
        # A copy, since TLS takes the original over.
        self._sockets.append(connection.dup())
        if self.has_passed:
            self._cut()

    def _cut(self) -> None:
        self.has_passed = True
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)


def _read_file(path: Path) -> Download:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FeedError(f"cannot read it: {error.strerror}") from error
    if len(body) > MAX_BYTES:
        raise FeedError(_TOO_LARGE)
    return Download(body)


def _download(url: str, known: Validators, deadline: _Deadline, is_public: Callable[[str], bool]) -> Download | None:
    conditions = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    headers = {"User-Agent": "Kikkake (feed reader)", "Accept-Encoding": "gzip"} | {
        name: value for name, value in conditions.items() if value
    }
    been_outside = False

    def check_peer(event: str, info: dict[str, Any]) -> None:
        # The owner may add a feed at home, but a public feed may not send us there. This runs after DNS.
        nonlocal been_outside
        if event == "connection.connect_tcp.complete":
            stream = info["return_value"]
            deadline.watch(stream.get_extra_info("socket"))
            public = is_public(stream.get_extra_info("server_addr")[0])
            if been_outside and not public:
                stream.close()
                raise FeedError("it redirects to a private address")
            been_outside |= public

    with httpx.Client(timeout=deadline.seconds / 2, headers=headers) as client:
        request = client.build_request("GET", url, extensions={"trace": check_peer})
        # Redirects are followed here because httpx would read their bodies without a limit.
        for _ in range(MAX_REDIRECTS + 1):
            response = client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return _read_response(response)
                request = response.next_request
            finally:
                response.close()
    raise FeedError(f"it redirects more than {MAX_REDIRECTS} times")


def _read_response(response: httpx.Response) -> Download | None:
    if response.status_code == httpx.codes.NOT_MODIFIED:
        return None
    if response.status_code != httpx.codes.OK:
        raise FeedError(f"the server answered {response.status_code}", _retry_after(response))
    # Unpacked here, since httpx would unpack a chunk without a limit.
    body, is_packed = bytearray(), response.headers.get("content-encoding", "identity").lower() != "identity"
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | _GZIP_OR_ZLIB)
    for chunk in response.iter_raw():
        body += unpacker.decompress(chunk, MAX_BYTES + 1 - len(body)) if is_packed else chunk
        if len(body) > MAX_BYTES:
            raise FeedError(_TOO_LARGE)
        if unpacker.eof:
            break
    etag, modified = (response.headers.get(name, "") for name in ("etag", "last-modified"))
    validators = Validators(*(value if value and value.isascii() else None for value in (etag, modified)))
    return Download(bytes(body), response.headers.get("content-type"), validators)


def _retry_after(response: httpx.Response) -> timedelta | None:
    value = response.headers.get("retry-after", "")
    try:
        return timedelta(seconds=int(value)) if value.isdigit() else parsedate_to_datetime(value) - datetime.now(UTC)
    except (ValueError, TypeError, OverflowError):
        return None
