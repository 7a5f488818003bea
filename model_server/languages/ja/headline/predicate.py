"""Finds what a piece of a headline says happened, and with what certainty."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from model_server.languages.ja.conjugate import Verb
from model_server.languages.ja.headline.particles import takes_object
from model_server.languages.ja.lexicon import table, word_set, words
from model_server.languages.ja.tokens import NUMBER, Token, Tokens, tokenize
from model_server.languages.lexicon import alternatives


class Shape(Enum):
    VERB = auto()
    # The whole noun phrase goes before a light verb, as in 火災がある.
    LIGHT = auto()
    # X が 〜 だ: an amount, a record, a state or an adjective.
    STATE = auto()
    # 〜のおそれ, 〜の方針.
    OUTLOOK = auto()


class Mode(Enum):
    FACT = auto()
    PLAN = auto()
    GUESS = auto()
    APPEAL = auto()
    ALSO = auto()
    # Inside 〜する方針 or 〜するおそれ.
    OUTLOOK = auto()


@dataclass(frozen=True)
class Predicate:
    shape: Shape
    # The word as the lists in data/predicates.toml know it.
    word: str
    # All that comes before it.
    rest: tuple[Token, ...]
    verb: Verb | None = None
    particle: str = "が"
    # For a light verb, the form to use where nobody is named; for a state or an outlook, the finished words.
    said: str = ""
    mode: Mode = Mode.FACT
    negated: bool = False
    # The headline has the verb itself, not a noun for it.
    finite: bool = False
    # The headline has already put it in the past.
    past: bool = False

    def is_in(self, kind: str) -> bool:
        return self.word in word_set(f"predicates.kinds.{kind}")


_MODES = {"へ": Mode.PLAN, "か": Mode.GUESS, "も": Mode.ALSO}
_NEGATIVES = {"せず": "する", "しない": "する", "されず": "される", "できず": "できる", "ならず": "できる"}
_UNIT = r"(?:[^\W\dぁ-ん]{1,7}?|%|か[月国所])"
_AMOUNT = re.compile(
    rf"(?P<amount>(?:{alternatives(words('headlines.amount_prefixes'))}の?)*(?:1ドル)?{NUMBER}{_UNIT}(?:\d+銭)?)"
    rf"(?P<ending>{alternatives(words('headlines.amount_endings'))})?(?P<change>[増減高安]|超え|突破)?$"
)
_CHANGES = {
    "増": "増えた",
    "減": "減った",
    "高": "高くなった",
    "安": "安くなった",
    "超え": "を超えた",
    "突破": "を突破した",
}


def find_predicate(text: str, tokens: Tokens) -> Predicate | None:
    if len(text) > 2 and (mode := _MODES.get(text[-1])) and not text.endswith(("ほか", "ども", "にも", "でも", "とも")):
        stem = text[:-1]
        found = _plain(stem, _up_to(tokens, stem)) or (_advance(stem, tokens) if mode is Mode.PLAN else None)
        return replace(found, mode=mode) if found else None
    if tokens[-1].is_particle("を") and len(tokens) > 1:
        return Predicate(Shape.VERB, "求める", tuple(tokens), Verb.parse("求める"), "を", mode=Mode.APPEAL)
    return _negative(text, tokens) or _plain(text, tokens) or _becoming(text, tokens)


def _up_to(tokens: Tokens, text: str) -> tuple[Token, ...]:
    """The tokens of a prefix. A token that the cut runs through is read again."""
    kept = [token for token in tokens if token.end <= len(text)]
    start = kept[-1].end if kept else 0
    return (*kept, *(replace(token, start=token.start + start) for token in tokenize(text[start:])))


def _plain(text: str, tokens: Tokens) -> Predicate | None:
    if not tokens:
        return None
    finders = (_outlook, _listed, _finite, _amount, _unlisted)
    return next((found for find in finders if (found := find(text, tokens))), None)


def _unlisted(text: str, tokens: Tokens) -> Predicate | None:
    """Any noun that takes する will do, if a を right before it shows how."""
    start = next((index + 1 for index in reversed(range(len(tokens))) if not tokens[index].is_nominal), 0)
    is_act = tokens[-1].is_a("名詞-サ変接続") or tokens[-1].text == "化"
    if not is_act or not 0 < len(tokens) - start <= 2 or not start or not tokens[start - 1].is_particle("を"):
        return None
    word = text[tokens[start].start :]
    return Predicate(Shape.VERB, word, tuple(tokens[:start]), Verb(f"{word}する", "サ変"), "を")


@cache
def _lexicon() -> dict[str, Predicate]:
    data, entries = table("predicates"), {}
    for particle in data["suru"]:
        for word in words(f"predicates.suru.{particle}"):
            entries[word] = Predicate(Shape.VERB, word, (), Verb(f"{word}する", "サ変"), particle)
    for word, entry in data["verbs"].items():
        particle, verb = entry.split()
        entries[word] = Predicate(Shape.VERB, word, (), Verb.parse(verb), particle)
    for group in data["light"]:
        verb = Verb.parse(group["acted"].replace(" ", "")) if "acted" in group else None
        for word in group["nouns"].split():
            entries[word] = Predicate(Shape.LIGHT, word, (), verb, said=group.get("alone", "").replace(" ", ""))
    for kind, copula in (("records", "になった"), ("states", "だ"), ("rulings", "とされた")):
        for word in words(f"predicates.kinds.{kind}"):
            entries[word] = Predicate(Shape.STATE, word, (), said=word + copula)
    return entries


def is_listed(word: str) -> bool:
    return word in _lexicon()


def _listed(text: str, tokens: Tokens) -> Predicate | None:
    starts = {token.start for token in tokens}
    for start in range(max(0, len(text) - 8), len(text)):
        entry = _lexicon().get(text[start:])
        # The tagger cuts some words oddly, so a long word need not begin where a token does.
        if entry and (start in starts or (len(entry.word) > 1 and entry.shape is Shape.LIGHT) or len(entry.word) > 2):
            return replace(entry, rest=tuple(tokens) if entry.shape is Shape.LIGHT else _up_to(tokens, text[:start]))
    notice = next((word for word in words("predicates.kinds.notices") if text.endswith(f"{word}」")), None)
    if notice and len(tokens) > 1:
        return replace(_lexicon()[notice], rest=tuple(tokens))
    if re.search(r"震度\d[強弱]?$|\d度$", text) and any(token.is_particle("で") for token in tokens):
        return Predicate(Shape.LIGHT, "観測", tuple(tokens), said="を観測する")
    return None


def _outlook(text: str, tokens: Tokens) -> Predicate | None:
    for word, said in table("predicates")["outlooks"].items():
        if text.endswith(word) and len(text) > len(word) + 1:
            return Predicate(Shape.OUTLOOK, word, _up_to(tokens, text.removesuffix(word)), said=said)
    return None


def _finite(text: str, tokens: Tokens) -> Predicate | None:
    past = tokens[-1].conjugation == "特殊・タ" and tokens[-1].form == "基本形" and len(tokens) > 1
    tokens = tokens[:-1] if past else tokens
    last = tokens[-1]
    if not past and last.form != "基本形":
        return None
    if last.is_a("形容詞-自立") or (last.lemma == "だ" and len(tokens) > 1):
        start = len(tokens) - (2 if last.lemma == "だ" else 1)
        return Predicate(Shape.STATE, last.lemma, tuple(tokens[:start]), said=text[tokens[start].start :], finite=True)
    return replace(_verb_group(text, tokens), past=past) if last.is_a("動詞") else None


def _verb_group(text: str, tokens: Tokens) -> Predicate:
    """A verb with what is glued before it: 流さ+れる, 逮捕+さ+れる, 走っ+て+いる."""
    start = len(tokens) - 1
    while start and (not tokens[start].is_a("動詞-自立") or tokens[start - 1].is_a("動詞")):
        start -= 1
    head = tokens[start]
    if start and head.lemma in ("する", "できる") and tokens[start - 1].is_a("名詞"):
        start -= 1
    word = tokens[start].lemma
    verb = Verb(text[tokens[start].start : tokens[-1].start] + tokens[-1].lemma, tokens[-1].conjugation)
    is_passive = any(token.lemma in ("れる", "られる") for token in tokens[start:])
    is_transitive = (takes_object(word) or word in word_set("predicates.suru.を")) and not is_passive
    return Predicate(Shape.VERB, word, tuple(tokens[:start]), verb, "を" if is_transitive else "が", finite=True)


def _negative(text: str, tokens: Tokens) -> Predicate | None:
    for ending, light in _NEGATIVES.items():
        stem = text.removesuffix(ending)
        if stem == text or not stem:
            continue
        found = _listed(stem, _up_to(tokens, stem))
        if found and found.verb and found.shape is Shape.VERB and (light == "する" or found.verb.conjugation == "サ変"):
            if light == "する":
                return replace(found, negated=True)
            particle = "が" if light == "される" or found.particle == "を" else found.particle
            return replace(found, verb=Verb(found.word + light, "一段"), particle=particle, negated=True, finite=True)
    is_concessive = any(token.is_particle("も") for token in tokens)
    if len(tokens) > 1 and tokens[-1].text in ("ず", "ない", "ぬ") and tokens[-2].is_a("動詞") and not is_concessive:
        return replace(_verb_group(text, tokens[:-1]), negated=True)
    if text.endswith(("なし", "無し")) and len(text) > 3:
        rest = _up_to(tokens, text[:-2])
        said = "いない" if text[:-2].removesuffix("は").endswith(("人", "者")) else "ない"
        return Predicate(Shape.STATE, "なし", rest, particle="は", said=said, negated=True, finite=True)
    return None


def _amount(text: str, tokens: Tokens) -> Predicate | None:
    match = _AMOUNT.search(text)
    if not match or not (counted := _up_to(tokens, text[: match.end("amount")])):
        return None
    is_counter = counted[-1].is_a("名詞-接尾-助数詞") or counted[-1].text in word_set("headlines.measures")
    if not is_counter or counted[-1].text in word_set("headlines.labels"):
        return None
    amount, ending, change = match["amount"], match["ending"] or "", match["change"]
    amount = re.sub(r"(過去最.)(?=[\d約])", r"\1の", amount)
    if change:
        said = amount + ending.replace("超", "以上") + _CHANGES[change]
    else:
        said = amount + ("を超えた" if ending == "超" else f"{ending}になった")
    return Predicate(Shape.STATE, "amount", _up_to(tokens, text[: match.start()]), said=said)


def _becoming(text: str, tokens: Tokens) -> Predicate | None:
    """死者72人に, 過去最多に: the verb left out is なる."""
    if len(text) < 3 or not text.endswith("に"):
        return None
    found = _plain(text[:-1], _up_to(tokens, text[:-1]))
    if found and found.shape is Shape.STATE and not found.finite:
        return replace(found, said=re.sub("だ$", "になった", found.said), finite=True)
    if found and found.shape is Shape.VERB and found.is_in("stoppages"):
        return replace(found, verb=Verb.parse(f"{found.word}になる"), particle="が", finite=True)
    return None


def _advance(stem: str, tokens: Tokens) -> Predicate | None:
    if not stem.endswith(words("predicates.kinds.rounds")):
        return None
    return Predicate(Shape.VERB, "進む", _up_to(tokens, stem), Verb.parse("進む"), "に", past=True, finite=True)
