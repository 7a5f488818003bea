"""The JSON API that the skill calls. docs/api.md describes it."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify

from model_server.conversations import Conversations
from model_server.desk import Desk
from model_server.web.bodies import Dislike, ListenerEvent, NewsRequest, ReplyRequest, SubscriptionEvent, read_body
from model_server.web.openapi import description
from skill.server import SILENCE_HEADER, Silence


def api_blueprint(desk: Desk, conversations: Conversations) -> Blueprint:
    blueprint = Blueprint("api", __name__)

    @blueprint.post("/v1/openers/next")
    def next_opener() -> Response:
        body = read_body(NewsRequest)
        return _news(desk.next_opener(body.listener, body.lang, body.request_id, body.topic))

    @blueprint.post("/v1/openers/morning")
    def morning() -> Response:
        body = read_body(NewsRequest)
        return _news(desk.morning(body.listener, body.lang, body.request_id))

    @blueprint.post("/v1/replies")
    def reply() -> Response:
        body = read_body(ReplyRequest)
        answer = conversations.reply(body.listener, body.lang, body.opener_id, body.utterance, body.said, body.emotion)
        return jsonify(answer or abort(410, "no such opener is on offer; it may have been corrected or grown old"))

    @blueprint.get("/v1/phrases")
    def phrases() -> Response:
        return jsonify(desk.phrases())

    @blueprint.post("/v1/listeners/subscription")
    def subscription() -> Response:
        body = read_body(SubscriptionEvent)
        desk.subscribe(body.listener, body.subscribed, body.api_endpoint, body.at)
        return Response(status=204)

    @blueprint.post("/v1/listeners/dislikes")
    def dislikes() -> Response:
        body = read_body(Dislike)
        desk.set_dislike(body.listener, body.what, body.disliked)
        return Response(status=204)

    @blueprint.post("/v1/listeners/forget")
    def forget() -> Response:
        body = read_body(ListenerEvent)
        desk.forget(body.listener, body.at)
        return Response(status=204)

    @blueprint.get("/openapi.json")
    def openapi() -> Response:
        return jsonify(description())

    return blueprint


def _news(answer: dict[str, Any] | Silence) -> Response:
    if isinstance(answer, Silence):
        return Response(status=204, headers={SILENCE_HEADER: answer.value})
    return jsonify(answer)
