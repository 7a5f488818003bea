"""A plan told as done, or a deed told as a plan."""

import re
from datetime import datetime

from model_server.languages.ja.days import lies_ahead
from model_server.languages.ja.hearsay import plain_form
from model_server.languages.ja.lexicon import word_set, words
from model_server.languages.ja.meaning.concepts import has_word, keys_of, mentions_in
from model_server.languages.ja.tokens import Token, Tokens, tokenize
from model_server.news.clean import sentences


def is_past(statement: str) -> bool:
    tokens = tokenize(statement)
    return bool(tokens) and tokens[-1].conjugation == "特殊・タ"


def is_ahead(statement: str) -> bool:
    """Whether a plain statement is about something still to come."""
    tokens = tokenize(statement)
    is_bare_verb = bool(tokens) and tokens[-1].is_a("動詞") and tokens[-1].lemma not in ("いる", "ある")
    return is_bare_verb or has_word(statement[-14:], "meaning.plan.markers")


def tense_fault(title: str, text: str, statement: str, published: datetime | None) -> str | None:
    verbs = [token for token in tokenize(statement) if token.is_content]
    if not verbs:
        return None
    is_done = not (_plans(title, published) or has_word(text, "meaning.plan.markers") or lies_ahead(text, published))
    if is_done and not text and any(word in statement and word not in title for word in words("guard.new_plans")):
        return "the story says that it has happened"
    if statement.endswith("している") and title.endswith(
        tuple(f"{verbs[-1].lemma}{end}" for end in words("guard.to_come"))
    ):
        return "the story says that it is still to come"
    if not is_past(statement) and is_ahead(statement):
        first = plain_form("".join(sentences(text)[:1])) or ""
        has_happened = not text or (is_past(first) and not re.search("[うくぐすつぬぶむる](と|こと)|制度|条件", first))
        is_said_plan = has_word(statement, "guard.plain_plans")
        is_own_word = statement.rstrip("だ")[-3:] in title + text or not (text or is_said_plan)
        acts = [verb for verb in verbs if verb.lemma not in word_set("meaning.plan.markers")]
        if is_said_plan and acts and text and _readings(acts[-1], "", text, published) == [False]:
            return "the story says that it has happened"
        return "the story says that it has happened" if is_done and has_happened and not is_own_word else None
    if (
        not is_past(statement)
        or has_word(statement, "meaning.plan.markers")
        or verbs[-1].lemma in word_set("predicates.kinds.saying")
    ):
        return None
    readings = _readings(verbs[-1], title, text, published)
    is_told_as_past = is_past(plain_form("".join(sentences(text)[:1])) or "") and not has_word(
        text, "meaning.plan.markers"
    )
    is_plan = all(readings) if readings else _plans(title, published) and not (is_told_as_past and "発表" not in text)
    return "the story says that it is still to come" if is_plan else None


def _plans(title: str, published: datetime | None) -> bool:
    has_plan = any(piece.endswith(("へ", *words("meaning.plan.markers"))) for piece in re.split("[ 、]", title))
    return has_plan or lies_ahead(title, published) or bool(re.search("[月日]に(?!かけ)", title) and published is None)


def _readings(verb: Token, title: str, text: str, published: datetime | None) -> list[bool]:
    """For each place where the story has the verb: is it still to come there?"""
    wanted = keys_of(verb.lemma)
    in_text = [
        reading
        for tokens in map(tokenize, sentences(text))
        for mention in mentions_in(tokens)
        if mention.key in wanted and (reading := _is_ahead_at(tokens, mention.end)) is not None
    ]
    in_title = [
        _plans(piece, published)
        or (
            lies_ahead(title, published)
            and verb.lemma not in word_set("predicates.kinds.factual")
            and len(title.split()) < 3
        )
        for piece in title.split()
        if any(mention.key in wanted for mention in mentions_in(tokenize(piece)))
    ]
    return in_text or in_title


def _is_ahead_at(tokens: Tokens, end: int) -> bool | None:
    group = [tokens[end - 1]]
    for token in tokens[end:]:
        if not (token.is_a("助動詞", "動詞-接尾", "動詞-非自立") or token.lemma in ("する", "て")):
            break
        group.append(token)
    if not any(token.is_a("動詞") for token in group):
        return None
    following = tokens[end - 1 + len(group) : end + len(group)]
    # 教える教室 only describes a noun, and says nothing of when.
    if (
        any(token.is_a("名詞") and token.text not in word_set("meaning.plan.markers") | {"こと"} for token in following)
        and group[-1].lemma != "た"
    ):
        return None
    return (
        group[0].lemma != "できる"
        and group[-1].form == "基本形"
        and not any(token.lemma in ("た", "だ", "いる") for token in group)
    )
