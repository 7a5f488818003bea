"""Japanese, put together."""

from model_server.languages.ja import alerts, events, guard, questions, text, tone_words
from model_server.languages.ja.days import settle_days
from model_server.languages.ja.lexicon import LEXICON
from model_server.languages.ja.parser import word_vectors
from model_server.languages.ja.presupposing import grounds_of
from model_server.languages.ja.retell import retell
from model_server.languages.protocol import Language

LANGUAGE = Language(
    "ja",
    "Japanese",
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
