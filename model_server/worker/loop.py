"""Runs the worker's jobs. All their state is in the database, so a crash loses nothing."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

_AFTER_FAILURE_SECONDS = 5
# Long enough for a first download of a language model.
_STUCK_SECONDS = 1800

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    name: str
    # Returns True if it has more to do at once.
    run: Callable[[], object]
    every_seconds: float


def run_jobs(jobs: Sequence[Job], stop: threading.Event, stuck_seconds: float = _STUCK_SECONDS) -> None:
    """A thread for each job, so that a slow story does not make a notification late."""
    busy_since: dict[str, float] = {}
    threads = [threading.Thread(target=_repeat, args=(job, stop, busy_since), name=job.name) for job in jobs]
    for thread in threads:
        thread.start()
    while not stop.wait(1):
        for name, since in busy_since.copy().items():
            if time.monotonic() - since > stuck_seconds:
                # A thread cannot be stopped. The supervisor starts a new worker.
                log.error("The %s job is stuck; exiting", name)
                os._exit(1)
    for thread in threads:
        thread.join()


def _repeat(job: Job, stop: threading.Event, busy_since: dict[str, float]) -> None:
    while not stop.is_set():
        busy_since[job.name] = time.monotonic()
        try:
            pause = 0 if job.run() is True else job.every_seconds
        except Exception:
            log.exception("The %s job failed and will be tried again", job.name)
            pause = _AFTER_FAILURE_SECONDS
        del busy_since[job.name]
        stop.wait(pause)
