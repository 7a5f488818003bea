"""A BiLSTM encoder-decoder with attention: a pointer-generator with `copies`, a language model with no source."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from model_server.neural.batches import PAD, START, UNKNOWN, Batch, Vocabulary

_TINY = 1e-12
_INITIAL_RANGE = 0.08

State = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Shape:
    embedding: int
    hidden: int
    layers: int
    dropout: float
    copies: bool = False
    # The size of the pretrained vector that comes with each source word, if any.
    features: int = 0
    # With little data, a model whose embeddings start as small as its other weights learns to ignore its source.
    embedding_range: float = _INITIAL_RANGE


@dataclass(frozen=True)
class Memory:
    source: Tensor
    states: Tensor
    keys: Tensor

    def pick(self, rows: Tensor) -> "Memory":
        return Memory(self.source[rows], self.states[rows], self.keys[rows])


@dataclass(frozen=True)
class Steps:
    """What the decoder holds at each position."""

    output: Tensor
    attention: Tensor
    # The chance that the word is generated and not copied.
    generating: Tensor
    state: State


class Seq2Seq(nn.Module):
    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.size = shape, vocabulary, len(vocabulary.words)
        width, hidden, between = shape.embedding, shape.hidden, shape.dropout if shape.layers > 1 else 0
        self.embed = nn.Embedding(self.size, width)
        self.adapt = nn.Linear(shape.features, width) if shape.features else None
        self.reader = nn.LSTM(width, hidden // 2, shape.layers, batch_first=True, dropout=between, bidirectional=True)
        self.writer = nn.LSTM(width, hidden, shape.layers, batch_first=True, dropout=between)
        self.recall = nn.Linear(hidden, width, bias=False) if shape.copies else None
        self.key = nn.Linear(hidden, hidden, bias=False)
        self.mix = nn.Linear(2 * hidden, width)
        self.gate = nn.Linear(2 * hidden, 1) if shape.copies else None
        self.logits = nn.Linear(width, self.size)
        self.drop = nn.Dropout(shape.dropout)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -_INITIAL_RANGE, _INITIAL_RANGE)
        self.embed.weight.data *= shape.embedding_range / _INITIAL_RANGE

    @property
    def device(self) -> torch.device:
        return self.embed.weight.device

    def _embedded(self, numbers: Tensor) -> Tensor:
        vectors: Tensor = self.embed(numbers.masked_fill(numbers >= self.size, UNKNOWN))
        return vectors

    def encode(self, batch: Batch) -> tuple[Memory, State]:
        inputs = self._embedded(batch.source)
        if self.adapt:
            inputs = inputs + self.adapt(batch.features)
        lengths = (batch.source != PAD).sum(1).cpu()
        packed, last = self.reader(pack_padded_sequence(self.drop(inputs), lengths, True, enforce_sorted=False))
        states = pad_packed_sequence(packed, batch_first=True)[0]
        hidden, cell = (torch.cat([half[0::2], half[1::2]], dim=2) for half in last)
        return Memory(batch.source, states, self.key(states)), (hidden, cell)

    def decode(self, previous: Tensor, memory: Memory, state: State) -> Steps:
        inputs = self._embedded(previous)
        if self.recall:
            # A copied word has no embedding of its own, so the decoder is told where in the source it stood.
            places = (previous[:, :, None] == memory.source[:, None, :]).to(memory.states.dtype)
            inputs = inputs + self.recall(places / places.sum(2, keepdim=True).clamp(min=1) @ memory.states)
        outputs, state = self.writer(self.drop(inputs), state)
        scores = (outputs @ memory.keys.transpose(1, 2)).float()
        attention = scores.masked_fill(memory.source[:, None, :] == PAD, -torch.inf).softmax(2)
        both = self.drop(torch.cat([outputs, attention.to(outputs.dtype) @ memory.states.to(outputs.dtype)], dim=2))
        generating = self.gate(both).float().sigmoid() if self.gate else torch.ones_like(attention[:, :, :1])
        return Steps(self.mix(both).tanh(), attention, generating, state)

    def next_words(self, steps: Steps, memory: Memory) -> Tensor:
        """Log-probabilities after the last position, over the vocabulary and then the source's own words."""
        generating = steps.generating[:, -1]
        chances = self.logits(steps.output[:, -1]).float().softmax(1) * generating
        chances = nn.functional.pad(chances, (0, memory.source.shape[1]))
        return (chances.scatter_add(1, memory.source, steps.attention[:, -1] * (1 - generating)) + _TINY).log()

    def forward(self, batch: Batch) -> Tensor:
        """The log-probability of each target word, and 0 for padding."""
        memory, state = self.encode(batch)
        steps = self.decode(nn.functional.pad(batch.target[:, :-1], (1, 0), value=START), memory, state)
        is_word = batch.target != PAD
        target, generating = batch.target[is_word], steps.generating[is_word][:, 0]
        is_extra = target >= self.size
        logits = self.logits(steps.output[is_word]).float()
        generated = (
            -nn.functional.cross_entropy(logits, target.masked_fill(is_extra, UNKNOWN), reduction="none")
        ).exp()
        if self.gate:
            copied = (steps.attention * (batch.target[:, :, None] == batch.source[:, None, :])).sum(2)[is_word]
            generated = generating * generated * ~is_extra + (1 - generating) * copied
        return torch.zeros_like(batch.target, dtype=torch.float).masked_scatter(is_word, (generated + _TINY).log())
