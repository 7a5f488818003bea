"""A name or a number of the story, put where the story has another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from model_server.languages.ja.lexicon import word_set
from model_server.languages.ja.meaning.concepts import keys_of
from model_server.languages.ja.tokens import Tokens, tokenize
from model_server.news.clean import sentences

_REACH = 8
_FADING = 0.85
_MARGIN = 0.9


@dataclass(frozen=True)
class _Anchor:
    text: str
    # Anchors of one kind can be mistaken for each other.
    kind: str
    # The words that it goes with, and how closely.
    context: tuple[tuple[str, float], ...]
    # What it is tied to: for a number the word on each side, for a name its particle with the next word.
    neighbours: frozenset[str]


def binding_fault(title: str, text: str, summary: str) -> str | None:
    known = [anchor for part in (title, *sentences(text)) for anchor in _anchors(tokenize(part))]
    for anchor in _anchors(tokenize(summary)):
        own = [other for other in known if other.text == anchor.text]
        rivals = [other for other in known if other.kind == anchor.kind and other.text != anchor.text]
        rivals = [
            other
            for other in rivals
            if not re.search(f"{re.escape(other.text)}.?{re.escape(anchor.text)}", title + text)
        ]
        if not own or any(other.neighbours & anchor.neighbours for other in own):
            continue
        for rival in rivals:
            is_closer = _fit(anchor, rival) > max(_fit(anchor, other) for other in own) + _MARGIN
            if (is_closer and rival.text not in summary) or rival.neighbours & anchor.neighbours:
                return f"the story says that of {rival.text}, not of {anchor.text}"
    return None


def _fit(told: _Anchor, written: _Anchor) -> float:
    weights = {key: weight for word, weight in reversed(written.context) for key in keys_of(word)}
    return sum(
        weight * max(weights.get(key, 0) for key in keys_of(word)) for word, weight in dict(told.context).items()
    )


def _anchors(tokens: Tokens) -> Iterator[_Anchor]:
    kinds = [_kind(tokens, index) for index in range(len(tokens))]
    for index, kind in enumerate(kinds):
        if kind:
            sides = (range(index + 1, len(tokens)), range(index - 1, -1, -1))
            context = tuple(pair for side in sides for pair in _context(tokens, kinds, side, kind))
            yield _Anchor(tokens[index].text, kind, context, frozenset(_neighbours(tokens, index)))


def _neighbours(tokens: Tokens, index: int) -> Iterator[str]:
    is_number = tokens[index].is_a("名詞-数")
    after = tokens[index + 2 :] if is_number else list(dropwhile(lambda token: token.is_nominal, tokens[index:]))
    clause = takewhile(lambda token: token.text != "、", after)
    particle = "" if is_number or not after else after[0].text.replace("は", "が")
    for word in [token.lemma for token in clause if token.is_content and not token.is_a("名詞-数", "名詞-接尾")][:1]:
        yield from (particle + key for key in keys_of(word))
    if is_number and index and tokens[index - 1].is_content:
        yield f"<{tokens[index - 1].lemma}"


def _kind(tokens: Tokens, index: int) -> str:
    token, following = tokens[index], tokens[index + 1 : index + 2]
    if token.is_a("名詞-数"):
        return "".join(unit.text for unit in following if unit.is_a("名詞-接尾"))
    is_named = any(unit.text in word_set("meaning.name_suffixes") for unit in tokens[index + 1 : index + 4])
    if token.is_a("名詞-固有名詞-人名") or (token.is_a("名詞-固有名詞") and is_named):
        return "person"
    return "place" if token.is_a("名詞-固有名詞-地域") and len(token.text) > 1 else ""


def _context(tokens: Tokens, kinds: list[str], side: range, kind: str) -> Iterator[tuple[str, float]]:
    """Up to the next anchor of the same kind, which has its own words."""
    count = 0
    for index in side:
        if count and (kinds[index] == kind or count == _REACH):
            return
        if tokens[index].is_content and not kinds[index] and not tokens[index].is_a("名詞-接尾"):
            yield tokens[index].lemma, _FADING**count
            count += 1
