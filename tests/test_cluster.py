"""Several machines, on a real PostgreSQL and a real S3-compatible server."""

import contextlib
import os
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import httpx
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select

from model_server.languages.corpus import load_corpus
from model_server.speech.frames import ssml_audio_fault
from model_server.store.backup import restore_backup, write_backup
from model_server.store.options import SCHEDULE, write_option
from model_server.store.sweep import sweep
from model_server.store.tables import PENDING, SENT, Base, CountRow, LeaseRow, NotificationRow, StoryRow
from tests.support import alexa
from tests.support.household import ELEPHANT, FARES, LIBRARY, TOKEN, Household
from tests.support.loopback import rss
from tests.support.needs import ROOT
from tests.support.services import Postgres, seaweed, wait_for
from tests.support.stand_ins import CLIENT_ID, CLIENT_SECRET, FAR_EAST, Amazon

AUTH = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def services():
    with Postgres() as postgres, seaweed() as environment:
        yield postgres, environment


@pytest.fixture
def shared(services, monkeypatch, tmp_path):
    """The settings that every machine has."""
    for name, value in services[1].items():
        monkeypatch.setenv(name, value)
    return {"database_url": services[0].new_database(), "audio_url": f"s3://clips/{tmp_path.name}"}


def test_the_migrations_build_the_tables(household, shared):
    with household(**shared).desk.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_backup_moves_to_postgresql_and_back(household, shared, tmp_path, clock, publisher):
    home = household()
    home.publish(ELEPHANT, LIBRARY, FARES)
    heard = [home.hear()["story"]["title"]]
    for name, settings in (("cluster", shared), ("single", {})):
        write_backup(home.desk.database, home.desk.audio, home.parts.settings.home, tmp_path / f"{name}.zip")
        home = Household(tmp_path / name, clock, publisher, **settings)
        restore_backup(home.desk.database, home.desk.audio, home.parts.settings.home, tmp_path / f"{name}.zip")
        opener = home.hear()
        assert ssml_audio_fault(home.client.get(opener["audio_url"]).data) is None
        heard.append(opener["story"]["title"])
    assert heard == [ELEPHANT, LIBRARY, FARES]


def test_a_bucket_is_swept(household, shared, clock):
    home = household(**shared)
    home.publish(ELEPHANT)
    url = home.hear()["audio_url"]
    clock.advance(days=4)
    sweep(home.desk.database, home.desk.audio, clock(), home.desk.fresh)
    assert home.client.get(url).status_code == 404


def test_a_database_crash_loses_nothing_and_needs_no_restart(household, shared, services, clock):
    home = household(**shared)
    home.publish(ELEPHANT, LIBRARY)
    home.ask(alexa.subscription(True, at=clock()))
    first = home.hear()["story"]["title"]
    services[0].crash()
    try:
        assert home.client.post("/v1/openers/next", json={"listener": alexa.USER}, headers=AUTH).status_code == 503
    finally:
        services[0].start()
    home.publish(ELEPHANT, LIBRARY, FARES)
    assert [first, *home.titles()] == [ELEPHANT, LIBRARY, FARES]


@contextlib.contextmanager
def machine(home, settings, *command):
    environment = os.environ | {f"KIKKAKE_{name.upper()}": str(value) for name, value in settings.items()}
    options = {"cwd": ROOT, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(
        [sys.executable, "-m", *command], env=environment | {"KIKKAKE_HOME": str(home)}, **options
    ) as own:
        try:
            yield own
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(own.pid, signal.SIGKILL)


def test_two_servers_and_two_workers_do_everything_once_though_one_of_each_is_killed(shared, tmp_path, publisher):
    def now():
        return datetime.now(UTC)

    home = Household(tmp_path / "test", now, publisher, **shared)
    titles = [one.title for one in load_corpus("ja") if one.summary and len(one.title) < 22][::25][:12]
    publisher.pages["/feed"] = rss(*titles)
    home.poll()
    listeners = [f"{alexa.USER}{number}" for number in range(4)]
    settings = shared | {"token": TOKEN, "writers": "rules,retrieval", "timezone": "UTC", "voice": "mei"}
    settings |= {"alexa_client_id": CLIENT_ID, "alexa_client_secret": CLIENT_SECRET}

    def stored(query):
        with home.desk.database.transaction() as session:
            return session.scalars(query).all()

    with Amazon(now) as amazon, contextlib.ExitStack() as stack:
        serve, work = (
            ("model_server", "serve", "--port", "0", "--no-worker"),
            ("tests.support.worker", str(amazon.port)),
        )
        machines = [
            stack.enter_context(machine(tmp_path / str(n), settings, *one)) for n, one in enumerate([serve, work] * 2)
        ]
        addresses = [server.stdout.readline().split()[2] for server in machines[::2]]
        workers = {worker.stdout.readline().strip(): worker for worker in machines[1::2]}
        for listener in listeners:
            amazon.subscribed[listener] = FAR_EAST
            home.desk.subscribe(listener, True, FAR_EAST, now())

        # The worker that is to send the notifications dies in the middle of a story.
        (sender,) = wait_for(lambda: stored(select(LeaseRow.holder).filter_by(name="job:notifying")))
        wait_for(
            lambda: stored(select(LeaseRow.name).where(LeaseRow.name.startswith("story:"), LeaseRow.holder == sender))
        )
        workers[sender].kill()
        wait_for(lambda: not stored(select(StoryRow.id).filter_by(state=PENDING).where(StoryRow.feed_id.is_not(None))))
        with home.desk.database.transaction() as session:
            write_option(session, SCHEDULE, {"notify_at": f"{now():%H:%M}", "quiet_hours": "0:00-0:00"})
        wait_for(lambda: len(stored(select(NotificationRow.state).filter_by(state=SENT))) == len(listeners))

        def hear(turn):
            body = {"listener": listeners[0], "request_id": str(turn)}
            if turn == 6:
                os.killpg(machines[0].pid, signal.SIGKILL)
            # As a load balancer would, it tries the other server with the same request.
            for address in (addresses[turn % 2], addresses[1]):
                with contextlib.suppress(httpx.TransportError):
                    return httpx.post(f"{address}/v1/openers/next", json=body, headers=AUTH, timeout=120)

        with ThreadPoolExecutor(4) as pool:
            openers = [answer.json() for answer in pool.map(hear, range(20)) if answer.status_code != 204]
        clips = [
            httpx.get(f"{addresses[1]}/audio/{one['audio_url'].rpartition('/')[2]}", timeout=120) for one in openers
        ]

    assert sum(stored(select(CountRow.total).filter_by(name="stories"))) == len(titles)
    assert Counter(one["story"]["title"] for one in openers) == Counter(
        stored(select(StoryRow.title).filter_by(state="ready"))
    )
    assert len(openers) >= 8
    assert not any(ssml_audio_fault(clip.content) for clip in clips)
    assert sorted(sent["relevantAudience"]["payload"]["user"] for sent in amazon.delivered) == listeners
