"""A lead may count on its headline to say who, where or what it is about."""

import re
from itertools import takewhile

from model_server.languages.ja.headline.pieces import Kind, Piece, cut
from model_server.languages.ja.hearsay import link_to
from model_server.languages.ja.lead.retell import coverage, is_adrift

_LONGEST_SUBJECT = 20
_UNTOLD, _TOLD = 0.4, 0.6


def anchored(statement: str, title: str, text: str) -> str:
    """The statement, after the names that open the headline if they are missing from it."""
    names = [piece.text for piece in takewhile(_is_name, cut(title)[:-1])]
    while len("の".join(names)) > _LONGEST_SUBJECT:
        names.pop(0)
    while names and coverage(statement, names[-1]) >= _UNTOLD:
        names.pop()
    subject = "の".join(names)
    is_needed = subject and (is_adrift(statement, title) or coverage(text, names[-1]) > _TOLD)
    return subject + link_to(subject) + statement if is_needed else statement


def _is_name(piece: Piece) -> bool:
    is_event = piece.kind is Kind.CLAUSE and piece.is_noun_phrase and piece.is_setting
    is_figure = any(token.is_a("名詞-数") for token in piece.tokens[-2:])
    is_name = piece.kind in (Kind.PLACE, Kind.ACTOR, Kind.NOUN) or is_event
    return is_name and not is_figure and not re.search("、|.「.*」$", piece.text)
