"""A lost or an added "not"."""

import re
from itertools import pairwise

from model_server.languages.ja.lexicon import word_set, words
from model_server.languages.ja.meaning.concepts import has_word, keys, keys_of, mentions_in
from model_server.languages.ja.tokens import Token, Tokens, tokenize
from model_server.languages.lexicon import alternatives

_IDIOMS = re.compile(alternatives(words("meaning.negation.idioms")))
_FOR_A_WHILE = re.compile(r"^(?:\d+(?:年|か月|週|日)間?|一時|当面|一転)")


def _denies(token: Token) -> bool:
    return token.lemma in ("ない", "ぬ", "なし", "無し", "無い") or (token.lemma == "ます" and token.text == "ませ")


def _tokens(text: str) -> Tokens:
    return tokenize(_IDIOMS.sub("、", text))


def is_negated(tokens: Tokens, end: int, *, by_undoing: bool = False) -> bool:
    """Whether a "not" follows the word that ends at `end`, with only grammar between."""
    for index, token in enumerate(tokens[end : end + 7], end):
        if token.start != tokens[index - 1].end:
            return False
        if _denies(token) or (by_undoing and token.lemma in word_set("meaning.negation.undoing")):
            return True
        is_grammar = token.is_a(
            "助詞-格助詞", "助詞-係助詞", "助詞-連体化", "助動詞", "動詞-接尾", "動詞-非自立", "名詞-接尾"
        )
        is_bridge = not word_set("meaning.negation.bridges").isdisjoint((token.text, token.lemma))
        ends_clause = token.lemma == "た" and any(following.text != "人" for following in tokens[index + 1 : index + 2])
        if not (is_grammar or is_bridge) or ends_clause:
            return False
    return False


def _split(text: str, *, by_undoing: bool) -> tuple[set[str], set[str]]:
    tokens = _tokens(text)
    affirmed, negated = set[str](), set[str]()
    for mention in mentions_in(tokens):
        (negated if is_negated(tokens, mention.end, by_undoing=by_undoing) else affirmed).add(mention.key)
    return affirmed, negated


def negated_keys(text: str) -> set[str]:
    return _split(text, by_undoing=False)[1]


def has_negation(text: str) -> bool:
    return any(_denies(token) for token in _tokens(text))


def _is_negative(text: str) -> bool:
    return has_negation(text) or has_word(text, "meaning.negation.undoing")


def negation_fault(title: str, text: str, summary: str) -> str | None:
    story = f"{title}\n{text}"
    affirmed, negated = _split(story, by_undoing=False)
    told, denied = _split(summary, by_undoing=False)
    undone = _split(story, by_undoing=True)[1]
    if not _is_negative(summary):
        if lost := (negated - affirmed) & told:
            return f"the story denies {min(lost)}"
        for piece in title.split():
            # The headline's own "not" is the news, unless the summary is about another part of it.
            own = keys(piece) - keys(title.replace(piece, ""))
            is_main = piece == title or (own & told) or not _is_about_other_piece(summary, title.replace(piece, ""))
            if _ends_negative(piece) and is_main and not _is_copied(summary, story):
                return "the headline's denial is lost"
    elif not has_negation(summary):
        acts = {token.lemma for token in tokenize(summary) if token.is_a("動詞", "名詞-サ変")}
        if lost := ((negated - affirmed) & told & acts) - _split(summary, by_undoing=True)[1]:
            return f"the story denies {min(lost)}"
    if denied & word_set("meaning.negation.headline_endings") and _is_negative(story) and not has_negation(story):
        return "a denial is denied"
    for added in sorted((denied - told) & (affirmed - undone - negated)):
        # In other words, a denial may only restate a negative headline. In the story's own word it cannot.
        is_restated = _is_negative(title) and (
            added not in title or not any(t.lemma == added and t.is_a("動詞", "名詞-サ変") for t in tokenize(title))
        )
        if not is_restated and not re.search(f"[不未無非]{re.escape(added)}|{re.escape(added)}.{{0,2}}[不未無]", story):
            return f"the story does not deny {added}"
    if (
        any(map(_denies, _tokens(summary)[-4:]))
        and not _is_negative(story)
        and not re.search("[不未無非免閉廃]", story)
    ):
        return "the story denies nothing"
    return None


def _is_about_other_piece(summary: str, rest: str) -> bool:
    last = [token for token in tokenize(summary) if token.is_content][-1:]
    return any(keys_of(token.lemma) & keys(rest) for token in last)


def _ends_negative(piece: str) -> bool:
    tokens = _tokens(piece)
    return any(_denies(token) for token in tokens[-2:]) or piece.endswith(words("meaning.negation.headline_endings"))


def _is_copied(summary: str, story: str) -> bool:
    """Whether the summary's last words stand in the story as they are, and so were not what it denied."""
    tokens = tokenize(summary)
    last = max((index for index, token in enumerate(tokens) if token.is_content), default=0)
    phrase = summary[tokens[max(0, last - 2)].start : tokens[last].start + 1]
    story_tokens = _tokens(story)
    ends = [index + 1 for index, token in enumerate(story_tokens) if token.lemma == tokens[last].lemma]
    return phrase in story and any(not is_negated(story_tokens, end, by_undoing=True) for end in ends)


def retraction_fault(title: str, summary: str) -> str | None:
    """In 新税導入 1年間延期, the second part has no object of its own, so it takes back the first."""
    act = next((token.text for token in reversed(tokenize(summary)) if token.is_a("名詞-サ変接続")), None)
    for part, following in pairwise(title.split(" ")):
        rest = _FOR_A_WHILE.sub("", following)
        undoing = next((word for word in words("meaning.negation.retractions") if rest.startswith(word)), None)
        if act and undoing and part.endswith(act) and not keys(undoing) & keys(summary):
            return f"the headline takes it back with {undoing}"
    return None
