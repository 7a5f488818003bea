"""Smooth inverse frequency sentence embeddings, as in the first paper, and an index over them."""

from collections import Counter
from collections.abc import Callable, Sequence

import faiss
import numpy as np

from model_server.languages.vectors import Vector, WordVectors, unit

A = 0.001


class Sif:
    """Each word weighs a / (a + P(word)). The first singular vector of the texts is removed."""

    def __init__(self, texts: Sequence[str], vectors: WordVectors, lemmas: Callable[[str], list[str]]) -> None:
        self._vectors, self._lemmas = vectors, lemmas
        words = [lemmas(text) for text in texts]
        self._counts = Counter(word for text in words for word in text)
        self._total = self._counts.total()
        averages = np.stack([self._average(text) for text in words])
        self._common = np.linalg.svd(averages, full_matrices=False)[2][0]
        self._index = _on_best_device(faiss.IndexFlatIP(vectors.size))
        self._index.add(self._finish(averages))

    def embed(self, text: str) -> Vector:
        return self._finish(self._average(self._lemmas(text)))

    def nearest(self, text: str, count: int) -> dict[int, float]:
        """The positions of the nearest texts with their cosines, nearest first."""
        cosines, positions = self._index.search(self.embed(text)[np.newaxis], min(count, self._index.ntotal))
        return dict(zip(positions[0].tolist(), cosines[0].tolist(), strict=True))

    def _average(self, words: list[str]) -> Vector:
        weighted = [
            A / (A + self._counts[word] / self._total) * vector
            for word in words
            if (vector := self._vectors.get(word)) is not None
        ]
        return np.mean(weighted, axis=0, dtype=np.float32) if weighted else np.zeros(self._vectors.size, np.float32)

    def _finish(self, averages: Vector) -> Vector:
        return unit(averages - np.multiply.outer(averages @ self._common, self._common)).astype(np.float32)


def _on_best_device(index: faiss.Index) -> faiss.Index:
    return faiss.index_cpu_to_all_gpus(index, ngpu=1) if faiss.get_num_gpus() else index
