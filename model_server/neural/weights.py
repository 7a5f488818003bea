"""A model as one safetensors file, with its shape and vocabulary in the header."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from model_server.errors import KikkakeError
from model_server.neural.batches import Vocabulary
from model_server.neural.model import Seq2Seq, Shape


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def save_model(model: Seq2Seq, path: Path) -> None:
    header = {"shape": json.dumps(asdict(model.shape)), "words": json.dumps(model.vocabulary.words, ensure_ascii=False)}
    write_tensors(model.state_dict(), path, header)


def write_tensors(tensors: Mapping[str, torch.Tensor], path: Path, header: dict[str, str]) -> None:
    draft = path.with_suffix(".draft")
    draft.write_bytes(save({name: tensor.half().cpu().contiguous() for name, tensor in tensors.items()}, header))
    draft.replace(path)


def load_model(path: Path) -> Seq2Seq:
    try:
        with safe_open(path, framework="pt") as file:
            header, names = file.metadata(), file.keys()
            model = Seq2Seq(Shape(**json.loads(header["shape"])), Vocabulary(json.loads(header["words"])))
            model.load_state_dict({name: file.get_tensor(name) for name in names})
    except (OSError, SafetensorError, KeyError, TypeError, RuntimeError) as error:
        raise KikkakeError(f"{path} is not a model from `kikkake train`: {str(error).splitlines()[0]}") from error
    return model.to(best_device()).eval()
