"""What is learned from a language's corpus at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from model_server.languages.corpus import Example, load_corpus
from model_server.languages.protocol import Language, language_for
from model_server.languages.vectors import Similarity, WordVectors
from model_server.news.pairs import read_pairs
from model_server.talk.own_corpus import own_examples
from model_server.talk.tone import ToneJudge
from model_server.writers.sif import Sif


@dataclass(frozen=True)
class Knowledge:
    language: Language
    corpus: Sequence[Example]
    sif: Sif
    judge: ToneJudge
    similarity: Similarity


@cache
def knowledge(lang: str) -> Knowledge:
    language, corpus = language_for(lang), load_corpus(lang)
    sif = _index(language, corpus, vectors := language.vectors())
    return Knowledge(language, corpus, sif, ToneJudge(language, corpus, sif), vectors.similarity)


def with_own(known: Knowledge, own_vectors: Path | None, own_corpus: Path | None) -> Knowledge:
    """What the owner adds steers retrieval only: tone and guard were set on our corpus and vectors."""
    if own_vectors is None and own_corpus is None:
        return known
    pairs = read_pairs(own_corpus) if own_corpus else []
    vectors = WordVectors.from_file(own_vectors) if own_vectors else known.language.vectors()
    corpus = (*known.corpus, *own_examples(known.language, pairs, known.judge))
    return replace(known, corpus=corpus, sif=_index(known.language, corpus, vectors))


def _index(language: Language, corpus: Sequence[Example], vectors: WordVectors) -> Sif:
    return Sif([f"{example.title}\n{example.text}" for example in corpus], vectors, language.text.lemmas)
