"""Amazon's Proactive Events API."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx

from model_server.errors import KikkakeError
from skill.handlers import NOTIFICATION_EVENT

TOKEN_URL = "https://api.amazon.com/auth/O2/token"
# The access token goes only to these, whatever address a subscription names.
API_HOSTS = ("https://api.amazonalexa.com", "https://api.eu.amazonalexa.com", "https://api.fe.amazonalexa.com")
_PATHS = {"development": "/v1/proactiveEvents/stages/development", "live": "/v1/proactiveEvents"}
_TOKEN_MARGIN = timedelta(minutes=1)
_ACCEPTED, _ALREADY_SENT = 202, 409
_REFUSALS = {
    400: "Amazon calls the notification malformed; deploy the skill package again",
    401: "Amazon refuses a fresh access token; check that the credentials are this skill's",
    403: "Amazon refuses it; check that notifications are on in the Alexa app, and KIKKAKE_ALEXA_STAGE",
    432: "this listener has reached Amazon's daily limit",
}


class SendError(KikkakeError):
    def __init__(self, message: str, *, may_pass: bool = False) -> None:
        super().__init__(message)
        self.may_pass = may_pass


@dataclass(frozen=True)
class Notice:
    reference_id: str
    user_id: str
    api_endpoint: str
    sender: str
    created: datetime
    expires: datetime


class ProactiveEvents:
    def __init__(
        self, http: httpx.Client, client_id: str, client_secret: str, stage: str, clock: Callable[[], datetime]
    ) -> None:
        self._http = http
        self._credentials = {"client_id": client_id, "client_secret": client_secret}
        self._path = _PATHS[stage]
        self._clock = clock
        self._token, self._token_expires = "", clock()

    def send(self, notice: Notice) -> None:
        """Safe to repeat. The body never changes, since Amazon may take a known id with a new time as an update."""
        host = notice.api_endpoint.rstrip("/")
        if host not in API_HOSTS:
            raise SendError("the subscription names an API host that is not Amazon's")
        for is_retry in (False, True):
            if is_retry or self._clock() >= self._token_expires:
                self.sign_in()
            headers = {"Authorization": f"Bearer {self._token}"}
            status = self._post(host + self._path, json=event_body(notice), headers=headers).status_code
            if status not in (401, 403):
                break
        if status not in (_ACCEPTED, _ALREADY_SENT):
            raise SendError(_REFUSALS.get(status, f"Amazon answered {status}"))

    def sign_in(self) -> None:
        form = {"grant_type": "client_credentials", "scope": "alexa::proactive_events", **self._credentials}
        response = self._post(TOKEN_URL, data=form)
        if not response.is_success:
            raise SendError("Amazon refuses KIKKAKE_ALEXA_CLIENT_ID and KIKKAKE_ALEXA_CLIENT_SECRET")
        try:
            grant = response.json()
            self._token = grant["access_token"]
            self._token_expires = self._clock() + timedelta(seconds=grant["expires_in"]) - _TOKEN_MARGIN
        except (ValueError, LookupError, TypeError) as error:
            raise SendError("Amazon's answer holds no access token", may_pass=True) from error

    def _post(self, url: str, **content: Any) -> httpx.Response:
        try:
            response = self._http.post(url, **content)
        except httpx.HTTPError as error:
            raise SendError(f"Amazon could not be reached ({type(error).__name__})", may_pass=True) from error
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
            raise SendError(f"Amazon answered {response.status_code}", may_pass=True)
        return response


def event_body(notice: Notice) -> dict[str, Any]:
    return {
        "timestamp": _iso(notice.created),
        "referenceId": notice.reference_id,
        "expiryTime": _iso(notice.expires),
        "event": {
            "name": NOTIFICATION_EVENT,
            "payload": {
                "state": {"status": "UNREAD", "freshness": "NEW"},
                "messageGroup": {"creator": {"name": notice.sender}, "count": 1},
            },
        },
        "localizedAttributes": [],
        "relevantAudience": {"type": "Unicast", "payload": {"user": notice.user_id}},
    }


def _iso(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
