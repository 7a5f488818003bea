"""The last resort: the headline's own words, few enough to take in by ear."""

from model_server.languages.ja.headline.pieces import Kind, Piece, cut
from model_server.languages.ja.headline.quotations import is_statement

_MAX_LENGTH = 44
_MAX_PIECES = 3
_ENOUGH = 20


def quote_headline(title: str, *, keep_places: bool = False) -> str | None:
    """None if even that would leave a listener lost."""
    pieces = cut(title)
    while len(pieces) > 1 and _is_spare(pieces, keep_places):
        pieces.pop()
    if (
        len(pieces) > 2
        and pieces[0].kind is Kind.QUOTATION
        and is_statement(pieces[0].text)
        and _stands_alone(pieces[1])
    ):
        pieces.pop(0)
    text = "".join(piece.text + _joint(piece, following) for piece, following in zip(pieces, pieces[1:], strict=False))
    text += pieces[-1].text if pieces else ""
    tells = any(piece.kind in (Kind.CLAUSE, Kind.OTHER, Kind.QUOTATION) for piece in pieces)
    asks = any(piece.kind is Kind.QUESTION for piece in pieces)
    is_short = keep_places or (len(text) <= _MAX_LENGTH and text.count("、") <= _MAX_PIECES)
    return text if tells and is_short and not asks else None


def _is_spare(pieces: list[Piece], keep_places: bool) -> bool:
    """Whether the last piece can go."""
    last, rest = pieces[-1], pieces[:-1]
    if last.kind is Kind.PLACE:
        return not keep_places
    if last.kind is Kind.QUESTION:
        return True
    # A name at the end may be who says so.
    if last.corrects or last.kind is Kind.ACTOR or (last.predicate and last.predicate.is_in("saying")):
        return False
    told = [piece for piece in rest if piece.kind in (Kind.CLAUSE, Kind.OTHER)]
    length = sum(len(piece.text) for piece in rest)
    return bool(told) and length >= _ENOUGH and (len(pieces) > 2 or length + len(last.text) > _MAX_LENGTH)


def _stands_alone(piece: Piece) -> bool:
    return piece.kind is Kind.CLAUSE and bool(piece.predicate and not piece.predicate.is_in("saying"))


def _joint(piece: Piece, following: Piece) -> str:
    if piece.kind is Kind.PLACE and following.kind is Kind.PLACE:
        return "の"
    if piece.kind is Kind.ACTOR and following.kind is Kind.QUOTATION:
        return "が"
    return "、"
