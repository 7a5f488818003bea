"""The encoder's sentence vectors. Those of the corpus are made in training, since they take a minute."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open

from model_server.languages.vectors import Vector, unit
from model_server.neural.encoder import Encoder
from model_server.neural.weights import write_tensors

_SIZE = 160


def _key(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace")) + (len(text) << 32)


def save_embeddings(encoder: Encoder, texts: Sequence[str], path: Path) -> None:
    vectors = encoder.sentences(texts)
    mean = vectors.mean(0)
    axes = torch.linalg.svd(vectors - mean, full_matrices=False).Vh[:_SIZE].T
    tensors = {"mean": mean, "axes": axes, "vectors": (vectors - mean) @ axes}
    write_tensors(tensors, path, {"keys": json.dumps([_key(text) for text in texts])})


class Embeddings:
    def __init__(self, encoder: Encoder, path: Path) -> None:
        self._encoder = encoder
        with safe_open(path, framework="np") as file:
            self._mean, self._axes, vectors = (
                file.get_tensor(n).astype(np.float32) for n in ("mean", "axes", "vectors")
            )
            self._stored = dict(zip(json.loads(file.metadata()["keys"]), unit(vectors), strict=True))

    def has(self, text: str) -> bool:
        return _key(text) in self._stored

    def __call__(self, texts: Sequence[str]) -> Vector:
        new = [text for text in dict.fromkeys(texts) if not self.has(text)]
        vectors = unit((self._encoder.sentences(new).numpy() - self._mean) @ self._axes) if new else ()
        made = dict(zip(new, vectors, strict=True))
        return np.stack([made[text] if text in made else self._stored[_key(text)] for text in texts])
