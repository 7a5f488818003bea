"""What is learned from the corpus at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from model_server.languages.ja.corpus import Example, load_corpus
from model_server.languages.ja.meaning.content import Similarity
from model_server.languages.ja.vectors import WordVectors
from model_server.talk.tone import ToneJudge
from model_server.writers.sif import Sif


@dataclass(frozen=True)
class Knowledge:
    corpus: Sequence[Example]
    sif: Sif
    judge: ToneJudge
    similarity: Similarity


@cache
def knowledge(own_vectors: Path | None = None) -> Knowledge:
    """The owner's vectors steer retrieval only: the thresholds of tone and guard were set on GiNZA's."""
    own = WordVectors.from_file(own_vectors) if own_vectors else None
    corpus, vectors = load_corpus(), WordVectors.from_ginza()
    texts = [f"{example.title}\n{example.text}" for example in corpus]
    sif = Sif(texts, vectors)
    return Knowledge(corpus, Sif(texts, own) if own else sif, ToneJudge(corpus, sif), vectors.similarity)
