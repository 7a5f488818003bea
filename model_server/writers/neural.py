"""The `neural` writer: the shipped Joint model, or one of the paper's systems that the owner has trained."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from model_server.languages import folder_for
from model_server.languages.ja.language import LANGUAGE
from model_server.languages.ja.meaning.form import statement_of
from model_server.languages.ja.text import words_of
from model_server.languages.ja.tidy import without_asides
from model_server.languages.ja.tokens import tokenize
from model_server.neural.batches import Example
from model_server.neural.beam import beam_search
from model_server.neural.encoder import Encoder
from model_server.neural.weights import load_model
from model_server.news.clean import sentences
from model_server.news.story import Story
from model_server.vocabulary import Act, Emotion, Mood, Remark, Tone
from model_server.writers.systems import LONGEST_SOURCE, System

SHIPPED = folder_for("ja") / "data/neural.safetensors"
ACTS = tuple(f"<{act}>" for act in Act)
_LONGEST_SUMMARY, _LONGEST_REMARK = 50, 28
_SUMMARY_BEAM, _REMARK_BEAM = 4, 6
_EMOTIONS = {Tone.GRAVE: Emotion.SADNESS, Tone.GLAD: Emotion.HAPPINESS}


def post_of(title: str, text: str) -> str:
    return f"{title} {''.join(sentences(text)[:1])}".strip()


def source_of(title: str, text: str) -> tuple[str, ...]:
    """A headline's spaces carry its grammar, so they become a word."""
    return words_of(post_of(f"{title}。", text).replace(" ", "|"))[:LONGEST_SOURCE]


def controls(act: Act, emotion: Emotion) -> tuple[str, str]:
    """They stand between the summary and the remark."""
    return f"<{act}>", f"<{emotion}>"


class NeuralWriter:
    name = "neural"

    def __init__(self, encoder: Encoder, weights: Path) -> None:
        self._encoder = encoder
        self._model = load_model(weights)

    def _example(self, story: Story, written: tuple[str, ...] = ()) -> Example:
        source = source_of(story.title, story.text)
        return Example(source, written, self._encoder.features(source))

    def summaries(self, story: Story, mood: Mood) -> Iterator[str]:
        for hypothesis in beam_search(self._model, [self._example(story)], _LONGEST_SUMMARY, _SUMMARY_BEAM, ACTS)[0]:
            if _keeps_to(story, summary := "".join(hypothesis.words)):
                yield summary

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        """Goes on from the summary that was chosen, whoever wrote it."""
        emotion = _EMOTIONS.get(mood.tone, Emotion.OTHER)
        examples = [self._example(story, (*words_of(summary), *controls(act, emotion))) for act in Act]
        found = [
            one for some in beam_search(self._model, examples, _LONGEST_REMARK, _REMARK_BEAM, ACTS) for one in some
        ]
        for hypothesis in sorted(found, key=lambda one: -one.log_probability / len(one.words)):
            if (text := "".join(hypothesis.words)) not in recent:
                yield LANGUAGE.remark(text, mood.tone, self.name)


def _keeps_to(story: Story, summary: str) -> bool:
    """A model this small can string the story's words into nonsense that the guard passes.

    So it may only add grammar to a whole headline or first sentence, leaving out and moving nothing.
    """
    told = _stems(statement_of(summary) or "")
    return any(told == _stems(without_asides(text)) for text in (story.title, *sentences(story.text)[:1]))


def _stems(text: str) -> list[str]:
    return [token.lemma for token in tokenize(text) if token.is_content or token.text == "%"]


class SystemWriter:
    name = "neural"

    def __init__(self, system: System) -> None:
        self._utter = lru_cache(maxsize=1)(lambda story: system.utter([post_of(story.title, story.text)])[0])

    def summaries(self, story: Story, mood: Mood) -> Iterator[str]:
        yield from (summary for summary in self._utter(story).summaries if _keeps_to(story, summary))

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        for text in self._utter(story).remarks:
            if text not in recent:
                yield LANGUAGE.remark(text, mood.tone, self.name)
