"""The skill's own lines, from `lines/<language>.toml`."""

import tomllib
from functools import cache
from pathlib import Path

DEFAULT_LANGUAGE = "ja"

Prompts = dict[str, list[str]]


@cache
def prompts_for(lang: str) -> Prompts:
    path = Path(__file__).with_name("lines") / f"{lang}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def every_line(lang: str) -> list[str]:
    """The server voices these ahead, so that a whole turn is in one voice."""
    return [line for name, lines in prompts_for(lang).items() if name != "card_title" for line in lines]
