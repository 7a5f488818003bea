import io

import feedparser
import pyloudnorm
import pytest
import soundfile

from model_server.web.briefings import PATHS
from tests.support.household import ELEPHANT, FARES, LIBRARY, PUBLIC_URL


@pytest.fixture
def home(household):
    home = household(public_url=PUBLIC_URL, flash_briefing=True, podcast=True)
    home.publish({"id": "1", "title": ELEPHANT})
    return home


def fetch(home, outlet):
    next(job for job in home.worker.jobs() if job.name == outlet).run()
    return home.client.get(PATHS[outlet].format(home.parts.feed_keys[outlet]))


def listen(home, url):
    """Seconds, kilobits a second, and loudness."""
    mp3 = home.client.get(url).data
    samples, rate = soundfile.read(io.BytesIO(mp3))
    seconds = len(samples) / rate
    assert abs(samples).max() < 10 ** (-2 / 20)
    return seconds, len(mp3) * 8 / seconds / 1000, pyloudnorm.Meter(rate).integrated_loudness(samples)


@pytest.mark.parametrize("outlet", PATHS)
def test_a_feed_is_off_by_default_and_needs_its_address(home, household, outlet):
    key = home.parts.feed_keys[outlet]
    assert len(key) >= 32
    assert home.client.get(PATHS[outlet].format("guess")).status_code == 404
    assert household().client.get(PATHS[outlet].format(key)).status_code == 404


def test_the_briefing_meets_its_audio_rules(home):
    (item,) = fetch(home, "briefing").json
    seconds, kbps, lufs = listen(home, item["streamUrl"])
    assert seconds >= 10
    assert kbps == pytest.approx(256, rel=0.02)
    assert lufs == pytest.approx(-14, abs=1)


def test_the_briefing_date_moves_with_the_news_and_only_then(home, clock):
    (first,) = fetch(home, "briefing").json
    clock.advance(hours=1)
    assert fetch(home, "briefing").json == [first]
    home.publish(LIBRARY)
    (second,) = fetch(home, "briefing").json
    assert (first["updateDate"], second["updateDate"]) == ("2026-03-09T21:50:00.0Z", "2026-03-09T22:50:00.0Z")
    clock.advance(hours=37)
    assert fetch(home, "briefing").json == []


def test_the_podcast_has_an_episode_a_day_with_no_story_twice(home, clock):
    fetch(home, "podcast")
    home.publish({"id": "1", "title": ELEPHANT}, FARES)
    assert len(feedparser.parse(fetch(home, "podcast").data).entries) == 1
    clock.advance(hours=24)
    feed = feedparser.parse(fetch(home, "podcast").data)
    assert not feed.bozo
    assert [("ゾウ" in entry.summary, "運賃" in entry.summary) for entry in feed.entries] == [
        (False, True),
        (True, False),
    ]
    _, kbps, lufs = listen(home, feed.entries[0].enclosures[0].href)
    assert kbps == pytest.approx(128, rel=0.02)
    assert lufs == pytest.approx(-16, abs=1)


def test_a_correction_withdraws_the_episode(home):
    fetch(home, "podcast")
    home.publish({"id": "1", "title": "青葉動物園でキリンの赤ちゃんが誕生"})
    assert "ゾウ" not in fetch(home, "podcast").text
