"""Names and events that a summary may not add or turn around."""

import re
from itertools import pairwise

from model_server.languages.ja.lexicon import table, word_set, words
from model_server.languages.ja.meaning.concepts import events_in, keys, keys_of
from model_server.languages.ja.meaning.polarity import has_negation, negated_keys
from model_server.languages.ja.tokens import Token, tokenize
from model_server.languages.vectors import Similarity

# Below this, no word of the story is near in meaning.
_SAME_THING = 0.8
_CLASSES = [f"names.classes.{name}" for name in ("@動物", "@競技", "@花")]
_UNRELATED = 0.5


def name_fault(story: str, summary: str, similarity: Similarity) -> str | None:
    tokens, told = tokenize(summary), [token.lemma for token in tokenize(story) if token.is_content]
    for index, token in enumerate(tokens):
        name = token.text
        if name in ("日本", "自社") or name.casefold() in story.casefold() or _has_alias(name, story):
            continue
        is_loanword = not token.known and not name.isascii() and similarity(name, told) > 0.5
        is_name = token.is_a("名詞-固有名詞") or (not token.known and token.is_content and name.isalpha())
        is_party = name in word_set("guard.parties", *_CLASSES) and similarity(name, told) < _SAME_THING
        is_party |= index > 0 and tokens[index - 1].text + name in word_set("guard.parties")
        is_party |= name in word_set("guard.directions")
        if (is_name and not is_loanword and not _is_abbreviated(name, story) and len(name) > 1) or is_party:
            return f"{name} is not in the story"
    for stem, suffix in pairwise(tokens):
        is_name = suffix.text in word_set("meaning.named") and stem.is_a("名詞-一般", "名詞-固有名詞")
        if is_name and suffix.text in story and stem.text not in story and stem.text not in word_set("meaning.unnamed"):
            return f"{stem.text}{suffix.text} is not in the story"
    return None


def _has_alias(name: str, story: str) -> bool:
    aliases = table("meaning")["aliases"]
    short_forms = words(f"meaning.aliases.{name}") if name in aliases else ()
    is_short_form = any(name in forms.split() and full in story for full, forms in aliases.items())
    return is_short_form or any(short in story for short in short_forms)


def _is_abbreviated(name: str, story: str) -> bool:
    """厚労省 and 厚生労働省 are one name: the short one's characters appear in order in the long one."""
    runs = [token.text for token in tokenize(story)]
    candidates = {"".join(runs[start : start + size]) for start in range(len(runs)) for size in (1, 2, 3)}
    return any(other[0] == name[0] and _is_subsequence(*sorted((name, other), key=len)) for other in candidates)


def _is_subsequence(short: str, long: str) -> bool:
    characters = iter(long)
    return len(short) > 1 and short[-1] in "省庁委裁検警銀大院連党相会" and all(c in characters for c in short)


def event_fault(story: str, summary: str, similarity: Similarity) -> str | None:
    known, told = keys(story), keys(summary)
    for token in tokenize(summary):
        groups = keys_of(token.lemma)
        is_claim = token.lemma not in word_set("meaning.loose") and groups & events_in(summary)
        is_restated = has_negation(summary) if "victory" in groups else "cancelling" in groups and has_negation(story)
        if is_claim and _narrowest(groups) not in known and token.text not in story and not is_restated:
            return f"the story does not say {token.lemma}"
    for word in words("meaning.sweeping"):
        if word in summary and word not in story and "全" not in story:
            return f"the story does not say {word}"
    for pair in table("meaning")["opposites"].items():
        for one, other in (pair, pair[::-1]):
            is_new = any(one in keys_of(token.lemma) and token.text not in story for token in tokenize(summary))
            is_supported = one in (_keys_left_out(story, summary) if is_new else known)
            if (
                one in told
                and other in known - told
                and not is_supported
                and not has_negation(summary)
                and other not in negated_keys(story)
            ):
                return f"the story says {other}, not {one}"
    lemmas = [token.lemma for token in tokenize(story) if token.is_content]
    for token in tokenize(summary):
        if _is_new_act(token, story, known) and similarity(token.lemma, lemmas) < _UNRELATED:
            return f"nothing in the story is like {token.lemma}"
    return None


def _keys_left_out(story: str, summary: str) -> set[str]:
    """What a new word may stand for. In 減産で価格が下落, the story's 減産 is already told."""
    return keys(story) - {
        key for t in tokenize(story) if t.is_content and t.text in summary for key in keys_of(t.lemma)
    }


def _narrowest(groups: set[str]) -> str:
    """優勝 is a victory, but not every victory is a title."""
    events = sorted(groups.intersection(table("meaning")["events"]))
    return min(events, key=lambda name: len(words(f"meaning.events.{name}")))


def _is_new_act(token: Token, story: str, known: set[str]) -> bool:
    is_weighty = token.is_a("名詞-サ変接続") and len(token.text) > 1 and not re.search("[ぁ-ん]", token.text)
    shares_kanji = any(character in story for character in token.text if character >= "一")
    is_plain = token.lemma in word_set("guard.plain_words")
    return (
        is_weighty
        and not is_plain
        and not shares_kanji
        and token.text not in story
        and not keys_of(token.lemma) & known
    )
