"""What a language must supply. Its folder puts the parts together in `language.py`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Protocol

from model_server.languages import check_language
from model_server.languages.grounds import Grounds
from model_server.languages.lexicon import Lexicon
from model_server.languages.vectors import Similarity, WordVectors
from model_server.news.story import Story
from model_server.vocabulary import Act, Alert, Emotion, Mood, Question, Remark, Tone

_USUAL_EMOTIONS = {Tone.GRAVE: Emotion.SADNESS, Tone.BAD: Emotion.SADNESS, Tone.GLAD: Emotion.HAPPINESS}


class Text(Protocol):
    def is_own(self, text: str) -> bool: ...

    def words_of(self, text: str) -> tuple[str, ...]: ...

    def join(self, words: Iterable[str]) -> str: ...

    def lemmas(self, text: str) -> list[str]:
        """Dictionary forms, without marks and numbers."""

    def content_lemmas(self, text: str) -> list[str]: ...

    def terms(self, text: str) -> frozenset[str]:
        """Every word and short phrase, as written and in dictionary form."""

    def close(self, sentence: str) -> str:
        """With the final mark that the voice needs."""


class ToneWords(Protocol):
    def clues(self, title: str, text: str) -> frozenset[str]: ...

    def is_sensitive(self, story: Story) -> bool: ...

    def is_not_news(self, story: Story) -> bool: ...

    def reads_as_report(self, story: Story) -> bool: ...

    def is_grave(self, story: Story) -> bool: ...

    def is_dark(self, story: Story) -> bool: ...

    def is_pretend(self, title: str) -> bool: ...

    def is_unwelcome(self, title: str) -> bool: ...

    def is_welcome(self, title: str) -> bool: ...


class Alerts(Protocol):
    def alert_in(self, title: str) -> Alert | None: ...

    def alert_fault(self, title: str, alert: Alert, summary: str) -> str | None: ...

    def lifts(self, lifting: str, warning: str) -> bool: ...

    def is_same_alert(self, one: str, other: str) -> bool: ...

    def is_only_a_date(self, published: datetime) -> bool: ...

    def stamp(self, summary: str, published: datetime | None) -> str: ...


class Events(Protocol):
    def grams(self, title: str) -> set[str]:
        """What two headlines of one event would share."""

    def differ(self, one: str, other: str, is_update: bool) -> bool:
        """Whether alike headlines are two events. In an update, the figures may change."""


class Guard(Protocol):
    """Each check names the fault, or gives None."""

    def summary_fault(self, story: Story, summary: str, similarity: Similarity) -> str | None: ...

    def remark_fault(
        self, story: Story, summary: str, tone: Tone, remark: str, similarity: Similarity
    ) -> str | None: ...

    def reply_fault(self, story: Story, tone: Tone, reply: str, similarity: Similarity) -> str | None: ...

    def is_cheerful(self, remark: str) -> bool: ...


class Questions(Protocol):
    def question_in(self, utterance: str) -> Question | None: ...

    def answer(self, question: Question, story: Story, said: Collection[str]) -> str | None:
        """None if the story does not say. `said` is what the listener has been told of it."""


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    lexicon: Lexicon
    text: Text
    tone: ToneWords
    alerts: Alerts
    events: Events
    guard: Guard
    questions: Questions
    retell: Callable[[Story, Mood], Iterator[str]]
    settle_days: Callable[[str, datetime | None], str]
    grounds: Callable[[Story, str], Grounds]
    vectors: Callable[[], WordVectors]

    def act_of(self, remark: str) -> Act:
        if remark.endswith(self.lexicon.words("remarks.question_endings")):
            return Act.QUESTION
        return Act.URGING if self.lexicon.mentions(remark, "remarks.urgings") else Act.IMPRESSION

    def remark(self, text: str, tone: Tone, by: str) -> Remark:
        """Labels a remark that came with no act or emotion."""
        sober = Emotion.SADNESS if tone is Tone.GRAVE else Emotion.OTHER
        return Remark(text, self.act_of(text), Emotion.HAPPINESS if self.guard.is_cheerful(text) else sober, by)

    def general_remarks(self, mood: Mood, by: str) -> list[Remark]:
        """They presuppose nothing but a tone."""
        lists = [name for name in ("any", mood.topic) if name in self.lexicon.table("remarks")[mood.tone]]
        texts = [text for name in lists for text in self.lexicon.words(f"remarks.{mood.tone}.{name}")]
        return [Remark(text, self.act_of(text), _USUAL_EMOTIONS.get(mood.tone, Emotion.OTHER), by) for text in texts]


def language_for(lang: str) -> Language:
    language: Language = import_module(f"model_server.languages.{check_language(lang)}.language").LANGUAGE
    return language
