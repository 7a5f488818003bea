from dataclasses import replace

import pytest

from model_server.errors import KikkakeError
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
