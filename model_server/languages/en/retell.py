"""Summaries by grammar: a shortened lead, a retold headline, or at worst a quoted one."""

import zlib
from collections.abc import Iterator

from model_server.languages.en.headline import retell_headline
from model_server.languages.en.lead import retell_lead, worth
from model_server.languages.en.lexicon import words
from model_server.languages.en.text import close
from model_server.news.story import Story
from model_server.vocabulary import Mood, Tone

# A lead has a reporter's grammar, so it wins unless it is long or misses much of the headline.
_HEADLINE_WORTH = 0.3


def retell(story: Story, mood: Mood) -> Iterator[str]:
    def pick(path: str) -> str:
        return words(path)[zlib.crc32(story.title.encode()) % len(words(path))]

    ranked = [(worth(lead, story.title), lead) for lead in retell_lead(story.title, story.text)]
    if headline := retell_headline(story.title, story.text):
        ranked.append((_HEADLINE_WORTH, headline))
    opening = pick("grammar.openings.sober" if mood.tone is Tone.GRAVE or mood.alert else "grammar.openings.plain")
    for _, statement in sorted(ranked, key=lambda candidate: -candidate[0]):
        yield close(f"{opening} {statement}")
    quoted = story.title.replace('"', "'").replace("“", "'").replace("”", "'")
    yield f'{pick("grammar.openings.frames")} "{quoted.rstrip(".")}."'
