"""Decides a story's tone and topic, and whether it is fit to tell."""

from collections.abc import Sequence

from model_server.languages.ja import tone_words
from model_server.languages.ja.alerts import alert_in
from model_server.languages.ja.corpus import Example
from model_server.languages.ja.headline.retell import retell_headline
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
    def __init__(self, corpus: Sequence[Example], sif: Sif) -> None:
        self._sif = sif
        whole = [self._features(example.title, example.text) for example in corpus]
        self._encoder = Encoder(whole)
        encoded = self._encoder.encode(whole)
        self._tone = Classifier(encoded, [example.tone for example in corpus])
        self._topic = Classifier(encoded, [example.topic for example in corpus])
        self._flag = Classifier(encoded, [example.flag for example in corpus])

    def _features(self, title: str, text: str) -> Features:
        text = text[:_TEXT_READ]
        return Features(tone_words.clues(title, text), self._sif.embed(f"{title}\n{text}"))

    def judge(self, story: Story) -> Mood:
        encoded = self._encoder.encode([self._features(story.title, story.text)])
        topics = self._topic.probabilities(encoded)
        alert = alert_in(story.title)
        flag = None if alert else _flag(story, self._flag.probabilities(encoded))
        tone = Tone.GRAVE if flag is Flag.SENSITIVE else _tone(story, self._tone.probabilities(encoded))
        if alert and tone is not Tone.GRAVE:
            tone = Tone.BAD if alert is Alert.WARNING else Tone.NEUTRAL
        return Mood(tone, max(topics, key=topics.__getitem__), flag, alert)


def _flag(story: Story, odds: dict[Flag | None, float]) -> Flag | None:
    if tone_words.is_sensitive(story) or odds.get(Flag.SENSITIVE, 0) > _SENSITIVE:
        return Flag.SENSITIVE
    # A column's title seldom has the grammar of a report.
    is_clear = retell_headline(story.title, story.published) or story.text.endswith("ました。")
    is_column = odds.get(Flag.NOT_NEWS, 0) > (_NOT_NEWS_IF_CLEAR if is_clear else _NOT_NEWS)
    return Flag.NOT_NEWS if is_column or tone_words.is_not_news(story) else None


def _tone(story: Story, odds: dict[Tone, float]) -> Tone:
    if tone_words.is_pretend(story.title):
        return Tone.BAD if tone_words.is_unwelcome(story.title) else Tone.NEUTRAL
    is_dark = tone_words.is_dark(story)
    if tone_words.is_grave(story) or odds[Tone.GRAVE] > (_MAYBE_GRAVE if is_dark else _SURE_GRAVE):
        return Tone.GRAVE
    unwelcome = odds[Tone.GRAVE] + odds[Tone.BAD] + odds[Tone.CONTESTED]
    is_glad = odds[Tone.GLAD] > _MAYBE_GLAD + unwelcome / 3 or tone_words.is_welcome(story.title)
    if is_glad and unwelcome < _RULES_OUT_GLAD and not is_dark:
        return Tone.GLAD
    # Gladness that is in doubt counts as plain news.
    others = {**odds, Tone.NEUTRAL: odds[Tone.NEUTRAL] + odds[Tone.GLAD], Tone.GLAD: 0}
    others |= {Tone.BAD: odds[Tone.BAD] + odds[Tone.GRAVE], Tone.GRAVE: 0}
    tone = max(others, key=others.__getitem__)
    return Tone.BAD if tone is Tone.NEUTRAL and tone_words.is_unwelcome(story.title) else tone
