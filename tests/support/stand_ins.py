"""Amazon, Home Assistant and VOICEVOX, refusing what they are documented to refuse."""

import io
import json
import re
import secrets
import time
from datetime import datetime, timedelta

import numpy as np
from scipy.io import wavfile
from werkzeug import Response

from tests.support.loopback import Loopback

CLIENT_ID, CLIENT_SECRET = "amzn1.application-oa2-client.test", "client-secret"
FAR_EAST = "https://api.fe.amazonalexa.com"
HA_TOKEN = "ha-token"
# Accepts the request, but answers after the client has given up.
TIMEOUT = "timeout"
CLIENT_SECONDS = 1


def _json(body, status=200):
    return Response(json.dumps(body), status, content_type="application/json")


class Amazon(Loopback):
    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        self.tokens = {}
        # Listeners who allow notifications, each with their region's host.
        self.subscribed = {}
        self.delivered = []
        self.attempts = []
        self.faults = []

    def answer(self, request):
        if (request.method, request.host, request.path) == ("POST", "api.amazon.com", "/auth/O2/token"):
            return self._token(request.form)
        if (request.method, request.path) != ("POST", "/v1/proactiveEvents/stages/development"):
            return Response(status=403)
        self.attempts.append(request.json["referenceId"])
        fault = self.faults.pop(0) if self.faults else None
        status = fault if isinstance(fault, int) else self._event(request)
        if fault == TIMEOUT:
            time.sleep(CLIENT_SECONDS * 2)
        return Response(status=status)

    def _token(self, form):
        if (form.get("grant_type"), form.get("scope")) != ("client_credentials", "alexa::proactive_events"):
            return _json({"error": "invalid_request"}, 400)
        if (form.get("client_id"), form.get("client_secret")) != (CLIENT_ID, CLIENT_SECRET):
            return _json({"error": "invalid_client"}, 401)
        token = secrets.token_hex(8)
        self.tokens[token] = self.clock() + timedelta(hours=1)
        return _json({"access_token": token, "expires_in": 3600, "token_type": "bearer"})

    def _event(self, request):
        body, now = request.json, self.clock()
        if self.tokens.get(request.authorization.token, now) <= now:
            return 403
        if not self._is_well_formed(body):
            return 400
        if self.subscribed.get(body["relevantAudience"]["payload"]["user"]) != f"https://{request.host}":
            return 403
        # The same id with another time counts as an update, and rings again.
        if any(all(sent[key] == body[key] for key in ("referenceId", "timestamp")) for sent in self.delivered):
            return 409
        self.delivered.append(body)
        return 202

    def _is_well_formed(self, body):
        life = datetime.fromisoformat(body["expiryTime"]) - self.clock()
        payload = body["event"]["payload"]
        return (
            re.fullmatch("[A-Za-z0-9~]{1,100}", body["referenceId"])
            and timedelta(minutes=5) <= life <= timedelta(hours=24)
            and isinstance(body["localizedAttributes"], list)
            and body["relevantAudience"]["type"] == "Unicast"
            and body["event"]["name"] == "AMAZON.MessageAlert.Activated"
            and payload["state"]["status"] in ("UNREAD", "FLAGGED")
            and payload["messageGroup"]["creator"]["name"]
            and payload["messageGroup"]["count"] > 0
        )


class HomeAssistant(Loopback):
    ENTITIES = ("assist_satellite.kitchen", "media_player.hall")
    # The keys that each service needs one of, and those that it also allows.
    SERVICES = (
        ("assist_satellite/announce", {"message", "media_id"}, {"preannounce"}),
        ("media_player/play_media", {"media_content_id"}, {"media_content_type", "announce"}),
    )

    def __init__(self):
        super().__init__()
        self.played = []
        # What the listener will say. With None, the satellite cannot listen.
        self.utterances = None
        self.faults = []

    def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {HA_TOKEN}":
            return Response(status=401)
        if request.path.startswith("/api/states/"):
            is_known = request.path.removeprefix("/api/states/") in self.ENTITIES
            state = {"state": "idle", "attributes": {"supported_features": 1 if self.utterances is None else 3}}
            return _json(state) if is_known else _json({"message": "Entity not found."}, 404)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, int):
            return Response(status=fault)
        keys = set(request.json) - {"entity_id"}
        if request.path == "/api/services/assist_satellite/ask_question":
            return self._ask(request, keys)
        for name, needed, allowed in self.SERVICES:
            if request.path == f"/api/services/{name}" and keys & needed and keys <= needed | allowed:
                self.played.append(request.json)
                time.sleep(CLIENT_SECONDS * 2 if fault == TIMEOUT else 0)
                return _json([])
        return Response(status=400)

    def _ask(self, request, keys):
        asking = {"question", "question_media_id"}
        if "return_response" not in request.args or not keys & asking or keys - asking - {"preannounce", "answers"}:
            return Response(status=400)
        self.played.append(request.json)
        if not self.utterances:
            return Response(status=500)
        return _json(
            {"changed_states": [], "service_response": {"id": None, "sentence": self.utterances.pop(0), "slots": {}}}
        )


class Voicevox(Loopback):
    STYLES = (("ノーマル", 11), ("喜び", 39), ("悲しみ", 41))

    def __init__(self):
        super().__init__()
        self.spoken, self.is_down = [], False

    def answer(self, request):
        if self.is_down:
            return Response(status=503)
        if (request.method, request.path) == ("GET", "/speakers"):
            return _json([{"name": "玄野武宏", "styles": [{"name": name, "id": key} for name, key in self.STYLES]}])
        style = request.args.get("speaker", type=int)
        if request.method != "POST" or style not in dict(self.STYLES).values():
            return _json({"detail": "no such style"}, 422)
        if request.path == "/audio_query" and request.args.get("text"):
            return _json(
                {"accent_phrases": [], "speedScale": 1, "outputSamplingRate": 24000, "kana": request.args["text"]}
            )
        if request.path != "/synthesis" or "accent_phrases" not in request.json:
            return _json({"detail": "not an audio query"}, 422)
        self.spoken.append((request.json["kana"], style))
        wav = io.BytesIO()
        wavfile.write(wav, 24000, (8000 * np.sin(np.arange(12000) / 9)).astype(np.int16))
        return Response(wav.getvalue(), content_type="audio/wav")
