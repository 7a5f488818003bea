"""Puts the reading rules in order."""

import logging
import re
from pathlib import Path

from model_server.errors import KikkakeError
from model_server.languages.ja.lexicon import DATA
from model_server.languages.ja.reading.dictionary import apply_dictionary, read_dictionary
from model_server.languages.ja.reading.kanji import settle_kanji
from model_server.languages.ja.reading.latin import spell_latin
from model_server.languages.ja.reading.symbols import spell_symbols
from model_server.news.clean import narrow

log = logging.getLogger(__name__)


class Reader:
    def __init__(self, own_file: Path) -> None:
        self._shipped = read_dictionary(DATA / "dictionary.tsv")
        self._own_file = own_file
        self.own = read_dictionary(own_file)

    def reload(self) -> None:
        try:
            self.own = read_dictionary(self._own_file)
        except KikkakeError as error:
            log.warning("Keeping the last good dictionary: %s", error)

    def respell(self, text: str) -> str:
        text = narrow(text)
        # The owner's words may be ones that the tokenizer splits wrongly.
        spelled = apply_dictionary(text, self.own, whole_words=False)
        spelled = apply_dictionary(spelled, self._shipped, whole_words=True)
        spelled = spell_latin(settle_kanji(spell_symbols(spelled), context=text))
        # The voice runs straight over a space.
        return re.sub(r"\s+", "、", spelled)
