"""All that depends on a language. This module holds only the light part, which requests may use."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

from model_server.errors import KikkakeError
from model_server.vocabulary import Tone

# A language is a folder with these lines in it.
_LINES = "data/lines.toml"
LANGUAGES = tuple(sorted((path.parents[1].name for path in Path(__file__).parent.glob(f"*/{_LINES}")), reverse=True))


def check_language(lang: str) -> str:
    if lang not in LANGUAGES:
        raise KikkakeError(f"the language {lang!r} is not supported; choose from {', '.join(LANGUAGES)}")
    return lang


@dataclass(frozen=True)
class Lines:
    """What the server says around its openers, and the language's defaults."""

    locale: str
    zone: str
    voice: str
    sample: str
    credit_format: str
    good_morning: str
    episode_greeting: str
    episode_title: str
    transitions: dict[str, str]
    farewells: dict[str, str]
    # Replies that need no model: by tone, and for a listener in distress.
    prepared: dict[str, str]
    care: dict[str, str]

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
        groups = (self.transitions, self.farewells, self.prepared, self.care)
        return [self.good_morning, *(line for group in groups for line in group.values())]


def folder_for(lang: str) -> Path:
    return Path(__file__).with_name(check_language(lang))


@cache
def lines_for(lang: str) -> Lines:
    return Lines(**tomllib.loads((folder_for(lang) / _LINES).read_text(encoding="utf-8")))


def zone_for(lang: str) -> ZoneInfo:
    return ZoneInfo(lines_for(lang).zone)
