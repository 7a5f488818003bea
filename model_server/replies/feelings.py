"""What the listener's words say of their feelings. It reads word lists only, so it works before any model loads."""

import re

from model_server.languages import lines_for
from model_server.languages.lexicon import alternatives, lexicon_for
from model_server.vocabulary import CHEERFUL, Emotion, Reply, Tone

# The emotions that may be shown unasked.
_FITTING = {
    Tone.GRAVE: {Emotion.SADNESS},
    Tone.BAD: {Emotion.SADNESS, Emotion.ANGER, Emotion.DISGUST},
    Tone.CONTESTED: set(),
    Tone.NEUTRAL: {Emotion.LIKE, Emotion.HAPPINESS, Emotion.SADNESS},
    Tone.GLAD: {Emotion.LIKE, Emotion.HAPPINESS},
}


def _finds(lang: str, path: str, utterance: str) -> bool:
    """Latin words count only as whole words."""
    words = alternatives(map(re.escape, lexicon_for(lang).words(f"feelings.{path}")))
    return bool(re.search(f"(?<![a-z]){words}(?![a-z])", utterance.lower().replace("’", "'")))


def distress_in(lang: str, utterance: str) -> str | None:
    """The name of the care that the listener needs, if any."""
    if _finds(lang, "distress.crisis", utterance):
        return "crisis"
    said, lexicon = utterance.lower().strip(" 。.!?"), lexicon_for(lang)
    if _finds(lang, "distress.danger", utterance) or said in lexicon.words("feelings.distress.pleas"):
        return "danger"
    if _finds(lang, "distress.own", utterance) and _finds(lang, "distress.loss", utterance):
        return "loss"
    if said.endswith(lexicon.words("feelings.distress.observations")):
        return None
    return "low" if _finds(lang, "distress.low", utterance) else None


def pick_emotion(lang: str, tone: Tone, utterance: str, requested: Emotion | None) -> Emotion:
    """Shares the listener's feeling where the story allows. Nothing makes grave news cheerful."""
    if requested:
        return Emotion.SADNESS if tone is Tone.GRAVE and requested in CHEERFUL else requested
    felt = [emotion for emotion in Emotion if emotion is not Emotion.OTHER and _finds(lang, emotion, utterance)]
    is_sincere = not _finds(lang, "reservations", utterance)
    shared = (emotion for emotion in felt if emotion in _FITTING[tone] and (is_sincere or emotion not in CHEERFUL))
    return next(shared, Emotion.SADNESS if felt and tone is Tone.GRAVE else Emotion.OTHER)


def care_for(lang: str, utterance: str) -> Reply | None:
    need = distress_in(lang, utterance)
    return Reply(lines_for(lang).care[need], Emotion.OTHER, "care") if need else None


def prepared_reply(lang: str, tone: Tone) -> Reply:
    return Reply(lines_for(lang).prepared[tone], Emotion.OTHER, "prepared")
