"""Emergency warnings and their liftings."""

from datetime import datetime, time

from model_server.languages.en.lexicon import words
from model_server.languages.en.names import names_in
from model_server.languages.en.text import has, terms
from model_server.vocabulary import Alert


def _warnings(title: str) -> frozenset[str]:
    return terms(title).intersection(words("tone.alerts.names"))


def alert_in(title: str) -> Alert | None:
    if not _warnings(title) or has(title, "tone.alerts.about"):
        return None
    return (
        Alert.LIFTED if has(title, "tone.alerts.lifted") and not has(title, "tone.alerts.still_on") else Alert.WARNING
    )


def alert_fault(title: str, alert: Alert, summary: str) -> str | None:
    if (places := names_in(title)) and places.isdisjoint(terms(summary)):
        return "a warning needs its place"
    return None if alert is Alert.WARNING or has(summary, "tone.alerts.lifted") else "the lifting is lost"


def is_same_alert(one: str, other: str) -> bool:
    return (names_in(one), _warnings(one)) == (names_in(other), _warnings(other))


def lifts(lifting: str, warning: str) -> bool:
    """In doubt, the warning stands."""
    lifted, warned = names_in(lifting), names_in(warning)
    return _warnings(warning) <= _warnings(lifting) and warned <= lifted and bool(warned) == bool(lifted)


def is_only_a_date(published: datetime) -> bool:
    return published.time() == time()


def stamp(summary: str, published: datetime | None) -> str:
    if published is None:
        return summary
    clock = (
        f"{published.hour % 12 or 12}:{published:%M} {'p.m.' if published.hour >= 12 else 'a.m.'} {published:%Z} on "
    )
    return f"{summary} That was as of {'' if is_only_a_date(published) else clock}{published:%B} {published.day}."
