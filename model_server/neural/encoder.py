"""The frozen multilingual encoder, which gives the shipped model its knowledge of words."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from model_server.errors import KikkakeError
from model_server.neural.batches import Words
from model_server.neural.weights import best_device

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MAX_PIECES = 256
_BATCH = 64


class Encoder:
    def __init__(self, name: str = ENCODER) -> None:
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()
        try:
            self._tokenizer: Any = AutoTokenizer.from_pretrained(name)
            self._model: Any = AutoModel.from_pretrained(name).to(best_device()).eval()
        except (OSError, ValueError) as error:
            raise KikkakeError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
        self._lock = threading.Lock()
        self.size: int = self._model.config.hidden_size
        # A story is read once for its summary and once for its remarks.
        self.features = lru_cache(maxsize=2)(self._features)

    @torch.no_grad()
    def _features(self, words: tuple[str, ...]) -> Tensor:
        """For each word, the mean of the pieces that overlap it."""
        text = self._pieces(["".join(words)], return_offsets_mapping=True)
        starts, ends = text.pop("offset_mapping")[0].T
        pieces = self._model(**text.to(self._model.device)).last_hidden_state[0].cpu()
        spans = torch.tensor(list(pairwise(accumulate(map(len, words), initial=0)))).view(-1, 2)
        overlaps = ((starts < spans[:, 1:]) & (ends > spans[:, :1])).float()
        vectors: Tensor = overlaps / overlaps.sum(1, keepdim=True).clamp(min=1) @ pieces
        return vectors.half()

    @torch.no_grad()
    def sentences(self, texts: Sequence[str]) -> Tensor:
        """The mean of each text's pieces, as the encoder was trained."""
        order, vectors = (
            sorted(range(len(texts)), key=lambda index: len(texts[index])),
            torch.zeros(len(texts), self.size),
        )
        # A long story in a batch of short remarks would pad them all.
        for _, alike in groupby(order, key=lambda index: len(texts[index]).bit_length()):
            rows = list(alike)
            for batch in (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)):
                given = self._pieces([texts[row] for row in batch]).to(self._model.device)
                mask = given["attention_mask"][:, :, None]
                vectors[batch] = ((self._model(**given).last_hidden_state * mask).sum(1) / mask.sum(1)).cpu()
        return vectors

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return torch.nn.functional.normalize(self.sentences(texts), dim=1).numpy()

    def _pieces(self, texts: list[str], **options: bool) -> Any:
        # A fast tokenizer takes one caller at a time.
        with self._lock:
            return self._tokenizer(
                texts, return_tensors="pt", padding=True, truncation=True, max_length=_MAX_PIECES, **options
            )

    @torch.no_grad()
    def embeddings(self, words: Words, size: int) -> Tensor:
        """The encoder's own vectors for the words, reduced to `size` and scaled to a spread of one."""
        table = self._model.get_input_embeddings().weight.cpu()
        boundary = self._tokenizer.convert_tokens_to_ids("▁")
        pieces = self._tokenizer(list(words), add_special_tokens=False)["input_ids"]
        vectors = torch.stack(
            [table[[n for n in numbers if n != boundary] or [boundary]].mean(0) for numbers in pieces]
        )
        vectors -= vectors.mean(0)
        reduced: Tensor = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:size].T
        return reduced / reduced.std()
