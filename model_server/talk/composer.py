"""Story -> Opener: asks the writers in turn and keeps what the guard passes."""

import logging
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from model_server.languages.ja.alerts import stamp
from model_server.languages.ja.days import settle_days
from model_server.languages.ja.guard import remark_fault, summary_fault
from model_server.languages.ja.meaning.content import Similarity
from model_server.languages.ja.names import places_in
from model_server.news.story import Story
from model_server.talk.ranker import Ranker
from model_server.talk.tone import EMOTIONS, ToneJudge
from model_server.vocabulary import Alert, Flag, Mood, Remark, Summary
from model_server.writers.protocol import Writer

RECENT_REMARKS = 500
REMARKS_KEPT = 3
# These draw on the corpus, so one ranker can judge between them.
_RIVALS = ("neural", "retrieval")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Opener:
    mood: Mood
    summary: Summary
    # Best first. A warning has none.
    remarks: tuple[Remark, ...]


@dataclass(frozen=True)
class Skipped:
    reason: str
    mood: Mood | None = None


@dataclass(frozen=True)
class Composer:
    judge: ToneJudge
    writers: Sequence[Writer]
    similarity: Similarity
    tell_sensitive: bool = False
    ranker: Ranker | None = None

    def compose(self, story: Story, recent: Collection[str] = (), remarks: int = REMARKS_KEPT) -> Opener | Skipped:
        """`recent` holds remarks that were used lately, and are avoided."""
        try:
            return self._compose(story, recent, remarks)
        except Exception as error:  # One story must not stop the rest.
            log.exception("Could not retell %r", story.title)
            return Skipped(f"it could not be retold: {error}")

    def _compose(self, story: Story, recent: Collection[str], remarks: int) -> Opener | Skipped:
        if story.problem:
            return Skipped(story.problem)
        if not any("ぁ" <= character <= "鿿" for character in story.title):
            return Skipped("it is not in Japanese")
        mood = self.judge.judge(story)
        if mood.flag is Flag.NOT_NEWS:
            return Skipped("it is not a news report", mood)
        if mood.flag is Flag.SENSITIVE and not self.tell_sensitive:
            return Skipped("it is a sensitive story", mood)
        summary = self.summarise(story, mood)
        if isinstance(summary, Skipped):
            return summary
        if mood.alert:
            return Opener(mood, Summary(stamp(summary.text, story.published), summary.by), ())
        return Opener(mood, summary, tuple(islice(self.remarks(story, mood, summary.text, set(recent)), remarks)))

    def compose_all(self, stories: Iterable[Story]) -> Iterator[tuple[Story, Opener | Skipped]]:
        """As one listener would hear them: each with one remark, which is not a recent one."""
        recent: deque[str] = deque(maxlen=RECENT_REMARKS)
        for story in stories:
            result = self.compose(story, recent, remarks=1)
            if isinstance(result, Opener):
                recent.extend(remark.text for remark in result.remarks)
            yield story, result

    def summarise(self, story: Story, mood: Mood) -> Summary | Skipped:
        fault = "no writer could retell it"
        for writer in self.writers:
            for proposal in writer.summaries(story, mood):
                text = settle_days(proposal, story.published)
                found = summary_fault(story, text, self.similarity) or _alert_fault(story, mood, text)
                if found is None:
                    return Summary(text, writer.name)
                log.debug("Refused %s from %s: %s", text, writer.name, found)
                fault = f"no true summary could be made: {found}"
        return Skipped(fault, mood)

    def remarks(self, story: Story, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        streams = {writer.name: self._passed(writer, story, mood, summary, recent) for writer in self.writers}
        if self.ranker and "neural" in streams:
            first, *others = (name for name in streams if name in _RIVALS)
            streams[first] = self.ranker.contest(
                [streams[first], *map(streams.pop, others)], story, mood, summary, recent
            )
        offered = set()
        for remark in chain.from_iterable(streams.values()):
            if remark.text not in offered:
                offered.add(remark.text)
                yield remark

    def _passed(
        self, writer: Writer, story: Story, mood: Mood, summary: str, recent: Collection[str]
    ) -> Iterator[Remark]:
        for remark in writer.remarks(story, mood, summary, recent):
            if remark.emotion not in EMOTIONS[mood.tone]:
                continue
            if fault := remark_fault(story, summary, mood.tone, remark.text, self.similarity):
                log.debug("Refused %s from %s: %s", remark.text, writer.name, fault)
            else:
                yield remark


def _alert_fault(story: Story, mood: Mood, summary: str) -> str | None:
    if mood.alert is None:
        return None
    places = places_in(story.title)
    if places and not any(place in summary for place in places):
        return "a warning needs its place"
    return None if ("解除" in summary) or mood.alert is Alert.WARNING else "the lifting is lost"
