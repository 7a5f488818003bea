"""Puts the reading rules in order."""

import logging
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from model_server.errors import KikkakeError
from model_server.languages.ja.lexicon import LEXICON
from model_server.languages.ja.reading.dictionary import apply_dictionary, read_dictionary
from model_server.languages.ja.reading.kanji import settle_kanji
from model_server.languages.ja.reading.latin import spell_latin
from model_server.languages.ja.reading.symbols import spell_symbols
from model_server.news.clean import narrow

log = logging.getLogger(__name__)


class Reader:
    def __init__(self, own_file: Path, added: Callable[[], Mapping[str, str]] = dict) -> None:
        self._shipped = read_dictionary(LEXICON.folder / "dictionary.tsv")
        self._own_file, self._added = own_file, added
        self._filed, self._edited = read_dictionary(own_file), self._edit_time()

    def _edit_time(self) -> int:
        return self._own_file.stat().st_mtime_ns if self._own_file.exists() else 0

    @property
    def own(self) -> dict[str, str]:
        """The owner's readings as they stand now."""
        if (edited := self._edit_time()) != self._edited:
            self._edited = edited
            try:
                self._filed = read_dictionary(self._own_file)
            except KikkakeError as error:
                log.warning("Keeping the last good dictionary: %s", error)
        return self._filed | dict(self._added())

    def respell(self, text: str) -> str:
        text = narrow(text)
        # The owner's words may be ones that the tokenizer splits wrongly.
        spelled = apply_dictionary(text, self.own, whole_words=False)
        spelled = apply_dictionary(spelled, self._shipped, whole_words=True)
        spelled = spell_latin(settle_kanji(spell_symbols(spelled), context=text))
        # The voice runs straight over a space.
        return re.sub(r"\s+", "、", spelled)
