"""Piper, for English. It is under the GPL, so it is installed only on request."""

from functools import cached_property
from typing import Any

import numpy as np
import soxr

from model_server.speech.mastering import Samples
from model_server.speech.voice import MANNERS, RATE, EngineDownError, Line

_REPOSITORY = "rhasspy/piper-voices"
_MODEL = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
_PAUSE_SECONDS = 0.25


class Piper:
    name = "piper"

    @cached_property
    def _voice(self) -> Any:
        from huggingface_hub import hf_hub_download

        try:
            from piper import PiperVoice

            return PiperVoice.load(*(hf_hub_download(_REPOSITORY, name) for name in (_MODEL, f"{_MODEL}.json")))
        except ImportError as error:
            raise EngineDownError("Piper is not installed; run `pip install piper-tts`") from error
        except OSError as error:
            raise EngineDownError(f"cannot download {_REPOSITORY}: {str(error).splitlines()[0]}") from error

    def speak(self, line: Line) -> Samples:
        voice = self._voice
        from piper import SynthesisConfig

        rate = voice.config.sample_rate
        chunks = voice.synthesize(line.text, SynthesisConfig(length_scale=1 / MANNERS[line.tone][0]))
        parts = [np.pad(chunk.audio_float_array, (0, int(rate * _PAUSE_SECONDS))) for chunk in chunks]
        resampled: Samples = soxr.resample(np.concatenate([np.zeros(1), *parts]), rate, RATE)
        return resampled
