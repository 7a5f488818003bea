"""The real server on a full store, with its worker busy."""

import http.client
import json
import os
import random
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import httpx
from sqlalchemy import func, insert, select

from model_server.desk import Desk
from model_server.errors import KikkakeError
from model_server.languages.corpus import load_corpus
from model_server.settings import Settings
from model_server.store.listeners import listener_key
from model_server.store.sweep import KEEP_STORIES
from model_server.store.tables import PENDING, READY, CountRow, FeedRow, HeardRow, OpenerRow, StoryRow
from model_server.training.rows import Figures
from model_server.wiring.parts import Parts

_TOKEN = "benchmark"
_AUTH = {"Authorization": f"Bearer {_TOKEN}"}
_HEARD_EACH = 20
_WAITING = 500
_TIMED = 2000
_CLIENTS = 32


def bench_serving(stories: int, listeners: int, seconds: float) -> Figures:
    with _server(stories // 10, listeners // 10) as (port, _):
        small = _latencies(port, listeners // 10)
    with _server(stories, listeners) as (port, desk):
        before = _prepared(desk)
        full = _latencies(port, listeners)
        with ThreadPoolExecutor(_CLIENTS) as pool:
            answers = [
                one for own in pool.map(lambda n: _crowd(port, listeners, seconds, n), range(_CLIENTS)) for one in own
            ]
        prepared = _prepared(desk) - before
    told = Counter((listener, title) for status, listener, title in answers if status == 200)
    return {
        "stories": stories,
        "listeners": listeners,
        "stories prepared meanwhile": prepared,
        "median ms, empty route": round(full[0] * 1000, 2),
        "median ms, next opener": round(full[1] * 1000, 2),
        "ratio to the empty route": round(full[1] / full[0], 2),
        "ratio to a tenth of the data": round(full[1] / small[1], 2),
        f"{_CLIENTS} clients, requests a second": round(len(answers) / seconds),
        "errors": sum(status not in (200, 204) for status, _, _ in answers),
        "stories heard twice": told.total() - len(told),
    }


def _next(connection: http.client.HTTPConnection, listener: int) -> tuple[int, int, str | None]:
    body = json.dumps({"listener": str(listener), "lang": "ja", "request_id": secrets.token_hex(8)}).encode()
    connection.request("POST", "/v1/openers/next", body, _AUTH)
    response = connection.getresponse()
    content = response.read()
    return response.status, listener, json.loads(content)["story"]["url"] if response.status == 200 else None


def _is_warm(port: int, story: int) -> bool:
    body = {"listener": "warm", "opener_id": f"{story}-0", "utterance": "へえ"}
    answer = httpx.post(f"http://127.0.0.1:{port}/v1/replies", json=body, headers=_AUTH, timeout=60)
    return bool(answer.raise_for_status().json()["by"] != "prepared")


def _latencies(port: int, listeners: int) -> tuple[float, float]:
    """The medians of `/healthz` and of an opener, asked in turn."""
    connection, empty, full = http.client.HTTPConnection("127.0.0.1", port), [], []
    for _ in range(_TIMED):
        start = time.perf_counter()
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        middle = time.perf_counter()
        if _next(connection, random.randrange(listeners))[0] != 200:
            raise KikkakeError("the benchmark's server had no opener")
        empty.append(middle - start)
        full.append(time.perf_counter() - middle)
    return statistics.median(empty), statistics.median(full)


def _crowd(port: int, listeners: int, seconds: float, seed: int) -> list[tuple[int, int, str | None]]:
    connection, chance = http.client.HTTPConnection("127.0.0.1", port, timeout=10), random.Random(seed)
    answers, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        try:
            # A few listeners are asked for by many clients at once.
            answers.append(_next(connection, chance.randrange(listeners if chance.random() > 0.02 else 4)))
        except (OSError, http.client.HTTPException):
            answers.append((0, 0, None))
            connection.close()
    return answers


def _prepared(desk: Desk) -> int:
    with desk.database.transaction() as session:
        return int(session.scalar(select(func.sum(CountRow.total)).filter_by(name="stories")) or 0)


@contextmanager
def _server(stories: int, listeners: int) -> Iterator[tuple[int, Desk]]:
    with tempfile.TemporaryDirectory() as home:
        desk = Parts(Settings.model_construct(home=Path(home))).desk
        _fill(desk, stories, listeners)
        # The owner's settings could name the real database.
        plain = {name: value for name, value in os.environ.items() if not name.upper().startswith("KIKKAKE_")}
        command = [sys.executable, "-P", "-m", "model_server", "serve", "--port", "0"]
        own = {"KIKKAKE_HOME": home, "KIKKAKE_TOKEN": _TOKEN}
        with subprocess.Popen(command, env=plain | own, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int((server.stdout.readline() if server.stdout else "").rpartition(":")[2])
                while server.poll() is None and not (_prepared(desk) >= 3 and _is_warm(port, stories)):
                    time.sleep(1)
                yield port, desk
            finally:
                server.terminate()


def _fill(desk: Desk, stories: int, listeners: int) -> None:
    """Stories spread evenly over the days that they are kept."""
    now, clip = desk.clock(), desk.audio.save(b"")
    corpus = [example for example in load_corpus("ja") if example.summary]
    rows: dict[Any, list[dict[str, Any]]] = {StoryRow: [], OpenerRow: [], HeardRow: []}
    for number in range(1, stories + _WAITING + 1):
        one, is_ready = corpus[number % len(corpus)], number <= stories
        at = now - (KEEP_STORIES * (stories - number) / stories if is_ready else timedelta())
        rows[StoryRow].append(
            {"id": number, "feed_id": 1, "key": str(number), "lang": "ja", "title": one.title, "text": one.text}
            | {"source": "", "url": f"https://news.example/{number}", "published": at, "first_seen": at}
            | {"position": number % 30, "tone": one.tone, "topic": one.topic}
            | {"state": READY if is_ready else PENDING, "event": str(number) if is_ready else None}
        )
        for rank, remark in enumerate([one.remarks[0].text, ""] if is_ready else []):
            spoken = {"summary": one.summary, "remark": remark, "text": one.summary + remark, "emotion": "other"}
            rows[OpenerRow].append(
                spoken | {"id": f"{number}-{rank}", "story_id": number, "rank": rank, "audio": clip, "voice": "mei"}
            )
    for key in map(listener_key, map(str, range(listeners))):
        heard = {"listener": key, "remark": "", "tone": "neutral", "lang": "ja", "at": now}
        rows[HeardRow] += [heard | {"event": str(n)} for n in random.sample(range(1, stories), _HEARD_EACH)]
    with desk.database.transaction() as session:
        session.add(
            FeedRow(id=1, url="none", lang="ja", timezone="UTC", next_poll=now + KEEP_STORIES, last_success=now)
        )
        session.flush()
        for table, own in rows.items():
            session.execute(insert(table), own)
