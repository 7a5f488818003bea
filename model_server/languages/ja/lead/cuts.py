"""The parts of a sentence that can go without changing what the rest says.

Each rule yields character ranges. Whether a cut is worth making is decided in `retell`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from model_server.languages.ja.lexicon import mentions, word_set, words
from model_server.languages.ja.names import is_actor
from model_server.languages.ja.parser import describing_clauses
from model_server.languages.ja.tokens import Token, tokenize
from model_server.languages.lexicon import alternatives

Range = tuple[int, int]

_DAY = r"(?:(?:日本時間|現地時間)の?)?(?:今月|先月|\d+月)?\d+日"
_HOUR = rf"(?:の?{alternatives(words('days.parts'))})*(?:\d+時(?:\d+分|半)?)?(?:ごろ|すぎ|過ぎ|前)?"
_PAST_DAY = re.compile(
    rf"(?:^|(?<=[はが、でに])){_DAY}{_HOUR}(?:、|(?=[^\dぁ-ん、~・])(?<=[ろぎ前]))|^\d+日の(?=東京|ニューヨーク)"
)

# What a well-known name needs no more: アメリカの before a president, or プロ野球の before a team.
_ROLE = re.compile(
    r"(?:^|(?<=[、はが]))(?:アメリカの(?=[ァ-ヶー]+(?:次期|前|新)?大統領)|ロシアの(?=プーチン)|プロ野球の(?=[^\Wぁ-ん]{2,6}[のはが])"
    r"|大リーグの(?=[ァ-ヶー]+[のはが])|イスラム組織(?=ハマス)|(?:ことし|去年)\d+月、)"
)


@dataclass(frozen=True)
class Chunk:
    """The text between two commas that are not in a quotation."""

    text: str
    start: int
    end: int
    tokens: tuple[Token, ...]

    def ends_with(self, path: str) -> bool:
        return self.text.endswith(words(f"leads.{path}"))

    @property
    def is_clause(self) -> bool:
        """It ends in a verb's continuative form, so it could have been a sentence."""
        last = self.tokens[-1]
        return last.is_a("動詞") and last.form == "連用形" and not self.ends_with("not_clauses")

    def marks(self, particle: str) -> list[Token]:
        """Where the particle marks a noun. では and には are not topics here."""
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        return [
            token
            for before, token in pairs
            if token.is_particle(particle)
            and not before.is_a("助詞", "助動詞", "名詞-非自立")
            and not token.is_a("助詞-接続")
        ]


def chunks(sentence: str) -> list[Chunk]:
    outside = _outside_quotations(sentence)
    ends = [index for index, character in enumerate(outside) if character == "、"]
    tokens = [token for token in tokenize(sentence) if outside[token.start] != "_"]
    found = []
    for start, end in zip([0, *(end + 1 for end in ends)], [*ends, len(sentence)], strict=True):
        if own := tuple(token for token in tokens if start <= token.start < end):
            found.append(Chunk(sentence[start:end], start, min(end + 1, len(sentence)), own))
    return found


def _outside_quotations(sentence: str) -> str:
    depth, result = 0, ""
    for character in sentence:
        depth -= character in "」』" and depth > 0
        result += "_" if depth else character
        depth += character in "「『"
    return result


def past_days(sentence: str) -> Iterator[Range]:
    """The day of something that has happened adds nothing to fresh news."""
    for match in _PAST_DAY.finditer(_outside_quotations(sentence)):
        is_topic_day = match.start() and sentence[match.start() - 1] in "はがに" and match[0].endswith("、")
        yield (match.start(), match.end() - 1) if is_topic_day else match.span()


def _cut_starts(sentence: str, parts: list[Chunk], index: int) -> Iterator[int]:
    """Where a cut that ends with chunk `index` may start, so that the sentence keeps its subject."""
    topics = [token for part in parts[: index + 1] for token in part.marks("は")]
    later = parts[index + 1 :]
    has_subject = _has_main_subject(later)
    if any(part.marks("は") for part in later[:2]) or (has_subject and not topics):
        yield 0
    if len(topics) == 1:
        topic = topics[0]
        start = topic.end + (sentence[topic.end] == "、")
        # Any other は may belong to an inner clause, or leave the doer to a が inside the cut.
        if _names_actor(sentence[: topic.start]):
            if _still_acts(sentence, later):
                yield start
        elif start > topic.end and has_subject:
            yield start


def _still_acts(sentence: str, later: list[Chunk]) -> bool:
    """Whether the rest of the sentence has a verb for the actor, and not only for another subject."""
    for topic in (sentence[: mark.start] for part in later for mark in part.marks("は")):
        if _names_actor(topic) or re.search("[ァ-ヶー]{5}$", topic):
            return False
    verbs = [token for token in later[-1].tokens if token.is_a("動詞") and token.lemma not in ("なる", "いる")]
    return not verbs or verbs[-1].lemma not in ("れる", "られる")


def _names_actor(text: str) -> bool:
    name = re.split("[、の]", text)[-1]
    return bool(name) and is_actor(name)


def _has_main_subject(parts: list[Chunk]) -> bool:
    for part in parts:
        marks = part.marks("が")
        if marks:
            rest = [token for later in parts for token in later.tokens if token.start > marks[-1].start]
            # The verb that it belongs to must not be one that describes a noun or closes a quotation.
            if not any(a.form == "基本形" and not b.is_a("助動詞", "名詞-非自立") for a, b in pairwise(rest)):
                return True
    return False


def _leans_back(sentence: str, end: int) -> bool:
    return mentions(_outside_quotations(sentence)[end:], "leads.pointers")


def _holds_condition(text: str) -> bool:
    return mentions(text, "leads.binding")


def backgrounds(sentence: str) -> Iterator[Range]:
    """〜を受けて、 〜する中、 and other clauses that come before the news itself."""
    parts = chunks(sentence)
    for index, part in enumerate(parts[:-1]):
        if not (part.ends_with("backgrounds") or part.is_clause or part.ends_with("subjects")):
            continue
        # A 〜し、 inside a clause that describes a later noun is not the sentence's own.
        is_inner = part.is_clause and not part.ends_with("backgrounds") and _is_inside_scope(parts[index + 1 :])
        if is_inner or _leans_back(sentence, part.end):
            continue
        for start in _cut_starts(sentence, parts, index):
            if start < part.end - 1 and not _holds_condition(sentence[start : part.end]):
                yield start, part.end
        # 〜では、〜を防ごうと、: a motive between two commas goes by itself.
        if index and part.ends_with("motives") and parts[index - 1].text.endswith(("では", "は", "中")):
            yield part.start, part.end


def _is_inside_scope(later: list[Chunk]) -> bool:
    starts_anew = bool(later[0].marks("は")) and not any(token.form == "基本形" for token in later[0].tokens)
    return not starts_anew and any(token.form == "基本形" for token in later[0].tokens[:-1]) and len(later) > 1


def venues(sentence: str) -> Iterator[Range]:
    """Where and to whom something was said."""
    parts = chunks(sentence)
    for index, part in enumerate(parts[:-1]):
        if not part.ends_with("venues") or _leans_back(sentence, part.end):
            continue
        topics = part.marks("は")
        follows_break = index == 0 or parts[index - 1].text.endswith(("は", "日", "で")) or parts[index - 1].is_clause
        if topics:
            yield topics[0].end, part.end - 1
        elif follows_break and not part.marks("が"):
            yield part.start, part.end


def descriptions(sentence: str) -> Iterator[Range]:
    """A clause that describes a name: the name is enough."""
    for start, end in describing_clauses(sentence):
        text, before = sentence[start:end], sentence[:start]
        starts_phrase = not before or before.endswith(
            ("は", *(f"{word}、" for word in word_set("leads.breaks", "leads.backgrounds")))
        )
        has_topic = any(part.marks("は") for part in chunks(text))
        if starts_phrase and not has_topic and text.count("「") == text.count("」"):
            yield start, end + (sentence[end] == "、")


def epithets(sentence: str) -> Iterator[Range]:
    """全国有数の焼き物のまち、 before a town, and an age before a name."""
    first, *rest = chunks(sentence)
    if rest and first.ends_with("epithets") and not first.marks("は") and rest[0].tokens[0].is_a("名詞-固有名詞"):
        yield first.start, first.end
    for match in _ROLE.finditer(sentence):
        yield match.span()
    for match in re.finditer(r"(?<![^、はがで])\d+歳の(?=[^\Wぁ-ん]{2,8}(?:選手|投手))", sentence):
        yield match.span()


def fillers(sentence: str) -> Iterator[Range]:
    outside = _outside_quotations(sentence)
    boundaries = {0, *(token.end for token in tokenize(sentence))}
    for match in re.finditer(rf"{alternatives(word_set('leads.fillers'))}、?", outside):
        if match.start() in boundaries:
            yield match.span()


OPTIONAL_CUTS: tuple[Callable[[str], Iterator[Range]], ...] = (backgrounds, venues, descriptions, epithets)
