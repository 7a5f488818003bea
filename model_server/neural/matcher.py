"""The second paper's ranker: a self-attentive BiLSTM that reads both sentences, and a bilinear match between them."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from tqdm import trange

from model_server.neural.batches import PAD, UNKNOWN, Vocabulary, Words
from model_server.neural.weights import write_tensors

# The paper has 300 and 20, for a thousand times the data.
_HIDDEN, _HOPS = 96, 6
_LONGEST = 40
_MARGIN = 0.1
_OVERLAP_COST = 0.002
_BATCH = 128
_NEGATIVES_AN_EPOCH = 2


def make_lexicon(texts: Sequence[Words], least: int = 4) -> Vocabulary:
    """The frequent words, and the characters that spell the others."""
    counts = Counter(word for text in texts for word in text)
    entries = ([word] if counts[word] >= least else list(word) for text in texts for word in text)
    return Vocabulary.of(entries, size=10_000)


class Matcher(nn.Module):
    def __init__(self, lexicon: Vocabulary, vectors: Tensor) -> None:
        super().__init__()
        self.lexicon = lexicon
        self.embed = nn.Embedding.from_pretrained(vectors.float(), freeze=True)  # type: ignore[no-untyped-call]
        self.reader = nn.LSTM(vectors.shape[1], _HIDDEN // 2, batch_first=True, bidirectional=True)
        self.attend = nn.Sequential(nn.Linear(_HIDDEN, 48, bias=False), nn.Tanh(), nn.Linear(48, _HOPS, bias=False))
        self.bilinear = nn.Parameter(torch.eye(_HIDDEN))
        self.decide = nn.Sequential(nn.Linear(_HOPS**2, 32), nn.Tanh(), nn.Linear(32, 1))
        # Starting from the mean of the local matches, it already knows that like words go together.
        with torch.no_grad():
            for parameter in self.decide.parameters():
                parameter.abs_().mul_(0.2 * (parameter.dim() > 1))

    def number(self, words: Words) -> Tensor:
        known = self.lexicon.numbers
        entries = [entry for word in words for entry in ([word] if word in known else word)]
        return torch.tensor([known.get(entry) or UNKNOWN for entry in entries[:_LONGEST]] or [UNKNOWN])

    def read(self, sentences: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
        """Each sentence's matrix M, and its attention A."""
        numbers = pad_sequence(list(sentences), batch_first=True).to(self.bilinear.device)
        packed = pack_padded_sequence(self.embed(numbers), (numbers != PAD).sum(1).cpu(), True, enforce_sorted=False)
        states = pad_packed_sequence(self.reader(packed)[0], batch_first=True)[0]
        attention = self.attend(states).masked_fill(numbers[:, :, None] == PAD, -torch.inf).softmax(1).transpose(1, 2)
        return attention @ states, attention

    @torch.no_grad()
    def matrices(self, texts: Sequence[Words]) -> Tensor:
        numbered = [self.number(text) for text in texts]
        return torch.cat([self.read(numbered[start : start + 512])[0] for start in range(0, len(texts), 512)])

    def forward(self, posts: Tensor, replies: Tensor) -> Tensor:
        scores: Tensor = self.decide((posts @ self.bilinear @ replies.transpose(-1, -2)).flatten(-2))[..., 0]
        return scores

    def save(self, path: Path) -> None:
        write_tensors(self.state_dict(), path, {"words": json.dumps(self.lexicon.words, ensure_ascii=False)})


def load_matcher(path: Path) -> Matcher:
    with safe_open(path, framework="pt") as file:
        matcher, names = (
            Matcher(Vocabulary(json.loads(file.metadata()["words"])), file.get_tensor("embed.weight")),
            file.keys(),
        )
        matcher.load_state_dict({name: file.get_tensor(name) for name in names})
    return matcher.eval()


def fit_matcher(
    matcher: Matcher,
    posts: Sequence[Words],
    replies: Sequence[Words],
    negatives: Sequence[Sequence[int]],
    centring: float,
) -> None:
    """One pass over every triple, by the margin loss. `negatives` holds the positions of each post's wrong replies."""
    asked, answers = ([matcher.number(text) for text in texts] for texts in (posts, replies))
    optimiser = torch.optim.Adam((one for one in matcher.parameters() if one.requires_grad), 0.002)
    for first in trange(0, len(negatives[0]), _NEGATIVES_AN_EPOCH, desc="ranker", leave=False, disable=None):
        order = random.sample(range(len(posts)), len(posts))
        for batch in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
            columns = [batch, *zip(*(negatives[i][first : first + _NEGATIVES_AN_EPOCH] for i in batch), strict=True)]
            matrices, attention = matcher.read([asked[i] for i in batch] + [answers[i] for c in columns for i in c])
            post, *others = torch.split(matrices, len(batch))
            scores = matcher(post, torch.stack(others))
            overlap = attention @ attention.transpose(1, 2) - torch.eye(_HOPS, device=attention.device)
            loss = (_MARGIN - scores[0] + scores[1:]).relu().mean() + centring * scores[0].abs().mean()
            optimiser.zero_grad()
            (loss + _OVERLAP_COST * overlap.square().sum((1, 2)).mean()).backward()
            optimiser.step()
    matcher.eval()
