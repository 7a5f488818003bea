"""Turns text into MP3."""

ALEXA = "alexa"
# With its character's name, this is the credit that the engine's terms ask for.
VOICEVOX = "VOICEVOX:"
# The language of each voice.
VOICES = {"mei": "ja", "voicevox": "ja", "piper": "en", ALEXA: None}

VOICE_CREDIT = (
    'Voice: HTS Voice "Mei" by the MMDAgent Project Team, © 2009-2013 Nagoya Institute of Technology, '
    "CC BY 3.0 (https://creativecommons.org/licenses/by/3.0/)."
)


def credit_to_show(voice: str) -> str | None:
    """Mei's credit stands in the skill's description."""
    return voice if voice.startswith(VOICEVOX) else None
