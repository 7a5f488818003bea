"""Remarks that presuppose nothing but a tone, for a story that the corpus has nothing for."""

from model_server.languages.ja.guard import is_cheerful
from model_server.languages.ja.lexicon import table, words
from model_server.vocabulary import Act, Emotion, Mood, Remark, Tone

_EMOTIONS = {Tone.GRAVE: Emotion.SADNESS, Tone.BAD: Emotion.SADNESS, Tone.GLAD: Emotion.HAPPINESS}


def general_remarks(mood: Mood, by: str) -> list[Remark]:
    group = table("remarks")[mood.tone]
    lists = ["any", *([mood.topic] if mood.topic in group else [])]
    texts = [text for name in lists for text in words(f"remarks.{mood.tone}.{name}")]
    return [Remark(text, act_of(text), _EMOTIONS.get(mood.tone, Emotion.OTHER), by) for text in texts]


def emotion_of(remark: str, tone: Tone) -> Emotion:
    if is_cheerful(remark):
        return Emotion.HAPPINESS
    return Emotion.SADNESS if tone is Tone.GRAVE else Emotion.OTHER


def act_of(remark: str) -> Act:
    if remark.endswith(("か。", "か?", "?")):
        return Act.QUESTION
    return Act.URGING if remark.endswith(words("remarks.urging_endings")) else Act.IMPRESSION
