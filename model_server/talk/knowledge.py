"""What is learned from the corpus at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from model_server.languages.ja.corpus import Example, load_corpus
from model_server.languages.ja.meaning.content import Similarity
from model_server.languages.ja.vectors import WordVectors
from model_server.news.pairs import read_pairs
from model_server.talk.own_corpus import own_examples
from model_server.talk.tone import ToneJudge
from model_server.writers.sif import Sif


@dataclass(frozen=True)
class Knowledge:
    corpus: Sequence[Example]
    sif: Sif
    judge: ToneJudge
    similarity: Similarity


@cache
def knowledge(own_vectors: Path | None, own_corpus: Path | None) -> Knowledge:
    """What the owner adds steers retrieval only: tone and guard were set on our corpus and GiNZA's vectors."""
    if own_vectors is None and own_corpus is None:
        corpus, vectors = load_corpus(), WordVectors.from_ginza()
        sif = _index(corpus, vectors)
        return Knowledge(corpus, sif, ToneJudge(corpus, sif), vectors.similarity)
    pairs = read_pairs(own_corpus) if own_corpus else []
    vectors = WordVectors.from_file(own_vectors) if own_vectors else WordVectors.from_ginza()
    shipped = knowledge(None, None)
    corpus = (*shipped.corpus, *own_examples(pairs, shipped.judge))
    return replace(shipped, corpus=corpus, sif=_index(corpus, vectors))


def _index(corpus: Sequence[Example], vectors: WordVectors) -> Sif:
    return Sif([f"{example.title}\n{example.text}" for example in corpus], vectors)
