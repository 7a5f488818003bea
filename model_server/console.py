"""Stands where Alexa would: turns typed or transcribed words into requests for the real skill."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from model_server.languages import lines_for
from skill.app import Skill
from skill.prompts import bare, command_in
from skill.server import Server
from skill.ssml import Part

Json = dict[str, Any]

_MODELS = Path(__file__).parents[1] / "interaction_models"


@dataclass(frozen=True)
class Exchange:
    request: Json
    response: Json
    spoken: Sequence[Part]

    @property
    def is_over(self) -> bool:
        return bool(self.response["response"].get("shouldEndSession", True))

    @property
    def attributes(self) -> Json:
        return {} if self.is_over else self.response.get("sessionAttributes", {})


@dataclass(frozen=True)
class Console:
    server: Server
    listener: str
    lang: str

    def launch(self) -> Exchange:
        return self._send({"type": "LaunchRequest"}, {})

    def say(self, words: str, attributes: Json) -> Exchange:
        intent = _samples(self.lang).get(bare(words))
        if intent is None and (command := command_in(self.lang, words)):
            intent = {"name": command}
        intent = intent or {"name": "ReplyIntent", "slots": {"words": {"name": "words", "value": words}}}
        return self._send({"type": "IntentRequest", "intent": intent}, attributes)

    def _send(self, request: Json, attributes: Json) -> Exchange:
        who = {"application": {"applicationId": "console"}, "user": {"userId": self.listener}}
        about = {"requestId": uuid.uuid4().hex, "timestamp": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
        event = {
            "version": "1.0",
            "session": {"new": not attributes, "sessionId": "console", "attributes": attributes} | who,
            "context": {"System": who},
            "request": request | about | {"locale": lines_for(self.lang).locale},
        }
        spoken: list[Part] = []
        return Exchange(event, Skill(self.server, None, spoken.extend).answer(event), spoken)


@cache
def _samples(lang: str) -> dict[str, Json]:
    """The intent for each sample of the interaction model, with every topic filled in."""
    file = _MODELS / f"{lines_for(lang).locale}.json"
    model = json.loads(file.read_text(encoding="utf-8"))["interactionModel"]["languageModel"]
    topics = next(kind["values"] for kind in model["types"] if kind["name"] == "Topic")
    found: dict[str, Json] = {}
    for intent in model["intents"]:
        for sample in intent["samples"]:
            if "{" not in sample:
                found[bare(sample)] = {"name": intent["name"]}
            for topic in topics if "{topic}" in sample else ():
                for word in (topic["name"]["value"], *topic["name"]["synonyms"]):
                    match = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": {"id": topic["id"]}}]}
                    slot = {"name": "topic", "value": word, "resolutions": {"resolutionsPerAuthority": [match]}}
                    found[bare(sample.format(topic=word))] = {"name": intent["name"], "slots": {"topic": slot}}
    return found
