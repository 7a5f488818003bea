"""The real server under SIGKILL, a dead language model and a full disk, with listeners asking all the while."""

import contextlib
import itertools
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import httpx
from sqlalchemy import func, select

from model_server.languages.corpus import load_corpus
from model_server.speech.frames import ssml_audio_fault
from model_server.store.listeners import listener_key, subscribers
from model_server.store.tables import CountRow, HeardRow, StoryRow
from tests.support.household import TOKEN, Household
from tests.support.loopback import rss
from tests.support.needs import missing
from tests.support.services import free_ports, wait_for
from tests.support.stand_ins import FAR_EAST
from tests.test_lm import OpenAiServer

KILLS = 50


class Installation:
    def __init__(self, folder, publisher, lm_url):
        self.home = Household(folder, lambda: datetime.now(UTC), publisher)
        publisher.pages["/feed"] = rss(*[one.title for one in load_corpus("ja") if one.summary][::11][:280])
        self.home.poll()
        (self.port,) = free_ports(1)
        own = {"HOME": folder, "TOKEN": TOKEN, "WRITERS": "lm,rules,retrieval", "LM": "small", "LM_URL": lm_url}
        self.environment = os.environ | {f"KIKKAKE_{name}": str(value) for name, value in own.items()}
        self.heard, self.subscribed, self.faults, self.is_over = [], set(), [], threading.Event()

    def start(self):
        command = [sys.executable, "-m", "model_server", "serve", "--port", str(self.port)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.server = subprocess.Popen(command, env=self.environment, start_new_session=True, **quiet)

    def stop(self):
        os.killpg(self.server.pid, signal.SIGKILL)
        self.server.wait()

    def child(self, word, parent=None):
        parent = parent or self.server.pid
        for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            if word in Path(f"/proc/{child}/cmdline").read_text():
                return int(child)

    def stored(self, query):
        with self.home.desk.database.snapshot() as connection:
            return connection.execute(query).all()

    def prepared(self):
        return self.stored(select(func.sum(CountRow.total)).filter_by(name="stories"))[0][0] or 0

    def progress(self):
        before = self.prepared(), len(self.heard)
        wait_for(lambda: self.prepared() > before[0] and len(self.heard) > before[1])

    def listen(self):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with httpx.Client(base_url=f"http://127.0.0.1:{self.port}", headers=headers, timeout=5) as http:
            for turn in itertools.takewhile(lambda _: not self.is_over.wait(0.05), itertools.count()):
                with contextlib.suppress(httpx.TransportError):
                    self._ask(http, f"listener-{turn // 8}", turn)

    def _ask(self, http, listener, turn):
        change = {"listener": listener, "subscribed": True, "api_endpoint": FAR_EAST, "at": "2026-01-01T00:00:00Z"}
        if http.post("/v1/listeners/subscription", json=change).is_success:
            self.subscribed.add(listener)
        answer = http.post("/v1/openers/next", json={"listener": listener, "request_id": str(turn)})
        if answer.status_code == 200:
            self.heard.append((listener, answer.json()["story"]["title"]))
            self.faults.append(ssml_audio_fault(http.get(answer.json()["audio_url"]).content))
        elif answer.status_code not in (204, 503):
            self.faults.append(answer.status_code)

    def check(self):
        rows = self.stored(select(HeardRow.listener, StoryRow.title).join(StoryRow, StoryRow.event == HeardRow.event))
        assert {(listener_key(listener), title) for listener, title in self.heard} <= set(map(tuple, rows))
        assert max(Counter(self.heard).values()) == 1
        with self.home.desk.database.transaction() as session:
            assert self.subscribed <= {row.user_id for row in subscribers(session)}
        assert not any(self.faults)
        assert not self.stored(select(StoryRow.id).where(StoryRow.reason.contains("could not be")))
        print(f"{self.prepared()} stories, {len(self.heard)} openers heard, {len(self.subscribed)} subscriptions")


@contextlib.contextmanager
def running(folder, publisher):
    # A model server with no answers left fails every request.
    with OpenAiServer() as model:
        own = Installation(folder, publisher, model.url)
        listener = threading.Thread(target=own.listen)
        own.start()
        listener.start()
        try:
            own.progress()
            yield own
            own.progress()
        finally:
            own.is_over.set()
            listener.join()
            own.stop()
        own.check()


def test_fifty_kills(own_home, publisher):
    chance = random.Random(0)
    with running(own_home, publisher) as own:
        for kill in range(KILLS):
            time.sleep(chance.random())
            if kill % 2:
                os.kill(own.child("gunicorn", own.child("gunicorn")), signal.SIGKILL)
            elif kill % 10:
                os.kill(own.child("worker\0"), signal.SIGKILL)
            else:
                own.stop()
                own.start()
            own.progress()


def test_a_full_disk(tmp_path, publisher):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", tmp_path], check=False).returncode:
        missing("the right to mount a small file system")
    try:
        with running(tmp_path / "home", publisher):
            with contextlib.suppress(OSError):
                (tmp_path / "filler").write_bytes(bytes(40 * 2**20))
            time.sleep(30)
            (tmp_path / "filler").unlink()
    finally:
        subprocess.run(["umount", "--lazy", tmp_path], check=True)
