"""Puts back the particles and the verb ending that a headline leaves out."""

import re
from dataclasses import dataclass, replace

from model_server.languages.ja.conjugate import Verb
from model_server.languages.ja.headline.pieces import QUOTE, is_statement, tokens_with_quotations
from model_server.languages.ja.headline.predicate import Mode, Predicate, Shape, find_predicate
from model_server.languages.ja.lexicon import alternatives, word_set, words
from model_server.languages.ja.names import is_actor, is_country, is_person, is_place
from model_server.languages.ja.tokens import NUMBER, Tokens, spell

_TIME_SPAN = rf"約?{NUMBER}[^\dぁ-ん]{{1,3}}?{alternatives(words('headlines.time_endings'))}|\d+[かカ]月(?:連続|ぶり)"
_MEASURE = rf"(?:約|最大|一時|平均)*{NUMBER}{alternatives(words('headlines.measures'))}(?:以上|余り?|超|近く)?"


class UnclearError(Exception):
    """The headline can be read in more than one way, or in none that these rules know."""


@dataclass(frozen=True)
class Setting:
    """What the other pieces of the headline offer the clause."""

    actor: str = ""
    topic: str = ""
    quotation: str = ""
    future: bool = False


@dataclass(frozen=True)
class Clause:
    text: str
    used_actor: bool = False
    used_topic: bool = False
    used_quotation: bool = False


@dataclass(frozen=True)
class _Arguments:
    """The words before a predicate: phrases with particles, a noun without one, and the verb's own modifiers."""

    marked: Tokens
    bare: str
    manner: str

    def has(self, *particles: str) -> bool:
        return any(token.is_particle(*particles) for token in self.marked)

    @property
    def own_object(self) -> int | None:
        """The を that no other verb claims."""
        for index in reversed(range(len(self.marked))):
            token = self.marked[index]
            if token.is_a("動詞") or token.text in ("中心", "対象", "背景", "理由", "前", "機"):
                return None
            if token.is_particle("を"):
                return index
        return None

    @property
    def own_subject(self) -> bool:
        """A が or は that is not inside a clause describing some noun."""
        for token in reversed(self.marked):
            if token.is_particle("が", "は"):
                return True
            if token.form == "基本形":
                return False
        return False

    @property
    def subject(self) -> str:
        marks = [index for index, token in enumerate(self.marked) if token.is_particle("が", "は")]
        return spell(self.marked[: marks[-1]]) if marks else ""


def realize(predicate: Predicate, setting: Setting) -> Clause:
    realizers = {Shape.VERB: _verbal, Shape.LIGHT: _light, Shape.STATE: _state, Shape.OUTLOOK: _outlook}
    return realizers[predicate.shape](predicate, setting)


def _arguments(predicate: Predicate) -> _Arguments:
    tokens, manner = list(predicate.rest), ""
    while tokens and (tokens[-1].text in word_set("predicates.kinds.manners") or tokens[-1].is_a("副詞")):
        manner = tokens.pop().text + manner
    if manner.startswith("連続") and re.search(r"\d.{1,3}$", spell(tokens)):
        tokens, manner = list(predicate.rest), ""
    start = len(tokens)
    while start and tokens[start - 1].is_nominal:
        start -= 1
    bare = spell(tokens[start:])
    if span := re.search(f"(?:{_TIME_SPAN})$", bare):
        particle = {"り": "に", "続": "で"}.get(span[0][-1], "")
        bare, manner = bare[: span.start()], span[0] + particle + manner
    elif predicate.is_in("changes") and (measure := re.search(f"{_MEASURE}$", bare)):
        bare, manner = bare[: measure.start()], measure[0].replace("超", "以上") + manner
    elif date := re.search(r"(?:\d+年)?(?:\d+[月日])+$", bare):
        bare, manner = bare[: date.start()], f"{date[0]}に{manner}"
    if bare and _is_jumble(tokens[start:]):
        raise UnclearError
    return _Arguments(tokens[:start], bare, manner.replace("新た", "新たに"))


def _is_jumble(noun: Tokens) -> bool:
    """ヘリ2機衝突2人 and 合流協議「…」中間整理 are several phrases run together."""
    if noun[-1].is_a("名詞-非自立") or (len(noun) > 1 and noun[-1].is_a("名詞-副詞可能")):
        return True
    has_inner_statement = any(token.pos == QUOTE and is_statement(token.text) for token in noun) and len(noun) > 1
    counts = sum(token.is_a("名詞-数") for token in noun)
    return has_inner_statement or (counts > 1 and any(token.is_a("名詞-サ変") for token in noun[1:])) or len(noun) > 9


def _verbal(predicate: Predicate, setting: Setting) -> Clause:
    assert predicate.verb
    if predicate.mode is Mode.APPEAL:
        return _appeal(predicate, setting)
    arguments = _arguments(predicate)
    if not arguments.bare and arguments.marked and _describes_noun(arguments.marked) and not predicate.finite:
        return _act(predicate, setting)
    if _is_speaker(predicate, arguments):
        speaker = tokens_with_quotations(f"{spell(arguments.marked)}{arguments.bare}が")
        arguments = _Arguments(speaker, "", arguments.manner)
    if predicate.particle == "を" or arguments.own_object is not None:
        return _transitive(predicate, predicate.verb, arguments, setting)
    return _intransitive(predicate, predicate.verb, arguments, setting)


def _describes_noun(tokens: Tokens) -> bool:
    last = tokens[-1]
    return last.text in ("の", "な") or last.form == "基本形" or last.is_a("連体詞")


def _is_speaker(predicate: Predicate, arguments: _Arguments) -> bool:
    is_named = bool(arguments.bare) and (is_actor(arguments.bare) or is_country(arguments.bare))
    attacks = predicate.word in ("批判", "非難", "けん制", "評価", "歓迎")
    return is_named and not arguments.own_subject and (predicate.is_in("saying") and not attacks or predicate.particle in "とで" and is_actor(arguments.bare) and predicate.particle == "で")


def _transitive(predicate: Predicate, verb: Verb, arguments: _Arguments, setting: Setting) -> Clause:
    before, bare, own_object = spell(arguments.marked), arguments.bare, arguments.own_object
    actor = "" if arguments.own_subject else setting.actor
    is_active = bool(actor) or arguments.has("が", "は")
    if bare and own_object is not None:
        # 熊本地震を激甚災害指定: the bare noun can only be part of the verb.
        bare, arguments = "", replace(arguments, manner=bare + arguments.manner)
    clause = Clause("", used_actor=bool(actor))
    says = predicate.is_in("saying")
    if bare:
        if not is_active and (is_actor(bare) or is_country(bare)) and not predicate.is_in("done_to_people"):
            raise UnclearError
        is_quoted = says and bare.startswith("「") and bare.endswith("」") and is_statement(bare)
        before += bare + ("と" if is_quoted else "を" if is_active else "が")
    elif own_object is not None:
        if not is_active:
            before = spell(arguments.marked[:own_object]) + "が" + spell(arguments.marked[own_object + 1 :])
    elif actor and predicate.is_in("done_to_people") and is_person(actor):
        is_active = False
    elif arguments.own_subject and not is_actor(arguments.subject) and not is_country(arguments.subject):
        # 死亡が確認: what is marked like a subject has it done to it.
        is_active = False
    elif arguments.marked and arguments.marked[-1].is_particle("と") and says:
        if not is_active:
            raise UnclearError
    elif setting.quotation and is_active:
        quoted = setting.quotation + ("と" if says and is_statement(setting.quotation) else "を")
        before, clause = before + quoted, replace(clause, used_quotation=True)
    elif setting.topic:
        marked = setting.topic + ("が" if not is_active else "について" if _speaks_about(predicate) else "を")
        before = before + marked if arguments.own_subject else marked + before
        clause = replace(clause, used_topic=True)
    elif not (is_active and predicate.word in word_set("predicates.kinds.either_way")):
        raise UnclearError
    if not is_active and predicate.word in word_set("predicates.kinds.needs_actor"):
        raise UnclearError
    stays = is_active or (predicate.word in word_set("predicates.kinds.either_way") and own_object is None)
    ending = _inflect(verb if stays else verb.passive, predicate, setting)
    return replace(clause, text=_subject(actor, before) + before + arguments.manner + ending)


def _speaks_about(predicate: Predicate) -> bool:
    return predicate.word in word_set("predicates.kinds.speaking_about")


def _intransitive(predicate: Predicate, verb: Verb, arguments: _Arguments, setting: Setting) -> Clause:
    before, bare, particle = spell(arguments.marked), arguments.bare, predicate.particle
    clause, subject = Clause(""), ""
    if bare and particle == "が":
        if arguments.own_subject:
            raise UnclearError
        before += bare + "が"
    elif not arguments.own_subject:
        if setting.actor:
            subject, clause = _subject(setting.actor, before), Clause("", used_actor=True)
        elif bare and (is_actor(bare) or predicate.word in ("成功", "失敗") or arguments.has(particle)):
            particle = "が"
        elif setting.topic:
            subject, clause = _subject(setting.topic, before), Clause("", used_topic=True)
        elif not (bare and predicate.word in word_set("predicates.kinds.no_subject")):
            raise UnclearError
    if bare and predicate.particle != "が":
        before += bare + ("" if arguments.has(particle) else particle)
    if setting.quotation and predicate.is_in("saying") and is_statement(setting.quotation) and not bare:
        before, clause = f"{before}{setting.quotation}と", replace(clause, used_quotation=True)
    return replace(clause, text=subject + before + arguments.manner + _inflect(verb, predicate, setting))


def _subject(name: str, following: str) -> str:
    return f"{name}が{'、' if len(following) > 9 else ''}" if name else ""


def _act(predicate: Predicate, setting: Setting) -> Clause:
    """異例の退席, 初の減税: the verb is described like a noun, so it stays one."""
    if predicate.negated or predicate.word in word_set("predicates.verbs_only") or not predicate.verb:
        raise UnclearError
    noun = (*predicate.rest, *tokens_with_quotations(predicate.word))
    is_feat = predicate.word in word_set("predicates.kinds.feats")
    verb = Verb.parse("を果たす" if is_feat else "をする")
    said = "" if is_feat else "がある" if predicate.particle == "が" else "が行われる"
    return _light(replace(predicate, shape=Shape.LIGHT, rest=noun, verb=verb, said=said), setting)


def _light(predicate: Predicate, setting: Setting) -> Clause:
    phrase = spell(predicate.rest)
    arguments = _Arguments(predicate.rest, "", "")
    if arguments.own_object is not None or (phrase == predicate.word and not setting.topic and not setting.actor):
        raise UnclearError
    if predicate.verb and (arguments.own_subject or setting.actor):
        actor = "" if arguments.own_subject else setting.actor
        ending = _inflect(predicate.verb, predicate, setting)
        return Clause(_subject(actor, phrase) + phrase + ending, used_actor=bool(actor))
    if not predicate.said or arguments.own_subject:
        raise UnclearError
    said = predicate.said.replace("が", "も", 1) if predicate.mode is Mode.ALSO else predicate.said
    return Clause(phrase + _inflect(Verb.parse(said), predicate, setting))


def _state(predicate: Predicate, setting: Setting) -> Clause:
    arguments = _arguments(predicate)
    before, clause = spell(arguments.marked), Clause("")
    subject = arguments.bare or arguments.subject or setting.topic or setting.actor
    if predicate.word == "amount" and not subject.endswith(words("headlines.quantities")) and not predicate.said.endswith("位になった"):
        raise UnclearError
    if arguments.bare:
        if arguments.own_subject or arguments.own_object is not None:
            raise UnclearError
        before += arguments.bare + predicate.particle
    elif not arguments.own_subject:
        subject = setting.topic or setting.actor
        if not subject or is_place(subject) or arguments.has("を"):
            raise UnclearError
        before = _subject(subject, before) + before
        clause = Clause("", used_topic=bool(setting.topic), used_actor=not setting.topic)
    said = re.sub("(無効|有力|確実)になった", r"\1とされた", predicate.said)
    if setting.future or predicate.mode is Mode.PLAN:
        said = re.sub("なった$", "なる", said).replace("増えた", "増える").replace("減った", "減る").replace("超えた", "超える")
    if predicate.mode is Mode.GUESS:
        said = re.sub("だ$", "の", said) + "可能性がある"
    elif predicate.mode is Mode.PLAN:
        said = re.sub("だ$", "になる", said) + "見通しだ"
    return replace(clause, text=before + arguments.manner + said)


def _outlook(predicate: Predicate, setting: Setting) -> Clause:
    said = predicate.said.replace("がある", "もある") if predicate.mode is Mode.ALSO else predicate.said
    rest = predicate.rest[:-1] if predicate.rest[-1].text == "の" else predicate.rest
    inner = find_predicate(spell(rest), tokens_with_quotations(spell(rest))) if rest else None
    if inner and inner.shape in (Shape.VERB, Shape.STATE) and inner.mode is Mode.FACT:
        plain = replace(inner, word=inner.word, past=inner.past or predicate.word == "疑い")
        try:
            clause = realize(plain, replace(setting, future=not plain.past))
            return replace(clause, text=re.sub("だ$", "の", clause.text) + said) if not clause.text.endswith("んだ") else replace(clause, text=clause.text + said)
        except UnclearError:
            pass
    if not rest or predicate.mode not in (Mode.FACT, Mode.ALSO):
        raise UnclearError
    phrase = spell(rest) + ("の" if rest[-1].is_nominal else "")
    is_intent = predicate.word in word_set("predicates.kinds.intents")
    if _Arguments(rest, "", "").own_subject:
        return Clause(phrase + said)
    if setting.actor and is_intent:
        return Clause(f"{setting.actor}は、{phrase}{said}", used_actor=True)
    if is_intent:
        raise UnclearError
    return Clause(phrase + said)


def _appeal(predicate: Predicate, setting: Setting) -> Clause:
    phrase = spell(predicate.rest)
    if setting.actor and not _Arguments(predicate.rest, "", "").own_subject:
        return Clause(f"{setting.actor}が、{phrase}求めた", used_actor=True)
    if phrase.endswith(("注意を", "警戒を", "徹底を", "対策を", "備えを", "確認を", "避難を")) and "は" not in phrase:
        return Clause(f"{phrase[:-1]}が呼びかけられている")
    raise UnclearError


def _inflect(verb: Verb, predicate: Predicate, setting: Setting) -> str:
    is_ahead = (setting.future and not predicate.is_in("saying") or predicate.mode is Mode.PLAN) and not predicate.past
    is_state = verb.plain.endswith("ている")
    if is_ahead and is_state:
        verb, is_state = Verb.parse(_SIMPLE.get(verb.plain, verb.plain)), False
    if predicate.negated:
        is_unfinished = predicate.particle == "が" and predicate.finite and not verb.plain.endswith("できる")
        is_refusal = predicate.word in word_set("predicates.kinds.refusals")
        said = verb.negative if is_ahead or is_refusal else verb.ongoing.negative if is_unfinished else verb.negative_past
    elif is_state or (is_ahead and (predicate.mode is Mode.PLAN or not predicate.word in word_set("predicates.kinds.deliberating"))):
        said = verb.plain
    else:
        said = verb.ongoing.plain if predicate.is_in("lasting") and not predicate.past else verb.past
    if predicate.mode is Mode.GUESS:
        return said + "可能性がある"
    return said + "見通しだ" if predicate.mode is Mode.PLAN and not predicate.past else said


_SIMPLE = {"が開かれている": "が開かれる", "を開いている": "を開く", "が出ている": "が出る", "になっている": "になる"}
