import httpx
import pytest
from werkzeug import Request, Response

from model_server.deploy.doctor import Doctor, Verdict
from model_server.wiring.web import make_app
from tests.support import alexa
from tests.support.household import ELEPHANT, PUBLIC_URL
from tests.support.loopback import Loopback, ToLoopback
from tests.support.stand_ins import CLIENT_ID, CLIENT_SECRET, Amazon


@pytest.fixture
def examine(household, clock):
    running = household(public_url=PUBLIC_URL)
    running.publish(ELEPHANT)
    running.worker.leases.renew()

    def examine(proxy=None, **settings):
        """What is not ok, when `proxy` stands at the public address."""
        defaults = {"public_url": PUBLIC_URL, "alexa_client_id": CLIENT_ID, "alexa_client_secret": CLIENT_SECRET}
        parts = household(**defaults | settings).parts
        with Loopback(make_app(running.parts)) as server, Amazon(clock) as amazon:
            parts.amazon_http = httpx.Client(transport=ToLoopback(amazon))
            http = httpx.Client(mounts={PUBLIC_URL: proxy or ToLoopback(server)})
            results = Doctor(parts, server.url, http).examine()
            return {name: detail for name, verdict, detail in results if verdict is Verdict.FAIL}

    return examine


def test_a_sound_installation_has_no_fault(examine):
    assert examine() == {}


@pytest.mark.parametrize(
    ("settings", "check", "fix"),
    [
        ({"token": "another"}, "server and token", "KIKKAKE_TOKEN"),
        ({"alexa_client_secret": "wrong"}, "notifications", "Permissions"),
        ({"skill_id": alexa.USER}, "skill id", "developer console"),
    ],
)
def test_a_fault_names_its_fix(examine, settings, check, fix):
    faults = examine(**settings)
    assert list(faults) == [check]
    assert fix in faults[check]


def test_a_dead_worker_is_found(examine, clock):
    clock.advance(minutes=1)
    assert list(examine()) == ["worker"]


def test_a_dead_feed_is_named(examine, publisher):
    publisher.pages.clear()
    ((name, detail),) = examine().items()
    assert name.startswith("feed ")
    assert "404" in detail


def test_a_page_in_place_of_the_audio_is_found(examine):
    with Loopback(Request.application(lambda _: Response("<html>Please sign in"))) as login:
        assert "MPEG-2" in examine(ToLoopback(login))["audio"]


def test_a_self_signed_certificate_is_found(examine):
    with Loopback(Response(), ssl_context="adhoc") as proxy:
        assert "self-signed one" in examine(ToLoopback(proxy, scheme="https"))["public address"]
