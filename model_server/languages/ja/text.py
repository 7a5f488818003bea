"""Japanese text, as the parts that know no language see it."""

import re
from collections.abc import Iterable

from model_server.languages.ja.tokens import content_lemmas, spans, tokenize

__all__ = ["close", "content_lemmas", "is_own", "join", "lemmas", "terms", "words_of"]


def is_own(text: str) -> bool:
    return any("ぁ" <= character <= "鿿" for character in text)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenize(text))


def join(words: Iterable[str]) -> str:
    return "".join(words)


def lemmas(text: str) -> list[str]:
    return [token.lemma for token in tokenize(text) if not token.is_a("記号", "名詞-数")]


def terms(text: str) -> frozenset[str]:
    return frozenset(word for word, _, _ in spans(tokenize(text)))


def close(sentence: str) -> str:
    """The voice cannot raise its pitch, so only a question in か is one."""
    return re.sub(r"(?:(?<=[かね])\?|!|(?<=[ぁ-ん]))$", "。", sentence)
