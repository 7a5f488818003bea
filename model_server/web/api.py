"""The JSON API that the skill calls. docs/api.md describes it."""

from typing import Annotated, Any, TypeVar

from flask import Blueprint, Response, abort, jsonify, request
from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError

from model_server.desk import Desk
from model_server.languages import ZONES
from model_server.vocabulary import TOPICS
from skill.server import SILENCE_HEADER, Silence


def _one_of(*choices: str) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return value

    return AfterValidator(check)


Identifier = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]


class NewsRequest(BaseModel):
    listener: Identifier
    lang: Annotated[str, _one_of(*ZONES)] = "ja"
    topic: Annotated[str, _one_of(*TOPICS)] | None = None
    request_id: Identifier | None = None


class ListenerEvent(BaseModel):
    listener: Identifier
    at: AwareDatetime


class SubscriptionEvent(ListenerEvent):
    subscribed: bool
    api_endpoint: Annotated[str, Field(max_length=200)]


Body = TypeVar("Body", bound=BaseModel)


def read_body(model: type[Body]) -> Body:
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        abort(400, f"{first['loc'][0] if first['loc'] else 'body'}: {first['msg']}")


def api_blueprint(desk: Desk) -> Blueprint:
    blueprint = Blueprint("api", __name__, url_prefix="/v1")

    @blueprint.post("/openers/next")
    def next_opener() -> Response:
        body = read_body(NewsRequest)
        return _news(desk.next_opener(body.listener, body.lang, body.request_id, body.topic))

    @blueprint.post("/openers/morning")
    def morning() -> Response:
        body = read_body(NewsRequest)
        return _news(desk.morning(body.listener, body.lang, body.request_id))

    @blueprint.get("/phrases")
    def phrases() -> Response:
        return jsonify(desk.phrases())

    @blueprint.post("/listeners/subscription")
    def subscription() -> Response:
        body = read_body(SubscriptionEvent)
        desk.subscribe(body.listener, body.subscribed, body.api_endpoint, body.at)
        return Response(status=204)

    @blueprint.post("/listeners/forget")
    def forget() -> Response:
        body = read_body(ListenerEvent)
        desk.forget(body.listener, body.at)
        return Response(status=204)

    return blueprint


def _news(answer: dict[str, Any] | Silence) -> Response:
    if isinstance(answer, Silence):
        return Response(status=204, headers={SILENCE_HEADER: answer.value})
    return jsonify(answer)
