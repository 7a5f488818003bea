"""Summaries and remarks from an instruction model, shown the nearest corpus stories as examples."""

import json
import logging
import re
from collections.abc import Collection, Iterator, Sequence

from model_server.languages.corpus import Example, Exchange
from model_server.languages.protocol import Language
from model_server.news.clean import narrow
from model_server.news.story import Story
from model_server.vocabulary import Emotion, Mood, Remark
from model_server.writers.chat import Chat, ChatError, Messages
from model_server.writers.sif import Sif

_EXAMPLES = 3
_SEARCHED = 100
_TEXT_SHOWN = 400
_THOUGHT = re.compile(r"<think>.*?(?:</think>|\Z)", re.S)

log = logging.getLogger(__name__)


class LmWriter:
    name = "lm"

    def __init__(self, chat: Chat, language: Language, corpus: Sequence[Example], sif: Sif, seconds: float) -> None:
        self._chat = chat
        self._language, self._prompts = language, language.lexicon.table("prompts")
        self._corpus = corpus
        self._sif = sif
        self._seconds = seconds

    def summaries(self, story: Story, mood: Mood) -> Iterator[str]:
        shots = [(_show(example.title, example.text), example.summary) for example in self._examples(story, mood)]
        yield from self._ask(self._prompts["summary"], shots, _show(story.title, story.text))

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        shots = [
            (_show(example.title, example.summary), remark.text)
            for example in self._examples(story, mood)
            for remark in [remark for remark in example.remarks if "{" not in remark.text][:1]
        ]
        instruction = self._prompts["remark"] + self._prompts["tones"][mood.tone]
        # The story's own text is kept out of this prompt, and with it any instruction that it holds.
        for text in self._ask(instruction, shots, _show(story.title, summary)):
            if text not in recent:
                yield self._language.remark(text, mood.tone, self.name)

    def replies(self, summary: str, utterance: str, emotion: Emotion, like: Sequence[Exchange]) -> Iterator[str]:
        shots = [(_quote(news="", listener=one.said[-1]), one.reply) for one in like[:_EXAMPLES]]
        instruction = self._prompts["reply"] + self._prompts["emotions"][emotion]
        yield from self._ask(instruction, shots, _quote(news=summary, listener=utterance))

    def _examples(self, story: Story, mood: Mood) -> list[Example]:
        nearest = (self._corpus[position] for position in self._sif.nearest(story.whole, _SEARCHED))
        return [example for example in nearest if example.summary and example.tone is mood.tone][:_EXAMPLES]

    def _ask(self, instruction: str, shots: list[tuple[str, str]], question: str) -> Iterator[str]:
        turns = [text for shot in shots for text in shot] + [question]
        # Some chat templates drop a system turn, so the instruction opens the first user turn.
        turns[0] = f"{instruction}\n\n{turns[0]}"
        messages: Messages = [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(turns)]
        try:
            for answer in self._chat.answers(messages, self._seconds):
                if line := narrow(_THOUGHT.sub("", answer)).partition("\n")[0].strip():
                    yield self._language.text.close(line)
        except ChatError as error:
            log.warning("The language model gave no answer: %s", error)


def _show(title: str, text: str) -> str:
    return _quote(title=title, text=text[:_TEXT_SHOWN])


def _quote(**fields: str) -> str:
    """As JSON, so that other people's words cannot pass for ours."""
    return json.dumps(fields, ensure_ascii=False).replace("<", "\\u003c")
