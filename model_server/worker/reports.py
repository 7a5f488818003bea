"""How a newly prepared story bears on the others: the same event, or a warning and its lifting."""

from datetime import datetime, timedelta

from sqlalchemy import exists, or_, select
from sqlalchemy.orm import Session, aliased

from model_server.languages.protocol import Language
from model_server.store.shelf import MAX_OFFERS
from model_server.store.tables import StoryRow
from model_server.talk.events import EVENT_WINDOW, Report
from model_server.vocabulary import Alert

WARNING_LIFE = timedelta(hours=1)
# In `changed`'s microseconds: how far two machines' clocks may differ.
_CLOCK_SKEW = 5_000_000


def reports_near(session: Session, row: StoryRow, changed_since: int | None = None) -> list[Report]:
    """Reports of events that began lately. Counted from the last report, a daily story would never be new."""
    start, older = row.published - EVENT_WINDOW, aliased(StoryRow)
    near = select(StoryRow.event, StoryRow.title, StoryRow.alert, StoryRow.published).where(
        StoryRow.lang == row.lang,
        StoryRow.event.is_not(None),
        StoryRow.feed_id.is_not(None),
        ~exists().where(older.event == StoryRow.event, older.published <= start),
        or_(StoryRow.expires.is_(None), StoryRow.expires > row.published),
    )
    if changed_since:
        near = near.where(StoryRow.changed > changed_since - _CLOCK_SKEW).order_by(StoryRow.changed.desc())
    else:
        near = near.where(StoryRow.published.between(start, row.published + EVENT_WINDOW)).order_by(
            StoryRow.published.desc()
        )
    found = session.execute(near.limit(MAX_OFFERS))
    reports = (Report(event or "", title, alert, published) for event, title, alert, published in found)
    return [report for report in reports if abs(report.published - row.published) < EVENT_WINDOW]


def warning_expiry(language: Language, warning: StoryRow) -> datetime:
    is_today = warning.first_seen - warning.published < timedelta(days=1)
    is_untimed = language.alerts.is_only_a_date(warning.published)
    return (warning.first_seen if is_untimed and is_today else warning.published) + WARNING_LIFE


def settle_alerts(session: Session, language: Language, around: datetime) -> None:
    """A warning ends at its lifting, and a lifting at a new warning, whichever was prepared first."""
    recent = StoryRow.alert.is_not(None), StoryRow.lang == language.code, StoryRow.published > around - EVENT_WINDOW
    alerts = session.scalars(select(StoryRow).where(*recent)).all()
    for warning in (row for row in alerts if row.alert == Alert.WARNING):
        for lifting in (row for row in alerts if row.alert == Alert.LIFTED):
            if language.alerts.lifts(lifting.title, warning.title):
                earlier = warning if warning.published <= lifting.published else lifting
                earlier.expires = earlier.published
