"""One party's words in another's mouth."""

import re
from collections.abc import Iterator

from model_server.languages.ja.lexicon import mentions
from model_server.languages.ja.meaning.concepts import keys, keys_of
from model_server.languages.ja.tokens import Tokens, spell, tokenize

_QUOTED = re.compile(r"(?P<speaker>[^ 、。「」]+?)(?:は|が)?[ 、]?「(?P<words>[^」]+)」")
# The share of a quotation's words that shows that the summary tells it.
_ECHO = 0.6


def speaker_swap_fault(title: str, text: str, summary: str) -> str | None:
    story = f"{title}。{text}"
    quotations = list(_QUOTED.finditer(story))
    reports_speech = not text and mentions(summary, "meaning.attribution.summary")
    for quotation in quotations:
        if not _is_echoed(quotation["words"], summary) or _is_named(quotation["speaker"], summary):
            continue
        # The headline and the lead may call one speaker by two names.
        speakers = "".join(other["speaker"] for other in quotations if keys(other["words"]) & keys(quotation["words"]))
        for subject in _subjects(tokenize(summary)):
            if subject[:2] == quotation["speaker"][:2]:
                continue
            is_party = re.search(rf"(?:^|[ 、。]){re.escape(subject)}側?(?:は|「)", story)
            is_other = subject not in speakers + quotation["words"]
            if is_other and (is_party or (reports_speech and subject[:3] in title)):
                return f"it is not {subject} who says so"
    return None


def _is_echoed(words: str, summary: str) -> bool:
    echoes = [bool(keys_of(token.lemma) & keys(summary)) for token in tokenize(words) if token.is_content]
    return bool(echoes) and sum(echoes) >= _ECHO * len(echoes)


def _is_named(speaker: str, summary: str) -> bool:
    return any(t.text in summary for t in tokenize(speaker)[-2:] if t.is_content and not t.is_a("名詞-接尾"))


def _subjects(tokens: Tokens) -> Iterator[str]:
    for mark, token in enumerate(tokens):
        if token.is_particle("が", "は") and not token.is_a("助詞-接続"):
            start = next((index + 1 for index in reversed(range(mark)) if not tokens[index].is_nominal), 0)
            if subject := spell(tokens[start:mark]).removesuffix("側"):
                yield subject
