"""Small values that every server and worker shares: what the page sets, secrets, and counts."""

import secrets
from collections import Counter
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from model_server.store.database import upsert
from model_server.store.tables import CountRow, OptionRow

SCHEDULE, READINGS, PREPARED_WITH = "schedule", "readings", "prepared-with"


def read_option(session: Session, name: str) -> dict[str, Any]:
    return session.scalar(select(OptionRow.value).filter_by(name=name)) or {}


def write_option(session: Session, name: str, value: dict[str, Any]) -> None:
    session.merge(OptionRow(name=name, value=value))


def shared_secret(session: Session, name: str) -> str:
    """A random value, made at first use."""
    first = upsert(session, OptionRow).values(name=name, value={"secret": secrets.token_urlsafe(32)})
    session.execute(first.on_conflict_do_nothing())
    return str(read_option(session, name)["secret"])


def add_counts(session: Session, counts: Counter[tuple[str, str]]) -> None:
    # In order, so that two workers cannot deadlock.
    for (name, label), count in sorted(counts.items()):
        first = upsert(session, CountRow).values(name=name, label=label, total=count)
        session.execute(
            first.on_conflict_do_update(index_elements=["name", "label"], set_={"total": CountRow.total + count})
        )
