"""When to ask a feed again."""

from datetime import timedelta

INTERVAL = timedelta(minutes=15)
MAX_BACKOFF = timedelta(hours=6)
MAX_RETRY_AFTER = timedelta(hours=24)


def wait_before_poll(failures: int, retry_after: timedelta | None, jitter: float) -> timedelta:
    """The wait doubles with each failure but never ends: nobody watches a speaker's error page."""
    backoff: timedelta = min(INTERVAL * 2 ** min(max(failures - 1, 0), 10), MAX_BACKOFF)
    return max(backoff * (0.9 + 0.2 * jitter), min(retry_after or timedelta(), MAX_RETRY_AFTER))
