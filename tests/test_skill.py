import json
import threading

import pytest
from werkzeug import Response

from lambda_handler import lambda_handler
from model_server.wiring.web import make_app
from skill.handlers import INTENTS
from skill.prompts import prompts_for
from skill.ssml import ssml
from tests.support import alexa
from tests.support.household import ELEPHANT, FARES, FIRE, LIBRARY, MATCH, PUBLIC_URL, TOKEN
from tests.support.loopback import Loopback
from tests.support.needs import ROOT

LINES = prompts_for("ja")


def says(answer, name):
    return any(line in alexa.speech(answer) for line in LINES[name])


@pytest.fixture
def home(household):
    home = household()
    home.publish(ELEPHANT, LIBRARY)
    return home


@pytest.mark.parametrize("name", ["NewsIntent", "AMAZON.NextIntent", "AMAZON.YesIntent"])
def test_going_on_tells_another_story_with_another_question(home, name):
    first = home.ask(alexa.launch())
    second = home.ask(alexa.intent(name, attributes=first["sessionAttributes"]))
    assert "ゾウ" in alexa.speech(first)
    assert "図書館" in alexa.speech(second)
    assert first["sessionAttributes"]["line"] != second["sessionAttributes"]["line"]


def test_repeat_says_it_again_and_uses_up_no_story(home):
    first = home.ask(alexa.launch())
    again = home.ask(alexa.intent("AMAZON.RepeatIntent", attributes=first["sessionAttributes"]))
    assert alexa.card(first).splitlines()[0] in alexa.speech(again)
    assert home.titles() == [LIBRARY]


@pytest.mark.parametrize("name", ["AMAZON.NoIntent", "AMAZON.StopIntent", "AMAZON.CancelIntent"])
def test_stopping_closes_the_session(household, name):
    answer = household().ask(alexa.intent(name))
    assert says(answer, "goodbye")
    assert answer["response"]["shouldEndSession"]


@pytest.mark.parametrize(
    ("name", "line"), [("AMAZON.HelpIntent", "help"), ("AMAZON.FallbackIntent", "fallback"), ("Unknown", "fallback")]
)
def test_help_and_fallback_ask_a_question(household, name, line):
    answer = household().ask(alexa.intent(name))
    assert says(answer, line)
    assert answer["response"]["shouldEndSession"] is False


@pytest.mark.parametrize("kind", ["SessionEndedRequest", "AlexaSkillEvent.NotificationSubscriptionChanged", "New.Kind"])
def test_requests_that_take_no_speech_get_none(household, kind):
    assert household().ask(alexa.envelope(kind, reason="EXCEEDED_MAX_REPROMPTS"))["response"] == {}


def test_a_retried_request_loses_no_story(home):
    event = alexa.launch()
    assert alexa.card(home.ask(event)) == alexa.card(home.ask(event))
    assert home.titles() == [LIBRARY]


def test_a_topic_picks_its_story(household):
    home = household()
    home.publish(ELEPHANT, MATCH)
    match = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": {"name": "スポーツ", "id": "sports"}}]}
    slots = {"topic": {"name": "topic", "value": "スポーツ", "resolutions": {"resolutionsPerAuthority": [match]}}}
    assert "優勝" in alexa.speech(home.ask(alexa.intent("TopicIntent", slots)))
    assert says(home.ask(alexa.intent("TopicIntent", slots)), "nothing-on-topic")


def test_nothing_new_is_not_the_same_as_failing_feeds(home, publisher):
    home.titles()
    assert says(home.ask(alexa.launch()), "nothing-new")
    publisher.pages["/feed"] = Response(status=503)
    home.poll()
    assert says(home.ask(alexa.launch()), "feeds-failing")


def test_with_a_public_address_the_whole_turn_is_in_one_voice(household):
    home = household(public_url=PUBLIC_URL)
    home.publish(ELEPHANT, LIBRARY)
    assert not alexa.clips(home.ask(alexa.launch())), "the question is not voiced yet"
    home.voice_phrases()
    answer = home.ask(alexa.launch())
    assert alexa.speech(answer).isascii()
    assert "<audio" in answer["response"]["reprompt"]["outputSpeech"]["ssml"]


def test_the_outlet_is_named_now_and_then(household, monkeypatch):
    home = household()
    home.publish(ELEPHANT)
    opener = home.hear()
    named = []
    for number in range(30):
        monkeypatch.setattr(home.parts.server, "next_opener", lambda *_, n=number: opener | {"opener_id": str(n)})
        named.append("青葉新聞が伝えて" in alexa.speech(home.ask(alexa.launch())))
    assert 3 < sum(named) < 20


def test_the_morning_tells_three_stories_and_closes_the_microphone(household):
    home = household(public_url=PUBLIC_URL)
    home.publish(ELEPHANT, FIRE, LIBRARY, FARES)
    home.voice_phrases()
    answer = home.ask(alexa.intent("MorningIntent"))
    assert answer["response"]["shouldEndSession"]
    assert len(alexa.clips(answer)) == 1
    assert home.titles() == [FARES]
    text = home.desk.morning("another", "ja")["text"]
    assert text.index("ゾウ") < text.index("少し重い話") < text.index("火災") < text.index("別の話題")


def test_publishers_text_stays_text():
    assert ssml([('M&A <audio src="x"/>\x0b&name=', None)]) == 'M&amp;A &lt;audio src="x"/&gt;&amp;name='


@pytest.mark.parametrize("url", ["http://a.example/a.mp3", "https://a.example/a.mp3?a=1&b=2", 'https://a.example/"/>'])
def test_an_address_that_alexa_would_refuse_gives_way_to_her_voice(url):
    assert ssml([("こんにちは。", url)]) == "こんにちは。"


def test_long_text_stays_under_the_limit():
    assert len(ssml([("&" * 9503, None)])) < 8000


@pytest.mark.parametrize("state", ["down", "hanging", "refusing", "garbled"])
def test_a_server_in_trouble_gets_an_apology(monkeypatch, state):
    released = threading.Event()

    class Troubled(Loopback):
        def answer(self, request):
            if state == "hanging":
                released.wait()
            return Response("<html>", 401 if state == "refusing" else 200)

    with Troubled() as server:
        with Troubled() as gone:
            monkeypatch.setenv("KIKKAKE_SERVER_URL", (gone if state == "down" else server).url)
        answer = alexa.checked(lambda_handler(alexa.launch(), None))
        released.set()
    assert says(answer, "apology")


def test_a_first_try_that_hangs_or_fails_costs_no_story(household, monkeypatch):
    home, released = household(), threading.Event()
    home.publish(ELEPHANT, LIBRARY)
    app, faults = make_app(home.parts), ["hang", None, "fail"]

    class Flaky(Loopback):
        def answer(self, request):
            response = Response.from_app(app, request.environ, buffered=True)
            fault = faults.pop(0) if faults and request.method == "POST" else None
            if fault == "hang":
                released.wait()
            return Response(status=502) if fault else response

    with Flaky() as server:
        monkeypatch.setenv("KIKKAKE_SERVER_URL", server.url)
        monkeypatch.setenv("KIKKAKE_TOKEN", TOKEN)
        told = [alexa.speech(lambda_handler(alexa.launch(), None)) for _ in range(2)]
        released.set()
    assert ("ゾウ" in told[0], "図書館" in told[1]) == (True, True)


def test_a_request_for_another_skill_is_refused(household):
    with pytest.raises(Exception, match="Skill ID"):
        household().skill.answer(alexa.launch(skill_id="amzn1.ask.skill.other"))


@pytest.mark.parametrize("locale", ["ja-JP", "en-US"])
def test_the_model_and_the_handlers_agree(locale):
    model = json.loads((ROOT / f"interaction_models/{locale}.json").read_text())["interactionModel"]["languageModel"]
    samples = [sample for intent in model["intents"] for sample in intent["samples"]]
    assert {intent["name"] for intent in model["intents"]} == set(INTENTS)
    assert len(samples) == len(set(samples))
    assert not [sample for sample in samples if set(sample) & set("?？、。!！0123456789")]
    # A search query with no words around it fails Amazon's build.
    searching = [one for one in model["intents"] if "AMAZON.SearchQuery" in str(one.get("slots"))]
    assert all(sample.strip() != "{words}" for one in searching for sample in one["samples"])
