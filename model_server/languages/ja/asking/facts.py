"""The phrases of a sentence that could answer each kind of question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from model_server.languages.ja.asking.wording import counter_in
from model_server.languages.ja.lexicon import mentions, table, words
from model_server.languages.ja.names import has_title, is_actor, is_body, is_person, is_place, places_in
from model_server.languages.ja.tokens import NUMBER, tokenize
from model_server.languages.lexicon import alternatives

_CLOCK = r"(?:午前|午後|夜|朝)?\d+時(?!間)(?:\d+分|半)?(?:ごろ|すぎ|過ぎ|前)?"
_DATE = r"(?<![\d.])(?:\d{4}年度?|\d+月|\d+日(?![間目連ぶ前後分あ当以]))(?![^、]?[比ぶ以])"
_RELATIVE = alternatives(words("questions.marks.relative_days")) + "(?![よ比の]?[りべ同])"
_TIME = re.compile(
    rf"(?:日本時間の?)?(?:(?:{_DATE}|{_CLOCK}|{_RELATIVE}|\d+(?:年|か月|週間|日)前)の?(?:[上中下]旬|夜|朝|夕方|午[前後](?!\d)|[末中春夏秋冬])?)+(?<!の)"
)
_ROUGHLY = alternatives(words("questions.marks.approximations"))
_HEAD_COUNT = re.compile(r"(?<=[^\d\s])\d+[人名]$")
_BOUNDS = "(?:余り|あまり|以上|以下|未満|近く|前後|程度|ほど|超|台|目|半|後)*"


@dataclass(frozen=True)
class Fact:
    sentence: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.sentence[self.start : self.end]

    @property
    def after(self) -> str:
        return self.sentence[self.end :]


def noun_phrases(sentence: str) -> Iterator[Fact]:
    """Runs of nouns, which a の or the space inside a name does not end."""
    start = end = None
    for token in (*tokenize(sentence), None):
        is_noun = token and token.is_nominal and not token.is_a("名詞-非自立", "名詞-副詞可能") and token.text != "など"
        if token and (is_noun or token.text in "「」=") and not _TIME.fullmatch(token.text):
            start, end = token.start if start is None else start, token.end
        elif start is not None and end is not None and not (token and token.text == "の" and token.start == end):
            dated = _TIME.match(sentence, start)
            fact = Fact(sentence, dated.end() if dated else start, end)
            if fact.text.count("「") == fact.text.count("」") and fact.text.strip("の"):
                yield fact
            start = end = None


def _pieces(sentence: str) -> Iterator[Fact]:
    """In a headline, a space ends a phrase too."""
    for phrase in noun_phrases(sentence):
        is_whole = sentence.endswith("。") or all(map(is_place, phrase.text.split(" ")))
        parts = [phrase.text] if is_whole else re.split("[ 「」]", phrase.text)
        start = phrase.start
        for part in parts:
            if part:
                yield Fact(sentence, start, start + len(part))
            start += len(part) + 1


def times(sentence: str, question: str) -> Iterator[Fact]:
    wanted = next((particle for particle in ("から", "まで") if f"いつ{particle}" in question), "")
    for match in _TIME.finditer(sentence):
        fact = Fact(sentence, *match.span())
        is_start = wanted == "から" and mentions(fact.after[:20], "questions.marks.starts")
        # The end of one state is the start of the next.
        is_turn = fact.after.startswith(("いっぱい", "をもって", "以降"))
        if ("何時" not in question or "時" in fact.text.replace("時間", "")) and (
            fact.after.startswith(wanted) or is_start or is_turn
        ):
            yield fact


def amounts(sentence: str, question: str) -> Iterator[Fact]:
    known = table("questions")["units"]
    counter = counter_in(question) or next(
        (word for word in ("いくら", "金額", "値段", "人数", "年齢", "期間") if word in question), None
    )
    if counter is None and ("人は" in question or "の人" in question):
        counter = "人"
    units = alternatives(known.get(counter, counter).split()) if counter else "(?:[^\\W\\dぁ-ん]|つ|%|か所|か月|か国)"
    pattern = rf"(?:{_ROUGHLY})?(?<![\d.])(?:{NUMBER}|数[十百千万億]+){units}(?:{NUMBER}(?:銭|か月)?)?"
    dates = [match.span() for match in _TIME.finditer(sentence)]
    for match in re.finditer(pattern, sentence):
        if not any(start <= match.start() < end for start, end in dates):
            # The rest of a unit such as メートル.
            end = next((t.end for t in tokenize(sentence) if t.start < match.end() <= t.end), match.end())
            bounds = re.match(_BOUNDS, sentence[end:])
            yield Fact(sentence, match.start(), end + (bounds.end() if bounds else 0))


def places(sentence: str, question: str) -> Iterator[Fact]:
    """どこの大学 asks for a name that ends so, and どこの県 for a place."""
    head = re.search("(?:どこの|どの|何)([^\\Wぁ-ん]+)", question)
    kind = head[1] if head and head[1] in words("questions.marks.named") else ""
    for fact in _pieces(sentence):
        last = fact.text.rpartition("の")[2]
        is_named = any(
            token.is_a("名詞-固有名詞") or (not token.known and token.text.isalpha()) for token in tokenize(fact.text)
        )
        if kind:
            is_firm = kind in ("会社", "企業", "チーム") and (is_body(last) or fact.after.startswith("は"))
            if (is_named or "区" in kind) and (is_firm or kind in last or last[-1] in (kind[0], kind[-1])):
                yield fact
        elif is_place(last) or (
            last.endswith(words("questions.marks.spots")) and (is_named or fact.after.startswith("で"))
        ):
            is_visited = fact.after.startswith(words("questions.marks.visits"))
            if is_visited or not fact.after.startswith(("は", "が", "と", "によ", "に対", "への", "を")):
                yield fact
        elif (
            places_in(fact.text)
            and is_place(first := fact.text.partition("の")[0])
            and not is_actor(last)
            and "「" not in fact.text
        ):
            yield Fact(sentence, fact.start, fact.start + len(first))
        elif "出身" in question and "出身" in fact.text:
            yield fact
        elif (
            not sentence.endswith("。")
            and not is_actor(last)
            and (place := tokenize(fact.text)[0].text) in places_in(fact.text)
        ):
            yield Fact(sentence, fact.start, fact.start + len(place))


def people(sentence: str, question: str) -> Iterator[Fact]:
    for fact in _pieces(sentence):
        last = _HEAD_COUNT.sub("", fact.text.rpartition("の")[2])
        is_named = any(token.is_a("名詞-固有名詞-人名", "名詞-固有名詞-組織") for token in tokenize(last))
        is_foreign = re.fullmatch("[ァ-ヶー・]{5,}", last) and not tokenize(last)[0].known and "「" not in fact.text
        # A word such as 男性 answers only if the sentence says what was done by them or to them.
        has_part = fact.after.removeprefix("など").startswith(("が", "を")) or not sentence.endswith("。")
        is_described = has_part and len(last) > 1 and (is_actor(last) or last.endswith(words("names.people")))
        is_source = fact.after.startswith(words("questions.marks.sources"))
        is_titled = has_title(last) and last not in question and fact.after.startswith(("は", "と"))
        is_term = fact.after.startswith(("と呼", "とい")) and last.endswith("」")
        if (is_named or is_foreign or is_titled or (is_described and last not in question)) and not (
            is_source or is_term
        ):
            yield fact


def speakers(sentence: str, _question: str) -> Iterator[Fact]:
    """A subject with が is often inside what is said, so those come last, the outermost first."""
    for fact in sorted(_pieces(sentence), key=lambda fact: fact.start if fact.after.startswith("が") else -fact.start):
        rest, last = fact.after.removeprefix("など"), fact.text.rpartition("の")[2]
        is_voice = (
            is_actor(last) or last.endswith(words("questions.marks.voices")) or (last.isascii() and last.isupper())
        )
        if sentence.endswith("。"):
            is_speaking = rest.startswith(("は", "が")) and mentions(rest, "questions.marks.sayings")
        else:
            is_quoted = "「" in sentence and not re.match("[^「]*」", rest)
            is_speaking = (is_quoted and (is_person(last) or not rest or rest[0] in "「、")) or (
                not rest and is_person(last)
            )
        if rest.startswith(words("questions.marks.sources")) or (is_voice and is_speaking):
            yield fact
