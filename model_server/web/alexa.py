"""The skill as a self-hosted endpoint."""

import logging
from typing import Any

from flask import Blueprint, abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from model_server.web.signature import RefusedError, Verifier
from skill.app import Skill

log = logging.getLogger(__name__)


def alexa_blueprint(verifier: Verifier, skill: Skill) -> Blueprint:
    blueprint = Blueprint("alexa", __name__)

    @blueprint.post("/alexa")
    def alexa() -> dict[str, Any]:
        chain_url, signature = (request.headers.get(name, "") for name in ("SignatureCertChainUrl", "Signature-256"))
        try:
            event = verifier.verify(chain_url, signature, request.get_data())
        except (RefusedError, RequestEntityTooLarge) as error:
            log.warning("Refused a request to /alexa: %s", error)
            abort(400, str(error))
        return skill.answer(event)

    return blueprint
