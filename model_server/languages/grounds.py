"""Whether a story says what a stock remark takes for granted."""

import re
from dataclasses import dataclass

from model_server.vocabulary import StockRemark


@dataclass(frozen=True)
class Grounds:
    """What a remark can lean on."""

    # Each word that the listener has just heard, or its class, with the word as it may fill a slot.
    heard: dict[str, str]
    # How near each word stands to the news of the summary, from 0 to 1.
    salience: dict[str, float]
    # Every word of the story, heard or not.
    written: frozenset[str]
    when: str

    def matches(self, remark: StockRemark) -> list[str] | None:
        """The word that meets each of the remark's needs, or None if it does not fit."""
        found = [next((word for word in group if word in self.heard), None) for group in remark.needs]
        if None in found or remark.when not in (None, self.when) or self.written.intersection(remark.unless):
            return None
        return [word for word in found if word]

    def fill(self, remark: StockRemark, matches: list[str]) -> str:
        return re.sub(r"\{(\d)\}", lambda slot: self.heard[matches[int(slot[1]) - 1]], remark.text)
