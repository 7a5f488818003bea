"""Ranks remarks by their words alone. It is not told who wrote them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain, islice

from model_server.languages.ja.corpus import Example, StockRemark
from model_server.languages.ja.general_remarks import general_remarks
from model_server.languages.ja.kinds import load_kinds
from model_server.languages.ja.presupposing import Grounds
from model_server.languages.ja.tokens import phrases
from model_server.news.story import Story
from model_server.vocabulary import CHEERFUL, Mood, Remark, Tone
from model_server.writers.retrieval import NEAR_TONES
from model_server.writers.sif import Sif

_PHRASE = 4
_SUPPORT_WEIGHT = 1.5
_CHEER_WEIGHT = 0.3
# Each writer knows something of its own candidates' order.
_PLACE_COST = 0.06
_ENTRIES = 8


class Ranker:
    def __init__(self, corpus: Sequence[Example], sif: Sif) -> None:
        self._sif = sif
        self._by_word: dict[str, list[tuple[frozenset[Tone], StockRemark]]] = defaultdict(list)
        holders = [
            *((frozenset({one.tone}), one.remarks) for one in corpus),
            *((k.tones, k.remarks) for k in load_kinds()),
        ]
        for tones, remarks in holders:
            for remark in remarks:
                for word in remark.needs[0]:
                    self._by_word[word].append((tones, remark))

    def contest(
        self, rivals: Sequence[Iterator[Remark]], story: Story, mood: Mood, summary: str, recent: Collection[str]
    ) -> Iterator[Remark]:
        """The first few remarks of each rival, best first, and then the rest."""
        merit = self._merit(story, mood, summary)
        entries = [(place, remark) for rival in rivals for place, remark in enumerate(islice(rival, _ENTRIES))]
        entries.sort(key=lambda entry: (entry[1].text in recent, _PLACE_COST * entry[0] - merit(entry[1])))
        yield from (remark for _, remark in entries)
        yield from chain.from_iterable(rivals)

    def _merit(self, story: Story, mood: Mood, summary: str) -> Callable[[Remark], float]:
        """A remark is good if it is about the story, and made of phrases that people may say of such a story."""
        grounds, gist = Grounds.of(story, summary), self._sif.embed(f"{story.title}\n{summary}")
        sayable = [remark.text for remark in general_remarks(mood, "")] + [
            grounds.fill(remark, matches)
            for word in grounds.heard
            for tones, remark in self._by_word.get(word, ())
            if not tones.isdisjoint(NEAR_TONES[mood.tone]) and (matches := grounds.matches(remark))
        ]
        supported = {phrase for text in set(sayable) for phrase in phrases(text, _PHRASE)}

        def score(remark: Remark) -> float:
            own = phrases(remark.text, _PHRASE)
            support = len(own & supported) / len(own)
            relevance = float(self._sif.embed(remark.text) @ gist)
            return relevance + _SUPPORT_WEIGHT * support + _CHEER_WEIGHT * (remark.emotion in CHEERFUL)

        return score
