"""Summaries by a language's grammar."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from model_server.languages.protocol import Language
from model_server.news.story import Story
from model_server.vocabulary import Mood, Remark


@dataclass
class RulesWriter:
    language: Language
    name: str = "rules"

    def summaries(self, story: Story, mood: Mood) -> Iterator[str]:
        return self.language.retell(story, mood)

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        yield from ()
