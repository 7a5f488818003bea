"""Who did what to whom."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, groupby

from model_server.languages.ja.lexicon import words
from model_server.languages.ja.names import is_actor, is_country
from model_server.languages.ja.tokens import Tokens, tokenize
from model_server.news.clean import sentences

_DOER_MARKS = ("が", "は")
_TARGET_MARKS = ("を", "に", "に対し", "に対して", "へ", "から")
_SAME_CASE = {"が": "が", "は": "が", "を": "を", "に": "に", "へ": "に", "から": "から", "の": "の"}


@dataclass(frozen=True)
class _Part:
    name: str
    acts: bool


def role_fault(title: str, text: str, summary: str) -> str | None:
    # A headline marks its subject with a comma.
    headline = re.sub("^([^ 、をにがで]+)、", r"\1が", title)
    known = [part for sentence in (headline, *sentences(text)) for part in _parts(tokenize(sentence))]
    parts = list(_parts(tokenize(summary)))
    turned = [part for part in parts if _is_turned(part, known)]
    # A doer that is now the target is enough, if the one who now acts never did.
    has_new_doer = any(part.acts and not any(other.acts and _is_same(part, other) for other in known) for part in parts)
    is_swapped = any(not part.acts for part in turned) and (
        any(part.acts for part in turned) or (has_new_doer and any(is_actor(part.name) for part in turned))
    )
    is_mirrored = any(_is_mirrored(tokenize(one), tokenize(summary)) for one in (headline, *sentences(text)))
    return "the roles are swapped" if is_swapped or is_mirrored else None


def _is_mirrored(written: Tokens, told: Tokens) -> bool:
    """Whether two nouns have traded particles while the voice stays the same."""
    before, after = _cases(written), _cases(told)
    shared = [noun for noun in after if noun in before and before[noun] != after[noun]]
    traded = [(a, b) for a, b in combinations(shared, 2) if before[a] == after[b] and before[b] == after[a]]
    # 塔の屋根が is often just another way to say 塔が屋根の.
    return any("の" not in (before[a][0], before[b][0]) or all(map(_is_party, (a, b))) for a, b in traded)


def _is_party(noun: str) -> bool:
    first = tokenize(noun)[0]
    return first.is_a("名詞-固有名詞") or is_actor(noun) or noun.endswith(words("meaning.vessels"))


def _cases(tokens: Tokens) -> dict[str, tuple[str, bool]]:
    """For the first word of each noun phrase, the last particle that it takes, and whether its verb is passive."""
    cases = {}
    for is_noun, group in groupby(enumerate(tokens), key=lambda pair: pair[1].is_nominal):
        (_, first), *_, (last, _) = [*(run := list(group)), run[-1]]
        particle = tokens[last + 1].text if last + 1 < len(tokens) else ""
        if is_noun and particle in _SAME_CASE and not first.is_a("名詞-数", "名詞-非自立"):
            case = _SAME_CASE[particle]
            cases[first.text] = case, case in ("が", "に") and _is_passive(tokens[last + 1 :], last_verb=True)
    return cases


def _is_same(one: _Part, other: _Part) -> bool:
    return one.name in other.name or other.name in one.name


def _is_turned(part: _Part, known: list[_Part]) -> bool:
    same = [other for other in known if _is_same(part, other)]
    return bool(same) and all(other.acts != part.acts for other in same)


def _parts(tokens: Tokens) -> Iterator[_Part]:
    for index, token in enumerate(tokens):
        if not token.is_particle(*_DOER_MARKS, *_TARGET_MARKS) or token.is_a("助詞-接続"):
            continue
        start = index
        while (
            start
            and (tokens[start - 1].is_nominal or tokens[start - 1].text == "の")
            and tokens[start - 1].end == tokens[start].start
        ):
            start -= 1
        acts = (token.text in _DOER_MARKS) != (token.text != "を" and _is_passive(tokens[index:]))
        *owners, head = "".join(word.text for word in tokens[start:index]).split("の")
        # A country stands for its firm or its museum, unless that is only what changes hands.
        for name in (head, *(owner for owner in owners if is_country(owner) and token.text != "を")):
            name = re.sub("(さん|氏|選手|側|政府)$", "", name)
            if len(name) > 1 and not name[0].isdigit():
                yield _Part(name, acts)


def _is_passive(tokens: Tokens, *, last_verb: bool = False) -> bool:
    """Whether the next or last verb is passive, or one like 敗れる whose subject comes off worse."""
    for index, token in list(enumerate(tokens))[:: -1 if last_verb else 1]:
        if token.is_a("動詞-自立"):
            following = tokens[index + 1 : index + 2]
            return token.lemma.endswith(("敗れる", "負ける", "受ける", "もらう", "借りる", "教わる")) or any(
                t.lemma in ("れる", "られる") for t in following
            )
    return False
