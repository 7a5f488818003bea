from concurrent.futures import ThreadPoolExecutor

import pytest

from model_server.speech.frames import ssml_audio_fault
from tests.support.household import ELEPHANT, FARES, LIBRARY, TOKEN

AUTH = {"Authorization": f"Bearer {TOKEN}"}


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}", "Bearer é"])
@pytest.mark.parametrize("path", ["/v1/openers/next", "/v1/listeners/forget", "/v1/replies"])
def test_the_token_is_needed_even_from_loopback(household, header, path):
    response = household().client.post(path, json={}, headers={"Authorization": header})
    assert response.status_code == 401


def test_an_opener_and_its_audio(household):
    home = household()
    home.publish(ELEPHANT)
    client = home.client
    opener = client.post("/v1/openers/next", json={"listener": "a", "lang": "ja"}, headers=AUTH).json
    assert opener["text"] == opener["summary"] + opener["remark"]
    assert opener["story"] == {
        "title": ELEPHANT,
        "source": "青葉新聞",
        "url": "https://news.example/story?a=1&b=2",
        "published": "2026-03-09T21:50:00+00:00",
    }
    assert ssml_audio_fault(client.get(opener["audio_url"]).data) is None
    assert client.post("/v1/openers/next", json={"listener": "a"}, headers=AUTH).status_code == 204
    assert client.get("/healthz").status_code == 200
    assert client.get("/audio/kikkake.db").status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "body"),
        ("{}", 400, "listener"),
        ('{"listener": "a", "lang": "fr"}', 400, "lang"),
        ('{"listener": "a", "topic": "gossip"}', 400, "topic"),
        pytest.param(" " * 200_000, 413, "128 KiB", id="huge"),
    ],
)
def test_a_bad_request_names_its_cause(household, body, status, cause):
    response = household().client.post("/v1/openers/next", data=body, headers=AUTH)
    assert response.status_code == status
    assert cause in response.json["error"]


def test_requests_at_once_never_get_the_same_story(household):
    home = household()
    home.publish(ELEPHANT, LIBRARY, FARES)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: home.hear(), range(8)))
    titles = [answer["story"]["title"] for answer in answers if isinstance(answer, dict)]
    assert sorted(titles) == sorted([ELEPHANT, LIBRARY, FARES])
