"""Brings speech to Amazon's loudness and encodes it."""

from dataclasses import dataclass

import lameenc
import numpy as np
import pyloudnorm
import soxr
from numpy.typing import NDArray
from scipy.ndimage import minimum_filter1d, uniform_filter1d

Samples = NDArray[np.float64]

_CEILING = 10 ** (-4 / 20)
_LIMITER_SECONDS = 0.01
_METER_BLOCK_SECONDS = 0.4
# Higher LAME qualities overshoot the true peak on this voice.
_LAME_QUALITY = 7


@dataclass(frozen=True)
class Format:
    rate: int
    kbps: int
    # Before encoding, which below 256 kbps loses about 0.4.
    lufs: float


SSML = Format(rate=24_000, kbps=48, lufs=-13.6)
FLASH_BRIEFING = Format(rate=44_100, kbps=256, lufs=-14.0)
PODCAST = Format(rate=44_100, kbps=128, lufs=-15.6)


def to_mp3(samples: Samples, rate: int, form: Format) -> bytes:
    audio = _level(soxr.resample(samples, rate, form.rate), form)
    encoder = lameenc.Encoder()
    encoder.set_channels(1)
    encoder.set_in_sample_rate(form.rate)
    # Left to itself, LAME may pick another rate and with it MPEG-1, which Alexa refuses in SSML.
    encoder.set_out_sample_rate(form.rate)
    encoder.set_bit_rate(form.kbps)
    encoder.set_quality(_LAME_QUALITY)
    return bytes(encoder.encode((audio * 32767).astype("<i2").tobytes()) + encoder.flush())


def _level(audio: Samples, form: Format) -> Samples:
    audio = np.pad(audio, (0, max(0, int(form.rate * _METER_BLOCK_SECONDS) + 1 - len(audio))))
    meter, gain, limited = pyloudnorm.Meter(form.rate), 1.0, audio
    # Limiting takes loudness away, so the gain is found in a few passes.
    for _ in range(4):
        gain *= 10 ** ((form.lufs - meter.integrated_loudness(limited)) / 20)
        limited = _limit(audio * gain, int(form.rate * _LIMITER_SECONDS))
    return limited


def _limit(audio: Samples, window: int) -> Samples:
    needed = np.minimum(1.0, _CEILING / np.maximum(np.abs(audio), 1e-9))
    smooth = uniform_filter1d(minimum_filter1d(needed, window), window)
    limited: Samples = np.clip(audio * smooth, -_CEILING, _CEILING)
    return limited
