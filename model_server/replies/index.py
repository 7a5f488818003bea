"""The paper's quick choice of candidates."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

CANDIDATES = 1000


class InvertedIndex:
    def __init__(self, conversations: Mapping[int, Collection[str]]) -> None:
        """Takes the words of each conversation, from both its post and its reply."""
        self._size = len(conversations)
        self._holding: dict[str, list[int]] = defaultdict(list)
        for number, words in conversations.items():
            for word in set(words):
                self._holding[word].append(number)

    def candidates(self, words: Iterable[str], most: int = CANDIDATES) -> list[int]:
        """Those of the rarest word first."""
        lists = sorted((self._holding[word] for word in dict.fromkeys(words) if word in self._holding), key=len)
        found: dict[int, None] = {}
        for numbers in lists:
            found |= dict.fromkeys(numbers)
            if len(found) >= most:
                break
        return list(found)[:most]

    def rarity(self, word: str) -> float:
        return math.log((1 + self._size) / (1 + len(self._holding.get(word, ()))))
