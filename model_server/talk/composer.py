"""Story -> Opener: asks the writers in turn and keeps what the guard passes."""

import logging
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from model_server.news.story import Story
from model_server.talk.knowledge import Knowledge
from model_server.talk.ranker import RemarkRanker
from model_server.talk.tone import EMOTIONS
from model_server.vocabulary import Flag, Mood, Remark, Summary
from model_server.writers.protocol import Writer

RECENT_REMARKS = 500
REMARKS_KEPT = 3
SENSITIVE = "it is a sensitive story"
# These draw on the corpus, so one ranker can judge between them.
_RIVALS = ("neural", "retrieval")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Candidate:
    text: str
    by: str
    # Why the guard refused it.
    fault: str | None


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
    known: Knowledge
    writers: Sequence[Writer]
    tell_sensitive: bool = False
    ranker: RemarkRanker | None = None

    def compose(self, story: Story, recent: Collection[str] = (), remarks: int = REMARKS_KEPT) -> Opener | Skipped:
        """`recent` holds remarks that were used lately, and are avoided."""
        return Draft(self, story).finish(recent, remarks)

    def compose_all(self, stories: Iterable[Story]) -> Iterator[tuple[Story, Opener | Skipped]]:
        """As one listener would hear them: each with one remark, which is not a recent one."""
        recent: deque[str] = deque(maxlen=RECENT_REMARKS)
        for story in stories:
            result = self.compose(story, recent, remarks=1)
            if isinstance(result, Opener):
                recent.extend(remark.text for remark in result.remarks)
            yield story, result


@dataclass(frozen=True)
class Draft:
    """The work on one story, with every candidate that was weighed."""

    composer: Composer
    story: Story
    trail: list[Candidate] = field(default_factory=list)

    def finish(self, recent: Collection[str], remarks: int = REMARKS_KEPT) -> Opener | Skipped:
        try:
            return self._finish(recent, remarks)
        except Exception as error:  # One story must not stop the rest.
            log.exception("Could not retell %r", self.story.title)
            return Skipped(f"it could not be retold: {error}")

    def _finish(self, recent: Collection[str], remarks: int) -> Opener | Skipped:
        story, language = self.story, self.composer.known.language
        if story.problem:
            return Skipped(story.problem)
        if not language.text.is_own(story.title):
            return Skipped(f"it is not in {language.name}")
        mood = self.composer.known.judge.judge(story)
        if mood.flag is Flag.NOT_NEWS:
            return Skipped("it is not a news report", mood)
        if mood.flag is Flag.SENSITIVE and not self.composer.tell_sensitive:
            return Skipped(SENSITIVE, mood)
        summary = self.summary(mood)
        if isinstance(summary, Skipped):
            return summary
        if mood.alert:
            return Opener(mood, Summary(language.alerts.stamp(summary.text, story.published), summary.by), ())
        return Opener(mood, summary, tuple(islice(self.remarks(mood, summary.text, set(recent)), remarks)))

    def summary(self, mood: Mood) -> Summary | Skipped:
        story, known, reason = self.story, self.composer.known, "no writer could retell it"
        for writer in self.composer.writers:
            for proposal in writer.summaries(story, mood):
                text = known.language.settle_days(proposal, story.published)
                fault = known.language.guard.summary_fault(story, text, known.similarity)
                if mood.alert and not fault:
                    fault = known.language.alerts.alert_fault(story.title, mood.alert, text)
                self.trail.append(Candidate(text, writer.name, fault))
                if fault is None:
                    return Summary(text, writer.name)
                reason = f"no true summary could be made: {fault}"
        return Skipped(reason, mood)

    def remarks(self, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        streams = {writer.name: self.passed(writer, mood, summary, recent) for writer in self.composer.writers}
        if self.composer.ranker and (rivals := [name for name in streams if name in _RIVALS]):
            entries = [streams[rivals[0]], *map(streams.pop, rivals[1:])]
            streams[rivals[0]] = self.composer.ranker.contest(entries, self.story, mood, summary, recent)
        offered = set()
        for remark in chain.from_iterable(streams.values()):
            if remark.text not in offered:
                offered.add(remark.text)
                yield remark

    def passed(self, writer: Writer, mood: Mood, summary: str, recent: Collection[str]) -> Iterator[Remark]:
        known = self.composer.known
        for remark in writer.remarks(self.story, mood, summary, recent):
            if remark.emotion in EMOTIONS[mood.tone]:
                fault = known.language.guard.remark_fault(self.story, summary, mood.tone, remark.text, known.similarity)
                self.trail.append(Candidate(remark.text, writer.name, fault))
                if fault is None:
                    yield remark
