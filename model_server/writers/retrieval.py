"""Remarks from the corpus: those whose presuppositions hold, ranked by how near their story is to this one."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from model_server.languages.corpus import Example, Kind, load_kinds
from model_server.languages.protocol import Language
from model_server.news.story import Story
from model_server.vocabulary import CHEERFUL, Mood, Remark, StockRemark, Tone
from model_server.writers.sif import Sif

_NEIGHBOURS = 600
# A shared word in a story less alike than this is a coincidence.
_MIN_COSINE = 0.3
_MIN_SCORE = 0.92
# A remark for a kind of event has no story, and counts as one this near.
_KIND_NEARNESS = 0.74
# The tones of corpus stories that may lend a remark.
_NEAR_TONES = {
    Tone.GRAVE: {Tone.GRAVE},
    Tone.BAD: {Tone.BAD, Tone.CONTESTED},
    Tone.CONTESTED: {Tone.CONTESTED, Tone.NEUTRAL},
    Tone.NEUTRAL: {Tone.NEUTRAL, Tone.CONTESTED, Tone.GLAD},
    Tone.GLAD: {Tone.GLAD, Tone.NEUTRAL},
}


class RetrievalWriter:
    name = "retrieval"

    def __init__(self, language: Language, corpus: Sequence[Example], sif: Sif) -> None:
        self._language = language
        self._corpus = corpus
        self._sif = sif
        # A remark's source is the position of its story, or its kind.
        self._by_word: dict[str, list[tuple[int | Kind, StockRemark]]] = defaultdict(list)
        sources: list[tuple[int | Kind, Example | Kind]] = [
            *enumerate(corpus),
            *((k, k) for k in load_kinds(language.code)),
        ]
        for source, holder in sources:
            for remark in holder.remarks:
                for word in remark.needs[0]:
                    self._by_word[word].append((source, remark))
        self._stories_with = Counter(word for example in corpus for word in language.text.terms(example.title))

    def summaries(self, story: Story, mood: Mood) -> Iterator[str]:
        yield from ()

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        fitting = self.fitting(story, mood, summary)
        general = sorted(self._language.general_remarks(mood, self.name), key=lambda remark: _chance(story, remark))
        # A fresh remark that would suit many stories beats an apt one that was just said.
        yield from sorted([*fitting, *general], key=lambda remark: remark.text in recent)

    def fitting(self, story: Story, mood: Mood, summary: str) -> list[Remark]:
        scored = sorted(self._scored(story, mood, summary), key=lambda pair: (-pair[0], _chance(story, pair[1])))
        return [remark for score, remark in scored if score >= _MIN_SCORE]

    def _scored(self, story: Story, mood: Mood, summary: str) -> Iterator[tuple[float, Remark]]:
        grounds = self._language.grounds(story, summary)
        told = f"{story.title}\n{summary}"
        cosines, gist = self._sif.nearest(told, _NEIGHBOURS), self._sif.embed(told)
        for source, stock in dict.fromkeys(pair for word in grounds.heard for pair in self._by_word.get(word, ())):
            nearness = self._nearness(source, mood, cosines)
            if nearness is None or (matches := grounds.matches(stock)) is None:
                continue
            text = grounds.fill(stock, matches)
            score = (
                nearness
                # Of several words that match, the remark should be about the one that the story is about.
                + 0.45 * float(self._sif.embed(text) @ gist)
                + 0.04 * max(self._rarity(grounds.heard[word]) for word in matches)
                + 0.08 * (len(matches) > 1)
                + 0.06 * max(grounds.salience[word] for word in matches)
                + 0.10 * any(grounds.heard[word] in story.title.lower() for word in matches)
                + 0.25 * (stock.emotion in CHEERFUL)
            )
            yield score, Remark(text, stock.act, stock.emotion, self.name)

    def _nearness(self, source: int | Kind, mood: Mood, cosines: dict[int, float]) -> float | None:
        """None if the source is too unlike this story to lend it a remark."""
        tones = _NEAR_TONES[mood.tone]
        if isinstance(source, Kind):
            if source.tones.isdisjoint(tones) or (source.topics and mood.topic not in source.topics):
                return None
            return _KIND_NEARNESS - 0.12 * (mood.tone not in source.tones)
        example, cosine = self._corpus[source], cosines.get(source, 0.0)
        if cosine < _MIN_COSINE or example.tone not in tones:
            return None
        return cosine + 0.1 * (example.tone is mood.tone) + 0.1 * (example.topic == mood.topic)

    def _rarity(self, word: str) -> float:
        return math.log(len(self._corpus) / (self._stories_with[word] + 5))


def _chance(story: Story, remark: Remark) -> int:
    return zlib.crc32((story.title + remark.text).encode())
