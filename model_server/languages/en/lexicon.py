"""The English word lists in `data/`."""

from model_server.languages.lexicon import lexicon_for

LEXICON = lexicon_for("en")
table, words, word_set = LEXICON.table, LEXICON.words, LEXICON.word_set
