"""The last resort: the start of the headline, quoted, and short enough to take in by ear."""

from itertools import pairwise

from model_server.languages.ja.headline.pieces import Kind, Piece, cut
from model_server.languages.ja.lexicon import words
from model_server.languages.ja.tokens import tokenize

_EASY_LENGTH, _MAX_LENGTH = 44, 56
_MAX_PIECES = 4
_STUMP, _ENOUGH = 10, 20


def quote_headline(title: str, *, keep_places: bool = False) -> str | None:
    """None if even that would leave a listener lost."""
    whole = cut(title)
    pieces = list(whole)
    while len(pieces) > 1 and _is_spare(pieces, whole[len(pieces) :], keep_places):
        pieces.pop()
    speaks = {Kind.ACTOR, Kind.QUOTATION} <= {piece.kind for piece in pieces}
    if not (speaks or any(map(_tells, pieces))) or any(piece.kind is Kind.QUESTION for piece in pieces):
        return None
    # With no name in it, the words need the place that was dropped.
    if not _has_name(pieces):
        pieces = [piece for piece in whole if piece.kind is Kind.PLACE and piece not in pieces] + pieces
    text = "".join(piece.text + _joint(piece, following) for piece, following in pairwise(pieces)) + pieces[-1].text
    is_stump = len(pieces) < len(whole) and len(text) < _STUMP
    is_lost = is_stump or (len(pieces) > 3 and not _has_name(pieces))
    if not keep_places and (is_lost or len(text) > _MAX_LENGTH or text.count("、") > _MAX_PIECES):
        return None
    return f"「{text.replace('「', '『').replace('」', '』')}」"


def _has_name(pieces: list[Piece]) -> bool:
    tokens = (token for piece in pieces for token in tokenize(piece.text))
    return any(piece.kind is Kind.ACTOR for piece in pieces) or any(t.is_a("名詞-固有名詞") for t in tokens)


def _tells(piece: Piece) -> bool:
    return piece.kind in (Kind.CLAUSE, Kind.OTHER)


def _is_spare(pieces: list[Piece], dropped: list[Piece], keep_places: bool) -> bool:
    """Whether the last piece can go."""
    last, rest = pieces[-1], pieces[:-1]
    if last.kind is Kind.PLACE:
        return not keep_places
    if last.kind is Kind.QUESTION:
        return True
    # With nobody named before it, a name is who the headline is about.
    if last.kind is Kind.ACTOR and not any(piece.kind is Kind.ACTOR or piece.has("が") for piece in rest):
        return False
    if last.corrects or last.kind is Kind.SOURCE or last.text.endswith(words("headlines.charges")):
        return False
    if dropped and (last.tokens[-1].form == "連用形" or (last.before_comma and not last.predicate)):
        return True
    led_into_dropped = dropped and dropped[0].kind not in (Kind.PLACE, Kind.QUESTION)
    if last.kind in (Kind.ACTOR, Kind.ADJUNCT, Kind.NOUN) and led_into_dropped and rest[-1].kind is not Kind.QUOTATION:
        return True
    # A name or a verb of saying at the end may be who says so, and a casualty is the heart of the news.
    if last.kind is Kind.ACTOR or (last.predicate and any(map(last.predicate.is_in, ("saying", "outcomes")))):
        return False
    length = sum(len(piece.text) for piece in rest)
    has_verb = any(piece.predicate and piece.predicate.word != "amount" for piece in rest)
    is_told = has_verb or (any(map(_tells, rest)) and length > _ENOUGH * 1.5)
    return is_told and length >= _ENOUGH and (len(pieces) > 2 or length + len(last.text) > _EASY_LENGTH)


def _joint(piece: Piece, following: Piece) -> str:
    if piece.kind is Kind.PLACE and following.kind is Kind.PLACE:
        return "の"
    if following.kind is Kind.SOURCE:
        return "と"
    is_speech = piece.kind is Kind.ACTOR and following.kind is Kind.QUOTATION
    return "" if is_speech else "、"
