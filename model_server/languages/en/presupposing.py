"""What an English summary lets a remark take for granted."""

import re

from model_server.languages.en.guard import NEGATION, statement_of
from model_server.languages.en.text import has, terms
from model_server.languages.grounds import Grounds
from model_server.news.story import Story

_DENIED = re.compile(rf"(?:{NEGATION.pattern})(?: \S+){{1,4}}", re.I)
# The Bay of a place name and the Justice of a title say nothing about the story.
_NAME = re.compile(r"\b[A-Z][\w'’-]*(?: (?:of (?:the )?)?[A-Z][\w'’-]*)+")
_PHRASAL = re.compile(r"\b\w+-(?:up|out|in|off|down|over)\b")


def grounds_of(story: Story, summary: str) -> Grounds:
    statement = statement_of(summary) or summary
    affirmed = _DENIED.sub(",", statement)
    # Nor does the fed of fed-up.
    heard = terms(_NAME.sub(",", _PHRASAL.sub(",", affirmed))) | {
        term for name in _NAME.findall(affirmed) for term in terms(name) if " " in term
    }
    # The headline says which of a lead's many words are the news.
    headline = terms(story.title)
    salience = {word: float(word in headline) for word in heard}
    when = "future" if has(statement, "guard.hedges.plans") else "past"
    return Grounds({word: word for word in heard}, salience, terms(story.whole) | terms(statement), when)
