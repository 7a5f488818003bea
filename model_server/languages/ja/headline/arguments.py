"""The words before a headline's predicate, sorted by what they are to it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from model_server.languages.ja.headline.predicate import Predicate
from model_server.languages.ja.headline.quotations import QUOTE, is_statement
from model_server.languages.ja.lexicon import word_set, words
from model_server.languages.ja.names import is_actor
from model_server.languages.ja.tokens import NUMBER, Tokens, spell
from model_server.languages.lexicon import alternatives

_TIME_SPAN = re.compile(rf"約?{NUMBER}(?:[^\dぁ-ん]{{1,3}}?|か月半?){alternatives(words('headlines.time_endings'))}$")
_MEASURE = re.compile(
    rf"(?:約|最大|一時|平均)*{NUMBER}{alternatives(words('headlines.measures'))}(?:以上|余り?|超|近く)?$"
)
_DATE = re.compile(r"(?:\d+年)?(?:\d+[月日])+$")
_LONGEST_NOUN = 9


class UnclearError(Exception):
    """The headline can be read in more than one way, or in none that these rules know."""


@dataclass(frozen=True)
class Arguments:
    # Phrases that have their particles.
    marked: Tokens
    # A noun that has lost its particle.
    bare: str = ""
    # What belongs to the verb itself, such as 正式 or 3年ぶりに.
    manner: str = ""

    def has(self, *particles: str) -> bool:
        return any(token.is_particle(*particles) for token in self.marked)

    @property
    def own_object(self) -> int | None:
        """The position of a を that no other verb claims."""
        for index in reversed(range(len(self.marked))):
            token, following = self.marked[index], self.marked[index + 1 : index + 3]
            if token.is_a("動詞") or token.text in word_set("headlines.after_object"):
                return None
            if token.is_particle("を"):
                # 車を運転の会社員
                is_claimed = len(following) == 2 and following[0].is_a("名詞-サ変") and following[1].text == "の"
                return None if is_claimed else index
        return None

    @property
    def subject(self) -> str:
        """What is marked by a が or は that is not inside a clause describing some noun."""
        for index in reversed(range(len(self.marked))):
            if self.marked[index].is_particle("が", "は"):
                return spell(self.marked[:index])
            token, before = self.marked[index], spell(self.marked[:index])
            # In 県が新しい橋を, unlike 背が高い人を, the adjective is not the subject's own.
            if token.is_a("形容詞") and before.endswith("が") and is_actor(before[:-1]):
                continue
            if token.form == "基本形" and not spell(self.marked[index + 1 :]).startswith(("と", "よう")):
                return ""
        return ""

    @property
    def after_inner_clause(self) -> Tokens | None:
        """What follows a verb that runs on, as in 県を訪問し慰霊碑に."""
        for index, token in reversed(list(enumerate(self.marked))):
            following = self.marked[index + 1 : index + 2]
            if token.is_a("動詞", "助動詞") and token.form == "連用形" and all(other.is_nominal for other in following):
                return self.marked[index + 1 :]
        return None

    @property
    def describes_verb(self) -> bool:
        """異例の退席: the predicate is described as a noun would be."""
        last = self.marked[-1] if self.marked and not self.bare else None
        return last is not None and (last.text in ("の", "な") or last.form == "基本形" or last.is_a("連体詞"))


def arguments_of(predicate: Predicate) -> Arguments:
    tokens, manner = list(predicate.rest), ""
    while tokens and (tokens[-1].text in word_set("predicates.kinds.manners") or tokens[-1].is_a("副詞")):
        # In 3年連続 the 連続 goes with its number.
        if tokens[-1].text == "連続" and re.search(r"\d.{1,3}連続$", spell(tokens)):
            break
        manner = tokens.pop().text.replace("新た", "新たに") + manner
    start = next((index + 1 for index in reversed(range(len(tokens))) if not tokens[index].is_nominal), 0)
    bare = spell(tokens[start:])
    if span := _TIME_SPAN.search(bare):
        bare, manner = bare[: span.start()], span[0] + {"り": "に", "続": "で"}.get(span[0][-1], "") + manner
    elif predicate.is_in("changes") and (measure := _MEASURE.search(bare)):
        bare, manner = bare[: measure.start()], measure[0].replace("超", "以上") + manner
    elif count := re.search(r"\d+$", bare):
        bare, manner = bare[: count.start()], count[0] + manner
    elif date := _DATE.search(bare):
        bare, manner = bare[: date.start()], f"{date[0]}に{manner}"
    elif bare and _is_jumble(tokens[start:]):
        raise UnclearError
    return Arguments(tuple(tokens[:start]), bare, manner)


def _is_jumble(noun: Tokens) -> bool:
    """ヘリ2機衝突2人 and 合流協議「…」中間整理 are several phrases run together."""
    if spell(noun) in word_set("headlines.fragments"):
        return True
    if noun[-1].is_a("名詞-非自立", "名詞-副詞可能", "接頭詞") or len(noun) > _LONGEST_NOUN:
        return True
    has_inner_statement = len(noun) > 1 and any(token.pos == QUOTE and is_statement(token.text) for token in noun)
    if any(a.is_a("名詞-固有名詞-人名") and b.is_a("名詞-数") for a, b in pairwise(noun[:-2])):
        return True
    if len(noun) > 2 and noun[0].lemma in word_set("predicates.kinds.incidents") and noun[1].is_a("名詞-数"):
        return True
    counts = sum(token.is_a("名詞-数") for token in noun)
    return has_inner_statement or (counts > 1 and any(token.is_a("名詞-サ変") for token in noun[1:]))
