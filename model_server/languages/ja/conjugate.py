"""Plain forms of a verb."""

from dataclasses import dataclass
from typing import Self

from model_server.languages.ja.tokens import Token, tokenize

# Ending: the vowel rows a and i, and the past.
_GODAN = {
    "う": ("わ", "い", "った"),
    "く": ("か", "き", "いた"),
    "ぐ": ("が", "ぎ", "いだ"),
    "す": ("さ", "し", "した"),
    "つ": ("た", "ち", "った"),
    "ぬ": ("な", "に", "んだ"),
    "ぶ": ("ば", "び", "んだ"),
    "む": ("ま", "み", "んだ"),
    "る": ("ら", "り", "った"),
}
_IRREGULAR_PAST = {"行く": "行った", "いく": "いった", "ゆく": "いった", "逝く": "逝った", "問う": "問うた"}


@dataclass(frozen=True)
class Verb:
    """`plain` may be a whole phrase, such as けがをする."""

    plain: str
    conjugation: str

    @classmethod
    def of(cls, token: Token) -> Self:
        return cls(token.lemma, token.conjugation)

    @classmethod
    def parse(cls, phrase: str) -> Self:
        return cls(phrase, "サ変" if phrase.endswith("する") else tokenize(phrase)[-1].conjugation)

    def _stems(self) -> tuple[str, str, str]:
        """What comes before ない, the continuative, and the past."""
        if self.conjugation.startswith("五段"):
            stem = self.plain[:-1]
            a, i, past = _GODAN[self.plain[-1]]
            return stem + a, stem + i, _IRREGULAR_PAST.get(self.plain, stem + past)
        if self.conjugation.startswith("サ変"):
            stem = self.plain[:-2] + ("じ" if self.plain.endswith("ずる") else "し")
        elif self.conjugation.startswith("カ変") and self.plain.endswith("くる"):
            return self.plain[:-2] + "こ", self.plain[:-2] + "き", self.plain[:-2] + "きた"
        else:
            stem = self.plain[:-1]
        return stem, stem, stem + "た"

    @property
    def past(self) -> str:
        return self._stems()[2]

    @property
    def te(self) -> str:
        return self.past[:-1] + ("で" if self.past.endswith("だ") else "て")

    @property
    def negative(self) -> str:
        is_aru = self.plain == "ある" or self.plain.endswith(("がある", "もある", "はある"))
        return self.plain[:-2] + "ない" if is_aru else self._stems()[0] + "ない"

    @property
    def negative_past(self) -> str:
        return self.negative[:-1] + "かった"

    @property
    def passive(self) -> "Verb":
        if self.conjugation.startswith("サ変") and self.plain.endswith("する"):
            return Verb(self.plain[:-2] + "される", "一段")
        return Verb(self._stems()[0] + ("れる" if self.conjugation.startswith("五段") else "られる"), "一段")

    @property
    def ongoing(self) -> "Verb":
        return Verb(self.te + "いる", "一段")
