"""Beam search over a batch, its diverse form, and the anti-LM reranking of Li et al. (2016)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch

from model_server.neural.batches import END, PAD, START, UNKNOWN, Example, Words, make_batch
from model_server.neural.model import Seq2Seq

BEAM = 5
ANTI_LM_WEIGHT = 0.3
# The paper gives γ but does not define it. In Li et al. it is a bonus for each word.
LENGTH_BONUS = 0.15
_GROUPS, _GROUP_WIDTH, _SAMENESS_COST = 4, 2, 2.0


@dataclass(frozen=True)
class Hypothesis:
    words: tuple[str, ...]
    log_probability: float


@torch.inference_mode()
def beam_search(
    model: Seq2Seq,
    examples: Sequence[Example],
    longest: int,
    width: int = BEAM,
    stops: Collection[str] = (),
    sameness_cost: float = 0,
) -> list[list[Hypothesis]]:
    """For each example, what may follow its target, likeliest first. The targets must be of one length.

    With `sameness_cost`, each example's beam pays that for taking a word that an earlier beam takes at the same step.
    """
    batch, count = make_batch(examples, model.vocabulary, model.device), len(examples)
    memory, state = model.encode(batch)
    rows = torch.arange(count, device=model.device).repeat_interleave(width)
    memory, state = memory.pick(rows), (state[0][:, rows], state[1][:, rows])
    previous = torch.nn.functional.pad(batch.target[rows, :-1], (1, 0), value=START)
    endings = torch.tensor([END, *(model.vocabulary.numbers[word] for word in stops)], device=model.device)
    offsets = width * torch.arange(count, device=model.device)[:, None]
    scores = torch.full((count, width), -torch.inf, device=model.device)
    scores[:, 0] = 0
    history = previous[:, :0]
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in examples]
    for _ in range(longest):
        steps = model.decode(previous, memory, state)
        totals = scores.view(-1, 1) + model.next_words(steps, memory)
        ended = totals[:, endings].logsumexp(1)
        totals[:, [PAD, UNKNOWN, START, *endings.tolist()]] = -torch.inf
        scores, best = (
            _best_apart(totals, width, sameness_cost) if sameness_cost else totals.view(count, -1).topk(width)
        )
        # An ending counts only if it would have stayed in the beam.
        for row in (ended.view(count, width) > scores[:, -1:]).view(-1).nonzero()[:, 0].tolist():
            if history.shape[1]:
                finished[row // width].append((ended[row].item(), history[row].tolist()))
        # Scores only fall, so the search is over once no open sentence could be among the best.
        leaders = scores[:, 0].tolist()
        if all(sum(score > lead for score, _ in found) >= width for lead, found in zip(leaders, finished, strict=True)):
            break
        origins = (best // totals.shape[1] + offsets).view(-1)
        previous = (best % totals.shape[1]).view(-1, 1)
        history, state = (
            torch.cat([history[origins], previous], 1),
            (steps.state[0][:, origins], steps.state[1][:, origins]),
        )
    return [
        _spell(found, [*model.vocabulary.words, *extras], width)
        for found, extras in zip(finished, batch.extras, strict=True)
    ]


def _best_apart(totals: torch.Tensor, width: int, cost: float) -> tuple[torch.Tensor, torch.Tensor]:
    taken, best = torch.zeros_like(totals[0]), []
    for group in torch.split(totals, width):
        best.append((group - cost * taken).view(-1).topk(width).indices)
        taken += torch.bincount(best[-1] % len(taken), minlength=len(taken))
    # The cost steers the choice, and stays out of the scores.
    scores, order = totals.view(len(best), -1).gather(1, torch.stack(best)).sort(descending=True)
    return scores, torch.stack(best).gather(1, order)


def diverse_beam_search(model: Seq2Seq, example: Example, longest: int) -> list[Hypothesis]:
    """Vijayakumar et al. (2016), with the Hamming penalty."""
    groups = beam_search(model, [example] * _GROUPS, longest, _GROUP_WIDTH, sameness_cost=_SAMENESS_COST)
    return list({hypothesis.words: hypothesis for group in groups for hypothesis in group}.values())


def _spell(found: list[tuple[float, list[int]]], words: Words, width: int) -> list[Hypothesis]:
    real = [(score, numbers) for score, numbers in sorted(found, reverse=True) if max(numbers) < len(words)]
    return [Hypothesis(tuple(words[number] for number in numbers), score) for score, numbers in real[:width]]


@torch.inference_mode()
def rerank_by_mmi(hypotheses: Sequence[Hypothesis], prior: Seq2Seq) -> list[Hypothesis]:
    """By log P(T|S) - λ log U(T) + γ |T|, which holds back what could be said of anything."""
    if not hypotheses:
        return []
    batch = make_batch([Example((), one.words) for one in hypotheses], prior.vocabulary, prior.device)
    commonness = dict(zip(hypotheses, prior(batch).sum(1).tolist(), strict=True))
    return sorted(
        hypotheses, key=lambda h: ANTI_LM_WEIGHT * commonness[h] - h.log_probability - LENGTH_BONUS * len(h.words)
    )
