"""WordLlama's token vectors, which come inside its wheel."""

from functools import cache, lru_cache
from importlib import metadata

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from model_server.languages.vectors import Vector, WordVectors


@cache
def word_vectors() -> WordVectors:
    # The files are read directly, since importing the package would reconfigure logging.
    locate = metadata.distribution("wordllama").locate_file
    table = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors")))["embedding.weight"]
    tokenizer = Tokenizer.from_file(str(locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")))

    @lru_cache(maxsize=20_000)
    def get(word: str) -> Vector | None:
        pieces = tokenizer.encode(word, add_special_tokens=False).ids
        return np.mean(table[pieces], axis=0, dtype=np.float32) if pieces else None

    return WordVectors(get, table.shape[1])
