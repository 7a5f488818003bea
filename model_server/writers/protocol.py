from collections.abc import Collection, Iterable
from typing import Protocol

from model_server.news.story import Story
from model_server.vocabulary import Mood, Remark


class Writer(Protocol):
    """Proposes text, best first. A writer with nothing to offer yields nothing."""

    name: str

    def summaries(self, story: Story, mood: Mood) -> Iterable[str]: ...

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterable[Remark]: ...
