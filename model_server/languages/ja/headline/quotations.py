"""Quotations inside a headline."""

import re

from model_server.languages.ja.tokens import Token, tokenize

QUOTE = "名詞-引用"
QUOTATION = re.compile(r"(「[^「」]*(?:「[^「」]*」[^「」]*)*」|『[^『』]*』)")
_SHORTEST_STATEMENT = 4


def is_statement(quotation: str) -> bool:
    """Whether a quotation says something, as against naming something."""
    tokens = tokenize(quotation[1:-1])
    if len(quotation) - 2 < _SHORTEST_STATEMENT or quotation.startswith("『") or len(tokens) < 2:
        return False
    has_case = any(token.is_particle("が", "は", "を", "に", "で", "も") or token.text == "、" for token in tokens)
    return has_case or tokens[-1].is_a("動詞", "助動詞", "形容詞", "助詞")


def tokens_with_quotations(text: str) -> tuple[Token, ...]:
    """A quotation is one noun, so that no rule looks inside it."""
    quotations = {match.start(): match[0] for match in QUOTATION.finditer(text)}
    tokens: list[Token] = []
    for token in tokenize(text):
        if not tokens or token.start >= tokens[-1].end:
            quoted = quotations.get(token.start)
            tokens.append(Token(quoted, QUOTE, quoted, token.start) if quoted else token)
    return tuple(tokens)
