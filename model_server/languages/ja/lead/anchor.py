"""A lead may count on its headline to say who, where or what it is about."""

import re
from itertools import takewhile

from model_server.languages.ja.asking.facts import noun_phrases
from model_server.languages.ja.headline.pieces import Kind, Piece, cut
from model_server.languages.ja.hearsay import link_to
from model_server.languages.ja.lead.retell import coverage, is_adrift
from model_server.languages.ja.lexicon import words
from model_server.languages.ja.tidy import without_asides, without_glosses, without_spaces
from model_server.news.clean import sentences

_LONGEST_SUBJECT = 20
_UNTOLD, _TOLD = 0.4, 0.6


def anchored(statement: str, title: str, text: str) -> str:
    """The statement, after the matter that was cut or the names that open the headline, if it lacks them."""
    if matter := _lost_matter(statement, title, text):
        return matter + link_to(matter) + statement
    names = [piece.text for piece in takewhile(_is_name, cut(title)[:-1])]
    while len("の".join(names)) > _LONGEST_SUBJECT:
        names.pop(0)
    while names and coverage(statement, names[-1]) >= _UNTOLD:
        names.pop()
    subject = "の".join(names)
    is_needed = (
        subject
        and subject not in words("leads.bare_titles")
        and (is_adrift(statement, title) or coverage(text, names[-1]) > _TOLD)
    )
    return subject + link_to(subject) + statement if is_needed else statement


def _lost_matter(statement: str, title: str, text: str) -> str | None:
    """The noun of a cut 〜について, which the rest of the sentence leans on."""
    for phrase in noun_phrases(without_glosses(without_asides("".join(sentences(text)[:1])), title)):
        head = phrase.text.rpartition("の")[2]
        is_matter = phrase.after.startswith(words("leads.matters")) and 2 < len(phrase.text) <= _LONGEST_SUBJECT
        if is_matter and coverage(title, head) >= _UNTOLD and coverage(statement, head) < _TOLD:
            return without_spaces(phrase.text)
    return None


def _is_name(piece: Piece) -> bool:
    is_event = piece.kind is Kind.CLAUSE and piece.is_noun_phrase and piece.is_setting
    is_figure = any(token.is_a("名詞-数") for token in piece.tokens[-2:])
    is_name = piece.kind in (Kind.PLACE, Kind.ACTOR, Kind.NOUN) or is_event
    return is_name and not is_figure and not re.search("、|.「.*」$", piece.text)
