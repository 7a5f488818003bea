"""What the pieces around a headline's main clause are to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from model_server.languages.ja.headline.arguments import UnclearError
from model_server.languages.ja.headline.clause import Clause
from model_server.languages.ja.headline.pieces import Kind, Piece
from model_server.languages.ja.headline.predicate import Mode, Shape
from model_server.languages.ja.headline.quotations import is_statement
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
            elif piece.kind is Kind.ACTOR or self._acts(piece, following):
                self._take_actor(piece, earlier[index - 1] if index else None)
            elif piece.kind is Kind.PLACE and not self.actor and not self.topic:
                self.places.append(piece.text)
            elif piece.kind is Kind.QUOTATION and (is_statement(piece.text) or takes_quotation(self.main)):
                self.quotation = piece.text
            elif adjunct := _as_adjunct(piece):
                self.adjuncts.append(adjunct)
            else:
                self._take_topic(piece)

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
            is_government = piece.before_comma and piece.text.endswith(("県", "市", "都", "府", "区", "町"))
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

    def _take_topic(self, piece: Piece) -> None:
        predicate = piece.predicate
        is_figure = any(token.is_a("名詞-数") for token in piece.tokens[-2:]) and not piece.text.endswith(
            ("号", "号機")
        )
        is_name = piece.is_noun_phrase and not (predicate and (predicate.finite or predicate.shape is Shape.STATE))
        if not is_name or len(piece.text) > _LONGEST_TOPIC or self.topic or piece.kind is Kind.PLACE:
            raise UnclearError
        if piece.is_setting and len(self.settings) < _MAX_SETTINGS:
            self.settings.append(piece.text)
        elif is_figure or (
            len(piece.tokens) > 1 and piece.text.endswith("」") and piece.tokens[-2].is_a("名詞-サ変", "助詞")
        ):
            raise UnclearError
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
            elif source := _source_of(piece):
                self.source = source
            elif piece.corrects or (not self.sequel and index < 2 and _is_outcome(piece)):
                if self.sequel and self.sequel.corrects:
                    raise UnclearError
                self.sequel = piece
            elif piece.kind is Kind.QUOTATION and index == 0 and takes_quotation(self.main):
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
        words_ = f"{self.source}によると、" if self.source else ""
        if self.places:
            is_owner = (
                self.settings
                or self.topic
                or (clause.used_actor and not self.adjuncts)
                or _starts_with_spot(clause.text)
            )
            words_ += "の".join(self.places) + ("の" if is_owner else "では、" if "で" in clause.text else "で、")
        if self.actor and not clause.used_actor:
            words_ += self._idle_actor(clause)
        if self.settings:
            words_ += "の".join(self.settings) + "で、"
        if topic:
            words_ += topic.text + _topic_particle(topic, self.main)
        return words_ + "".join(f"{adjunct}、" for adjunct in self.adjuncts)

    def _idle_actor(self, clause: Clause) -> str:
        """A name before a clause that has a subject of its own."""
        if self.topic or self.settings or (is_person(self.actor) and not _is_about_figures(self.main)):
            raise UnclearError
        if is_person(clause.text.partition("が")[0]):
            return f"{self.actor}の"
        return self.actor + ("は、" if _is_about_figures(self.main) else "で、")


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


def _as_adjunct(piece: Piece) -> str | None:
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
    return bool(
        piece.predicate and piece.predicate.is_in("outcomes") and piece.predicate.mode in (Mode.FACT, Mode.GUESS)
    )


def _is_about_figures(main: Piece) -> bool:
    predicate = main.predicate
    return bool(predicate and (predicate.shape in (Shape.STATE, Shape.OUTLOOK) or predicate.is_in("changes")))


def _starts_with_spot(text: str) -> bool:
    """住宅で火事: the town owns the spot, as in 北見の住宅で."""
    match = re.match(r"[^ぁ-ん、「\d]{1,8}(?=[でに])", text)
    return bool(match and match[0].endswith(words("headlines.spots")))


def _topic_particle(topic: Piece, main: Piece) -> str:
    if topic.predicate and topic.predicate.shape is Shape.VERB:
        return "で、" if topic.predicate.particle == "が" else "をめぐって、"
    return "は、" if _is_about_figures(main) and not topic.predicate else "について、"
