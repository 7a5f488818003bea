"""Cuts a headline into pieces and says what each one is."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from model_server.languages.ja.headline.particles import restore_particles
from model_server.languages.ja.headline.predicate import Predicate, find_predicate, is_listed
from model_server.languages.ja.headline.quotations import QUOTATION, QUOTE, is_statement, tokens_with_quotations
from model_server.languages.ja.lexicon import mentions, word_set, words
from model_server.languages.ja.names import has_title, is_actor, is_body, is_country, is_person, is_place, is_prefecture
from model_server.languages.ja.tidy import without_asides, without_glosses
from model_server.languages.ja.tokens import Token, Tokens, tokenize

_SERIES_LABEL = re.compile(r"^[^ 「]{2,12}[^\d]:")
_BREAK = re.compile(r"\.{2,}|[!。|]|―+|(?<![A-Za-z]) | (?![A-Za-z])|(?<=\?)")
_PRIVATE_USE = 0xE000
_CASES = ("が", "を", "に", "で", "は")
_LONGEST_TOWN = 5


class Kind(Enum):
    PLACE = auto()
    ACTOR = auto()
    QUOTATION = auto()
    CLAUSE = auto()
    # It ends in で or the like, and needs a clause to lean on.
    ADJUNCT = auto()
    QUESTION = auto()
    NOUN = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Piece:
    text: str
    tokens: tuple[Token, ...]
    kind: Kind
    predicate: Predicate | None = None
    before_comma: bool = False

    def has(self, *particles: str) -> bool:
        return any(token.is_particle(*particles) for token in self.tokens)

    @property
    def is_noun_phrase(self) -> bool:
        return _is_noun_phrase(self.tokens)

    @property
    def is_setting(self) -> bool:
        """An event or a venue, which takes で."""
        return self.text.endswith(words("headlines.settings")) or bool(re.search(r"\d(区|R|m)$", self.text))

    @property
    def corrects(self) -> bool:
        """Whether it changes the meaning of what came before it."""
        has_condition = mentions(QUOTATION.sub("", self.text), "headlines.conditions")
        return (
            has_condition
            or self.text.rstrip("もかへに」").endswith(words("headlines.corrections"))
            or self.text.startswith("と")
        )


def cut(title: str) -> list[Piece]:
    text = without_glosses(without_asides(_SERIES_LABEL.sub("", title)), title)
    hidden: list[str] = []

    def hide(match: re.Match[str]) -> str:
        hidden.append(re.sub(r"(?<![A-Za-z]) +|\.{2,}|。", "、", match[0]).replace("、」", "」"))
        return chr(_PRIVATE_USE + len(hidden) - 1)

    pieces = []
    for segment in _BREAK.split(QUOTATION.sub(hide, text)):
        phrases = _split_at_commas(segment.strip("、 "))
        for index, phrase in enumerate(phrases):
            whole = restore_particles(phrase).translate(dict(enumerate(hidden, _PRIVATE_USE)))
            *parts, last = map(make_piece, _split_at_quotation(whole))
            pieces += [*parts, replace(last, before_comma=index < len(phrases) - 1)]
    return _mark_towns(pieces)


def _split_at_commas(segment: str) -> list[str]:
    phrases: list[str] = []
    for phrase in filter(None, segment.split("、")):
        if phrases and _continues(phrases[-1], phrase):
            phrases[-1] += f"、{phrase}"
        else:
            phrases.append(phrase)
    return phrases


def _continues(before: str, after: str) -> bool:
    """青森、岩手で and 甲、乙など are lists, not a topic and its clause."""
    last, first = tokenize(before)[-1], tokenize(after)
    if (last.is_a("名詞-数") and first[0].is_a("名詞-数")) or (
        is_prefecture(last.text) and is_prefecture(first[0].text)
    ):
        return True
    is_mid_clause = any(token.is_particle("が", "は") for token in tokenize(before)) and last.is_a("名詞-固有名詞")
    return is_mid_clause or (len(first) > 1 and first[1].text == "など" and not is_person(before))


def _split_at_quotation(phrase: str) -> list[str]:
    """Parts 首相「…」支援を強調 into a speaker, their words and a clause."""
    parts = QUOTATION.split(phrase, maxsplit=1)
    if len(parts) == 1:
        return [phrase]
    before, quotation, after = parts
    if not after and before and is_listed(quotation[1:-1]) and tokenize(before)[-1].is_a("助詞"):
        return [before + quotation[1:-1]]
    if not before and after.startswith("と") and is_actor(after[1:]):
        return [after[1:], quotation]
    if not after and before.endswith(("が", "は")) and is_actor(before[:-1]) and is_statement(quotation):
        return [before[:-1], quotation]
    if not is_statement(quotation) and (after or not has_title(before)):
        return [phrase]
    is_bound = bool(after) and (tokenize(f"」{after}")[1].is_a("助詞") or (len(after) <= 3 and not is_actor(after)))
    if before and (tokenize(before)[-1].is_a("助詞") or (is_bound and not is_actor(before) and not is_country(before))):
        return [phrase]
    rest = [quotation + after] if is_bound or not after else [quotation, *_split_at_quotation(after)]
    return [part for part in (before, *rest) if part]


def _mark_towns(pieces: list[Piece]) -> list[Piece]:
    """The tagger takes many towns for surnames. Beside a prefecture, a short bare name is a town."""
    marked = list(pieces)
    for index, piece in enumerate(pieces):
        is_bare_name = len(piece.text) <= _LONGEST_TOWN and not has_title(piece.text) and not is_body(piece.text)
        is_named = piece.kind is Kind.ACTOR or (piece.kind is Kind.NOUN and piece.tokens[0].is_a("名詞-固有名詞"))
        neighbours = (*pieces[max(0, index - 1) : index], *pieces[index + 1 : index + 2])
        if is_bare_name and is_named and not piece.is_setting and any(is_prefecture(n.text) for n in neighbours):
            marked[index] = replace(piece, kind=Kind.PLACE)
    return marked


def make_piece(text: str) -> Piece:
    tokens = tokens_with_quotations(text)
    predicate = find_predicate(text, tokens)
    kind = _kind(text, tokens, predicate)
    return Piece(text, tokens, kind, predicate if kind is Kind.CLAUSE else None)


def _kind(text: str, tokens: Tokens, predicate: Predicate | None) -> Kind:
    last = tokens[-1]
    if len(tokens) == 1 and last.pos == QUOTE:
        return Kind.QUOTATION
    if text.endswith("?") or mentions(QUOTATION.sub("", text), "headlines.questions") or last.is_particle("は"):
        return Kind.QUESTION
    is_noun = _is_noun_phrase(tokens)
    if is_noun and is_place(text):
        return Kind.PLACE
    if is_noun and is_actor(text) and not (predicate and last.is_a("名詞-サ変") and len(tokens) > 2):
        return Kind.ACTOR
    if predicate:
        return Kind.CLAUSE
    if last.is_particle("で", "が", "を", "から") or text.endswith(words("headlines.connectives")):
        return Kind.ADJUNCT
    return Kind.NOUN if is_noun else Kind.OTHER


def _is_noun_phrase(tokens: Tokens) -> bool:
    """A noun, perhaps described: in 被災地を襲う猛暑 the を belongs to 襲う."""
    cases = [index for index, token in enumerate(tokens) if token.is_particle(*_CASES)]
    if not tokens[-1].is_nominal or tokens[-1].text in word_set("headlines.connectives"):
        return False
    after = tokens[cases[-1] + 1 :] if cases else ()
    is_described = any(token.form == "基本形" for token in after) or any(token.text == "の" for token in after[:2])
    return not cases or (
        is_described
        and not after[0].is_a("名詞-数", "名詞-副詞可能", "名詞-一般", "名詞-固有名詞")
        or is_described
        and any(token.form == "基本形" for token in after)
    )
