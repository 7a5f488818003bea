from datetime import datetime, time
from zoneinfo import ZoneInfo

import httpx
import pytest

from model_server.outlets.notifier import Notifier
from model_server.outlets.schedule import Schedule
from tests.support import alexa
from tests.support.household import ELEPHANT, FARES, LIBRARY, MATCH, PUBLIC_URL
from tests.support.loopback import ToLoopback
from tests.support.stand_ins import CLIENT_ID, CLIENT_SECONDS, CLIENT_SECRET, FAR_EAST, TIMEOUT, Amazon


@pytest.fixture
def amazon(clock):
    with Amazon(clock) as server:
        yield server


@pytest.fixture
def start(household, amazon):
    def start(**settings):
        credentials = {"alexa_client_id": CLIENT_ID, "alexa_client_secret": CLIENT_SECRET, "notify_at": "7:00"}
        home = household(**credentials | settings)
        home.parts.amazon_http = httpx.Client(transport=ToLoopback(amazon), timeout=CLIENT_SECONDS)
        return home

    return start


@pytest.fixture
def home(start, amazon, clock):
    """A listener who has opted in, ten minutes before the notification is due."""
    home = start(public_url=PUBLIC_URL)
    home.publish(ELEPHANT, MATCH, LIBRARY)
    amazon.subscribed[alexa.USER] = FAR_EAST
    home.ask(alexa.subscription(True, at=clock()))
    return home


def run(home, minutes, step=1):
    for _ in range(0, minutes, step):
        home.clock.advance(minutes=step)
        home.parts.notifier.tick()


def test_schedule_notification_launch_and_playback(home, amazon):
    run(home, 9)
    assert amazon.delivered == []
    run(home, 60)
    assert len(amazon.delivered) == 1
    home.publish(FARES, path="/other")
    home.voice_phrases()
    assert home.hear("another")["story"]["title"] == FARES
    answer = home.ask(alexa.launch())
    assert "ゾウ" in alexa.card(answer)
    assert home.client.get(alexa.clips(answer)[0]).mimetype == "audio/mpeg"


def test_an_announced_story_that_has_gone_stale_is_not_played(home, clock):
    run(home, 10)
    clock.advance(hours=40)
    home.publish(FARES)
    assert home.titles() == [FARES]


@pytest.mark.parametrize("faults", [[401], [403], [429], [500], [TIMEOUT], [500, 429, TIMEOUT, 401]], ids=str)
def test_a_passing_fault_is_retried_under_one_id_and_rings_once(home, amazon, faults):
    amazon.faults = list(faults)
    run(home, 60)
    assert len(amazon.delivered) == 1
    assert len(amazon.attempts) == len(faults) + 1
    assert len(set(amazon.attempts)) == 1


@pytest.mark.parametrize("faults", [[409], [432], [400], [403, 403]], ids=str)
def test_a_final_answer_is_not_retried_and_the_next_day_works(home, amazon, clock, faults):
    amazon.faults = list(faults)
    run(home, 60)
    assert (len(amazon.attempts), amazon.delivered) == (len(faults), [])
    clock.advance(hours=23)
    run(home, 20)
    assert len(amazon.delivered) == 1


def test_a_crash_after_sending_does_not_ring_twice(home, start, amazon, monkeypatch):
    def crash(*_):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Notifier, "_record", crash)
        run(home, 10)
    run(start(), 30)
    assert (len(amazon.attempts), len(amazon.delivered)) == (2, 1)


def test_nothing_goes_to_a_listener_who_has_not_opted_in(start, amazon):
    home = start()
    home.publish(ELEPHANT, LIBRARY)
    home.ask(alexa.launch())
    run(home, 20)
    assert home.parts.notifier.notify_now() == []
    assert (amazon.attempts, amazon.tokens) == ([], {})


def test_opting_out_stops_a_retry_and_outlasts_a_late_opt_in(home, amazon, clock):
    earlier = clock()
    amazon.faults = [500]
    run(home, 10)
    home.ask(alexa.subscription(False, at=clock()))
    home.ask(alexa.subscription(True, at=earlier))
    run(home, 20)
    assert len(amazon.attempts) == 1


def test_disabling_the_skill_deletes_the_listener(home, amazon, clock):
    home.ask(alexa.launch())
    run(home, 10)
    home.ask(alexa.envelope("AlexaSkillEvent.SkillDisabled", at=clock()))
    with home.desk.database.engine.connect() as connection:
        left = [connection.exec_driver_sql(f"SELECT * FROM {t}").all() for t in ("heard", "answers", "notifications")]
        assert left == [[], [], []]
        assert connection.exec_driver_sql("SELECT user_id, api_endpoint FROM subscriptions").all() == [(None, None)]
    assert home.parts.notifier.notify_now() == []
    assert not any(alexa.USER.encode() in path.read_bytes() for path in home.parts.settings.home.glob("kikkake.db*"))


def test_each_listener_is_reached_at_their_own_region(home, amazon, clock):
    for user, host in (("european", "https://api.eu.amazonalexa.com"), ("odd", amazon.url)):
        event = alexa.subscription(True, user=user, at=clock())
        event["context"]["System"]["apiEndpoint"] = amazon.subscribed[user] = host
        home.ask(event)
    run(home, 10)
    assert {sent["relevantAudience"]["payload"]["user"] for sent in amazon.delivered} == {alexa.USER, "european"}
    assert len(amazon.attempts) == 2


def test_the_daily_cap_and_quiet_hours_hold(home, start, amazon):
    run(start(notify_at="6:55, 8:00, 9:00, 10:00"), 60 * 5, step=5)
    assert [sent["timestamp"] for sent in amazon.delivered] == ["2026-03-09T23:00:00Z", "2026-03-10T00:00:00Z"]


def test_no_retry_rings_in_the_quiet_hours(home, start, amazon):
    amazon.faults = [500]
    run(start(quiet_hours="7:01-7:10"), 40)
    assert amazon.delivered == []


def test_topics_choose_the_story(home, start):
    run(start(notify_topics="sports"), 10)
    assert home.titles()[0] == MATCH


def test_a_muted_topic_does_not_ring(home, start, amazon):
    home.desk.set_dislike(alexa.USER, "sports", True)
    run(start(notify_topics="sports"), 10)
    assert amazon.delivered == []


def test_notifying_again_after_a_fault_rings_once(home, amazon, clock):
    clock.advance(hours=3)
    amazon.faults = [500]
    assert "will try again" in home.parts.notifier.notify_now()[0]
    clock.advance(seconds=5)
    assert home.parts.notifier.notify_now() == [None]
    run(home, 10)
    assert len(amazon.delivered) == 1


def test_wrong_credentials_are_named(home, start):
    assert "KIKKAKE_ALEXA_CLIENT_SECRET" in start(alexa_client_secret="wrong").parts.notifier.notify_now()[0]


def test_a_schedule_follows_its_zone_across_daylight_saving():
    schedule = Schedule([time(7, 30)], ZoneInfo("America/New_York"), (time(22), time(7)))
    assert schedule.due(datetime.fromisoformat("2026-03-07T12:31Z"))
    assert schedule.due(datetime.fromisoformat("2026-03-08T11:31Z"))
    assert not schedule.due(datetime.fromisoformat("2026-03-08T12:31Z"))


def test_a_new_feeds_backlog_rings_no_bell(start, amazon, clock):
    home = start()
    home.publish(ELEPHANT, is_new=True)
    amazon.subscribed[alexa.USER] = FAR_EAST
    home.ask(alexa.subscription(True, at=clock()))
    run(home, 15)
    assert amazon.delivered == []
    home.publish(ELEPHANT, LIBRARY)
    run(home, 1)
    assert len(amazon.delivered) == 1
    assert home.titles() == [LIBRARY, ELEPHANT]
