"""The OpenAPI description, made from the same models that check the requests."""

from functools import cache
from importlib import metadata
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from model_server.web import bodies
from skill.server import SILENCE_HEADER, Silence

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{model}"
# What each takes, what it gives, and what it is for.
_POSTS: dict[str, tuple[type[BaseModel], type[BaseModel] | None, str]] = {
    "/v1/openers/next": (bodies.NewsRequest, bodies.Opener, "The best fresh story that the listener has not heard"),
    "/v1/openers/morning": (bodies.NewsRequest, bodies.Programme, "Up to three stories in one clip"),
    "/v1/replies": (bodies.ReplyRequest, bodies.Reply, "A reply to what the listener said about an opener"),
    "/v1/listeners/subscription": (bodies.SubscriptionEvent, None, "Turn notifications on or off"),
    "/v1/listeners/dislikes": (bodies.Dislike, None, "Leave out a topic or dark news, or take it back in"),
    "/v1/listeners/forget": (bodies.ListenerEvent, None, "Delete a listener's data"),
}
_FAULTS = {400: "A bad body", 401: "No token, or a wrong one", 413: "Too large", 503: "The store is failing"}


def _content(description: str, schema: Json, kind: str = "application/json") -> Json:
    return {"description": description, "content": {kind: {"schema": schema}}}


def _of(description: str, model: type[BaseModel]) -> Json:
    return _content(description, {"$ref": _REFERENCE.format(model=model.__name__)})


def _operation(summary: str, responses: dict[int, Json], **more: Any) -> Json:
    every = responses | {status: _of(meaning, bodies.Fault) for status, meaning in _FAULTS.items()}
    return {"summary": summary, "responses": {str(status): one for status, one in every.items()}, **more}


def _post(takes: type[BaseModel], gives: type[BaseModel] | None, summary: str) -> Json:
    responses: dict[int, Json] = {200: _of("Done", gives)} if gives else {204: {"description": "Done"}}
    if takes is bodies.NewsRequest:
        why = {SILENCE_HEADER: {"schema": {"type": "string", "enum": list(Silence)}}}
        responses[204] = {"description": "Nothing to tell", "headers": why}
    if takes is bodies.ReplyRequest:
        responses[410] = _of("The opener has been withdrawn", bodies.Fault)
    return {"post": _operation(summary, responses, requestBody=_of("The request", takes) | {"required": True})}


@cache
def description() -> Json:
    models: set[type[BaseModel]] = {
        bodies.Fault,
        *(model for takes, gives, _ in _POSTS.values() for model in (takes, gives) if model),
    }
    schemas = models_json_schema([(model, "validation") for model in models], ref_template=_REFERENCE)[1]["$defs"]
    text, name = {"type": "string"}, {"name": "name", "in": "path", "required": True, "schema": {"type": "string"}}
    clip = {200: _content("The clip", {}, "audio/mpeg"), 404: _of("No such clip", bodies.Fault)}
    gets = {
        "/v1/phrases": _operation(
            "The skill's fixed lines", {200: _content("Each line's clip", {"additionalProperties": text})}
        ),
        "/metrics": _operation("Prometheus metrics", {200: _content("The metrics", text, "text/plain")}),
        "/healthz": _operation("Liveness", {200: _content("Alive", {"type": "object"})}, security=[]),
        "/audio/{name}": _operation("A clip", clip, parameters=[name], security=[]),
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Kikkake", "version": metadata.version("kikkake")},
        "security": [{"token": []}],
        "paths": {path: _post(*about) for path, about in _POSTS.items()}
        | {path: {"get": one} for path, one in gets.items()},
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
