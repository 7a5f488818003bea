"""The Japanese word lists in `data/`."""

from model_server.languages.lexicon import lexicon_for

LEXICON = lexicon_for("ja")
table, words, word_set, mentions = LEXICON.table, LEXICON.words, LEXICON.word_set, LEXICON.mentions
