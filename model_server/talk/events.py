"""Groups reports of one event, so that it is told once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from model_server.languages.ja.alerts import warnings_in
from model_server.languages.ja.lexicon import table, word_set
from model_server.languages.ja.meaning.concepts import keys
from model_server.languages.ja.names import places_in
from model_server.languages.ja.tokens import NUMBER, bigrams, tokenize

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


def find_event(report: Report, known: Iterable[Report]) -> str | None:
    alike = [(likeness, other) for other in known if (likeness := _jaccard(report.title, other.title)) >= _SAME_EVENT]
    ranked = sorted(alike, key=lambda pair: -pair[0])
    return next((other.event for _, other in ranked if not _differ(report, other)), None)


def _jaccard(one: str, other: str) -> float:
    first, second = bigrams(one), bigrams(other)
    return len(first & second) / max(1, len(first | second))


def _differ(one: Report, other: Report) -> bool:
    """Alike words can still be two events: another name, the opposite outcome, or the next day's figure."""
    if one.alert or other.alert:
        here, there = places_in(one.title), places_in(other.title)
        is_late = abs(one.published - other.published) >= _SAME_ALERT
        return is_late or (one.alert, here, warnings_in(one.title)) != (other.alert, there, warnings_in(other.title))
    first, second = keys(one.title), keys(other.title)
    pairs = [*table("meaning")["opposites"].items(), ("stop", "begin")]
    is_opposite = any({a, b} & first and {a, b} & second and not {a, b} & first & second for a, b in pairs)
    is_update = abs(one.published - other.published) < _SAME_FIGURES
    sides = [
        (_names(one.title), _names(other.title)),
        (_figures(one.title, is_update), _figures(other.title, is_update)),
    ]
    return is_opposite or any(ours - theirs and theirs - ours for ours, theirs in sides)


def _names(title: str) -> set[str]:
    classes = word_set(*(f"names.classes.{name}" for name in table("names")["classes"]))
    names = (token for token in tokenize(title) if token.is_a("名詞-固有名詞") or token.text in classes)
    return {token.text for token in names if len(token.text) > 1}


def _figures(title: str, is_update: bool) -> set[str]:
    """Within hours a new figure is an update, unless it is another quake's."""
    return set(re.findall(r"震度\d[強弱]?" if is_update else NUMBER, title))
