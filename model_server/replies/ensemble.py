"""The ensemble of Zhuang et al. (2017): candidates from an index and a generator, and one ranker over them."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from model_server.languages.corpus import Exchange, load_exchanges, load_moves
from model_server.languages.vectors import Embed
from model_server.neural.batches import Example
from model_server.neural.beam import diverse_beam_search, rerank_by_mmi
from model_server.neural.encoder import Encoder
from model_server.neural.matcher import load_matcher
from model_server.neural.weights import load_model
from model_server.replies.embeddings import Embeddings
from model_server.replies.features import Option, Scorer
from model_server.replies.index import InvertedIndex
from model_server.replies.moves import MoveJudge
from model_server.talk import linear
from model_server.talk.knowledge import Knowledge
from model_server.vocabulary import Emotion, Reply, Tone

RANKERS = ("ranker", "hard-ranker")
_GENERATED = 4
_LONGEST_REPLY = 30
_LONGEST_QUERY = 40
# Replies to these moves are nonsense when the move is misheard, as in a joke.
_PRESUMED_MOVES = ("praise", "want", "personal")
_SAME_POINT = 0.7


def shipped_folder(known: Knowledge) -> Path:
    return known.language.lexicon.folder / "replies"


def generator_source(emotion: Emotion, utterance: Sequence[str], retrieved: Sequence[str]) -> list[str]:
    return [f"<{emotion}>", *utterance[:_LONGEST_QUERY], "<retrieved>", *retrieved]


def sif_embedder(known: Knowledge) -> Embed:
    embed = lru_cache(maxsize=16_384)(known.sif.embed)
    return lambda texts: np.stack([embed(text) for text in texts])


class Ensemble:
    def __init__(self, known: Knowledge, stages: Collection[str], encoder: Encoder | None, folder: Path) -> None:
        self._text, self._folder = known.language.text, folder
        self.exchanges = load_exchanges(known.language.code)
        words = {
            number: [*self._text.lemmas(" ".join([*exchange.said, exchange.reply])), *exchange.about]
            for number, exchange in enumerate(self.exchanges)
        }
        self._indexes = {
            emotion: InvertedIndex({n: words[n] for n, one in enumerate(self.exchanges) if one.emotion is emotion})
            for emotion in Emotion
        }
        self.stages = {stage for stage in stages if encoder or stage != "encoder"}
        embedders = {"sif": sif_embedder(known)}
        if encoder and "encoder" in stages:
            embedders["encoder"] = Embeddings(encoder, self._file("embeddings"))
        self._moves = MoveJudge(self._text, embedders.get("encoder", embedders["sif"]), load_moves(known.language.code))
        matchers = {name: load_matcher(self._file(name)) for name in RANKERS if name in stages}
        self._prior = load_model(self._file("prior"))
        self._generator = load_model(self._file("generator")) if "generator" in stages else None
        self.scorer = Scorer(self._text, InvertedIndex(words).rarity, embedders, matchers, self._prior)

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}.safetensors"

    def replies(self, utterance: str, summary: str, tone: Tone, emotion: Emotion) -> list[Reply]:
        """Best first."""
        options = self.options(utterance, summary, tone, emotion)
        scores = self._scores(utterance, summary, options)
        if generated := self.generate(utterance, emotion, options[scores.index(max(scores))].text):
            options, scores = options + generated, scores + self._scores(utterance, summary, generated)
        ranked = sorted(zip(options, scores, strict=True), key=lambda pair: pair[1], reverse=True)
        return [Reply(option.text, emotion, "retrieval" if option.said else "neural") for option, _ in ranked]

    def _scores(self, utterance: str, summary: str, options: Sequence[Option]) -> list[tuple[bool, float]]:
        """A reply that presumes much comes last, unless the listener said nearly what it was written for."""
        weights = linear.shipped_weights(linear.key_of("reply", self.stages - {"generator"}))
        nearness = f"{'encoder' if 'encoder' in self.stages else 'sif'}, nearest post"
        return [
            (not option.presumes or row[nearness] >= _SAME_POINT, linear.score(weights, row))
            for option, row in zip(options, self.scorer.features(utterance, summary, options), strict=True)
        ]

    def options(self, utterance: str, summary: str, tone: Tone, emotion: Emotion) -> list[Option]:
        heard, told = self._text.terms(utterance), self._text.terms(summary)
        found = self._indexes[emotion].candidates([*self._text.lemmas(utterance), *sorted(heard), *sorted(told)])
        moves = self._moves.odds(utterance)
        general = (one for one in self.exchanges if one.emotion is emotion and not one.about)
        return [
            Option(
                one.reply, one.said, _traits(one, heard, told, moves), bool(one.about) or one.move in _PRESUMED_MOVES
            )
            for one in dict.fromkeys([*(self.exchanges[number] for number in found), *general])
            if tone in one.tones and (not one.about or one.about & (heard | told))
        ]

    def generate(self, utterance: str, emotion: Emotion, retrieved: str) -> list[Option]:
        if self._generator is None:
            return []
        source = generator_source(emotion, self._text.words_of(utterance), self._text.words_of(retrieved))
        found = rerank_by_mmi(diverse_beam_search(self._generator, Example(source), _LONGEST_REPLY), self._prior)
        return [Option(self._text.join(one.words), traits={"generated": 1}) for one in found[:_GENERATED]]


def _traits(
    exchange: Exchange, heard: frozenset[str], told: frozenset[str], moves: dict[str, float]
) -> linear.Features:
    move = moves[exchange.move]
    return {
        "about the utterance": bool(exchange.about & heard),
        "about the story": bool(exchange.about & told),
        "move": move,
        "broad": exchange.is_broad,
        "broad move": exchange.is_broad * move,
        # These two presuppose least.
        "broad nod": exchange.is_broad and exchange.move in ("nod", "musing"),
    }
