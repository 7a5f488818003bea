"""Chooses a headline's main clause and makes one statement of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from model_server.languages.ja.days import lies_ahead
from model_server.languages.ja.headline.arguments import UnclearError
from model_server.languages.ja.headline.clause import Clause, Offered, realize
from model_server.languages.ja.headline.pieces import Kind, Piece, cut, make_piece
from model_server.languages.ja.headline.predicate import Mode, Shape
from model_server.languages.ja.headline.quotations import QUOTATION, is_statement
from model_server.languages.ja.headline.surroundings import Surroundings, takes_quotation
from model_server.languages.ja.lexicon import mentions, word_set, words
from model_server.languages.ja.names import has_title, is_actor, is_country, is_person, is_place
from model_server.languages.ja.tokens import spell, tokenize

MAX_STATEMENT = 70
_MAX_JOINED = 56
# In characters other than hiragana: too little to tell, and little enough to want the next clause.
_EMPTY, _THIN = 7, 11
_TELLING_QUOTATION = 16
_CONDITION = re.compile("(?:なら(?![ずなぬ])|れば|場合)(?![^「]*」)")

Pieces = Sequence[Piece]


def retell_headline(title: str, published: datetime | None) -> str | None:
    """One plain statement, or None where the headline's grammar is in doubt."""
    pieces = _join_arguments(cut(title))
    for index in _main_candidates(pieces):
        try:
            statement = _around(pieces, index, published)
        except UnclearError:
            continue
        predicate = pieces[index].predicate
        least = _EMPTY - 2 * bool(predicate and predicate.is_in("factual"))
        if _is_named(title) and not _is_named(statement):
            continue
        if len(statement) <= MAX_STATEMENT and _weight(statement) >= min(least, _weight(title) * 0.7):
            return statement
    return None


def _weight(text: str) -> int:
    return len(re.findall(r"[^\Wぁ-ん]", text))


def _join_arguments(pieces: Pieces) -> list[Piece]:
    """A piece that ends in が or を belongs to the clause after it."""
    joined: list[Piece] = []
    for piece in pieces:
        before = joined[-1] if joined else None
        leans = (
            before
            and before.tokens[-1].is_particle("が", "を")
            and (before.kind is Kind.ADJUNCT or before.before_comma)
        )
        if before and leans and piece.kind is Kind.CLAUSE:
            joined[-1] = replace(make_piece(before.text + piece.text), before_comma=piece.before_comma)
        else:
            joined.append(piece)
    return joined


def _main_candidates(pieces: Pieces) -> list[int]:
    """The first pieces that report something. One that may only name the subject counts if nothing else does."""
    reports = [index for index in range(len(pieces)) if _reports(pieces, index)]
    firm = [index for index in reports if not _may_be_topic(pieces, index)]
    return firm[:2] or [index for index in reports if all(map(_is_label, pieces[index + 1 :]))][:1]


def _reports(pieces: Pieces, index: int) -> bool:
    piece, predicate = pieces[index], pieces[index].predicate
    if piece.kind is Kind.QUOTATION:
        return _is_speech(pieces, index)
    if predicate is None:
        return False
    if _is_only_detail(piece) and not all(map(_is_label, pieces[index + 1 :])):
        return False
    is_purpose = predicate.mode is Mode.PLAN and predicate.is_in("purposes")
    is_aside = predicate.mode is Mode.ALSO and (predicate.shape in (Shape.VERB, Shape.STATE) or index < len(pieces) - 1)
    return not is_aside and not (is_purpose and sum(bool(other.predicate) for other in pieces) > 1)


def _is_only_detail(piece: Piece) -> bool:
    """浮き具なし and 回数が少ない set a scene."""
    predicate = piece.predicate
    return bool(predicate and predicate.shape is Shape.STATE and predicate.said.endswith("い"))


def _is_speech(pieces: Pieces, index: int) -> bool:
    """A quotation is the news if its speaker is named and no verb of saying takes it."""
    text, earlier = pieces[index].text, pieces[max(0, index - 2) : index]
    if any(map(takes_quotation, pieces[index + 1 : index + 3])):
        return False
    if any(has_title(other.text) for other in earlier[-1:]):
        return True
    is_alone = not any(other.predicate and not _may_be_topic(pieces, at) for at, other in enumerate(pieces))
    speakers = [*earlier, *(pieces[index + 1 : index + 2] if is_alone else ())]
    return is_statement(text) and any(other.kind is Kind.ACTOR or is_country(other.text) for other in speakers)


def _may_be_topic(pieces: Pieces, index: int) -> bool:
    """原発再稼働 may say that it happened, or only name what the rest is about."""
    piece, later = pieces[index], pieces[index + 1 :]
    predicate = piece.predicate
    if not predicate or predicate.finite or predicate.negated or predicate.mode is not Mode.FACT:
        return False
    if not piece.is_noun_phrase or (piece.has("と", "から", "まで") and predicate.shape is not Shape.LIGHT):
        return False
    if later and later[0].kind is Kind.QUOTATION and is_statement(later[0].text) and not takes_quotation(piece):
        return not (predicate.is_in("saying") and index > 0)
    if predicate.shape is Shape.VERB and predicate.is_in("factual"):
        return False
    # 自民 緩和方針 否定意見相次ぐ: the policy is somebody else's.
    if predicate.is_in("intents") and any(other.predicate for other in later[:1]):
        return True
    is_weather = predicate.said == "になっている" and not any(token.is_a("動詞") for token in piece.tokens)
    if predicate.word == "amount" and later and spell(predicate.rest).endswith(words("headlines.rates")):
        return True
    if predicate.shape is Shape.STATE or (is_weather and not piece.before_comma):
        return False
    has_subject = any(
        other.kind in (Kind.ACTOR, Kind.NOUN) or (other.before_comma and other.kind is Kind.PLACE)
        for other in pieces[:index]
    )
    return not has_subject or (predicate.shape is Shape.LIGHT and any(other.predicate for other in later))


def _is_label(piece: Piece) -> bool:
    is_cause = piece.text.endswith(words("headlines.causes")) and not piece.corrects
    return piece.kind in (Kind.PLACE, Kind.ACTOR, Kind.SOURCE, Kind.QUOTATION) or is_cause


def _is_governed(main: Piece, later: Pieces) -> bool:
    """地下駐車場を活用 都が方針: what sounds done turns out to be a plan."""
    predicate = main.predicate
    is_demanded = any(piece.predicate and piece.predicate.is_in("demands") for piece in later[:1])
    if predicate and predicate.mode is Mode.PLAN and is_demanded:
        return True
    if (
        not predicate
        or predicate.mode is not Mode.FACT
        or predicate.shape is Shape.OUTLOOK
        or predicate.is_in("saying")
    ):
        return False
    for other in (piece.predicate for piece in later if piece.predicate):
        governs = other.word in word_set("headlines.governors")
        has_object = (
            bool(other.rest) and not other.rest[-1].is_particle("が", "で", "に") and not is_actor(spell(other.rest))
        )
        if (governs and not has_object and not predicate.is_in("factual")) or (
            predicate.is_in("projects") and (governs or other.mode is Mode.PLAN)
        ):
            return True
    return False


def _around(pieces: Pieces, index: int, published: datetime | None) -> str:
    main, later = pieces[index], pieces[index + 1 :]
    is_conditional = main.predicate and main.predicate.mode is Mode.FACT and _CONDITION.search(main.text)
    if _is_governed(main, later) or main.is_jumbled or (is_conditional and not _is_outlook(main)):
        raise UnclearError
    around = Surroundings(main)
    around.take_earlier(pieces[:index])
    around.take_later(later)
    clause = _main_clause(around, published) if main.predicate else _speech(around, later)
    statement = around.lead_in(clause) + _with_reason(clause, around)
    has_subject = (clause.used_actor or main.has("が")) and not clause.used_topic
    if around.skipped and not _stands_alone(statement, has_subject):
        raise UnclearError
    # A topic with a clause in it is a feature's title more often than a subject.
    if clause.used_topic and main.predicate and around.topic and any(t.is_a("動詞") for t in around.topic.tokens):
        raise UnclearError
    # 会見を開いて、9人が亡くなった would tie the deaths to the talk.
    if around.sequel and not around.sequel.corrects and main.predicate and main.predicate.said == "が開かれる":
        raise UnclearError
    is_thin = later and _weight(statement) < _THIN and _is_a_report(later[0])
    sequel = around.sequel or (later[0] if is_thin else None)
    return _with_sequel(statement, sequel, published) if sequel else statement


def _is_outlook(piece: Piece) -> bool:
    return bool(piece.predicate and (piece.predicate.shape is Shape.OUTLOOK or piece.predicate.is_in("saying")))


def _is_named(text: str) -> bool:
    """Whether it says who or where."""
    tokens = tokenize(text)
    return any(token.is_a("名詞-固有名詞") or is_actor(token.text) or is_place(token.text) for token in tokens)


def _stands_alone(statement: str, has_subject: bool) -> bool:
    """Whether it can be understood without the piece before it."""
    return (
        has_subject
        and _is_named(statement)
        and _weight(statement) >= _THIN
        and not mentions(statement, "headlines.pointers")
    )


def _is_a_report(piece: Piece) -> bool:
    """消費減税 may be only a subject. 2階が崩落 is not."""
    predicate = piece.predicate
    if predicate is None or predicate.negated:
        return False
    return predicate.finite or predicate.is_in("factual") or piece.has("が", "を") or predicate.mode is Mode.PLAN


def _with_reason(clause: Clause, around: Surroundings) -> str:
    """Words that no verb has taken are the speaker's reason."""
    predicate, quotation = around.main.predicate, around.quotation
    if not predicate or not clause.used_actor or not around.is_own_quotation or quotation in clause.text:
        return clause.text
    is_fit = is_statement(quotation) and not quotation.endswith("を」") and len(clause.text + quotation) < _MAX_JOINED
    if not is_fit or not (predicate.is_in("saying") or predicate.word in word_set("predicates.kinds.statements")):
        return clause.text
    return f"{around.actor}が、{quotation}として、{clause.text.removeprefix(f'{around.actor}が').lstrip('、')}"


def _main_clause(around: Surroundings, published: datetime | None) -> Clause:
    predicate = around.main.predicate
    assert predicate
    # 九州場所 開幕: with nothing else to be about, the verb is about the setting.
    if not predicate.rest and not around.topic and not around.actor and around.settings:
        around.topic = make_piece(around.settings.pop())
    topic = around.topic.text if around.topic else ""
    future = lies_ahead(QUOTATION.sub("", " ".join([around.main.text, *around.adjuncts, topic])), published)
    # In a headline, today is still to come.
    future |= around.main.text.endswith(tuple(f"{day}{predicate.word}" for day in ("きょう", "今日", "今夜")))
    return realize(predicate, Offered(around.actor, topic, around.quotation, future))


def _speech(around: Surroundings, later: Pieces) -> Clause:
    quotation = around.main.text
    has_context = around.topic or around.adjuncts or around.settings or not later
    if not around.actor or (len(quotation) < _TELLING_QUOTATION and not has_context):
        raise UnclearError
    about = f"{around.topic.text}について" if around.topic else ""
    is_spoken = is_person(around.actor) and not any(mentions(piece.text, "headlines.writings") for piece in later)
    verb = "と話した" if is_spoken else "としている"
    return Clause(f"{around.actor}が、{about}{quotation}{verb}", used_actor=True, used_topic=True)


def _with_sequel(statement: str, sequel: Piece, published: datetime | None) -> str:
    try:
        predicate = sequel.predicate
        if not predicate or predicate.mode is Mode.ALSO or _CONDITION.search(sequel.text) or sequel.is_jumbled:
            raise UnclearError
        joined = _link(statement, sequel) + realize(predicate, Offered(future=lies_ahead(sequel.text, published))).text
        if len(joined) > _MAX_JOINED:
            raise UnclearError
    except UnclearError:
        if sequel.corrects:
            raise
        return statement
    return joined


def _link(statement: str, sequel: Piece) -> str:
    assert sequel.predicate
    if statement.endswith("た可能性がある") and sequel.predicate.word in ("逮捕", "送検", "起訴"):
        return statement.removesuffix("可能性がある") + "疑いで、"
    if not statement.endswith(("た", "んだ", "いだ")) or statement.endswith("なかった"):
        raise UnclearError
    if sequel.corrects or sequel.predicate.negated:
        return f"{statement}けれど、"
    return statement[:-1] + ("て、" if statement.endswith("た") else "で、")
