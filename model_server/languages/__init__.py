"""All that depends on a language. This module holds only the light part, which requests may use."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from model_server.errors import KikkakeError
from model_server.vocabulary import Tone

ZONES = {"ja": ZoneInfo("Asia/Tokyo")}


def check_language(lang: str) -> str:
    if lang not in ZONES:
        raise KikkakeError(f"the language {lang!r} is not supported; choose from {', '.join(ZONES)}")
    return lang


@dataclass(frozen=True)
class Lines:
    """What the server says around its openers."""

    sample: str
    credit_format: str
    good_morning: str
    episode_greeting: str
    episode_title: str
    transitions: dict[str, str]
    farewells: dict[str, str]

    def credit(self, source: str) -> str | None:
        return self.credit_format.format(source=source) if source else None

    def transition(self, before: str | None, after: str | None, *, last: bool) -> str:
        mood = (
            "to_grave" if after == Tone.GRAVE != before else "from_grave" if before == Tone.GRAVE != after else "even"
        )
        return self.transitions[f"{mood}_last" if last else mood]

    def farewell(self, last_tone: str | None) -> str:
        return self.farewells["sober" if last_tone in (Tone.GRAVE, Tone.BAD) else "plain"]

    def fixed(self) -> list[str]:
        return [self.good_morning, *self.transitions.values(), *self.farewells.values()]


def folder_for(lang: str) -> Path:
    return Path(__file__).with_name(check_language(lang))


@cache
def lines_for(lang: str) -> Lines:
    return Lines(**tomllib.loads((folder_for(lang) / "data/lines.toml").read_text(encoding="utf-8")))
