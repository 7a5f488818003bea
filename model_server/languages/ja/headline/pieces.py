"""Cuts a headline into pieces and says what each one is."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from model_server.languages.ja.headline.particles import restore_particles
from model_server.languages.ja.headline.predicate import Predicate, find_predicate
from model_server.languages.ja.lexicon import mentions, word_set, words
from model_server.languages.ja.names import is_actor, is_country, is_person, is_place
from model_server.languages.ja.tidy import without_asides, without_glosses
from model_server.languages.ja.tokens import Token, tokenize

QUOTE = "名詞-引用"
_QUOTATION = re.compile(r"(「[^「」]*(?:「[^「」]*」[^「」]*)*」|『[^『』]*』)")
_SERIES_LABEL = re.compile(r"^[^ 「]{2,12}[^\d]:")
_BREAK = re.compile(r"\.{2,}|[!。|]|―+|(?<![A-Za-z]) | (?![A-Za-z])|(?<=\?)")


class Kind(Enum):
    PLACE = auto()
    ACTOR = auto()
    QUOTATION = auto()
    CLAUSE = auto()
    # It ends in a particle or the like, and needs a clause to lean on.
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


def cut(title: str) -> list[Piece]:
    text = without_glosses(without_asides(_SERIES_LABEL.sub("", title)), title)
    hidden: list[str] = []

    def hide(match: re.Match[str]) -> str:
        hidden.append(re.sub(r"(?<![A-Za-z]) +|\.{2,}|。", "、", match[0]).replace("、」", "」"))
        return chr(0xE000 + len(hidden) - 1)

    pieces = []
    for segment in _BREAK.split(_QUOTATION.sub(hide, text)):
        phrases = _split_at_commas(segment.strip("、 "))
        for index, phrase in enumerate(phrases):
            parts = [_piece(part) for part in _split_at_quotation(restore_particles(phrase).translate(dict(enumerate(hidden, 0xE000))))]
            pieces += [*parts[:-1], replace(parts[-1], before_comma=index < len(phrases) - 1)]
    return pieces


def _split_at_commas(segment: str) -> list[str]:
    phrases: list[str] = []
    for phrase in filter(None, segment.split("、")):
        if phrases and _continues_list(phrases[-1], phrase):
            phrases[-1] += f"、{phrase}"
        else:
            phrases.append(phrase)
    return phrases


def _continues_list(before: str, after: str) -> bool:
    """青森、岩手で and 甲、乙など are lists, not a topic and its clause."""
    last, first = tokenize(before)[-1], tokenize(after)
    if last.is_a("名詞-数") and first[0].is_a("名詞-数"):
        return True
    prefectures = word_set("names.classes.@都道府県")
    is_pair = last.text in prefectures and first[0].text in prefectures
    is_mid_clause = any(token.is_particle("が", "は") for token in tokenize(before)) and last.is_a("名詞-固有名詞")
    return is_pair or is_mid_clause or (len(first) > 1 and first[1].text == "など" and not is_person(before))


def _split_at_quotation(phrase: str) -> list[str]:
    """Parts 首相「…」支援を強調 into a speaker, their words and a clause."""
    parts = _QUOTATION.split(phrase, maxsplit=1)
    if len(parts) == 1:
        return [phrase]
    before, quotation, after = parts
    if not before and after.startswith("と") and is_actor(after[1:]):
        return [after[1:], quotation]
    if not after and before.endswith(("が", "は")) and is_actor(before[:-1]) and is_statement(quotation):
        return [before[:-1], quotation]
    has_speaker = bool(before) and (is_actor(before) or is_country(before))
    if not is_statement(quotation) and (after or not has_speaker):
        return [phrase]
    stands_free = not after or (not tokenize(f"{quotation}{after}")[len(tokenize(quotation))].is_a("助詞") and (len(after) > 3 or is_actor(after)))
    if before and not has_speaker:
        is_after_clause = not after and _piece(before).kind is Kind.CLAUSE
        return [before, quotation] if is_after_clause else [phrase]
    rest = [quotation, *_split_at_quotation(after)] if stands_free else [quotation + after]
    return [part for part in (before, *rest) if part]


def is_statement(quotation: str) -> bool:
    """Whether a quotation says something, as against naming something."""
    tokens = tokenize(quotation[1:-1])
    if not tokens or quotation.startswith("『"):
        return False
    has_case = any(token.is_particle("が", "は", "を", "に", "で", "も") or token.text == "、" for token in tokens)
    return len(quotation) > 5 and (has_case or tokens[-1].is_a("動詞", "助動詞", "形容詞", "助詞"))


def tokens_with_quotations(text: str) -> tuple[Token, ...]:
    """A quotation is one noun, so that no rule looks inside it."""
    quotations = {match.start(): match[0] for match in _QUOTATION.finditer(text)}
    tokens: list[Token] = []
    for token in tokenize(text):
        if not tokens or token.start >= tokens[-1].end:
            quoted = quotations.get(token.start)
            tokens.append(Token(quoted, QUOTE, quoted, token.start) if quoted else token)
    return tuple(tokens)


def _piece(text: str) -> Piece:
    tokens = tokens_with_quotations(text)
    predicate = find_predicate(text, tokens)
    kind = _kind(text, tokens, predicate)
    return Piece(text, tokens, kind, predicate if kind is Kind.CLAUSE else None)


def _kind(text: str, tokens: tuple[Token, ...], predicate: Predicate | None) -> Kind:
    last = tokens[-1]
    if len(tokens) == 1 and last.pos == QUOTE:
        return Kind.QUOTATION
    if text.endswith("?") or mentions(_QUOTATION.sub("", text), "headlines.questions"):
        return Kind.QUESTION
    has_case = any(token.is_particle("が", "を", "に", "で", "は") for token in tokens)
    if not has_case and is_place(text):
        return Kind.PLACE
    if not has_case and last.is_a("名詞", "助詞-副助詞") and is_actor(text) and not (predicate and last.is_a("名詞-サ変") and len(tokens) > 2):
        return Kind.ACTOR
    if predicate:
        return Kind.CLAUSE
    if last.is_particle("で", "が", "を", "から") or text.endswith(words("headlines.connectives")):
        return Kind.ADJUNCT
    return Kind.NOUN if (last.is_nominal or last.text == "など") and not has_case or _is_modified_noun(tokens) else Kind.OTHER


def _is_modified_noun(tokens: tuple[Token, ...]) -> bool:
    """被災地を襲う猛暑: every particle belongs to a verb that describes the last noun."""
    cases = [index for index, token in enumerate(tokens) if token.is_particle("が", "を", "に", "で", "は")]
    after = tokens[cases[-1] + 1 :] if cases else ()
    return tokens[-1].is_nominal and any(token.is_a("動詞") or token.text == "の" and token is after[0] for token in after)
