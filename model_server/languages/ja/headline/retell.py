"""Chooses a headline's main clause and hangs the other pieces on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from model_server.languages.ja.days import lies_ahead
from model_server.languages.ja.headline.clause import Clause, Setting, UnclearError, realize
from model_server.languages.ja.headline.pieces import Kind, Piece, cut, is_statement
from model_server.languages.ja.headline.predicate import Mode, Shape
from model_server.languages.ja.lexicon import mentions, word_set, words
from model_server.languages.ja.names import has_title, is_actor, is_body, is_country, is_person
from model_server.languages.ja.tokens import spell

MAX_STATEMENT = 70
_MAX_JOINED = 56
_MAX_QUOTED = 46
_ENOUGH_CHARACTERS = 12
_MAX_TOPIC = 20

Pieces = Sequence[Piece]


@dataclass
class _Surroundings:
    place: str = ""
    actor: str = ""
    source: str = ""
    quotation: str = ""
    # A teaser or an aside came first, so the clause has to stand by itself.
    skipped: bool = False
    topics: list[Piece] = field(default_factory=list)
    adjuncts: list[str] = field(default_factory=list)


def retell_headline(title: str, published: datetime | None) -> str | None:
    """One plain statement, or None where the headline's grammar is in doubt."""
    pieces = _join_adjuncts(cut(title))
    for index in _main_candidates(pieces):
        try:
            statement = _around(pieces, index, published)
        except UnclearError:
            continue
        if len(statement) <= MAX_STATEMENT and _says_enough(statement, title):
            return statement
    return None


def _says_enough(statement: str, title: str) -> bool:
    """首相が会見した is true, and tells nothing of a long headline."""
    told, whole = (len(re.findall(r"[^\Wぁ-ん]", text)) for text in (statement, title))
    return told >= min(_ENOUGH_CHARACTERS, whole * 0.55)


def quote_headline(title: str, *, keep_places: bool = False) -> str | None:
    """The last resort: as much of the headline as can be taken in by ear, to be told in a frame."""
    pieces = cut(title)
    if not pieces or pieces[0].kind is Kind.QUESTION:
        return None
    while len(pieces) > 1 and pieces[-1].kind in (Kind.QUESTION, None if keep_places else Kind.PLACE):
        pieces.pop()
    while len(pieces) > 2 and sum(len(piece.text) + 1 for piece in pieces) > _MAX_QUOTED and not _corrects(pieces[-1]):
        pieces.pop()
    text = "、".join(piece.text for piece in pieces)
    is_news = any(piece.kind in (Kind.CLAUSE, Kind.OTHER, Kind.ADJUNCT) for piece in pieces) or len(pieces) > 1
    return text if is_news and len(text) <= MAX_STATEMENT and "?" not in text else None


def _join_adjuncts(pieces: Pieces) -> list[Piece]:
    """A piece that ends in が or を belongs to the clause after it."""
    joined: list[Piece] = []
    for piece in pieces:
        before = joined[-1] if joined else None
        leans = before and before.tokens[-1].is_particle("が", "は", "を") and (before.kind is Kind.ADJUNCT or before.before_comma)
        if before and leans and piece.kind is Kind.CLAUSE and len(merged := cut(before.text + piece.text)) == 1:
            joined[-1] = replace(merged[0], before_comma=piece.before_comma)
        else:
            joined.append(piece)
    return joined


def _main_candidates(pieces: Pieces) -> list[int]:
    """The first piece that reports something, or the second if the first only names the subject."""
    reports = [index for index, piece in enumerate(pieces) if _reports(piece, pieces, index)]
    firm = [index for index in reports if not _may_be_topic(pieces, index)]
    return firm[:2] or [index for index in reports if all(_is_label(piece) for piece in pieces[index + 1 :])][:1]


def _reports(piece: Piece, pieces: Pieces, index: int) -> bool:
    if piece.kind is Kind.QUOTATION:
        has_speaker = any(other.kind is Kind.ACTOR or is_country(other.text) for other in pieces[max(0, index - 2) : index + 2])
        is_object = any(_takes_quotation(other) for other in pieces[index + 1 : index + 3])
        follows_speaker = index > 0 and (pieces[index - 1].kind is Kind.ACTOR or is_country(pieces[index - 1].text))
        is_alone = not any(other.predicate and not _may_be_topic(pieces, at) for at, other in enumerate(pieces))
        return has_speaker and not is_object and (is_statement(piece.text) or follows_speaker and is_person(pieces[index - 1].text)) and (follows_speaker or is_alone)
    predicate = piece.predicate
    if predicate is None:
        return False
    is_purpose = predicate.mode is Mode.PLAN and predicate.is_in("purposes")
    is_aside = predicate.mode is Mode.ALSO and (predicate.shape in (Shape.VERB, Shape.STATE) or index < len(pieces) - 1)
    return not is_aside and not (is_purpose and sum(bool(other.predicate) for other in pieces) > 1)


def _takes_quotation(piece: Piece) -> bool:
    predicate = piece.predicate
    if not predicate or not predicate.is_in("saying") or predicate.mode is Mode.APPEAL:
        return False
    rest = predicate.rest
    return not rest or (not any(token.is_particle("を") for token in rest) and (not rest[-1].is_nominal or is_actor(spell(rest)) or rest[-1].text in word_set("predicates.kinds.manners")))


def _may_be_topic(pieces: Pieces, index: int) -> bool:
    """原発再稼働 may say that it happened, or only name what the rest is about."""
    piece, predicate = pieces[index], pieces[index].predicate
    if not predicate or predicate.finite or predicate.negated or predicate.mode is not Mode.FACT:
        return False
    if predicate.shape is Shape.LIGHT and piece.before_comma and _is_setting(piece):
        return True
    if any(token.is_particle("が", "を", "に", "で", "は", "と", "から") for token in piece.tokens):
        return False
    if predicate.shape is Shape.VERB and predicate.is_in("factual") and predicate.rest:
        return False
    has_subject = any(other.kind in (Kind.ACTOR, Kind.NOUN) or is_country(other.text) or other.predicate for other in pieces[:index])
    return not has_subject and (predicate.shape is not Shape.STATE or predicate.word != "amount" or piece.before_comma) or (predicate.shape is Shape.LIGHT and any(other.predicate for other in pieces[index + 1 :]))


def _is_label(piece: Piece) -> bool:
    return piece.kind in (Kind.PLACE, Kind.ACTOR) or (piece.text.endswith(words("headlines.causes")) and not _corrects(piece))


def _corrects(piece: Piece) -> bool:
    return mentions(piece.text, "headlines.corrections") or piece.text.startswith("と")


def _around(pieces: Pieces, index: int, published: datetime | None) -> str:
    main, later = pieces[index], pieces[index + 1 :]
    around = _Surroundings()
    for position in range(index):
        _take_earlier(around, pieces, position, main)
    if _is_governed(main, later):
        raise UnclearError
    sequel = _take_later(around, later, main)
    timing = "".join([main.text, *around.adjuncts, *(topic.text for topic in around.topics)])
    future = lies_ahead(re.sub("「[^」]*」", "", timing), published)
    if main.predicate:
        topic = around.topics[-1].text if around.topics and not _is_setting(around.topics[-1]) or around.topics and not main.predicate.rest else ""
        clause = realize(main.predicate, Setting(around.actor, topic, around.quotation, future))
    else:
        if len(main.text) < 16 and not around.topics and not around.adjuncts and later:
            raise UnclearError
        clause = _quoted_speech(main, around)
    if around.skipped and not (clause.used_actor or "が" in main.text):
        raise UnclearError
    if around.quotation and not clause.used_quotation and not is_statement(around.quotation) and len(clause.text) < 16:
        raise UnclearError
    statement = _lead_in(around, clause, main) + clause.text
    return _with_sequel(statement, sequel, around, published) if sequel else statement


def _is_governed(main: Piece, later: Pieces) -> bool:
    """地下駐車場を活用 都が方針: what sounds done turns out to be a plan."""
    predicate = main.predicate
    if not predicate or predicate.mode is not Mode.FACT or predicate.shape is Shape.OUTLOOK or predicate.is_in("saying"):
        return False
    for other in (piece.predicate for piece in later if piece.predicate):
        has_object = bool(other.rest) and not other.rest[-1].is_particle("が", "で") and not is_actor(spell(other.rest))
        if other.word in word_set("headlines.governors") and not has_object and not predicate.is_in("factual"):
            return True
        if predicate.is_in("projects") and (other.mode is Mode.PLAN or other.word in word_set("headlines.governors")):
            return True
    return False


def _take_earlier(around: _Surroundings, pieces: Pieces, position: int, main: Piece) -> None:
    piece, following = pieces[position], pieces[position + 1]
    acts = is_country(piece.text) or (piece.before_comma and piece.text.endswith(("県", "市", "都", "府", "区", "町")))
    if piece.kind is Kind.PLACE and not (acts and not around.actor and _wants_actor(main)):
        if around.actor:
            raise UnclearError
        around.place += f"の{piece.text}" if around.place else piece.text
    elif piece.kind in (Kind.ACTOR, Kind.PLACE):
        # 日銀 植田総裁 is one speaker. Two people in a row are not.
        if around.actor and (is_person(around.actor) or pieces[position - 1].kind not in (Kind.ACTOR, Kind.PLACE)):
            raise UnclearError
        around.actor += f"の{piece.text}" if around.actor else piece.text
    elif piece.kind is Kind.QUOTATION and (is_statement(piece.text) or _takes_quotation(main)):
        around.quotation = piece.text
    elif position == 0 and (piece.kind is Kind.QUESTION or (piece.predicate and piece.predicate.mode is Mode.ALSO)):
        around.skipped = True
    elif re.fullmatch(r"(\d+[年月日])+", piece.text):
        around.adjuncts.append(piece.text + "に")
    elif piece.kind is Kind.ADJUNCT and not piece.text.endswith(("を", "が")):
        around.adjuncts.append(piece.text + ("に" if piece.text.endswith("ぶり") else ""))
    elif piece.predicate and piece.predicate.mode is Mode.PLAN and piece.predicate.is_in("purposes"):
        around.adjuncts.append(f"{piece.text[:-1]}に向けて")
    elif _can_be_topic(piece):
        if following.kind is Kind.ACTOR and _is_name(piece) and not around.actor:
            around.actor = piece.text
        elif _is_name(piece) and not around.actor and _wants_actor(main) and main.predicate and main.predicate.rest:
            around.actor = piece.text
        else:
            around.topics.append(piece)
    else:
        raise UnclearError
    if sum(not _is_setting(topic) for topic in around.topics) > 1 or len(around.topics) > 2:
        raise UnclearError


def _can_be_topic(piece: Piece) -> bool:
    predicate = piece.predicate
    if len(piece.text) > _MAX_TOPIC or (len(piece.tokens) > 1 and piece.text.endswith("」") and piece.tokens[-2].is_a("名詞-サ変", "名詞-接尾-助数詞")):
        return False
    if predicate:
        is_event = predicate.shape in (Shape.VERB, Shape.LIGHT) and not predicate.finite and not predicate.negated
        return is_event and piece.tokens[-1].is_nominal and (_is_noun_phrase(piece) or (piece.before_comma and _is_setting(piece)))
    is_figure = any(token.is_a("名詞-数") for token in piece.tokens[-3:]) and not piece.text.endswith(("号", "号機", "戦", "区"))
    return piece.kind in (Kind.NOUN, Kind.QUOTATION) and not is_figure


def _is_noun_phrase(piece: Piece) -> bool:
    has_case = any(token.is_particle("が", "を", "に", "で", "は") for token in piece.tokens)
    return piece.tokens[-1].is_nominal and not has_case


def _is_name(piece: Piece) -> bool:
    last = piece.tokens[-1]
    return (last.is_a("名詞-固有名詞") or not last.known) and not _is_setting(piece) and not last.is_a("名詞-数")


def _is_setting(piece: Piece) -> bool:
    return piece.text.endswith(words("headlines.settings"))


def _wants_actor(main: Piece) -> bool:
    predicate = main.predicate
    if predicate is None:
        return True
    if any(token.is_particle("が") for token in predicate.rest):
        return False
    if predicate.shape is Shape.VERB:
        return predicate.particle != "が" or not predicate.rest or not predicate.rest[-1].is_nominal
    return predicate.shape is Shape.OUTLOOK or (predicate.shape is Shape.LIGHT and predicate.verb is not None)


def _take_later(around: _Surroundings, later: Pieces, main: Piece) -> Piece | None:
    """Moves a trailing place, source or cause to the front. Returns a clause that must or should follow."""
    sequel = None
    places: list[str] = []
    for position, piece in enumerate(later):
        is_last = all(other.kind is Kind.PLACE for other in later[position + 1 :])
        is_town = len(piece.text) <= 5 and not has_title(piece.text) and not is_body(piece.text) and piece.tokens[0].is_a("名詞-固有名詞")
        if is_last and (piece.kind is Kind.PLACE or (is_town and position + 1 < len(later))):
            places.append(piece.text)
        elif piece.kind is Kind.ACTOR and not is_town and is_last and (position == 0 or later[position - 1].kind is not Kind.QUOTATION):
            is_doubt = main.predicate and main.predicate.mode is Mode.GUESS
            acted_later = any(other.predicate and other.predicate.particle == "を" for other in later[:position])
            if not around.actor and _wants_actor(main) and not is_doubt:
                around.actor = piece.text
            elif not acted_later and not around.actor:
                around.source = piece.text
        elif source := _source_of(piece):
            around.source = source
        elif _corrects(piece) or (not sequel and position < 2 and _is_outcome(piece)):
            if sequel and _corrects(sequel):
                raise UnclearError
            sequel = piece
        elif piece.kind is Kind.QUOTATION and position == 0 and _takes_quotation(main):
            around.quotation = piece.text
        elif is_last and piece.kind is Kind.NOUN and _is_setting(piece) and not around.topics:
            around.topics.insert(0, piece)
        elif position == 0 and is_last and piece.kind is Kind.ADJUNCT and piece.text.endswith(words("headlines.causes")):
            around.adjuncts.append(piece.text)
    if places and not around.place and not around.actor and not any(place in main.text for place in places):
        around.place = places[0] if len(places) == 1 else f"{places[0]}の{places[1]}" if places[0] in word_set("names.classes.@都道府県") else f"{places[1]}の{places[0]}"
    return sequel


def _source_of(piece: Piece) -> str:
    """米軍発表, 英紙が報道: who the rest comes from."""
    for word in words("predicates.kinds.reporting"):
        name = piece.text.removesuffix(word).rstrip("がの")
        if piece.text.endswith(word) and name and (is_body(name) or is_country(name)) and _is_noun_phrase(cut(name)[0]):
            return f"{name}の{word}" if word != "確認" else name
    return ""


def _is_outcome(piece: Piece) -> bool:
    predicate = piece.predicate
    return bool(predicate and predicate.word in word_set("predicates.kinds.outcomes") and predicate.mode is Mode.FACT)


def _quoted_speech(main: Piece, around: _Surroundings) -> Clause:
    if not around.actor:
        raise UnclearError
    about = f"{around.topics[-1].text}について" if around.topics and not _is_setting(around.topics[-1]) else ""
    verb = "と話した" if is_person(around.actor) else "としている"
    return Clause(f"{around.actor}が、{about}{main.text}{verb}", used_actor=True, used_topic=bool(about))


def _lead_in(around: _Surroundings, clause: Clause, main: Piece) -> str:
    topics = around.topics[:-1] if clause.used_topic else around.topics
    parts = [f"{around.source}によると、"] if around.source else []
    if around.place:
        first = topics[0].text if topics else clause.text
        owns = bool(topics) or clause.used_topic or (clause.used_actor and not around.adjuncts) or _starts_with_spot(first)
        parts.append(around.place + ("の" if owns else "では、" if "で" in clause.text else "で、"))
    if around.actor and not clause.used_actor:
        if topics or (is_person(around.actor) and not _is_about_figures(main)):
            raise UnclearError
        parts.append(around.actor + ("は、" if is_person(around.actor) or _is_about_figures(main) else "で、"))
    for topic in topics:
        parts.append(topic.text + ("の" if topic is not topics[-1] and _is_setting(topic) else _topic_particle(topic, main)))
    return "".join(parts) + "".join(f"{adjunct}、" for adjunct in around.adjuncts)


def _starts_with_spot(text: str) -> bool:
    """住宅で火事: the place owns the spot, as in 北見の住宅で."""
    match = re.match(r"[^ぁ-ん、「\d]{1,8}(?=で)", text)
    return bool(match and match[0].endswith(words("headlines.spots")))


def _is_about_figures(main: Piece) -> bool:
    return bool(main.predicate and (main.predicate.shape in (Shape.STATE, Shape.OUTLOOK) or main.predicate.is_in("changes")))


def _topic_particle(topic: Piece, main: Piece) -> str:
    if _is_setting(topic):
        return "で、"
    if topic.predicate and topic.predicate.shape is Shape.VERB:
        return "で、" if topic.predicate.particle == "が" else "をめぐって、"
    return "は、" if _is_about_figures(main) else "について、"


def _with_sequel(statement: str, sequel: Piece, around: _Surroundings, published: datetime | None) -> str:
    try:
        if not sequel.predicate or sequel.predicate.mode is Mode.ALSO or re.search("なら|れば|場合", sequel.text):
            raise UnclearError
        second = realize(sequel.predicate, Setting(future=lies_ahead(sequel.text, published))).text
        joined = _link(statement, sequel) + second
        if len(joined) > _MAX_JOINED:
            raise UnclearError
        return joined
    except UnclearError:
        if _corrects(sequel):
            raise
        return statement


def _link(statement: str, sequel: Piece) -> str:
    assert sequel.predicate
    if statement.endswith("た可能性がある") and sequel.predicate.word in ("逮捕", "送検", "起訴"):
        return statement.removesuffix("可能性がある") + "疑いで、"
    if not statement.endswith(("た", "んだ", "いだ")) or statement.endswith("なかった"):
        raise UnclearError
    if _corrects(sequel) or sequel.predicate.negated:
        return f"{statement}けれど、"
    return statement[:-1] + ("て、" if statement.endswith("た") else "で、")
