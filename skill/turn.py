"""One exchange with a listener: reads the request and shapes the response."""

import logging
import random
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_model import Response
from ask_sdk_model.ui import SimpleCard

from skill.prompts import language_of, prompts_for
from skill.server import Server, ServerError
from skill.ssml import Part, ssml

log = logging.getLogger(__name__)


class Turn:
    def __init__(self, handler_input: HandlerInput, server: Server) -> None:
        envelope: Any = handler_input.request_envelope
        self.server = server
        self.request = envelope.request
        self.listener: str = envelope.context.system.user.user_id
        self.api_endpoint: str = envelope.context.system.api_endpoint or ""
        self.lang = language_of(self.request.locale)
        self.spoken: Sequence[Part] = ()
        # Skill events come with no session.
        self.memory: dict[str, Any] = handler_input.attributes_manager.session_attributes if envelope.session else {}
        self._builder = handler_input.response_builder

    @cached_property
    def _clips(self) -> dict[str, str]:
        try:
            return self.server.phrases()
        except (ServerError, ValueError) as error:
            log.warning("Alexa's voice will speak: %s", error)
            return {}

    def slot(self, name: str) -> Any:
        return (self.request.intent.slots or {}).get(name)

    def voiced(self, text: str) -> Part:
        return text, self._clips.get(text)

    def line(self, name: str) -> Part:
        """One of the lines under `name`, not the one said last."""
        lines = prompts_for(self.lang)[name]
        self.memory["line"] = random.choice([line for line in lines if line != self.memory.get("line")] or lines)
        return self.voiced(self.memory["line"])

    def ask(self, parts: Sequence[Part], question: str) -> Response:
        reprompt = self.voiced(prompts_for(self.lang)["reprompt"][0])
        self.spoken = [*parts, self.line(question)]
        speech = ssml(self.spoken)
        self._builder.speak(speech).ask(ssml([reprompt if "<audio" in speech else (reprompt[0], None)]))
        return self._builder.set_should_end_session(False).response

    def close(self, parts: Sequence[Part]) -> Response:
        self.spoken = parts
        return self._builder.speak(ssml(parts)).set_should_end_session(True).response

    def stay_silent(self) -> Response:
        return self._builder.response

    def show(self, openers: Sequence[dict[str, Any]]) -> None:
        stories = ((opener["text"], opener["story"]["source"], opener["story"]["url"]) for opener in openers)
        credits = {opener.get("voice_credit") for opener in openers}
        content = "\n\n".join("\n".join(filter(None, lines)) for lines in (*stories, credits)).strip()
        self._builder.set_card(SimpleCard(prompts_for(self.lang)["card_title"][0], content))
