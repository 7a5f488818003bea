"""The labels that every part shares."""

from dataclasses import dataclass
from enum import StrEnum


class Tone(StrEnum):
    GRAVE = "grave"
    BAD = "bad"
    CONTESTED = "contested"
    NEUTRAL = "neutral"
    GLAD = "glad"


class Emotion(StrEnum):
    LIKE = "like"
    HAPPINESS = "happiness"
    SADNESS = "sadness"
    ANGER = "anger"
    DISGUST = "disgust"
    OTHER = "other"


class Act(StrEnum):
    IMPRESSION = "impression"
    URGING = "urging"
    QUESTION = "question"


class Flag(StrEnum):
    SENSITIVE = "sensitive"
    NOT_NEWS = "notnews"


class Alert(StrEnum):
    WARNING = "warning"
    LIFTED = "lifted"


class Asked(StrEnum):
    MORE = "more"
    WHERE = "where"
    WHEN = "when"
    WHO = "who"
    HOW_MANY = "how_many"
    WHY = "why"
    SAYS_WHO = "says_who"
    WHAT = "what"
    WHETHER = "whether"


# Besides topics, a listener can dislike grave and bad news as a whole.
DARK = "dark"
CHEERFUL = frozenset({Emotion.LIKE, Emotion.HAPPINESS})

TOPICS = (
    "politics", "world", "economy", "business", "crime", "courts", "accident", "disaster", "weather", "health",
    "science", "technology", "environment", "education", "sports", "culture", "entertainment", "local", "animals",
    "food", "travel", "society",
)  # fmt: skip


@dataclass(frozen=True)
class Mood:
    """What kind of story this is. It is settled before anything is written."""

    tone: Tone
    topic: str
    flag: Flag | None = None
    alert: Alert | None = None


@dataclass(frozen=True)
class Summary:
    text: str
    by: str


@dataclass(frozen=True)
class Remark:
    text: str
    act: Act
    emotion: Emotion
    by: str


@dataclass(frozen=True)
class StockRemark:
    text: str
    act: Act
    emotion: Emotion
    # What it presupposes: one word from each group.
    needs: tuple[tuple[str, ...], ...]
    unless: tuple[str, ...]
    when: str | None


@dataclass(frozen=True)
class Question:
    asked: Asked
    text: str


@dataclass(frozen=True)
class Reply:
    text: str
    emotion: Emotion
    by: str
    # It may hold the listener's own words, so it must not be recorded.
    is_private: bool = False
