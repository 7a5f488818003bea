"""Builds the weights of the `neural` writer from the project's corpus. docs/neural.md is their model card."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from tqdm import tqdm

from model_server.languages.corpus import Example as CorpusStory
from model_server.languages.ja.text import words_of
from model_server.neural.batches import Example, Vocabulary, Words
from model_server.neural.encoder import Encoder
from model_server.neural.fitting import Plan, fit
from model_server.neural.model import Seq2Seq, Shape
from model_server.neural.weights import best_device
from model_server.news.story import Story
from model_server.talk.knowledge import Knowledge
from model_server.training.paper import is_held_out
from model_server.vocabulary import Act, Emotion, Mood
from model_server.writers.neural import controls, source_of
from model_server.writers.retrieval import RetrievalWriter

PLAN = Plan(epochs=22, batch_size=16, learning_rate=0.003, patience=3, hiding=0.15)
_WIDTH, _HIDDEN, _VOCABULARY = 160, 320, 6000
# The corpus has more remarks that suit a story than the story's own three.
_REMARKS_KNOWN, _REMARKS_SHOWN = 7, 3
_EMBEDDING_SPREAD, _LOGIT_SPREAD = 0.4, 0.08


@dataclass(frozen=True)
class _Lesson:
    source: Words
    features: torch.Tensor
    summary: Words
    remarks: list[Words]

    def example(self, remarks: Sequence[Words]) -> Example:
        return Example(self.source, [*self.summary, *(word for remark in remarks for word in remark)], self.features)

    def sample(self) -> Example:
        return self.example(random.sample(self.remarks, min(_REMARKS_SHOWN, len(self.remarks))))


def train_shipped(known: Knowledge, stories: Sequence[CorpusStory], plan: Plan, path: Path) -> None:
    encoder, retrieval = Encoder(), RetrievalWriter(known.language, known.corpus, known.sif)
    training: list[_Lesson] = []
    held_out: list[_Lesson] = []
    for story in tqdm([story for story in stories if story.summary], "encoding", leave=False, disable=None):
        lesson = _lesson(story, encoder, retrieval)
        (held_out if is_held_out(story.title, "stopping") else training).append(lesson)
    every_control = [controls(act, emotion) for act in Act for emotion in Emotion]
    texts = [text for lesson in training for text in (lesson.summary, *lesson.remarks)]
    vocabulary = Vocabulary.of([*texts, *every_control * len(training)], _VOCABULARY)
    torch.manual_seed(plan.seed)
    model = Seq2Seq(Shape(_WIDTH, _HIDDEN, layers=1, dropout=0.15, copies=True, features=encoder.size), vocabulary)
    with torch.no_grad():
        vectors = encoder.embeddings(vocabulary.words, _WIDTH)
        model.embed.weight.copy_(vectors * _EMBEDDING_SPREAD)
        model.logits.weight.copy_(vectors * _LOGIT_SPREAD)
    path.parent.mkdir(parents=True, exist_ok=True)
    examples = [lesson.example(lesson.remarks[:_REMARKS_SHOWN]) for lesson in held_out]
    fit(model.to(best_device()), lambda: [lesson.sample() for lesson in training], examples, plan, path)


def _lesson(story: CorpusStory, encoder: Encoder, retrieval: RetrievalWriter) -> _Lesson:
    source = source_of(story.title, story.text)
    fitting = retrieval.fitting(Story(story.id, story.title, story.text), Mood(story.tone, story.topic), story.summary)
    remarks: list[Words] = [(*controls(r.act, r.emotion), *words_of(r.text)) for r in islice(fitting, _REMARKS_KNOWN)]
    return _Lesson(source, encoder.features(source), words_of(story.summary), remarks)
