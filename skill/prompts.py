"""The skill's own lines and the commands that it knows, from `lines/` and `commands/`."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

DEFAULT_LANGUAGE = "ja"
_FOLDER = Path(__file__).parent

Prompts = dict[str, list[str]]


@cache
def _read(kind: str, lang: str) -> Prompts:
    return tomllib.loads((_FOLDER / kind / f"{lang}.toml").read_text(encoding="utf-8"))


def language_of(locale: str | None) -> str:
    """A skill event may come with no locale."""
    lang = (locale or "")[:2]
    return lang if lang.isalpha() and (_FOLDER / "lines" / f"{lang}.toml").exists() else DEFAULT_LANGUAGE


def prompts_for(lang: str) -> Prompts:
    return _read("lines", lang)


def every_line(lang: str) -> list[str]:
    """The server voices these ahead, so that a whole turn is in one voice."""
    return [line for name, lines in prompts_for(lang).items() if name != "card_title" for line in lines]


def bare(utterance: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", utterance).lower())


def command_in(lang: str, utterance: str) -> str | None:
    """The intent of a command that was caught as a free reply."""
    commands = {name: "|".join(map(bare, phrases)) for name, phrases in _read("commands", lang).items()}
    fillers, comments = commands.pop("fillers"), commands.pop("comments")
    said = bare(utterance)[:60]
    if re.search(f"(?:{comments})$", said):
        return None
    return next(
        (
            name
            for name, phrases in commands.items()
            if re.fullmatch(f"(?:{fillers})*(?:(?:{phrases})(?:{fillers})*){{1,3}}", said)
        ),
        None,
    )
