"""Builds SSML. The SDK escapes nothing, so all text passes through here."""

import re
from collections.abc import Iterable
from xml.sax.saxutils import escape

MAX_CLIPS = 5
_MAX_TEXT = 1200
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
# Alexa needs HTTPS, and mangles spaces and query strings.
_PLAYABLE = re.compile(r"https://[\w.:/~%-]+", re.ASCII)

Part = tuple[str, str | None]


def run_together(texts: Iterable[str]) -> str:
    """Sentences in Latin script need a space between them."""
    return "".join(f"{text} " if text[-1:].isascii() or text.endswith("”") else text for text in texts if text).rstrip()


def is_playable(url: str | None) -> bool:
    return bool(url and _PLAYABLE.fullmatch(url))


def ssml(parts: Iterable[Part]) -> str:
    """Each part is a text and the address of its recording. All are played, or Alexa's voice reads them all."""
    parts = list(parts)
    if len(parts) <= MAX_CLIPS and all(is_playable(url) for _, url in parts):
        return "".join(f'<audio src="{url}"/>' for _, url in parts)
    return escape(_NOT_XML.sub("", run_together(text for text, _ in parts))[:_MAX_TEXT])
