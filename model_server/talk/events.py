"""Groups reports of one event, so that it is told once."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from model_server.languages.protocol import Language

EVENT_WINDOW = timedelta(hours=48)
_SAME_EVENT = 0.4
# A warning issued again after this long is new, and is told again.
_SAME_ALERT = timedelta(hours=1)
_SAME_FIGURES = timedelta(hours=12)


@dataclass(frozen=True)
class Report:
    event: str
    title: str
    alert: str | None
    published: datetime


def find_event(language: Language, report: Report, known: Iterable[Report]) -> str | None:
    own = language.events.grams(report.title)
    scored = ((_jaccard(own, language.events.grams(other.title)), other) for other in known)
    alike = sorted((pair for pair in scored if pair[0] >= _SAME_EVENT), key=lambda pair: -pair[0])
    return next((other.event for _, other in alike if not _differ(language, report, other)), None)


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(1, len(first | second))


def _differ(language: Language, one: Report, other: Report) -> bool:
    apart = abs(one.published - other.published)
    if one.alert or other.alert:
        is_same = one.alert == other.alert and language.alerts.is_same_alert(one.title, other.title)
        return apart >= _SAME_ALERT or not is_same
    return language.events.differ(one.title, other.title, apart < _SAME_FIGURES)
