"""A feed on loopback, the real server in its own processes, and the Lambda handler."""

import contextlib
import subprocess
import sys
from pathlib import Path

import httpx

from lambda_handler import lambda_handler
from model_server.languages import lines_for
from model_server.speech.frames import ssml_audio_fault
from skill.prompts import every_line
from tests.support import alexa
from tests.support.household import ELEPHANT, FARES, LIBRARY, PUBLIC_URL
from tests.support.loopback import rss
from tests.support.services import wait_for

KIKKAKE = [sys.executable, "-m", "model_server"]


@contextlib.contextmanager
def serving(monkeypatch):
    """Yields the address and what the server printed, up to its first opener."""
    with subprocess.Popen([*KIKKAKE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = [server.stdout.readline().strip() for _ in range(5)]
            address = printed[0].split()[2]
            monkeypatch.setenv("KIKKAKE_SERVER_URL", address)
            yield address, printed
        finally:
            server.terminate()
    assert server.returncode == 0


def next_story():
    def attempt():
        answer = alexa.checked(lambda_handler(alexa.launch(), None))
        return "card" in answer["response"] and answer

    return wait_for(attempt)


def test_a_feed_becomes_audio_that_the_skill_plays(publisher, monkeypatch):
    publisher.pages["/feed"] = rss(ELEPHANT, LIBRARY, FARES)
    monkeypatch.setenv("KIKKAKE_PUBLIC_URL", PUBLIC_URL)
    monkeypatch.setenv("KIKKAKE_SKILL_ID", alexa.SKILL_ID)
    subprocess.run([*KIKKAKE, "feeds", "add", f"{publisher.url}/feed"], check=True)
    token = subprocess.check_output([*KIKKAKE, "token"], text=True).strip()
    monkeypatch.setenv("KIKKAKE_TOKEN", token)

    with serving(monkeypatch) as (address, printed):
        assert printed[3].endswith("。")
        assert ssml_audio_fault(Path(printed[4].removeprefix("MP3: ")).read_bytes()) is None
        phrases = httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"})
        wait_for(
            lambda: set(phrases.get("/v1/phrases", timeout=30).json()) >= {*every_line("ja"), *lines_for("ja").fixed()}
        )
        first, second = next_story(), next_story()
        assert len(alexa.clips(first)) >= 2
        assert httpx.get(printed[1].split()[-1], follow_redirects=True).status_code == 200
        reply = alexa.checked(lambda_handler(alexa.says("そうなんだ", second), None))
        assert len(alexa.clips(reply)) == 2
        for url in alexa.clips(first) + alexa.clips(reply):
            clip = httpx.get(url.replace(PUBLIC_URL, address))
            assert clip.headers["content-type"] == "audio/mpeg"
            assert ssml_audio_fault(clip.content) is None
    with serving(monkeypatch):
        third = next_story()
        assert lambda_handler(alexa.launch(), None)["response"]["shouldEndSession"]

    cards = [alexa.card(answer) for answer in (first, second, third)]
    assert [sum(word in card for card in cards) for word in ("ゾウ", "図書館", "運賃")] == [1, 1, 1]
    assert all("青葉新聞\nhttps://news.example/story" in card for card in cards)
