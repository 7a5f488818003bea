"""Speed, as a ratio within one run."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from typing import TypeVar

import numpy as np
import pyopenjtalk

from model_server.conversations import DEADLINE_SECONDS
from model_server.errors import KikkakeError
from model_server.news.story import Story
from model_server.replies.answers import usual_answers
from model_server.replies.replier import Topic
from model_server.speech.voice import Line
from model_server.talk.composer import Opener
from model_server.training.rows import Figures, percent
from model_server.wiring.speaker import Speaker

Result = TypeVar("Result")

_UTTERANCES_A_STORY = 3
# What a worker does all day, in a process of its own.
_WORK = """
from itertools import cycle
from model_server.languages.reading import sample_stories
from model_server.cli.common import load_parts
from model_server.training.bench import prepare
speaker = load_parts().speakers["ja"]
for story in cycle(sample_stories("ja")):
    prepare(speaker, story)
    print(flush=True)
"""


def bench(speaker: Speaker, stories: Sequence[Story]) -> Figures:
    """The first story that is told warms everything up, and does not count."""
    timed = [(*_timed(partial(prepare, speaker, story)), story) for story in stories]
    told = [(seconds, opener, story) for seconds, opener, story in timed if opener][1:]
    if not told:
        raise KikkakeError("the benchmark needs at least two stories that can be told")
    ours, bare = (
        [one[0] for one in told],
        [_timed(partial(pyopenjtalk.tts, "".join(_texts(one[1]))))[0] for one in told],
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    topics = [Topic(story, opener.mood.tone, opener.summary.text) for _, opener, story in told]
    figures = {
        "stories": len(told),
        "writers": [writer.name for writer in speaker.composer.writers],
        "story to MP3, median seconds": round(statistics.median(ours), 2),
        "bare pyopenjtalk.tts, median seconds": round(statistics.median(bare), 2),
        "ratio of the totals": round(sum(ours) / sum(bare), 2),
        "peak memory, GB": round(peak / 1e9, 2),
        "replies": _reply_figures(speaker, topics, statistics.median(bare), first=0),
    }
    with _busy_worker():
        return figures | {"replies, worker busy": _reply_figures(speaker, topics, statistics.median(bare), first=1)}


def prepare(speaker: Speaker, story: Story) -> Opener | None:
    opener = speaker.composer.compose(story)
    if not isinstance(opener, Opener):
        return None
    speaker.voices.record([Line(text, opener.mood.tone) for text in _texts(opener)])
    return opener


def _texts(opener: Opener) -> list[str]:
    return [opener.summary.text, *(remark.text for remark in opener.remarks[:1])]


def _timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def _reply_figures(speaker: Speaker, topics: Sequence[Topic], bare: float, first: int) -> Figures:
    """Every reply is voiced anew, except the answers that a worker voices ahead."""
    replier, language = speaker.replier, speaker.known.language
    # Joined, they are new to the encoder, as a listener's words are.
    chat = cycle(f"{one.said[0]}、{one.said[1]}" for one in replier.ensemble.exchanges[first * 300 :: 41])
    questions = cycle(language.lexicon.words("questions.usual"))

    def reply(topic: Topic, utterance: str, ahead: list[str]) -> None:
        if (answer := replier.reply(topic, utterance)).text not in ahead:
            speaker.voices.record([Line(answer.text, topic.tone, answer.emotion)])

    reply(topics[0], next(chat), [])
    seconds = [
        _timed(partial(reply, topic, utterance, usual_answers(language, topic.story, topic.summary)))[0]
        for topic in topics
        for utterance in (next(questions), *(next(chat) for _ in range(_UTTERANCES_A_STORY)))
    ]
    return {
        "replies": len(seconds),
        "95th percentile, in bare openers": round(float(np.percentile(seconds, 95)) / bare, 2),
        "past the deadline %": percent(sum(one > DEADLINE_SECONDS for one in seconds), len(seconds)),
    }


@contextmanager
def _busy_worker() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-P", "-c", _WORK], stdout=subprocess.PIPE) as worker:
        try:
            if not (worker.stdout and worker.stdout.readline()):
                raise KikkakeError("the benchmark's worker did not start")
            yield
        finally:
            worker.kill()
