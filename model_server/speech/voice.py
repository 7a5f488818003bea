"""Open JTalk with the HTS voice "Mei"."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pyopenjtalk

from model_server.errors import KikkakeError
from model_server.speech.mastering import SSML, Format, Samples, to_mp3
from model_server.vocabulary import Tone

_RATE = 48_000
_FULL_SCALE = 32768
# Speed, and pitch in semitones: the only controls that this voice has.
MANNERS = {
    Tone.GRAVE: (0.92, -2.0),
    Tone.BAD: (0.97, -1.0),
    Tone.CONTESTED: (1.0, -0.5),
    Tone.NEUTRAL: (1.0, 0.0),
    Tone.GLAD: (1.06, 1.0),
}

Line = tuple[str, Tone]


class Voice:
    def __init__(self, respell: Callable[[str], str]) -> None:
        self._respell = respell

    def render(self, lines: Sequence[Line], form: Format = SSML, at_least_seconds: float = 0) -> bytes:
        parts = [_synthesize(self._respell(text), tone) for text, tone in lines if text]
        audio = np.concatenate(parts)
        return to_mp3(np.pad(audio, (0, max(0, int(at_least_seconds * _RATE) - len(audio)))), _RATE, form)

    def kana(self, text: str) -> str:
        nodes = pyopenjtalk.run_frontend(self._respell(text))
        # The apostrophe marks a devoiced vowel.
        return "".join(node["pron"] for node in nodes).replace("’", "")


# One summary is voiced with several remarks in a row.
@lru_cache(maxsize=8)
def _synthesize(text: str, tone: Tone) -> Samples:
    speed, semitones = MANNERS[tone]
    samples, _ = pyopenjtalk.tts(text, speed=speed, half_tone=semitones)
    if not np.any(samples):
        raise KikkakeError("the voice found nothing to pronounce")
    return np.asarray(samples, dtype=np.float64) / _FULL_SCALE
