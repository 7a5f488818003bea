import pytest

from model_server.speech.frames import ssml_audio_fault
from model_server.speech.piper import Piper
from model_server.speech.voice import EngineDownError, Line, Voices
from tests.support import alexa
from tests.support.household import ELEPHANT, FIRE, PUBLIC_URL
from tests.support.needs import missing
from tests.support.stand_ins import Voicevox

CREDIT = "VOICEVOX:玄野武宏"


@pytest.fixture
def engine():
    with Voicevox() as server:
        yield server


def test_voicevox_speaks_in_the_style_of_the_emotion_and_is_credited(household, engine):
    home = household(voice="voicevox", voicevox_url=engine.url, public_url=PUBLIC_URL)
    home.publish(ELEPHANT, FIRE)
    assert {style for text, style in engine.spoken if "火災" in text} == {41}
    assert {11, 39} <= {style for _, style in engine.spoken}
    assert CREDIT in alexa.card(home.ask(alexa.launch()))
    assert ssml_audio_fault(home.client.get(home.hear()["audio_url"]).data) is None


def test_a_failed_voice_falls_back_until_it_returns(household, engine, monkeypatch):
    engine.is_down = True
    home = household(voice="voicevox", voicevox_url=engine.url)
    home.publish(ELEPHANT)
    home.keep_up()
    fallen = home.hear("a")
    assert (bool(fallen["audio_url"]), fallen["voice_credit"]) == (True, None)
    engine.is_down = False
    monkeypatch.setattr("model_server.speech.voice.REST_SECONDS", 0)
    home.keep_up()
    assert home.hear("b")["voice_credit"] == CREDIT


def test_a_change_of_voice_renders_the_clips_again(household, engine):
    household().publish(ELEPHANT)
    seen = []
    for voice in ("mei", "voicevox", "alexa"):
        home = household(voice=voice, voicevox_url=engine.url)
        home.voice_phrases()
        home.keep_up()
        seen.append((home.hear(voice), set(home.desk.phrases().values())))
    (mei, old), (voicevox, new), (plain, none) = seen
    assert mei["opener_id"] == voicevox["opener_id"]
    assert mei["audio_url"] != voicevox["audio_url"]
    assert len(old) == len(new - old)
    assert (plain["audio_url"], none) == (None, set())


def test_piper_speaks_english():
    try:
        mp3 = Voices([Piper()]).record([Line("The harbor market has reopened.")]).mp3
    except EngineDownError as error:
        missing(f"Piper ({error})")
    assert ssml_audio_fault(mp3) is None
    assert len(mp3) > 6000
