"""Restores particles that a headline drops before its end."""

import re

from model_server.languages.ja.lexicon import word_set
from model_server.languages.ja.names import is_actor
from model_server.languages.ja.tokens import Token, Tokens, spell, tokenize

# 山梨県に2日熱中症警戒アラート
_DAY_AFTER_PLACE = re.compile(r"(?<=[都道府県方]に)\d+日(?![間目連以付朝午夜未ぁ-ん]|$)")


def restore_particles(phrase: str) -> str:
    """注意求める文書 becomes 注意を求める文書, and 殺人疑いで becomes 殺人の疑いで."""
    phrase = _DAY_AFTER_PLACE.sub(r"\g<0>、", phrase)
    tokens = tokenize(phrase)
    for index in reversed(range(1, len(tokens))):
        # 統合へ協議 is talks towards a merger.
        is_goal = (
            tokens[index].is_particle("へ") and tokens[index - 1].is_a("名詞-サ変") and tokens[index + 1 : index + 2]
        )
        if is_goal and tokens[index + 1].is_nominal:
            phrase = f"{phrase[: tokens[index].start]}に向けて{phrase[tokens[index].end :]}"
        if _takes_particle(tokens[index - 1]) and (particle := _missing(tokens, index)):
            phrase = phrase[: tokens[index].start] + particle + phrase[tokens[index].start :]
    return phrase


def _takes_particle(token: Token) -> bool:
    is_adverbial = token.is_a("名詞-副詞可能", "名詞-接尾-副詞可能", "名詞-非自立", "名詞-形容動詞", "名詞-数")
    return token.is_a("名詞") and not is_adverbial and token.text not in word_set("predicates.kinds.manners")


def _missing(tokens: Tokens, index: int) -> str:
    token, following = tokens[index], tokens[index + 1] if index + 1 < len(tokens) else None
    is_last = following is None or (index + 2 == len(tokens) and following.is_a("助動詞", "助詞"))
    is_last &= following is not None or token.form != "連用形" or token.lemma not in word_set("headlines.leading_verbs")
    if token.text in ("疑い", "おそれ", "恐れ") and following and following.is_particle("で"):
        return "の"
    if _has_open_object(tokens[:index]):
        return ""
    if token.text in word_set("headlines.after_object") and following and following.is_particle("に"):
        return "を"
    if token.text in word_set("headlines.object_connectives"):
        return "を"
    if _continues_with_suru(tokens[index:]) and token.text in word_set("predicates.suru.を"):
        return "を"
    is_noun = token.form == "連用形" and following is not None and following.is_particle("を", "が", "の", "に")
    if not token.is_a("動詞-自立") or is_last or is_noun or _is_passive(following):
        return ""
    if token.lemma in word_set("headlines.subject_verbs"):
        return "が"
    start = next((at + 1 for at in reversed(range(index)) if not tokens[at].is_nominal), 0)
    return "を" if takes_object(token.lemma) and not is_actor(spell(tokens[start:index])) else ""


def takes_object(verb: str) -> bool:
    is_causative = verb.endswith(("す", "せる")) and verb not in word_set("headlines.subject_verbs")
    return is_causative or verb in word_set("predicates.kinds.transitive_verbs")


def _continues_with_suru(tokens: Tokens) -> bool:
    """訪問し, with more to come."""
    return len(tokens) > 2 and tokens[1].text == "し" and tokens[2].is_nominal


def _is_passive(token: Token | None) -> bool:
    return token is not None and token.lemma in ("れる", "られる")


def _has_open_object(tokens: Tokens) -> bool:
    last = next((token for token in reversed(tokens) if token.is_particle("を") or token.is_a("動詞")), None)
    return last is not None and last.is_a("助詞")
