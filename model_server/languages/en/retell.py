"""Summaries by grammar: a shortened lead, a retold headline, or at worst a quoted one."""

import zlib
from collections.abc import Iterator
from itertools import pairwise

from model_server.languages.en.headline import retell_headline
from model_server.languages.en.lead import retell_lead, worth
from model_server.languages.en.lexicon import word_set, words
from model_server.languages.en.names import names_in, numbers_in
from model_server.languages.en.text import close, readings, words_of
from model_server.news.story import Story
from model_server.vocabulary import Mood, Tone

# A lead has a reporter's grammar, so it wins unless it is long or misses much of the headline.
_HEADLINE_WORTH = 0.3
# Under a headline that cannot be told, a lead has only to touch on it.
_LOOSE_COVERAGE = 0.2


def retell(story: Story, mood: Mood) -> Iterator[str]:
    def pick(path: str) -> str:
        return words(path)[zlib.crc32(story.title.encode()) % len(words(path))]

    ranked = [(worth(lead, story.title), lead) for lead in retell_lead(story.title, story.text)]
    if headline := retell_headline(story.title, story.text):
        ranked.append((_HEADLINE_WORTH, headline))
    is_quotable = _is_quotable(story.title)
    if not ranked and not is_quotable:
        ranked = [(0, lead) for lead in retell_lead(story.title, story.text, _LOOSE_COVERAGE) if names_in(lead)]
    opening = pick("grammar.openings.sober" if mood.tone is Tone.GRAVE or mood.alert else "grammar.openings.plain")
    for _, statement in sorted(ranked, key=lambda candidate: -candidate[0]):
        yield close(f"{opening} {statement}")
    if is_quotable:
        quoted = story.title.replace('"', "'").replace("“", "'").replace("”", "'")
        yield f'{pick("grammar.openings.frames")} "{quoted.rstrip(".")}."'


def _is_quotable(title: str) -> bool:
    """A teaser or a label names nobody, has no verb, speaks as "we", or turns on a dash."""
    own = words_of(title)
    is_specific = bool(names_in(title) or numbers_in(title)) or own[0] in word_set("grammar.names_like_words")
    could_be_verb = (
        "VERB" in readings(word) and word.islower() and before not in word_set("grammar.determiners")
        for before, word in pairwise(own)
    )
    is_teaser = not word_set("grammar.personal", "grammar.dashes").isdisjoint(own)
    is_label = own[0].lower() in word_set("grammar.prepositions")
    return is_specific and not (is_teaser or is_label) and any(could_be_verb)
