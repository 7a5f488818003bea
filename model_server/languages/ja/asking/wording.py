"""What an utterance asks."""

import re
from itertools import pairwise

from model_server.languages.ja.lexicon import mentions, table, word_set, words
from model_server.languages.ja.tokens import Token, tokenize
from model_server.languages.lexicon import alternatives
from model_server.vocabulary import Asked, Question

_SHORT = 9
# 誰がなっても同じ asks nothing.
_NO_MATTER = re.compile("(?:誰|だれ|どこ|何|いつ)[がをにでへ][^、?]{0,4}[てで]も(?!ら)")


def question_in(utterance: str) -> Question | None:
    sentences = [one for part in re.findall(r"[^。!?]+\??", utterance) if (one := part.strip(" 、.…ー~"))]
    found = [Question(asked, sentence) for sentence in sentences if (asked := _asked(sentence))]
    # Of several, a plain question says more than a yes-or-no one. One that more talk follows was rhetorical.
    pointed = [one for one in found if one.asked is not Asked.WHETHER or one.text == sentences[-1]]
    return min(reversed(pointed), key=lambda one: one.asked is Asked.WHETHER, default=None)


def _asked(sentence: str) -> Asked | None:
    bare = re.sub(f"{alternatives(words('questions.idioms'))}(?!ら)", "・", sentence).replace("何対何", "何対")
    bare = _NO_MATTER.sub("・", bare)
    asked = next((Asked(name) for name in table("questions")["asks"] if mentions(bare, f"questions.asks.{name}")), None)
    if asked is None and sentence.startswith(words("questions.bare_places")):
        asked = Asked.WHERE
    if asked in (None, Asked.WHAT) and counter_in(bare):
        asked = Asked.HOW_MANY
    if asked is None:
        is_asking = sentence.rstrip("?").endswith(words("questions.yes_or_no")) or sentence.endswith("の?")
        is_echo = sentence.startswith(words("questions.echoes")) or mentions(sentence[-8:], "questions.echoes")
        return Asked.WHETHER if is_asking and not is_echo and focus_of(sentence) else None
    if sentence.endswith(words("questions.questions")):
        return None if sentence.endswith("かな") and len(sentence) > 2 * _SHORT else asked
    is_telling = sentence.endswith(words("questions.statements")) or (asked is Asked.WHAT and len(sentence) > _SHORT)
    return None if is_telling else asked


def counter_in(question: str) -> str | None:
    tokens = tokenize(question.replace("何", "3"))
    counted = (b.text for a, b in pairwise(tokens) if a.text == "3" and b.is_a("名詞", "接頭詞"))
    return next(counted, None) if "何" in question else None


def focus_of(question: str) -> list[Token]:
    """The words that say which part of the story is meant."""
    asking = alternatives(word for name in ("when", "who", "where", "why") for word in words(f"questions.asks.{name}"))
    counter = counter_in(question)
    bare = re.sub(f"{asking}|いくら|いくつ", "、", question.replace(f"何{counter}", "、") if counter else question)
    # The 大学 of どこの大学 says what kind of answer is wanted.
    bare = re.sub("^(.*、)の[^\\Wぁ-ん]+", r"\1", bare.replace("何", "、"))
    # The tokenizer takes けがし for a form of 汚す.
    bare = bare.replace("けがし", "けがをし")
    scaffolding = word_set("questions.scaffolding")
    return [t for t in tokenize(bare) if t.is_content and t.lemma not in scaffolding and not t.is_a("名詞-接尾")]
