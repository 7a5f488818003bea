"""Open JTalk with the HTS voice "Mei"."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyopenjtalk

from model_server.speech.mastering import Samples
from model_server.speech.voice import MANNERS, Line
from model_server.vocabulary import Tone

_FULL_SCALE = 32768


class OpenJTalk:
    name = "mei"

    def __init__(self, respell: Callable[[str], str]) -> None:
        self._respell = respell

    def speak(self, line: Line) -> Samples:
        return _synthesize(self._respell(line.text), line.tone)

    def kana(self, text: str) -> str:
        nodes = pyopenjtalk.run_frontend(self._respell(text))
        # The apostrophe marks a devoiced vowel.
        return "".join(node["pron"] for node in nodes).replace("’", "")


# One summary is voiced with several remarks in a row.
@lru_cache(maxsize=8)
def _synthesize(text: str, tone: Tone) -> Samples:
    speed, semitones = MANNERS[tone]
    samples, _ = pyopenjtalk.tts(text, speed=speed, half_tone=semitones)
    return np.asarray(samples, dtype=np.float64) / _FULL_SCALE
