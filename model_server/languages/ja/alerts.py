"""Emergency warnings and their liftings."""

import re
from datetime import datetime, time

from model_server.languages import ZONES
from model_server.languages.ja.lexicon import alternatives, mentions, table, words
from model_server.languages.ja.names import places_in
from model_server.vocabulary import Alert


def hazards(title: str) -> set[str]:
    return {name for name in table("tone")["hazards"] if mentions(title, f"tone.hazards.{name}")}


def warnings_in(title: str) -> set[str]:
    """By their exact names, since 大津波警報 after 津波警報 is news."""
    return {
        match for name in hazards(title) for match in re.findall(alternatives(words(f"tone.hazards.{name}")), title)
    }


def alert_in(title: str) -> Alert | None:
    if not hazards(title) or mentions(title, "tone.alerts.about"):
        return None
    is_lifted = mentions(title, "tone.alerts.lifted") and not mentions(title, "tone.alerts.still_on")
    return Alert.LIFTED if is_lifted else Alert.WARNING


def lifts(lifting: str, warning: str) -> bool:
    """Whether the lifting covers the whole warning. One that names no place covers every place."""
    lifted, warned = places_in(lifting), places_in(warning)
    covers = not lifted or bool(warned and (warned <= lifted or (lifted <= warned and _innermost(warning) in lifted)))
    return bool(hazards(lifting) & hazards(warning)) and covers


def _innermost(title: str) -> str:
    """Headlines name the prefecture first, then the town."""
    is_list = re.search("[とや・、]", title)
    return "" if is_list else max(places_in(title), key=title.index)


def stamp(summary: str, published: datetime | None) -> str:
    """A warning means little without its time."""
    if published is None:
        return summary
    local = published.astimezone(ZONES["ja"])
    # Midnight to the second is a date with no time.
    if local.time() == time():
        return f"{local.day}日の情報では、{summary}"
    half, minutes = words("tone.alerts.halves")[local.hour >= 12], f"{local.minute}分" if local.minute else ""
    return f"{local.day}日{half}{local.hour % 12}時{minutes}の情報では、{summary}"
