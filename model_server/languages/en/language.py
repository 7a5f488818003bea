"""English, put together."""

from model_server.languages.en import alerts, events, guard, questions, text, tone_words
from model_server.languages.en.days import settle_days
from model_server.languages.en.lexicon import LEXICON
from model_server.languages.en.presupposing import grounds_of
from model_server.languages.en.retell import retell
from model_server.languages.en.vectors import word_vectors
from model_server.languages.protocol import Language

LANGUAGE = Language(
    "en",
    "English",
    LEXICON,
    text,
    tone_words,
    alerts,
    events,
    guard,
    questions,
    retell,
    settle_days,
    grounds_of,
    word_vectors,
)
