"""Builds the Flask app from blueprints."""

import hmac
import io
import logging
from collections.abc import Iterable

from flask import Blueprint, Flask, Response, abort, jsonify, request, send_file
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, Unauthorized

from model_server.store.audio import AudioStore

MAX_BODY = 128 * 1024

log = logging.getLogger(__name__)


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def has_bearer(token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and is_same(given.strip(), token)


def create_app(token: str, audio: AudioStore, private: Iterable[Blueprint], public: Iterable[Blueprint]) -> Flask:
    """A `public` blueprint has its own proof, such as Amazon's signature. All else needs the token."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    app.json.ensure_ascii = False  # type: ignore[attr-defined]
    public = [*public, _basics(audio)]
    for blueprint in (*private, *public):
        app.register_blueprint(blueprint)
    open_names = {blueprint.name for blueprint in public}

    @app.before_request
    def require_token() -> None:
        # Loopback gets no exemption, because tunnels arrive from there.
        if request.url_rule and request.blueprint not in open_names and not has_bearer(token):
            raise Unauthorized("send the token as `Authorization: Bearer`", www_authenticate=WWWAuthenticate("bearer"))

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[Response, int, list[tuple[str, str]]]:
        headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
        is_large = isinstance(error, RequestEntityTooLarge)
        cause = f"the body is larger than {MAX_BODY // 1024} KiB" if is_large else error.description
        return jsonify(error=cause), error.code or 500, headers

    @app.errorhandler(OperationalError)
    @app.errorhandler(PoolTimeoutError)
    @app.errorhandler(OSError)
    def store_is_failing(error: Exception) -> tuple[Response, int, dict[str, str]]:
        log.error("The store failed in %s: %s", request.endpoint, str(error).partition("\n")[0])
        return jsonify(error="the database or the audio store is failing; try again"), 503, {"Retry-After": "5"}

    return app


def _basics(audio: AudioStore) -> Blueprint:
    blueprint = Blueprint("basics", __name__)

    @blueprint.get("/healthz")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @blueprint.get("/audio/<name>")
    def clip(name: str) -> Response:
        return send_file(io.BytesIO(audio.read(name) or abort(404)), mimetype="audio/mpeg")

    return blueprint
