"""What a story's words say about its tone."""

import re

from model_server.languages.en.headline import retell_headline
from model_server.languages.en.lead import retell_lead
from model_server.languages.en.text import content_lemmas, has, without, words_of
from model_server.news.clean import sentences
from model_server.news.story import Story

_FEWEST_WORDS = 4


def _opening(story: Story) -> str:
    return without(f"{story.title}. {''.join(sentences(story.text)[:1])}", "tone.not_grave")


def is_sensitive(story: Story) -> bool:
    harms_child = has(story.title, "tone.children") and has(story.title, "tone.violence")
    return harms_child or has(without(story.whole, "tone.not_sensitive"), "tone.sensitive")


def is_not_news(story: Story) -> bool:
    first = words_of(story.title.lower())[:2]
    is_label = len(story.title.split()) < _FEWEST_WORDS and not reads_as_report(story)
    is_personal = has(re.sub(r"\bUS\b", "", story.title), "tone.personal")
    # An outlet that names itself is presenting an interview or a feature.
    is_own_piece = bool(story.source) and story.source in story.title
    return (
        is_label
        or is_own_piece
        or is_personal
        or has(first[0], "tone.column_openings")
        or "?" in story.title
        or has(story.title, "tone.not_news")
    )


def reads_as_report(story: Story) -> bool:
    return bool(retell_headline(story.title, story.text) or retell_lead(story.title, story.text))


def is_grave(story: Story) -> bool:
    return has(_opening(story), "tone.grave") or has(without(story.text, "tone.not_grave"), "tone.deaths")


def is_dark(story: Story) -> bool:
    return (
        has(without(story.whole, "tone.not_grave"), "tone.grave")
        or has(_opening(story), "tone.dark")
        or is_unwelcome(story.title)
    )


def is_pretend(title: str) -> bool:
    return has(title, "tone.pretend") and not has(title, "tone.casualties")


def is_unwelcome(title: str) -> bool:
    return has(title, "tone.unwelcome")


def is_welcome(title: str) -> bool:
    return has(title, "tone.welcome")


def clues(title: str, text: str) -> frozenset[str]:
    marks = {f"mark:{character}" for character in title if not character.isalnum()}
    starts = {f"starts:{word}" for word in words_of(title.lower())[:1]}
    return frozenset({*content_lemmas(title), *content_lemmas(text), *marks, *starts})
