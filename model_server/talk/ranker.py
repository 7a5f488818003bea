"""Ranks remarks by their words alone. It is not told who wrote them."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

from model_server.news.story import Story
from model_server.talk import linear
from model_server.talk.knowledge import Knowledge
from model_server.vocabulary import CHEERFUL, Mood, Remark
from model_server.writers.retrieval import RetrievalWriter

_PHRASE = 4
_ENTRIES = 6
_CHEER = 0.6

Entry = tuple[int, Remark]


class RemarkRanker:
    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._corpus = RetrievalWriter(known.language, known.corpus, known.sif)

    def contest(
        self, rivals: Sequence[Iterator[Remark]], story: Story, mood: Mood, summary: str, recent: Collection[str]
    ) -> Iterator[Remark]:
        """The first few remarks of each rival, best first, and then the rest."""
        entries = [entry for rival in rivals for entry in enumerate(islice(rival, _ENTRIES))]
        weights, rows = linear.shipped_weights("remark"), self.features(entries, story, mood, summary)

        def rank(remark: Remark, row: linear.Features) -> tuple[bool, bool, float]:
            # Good news should be met with pleasure, whatever the judgements prefer.
            score = linear.score(weights, row) + _CHEER * (remark.emotion in CHEERFUL)
            # Repeating oneself is better than a remark that the story may not bear out.
            return not row["sayable"], remark.text in recent, -score

        ranks = [rank(remark, row) for (_, remark), row in zip(entries, rows, strict=True)]
        yield from (entries[index][1] for index in sorted(range(len(entries)), key=ranks.__getitem__))
        yield from chain.from_iterable(rivals)

    def features(self, entries: Sequence[Entry], story: Story, mood: Mood, summary: str) -> list[linear.Features]:
        """An entry's place is its writer's own opinion of it."""
        sif, told = self._known.sif, f"{story.title}\n{summary}"
        general = {remark.text for remark in self._known.language.general_remarks(mood, "")}
        # All that the corpus would allow after such a story.
        sayable = general | {remark.text for remark in self._corpus.fitting(story, mood, summary)}
        supported, gist = {phrase for text in sayable for phrase in self._phrases(text)}, sif.embed(told)
        rows: list[linear.Features] = []
        for place, remark in entries:
            own = self._phrases(remark.text)
            rows.append(
                {
                    "place": place,
                    "support": len(own & supported) / len(own),
                    "sayable": remark.text in sayable,
                    "general": remark.text in general,
                    "sif": float(sif.embed(remark.text) @ gist),
                    "length": len(own),
                }
            )
        return rows

    def _phrases(self, text: str) -> set[tuple[str, ...]]:
        words = ("^",) * (_PHRASE - 1) + self._known.language.text.words_of(text)
        return {words[index : index + _PHRASE] for index in range(len(words) - _PHRASE + 1)}
