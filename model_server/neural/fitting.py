"""The training loop: seeded, resumable, and stopped early."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from model_server.errors import KikkakeError
from model_server.neural.batches import PAD, Example, make_batch
from model_server.neural.model import Seq2Seq
from model_server.neural.weights import save_model

_MAX_GRADIENT = 1.0
# Examples of like length are batched together, within pools of this many batches.
_POOL = 20


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    learning_rate: float
    seed: int = 0
    patience: int = 2
    hiding: float = 0.0


def fit(
    model: Seq2Seq, examples: Callable[[], Sequence[Example]], held_out: Sequence[Example], plan: Plan, path: Path
) -> float:
    """Saves the best model at `path` and returns its held-out loss. Goes on from a checkpoint beside it, if any."""
    optimiser = torch.optim.Adam(model.parameters(), plan.learning_rate)
    scaler = torch.amp.GradScaler(enabled=model.device.type == "cuda")
    parts: dict[str, Any] = {"model": model, "optimiser": optimiser, "scaler": scaler}
    run = (model.shape, replace(plan, epochs=0), model.vocabulary.words, [(e.source, e.target) for e in held_out])
    checkpoint, name = path.with_suffix(".checkpoint"), hashlib.sha256(repr(run).encode()).hexdigest()
    losses = _resume(checkpoint, name, parts)
    while len(losses) < plan.epochs and (not losses or min(losses) in losses[-plan.patience :]):
        # Seeded by the epoch, so that a resumed run is the same run.
        random.seed(f"{plan.seed}:{len(losses)}")
        torch.manual_seed(random.getrandbits(32))
        batches = list(_batches(examples(), plan.batch_size))
        model.train()
        for batch in (bar := tqdm(batches, f"{path.stem} {len(losses) + 1}/{plan.epochs}", leave=False, disable=None)):
            total, count = _loss(model, batch, plan.hiding)
            optimiser.zero_grad()
            scaler.scale(total / count).backward()  # type: ignore[no-untyped-call]
            scaler.unscale_(optimiser)
            torch.nn.utils.clip_grad_norm_(model.parameters(), _MAX_GRADIENT)
            scaler.step(optimiser)
            scaler.update()
            bar.set_postfix(loss=total.item() / count, refresh=False)
        losses.append(held_out_loss(model, held_out, plan.batch_size))
        tqdm.write(f"{path.stem}, epoch {len(losses)}: held-out loss {losses[-1]:.3f}")
        if losses[-1] == min(losses):
            save_model(model, path)
        draft = checkpoint.with_suffix(".draft")
        torch.save({"name": name, "losses": losses} | {key: part.state_dict() for key, part in parts.items()}, draft)
        draft.replace(checkpoint)
    return min(losses)


def _resume(checkpoint: Path, name: str, parts: dict[str, Any]) -> list[float]:
    if not checkpoint.exists():
        return []
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if saved["name"] != name:
        raise KikkakeError(f"{checkpoint} is from other data or settings; choose another --out")
    for key, part in parts.items():
        if saved[key]:
            part.load_state_dict(saved[key])
    return list(saved["losses"])


def _batches(examples: Sequence[Example], size: int) -> Iterator[Sequence[Example]]:
    shuffled = random.sample(examples, len(examples))
    for start in range(0, len(shuffled), size * _POOL):
        pool = sorted(shuffled[start : start + size * _POOL], key=lambda one: len(one.source) + len(one.target))
        batches = [pool[index : index + size] for index in range(0, len(pool), size)]
        yield from random.sample(batches, len(batches))


def _loss(model: Seq2Seq, examples: Sequence[Example], hiding: float = 0) -> tuple[torch.Tensor, int]:
    batch = make_batch(examples, model.vocabulary, model.device, hiding)
    with torch.autocast(model.device.type, torch.float16, enabled=model.device.type == "cuda"):
        return -model(batch).sum(), int((batch.target != PAD).sum())


@torch.no_grad()
def held_out_loss(model: Seq2Seq, examples: Sequence[Example], size: int) -> float:
    model.eval()
    totals, counts = zip(*(_loss(model, examples[i : i + size]) for i in range(0, len(examples), size)), strict=True)
    return float(sum(totals) / sum(counts))
