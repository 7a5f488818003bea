"""When the server may speak first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

# After a restart or an outage, a time that was missed by more than this is let go.
GRACE = timedelta(minutes=30)


@dataclass(frozen=True)
class Schedule:
    times: Sequence[time]
    zone: ZoneInfo
    quiet: tuple[time, time]
    # Of notifications.
    topics: Collection[str] = ()
    daily_cap: int = 0

    def is_quiet(self, moment: datetime) -> bool:
        start, end = self.quiet
        local = moment.astimezone(self.zone).time()
        return start <= local < end if start <= end else not end <= local < start

    def due(self, now: datetime) -> datetime | None:
        """The scheduled moment that has just passed, if any."""
        today = now.astimezone(self.zone).date()
        days = (today - timedelta(days=1), today)
        slots = (datetime.combine(day, at, self.zone).astimezone(UTC) for day in days for at in self.times)
        passed = [slot for slot in slots if timedelta() <= now - slot < GRACE and not self.is_quiet(slot)]
        return None if self.is_quiet(now) else max(passed, default=None)

    def midnight(self, now: datetime) -> datetime:
        return datetime.combine(now.astimezone(self.zone).date(), time(), self.zone)
