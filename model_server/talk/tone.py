"""Decides a story's tone and topic, and whether it is fit to tell."""

from collections.abc import Sequence

from model_server.languages.corpus import Example
from model_server.languages.protocol import Language, ToneWords
from model_server.news.story import Story
from model_server.talk.classifier import Classifier, Encoder, Features
from model_server.vocabulary import Alert, Emotion, Flag, Mood, Tone
from model_server.writers.sif import Sif

# Cheer needs a story with no dark word in it, and little chance of being unwelcome.
_MAYBE_GLAD = 0.18
_MAYBE_GRAVE = 0.45
_SURE_GRAVE = 0.65
_RULES_OUT_GLAD = 0.35
_NOT_NEWS, _NOT_NEWS_IF_CLEAR = 0.27, 0.55
_SENSITIVE = 0.55
_TEXT_READ = 200

EMOTIONS = {
    Tone.GRAVE: {Emotion.SADNESS, Emotion.OTHER},
    Tone.BAD: {Emotion.SADNESS, Emotion.OTHER, Emotion.ANGER, Emotion.DISGUST},
    Tone.CONTESTED: {Emotion.OTHER},
    Tone.NEUTRAL: {Emotion.OTHER},
    Tone.GLAD: {Emotion.LIKE, Emotion.HAPPINESS, Emotion.OTHER},
}


class ToneJudge:
    def __init__(self, language: Language, corpus: Sequence[Example], sif: Sif) -> None:
        self._language, self._sif = language, sif
        whole = [self._features(example.title, example.text) for example in corpus]
        self._encoder = Encoder(whole)
        encoded = self._encoder.encode(whole)
        self._tone = Classifier(encoded, [example.tone for example in corpus])
        self._topic = Classifier(encoded, [example.topic for example in corpus])
        self._flag = Classifier(encoded, [example.flag for example in corpus])

    def _features(self, title: str, text: str) -> Features:
        text = text[:_TEXT_READ]
        return Features(self._language.tone.clues(title, text), self._sif.embed(f"{title}\n{text}"))

    def judge(self, story: Story) -> Mood:
        encoded = self._encoder.encode([self._features(story.title, story.text)])
        topics = self._topic.probabilities(encoded)
        words, alert = self._language.tone, self._language.alerts.alert_in(story.title)
        flag = None if alert else _flag(words, story, self._flag.probabilities(encoded))
        tone = Tone.GRAVE if flag is Flag.SENSITIVE else _tone(words, story, self._tone.probabilities(encoded))
        if alert and tone is not Tone.GRAVE:
            tone = Tone.BAD if alert is Alert.WARNING else Tone.NEUTRAL
        return Mood(tone, max(topics, key=topics.__getitem__), flag, alert)


def _flag(words: ToneWords, story: Story, odds: dict[Flag | None, float]) -> Flag | None:
    if words.is_sensitive(story) or odds.get(Flag.SENSITIVE, 0) > _SENSITIVE:
        return Flag.SENSITIVE
    is_column = odds.get(Flag.NOT_NEWS, 0) > (_NOT_NEWS_IF_CLEAR if words.reads_as_report(story) else _NOT_NEWS)
    return Flag.NOT_NEWS if is_column or words.is_not_news(story) else None


def _tone(words: ToneWords, story: Story, odds: dict[Tone, float]) -> Tone:
    if words.is_pretend(story.title):
        return Tone.BAD if words.is_unwelcome(story.title) else Tone.NEUTRAL
    is_dark = words.is_dark(story)
    if words.is_grave(story) or odds[Tone.GRAVE] > (_MAYBE_GRAVE if is_dark else _SURE_GRAVE):
        return Tone.GRAVE
    unwelcome = odds[Tone.GRAVE] + odds[Tone.BAD] + odds[Tone.CONTESTED]
    is_glad = odds[Tone.GLAD] > _MAYBE_GLAD + unwelcome / 3 or words.is_welcome(story.title)
    if is_glad and unwelcome < _RULES_OUT_GLAD and not is_dark:
        return Tone.GLAD
    # Gladness that is in doubt counts as plain news.
    others = {**odds, Tone.NEUTRAL: odds[Tone.NEUTRAL] + odds[Tone.GLAD], Tone.GLAD: 0}
    others |= {Tone.BAD: odds[Tone.BAD] + odds[Tone.GRAVE], Tone.GRAVE: 0}
    tone = max(others, key=others.__getitem__)
    return Tone.BAD if tone is Tone.NEUTRAL and words.is_unwelcome(story.title) else tone
