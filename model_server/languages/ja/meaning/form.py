"""Whether text is one well-formed spoken sentence."""

import re
from itertools import pairwise

from model_server.languages.ja.lexicon import table, word_set, words
from model_server.languages.ja.tokens import Token, tokenize
from model_server.languages.lexicon import alternatives

MAX_SUMMARY = 110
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
    if tokens[-1].is_a("助詞-格助詞", "助詞-係助詞") or tokens[0].is_particle("を", "が", "の"):
        return "it is cut off"
    if any(
        a.is_a("助詞") and b.is_a("助詞") and a.text + b.text in word_set("guard.clashes") for a, b in pairwise(tokens)
    ):
        return "two particles clash"
    return _grammar_fault(re.sub("「[^」]*」", "「」", statement))


def _grammar_fault(statement: str) -> str | None:
    """The marks of a headline with an ending stuck on."""
    if re.search(r"[^!-~] | [^!-~]", statement):
        return "it has a headline's spaces"
    tokens = tokenize(statement)
    marks = "".join("を" if t.is_particle("を") else "v" for t in tokens if t.is_particle("を") or _may_take_object(t))
    if "をを" in marks:
        return "one verb has two objects"
    has_argument = any(token.is_particle("が", "は", "を", "も", "と", "に") for token in tokens)
    verb = next((index for index, token in enumerate(tokens) if token.lemma == "する"), 0)
    is_run_on = verb > 1 and tokens[verb - 1].is_a("名詞") and tokens[verb - 2].is_a("名詞")
    return "it lacks a particle" if is_run_on and not has_argument else None


def _may_take_object(token: Token) -> bool:
    """Besides a verb, 〜を対象に and 〜を運転中に take one."""
    return token.is_a("動詞") or token.text in ("に", "と", "、", "の", "中", "後", "」")
