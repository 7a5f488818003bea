"""Every setting, read from the environment and then from `settings.env` in the home folder."""

import os
import secrets
from collections.abc import Collection
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from model_server.errors import KikkakeError
from model_server.languages import LANGUAGES, lines_for
from model_server.news.clean import narrow
from model_server.speech import ALEXA, VOICES
from model_server.vocabulary import TOPICS

DEFAULT_HOME = "~/.kikkake"
SETTINGS_FILE = "settings.env"
REPLY_STAGES = ("ranker", "hard-ranker", "encoder", "generator")
_DATABASE_FILE = "kikkake.db"


def _items(value: object) -> object:
    return narrow(value).replace("、", ",").replace(",", " ").split() if isinstance(value, str) else value


def _times(value: object) -> object:
    items = _items(value)
    return [item.zfill(5) if isinstance(item, str) else item for item in items] if isinstance(items, list) else items


def _period(value: object) -> object:
    return _times(narrow(value).replace("-", " ").replace("~", " ")) if isinstance(value, str) else value


def _among(names: list[str], known: Collection[str], kind: str) -> list[str]:
    if unknown := set(names) - set(known):
        raise ValueError(f"unknown {kind} {min(unknown)}; choose from {', '.join(known)}")
    return names


Words = Annotated[list[str], NoDecode, BeforeValidator(_items)]
Times = Annotated[list[time], NoDecode, BeforeValidator(_times)]
Period = Annotated[tuple[time, time], NoDecode, BeforeValidator(_period)]


class NotifyPlan(BaseModel):
    """The settings that the page can change."""

    notify_at: Times = []
    notify_topics: Words = []
    notify_daily_cap: int = Field(2, ge=0)
    quiet_hours: Period = (time(22), time(7))

    @field_validator("notify_topics")
    @classmethod
    def _known_topics(cls, topics: list[str]) -> list[str]:
        return _among(topics, TOPICS, "topic")


class Settings(BaseSettings, NotifyPlan):
    """docs/settings.md describes each field."""

    model_config = SettingsConfigDict(
        env_prefix="KIKKAKE_", env_ignore_empty=True, env_file_encoding="utf-8-sig", extra="forbid"
    )

    home: Path = Path(DEFAULT_HOME)
    token: SecretStr | None = None
    public_url: str | None = None
    database_url: str | None = None
    audio_url: str | None = Field(None, pattern=r"^s3://[^/]+")
    lang: str = "ja"
    timezone: ZoneInfo = ZoneInfo("Asia/Tokyo")
    fresh_hours: float = Field(36, gt=0, le=24 * 7)
    tell_sensitive: bool = False

    writers: Words = []
    lm: str | None = None
    lm_url: str | None = None
    lm_key: SecretStr | None = None
    lm_seconds: float = Field(20, gt=0)
    vectors: Path | None = None
    corpus: Path | None = None
    neural: Path | None = None
    neural_system: str | None = None
    reply_stages: Words = ["encoder"]

    voice: Words = []
    voicevox_url: str = "http://127.0.0.1:50021"
    voicevox_character: str = "玄野武宏"

    # The skill's setting. It is known here so that both can share one file.
    server_url: str | None = None
    skill_id: str | None = None
    alexa_client_id: str | None = None
    alexa_client_secret: SecretStr | None = None
    alexa_stage: Literal["development", "live"] = "development"

    ha_url: str | None = None
    ha_token: SecretStr | None = None
    ha_entity: str | None = Field(None, pattern=r"^(assist_satellite|media_player)\.[a-z0-9_]+$")
    ha_at: Times = []
    ha_listen: bool = True

    flash_briefing: bool = False
    podcast: bool = False

    @field_validator("home")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("vectors", "corpus", "neural")
    @classmethod
    def _present(cls, path: Path | None) -> Path | None:
        if path and not path.expanduser().exists():
            raise ValueError(f"there is no {path}")
        return path and path.expanduser()

    @field_validator("public_url", "lm_url", "ha_url", "server_url", "voicevox_url")
    @classmethod
    def _base_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if (
            parts.scheme not in ("http", "https")
            or not parts.hostname
            or parts.port == 0
            or parts.query
            or parts.fragment
        ):
            raise ValueError("expected an address such as https://news.example.com")
        return parts.geturl().rstrip("/")

    @field_validator("voice")
    @classmethod
    def _known_voices(cls, names: list[str]) -> list[str]:
        return _among(names, VOICES, "voice")

    @field_validator("reply_stages")
    @classmethod
    def _known_stages(cls, names: list[str]) -> list[str]:
        return _among(names, [*REPLY_STAGES, "none"], "stage") and [name for name in names if name != "none"]

    @field_validator("lang")
    @classmethod
    def _known_language(cls, lang: str) -> str:
        return _among([lang], LANGUAGES, "language")[0]

    @model_validator(mode="after")
    def _schedules_can_run(self) -> Self:
        if self.notify_at and not (self.alexa_client_id and self.alexa_client_secret):
            raise KikkakeError("KIKKAKE_NOTIFY_AT needs KIKKAKE_ALEXA_CLIENT_ID and KIKKAKE_ALEXA_CLIENT_SECRET")
        if self.ha_at and not (self.ha_url and self.ha_token and self.ha_entity):
            raise KikkakeError("KIKKAKE_HA_AT needs KIKKAKE_HA_URL, KIKKAKE_HA_TOKEN and KIKKAKE_HA_ENTITY")
        has_voice = lines_for(self.lang).voice != ALEXA or self.lang in map(VOICES.get, self.voice)
        if (self.flash_briefing or self.podcast) and not has_voice:
            raise KikkakeError("a Flash Briefing or podcast in this language needs KIKKAKE_VOICE=piper")
        return self

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.home / _DATABASE_FILE}"

    @property
    def dictionary(self) -> Path:
        return self.home / "dictionary.tsv"

    @property
    def has_database(self) -> bool:
        return bool(self.database_url) or (self.home / _DATABASE_FILE).exists()

    def secrets(self) -> list[str]:
        own = (self.lm_key, self.alexa_client_secret, self.ha_token)
        return [self.api_token(), *(secret.get_secret_value() for secret in own if secret)]

    def api_token(self) -> str:
        """Unless it is set, it is made at first use and kept in the home folder."""
        if self.token and (token := self.token.get_secret_value().strip()):
            return token
        path = self.make_home() / "token"
        if not path.exists():
            draft = path.with_suffix(f".{os.getpid()}")
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_urlsafe(32))
            draft.replace(path)
        if not (value := path.read_text().strip()):
            raise KikkakeError(f"{path} is empty; delete it to get a new value")
        return value

    def make_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home


def load_settings(**overrides: Any) -> Settings:
    file = Path(os.environ.get("KIKKAKE_HOME") or DEFAULT_HOME).expanduser() / SETTINGS_FILE
    try:
        return Settings(_env_file=file, **overrides)
    except UnicodeDecodeError as error:
        raise KikkakeError(f"{file} is not UTF-8; save it as UTF-8") from error
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).upper()
        if first["type"] == "extra_forbidden":
            raise KikkakeError(f"{file}: {name} is not a setting") from error
        raise KikkakeError(f"KIKKAKE_{name}: {first['msg']}") from error
