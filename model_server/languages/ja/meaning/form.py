"""Whether text is one well-formed spoken sentence."""

import re

from model_server.languages.ja.lexicon import alternatives, table, word_set, words
from model_server.languages.ja.tokens import tokenize

MAX_SUMMARY = 100
MAX_REMARK = 50

_SPEAKABLE = re.compile(r"[\w 、。「」『』・~%&+\-./:,!?'×ー々〆$¥€°#]+")
_STUTTER = re.compile(r"([^\d,]{3,})\1\1|([^\W\d])\2{4}")
_FRAMES = [frame for tone in table("speech")["frames"] for frame in words(f"speech.frames.{tone}")]
_HEARSAY = re.compile(rf"(?:{alternatives(words('guard.hearsay'))}[よね]{{0,2}}|{alternatives(_FRAMES)})[。!]$")


def statement_of(summary: str) -> str | None:
    """The summary without its hearsay ending, or None if it has none."""
    ending = _HEARSAY.search(summary)
    return summary[: ending.start()] if ending else None


def sentence_fault(text: str, longest: int) -> str | None:
    if len(text) > longest:
        return f"it is longer than {longest} characters"
    if not _SPEAKABLE.fullmatch(text) or ".." in text or "://" in text:
        return "it has marks that cannot be spoken"
    if not re.search("[ぁ-ん]", text) or re.search("[A-Za-z]+(?: [A-Za-z]+){5}", text):
        return "it is not Japanese"
    if text.count("「") != text.count("」") or text.count("『") != text.count("』"):
        return "a quotation is left open"
    if re.search("[。!?].", re.sub("「.*」|『.*』|(?<=[A-Za-z])!", "", text)) or not text.endswith(("。", "!")):
        return "it is not one sentence"
    return "it repeats itself" if _STUTTER.search(text) else None


def summary_form_fault(summary: str) -> str | None:
    if fault := sentence_fault(summary, MAX_SUMMARY):
        return fault
    statement = statement_of(summary)
    if not statement:
        return "it is not told as hearsay"
    tokens = tokenize(statement)
    if tokens[-1].is_a("助詞-格助詞", "助詞-係助詞") or tokens[0].is_a("助詞-格助詞") and tokens[0].text in "をがの":
        return "it is cut off"
    doubled = any(
        a.text + b.text in word_set("guard.clashes")
        for a, b in zip(tokens, tokens[1:], strict=False)
        if a.is_a("助詞") and b.is_a("助詞")
    )
    return "two particles clash" if doubled else None
