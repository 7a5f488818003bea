"""Turns a statement into something heard and passed on."""

import zlib

from model_server.languages.ja.conjugate import Verb
from model_server.languages.ja.lexicon import words
from model_server.languages.ja.tokens import Tokens, tokenize
from model_server.vocabulary import Tone


def plain_form(sentence: str) -> str | None:
    """The sentence in plain style with no full stop, or None if it states nothing."""
    text = sentence.rstrip("。")
    for tail in words("speech.already_hearsay"):
        if text.endswith(tail):
            return text.removesuffix(tail)
    tokens = tokenize(text)
    for polite, form in (
        ("ませんでした", "negative_past"),
        ("ません", "negative"),
        ("ました", "past"),
        ("ます", "plain"),
    ):
        if text.endswith(polite):
            before = [token for token in tokens if token.end <= len(text) - len(polite)]
            if not before or (not before[-1].is_a("動詞") and before[-1].lemma != "ある"):
                return None
            verb = Verb("いる", "一段") if before[-1].lemma == "おる" else Verb.of(before[-1])
            return text[: before[-1].start] + str(getattr(verb, form))
    if len(tokens) > 1 and text.endswith("です"):
        return text[:-2] + ("" if tokens[-2].is_a("形容詞", "助動詞") else "だ")
    for copula, plain in (("でした", "だった"), ("である", "だ")):
        if text.endswith(copula):
            return text.removesuffix(copula) + plain
    return text if tokens and _is_plain_statement(tokens) else None


def _is_plain_statement(tokens: Tokens) -> bool:
    last = tokens[-1]
    return last.form == "基本形" and (last.is_a("動詞", "形容詞") or last.lemma in ("た", "だ", "ない"))


def pass_on(statement: str, tone: Tone, seed: str) -> str:
    """Adds a hearsay ending that suits the tone. The same seed gets the same ending."""
    ending = pick(f"speech.endings.{tone}", seed)
    # 見通しみたいです would hedge twice.
    if ending.startswith("みたい") and statement.endswith(words("speech.hedges")):
        ending = "そうです"
    last = tokenize(statement)[-1]
    # The だ of 選んだ is a past tense, not the copula.
    if last.conjugation == "特殊・ダ" and last.text == "だ":
        if ending.startswith("ん"):
            return f"{statement[:-1]}な{ending}。"
        if ending.startswith(("みたい", "らしい")):
            return f"{statement[:-1]}{ending}。"
    return f"{statement}{ending}。"


def link_to(subject: str) -> str:
    """Follows a subject and leaves its part in the news open, as a headline does."""
    return pick("speech.links", subject)


def pick(path: str, seed: str) -> str:
    choices = words(path)
    return choices[zlib.crc32(seed.encode()) % len(choices)]
