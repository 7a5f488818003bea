"""Groups reports of one event, so that it is told once."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from model_server.languages.ja.alerts import warnings_in
from model_server.languages.ja.lexicon import table
from model_server.languages.ja.meaning.concepts import keys
from model_server.languages.ja.names import places_in
from model_server.languages.ja.tokens import bigrams

EVENT_WINDOW = timedelta(hours=48)
_SAME_EVENT = 0.4
# A warning issued again after this long is new, and is told again.
_SAME_ALERT = timedelta(hours=1)


@dataclass(frozen=True)
class Report:
    event: str
    title: str
    alert: str | None
    published: datetime


def find_event(report: Report, known: Iterable[Report]) -> str | None:
    alike = [(likeness, other) for other in known if (likeness := _jaccard(report.title, other.title)) >= _SAME_EVENT]
    ranked = sorted(alike, key=lambda pair: -pair[0])
    return next((other.event for _, other in ranked if not _differ(report, other)), None)


def _jaccard(one: str, other: str) -> float:
    first, second = bigrams(one), bigrams(other)
    return len(first & second) / max(1, len(first | second))


def _differ(one: Report, other: Report) -> bool:
    """Alike words can still be two events: another town, or the opposite outcome."""
    here, there = places_in(one.title), places_in(other.title)
    if one.alert or other.alert:
        is_late = abs(one.published - other.published) >= _SAME_ALERT
        return is_late or (one.alert, here, warnings_in(one.title)) != (other.alert, there, warnings_in(other.title))
    first, second = keys(one.title), keys(other.title)
    pairs = [*table("meaning")["opposites"].items(), ("stop", "begin")]
    is_opposite = any({a, b} & first and {a, b} & second and not {a, b} & first & second for a, b in pairs)
    return is_opposite or bool(here - there and there - here)
