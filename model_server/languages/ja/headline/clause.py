"""Puts back the particles and the verb ending that a headline leaves out."""

import re
from dataclasses import dataclass, replace

from model_server.languages.ja.conjugate import Verb
from model_server.languages.ja.headline.arguments import Arguments, UnclearError, arguments_of
from model_server.languages.ja.headline.predicate import Mode, Predicate, Shape, find_predicate, is_listed
from model_server.languages.ja.headline.quotations import is_statement, tokens_with_quotations
from model_server.languages.ja.lexicon import mentions, table, word_set, words
from model_server.languages.ja.names import has_title, is_actor, is_country, is_person, is_place
from model_server.languages.ja.tokens import spell

# A subject this far from its verb gets a pause.
_PAUSE_AFTER = 9
_LONGEST_VERB_PART = 5


@dataclass(frozen=True)
class Offered:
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


def realize(predicate: Predicate, offered: Offered) -> Clause:
    realizers = {Shape.VERB: _verbal, Shape.LIGHT: _light, Shape.STATE: _state, Shape.OUTLOOK: _outlook}
    return realizers[predicate.shape](predicate, offered)


def _can_act(name: str) -> bool:
    return bool(name) and (is_actor(name) or is_country(name))


def _subject(name: str, following: str) -> str:
    return f"{name}が{'、' if len(following) > _PAUSE_AFTER else ''}" if name else ""


def _verbal(predicate: Predicate, offered: Offered) -> Clause:
    assert predicate.verb
    if predicate.mode is Mode.APPEAL:
        return _appeal(predicate, offered)
    if predicate.mode is Mode.GUESS and offered.quotation:
        raise UnclearError
    arguments = arguments_of(predicate)
    # 対応を一任 means little without the one to whom it is left.
    if predicate.is_in("needs_recipient") and not arguments.has("に", "へ"):
        raise UnclearError
    # In 社員が流用か調査, the subject is the suspect.
    if arguments.has("か") and arguments.subject:
        raise UnclearError
    is_unlisted = predicate.finite and predicate.verb.plain.endswith("する") and not is_listed(predicate.word)
    if is_unlisted and arguments.bare:
        raise UnclearError
    # After a clause that runs on, a new subject starts other news.
    if any(token.is_particle("が") for token in arguments.after_inner_clause or ()):
        raise UnclearError
    if arguments.describes_verb and not predicate.finite:
        return _as_noun(predicate, offered)
    names_speaker = predicate.is_in("saying") and not predicate.is_in("judging") and not offered.actor
    if names_speaker and _can_act(arguments.bare) and not arguments.subject:
        arguments = Arguments(
            tokens_with_quotations(f"{spell(arguments.marked)}{arguments.bare}が"), "", arguments.manner
        )
    if predicate.particle == "を":
        return _transitive(predicate, predicate.verb, arguments, offered)
    has_stray_object = arguments.own_object is not None and not (arguments.subject or offered.actor)
    if has_stray_object or ("になる" in predicate.verb.plain and arguments.has("を")):
        raise UnclearError
    return _intransitive(predicate, predicate.verb, arguments, offered)


def _transitive(predicate: Predicate, verb: Verb, arguments: Arguments, offered: Offered) -> Clause:
    actor = "" if arguments.subject else offered.actor
    if arguments.bare and arguments.own_object is not None:
        # 地震を激甚災害指定: the bare noun can only be part of the verb.
        if len(arguments.bare) > _LONGEST_VERB_PART or not arguments.marked[-1].is_particle("を", "に", "で"):
            raise UnclearError
        arguments = replace(arguments, bare="", manner=arguments.bare + arguments.manner)
    # 本社移転 may be done, or only what the news is about.
    is_project = arguments.bare and predicate.is_in("projects") and predicate.mode is Mode.FACT and not offered.future
    if is_project and not arguments.subject:
        raise UnclearError
    has_object = bool(arguments.bare) or arguments.own_object is not None
    is_active = bool(actor or arguments.subject)
    if not has_object and _is_done_to(predicate, arguments, actor):
        before, is_active, used_topic = spell(arguments.marked), False, False
    elif has_object:
        before, used_topic = _with_own_object(predicate, arguments, is_active), False
        if is_active and offered.quotation and predicate.is_in("rating") and before.endswith("を"):
            before += f"{offered.quotation}と"
    else:
        before, used_topic = _with_offered_object(predicate, arguments, offered, is_active)
    if not is_active and not (predicate.is_in("either_way") and arguments.own_object is None):
        if not _needs_no_actor(predicate, offered) or arguments.after_inner_clause is not None:
            raise UnclearError
        verb = verb.passive
    ending = _inflect(verb, predicate, offered, actor or arguments.subject if is_active else "")
    return Clause(_subject(actor, before) + before + arguments.manner + ending, bool(actor), used_topic)


def _needs_no_actor(predicate: Predicate, offered: Offered) -> bool:
    """With nobody named, most verbs may as well be a plan, a wish or a column's subject."""
    if predicate.is_in("needs_actor") or predicate.is_in("attacks"):
        return False
    is_usual = any(map(predicate.is_in, ("factual", "done_to_people", "agentless")))
    return is_usual or (not predicate.finite and (predicate.mode is not Mode.FACT or offered.future))


def _is_done_to(predicate: Predicate, arguments: Arguments, actor: str) -> bool:
    """元課長 逮捕 and 死亡が確認: what looks like the subject has it done to it."""
    if actor:
        return predicate.is_in("done_to_people") and has_title(actor)
    if not arguments.subject or predicate.is_in("deliberating"):
        return False
    return not _can_act(arguments.subject) and not arguments.subject.endswith(words("names.people"))


def _with_own_object(predicate: Predicate, arguments: Arguments, is_active: bool) -> str:
    marked, bare, position = arguments.marked, arguments.bare, arguments.own_object
    if position is not None:
        return spell(marked) if is_active else f"{spell(marked[:position])}が{spell(marked[position + 1 :])}"
    # 首相批判: the name may be on either side of the verb.
    if not is_active and _can_act(bare) and not predicate.is_in("done_to_people"):
        raise UnclearError
    is_quoted = predicate.is_in("saying") and bare.startswith("「") and bare.endswith("」") and is_statement(bare)
    if is_quoted and not is_active:
        raise UnclearError
    return spell(marked) + bare + ("と" if is_quoted else "を" if is_active else "が")


def _with_offered_object(
    predicate: Predicate, arguments: Arguments, offered: Offered, is_active: bool
) -> tuple[str, bool]:
    before = spell(arguments.marked)
    has_content = (predicate.is_in("saying") and before.endswith("と")) or predicate.is_in("deliberating")
    if is_active and has_content and arguments.marked and arguments.marked[-1].is_particle("と", "で"):
        return before, False
    if is_active and offered.quotation:
        if is_statement(offered.quotation) and not predicate.is_in("saying"):
            raise UnclearError
        return before + offered.quotation + ("と" if is_statement(offered.quotation) else "を"), False
    if offered.topic:
        marked = offered.topic + ("が" if not is_active else "について" if predicate.is_in("speaking_about") else "を")
        return (before + marked if arguments.subject else marked + before), True
    if is_active and (predicate.is_in("either_way") or (predicate.is_in("deliberating") and len(before) > 4)):
        return before, False
    raise UnclearError


def _intransitive(predicate: Predicate, verb: Verb, arguments: Arguments, offered: Offered) -> Clause:
    before, bare, particle = spell(arguments.marked), arguments.bare, predicate.particle
    clause, subject = Clause(""), arguments.subject
    if bare and particle == "が":
        if subject:
            raise UnclearError
    elif not subject:
        if offered.actor:
            clause, subject = Clause("", used_actor=True), offered.actor
        elif bare and (is_actor(bare) or predicate.is_in("of_things") or arguments.has(particle)):
            particle = "が"
        elif arguments.has("も"):
            raise UnclearError
        elif offered.topic and (particle == "が" or predicate.is_in("of_things")):
            clause, subject = Clause("", used_topic=True), offered.topic
        elif not bare and before and predicate.is_in("incidents") and not arguments.has("と"):
            return Clause(
                before + arguments.manner + predicate.word + _inflect(Verb.parse("がある"), predicate, offered)
            )
        else:
            raise UnclearError
    if bare:
        before += bare + ("" if particle != "が" and arguments.has(particle) else particle)
    if offered.quotation and predicate.is_in("saying") and is_statement(offered.quotation) and not bare:
        before += f"{offered.quotation}と"
    elif predicate.is_in("needs_words") and not before.endswith("と"):
        raise UnclearError
    named = _subject(subject, before) if clause.used_actor or clause.used_topic else ""
    return replace(clause, text=named + before + arguments.manner + _inflect(verb, predicate, offered, subject))


def _as_noun(predicate: Predicate, offered: Offered) -> Clause:
    """異例の退席, 初の減税: the verb is described like a noun, so it stays one."""
    if predicate.negated or predicate.word in word_set("predicates.verbs_only"):
        raise UnclearError
    noun = (*predicate.rest, *tokens_with_quotations(predicate.word))
    is_feat = predicate.is_in("feats")
    # 早期の訪中 is a hope.
    if predicate.mode is Mode.FACT and mentions(spell(predicate.rest), "headlines.hopes"):
        raise UnclearError
    verb = Verb.parse("を果たす" if is_feat else "をする")
    said = (
        "がある" if predicate.is_in("incidents") else "が行われる" if predicate.particle == "を" and not is_feat else ""
    )
    return _light(replace(predicate, shape=Shape.LIGHT, rest=noun, verb=verb, said=said), offered)


def _light(predicate: Predicate, offered: Offered) -> Clause:
    phrase, arguments = spell(predicate.rest), Arguments(predicate.rest)
    if arguments.own_object is not None or (phrase == predicate.word and not offered.topic and not offered.actor):
        raise UnclearError
    if predicate.verb and (arguments.subject or offered.actor):
        actor = "" if arguments.subject else offered.actor
        # 外相が国連総会へ: she will go there, not hold it.
        if predicate.mode is Mode.PLAN and predicate.verb.plain == "を開く" and is_person(actor or arguments.subject):
            raise UnclearError
        ending = _inflect(predicate.verb, predicate, offered, actor or arguments.subject)
        return Clause(_subject(actor, phrase) + phrase + ending, used_actor=bool(actor))
    # 医師が見た地震 names a feature, and reports no quake.
    is_described = any(token.conjugation == "特殊・タ" for token in predicate.rest) and predicate.said == "がある"
    if is_described or not predicate.said or (arguments.subject and not arguments.subject.endswith(("から", "で"))):
        raise UnclearError
    said = predicate.said.replace("が", "も", 1) if predicate.mode is Mode.ALSO else predicate.said
    # A warning for tomorrow is out today.
    offered = replace(offered, future=offered.future and not predicate.is_in("notices"))
    return Clause(phrase + _inflect(Verb.parse(said), predicate, offered))


def _state(predicate: Predicate, offered: Offered) -> Clause:
    arguments = arguments_of(predicate)
    subject = arguments.bare or arguments.subject or offered.topic or offered.actor
    is_countable = subject.endswith(words("headlines.quantities")) or predicate.said.endswith(
        ("位になった", "%を超えた")
    )
    if not subject or arguments.has("を") or (is_place(subject) and not is_country(subject)):
        raise UnclearError
    if predicate.word == "amount" and not is_countable:
        raise UnclearError
    before, clause = spell(arguments.marked), Clause("")
    if arguments.bare:
        if arguments.subject:
            raise UnclearError
        before += arguments.bare + predicate.particle
    elif not arguments.subject:
        before = _subject(subject, before) + before
        clause = Clause("", used_topic=bool(offered.topic), used_actor=not offered.topic)
    said = predicate.said
    if "予定" in offered.topic and predicate.word == "amount":
        raise UnclearError
    if offered.future or predicate.mode is Mode.PLAN:
        said = _not_yet(said)
    if predicate.mode is Mode.GUESS:
        said = _before_noun(said, "の") + "可能性がある"
    elif predicate.mode is Mode.PLAN:
        said = _before_noun(said, "になる") + "見通しだ"
    return replace(clause, text=before + arguments.manner + said)


def _not_yet(said: str) -> str:
    for now, later in table("predicates")["not_yet"].items():
        if said.endswith(now):
            return said.removesuffix(now) + str(later)
    return said


def _before_noun(statement: str, copula: str) -> str:
    return re.sub("(?<![んい])だ$", copula, statement)


def _outlook(predicate: Predicate, offered: Offered) -> Clause:
    said = predicate.said.replace("がある", "もある") if predicate.mode is Mode.ALSO else predicate.said
    rest = predicate.rest[:-1] if predicate.rest[-1].text == "の" else predicate.rest
    if not rest or predicate.mode not in (Mode.FACT, Mode.ALSO):
        raise UnclearError
    inner = find_predicate(spell(rest), tokens_with_quotations(spell(rest)))
    if inner and inner.shape in (Shape.VERB, Shape.STATE) and inner.mode is Mode.FACT:
        is_done = inner.past or predicate.word == "疑い"
        try:
            clause = realize(replace(inner, past=is_done, mode=Mode.OUTLOOK), replace(offered, future=not is_done))
            return replace(clause, text=_before_noun(clause.text, "の") + said)
        except UnclearError:
            pass
    is_identity = predicate.word == "可能性" and rest[-1].is_a("名詞-一般") and not offered.topic
    if predicate.is_in("intents") or (is_identity and not inner):
        raise UnclearError
    return Clause(spell(rest) + ("の" if rest[-1].is_nominal else "") + said)


def _appeal(predicate: Predicate, offered: Offered) -> Clause:
    phrase = spell(predicate.rest)
    if Arguments(predicate.rest).subject:
        raise UnclearError
    if offered.actor:
        return Clause(f"{offered.actor}が、{phrase}求めた", used_actor=True)
    if phrase[:-1].endswith(words("headlines.precautions")):
        return Clause(f"{phrase[:-1]}が呼びかけられている")
    raise UnclearError


def _inflect(verb: Verb, predicate: Predicate, offered: Offered, subject: str = "") -> str:
    if subject.endswith(words("names.honoured")) and verb.plain.endswith(("する", "開く", "行う")):
        verb = verb.passive
    is_ahead = _is_ahead(predicate, offered)
    if is_ahead:
        verb = Verb.parse(_not_yet(verb.plain)) if verb.plain.endswith("ている") else verb
    if predicate.negated:
        is_unfinished = predicate.particle == "が" and predicate.finite and not verb.plain.endswith("できる")
        is_refusal = is_ahead or predicate.is_in("refusals")
        said = verb.negative if is_refusal else verb.ongoing.negative if is_unfinished else verb.negative_past
    elif is_ahead or verb.plain.endswith(("ている", "でいる")):
        said = verb.plain
    else:
        said = verb.ongoing.plain if predicate.is_in("lasting") and not predicate.past else verb.past
    if predicate.mode is Mode.GUESS:
        return said + "可能性がある"
    return said + "見通しだ" if predicate.mode is Mode.PLAN and not predicate.past else said


def _is_ahead(predicate: Predicate, offered: Offered) -> bool:
    """An announcement or a debate is here now, even when what it is about lies ahead."""
    if predicate.past:
        return False
    is_talk = predicate.is_in("saying") or predicate.is_in("deliberating")
    return predicate.mode in (Mode.PLAN, Mode.OUTLOOK) or (offered.future and not is_talk)
