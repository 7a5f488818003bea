"""Checks an MP3 against Alexa's rules for SSML audio, frame by frame."""

_MPEG2_LAYER3 = 0xF2
_KBPS_48 = 6
_RATES = (22_050, 24_000, 16_000)
_SAMPLES_IN_FRAME = 576
MAX_SECONDS = 240


def ssml_audio_fault(mp3: bytes) -> str | None:
    offset, seconds = 0, 0.0
    while offset < len(mp3):
        header = mp3[offset : offset + 4]
        if len(header) < 4 or header[0] != 0xFF or header[1] & 0xFE != _MPEG2_LAYER3:
            return f"no MPEG-2 Layer III frame at byte {offset}"
        rate_index = header[2] >> 2 & 3
        if header[2] >> 4 != _KBPS_48 or rate_index >= len(_RATES):
            return f"the frame at byte {offset} is not 48 kbps at 16, 22.05 or 24 kHz"
        offset += 72 * 48_000 // _RATES[rate_index] + (header[2] >> 1 & 1)
        seconds += _SAMPLES_IN_FRAME / _RATES[rate_index]
    if offset != len(mp3) or not mp3:
        return "it is empty or cut off"
    if b"Xing" in mp3[:64] or b"Info" in mp3[:64]:
        return "it has a Xing header"
    return f"it is longer than {MAX_SECONDS} seconds" if seconds > MAX_SECONDS else None
