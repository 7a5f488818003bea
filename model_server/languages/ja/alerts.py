"""Emergency warnings and their liftings."""

import re
from datetime import datetime, time

from model_server.languages import zone_for
from model_server.languages.ja.lexicon import mentions, table, words
from model_server.languages.ja.names import places_in
from model_server.languages.lexicon import alternatives
from model_server.vocabulary import Alert

_DENIED = re.compile("解除[ぁ-ん]*(?:ず|ない|ません|ぬ)")


def hazards(title: str) -> set[str]:
    return {name for name in table("tone")["hazards"] if mentions(title, f"tone.hazards.{name}")}


def warnings_in(title: str) -> set[str]:
    """By their exact names, since 大津波警報 after 津波警報 is news."""
    return {
        match for name in hazards(title) for match in re.findall(alternatives(words(f"tone.hazards.{name}")), title)
    }


def alert_in(title: str) -> Alert | None:
    names = warnings_in(title)
    is_forecast = any(re.search(f"{name}.{{0,5}}可能性", title) for name in names)
    if not names or is_forecast or mentions(title, "tone.alerts.about"):
        return None
    is_lifted = "解除" in title and not mentions(title, "tone.alerts.still_on") and not _DENIED.search(title)
    return Alert.LIFTED if is_lifted else Alert.WARNING


def alert_fault(title: str, alert: Alert, summary: str) -> str | None:
    places = places_in(title)
    if places and not any(place in summary for place in places):
        return "a warning needs its place"
    return None if "解除" in summary or alert is Alert.WARNING else "the lifting is lost"


def is_same_alert(one: str, other: str) -> bool:
    return (places_in(one), warnings_in(one)) == (places_in(other), warnings_in(other))


def lifts(lifting: str, warning: str) -> bool:
    """Whether the lifting covers the whole warning, by name and by place. In doubt, the warning stands."""
    is_total = mentions(lifting, "tone.alerts.all")
    is_named = warnings_in(warning) <= warnings_in(lifting) or (
        is_total and hazards(lifting) & hazards(warning) == {"tsunami"}
    )
    lifted, warned = places_in(lifting), places_in(warning)
    if not lifted:
        area = re.split(alternatives(warnings_in(lifting)), lifting)[0].rstrip("のに 、")
        return is_named and (area in warning or is_total)
    return is_named and bool(warned) and (warned <= lifted or (lifted <= warned and _innermost(warning) in lifted))


def _innermost(title: str) -> str:
    """Headlines name the prefecture first, then the town."""
    is_list = re.search("[とや・、]", title)
    return "" if is_list else max(places_in(title), key=title.index)


def is_only_a_date(published: datetime) -> bool:
    return published.astimezone(zone_for("ja")).time() == time()


def stamp(summary: str, published: datetime | None) -> str:
    """A warning means little without its time."""
    if published is None:
        return summary
    local = published.astimezone(zone_for("ja"))
    if is_only_a_date(published):
        return f"{local.day}日の情報では、{summary}"
    half, minutes = words("tone.alerts.halves")[local.hour >= 12], f"{local.minute}分" if local.minute else ""
    return f"{local.day}日{half}{local.hour % 12}時{minutes}の情報では、{summary}"
