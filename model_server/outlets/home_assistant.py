"""Speaks an opener on a Home Assistant satellite or media player."""

import logging
import uuid
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import httpx
from sqlalchemy import delete, select

from model_server.desk import Desk
from model_server.errors import KikkakeError
from model_server.outlets.schedule import Schedule
from model_server.store.tables import SENT, HeardRow, NotificationRow

LISTENER = "home-assistant"
# An announcement returns only when it has been played.
_PLAY_SECONDS = 120
_CONNECT_SECONDS = 5
_REFUSALS = {
    401: "Home Assistant refuses KIKKAKE_HA_TOKEN; make a long-lived access token in your profile there",
    404: "Home Assistant does not know KIKKAKE_HA_ENTITY; copy its id from Settings > Entities",
}

log = logging.getLogger(__name__)


class UnplayedError(KikkakeError):
    """Certainly nothing was played."""


@dataclass(frozen=True)
class HomeAssistant:
    url: str
    token: str
    entity: str
    seconds: float = _PLAY_SECONDS

    def check(self) -> None:
        # A service call for an unknown or unplugged entity answers 200 and plays nothing.
        if self._request("GET", f"/api/states/{self.entity}").get("state") == "unavailable":
            raise UnplayedError(f"{self.entity} is unavailable; check that it is switched on")

    def speak(self, text: str, audio_url: str | None) -> None:
        if self.entity.startswith("assist_satellite."):
            service, body = (
                "assist_satellite/announce",
                {"message": text} | ({"media_id": audio_url} if audio_url else {}),
            )
        elif audio_url:
            service, body = "media_player/play_media", {"media_content_id": audio_url, "media_content_type": "music"}
        else:
            raise UnplayedError("a media player needs KIKKAKE_PUBLIC_URL, to fetch the audio from")
        self.check()
        extra = {"announce": True} if service.startswith("media_player") else {}
        self._request("POST", f"/api/services/{service}", {"entity_id": self.entity, **body, **extra})

    def _request(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        timeout = httpx.Timeout(self.seconds, connect=_CONNECT_SECONDS)
        try:
            response = httpx.request(method, self.url + path, json=body, headers=headers, timeout=timeout)
            if not response.is_success:
                status = response.status_code
                raise UnplayedError(_REFUSALS.get(status, f"Home Assistant answered {status}"))
            return response.json()
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise UnplayedError(f"Home Assistant is not at {self.url}; check KIKKAKE_HA_URL") from error
        except (httpx.HTTPError, ValueError) as error:
            raise KikkakeError(f"Home Assistant gave no proper answer ({type(error).__name__})") from error


@dataclass(frozen=True)
class Announcer:
    desk: Desk
    home: HomeAssistant
    schedule: Schedule
    # Whether a speaker can fetch the server's clips.
    has_public_audio: bool

    def tick(self) -> None:
        try:
            if slot := self.schedule.due(self.desk.clock()):
                self.announce(slot)
        except KikkakeError as error:
            log.warning("No announcement: %s", error)

    def announce(self, slot: datetime) -> str | None:
        """The text spoken, if there is any news. Never repeated: a call that timed out may have played."""
        with self.desk.database.transaction() as session:
            is_done = session.scalar(select(NotificationRow).filter_by(listener=LISTENER, slot=slot))
            if is_done or not (told := self.desk.take(session, LISTENER, "ja")):
                return None
            story, opener = told
            row = NotificationRow(reference_id=uuid.uuid4().hex, listener=LISTENER, slot=slot, event="", state=SENT)
            row.next_attempt = row.expires = slot
            session.add(row)
        try:
            self.home.speak(opener.text, self.desk.audio_url(opener.audio) if self.has_public_audio else None)
        except UnplayedError:
            with self.desk.database.transaction() as session:
                session.execute(delete(HeardRow).filter_by(listener=LISTENER, event=story.event))
            raise
        return opener.text
