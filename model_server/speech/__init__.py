"""Turns text into MP3."""

VOICE_CREDIT = (
    'Voice: HTS Voice "Mei" by the MMDAgent Project Team, © 2009-2013 Nagoya Institute of Technology, '
    "CC BY 3.0 (https://creativecommons.org/licenses/by/3.0/)."
)
