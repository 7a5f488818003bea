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
_BREAK = re.compile(r"\.{2,}|[!。|]|―+|(?<![A-Za-z]) | (?![A-Za-z]|\d+[A-Za-z])|(?<=\?)|(?<=のおそれ)(?=[一-鿿]{2})")
_PRIVATE_USE = 0xE000
_CASES = ("が", "を", "に", "で", "は", "も")
_LONGEST_TOWN = 5


class Kind(Enum):
    PLACE = auto()
    ACTOR = auto()
    QUOTATION = auto()
    CLAUSE = auto()
    # It ends in で or the like, and needs a clause to lean on.
    ADJUNCT = auto()
    # Who says so, after a closing と.
    SOURCE = auto()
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
    def is_jumbled(self) -> bool:
        """A quotation with a noun glued to each side hides where a phrase ends."""
        triples = zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False)
        first, *rest = self.tokens
        opens_with_words = first.pos == QUOTE and is_statement(first.text) and rest and rest[0].is_a("名詞")
        return bool(opens_with_words) or any(
            a.is_a("名詞") and b.pos == QUOTE and c.is_a("名詞") for a, b, c in triples
        )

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
    text = without_glosses(without_asides(_SERIES_LABEL.sub("", title)), title).replace("°C", "度")
    hidden: list[str] = []

    def hide(match: re.Match[str]) -> str:
        hidden.append(re.sub(r"(?<![A-Za-z]) +|\.{2,}|。", "、", match[0]).replace("、」", "」"))
        return chr(_PRIVATE_USE + len(hidden) - 1)

    pieces = []
    # 知り合った女性が… trails off, and is not the subject of what follows.
    for segment in _BREAK.split(re.sub(r"(?<=[がをに])\.{2,}", "?", QUOTATION.sub(hide, text))):
        phrases = _split_at_commas(segment.strip("、 "))
        for index, phrase in enumerate(phrases):
            whole = restore_particles(phrase).translate(dict(enumerate(hidden, _PRIVATE_USE)))
            *parts, last = map(make_piece, _split_at_quotation(whole))
            pieces += parts
            pieces += _split_comment(pieces, last) or _split_source(last) or [last]
            pieces[-1] = replace(pieces[-1], before_comma=index < len(phrases) - 1)
    return _mark_towns(pieces)


def _split_source(piece: Piece) -> list[Piece]:
    """自衛隊が活動開始と官房長官."""
    mark = next((token for token in reversed(piece.tokens[1:-1]) if token.is_particle("と")), None)
    if mark is None or not is_actor(name := piece.text[mark.end :]) or not make_piece(name).is_noun_phrase:
        return []
    said = make_piece(piece.text[: mark.start])
    return [said, replace(make_piece(name), kind=Kind.SOURCE)] if said.predicate and said.has("が", "を") else []


def _split_comment(earlier: list[Piece], piece: Piece) -> list[Piece]:
    """After a speaker, 減税案を「無責任だ」 is a subject and their words about it."""
    if not earlier or not has_title(earlier[-1].text) or piece.kind is not Kind.OTHER or len(piece.tokens) < 3:
        return []
    *_, particle, words_ = piece.tokens
    about = make_piece(piece.text[: particle.start])
    is_comment = particle.is_particle("を") and words_.pos == QUOTE and is_statement(words_.text)
    is_subject = about.is_noun_phrase and about.kind not in (Kind.ACTOR, Kind.PLACE)
    return [about, make_piece(words_.text)] if is_comment and is_subject else []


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
    if not is_statement(quotation) and after:
        return _split_at_name(before, quotation, after)
    if not is_statement(quotation) and not has_title(before):
        return [phrase]
    is_bound = bool(after) and (tokenize(f"」{after}")[1].is_a("助詞") or (len(after) <= 3 and not is_actor(after)))
    if before and (tokenize(before)[-1].is_a("助詞") or (is_bound and not is_actor(before) and not is_country(before))):
        return [phrase]
    rest = [quotation + after] if is_bound or not after else [quotation, *_split_at_quotation(after)]
    return [part for part in (before, *rest) if part]


def _split_at_name(before: str, quotation: str, after: str) -> list[str]:
    """首相「減税」方針固める and 「減税」首相が表明: a doer glued to a quoted name."""
    if before and has_title(before) and make_piece(before).kind is Kind.ACTOR:
        return [before, quotation + after]
    tokens = tokenize(after)
    if tokens[0].text in word_set("predicates.kinds.manners") and len(tokens[0].text) > 1 and len(tokens) > 3:
        return [before + quotation, after]
    particle = next((token for token in tokens if not token.is_nominal), None)
    if particle and particle.is_particle("が", "で", "から") and is_actor(after[: particle.start].removesuffix("内")):
        return [before + quotation, after]
    return [before + quotation + after]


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
    if _asks(text, tokens):
        return Kind.QUESTION
    if text.endswith(words("headlines.guessed_causes")):
        return Kind.ADJUNCT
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


def _asks(text: str, tokens: Tokens) -> bool:
    """盗んだか is a suspicion, but 解消するか is a question."""
    wonders = len(tokens) > 1 and tokens[-1].text == "か" and tokens[-2].is_a("動詞") and tokens[-2].form == "基本形"
    has_word = mentions(QUOTATION.sub("", text), "headlines.questions")
    return text.endswith("?") or has_word or wonders or tokens[-1].is_particle("は")


def _is_noun_phrase(tokens: Tokens) -> bool:
    """A noun, perhaps described: in 被災地を襲う猛暑 the を belongs to 襲う."""
    cases = [index for index, token in enumerate(tokens) if token.is_particle(*_CASES)]
    if not tokens[-1].is_nominal or tokens[-1].text in word_set("headlines.connectives"):
        return False
    if not cases:
        return True
    after = tokens[cases[-1] + 1 :]
    # 車を運転の会社員
    is_verbal_noun = len(after) > 1 and after[1].text == "の" and after[0].is_a("名詞-サ変", "名詞-形容動詞")
    return is_verbal_noun or any(token.form == "基本形" for token in after)
