"""Runs the worker's jobs. All their state is in the database, so a crash loses nothing."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_AFTER_FAILURE_SECONDS = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    # Returns True if it has more to do at once.
    run: Callable[[], bool | None]
    every_seconds: float


def run_jobs(jobs: Sequence[Job], stop: threading.Event) -> None:
    """A thread for each job, so that a slow feed does not make a notification late."""
    threads = [threading.Thread(target=_repeat, args=(job, stop), name=job.name) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def _repeat(job: Job, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            if job.run():
                continue
        except Exception:
            log.exception("The %s job failed and will be tried again", job.name)
            stop.wait(_AFTER_FAILURE_SECONDS)
        stop.wait(job.every_seconds)
