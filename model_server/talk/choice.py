"""Which story a listener hears next."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import chain, takewhile

from model_server.vocabulary import DARK, Alert, Tone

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
    # It was already in its feed when the feed was added.
    is_backlog: bool = False


@dataclass(frozen=True)
class History:
    events: frozenset[str] = frozenset()
    remarks: frozenset[str] = frozenset()
    # Of the last two stories heard.
    tones: tuple[Tone, ...] = ()
    # Events that a notification has promised.
    announced: frozenset[str] = frozenset()
    # Topics, and DARK.
    dislikes: frozenset[str] = frozenset()

    def having(self, events: frozenset[str]) -> "History":
        return replace(self, events=self.events | events)


# Each event's newest report, which has its latest figures. Warnings come first, and then what matters most.
Ranking = Mapping[str, Offer]


def rank(offers: Iterable[Offer], now: datetime) -> Ranking:
    events: dict[str, list[Offer]] = defaultdict(list)
    for offer in offers:
        events[offer.event].append(offer)
    newest = [max(reports, key=lambda offer: (offer.published, offer.story_id)) for reports in events.values()]
    newest.sort(key=lambda offer: (offer.alert is not Alert.WARNING, -importance(events[offer.event], now)))
    return {offer.event: offer for offer in newest}


def choose(ranking: Ranking, history: History, topics: Collection[str] = ()) -> Offer | None:
    def is_wanted(offer: Offer) -> bool:
        if offer.event in history.events or (topics and offer.topic not in topics):
            return False
        is_too_dark = DARK in history.dislikes and offer.tone in (Tone.GRAVE, Tone.BAD)
        # A warning is for everyone, and a topic that is asked for is not disliked just now.
        return bool(offer.alert) or not (is_too_dark or (offer.topic in history.dislikes and not topics))

    warnings = takewhile(lambda offer: offer.alert is Alert.WARNING, ranking.values())
    promised = (ranking[event] for event in history.announced if event in ranking)
    is_weary = history.tones == (Tone.GRAVE, Tone.GRAVE)
    lighter = (offer for offer in ranking.values() if offer.tone is not Tone.GRAVE) if is_weary else ()
    in_order = chain(warnings, sorted(promised, key=lambda offer: offer.published)[::-1], lighter, ranking.values())
    return next(filter(is_wanted, in_order), None)


def importance(reports: Collection[Offer], now: datetime) -> float:
    age = max(now - max(report.published for report in reports), timedelta())
    prominence = 1 / (1 + min(report.position for report in reports) / 3)
    outlets = len({report.source for report in reports})
    return math.pow(0.5, age / _HALF_LIFE) + _POSITION_WEIGHT * prominence + _OUTLET_WEIGHT * math.log2(outlets)
