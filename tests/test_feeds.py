import contextlib
import gzip
import json
import re
import time
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug import Response
from werkzeug.utils import redirect

from model_server.errors import KikkakeError
from model_server.languages import zone_for
from model_server.news.clean import clean_text, clean_title
from model_server.news.fetch import MAX_BYTES, FeedError, fetch, read_stories
from model_server.news.parse import parse_stories
from model_server.news.polling import wait_before_poll
from tests.support.loopback import rss
from tests.support.needs import DATA

TOKYO = zone_for("ja")
QUIRKS = json.loads((DATA / "feed-quirks/expected.json").read_text())
ROW = '{"id": "a", "title": "都心で初雪を観測", "published": "2026-01-05 09:00"}'


@pytest.mark.parametrize("name", QUIRKS)
def test_a_quirk_of_real_feeds(name):
    stories, expected = read_stories(str(DATA / "feed-quirks" / name), TOKYO), QUIRKS[name]
    assert len({story.id for story in stories}) == expected["count"]
    assert expected.get("title_has", "") in stories[0].title
    assert not re.search(expected.get("never_says", "$^"), stories[0].whole)
    if "published" in expected:
        assert stories[0].published == datetime.fromisoformat(expected["published"])


def test_stories_with_no_id_do_not_share_one():
    feed = re.sub(rb"<guid.*?</guid>", b"", rss("初雪を観測", "桜が開花"))
    lines = ['{"title": "初雪を観測"}', '{"title": "桜が開花"}']
    assert len({story.id for story in parse_stories(feed, TOKYO)}) == 2
    assert len({parse_stories(line.encode(), TOKYO)[0].id for line in lines}) == 2


def test_atom():
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><title>青葉新聞</title><entry><id>1</id>
    <title>都心で初雪を観測</title><link href="https://a.example/1"/><updated>2026-01-05T00:00:00Z</updated>
    <summary type="html">&lt;p&gt;雪が降りました。&lt;/p&gt;</summary></entry></feed>"""
    (story,) = parse_stories(atom.encode(), TOKYO)
    assert (story.text, story.source, story.url) == ("雪が降りました。", "青葉新聞", "https://a.example/1")


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeff{ROW}\r\n".encode(),
        f"\n\n{ROW}  \n\n".encode(),
        ROW.encode("utf-16"),
        ROW.encode("cp932"),
        f"```json\n# news\n{ROW},\n```".encode(),
    ],
    ids=["BOM and CRLF", "blank lines", "UTF-16", "Shift_JIS", "pasted"],
)
def test_json_lines_as_editors_save_them(saved):
    assert parse_stories(saved, TOKYO) == parse_stories(ROW.encode(), TOKYO)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b" \n", "empty"),
        (b"<!DOCTYPE html><html><body>news</body></html>", "HTML page"),
        ("◆◆◆".encode(), "not RSS"),
        (rss(), "no stories"),
        (rss("都心で初雪を観測")[:-30], "cut off"),
        (rss("都心で初雪を観測").decode().replace("?>", ' encoding="UTF-8"?>').encode("cp932"), "not valid utf-8"),
        (f"[{ROW}]".encode(), "JSON array"),
        (b" " * (MAX_BYTES + 1), "larger than 5 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(tmp_path, body, cause):
    (tmp_path / "feed").write_bytes(body)
    with pytest.raises(KikkakeError, match=cause):
        read_stories(str(tmp_path / "feed"), TOKYO)


def test_one_bad_line_stops_no_other():
    lines = ["{broken", '{"title": "◆◆"}', '{"title": "初雪", "published": "01/05/2026"}', ROW]
    problems = [story.problem for story in parse_stories("\n".join(lines).encode(), TOKYO)]
    assert [bool(problem) for problem in problems] == [True, True, True, False]
    assert "unclear" in problems[2]


@pytest.mark.parametrize(
    ("raw", "title", "outlet"),
    [
        ("【速報】新アプリを公開（青葉通信） - Yahoo!ニュース", "新アプリを公開", "青葉通信"),
        ("【青葉県で震度5】鉄道が運休", "青葉県で震度5 鉄道が運休", ""),
        ("青葉が若葉に勝利 3 - 2", "青葉が若葉に勝利 3 - 2", ""),
    ],
)
def test_labels_and_outlets_leave_the_title(raw, title, outlet):
    assert clean_title(raw) == (title, outlet)


@pytest.mark.parametrize("tail", ["費用は約… 続きを読む", "市長は「急ぐ。年内に…", "費用は"])
def test_a_cut_description_keeps_its_whole_sentences(tail):
    assert clean_text(f"市は計画を発表した。{tail}") == "市は計画を発表した。"


@given(st.integers(0, 200), st.integers(0, 20), st.binary(max_size=20))
def test_a_damaged_feed_gives_stories_or_a_named_error(start, length, junk):
    body = rss("市が図書館を開館", "青葉川で花火大会")
    with contextlib.suppress(KikkakeError):
        assert len(parse_stories(body[:start] + junk + body[start + length :], TOKYO)) <= 2


@given(st.text())
def test_any_title_gives_a_story_with_no_control_characters(title):
    stories = parse_stories(f"{ROW}\n{json.dumps({'title': title})}".encode(), TOKYO)
    assert len(stories) == 2
    assert stories[1].title.isprintable()


def test_the_size_limit_counts_unpacked_bytes(publisher):
    publisher.pages["/"] = Response(gzip.compress(b" " * (MAX_BYTES + 1)), headers={"Content-Encoding": "gzip"})
    with pytest.raises(FeedError, match="larger"):
        fetch(publisher.url)


def test_a_feed_that_drips_for_ever_is_given_up(publisher):
    publisher.pages["/"] = Response(b" " for _ in iter(lambda: time.sleep(0.05), 1))
    with pytest.raises(FeedError, match="no full answer"):
        fetch(publisher.url, seconds=0.5)


def test_a_public_feed_may_not_redirect_to_a_private_address(publisher):
    publisher.pages = {"/": redirect("/inside"), "/inside": rss("初雪")}
    assert fetch(publisher.url).body == publisher.pages["/inside"]
    seen_as_public = iter([True, False])
    with pytest.raises(FeedError, match="private address"):
        fetch(publisher.url, is_public=lambda _: next(seen_as_public))


def test_polling_backs_off_but_never_stops():
    waits = [wait_before_poll(failures, None, 0.5) for failures in (0, 2, 1000)]
    assert waits == [timedelta(minutes=15), timedelta(minutes=30), timedelta(hours=6)]
    assert wait_before_poll(1, timedelta(hours=2), 0.5) == timedelta(hours=2)
