"""What must hold with nobody watching."""

import gzip
import json
import logging
import subprocess
import sys
import threading
import tracemalloc
import zipfile
from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from werkzeug import Response

from model_server.errors import KikkakeError
from model_server.logs import Formatter
from model_server.news.fetch import MAX_BYTES, FeedError, fetch
from model_server.news.opml import Outline, read_opml, write_opml
from model_server.store.backup import restore_backup, write_backup
from model_server.store.listeners import subscribers
from model_server.store.tables import StoryRow
from model_server.talk.composer import Draft
from model_server.worker.polling import poll_due_feeds
from model_server.worker.preparing import MOST_DEATHS
from tests.support import alexa
from tests.support.household import ELEPHANT, FARES, FIRE, LIBRARY, TOKEN, Household
from tests.support.loopback import rss
from tests.support.needs import DATA


def test_a_packed_feed_is_read_and_a_bomb_is_refused_in_little_memory(publisher):
    for path, body in (("/feed", rss(ELEPHANT)), ("/bomb", bytes(200 * 2**20))):
        publisher.pages[path] = Response(gzip.compress(body, 1), headers={"Content-Encoding": "gzip"})
    assert ELEPHANT.encode() in fetch(f"{publisher.url}/feed").body
    tracemalloc.start()
    with pytest.raises(FeedError, match="larger than"):
        fetch(f"{publisher.url}/bomb")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * MAX_BYTES


def test_a_slow_feed_delays_no_other(household, publisher, clock):
    home, release = household(), threading.Event()
    home.publish(LIBRARY, path="/slow")
    home.publish(FARES)
    publisher.pages |= {"/slow": Response(b"" for _ in iter(lambda: release.wait(), True)), "/feed": rss(ELEPHANT)}
    clock.advance(minutes=20)
    slow, quick = poll_due_feeds(home.desk.database, clock())
    quick.join()
    assert slow.is_alive()
    release.set()
    slow.join()
    home.prepare()
    assert ELEPHANT in home.titles()


def test_a_date_in_the_future_does_not_keep_a_story_fresh(household, clock):
    home = household()
    home.publish({"title": ELEPHANT, "published": clock() + timedelta(days=400)})
    assert home.titles("early") == [ELEPHANT]
    clock.advance(hours=37)
    assert home.titles("late") == []


def test_opml_goes_out_and_comes_back():
    outlines = [Outline("https://news.example/feed?a=1&b=2", "青葉 <新聞>", "ja", "Asia/Tokyo")]
    assert read_opml(write_opml(outlines).encode()) == outlines
    theirs = '<?xml version="1.0" encoding="Shift_JIS"?><opml><body><outline text="国内"><outline xmlurl="http://a.example/?a&b"/>'
    assert read_opml(f"{theirs}</outline></body></opml>".encode("cp932")) == [Outline("http://a.example/?a&b")]
    with pytest.raises(KikkakeError, match="0 feeds"):
        read_opml(rss(ELEPHANT))


def test_a_story_that_kills_workers_is_set_aside(household, clock, monkeypatch):
    finish = Draft.finish
    monkeypatch.setattr(Draft, "finish", lambda d, *a: sys.exit() if d.story.title == FIRE else finish(d, *a))
    with pytest.raises(SystemExit):
        household().publish(FIRE, ELEPHANT)
    household().prepare()
    assert household().titles() == [ELEPHANT]
    for _ in range(MOST_DEATHS - 1):
        clock.advance(minutes=1)
        with pytest.raises(SystemExit):
            household().prepare()
    clock.advance(minutes=1)
    (home := household()).prepare()
    with home.desk.database.transaction() as session:
        assert "set aside" in session.query(StoryRow).filter_by(title=FIRE).one().reason


def test_a_stuck_worker_exits_so_that_it_is_restarted():
    program = (
        "import threading, time; from model_server.worker.loop import *\n"
        "run_jobs([Job('slow', lambda: time.sleep(600), 1)], threading.Event(), stuck_seconds=0)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).returncode == 1


def test_a_clip_that_could_not_be_finished_is_never_there(household, monkeypatch):
    audio = household().desk.audio
    monkeypatch.setattr("os.fsync", lambda _: open("/dev/full", "wb", 0).write(b"x"))  # noqa: PTH123, SIM115
    with pytest.raises(OSError, match="No space"):
        audio.save(b"half")
    assert list(audio.names()) == []


def restore(home, path):
    return restore_backup(home.desk.database, home.desk.audio, home.parts.settings.home, path)


def test_a_backup_holds_everything_and_overwrites_nothing(household, tmp_path, clock, publisher):
    home, path = household(), tmp_path / "backup.zip"
    home.publish(ELEPHANT, LIBRARY)
    home.parts.settings.dictionary.write_text("青葉\tせいよう\n")
    home.hear()
    write_backup(home.desk.database, home.desk.audio, home.parts.settings.home, path)
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(KikkakeError, match="already has"):
        restore(home, path)
    moved = Household(tmp_path / "moved", clock, publisher)
    moved.parts.settings.dictionary.write_text("若葉\tじゃくよう\n")
    assert [path.name for path in restore(moved, path)] == ["dictionary.tsv.restored"]
    assert moved.hear("another")["audio_url"]
    assert moved.titles() == [LIBRARY]


def zipped(folder, path, **changes):
    files = {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (files | changes).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("folder", sorted((DATA / "formats").glob("*")), ids=lambda folder: folder.name)
def test_every_released_format_opens_whole(household, tmp_path, folder):
    home = household()
    restore(home, zipped(folder, tmp_path / "old.zip"))
    assert home.titles() == [LIBRARY]
    assert home.titles("another") == [ELEPHANT, LIBRARY, FIRE]
    with home.desk.database.transaction() as session:
        assert [row.user_id for row in subscribers(session)] == [alexa.USER]


@pytest.mark.parametrize(
    ("changes", "cause"), [({"format": "9999"}, "newer"), ({"tables/heard.jsonl": "{"}, "not a whole")]
)
def test_a_backup_that_cannot_be_read_changes_nothing(household, tmp_path, changes, cause):
    home = household()
    with pytest.raises(KikkakeError, match=cause):
        restore(home, zipped(DATA / "formats/0001", tmp_path / "bad.zip", **changes))
    home.publish(FARES)
    assert home.titles() == [FARES]


def test_logs_are_json_and_hide_listeners_and_secrets():
    message = f"{alexa.USER} sent Bearer abc to postgresql://me:hunter2@db with {TOKEN}"
    record = logging.LogRecord("web", logging.ERROR, "", 0, message, None, None)
    entry = json.loads(Formatter([TOKEN], as_json=True).format(record))
    assert entry["message"] == "[hidden] sent Bearer [hidden] to postgresql://[hidden]@db with [hidden]"


def test_metrics(household, clock):
    home = household()
    home.publish(ELEPHANT, "【PR】今だけ半額のお得な保険")
    home.publisher.pages["/feed"] = rss({"title": LIBRARY, "published": clock()})
    home.poll()
    clock.advance(minutes=5)
    assert home.client.get("/metrics").status_code == 401
    text = home.client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
    found = {
        (one.name, *one.labels.values()): one.value
        for kind in text_string_to_metric_families(text)
        for one in kind.samples
    }
    assert found["kikkake_queue_depth",] == found["kikkake_summaries_total", "rules"] == 1
    assert found["kikkake_stories_total", "skipped"] == 1
    assert found["kikkake_feed_age_seconds", "1"] == 300
    assert found["kikkake_request_seconds_count", "metrics.metrics", "401"] == 1
