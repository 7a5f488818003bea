"""Word vectors: GiNZA's, or the owner's own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from model_server.errors import KikkakeError
from model_server.languages.ja.parser import pipeline

Vector = NDArray[np.float32]


class WordVectors:
    def __init__(self, matrix: Vector, rows: "Mapping[str, int] | _GinzaRows") -> None:
        self._matrix = matrix
        self._rows = rows
        self.size: int = matrix.shape[1]

    @classmethod
    def from_ginza(cls) -> Self:
        return cls(np.asarray(pipeline().vocab.vectors.data), _GinzaRows())

    @classmethod
    def from_file(cls, path: Path) -> Self:
        """Reads word2vec's text format. The line of counts at the top may be left out."""
        rows: dict[str, int] = {}
        vectors: list[Vector] = []
        try:
            with path.open(encoding="utf-8-sig") as file:
                for word, *values in filter(None, map(str.split, file)):
                    if len(values) > 1:
                        rows[word] = len(vectors)
                        vectors.append(np.array(values, dtype=np.float32))
            return cls(np.stack(vectors), rows)
        except OSError as error:
            raise KikkakeError(f"{path}: cannot read it: {error.strerror}") from error
        except ValueError as error:
            raise KikkakeError(f"{path}: expected UTF-8 lines of a word and the same count of numbers") from error

    def get(self, word: str) -> Vector | None:
        row = self._rows.get(word)
        return None if row is None else self._matrix[row]

    def similarity(self, word: str, others: list[str]) -> float:
        """The cosine between a word and the nearest of the others."""
        vector, known = self.get(word), [found for other in others if (found := self.get(other)) is not None]
        if vector is None or not known:
            return 0.0
        return float(np.max(unit(np.stack(known)) @ unit(vector)))


class _GinzaRows:
    def get(self, word: str) -> int | None:
        row: int = pipeline().vocab.vectors.find(key=word)
        return row if row >= 0 else None


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
