"""A VOICEVOX-compatible engine, reached over HTTP."""

import io
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import httpx
import soxr
from scipy.io import wavfile

from model_server.errors import KikkakeError
from model_server.speech import VOICEVOX
from model_server.speech.mastering import Samples
from model_server.speech.voice import MANNERS, RATE, EngineDownError, Line
from model_server.vocabulary import Emotion, Tone

_SECONDS = 60
_PLAIN = ("ノーマル", "ふつう")
_BRIGHT = ("喜び", "うれしい", "たのしい", "上機嫌", "元気")
# Style names differ from character to character. The first that the character has is used.
_STYLES = {
    Emotion.LIKE: ("あまあま", *_BRIGHT),
    Emotion.HAPPINESS: _BRIGHT,
    Emotion.SADNESS: ("悲しみ", "かなしみ", "かなしい", "しっとり", "落ち着き"),
    Emotion.ANGER: ("不機嫌", "ツンツン"),
    Emotion.DISGUST: ("不機嫌", "ツンツン"),
}


class Voicevox:
    def __init__(self, url: str, character: str, respell: Callable[[str], str]) -> None:
        self.name = f"{VOICEVOX}{character}"
        self._http = httpx.Client(base_url=url, timeout=httpx.Timeout(_SECONDS, connect=2))
        self._character, self._respell = character, respell
        self._synthesize = lru_cache(maxsize=8)(self._ask)

    def speak(self, line: Line) -> Samples:
        emotion = Emotion.SADNESS if line.tone is Tone.GRAVE else line.emotion
        named = (self._styles[name] for name in (*_STYLES.get(emotion, ()), *_PLAIN) if name in self._styles)
        return self._synthesize(self._respell(line.text), next(named, next(iter(self._styles.values()))), line.tone)

    @cached_property
    def _styles(self) -> dict[str, int]:
        try:
            characters = {one["name"]: one["styles"] for one in self._call("GET", "/speakers").json()}
            if self._character not in characters:
                raise EngineDownError(f"set KIKKAKE_VOICEVOX_CHARACTER to one of {', '.join(characters)}")
            talking = (style for style in characters[self._character] if style.get("type", "talk") == "talk")
            return {style["name"]: style["id"] for style in talking}
        except (ValueError, LookupError, TypeError) as error:
            raise EngineDownError("KIKKAKE_VOICEVOX_URL is not a VOICEVOX engine") from error

    def _ask(self, text: str, style: int, tone: Tone) -> Samples:
        try:
            query = self._call("POST", "/audio_query", params={"speaker": style, "text": text}).json()
            query |= {"speedScale": MANNERS[tone][0], "outputStereo": False}
            wav = self._call("POST", "/synthesis", params={"speaker": style}, json=query).content
            rate, samples = wavfile.read(io.BytesIO(wav))
        except (ValueError, TypeError) as error:
            raise EngineDownError("the engine's answer is not a query and a WAV file") from error
        resampled: Samples = soxr.resample(samples / 32768, rate, RATE)
        return resampled

    def _call(self, method: str, path: str, **content: Any) -> httpx.Response:
        try:
            return self._http.request(method, path, **content).raise_for_status()
        except httpx.HTTPStatusError as error:
            # A 500 may come of one odd text. Anything higher is the engine, or a proxy before it.
            status = error.response.status_code
            kind = EngineDownError if status > httpx.codes.INTERNAL_SERVER_ERROR or method == "GET" else KikkakeError
            raise kind(f"the engine answered {status} to {path}") from error
        except httpx.HTTPError as error:
            raise EngineDownError(f"no engine answers at KIKKAKE_VOICEVOX_URL ({type(error).__name__})") from error
