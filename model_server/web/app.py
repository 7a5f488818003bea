"""Builds the Flask app from blueprints."""

import hmac
from collections.abc import Iterable

from flask import Blueprint, Flask, Response, abort, jsonify, request, send_file
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import HTTPException, Unauthorized

from model_server.store.audio import AudioFiles

MAX_BODY = 128 * 1024


def create_app(token: str, audio: AudioFiles, private: Iterable[Blueprint], public: Iterable[Blueprint]) -> Flask:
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
        if request.blueprint in open_names:
            return
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
            raise Unauthorized("send the token as `Authorization: Bearer`", www_authenticate=WWWAuthenticate("bearer"))

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[Response, int, list[tuple[str, str]]]:
        headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
        return jsonify(error=error.description), error.code or 500, headers

    return app


def _basics(audio: AudioFiles) -> Blueprint:
    blueprint = Blueprint("basics", __name__)

    @blueprint.get("/healthz")
    def health() -> dict[str, str]:
        return {"status": "ok"}

    @blueprint.get("/audio/<name>")
    def clip(name: str) -> Response:
        return send_file(audio.find(name) or abort(404), mimetype="audio/mpeg")

    return blueprint
