"""GiNZA, for dependencies and word vectors. It loads on first use."""

import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
import spacy

from model_server.languages.vectors import WordVectors

_LOCK = threading.Lock()


@cache
def pipeline() -> Any:
    return spacy.load("ja_ginza", exclude=["ner", "compound_splitter", "bunsetu_recognizer"])


@cache
def word_vectors() -> WordVectors:
    """They are chiVe's, trained by skip-gram."""
    vectors = pipeline().vocab.vectors
    matrix = np.asarray(vectors.data)
    return WordVectors(lambda word: matrix[row] if (row := vectors.find(key=word)) >= 0 else None, matrix.shape[1])


@lru_cache(maxsize=64)
def describing_clauses(sentence: str) -> tuple[tuple[int, int], ...]:
    """The character ranges of clauses that stand right before a proper name and describe it."""
    with _LOCK:
        return tuple(_describing_clauses(pipeline()(sentence)))


def _describing_clauses(document: Any) -> Iterator[tuple[int, int]]:
    for word in document:
        if word.dep_ != "acl" or word.pos_ != "VERB":
            continue
        last = word.right_edge
        following = document[last.i + 1 : word.head.i + 1]
        is_verbal = last.pos_ in ("VERB", "AUX") or (last.text == "、" and document[last.i - 1].pos_ in ("VERB", "AUX"))
        is_name = any("固有名詞" in token.tag_ for token in following[-3:])
        if is_verbal and is_name and not any(token.pos_ == "VERB" for token in following[:-1]):
            yield word.left_edge.idx, last.idx + len(last.text)
