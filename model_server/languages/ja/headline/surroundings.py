"""What the pieces around a headline's main clause are to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from model_server.languages.ja.headline.arguments import UnclearError
from model_server.languages.ja.headline.clause import Clause
from model_server.languages.ja.headline.pieces import Kind, Piece
from model_server.languages.ja.headline.predicate import Mode, Shape
from model_server.languages.ja.headline.quotations import is_statement
from model_server.languages.ja.hearsay import link_to
from model_server.languages.ja.lexicon import word_set, words
from model_server.languages.ja.names import has_title, is_actor, is_body, is_country, is_person, is_prefecture
from model_server.languages.ja.tokens import spell

_LONGEST_TOPIC = 24
_MAX_SETTINGS = 3


@dataclass
class Surroundings:
    main: Piece
    places: list[str] = field(default_factory=list)
    settings: list[str] = field(default_factory=list)
    actor: str = ""
    source: str = ""
    topic: Piece | None = None
    quotation: str = ""
    # The quotation stands next to the actor's name.
    is_own_quotation: bool = False
    adjuncts: list[str] = field(default_factory=list)
    # A teaser came first and was left out, so the clause has to stand by itself.
    skipped: bool = False
    # A later clause that must or should be told too.
    sequel: Piece | None = None

    def take_earlier(self, earlier: Sequence[Piece]) -> None:
        for index, piece in enumerate(earlier):
            following = earlier[index + 1] if index + 1 < len(earlier) else self.main
            predicate = piece.predicate
            if index == 0 and (piece.kind is Kind.QUESTION or (predicate and predicate.mode is Mode.ALSO)):
                self.skipped = True
            elif (piece.kind is Kind.ACTOR or self._acts(piece, following)) and self._may_act(piece):
                self._take_actor(piece, earlier[index - 1] if index else None)
            elif piece.kind is Kind.PLACE and not self.actor and not self.topic:
                self.places.append(piece.text)
            elif piece.kind is Kind.QUOTATION and (is_statement(piece.text) or takes_quotation(self.main)):
                self.quotation = piece.text
                self.is_own_quotation = Kind.ACTOR in (following.kind, earlier[index - 1].kind)
            elif adjunct := _as_adjunct(piece):
                self.adjuncts.append(adjunct)
            elif self._can_be_topic(piece):
                self._take_topic(piece)
            elif piece.corrects or self.actor or self.topic or self.adjuncts:
                raise UnclearError
            else:
                self.skipped = True

    def _may_act(self, piece: Piece) -> bool:
        """Only an authority arrests or orders. Another name before such a verb says what the case is about."""
        predicate = self.main.predicate
        if not predicate or not predicate.is_in("official") or is_person(piece.text):
            return True
        return piece.text.endswith(words("names.authorities")) or piece.kind is Kind.PLACE

    def _acts(self, piece: Piece, following: Piece) -> bool:
        """Whether a place or an unknown name is the one who acts."""
        if piece.kind is Kind.PLACE and is_country(piece.text) and following.kind is Kind.ACTOR:
            return True
        if self.actor or not wants_actor(self.main):
            return False
        predicate = self.main.predicate
        is_deliberate = (
            not predicate or piece.before_comma or self.main.has("を", "と", "に") or predicate.is_in("saying")
        )
        if piece.kind is Kind.PLACE:
            # As a mere place, a prefecture is written without its 県.
            governs = predicate and predicate.particle == "を" and not predicate.is_in("official")
            is_named_in_full = is_prefecture(piece.text) and is_prefecture(piece.text[:-1]) and following is self.main
            is_government = piece.before_comma and piece.text.endswith(("県", "市", "都", "府", "区", "町"))
            is_government |= bool(governs and is_named_in_full)
            return is_government or (is_country(piece.text) and is_deliberate)
        last = piece.tokens[-1]
        is_name = (
            piece.kind is Kind.NOUN and (last.is_a("名詞-固有名詞") or not last.known) and not last.is_a("名詞-数")
        )
        return is_name and not piece.is_setting and bool(predicate and predicate.rest)

    def _take_actor(self, piece: Piece, previous: Piece | None) -> None:
        # 日銀 植田総裁 is one speaker. Two people, or two firms, in a row are not.
        if self.actor:
            is_member = previous and self.actor.endswith(previous.text) and not is_person(self.actor)
            if not is_member or not (is_person(piece.text) or is_country(self.actor)):
                raise UnclearError
        self.actor += f"の{piece.text}" if self.actor else piece.text

    def _can_be_topic(self, piece: Piece) -> bool:
        predicate, tokens = piece.predicate, piece.tokens
        states = "」と" in piece.text or (predicate and (predicate.finite or predicate.shape is Shape.STATE))
        if not piece.is_noun_phrase or states or len(piece.text) > _LONGEST_TOPIC or piece.is_jumbled:
            return False
        # After an actor, a bare name is more likely that actor's own.
        if self.actor and piece.tokens[-1].is_a("名詞-固有名詞") and is_person(self.actor):
            return False
        if self.topic or piece.kind is Kind.PLACE or (_is_outcome(piece) and any(t.is_a("名詞-数") for t in tokens)):
            return False
        is_figure = any(token.is_a("名詞-数") for token in tokens[-2:]) and not piece.text.endswith(("号", "号機"))
        is_verdict = len(tokens) > 1 and piece.text.endswith("」") and tokens[-2].is_a("名詞-サ変", "助詞")
        return piece.is_setting or not (is_figure or is_verdict)

    def _take_topic(self, piece: Piece) -> None:
        if piece.is_setting and len(self.settings) < _MAX_SETTINGS:
            self.settings.append(piece.text)
        else:
            self.topic = piece

    def take_later(self, later: Sequence[Piece]) -> None:
        """Moves a trailing place, source, cause or setting to the front, and leaves out the rest."""
        places = []
        for index, piece in enumerate(later):
            is_last = all(other.kind is Kind.PLACE for other in later[index + 1 :])
            if is_last and piece.kind is Kind.PLACE:
                places.append(piece.text)
            elif piece.kind is Kind.ACTOR and (has_title(piece.text) or is_body(piece.text)):
                if is_last or all(other.kind is Kind.ADJUNCT for other in later[index + 1 :]):
                    self._take_signature(piece, later[:index])
            elif piece.kind is Kind.SOURCE and index == 0:
                self.source = piece.text
            elif source := _source_of(piece):
                self.source = source
            elif piece.corrects or (not self.sequel and index < 2 and _is_outcome(piece)):
                if self.sequel and self.sequel.corrects:
                    raise UnclearError
                self.sequel = piece
            elif piece.kind is Kind.QUOTATION and index == 0 and (takes_quotation(self.main) or _rates(self.main)):
                self.quotation = piece.text
            elif is_last and piece.kind is Kind.NOUN and piece.is_setting and not self.settings:
                self.settings.append(piece.text)
            elif (
                is_last and index < 2 and piece.kind is Kind.ADJUNCT and piece.text.endswith(words("headlines.causes"))
            ):
                self.adjuncts += [piece.text] * all(other.kind is Kind.ACTOR for other in later[:index])
        is_placed = self.places or self.actor or self.settings or self.topic or any(p in self.main.text for p in places)
        if not is_placed:
            self.places = sorted(places, key=lambda place: not is_prefecture(place))

    def _take_signature(self, piece: Piece, between: Sequence[Piece]) -> None:
        """A name at the end did the deed if nobody else did. Otherwise it is the source."""
        if self.actor or any(other.kind is Kind.QUOTATION for other in between):
            return
        is_doubt = self.main.predicate and self.main.predicate.mode is Mode.GUESS
        if wants_actor(self.main) and not is_doubt:
            self.actor = piece.text
        elif not any(other.predicate and other.predicate.particle == "を" for other in between):
            self.source = piece.text

    def lead_in(self, clause: Clause) -> str:
        """What is said before the clause."""
        topic = None if clause.used_topic else self.topic
        source = f"{self.source}によると、" if self.source else ""
        words_ = "" if topic else source
        if self.places:
            owns_clause = not self.adjuncts and (clause.used_actor or _starts_with_spot(clause.text))
            is_owner = self.settings or self.topic or owns_clause
            words_ += "の".join(self.places) + ("の" if is_owner else "では、" if "で" in clause.text else "で、")
        if self.actor and not clause.used_actor:
            words_ += self._idle_actor(clause)
        if self.settings:
            words_ += "の".join(self.settings) + "で、"
        if topic:
            words_ += topic.text + _topic_particle(topic, self.main) + source
        return words_ + "".join(f"{adjunct}、" for adjunct in self.adjuncts)

    def _idle_actor(self, clause: Clause) -> str:
        """A name before a clause that has a subject of its own."""
        if self.topic or self.settings or (is_person(self.actor) and not clause.text.endswith("位になった")):
            raise UnclearError
        if is_person(self.actor) and "が" in self.main.text:
            raise UnclearError
        if is_person(clause.text.partition("が")[0]):
            return f"{self.actor}の"
        if _is_about_figures(self.main) and "は" not in clause.text:
            return f"{self.actor}は、"
        return self.actor + (link_to(self.actor) if "で" in "".join([clause.text, *self.adjuncts]) else "で、")


def wants_actor(main: Piece) -> bool:
    predicate = main.predicate
    if predicate is None:
        return True
    if any(token.is_particle("が") for token in predicate.rest) and not main.has("を"):
        return False
    if predicate.shape is Shape.VERB:
        return predicate.particle != "が" or not predicate.rest or not predicate.rest[-1].is_nominal
    return predicate.shape is Shape.OUTLOOK or (predicate.shape is Shape.LIGHT and predicate.verb is not None)


def takes_quotation(piece: Piece) -> bool:
    """A verb of saying with nothing said."""
    predicate = piece.predicate
    if not predicate or not predicate.is_in("saying") or predicate.mode is Mode.APPEAL or piece.has("を"):
        return False
    rest = predicate.rest
    return (
        not rest
        or not rest[-1].is_nominal
        or is_actor(spell(rest))
        or rest[-1].text in word_set("predicates.kinds.manners")
    )


def _rates(piece: Piece) -> bool:
    return bool(piece.predicate and piece.predicate.is_in("rating"))


def _as_adjunct(piece: Piece) -> str | None:
    if piece.text.endswith(words("headlines.charges")):
        return f"{piece.text}で"
    if re.fullmatch(r"(\d+[年月日])+", piece.text) or piece.text.endswith("ぶり"):
        return f"{piece.text}に"
    if piece.predicate and piece.predicate.mode is Mode.PLAN and piece.predicate.is_in("purposes"):
        return f"{piece.text[:-1]}に向けて"
    is_adjunct = (
        piece.kind is Kind.ADJUNCT and not piece.text.endswith(("を", "が", "間")) and not piece.has("が", "は")
    )
    return piece.text if is_adjunct else None


def _source_of(piece: Piece) -> str:
    """米軍発表, 英紙が報道: who the rest comes from."""
    for word in words("predicates.kinds.reporting"):
        name = piece.text.removesuffix(word).rstrip("がの")
        if (
            piece.text.endswith(word)
            and name
            and (is_body(name) or is_country(name))
            and not piece.has("を", "に", "で")
        ):
            return name if word == "確認" else f"{name}の{word}"
    return ""


def _is_outcome(piece: Piece) -> bool:
    predicate = piece.predicate
    if predicate is None or predicate.mode not in (Mode.FACT, Mode.GUESS):
        return False
    return predicate.is_in("outcomes") or (predicate.word == "amount" and piece.text.startswith("死者"))


def _is_about_figures(main: Piece) -> bool:
    predicate = main.predicate
    return bool(predicate and (predicate.shape in (Shape.STATE, Shape.OUTLOOK) or predicate.is_in("changes")))


def _starts_with_spot(text: str) -> bool:
    """住宅で火事: the town owns the spot, as in 北見の住宅で."""
    match = re.match(r"[^ぁ-ん、「\d]{1,8}(?=[でに])", text)
    return bool(match and match[0].endswith(words("headlines.spots")))


def _topic_particle(topic: Piece, main: Piece) -> str:
    is_act = topic.predicate and topic.predicate.shape is Shape.VERB
    if topic.predicate and is_act and topic.predicate.particle == "が":
        return "で、"
    is_talk = main.predicate and any(map(main.predicate.is_in, ("saying", "deliberating")))
    if is_talk and is_act:
        return "をめぐって、"
    if _is_about_figures(main) and not topic.predicate and not re.search("[はもが]", main.text):
        return "は、"
    return "について、" if topic.text.endswith(words("headlines.issues")) else link_to(topic.text)
