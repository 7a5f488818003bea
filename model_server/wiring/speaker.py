"""The models and voices of one language."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from model_server.errors import KikkakeError
from model_server.languages import lines_for
from model_server.settings import Settings
from model_server.speech import ALEXA, VOICES

if TYPE_CHECKING:
    from model_server.languages.ja.reading.reader import Reader
    from model_server.neural.encoder import Encoder
    from model_server.replies.replier import Replier
    from model_server.speech.voice import Engine, Voices
    from model_server.talk.composer import Composer
    from model_server.talk.knowledge import Knowledge
    from model_server.writers.chat import Chat
    from model_server.writers.lm import LmWriter
    from model_server.writers.protocol import Writer

WRITERS = ("lm", "rules", "neural", "retrieval")
# The first paper's models are trained on Japanese only.
_NEURAL_LANGUAGE = "ja"
_REPLY_LM_SECONDS = 1.5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Models:
    """What the languages share."""

    settings: Settings
    # The readings that were added on the page.
    readings: Callable[[], Mapping[str, str]]

    @cached_property
    def writer_names(self) -> Sequence[str]:
        from model_server.writers.chat import has_cuda

        settings = self.settings
        if unknown := [name for name in settings.writers if name not in WRITERS]:
            raise KikkakeError(f"there is no writer {unknown[0]!r}; choose from {', '.join(WRITERS)}")
        if settings.writers:
            return list(dict.fromkeys(settings.writers))
        return WRITERS if settings.lm or settings.lm_url or has_cuda() else WRITERS[1:]

    @cached_property
    def encoder(self) -> "Encoder | None":
        """Only `neural` may cost a download."""
        from model_server.neural.encoder import Encoder

        try:
            return Encoder() if "neural" in self.writer_names else None
        except KikkakeError as error:
            log.warning("Falling back to word vectors for ranking: %s", error)
            return None

    @cached_property
    def chat(self) -> "Chat":
        from model_server.writers.chat import DEFAULT_MODEL, LocalChat, RemoteChat

        name, url, key = self.settings.lm or DEFAULT_MODEL, self.settings.lm_url, self.settings.lm_key
        return RemoteChat(url, name, key.get_secret_value() if key else None) if url else LocalChat(name)

    @cached_property
    def reader(self) -> "Reader":
        from model_server.languages.ja.reading.reader import Reader

        return Reader(self.settings.dictionary, self.readings)

    def engine(self, name: str) -> "Engine":
        from model_server.speech.open_jtalk import OpenJTalk
        from model_server.speech.piper import Piper
        from model_server.speech.voicevox import Voicevox

        if name == "voicevox":
            return Voicevox(self.settings.voicevox_url, self.settings.voicevox_character, self.reader.respell)
        return Piper() if name == "piper" else OpenJTalk(self.reader.respell)


@dataclass(frozen=True)
class Speaker:
    lang: str
    models: Models

    @cached_property
    def known(self) -> "Knowledge":
        from model_server.talk.knowledge import knowledge, with_own

        settings, known = self.models.settings, knowledge(self.lang)
        return with_own(known, settings.vectors, settings.corpus) if self.lang == settings.lang else known

    @cached_property
    def voices(self) -> "Voices":
        from model_server.speech.voice import Voices

        chosen = (name for name in self.models.settings.voice if VOICES[name] in (self.lang, None))
        names = list(dict.fromkeys([*chosen, lines_for(self.lang).voice]))
        return Voices([self.models.engine(name) for name in names if name != ALEXA], is_alexa=names[0] == ALEXA)

    @cached_property
    def composer(self) -> "Composer":
        from model_server.talk.composer import Composer
        from model_server.talk.ranker import RemarkRanker

        names, writers = [n for n in self.models.writer_names if n != "neural" or self.lang == _NEURAL_LANGUAGE], []
        for name in names:
            try:
                writers.append(self.writer(name))
            except KikkakeError as error:
                others = [other for other in names if other != name]
                if name not in ("lm", "neural") or not others:
                    raise
                log.warning("Falling back from %s to %s: %s", name, ", ".join(others), error)
        return Composer(self.known, writers, self.models.settings.tell_sensitive, RemarkRanker(self.known))

    def writer(self, name: str) -> "Writer":
        from model_server.writers.retrieval import RetrievalWriter
        from model_server.writers.rules import RulesWriter

        if name == "lm":
            return self._lm_writer(self.models.settings.lm_seconds)
        if name == "neural":
            return self._neural_writer()
        known = self.known
        return (
            RulesWriter(known.language) if name == "rules" else RetrievalWriter(known.language, known.corpus, known.sif)
        )

    def _lm_writer(self, seconds: float) -> "LmWriter":
        from model_server.writers.lm import LmWriter

        return LmWriter(self.models.chat, self.known.language, self.known.corpus, self.known.sif, seconds)

    def _neural_writer(self) -> "Writer":
        from model_server.writers.neural import SHIPPED, NeuralWriter, SystemWriter
        from model_server.writers.systems import System

        settings = self.models.settings
        folder = settings.neural or SHIPPED.parent
        if not (folder / SHIPPED.name).exists() or settings.neural_system:
            return SystemWriter(System(folder, settings.neural_system))
        if self.models.encoder is None:
            raise KikkakeError("the encoder could not be loaded; check the connection to Hugging Face")
        return NeuralWriter(self.models.encoder, folder / SHIPPED.name)

    @cached_property
    def replier(self) -> "Replier":
        """For a server. It uses only a remote language model, since the worker holds a local one."""
        return self.make_replier(_REPLY_LM_SECONDS if self.models.settings.lm_url else None)

    def make_replier(self, lm_seconds: float | None) -> "Replier":
        from model_server.replies.ensemble import Ensemble, shipped_folder
        from model_server.replies.replier import Replier
        from model_server.talk.knowledge import knowledge

        known, models = knowledge(self.lang), self.models
        ensemble = Ensemble(known, models.settings.reply_stages, models.encoder, shipped_folder(known))
        return Replier(
            known, ensemble, self._lm_writer(lm_seconds) if lm_seconds and "lm" in models.writer_names else None
        )
