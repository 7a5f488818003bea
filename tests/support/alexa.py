"""Request envelopes as Alexa sends them, and the rules that every response must keep."""

import json
import re
import uuid
from datetime import UTC, datetime
from xml.etree import ElementTree

from tests.support.stand_ins import FAR_EAST

SKILL_ID = "amzn1.ask.skill.00000000-0000-0000-0000-000000000000"
USER = "amzn1.ask.account.HOUSEHOLD"


def envelope(kind, *, user=USER, at=None, attributes=None, skill_id=SKILL_ID, locale="ja-JP", **fields):
    application, person = {"applicationId": skill_id}, {"userId": user}
    request = {
        "type": kind,
        "requestId": f"amzn1.echo-api.request.{uuid.uuid4()}",
        "timestamp": (at or datetime.now(UTC)).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
    system = {"application": application, "user": person, "apiEndpoint": FAR_EAST}
    event = {"version": "1.0", "context": {"System": system}, "request": request | fields}
    if not kind.startswith("AlexaSkillEvent."):
        event["request"]["locale"] = locale
        event["session"] = {
            "new": attributes is None,
            "sessionId": "amzn1.echo-api.session.1",
            "application": application,
            "user": person,
            "attributes": attributes or {},
        }
    return event


def launch(**options):
    return envelope("LaunchRequest", **options)


def intent(name, slots=None, **options):
    return envelope("IntentRequest", intent={"name": name, "slots": slots or {}}, **options)


def says(words, after, **options):
    """A free reply, in the session of an earlier answer."""
    slots = {"words": {"name": "words", "value": words}}
    return intent("ReplyIntent", slots, attributes=after.get("sessionAttributes", {}), **options)


def subscription(is_on, **options):
    events = [{"eventName": "AMAZON.MessageAlert.Activated"}] if is_on else []
    return envelope("AlexaSkillEvent.ProactiveSubscriptionChanged", body={"subscriptions": events}, **options)


def speech(answer):
    return answer["response"]["outputSpeech"]["ssml"]


def clips(answer):
    return re.findall('<audio src="([^"]+)"', speech(answer))


def card(answer):
    return answer["response"]["card"]["content"]


def checked(answer):
    assert len(json.dumps(answer)) < 24 * 1024
    response = answer["response"]
    if "outputSpeech" in response:
        assert ElementTree.fromstring(speech(answer)).tag == "speak"
        assert len(speech(answer)) <= 8000
        assert len(clips(answer)) <= 5
        assert all(url.startswith("https://") and "?" not in url for url in clips(answer))
        assert ("reprompt" in response) == (response["shouldEndSession"] is False)
        if not clips(answer):
            assert speech(answer).endswith(("か。</speak>", "?</speak>")) == ("reprompt" in response)
    assert len(response.get("card", {}).get("content", "")) <= 8000
    return answer
