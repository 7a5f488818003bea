"""What a listener is doing: worrying, hoping, telling of themselves. Sentence vectors mostly show the subject."""

from collections.abc import Mapping

from model_server.languages.protocol import Text
from model_server.languages.vectors import Embed
from model_server.talk.classifier import Classifier, Encoder, Features

_ENDINGS = (1, 2, 3)


class MoveJudge:
    def __init__(self, text: Text, embed: Embed, examples: Mapping[str, str]) -> None:
        self._text, self._embed = text, embed
        features = list(map(Features, map(self._clues, examples), embed(list(examples))))
        self._encoder = Encoder(features)
        self._classifier = Classifier(self._encoder.encode(features), list(examples.values()))

    def _clues(self, utterance: str) -> frozenset[str]:
        words = [word.lower() for word in self._text.words_of(utterance) if word[0].isalnum()]
        pairs = map(" ".join, zip(["^", *words], words, strict=False))
        endings = (f"{' '.join(words[-size:])} $" for size in _ENDINGS)
        return frozenset([*self._text.lemmas(utterance), *pairs, *endings, f"length {len(words).bit_length()}"])

    def odds(self, utterance: str) -> dict[str, float]:
        features = Features(self._clues(utterance), self._embed([utterance])[0])
        return self._classifier.probabilities(self._encoder.encode([features]))
