"""Home Assistant's REST API, for one satellite or media player."""

from dataclasses import dataclass
from typing import Any

import httpx

from model_server.errors import KikkakeError

# An announcement returns only when it has been played.
_PLAY_SECONDS = 120
_CONNECT_SECONDS = 5
# A bit of a satellite's supported_features.
_START_CONVERSATION = 2
_REFUSALS = {
    401: "Home Assistant refuses KIKKAKE_HA_TOKEN; make a long-lived access token in your profile there",
    404: "Home Assistant does not know KIKKAKE_HA_ENTITY; copy its id from Settings > Entities",
}


class UnplayedError(KikkakeError):
    """Certainly nothing was played."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class HomeAssistant:
    url: str
    token: str
    entity: str
    seconds: float = _PLAY_SECONDS

    @property
    def _is_satellite(self) -> bool:
        return self.entity.startswith("assist_satellite.")

    def check(self) -> bool:
        """Whether it can listen."""
        # A service call for an unknown or unplugged entity answers 200 and plays nothing.
        state = self._request("GET", f"/api/states/{self.entity}")
        if state.get("state") == "unavailable":
            raise UnplayedError(f"{self.entity} is unavailable; check that it is switched on")
        return self._is_satellite and bool(
            state.get("attributes", {}).get("supported_features", 0) & _START_CONVERSATION
        )

    def speak(self, text: str, audio_url: str | None) -> None:
        if self._is_satellite:
            self._call("assist_satellite/announce", message=text, media_id=audio_url)
        elif audio_url:
            self._call("media_player/play_media", media_content_id=audio_url, media_content_type="music", announce=True)
        else:
            raise UnplayedError("a media player needs KIKKAKE_PUBLIC_URL and a recorded voice, to fetch the audio from")

    def ask(self, text: str, audio_url: str | None, *, chime: bool) -> str:
        """What the listener said, if anything."""
        try:
            service = "assist_satellite/ask_question?return_response"
            answer = self._call(service, question=text, question_media_id=audio_url, preannounce=chime)
        except UnplayedError as error:
            # That is how it reports that nobody answered.
            if error.status == httpx.codes.INTERNAL_SERVER_ERROR:
                return ""
            raise
        return str(answer.get("service_response", {}).get("sentence") or "")

    def _call(self, service: str, **fields: str | bool | None) -> Any:
        body = {name: value for name, value in fields.items() if value is not None}
        return self._request("POST", f"/api/services/{service}", {"entity_id": self.entity, **body})

    def _request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        timeout = httpx.Timeout(self.seconds, connect=_CONNECT_SECONDS)
        try:
            response = httpx.request(method, self.url + path, json=body, headers=headers, timeout=timeout)
            if not response.is_success:
                status = response.status_code
                raise UnplayedError(_REFUSALS.get(status, f"Home Assistant answered {status}"), status)
            return response.json()
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise UnplayedError(f"Home Assistant is not at {self.url}; check KIKKAKE_HA_URL") from error
        except (httpx.HTTPError, ValueError) as error:
            raise KikkakeError(f"Home Assistant gave no proper answer ({type(error).__name__})") from error
