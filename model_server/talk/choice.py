"""Which story a listener hears next."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from model_server.vocabulary import Alert, Tone

REMARK_MEMORY = 50
_HALF_LIFE = timedelta(hours=10)
_POSITION_WEIGHT = 0.5
_OUTLET_WEIGHT = 0.6


@dataclass(frozen=True)
class Offer:
    story_id: int
    event: str
    source: str
    published: datetime
    position: int
    tone: Tone
    topic: str
    alert: Alert | None = None


@dataclass(frozen=True)
class History:
    events: frozenset[str] = frozenset()
    remarks: frozenset[str] = frozenset()
    # Of the last two stories heard.
    tones: tuple[Tone, ...] = ()
    # Events that a notification has promised.
    announced: frozenset[str] = frozenset()


def choose(offers: Iterable[Offer], history: History, now: datetime, topics: Collection[str] = ()) -> Offer | None:
    events: dict[str, list[Offer]] = defaultdict(list)
    for offer in offers:
        if offer.event not in history.events:
            events[offer.event].append(offer)
    weary = history.tones == (Tone.GRAVE, Tone.GRAVE)

    def priority(offer: Offer) -> tuple[bool, bool, bool, float]:
        return (
            offer.alert is Alert.WARNING,
            offer.event in history.announced,
            not (weary and offer.tone is Tone.GRAVE),
            importance(events[offer.event], now),
        )

    # The newest report of an event has its latest figures.
    newest = (max(reports, key=lambda offer: (offer.published, offer.story_id)) for reports in events.values())
    return max((offer for offer in newest if not topics or offer.topic in topics), key=priority, default=None)


def importance(reports: Collection[Offer], now: datetime) -> float:
    age = max(now - max(report.published for report in reports), timedelta())
    prominence = 1 / (1 + min(report.position for report in reports) / 3)
    outlets = len({report.source for report in reports})
    return math.pow(0.5, age / _HALF_LIFE) + _POSITION_WEIGHT * prominence + _OUTLET_WEIGHT * math.log2(outlets)
