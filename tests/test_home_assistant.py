from dataclasses import replace

import pytest

from model_server.errors import KikkakeError
from model_server.outlets.announcer import MOST_TURNS
from tests.support.household import ELEPHANT, LIBRARY, PUBLIC_URL
from tests.support.stand_ins import CLIENT_SECONDS, HA_TOKEN, TIMEOUT, HomeAssistant


@pytest.fixture
def ha():
    with HomeAssistant() as server:
        yield server


@pytest.fixture
def start(household, ha):
    def start(**settings):
        defaults = {"ha_url": ha.url, "ha_token": HA_TOKEN, "ha_entity": "assist_satellite.kitchen", "ha_at": "7:00"}
        home = household(**defaults | settings)
        home.publish(ELEPHANT, LIBRARY)
        announcer = home.parts.announcer
        return replace(announcer, home=replace(announcer.home, seconds=CLIENT_SECONDS))

    return start


def test_a_satellite_speaks_once_at_its_time(start, ha, clock):
    announcer = start()
    for _ in range(30):
        announcer.tick()
        assert len(ha.played) == (clock().hour == 7)
        clock.advance(minutes=1)
    assert "ゾウ" in ha.played[0]["message"]
    assert "media_id" not in ha.played[0]


@pytest.mark.parametrize(
    ("entity", "key"), [("assist_satellite.kitchen", "media_id"), ("media_player.hall", "media_content_id")]
)
def test_with_a_public_address_our_own_voice_plays(start, ha, clock, entity, key):
    start(ha_entity=entity, public_url=PUBLIC_URL).announce(clock())
    assert ha.played[0][key].startswith(f"{PUBLIC_URL}/audio/")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"ha_token": "wrong"}, "KIKKAKE_HA_TOKEN"),
        ({"ha_entity": "assist_satellite.attic"}, "KIKKAKE_HA_ENTITY"),
        ({"ha_entity": "media_player.hall"}, "KIKKAKE_PUBLIC_URL"),
    ],
)
def test_a_refusal_names_its_fix_and_keeps_the_story(start, clock, settings, cause):
    with pytest.raises(KikkakeError, match=cause):
        start(**settings).announce(clock())
    clock.advance(minutes=1)
    assert "ゾウ" in start().announce(clock())


@pytest.mark.parametrize(("fault", "plays"), [(TIMEOUT, 1), (500, 0)])
def test_a_failed_call_is_not_repeated(start, ha, clock, fault, plays):
    announcer, ha.faults = start(), [fault]
    for _ in range(3):
        clock.advance(minutes=10)
        announcer.tick()
    assert len(ha.played) == plays


def test_a_satellite_that_can_listen_carries_on_the_conversation(start, ha, clock):
    ha.utterances = ["かわいいですね", "どうして？", "次", "ストップ", "never heard"]
    start(public_url=PUBLIC_URL).announce(clock())
    opener, reply, answer, second, goodbye = ha.played
    assert "ゾウ" in opener["question"]
    assert "理由までは" in answer["question"]
    assert "図書館" in second["question"]
    assert [turn["preannounce"] for turn in (opener, reply)] == [True, False]
    assert "message" in goodbye
    assert ha.utterances == ["never heard"]


@pytest.mark.parametrize(("utterances", "turns"), [([], 1), (["へえ"] * 20, MOST_TURNS + 1)])
def test_silence_or_an_echo_ends_the_conversation(start, ha, clock, utterances, turns):
    ha.utterances = list(utterances)
    start().announce(clock())
    assert len(ha.played) == turns


def test_the_microphone_can_be_kept_closed(start, ha, clock):
    ha.utterances = ["へえ"]
    start(ha_listen=False).announce(clock())
    assert [list(call) for call in ha.played] == [["entity_id", "message"]]
