"""Matches a summary's words to a story's, through synonyms."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from model_server.languages.ja.lexicon import table, words
from model_server.languages.ja.tokens import Tokens, spans, tokenize


@dataclass(frozen=True)
class Mention:
    """A word, or the name of the group of words that it belongs to, and the token after it."""

    key: str
    end: int


@cache
def _groups() -> dict[str, set[str]]:
    groups = defaultdict(set)
    for section in ("events", "synonyms"):
        for name in table("meaning")[section]:
            for word in words(f"meaning.{section}.{name}"):
                groups[word].add(name)
    return dict(groups)


def mentions_in(tokens: Tokens) -> Iterator[Mention]:
    for index, token in enumerate(tokens):
        if token.is_content and not token.is_a("名詞-数", "名詞-接尾"):
            yield Mention(token.lemma, index + 1)
    for word, _, end in spans(tokens, longest=3):
        for name in _groups().get(word, ()):
            yield Mention(name, end)


def keys(text: str) -> set[str]:
    found = {mention.key for mention in mentions_in(tokenize(text))}
    if "円相場" in text:
        found |= {yen for move, yen in (("up", "strong_yen"), ("down", "weak_yen")) if move in found}
    return found


def keys_of(word: str) -> set[str]:
    return {word} | _groups().get(word, set())


def events_in(text: str) -> set[str]:
    return keys(text).intersection(table("meaning")["events"])


def has_word(text: str, path: str) -> bool:
    """Like `lexicon.mentions`, but for whole words in any conjugation."""
    wanted = words(path)
    return any(word in wanted for word, _, _ in spans(tokenize(text), longest=4))
