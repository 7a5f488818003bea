"""Builds a language's reply models from its exchanges."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from model_server.languages.corpus import Exchange, load_moves
from model_server.neural.batches import Example, Vocabulary
from model_server.neural.encoder import Encoder
from model_server.neural.fitting import Plan, fit
from model_server.neural.model import Seq2Seq, Shape
from model_server.neural.weights import best_device
from model_server.replies.embeddings import save_embeddings
from model_server.replies.ensemble import RANKERS, generator_source, sif_embedder
from model_server.talk.knowledge import Knowledge
from model_server.training.paper import is_held_out
from model_server.training.rankers import train_rankers, word_vectors

PLAN = Plan(epochs=14, batch_size=32, learning_rate=0.004)
# The paper's sizes. Without copying, none of the listener's words can pass through.
_GENERATOR = Shape(embedding=100, hidden=220, layers=1, dropout=0.2)
_PRIOR = Shape(embedding=64, hidden=128, layers=1, dropout=0.2)
_VOCABULARY = 4000


def train_replies(known: Knowledge, exchanges: Sequence[Exchange], plan: Plan, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = list(dict.fromkeys([*load_moves(known.language.code), *(exchange.reply for exchange in exchanges)]))
    save_embeddings(Encoder(), texts, folder / "embeddings.safetensors")
    pairs = [(said, exchange.reply) for exchange in exchanges for said in exchange.said]
    for name, matcher in zip(RANKERS, train_rankers(known.language, pairs, plan.seed), strict=True):
        matcher.save(folder / f"{name}.safetensors")

    words_of, retrieved = known.language.text.words_of, _retrieved(known, exchanges)

    def lesson(one: Exchange) -> Example:
        source = generator_source(one.emotion, words_of(random.choice(one.said)), words_of(retrieved[one]))
        return Example(source, words_of(one.reply))

    _train(known, _GENERATOR, lesson, exchanges, plan, folder / "generator.safetensors")
    _train(known, _PRIOR, lambda one: Example((), words_of(one.reply)), exchanges, plan, folder / "prior.safetensors")


def _retrieved(known: Knowledge, exchanges: Sequence[Exchange]) -> dict[Exchange, str]:
    """For each exchange, the reply of the nearest other one with its emotion."""
    found: dict[Exchange, str] = {}
    for emotion in {exchange.emotion for exchange in exchanges}:
        own = [exchange for exchange in exchanges if exchange.emotion is emotion]
        vectors = sif_embedder(known)([" ".join(exchange.said) for exchange in own])
        nearest = (vectors @ vectors.T - 2 * np.eye(len(own))).argmax(1)
        found |= {exchange: own[other].reply for exchange, other in zip(own, nearest, strict=True)}
    return found


def _train(
    known: Knowledge,
    shape: Shape,
    lesson: Callable[[Exchange], Example],
    exchanges: Sequence[Exchange],
    plan: Plan,
    path: Path,
) -> None:
    random.seed(plan.seed)
    torch.manual_seed(plan.seed)
    training = [one for one in exchanges if not is_held_out(one.said[0], "stopping")]
    held_out = [lesson(one) for one in exchanges if is_held_out(one.said[0], "stopping")]
    vocabulary = Vocabulary.of(
        (text for one in map(lesson, training) for text in (one.source, one.target)), _VOCABULARY
    )
    model = Seq2Seq(shape, vocabulary)
    model.embed.weight.data = word_vectors(known.language, vocabulary, shape.embedding)
    fit(model.to(best_device()), lambda: [lesson(one) for one in training], held_out, plan, path)
