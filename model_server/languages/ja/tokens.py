"""Words, as fugashi and IPADIC see them, with numbers kept whole."""

import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import fugashi
import ipadic

NUMBER = r"\d+(?:[.,]\d+)*(?:[十百千万億兆]+(?:\d+(?:[.,]\d+)*)?)*"
_NUMBER = re.compile(NUMBER)
# A tagger reuses its result buffer.
_TAGGER_LOCK = threading.Lock()


@dataclass(frozen=True)
class Token:
    text: str
    # IPADIC's levels joined by hyphens, such as 名詞-固有名詞-地域-国.
    pos: str
    lemma: str
    start: int = 0
    conjugation: str = ""
    form: str = ""
    known: bool = True

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def is_a(self, *prefixes: str) -> bool:
        return self.pos.startswith(prefixes)

    @property
    def is_nominal(self) -> bool:
        return self.is_a("名詞", "接頭詞") or self.text in ("・", "~", "-", "&", "+", "/", ".", "など")

    @property
    def is_content(self) -> bool:
        is_word = self.is_a("名詞", "動詞-自立", "形容詞-自立") and not self.is_a("名詞-非自立", "名詞-代名詞")
        return is_word and self.lemma not in ("する", "なる", "ある", "いる", "そう") and self.text[0].isalnum()

    def is_particle(self, *texts: str) -> bool:
        return self.is_a("助詞") and self.text in texts


Tokens = Sequence[Token]


@cache
def _tagger() -> fugashi.GenericTagger:
    return fugashi.GenericTagger(ipadic.MECAB_ARGS)


@lru_cache(maxsize=2048)
def tokenize(text: str) -> tuple[Token, ...]:
    with _TAGGER_LOCK:
        nodes = [(node.surface, tuple(node.feature)) for node in _tagger()(text)]
    tokens: list[Token] = []
    position = number_end = 0
    for surface, feature in nodes:
        start = text.index(surface, position)
        position = start + len(surface)
        if position <= number_end:
            tokens[-1] = replace(
                tokens[-1], text=text[tokens[-1].start : position], lemma=text[tokens[-1].start : position]
            )
            continue
        if number := _NUMBER.match(text, start):
            number_end = number.end()
        tokens.append(_token(surface, feature, start))
    return tuple(tokens)


def _token(surface: str, feature: tuple[str, ...], start: int) -> Token:
    pos = "-".join(level for level in feature[:4] if level != "*")
    if surface == "%":
        pos = "名詞-接尾-助数詞"
    elif not surface[0].isalnum() and pos.startswith("名詞"):
        pos = "記号-一般"
    known = feature[6] != "*"
    return Token(surface, pos, feature[6] if known else surface, start, feature[4], feature[5], known)


def spell(tokens: Iterable[Token]) -> str:
    text = ""
    for token in tokens:
        # Only Latin words were parted by a space that matters.
        is_parted = text[-1:].isascii() and text[-1:].isalpha() and token.text[:2].isascii() and token.text.isalpha()
        text += f" {token.text}" if is_parted and len(token.text) > 1 else token.text
    return text


def content_lemmas(text: str) -> list[str]:
    return [token.lemma for token in tokenize(text) if token.is_content]


def spans(tokens: Tokens, longest: int = 5) -> Iterable[tuple[str, int, int]]:
    """Every run of up to `longest` tokens, as written and in dictionary form, with its token range."""
    for first in range(len(tokens)):
        written = ""
        for last in range(first, min(first + longest, len(tokens))):
            token = tokens[last]
            if last > first and token.start != tokens[last - 1].end:
                break
            if token.lemma != token.text:
                yield written + token.lemma, first, last + 1
            written += token.text
            yield written, first, last + 1


def bigrams(text: str) -> set[str]:
    runs = re.findall(r"[^\Wぁ-ん]+", text)
    return {run[i : i + 2] for run in runs for i in range(max(1, len(run) - 1))}
