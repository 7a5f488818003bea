"""The worker's jobs."""

from collections.abc import Callable
from functools import partial

from model_server.languages import LANGUAGES, lines_for
from model_server.outlets.episodes import Studio
from model_server.store.feeds import languages_in_use
from model_server.store.leases import Leases
from model_server.store.sweep import sweep
from model_server.store.tables import BRIEFING_OUTLET, PODCAST_OUTLET
from model_server.wiring.parts import Parts
from model_server.worker.loop import Job
from model_server.worker.polling import poll_due_feeds
from model_server.worker.preparing import Preparer, stock_samples
from model_server.worker.upkeep import Upkeep, forget_outdated
from skill.prompts import every_line


class Worker:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._desk = parts, parts.desk
        self.leases = Leases(parts.desk.database, parts.clock)
        self.preparer = Preparer(parts.desk, self.leases, lambda lang: parts.speakers[lang].composer, parts.clips)
        self.upkeep = Upkeep(parts.desk, parts.clips)

    def load(self) -> None:
        """What fails here would fail for every story, so it is better found before one is blamed."""
        with self._desk.database.transaction() as session:
            in_use = languages_in_use(session, self._parts.settings.lang)
        for lang in in_use:
            _ = self._parts.speakers[lang].composer, self._parts.speakers[lang].voices

    def keep_phrases(self) -> None:
        reader = self._parts.models.reader
        forget_outdated(self._desk.database, tell_sensitive=self._parts.settings.tell_sensitive, dictionary=reader.own)
        for lang in LANGUAGES:
            self._parts.clips(lang).keep_phrases([*every_line(lang), *lines_for(lang).fixed()], with_old=True)

    def keep_up(self) -> bool:
        steps = (self.upkeep.voice_again, self.upkeep.voice_answers)
        return any(step(lang) for step in steps for lang in LANGUAGES)

    def jobs(self) -> list[Job]:
        parts, desk, settings = self._parts, self._desk, self._parts.settings
        # The household's own language is prepared first.
        for lang in sorted(LANGUAGES, key=lambda lang: lang == settings.lang):
            stock_samples(desk.database, lang, parts.clock())
        studio = Studio(desk, settings.lang, parts.speakers[settings.lang].voices, settings.timezone)
        refresh = {BRIEFING_OUTLET: studio.refresh_briefing, PODCAST_OUTLET: studio.refresh_podcast}
        single = [
            Job("phrases", self.keep_phrases, 5),
            Job("upkeep", self.keep_up, 3),
            Job("sweeping", lambda: sweep(desk.database, desk.audio, parts.clock(), desk.fresh), 3600),
            *([Job("notifying", parts.notifier.tick, 10)] if parts.notifier else []),
            *([Job("announcing", parts.announcer.tick, 10)] if parts.announcer else []),
            *(Job(outlet, refresh[outlet], 60) for outlet in parts.feed_keys),
        ]
        return [
            Job("heartbeat", self.leases.renew, 5),
            Job("polling", lambda: poll_due_feeds(desk.database, parts.clock()), 2),
            Job("preparing", self.preparer.prepare_next, 1),
            *(Job(job.name, partial(self._if_holder, job.name, job.run), job.every_seconds) for job in single),
        ]

    def _if_holder(self, name: str, run: Callable[[], object]) -> object:
        """Of several workers, one does each of these jobs."""
        return self.leases.holds(f"job:{name}") and run()
