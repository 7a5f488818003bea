"""Word vectors: a language's, or the owner's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from model_server.errors import KikkakeError

Vector = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vector]
Similarity = Callable[[str, list[str]], float]


@dataclass(frozen=True)
class WordVectors:
    get: Callable[[str], Vector | None]
    size: int

    @classmethod
    def from_file(cls, path: Path) -> Self:
        """Reads word2vec's text format. The line of counts at the top may be left out."""
        try:
            with path.open(encoding="utf-8-sig") as file:
                rows = (row for row in map(str.split, file) if len(row) > 2)
                vectors = {word: np.array(values, dtype=np.float32) for word, *values in rows}
            (size,) = {len(vector) for vector in vectors.values()}
        except OSError as error:
            raise KikkakeError(f"{path}: cannot read it: {error.strerror}") from error
        except ValueError as error:
            raise KikkakeError(f"{path}: expected UTF-8 lines of a word and the same count of numbers") from error
        return cls(vectors.get, size)

    def similarity(self, word: str, others: list[str]) -> float:
        """The cosine between a word and the nearest of the others."""
        vector, known = self.get(word), [found for other in others if (found := self.get(other)) is not None]
        if vector is None or not known:
            return 0.0
        return float(np.max(unit(np.stack(known)) @ unit(vector)))


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
