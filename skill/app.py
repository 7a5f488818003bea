"""Assembles the skill."""

import json
import logging
import os
from collections.abc import Callable, Sequence
from typing import Any

from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_model import RequestEnvelope, Response

from skill.handlers import REQUESTS
from skill.prompts import language_of, prompts_for
from skill.server import HttpServer, Server
from skill.ssml import Part, ssml
from skill.turn import Turn

_SPOKEN_REQUESTS = ("LaunchRequest", "IntentRequest")

log = logging.getLogger(__name__)


class Skill:
    def __init__(
        self, server: Server, skill_id: str | None, overhear: Callable[[Sequence[Part]], None] | None = None
    ) -> None:
        """`overhear` is given the text and the clips behind each response."""
        builder = SkillBuilder()
        builder.skill_id = skill_id

        def handle(handler_input: HandlerInput) -> Response:
            turn = Turn(handler_input, server)
            response = REQUESTS[turn.request.object_type](turn)
            if overhear:
                overhear(turn.spoken)
            return response

        builder.request_handler(lambda _: True)(handle)
        builder.exception_handler(_is_spoken)(_apologise)
        self._skill = builder.create()

    def answer(self, event: dict[str, Any]) -> dict[str, Any]:
        # The SDK fails on a request type that it does not know, before any handler runs.
        if event["request"]["type"] not in REQUESTS:
            log.info("Ignoring a request of type %r", event["request"]["type"])
            return {"version": "1.0", "response": {}}
        serializer: Any = self._skill.serializer
        envelope = serializer.deserialize(json.dumps(event), RequestEnvelope)
        return dict(serializer.serialize(self._skill.invoke(envelope, None)))


def _is_spoken(handler_input: Any, _error: Exception) -> bool:
    """A failed skill event must stay a failure, so that Amazon sends it again."""
    return handler_input.request_envelope.request.object_type in _SPOKEN_REQUESTS


def _apologise(handler_input: HandlerInput, error: Exception) -> Response:
    log.error("No news to give: %s", error, exc_info=error)
    request: Any = handler_input.request_envelope.request
    apology = ssml([(prompts_for(language_of(request.locale))["apology"][0], None)])
    return handler_input.response_builder.speak(apology).set_should_end_session(True).response


def skill_from_environment() -> Skill:
    server = HttpServer(os.environ.get("KIKKAKE_SERVER_URL", ""), os.environ.get("KIKKAKE_TOKEN", ""))
    return Skill(server, os.environ.get("KIKKAKE_SKILL_ID", "").strip() or None)
