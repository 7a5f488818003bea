"""Speed, as a ratio within one run."""

import resource
import statistics
import sys
import time
from collections.abc import Callable, Sequence

import pyopenjtalk

from model_server.errors import KikkakeError
from model_server.news.story import Story
from model_server.speech.voice import Voice
from model_server.talk.composer import Composer, Opener
from model_server.training.rows import Figures


def bench(composer: Composer, voice: Voice, stories: Sequence[Story]) -> Figures:
    """The first story that is told warms everything up, and does not count."""
    timed = [times for story in stories if (times := _time_story(composer, voice, story))][1:]
    if not timed:
        raise KikkakeError("the benchmark needs at least two stories that can be told")
    ours, bare = zip(*timed, strict=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "stories": len(timed),
        "writers": [writer.name for writer in composer.writers],
        "story to MP3, median seconds": round(statistics.median(ours), 2),
        "bare pyopenjtalk.tts, median seconds": round(statistics.median(bare), 2),
        "ratio of the totals": round(sum(ours) / sum(bare), 2),
        "peak memory, GB": round(peak / 1e9, 2),
    }


def _time_story(composer: Composer, voice: Voice, story: Story) -> tuple[float, float] | None:
    start = time.perf_counter()
    opener = composer.compose(story)
    if not isinstance(opener, Opener):
        return None
    texts = [opener.summary.text, *(remark.text for remark in opener.remarks[:1])]
    voice.render([(text, opener.mood.tone) for text in texts])
    return time.perf_counter() - start, _seconds(lambda: pyopenjtalk.tts("".join(texts)))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
