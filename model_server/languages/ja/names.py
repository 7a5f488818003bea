"""Tells people, bodies and places from other nouns."""

import re

from model_server.languages.ja.lexicon import table, word_set, words
from model_server.languages.ja.tokens import Token, tokenize

_GROUP_SUFFIX = re.compile(r"(ら|など|\d+[社党人]|など\d+[かカ]国)$")


def is_country(text: str) -> bool:
    return text == "日本" or text in word_set("names.classes.@国", "names.short_countries") or _is_foreign(text)


def _is_foreign(text: str) -> bool:
    tokens = tokenize(text)
    return len(tokens) == 1 and tokens[0].is_a("名詞-固有名詞-地域-国")


def is_prefecture(text: str) -> bool:
    return text in word_set("names.classes.@都道府県") or (
        text[:-1] in word_set("names.classes.@都道府県") and text[-1] in "都府県"
    )


def is_person(text: str) -> bool:
    text = _GROUP_SUFFIX.sub("", text)
    if not text or text.endswith(("男女", "長女")):
        return False
    last = tokenize(text)[-1]
    return text.endswith(words("names.person_endings")) or (last.is_a("名詞-固有名詞-人名") and not is_place(text))


def has_title(text: str) -> bool:
    """A bare name may as well be a town."""
    return _GROUP_SUFFIX.sub("", text).endswith(words("names.person_endings"))


def is_body(text: str) -> bool:
    text = _GROUP_SUFFIX.sub("", text)
    if not text or text in word_set("names.not_actors") or text.endswith(words("names.never_bodies")):
        return False
    tokens = tokenize(text)
    if any(text[token.start :] in word_set("names.bodies") for token in tokens if not token.is_a("名詞-接尾")):
        return True
    # 工場建設 is an act and 青葉建設 a firm.
    if text.endswith(words("names.not_actors")):
        return len(tokens) == 2 and tokens[0].is_a("名詞-固有名詞")
    return text.endswith(words("names.body_endings")) or (tokens[-1].is_a("名詞-固有名詞-組織") and tokens[-1].known)


def is_actor(text: str) -> bool:
    return is_person(text) or is_body(text)


def is_place(text: str) -> bool:
    parts = [part for part in re.split("[・~]", text) if part]
    if len(parts) == 2 and parts[0] in word_set("names.classes.@都道府県") and len(parts[1]) <= 5:
        return not text.endswith(words("names.person_endings") + words("names.body_endings"))
    return bool(parts) and all(_is_one_place(part) for part in parts)


def _is_one_place(text: str) -> bool:
    if text in word_set("names.regions", "names.classes.@都道府県", "names.classes.@国", "names.short_countries"):
        return True
    tokens = tokenize(text)
    if len(text) > 12 or not all(token.is_nominal or token.text == "の" for token in tokens):
        return False
    if all(token.is_a("名詞-固有名詞-地域") for token in tokens):
        return True
    is_named = tokens[0].is_a("名詞-固有名詞") or not tokens[0].known or text.endswith(("市", "町", "村"))
    return (
        len(text) > 1
        and is_named
        and text.endswith(words("names.place_endings"))
        and not text.endswith(("鉄道", "政府", "都市", "朝市", "報道"))
    )


def places_in(text: str) -> set[str]:
    return {token.text for token in tokenize(text) if _names_a_place(token)}


def _names_a_place(token: Token) -> bool:
    is_short_country = token.text in table("speech")["countries"]
    return (token.is_a("名詞-固有名詞-地域") and not is_short_country) or token.text in word_set(
        "names.classes.@都道府県"
    )
