"""Logistic regression over words and word vectors. It trains on the corpus in a second or two."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

Label = TypeVar("Label")
Array = NDArray[np.float64]

_PENALTY = 0.2
_ITERATIONS = 30


@dataclass(frozen=True)
class Features:
    words: frozenset[str]
    vector: NDArray[np.float32]


class Encoder:
    def __init__(self, examples: Sequence[Features]) -> None:
        counts = Counter(word for example in examples for word in example.words)
        self._columns = {word: column for column, word in enumerate(sorted(w for w, n in counts.items() if n > 1))}

    def encode(self, examples: Sequence[Features]) -> tuple[sparse.csr_array, Array]:
        words = sparse.lil_array((len(examples), len(self._columns)))
        for row, example in enumerate(examples):
            columns = sorted(self._columns[word] for word in example.words if word in self._columns)
            words.rows[row], words.data[row] = columns, [len(columns) ** -0.5 for _ in columns]
        return words.tocsr(), np.array([[*example.vector, 1.0] for example in examples])


class Classifier(Generic[Label]):
    def __init__(self, encoded: tuple[sparse.csr_array, Array], labels: Sequence[Label]) -> None:
        self._labels = list(dict.fromkeys(labels))
        words, vectors = encoded
        self._split = words.shape[1]
        wanted = np.array([[label == known for known in self._labels] for label in labels], dtype=float)
        shape = (self._split + vectors.shape[1], len(self._labels))

        def loss(flat: Array) -> tuple[float, Array]:
            self._weights = flat.reshape(shape)
            logs = special.log_softmax(self._scores(encoded), axis=1)
            error = np.exp(logs) - wanted
            gradient = np.vstack([words.T @ error, vectors.T @ error]).ravel()
            return float(-(logs * wanted).sum() + _PENALTY / 2 * (flat @ flat)), gradient + _PENALTY * flat

        start = np.zeros(shape).ravel()
        fitted = optimize.minimize(
            loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS, "maxcor": 5}
        )
        self._weights = fitted.x.reshape(shape)

    def _scores(self, encoded: tuple[sparse.csr_array, Array]) -> Array:
        scores: Array = encoded[0] @ self._weights[: self._split] + encoded[1] @ self._weights[self._split :]
        return scores

    def probabilities(self, encoded: tuple[sparse.csr_array, Array]) -> dict[Label, float]:
        return dict(zip(self._labels, special.softmax(self._scores(encoded)[0]).tolist(), strict=True))
