"""What a story's words say about its tone."""

import re

from model_server.languages.ja.headline.retell import retell_headline
from model_server.languages.ja.lexicon import mentions, words
from model_server.languages.ja.meaning.concepts import has_word
from model_server.languages.ja.tokens import content_lemmas, tokenize
from model_server.languages.lexicon import alternatives
from model_server.news.clean import sentences
from model_server.news.story import Story


def _without(text: str, path: str) -> str:
    return re.sub(alternatives(words(path)), " ", text)


def is_sensitive(story: Story) -> bool:
    harms_child = has_word(story.title, "tone.children") and mentions(story.title, "tone.violence")
    return harms_child or mentions(_without(story.whole, "tone.not_sensitive"), "tone.sensitive")


def is_pretend(title: str) -> bool:
    return mentions(title, "tone.pretend") and not has_word(title, "tone.casualties")


def is_grave(story: Story) -> bool:
    is_harm = has_word(_without(story.title, "tone.not_grave"), "tone.harm") and not mentions(
        story.title, "tone.relief"
    )
    return is_harm or has_word(_without(story.whole, "tone.not_grave"), "tone.grave")


def is_unwelcome(title: str) -> bool:
    return mentions(title, "tone.unwelcome") and not mentions(title, "tone.relief")


def is_welcome(title: str) -> bool:
    return mentions(title, "tone.welcome")


def is_dark(story: Story) -> bool:
    opening = story.title + "".join(sentences(story.text)[:1])
    return mentions(_without(_without(opening, "tone.not_grave"), "tone.not_dark"), "tone.dark")


def is_not_news(story: Story) -> bool:
    return mentions(story.title, "tone.not_news") or bool(re.fullmatch(r"[^ ]{2,6} \(?\d+日[^ ]*", story.title))


def reads_as_report(story: Story) -> bool:
    """A column's title seldom has the grammar of a report."""
    return bool(retell_headline(story.title, story.published)) or story.text.endswith("ました。")


def clues(title: str, text: str) -> frozenset[str]:
    """Words, and the shape of the headline, which tells a report from a column."""
    pieces = [tokenize(piece) for piece in re.split(r"[ 、]|\.{3}", title) if piece.strip()]
    endings = {f"ends:{part}" for tokens in pieces for part in (tokens[-1].text, tokens[-1].pos)}
    shapes = {f"has:{token.pos}" for tokens in pieces for token in tokens} | {
        f"mark:{c}" for c in title if not c.isalnum()
    }
    kanji = {f"kanji:{c}" for c in title if c >= "一"}
    return frozenset({*content_lemmas(title), *content_lemmas(text), *endings, *shapes, *kanji})
