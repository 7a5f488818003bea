"""A lead may count on its headline to say who, where or what it is about."""

import re

from model_server.languages.ja.headline.pieces import Kind, Piece, cut
from model_server.languages.ja.hearsay import link_to
from model_server.languages.ja.lead.retell import coverage, is_adrift

_SUBJECT_LENGTHS = range(5, 19)
_TOLD, _UNTOLD = 0.6, 0.4


def anchored(statement: str, title: str, text: str) -> str:
    """The statement, after the headline's subject if that is missing from it."""
    pieces = cut(title)
    lost = [
        p.text
        for p in pieces
        if _is_subject(p) and coverage(statement, p.text) < _UNTOLD < _TOLD < coverage(text, p.text)
    ]
    if not lost and pieces and _is_name(pieces[0]) and is_adrift(statement, title):
        lost = [pieces[0].text] * (not is_adrift(pieces[0].text, title))
    subject = max(lost, key=len, default="")
    return subject + link_to(subject) + statement if subject else statement


def _is_name(piece: Piece) -> bool:
    return piece.kind in (Kind.PLACE, Kind.ACTOR, Kind.NOUN) and len(piece.text) < _SUBJECT_LENGTHS.stop


def _is_subject(piece: Piece) -> bool:
    is_noun = piece.kind is Kind.NOUN or (piece.kind is Kind.CLAUSE and piece.is_noun_phrase and piece.is_setting)
    is_figure = any(token.is_a("名詞-数") for token in piece.tokens[-3:])
    return is_noun and not is_figure and not re.search("、|」$", piece.text) and len(piece.text) in _SUBJECT_LENGTHS
