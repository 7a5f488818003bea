"""Which story is told, and for how long."""

from datetime import timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from werkzeug import Response

from model_server.languages.protocol import language_for
from model_server.store.sweep import sweep
from model_server.store.tables import Base
from model_server.talk.choice import History, Offer, choose, rank
from model_server.talk.events import Report, find_event
from model_server.vocabulary import Tone
from model_server.worker.preparing import stock_samples
from skill.server import Silence
from tests.support.household import ELEPHANT, FARES, LIBRARY


def test_samples_say_so_and_never_stand_in_for_a_feed(household, clock, publisher):
    home = household()
    assert home.hear() is Silence.PREPARING
    stock_samples(home.desk.database, "ja", clock())
    home.worker.preparer.prepare_next()
    assert "サンプル" in home.hear()["text"]
    publisher.pages["/feed"] = Response(status=500)
    home.poll()
    assert home.hear("another") is Silence.FEEDS_FAILING


def test_old_stories_are_not_news(household, clock):
    home = household()
    home.publish({"title": ELEPHANT, "published": clock() - timedelta(hours=35)})
    assert home.titles("early") == [ELEPHANT]
    clock.advance(hours=2)
    assert home.titles("late") == []
    assert household(fresh_hours=48).titles("late") == [ELEPHANT]


def test_an_unchanged_feed_is_not_downloaded_again(household, publisher):
    home = household()
    home.publish(ELEPHANT)
    home.poll()
    assert publisher.statuses == [200, 304]
    assert home.titles() == [ELEPHANT]


def test_one_bad_feed_or_story_stops_no_other(household, publisher):
    home = household()
    publisher.pages["/broken"] = b"<html>"
    home.poll("/broken")
    home.publish("◆◆", ELEPHANT)
    assert home.titles() == [ELEPHANT]


def test_an_event_in_two_outlets_comes_first_and_once(household):
    home = household()
    home.publish(LIBRARY, "都心で初雪を観測")
    home.publish(FARES, "都心で初雪観測", path="/other", outlet="若葉通信")
    titles = home.titles()
    assert len(titles) == 3
    assert "初雪" in titles[0]


@pytest.mark.parametrize(
    ("first", "second", "hours", "is_same"),
    [
        ("札幌で初雪を観測", "仙台で初雪を観測", 1, False),
        ("俳優の山田太郎さんが死去 82歳", "俳優の佐藤花子さんが死去 82歳", 1, False),
        (ELEPHANT, ELEPHANT.replace("ゾウ", "キリン"), 1, False),
        ("石川県で震度3 津波の心配なし", "石川県で震度6強 津波の心配なし", 1, False),
        ("日経平均株価 120円値上がり", "日経平均株価 340円値上がり", 24, False),
        ("青森のバス事故で3人けが", "青森のバス事故で5人けが", 2, True),
    ],
)
def test_alike_headlines_may_be_two_events(clock, first, second, hours, is_same):
    later = Report("", second, None, clock() + timedelta(hours=hours))
    assert bool(find_event(language_for("ja"), later, [Report("event", first, None, clock())])) == is_same


def test_a_correction_replaces_its_opener(household):
    home = household()
    home.publish({"id": "1", "title": "バスの事故で3人がけが"})
    assert "3人" in home.hear("early")["text"]
    home.publish({"id": "1", "title": "バスの事故で5人がけが"})
    assert "5人" in home.hear("late")["text"]
    assert home.titles("late") == home.titles("early") == []


def test_a_listener_does_not_hear_a_remark_twice(household, clock):
    home = household()
    towns = ("札幌", "仙台", "横浜", "神戸", "那覇")
    home.publish(*(f"{town}の動物園でゾウの赤ちゃんが誕生" for town in towns))
    remarks = [home.hear()["remark"] for _ in towns]
    assert all(remarks)
    assert len(set(remarks)) == len(towns)


def test_a_third_grave_story_waits_while_another_kind_does(clock):
    grave = Offer(1, "a", "", clock(), 0, Tone.GRAVE, "accident")
    light = Offer(2, "b", "", clock() - timedelta(hours=20), 30, Tone.NEUTRAL, "local")
    weary = History(tones=(Tone.GRAVE, Tone.GRAVE))
    assert choose(rank([grave, light], clock()), History(tones=(Tone.GLAD, Tone.GRAVE))) is grave
    assert choose(rank([grave, light], clock()), weary) is light
    assert choose(rank([grave], clock()), weary) is grave


def test_an_edit_of_the_dictionary_voices_its_stories_again(household):
    home = household()
    home.publish(ELEPHANT, LIBRARY)
    before = [home.hear("a")["audio_url"] for _ in range(2)]
    home.voice_phrases()
    home.parts.settings.dictionary.write_text("青葉\tせいよう\n")
    home = household()
    home.voice_phrases()
    home.keep_up()
    after = [home.hear("b")["audio_url"] for _ in range(2)]
    assert [old == new for old, new in zip(before, after, strict=True)] == [False, True]
    assert home.titles("a") == []


def test_switching_sensitive_stories_off_withdraws_them_and_on_brings_them_back(household):
    home = household(tell_sensitive=True)
    home.voice_phrases()
    home.publish("虐待の疑いで父親を逮捕", ELEPHANT)
    assert len(home.titles("before")) == 2
    home = household()
    home.voice_phrases()
    home.prepare()
    assert home.titles("after") == [ELEPHANT]
    home = household(tell_sensitive=True)
    home.voice_phrases()
    home.prepare()
    assert len(home.titles("again")) == 2


def test_a_full_disk_loses_no_story(household, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    home = household()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(type(home.desk.audio), "save", fail)
        home.publish(ELEPHANT)
    home.prepare()
    assert home.titles() == [ELEPHANT]


def test_old_audio_is_swept_and_fresh_audio_kept(household, clock, own_home):
    home = household()
    home.publish(ELEPHANT)
    clock.advance(hours=30)
    sweep(home.desk.database, home.desk.audio, clock(), home.desk.fresh)
    assert home.hear()["audio_url"]
    clock.advance(days=3)
    sweep(home.desk.database, home.desk.audio, clock(), home.desk.fresh)
    assert [path.name for path in (own_home / "audio").iterdir()] == [
        url.rpartition("/")[2] for url in home.desk.phrases().values()
    ]


def test_the_migrations_build_the_tables(household):
    with household().desk.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
