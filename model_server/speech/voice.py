"""A language's voices, in the order in which they are tried."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from model_server.errors import KikkakeError
from model_server.speech import ALEXA
from model_server.speech.mastering import SSML, Format, Samples, to_mp3
from model_server.vocabulary import Emotion, Tone

RATE = 48_000
# Speed, and pitch in semitones.
MANNERS = {
    Tone.GRAVE: (0.92, -2.0),
    Tone.BAD: (0.97, -1.0),
    Tone.CONTESTED: (1.0, -0.5),
    Tone.NEUTRAL: (1.0, 0.0),
    Tone.GLAD: (1.06, 1.0),
}
# An engine that is down is left alone for this long, so that each reply does not wait for it again.
REST_SECONDS = 60

log = logging.getLogger(__name__)


class Line(NamedTuple):
    text: str
    tone: Tone = Tone.NEUTRAL
    emotion: Emotion = Emotion.OTHER


class EngineDownError(KikkakeError):
    """The fault is not in the text."""


class Engine(Protocol):
    name: str

    def speak(self, line: Line) -> Samples:
        """At `RATE`, from -1 to 1."""


@dataclass(frozen=True)
class Recording:
    mp3: bytes
    voice: str


class Voices:
    def __init__(self, engines: Sequence[Engine], *, is_alexa: bool = False) -> None:
        """With `is_alexa`, the engines serve only where there is no Alexa, as in a podcast."""
        self.engines = engines
        self.wanted = ALEXA if is_alexa or not engines else engines[0].name
        self._resting: dict[str, float] = {}

    def is_resting(self, name: str) -> bool:
        return name in self._resting and time.monotonic() - self._resting[name] < REST_SECONDS

    def for_speaker(self, lines: Sequence[Line]) -> Recording | None:
        """None where Alexa's own voice is to speak, by choice or because all others failed."""
        try:
            return None if self.wanted == ALEXA else self.record(lines)
        except KikkakeError:
            return None

    def record(self, lines: Sequence[Line], form: Format = SSML, at_least_seconds: float = 0) -> Recording:
        fault = KikkakeError("only Alexa's own voice speaks this language; for an MP3, set KIKKAKE_VOICE=piper")
        for engine in (engine for engine in self.engines if not self.is_resting(engine.name)):
            try:
                return Recording(render(engine, lines, form, at_least_seconds), engine.name)
            except KikkakeError as error:
                log.warning("The voice %s failed: %s", engine.name, fault := error)
                if isinstance(error, EngineDownError):
                    self._resting[engine.name] = time.monotonic()
        raise fault


def render(engine: Engine, lines: Sequence[Line], form: Format, at_least_seconds: float) -> bytes:
    parts = [engine.speak(line) for line in lines if line.text]
    if not all(np.any(part) for part in parts):
        raise KikkakeError("the voice found nothing to pronounce")
    audio = np.concatenate(parts)
    return to_mp3(np.pad(audio, (0, max(0, int(at_least_seconds * RATE) - len(audio)))), RATE, form)
