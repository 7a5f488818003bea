"""Lets one of several workers do a piece of work. A dead worker's leases run out by themselves."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from sqlalchemy import delete, func, or_, select, update
from sqlalchemy.orm import Session

from model_server.store.database import Database, upsert
from model_server.store.tables import LeaseRow

LEASE_LIFE = timedelta(seconds=30)
_ALIVE = "worker:"


@dataclass(frozen=True)
class Leases:
    database: Database
    clock: Callable[[], datetime]
    holder: str = field(default_factory=lambda: secrets.token_hex(8))

    def take(self, session: Session, name: str) -> bool:
        now = self.clock()
        values = {"holder": self.holder, "until": now + LEASE_LIFE}
        is_free = or_(LeaseRow.holder == self.holder, LeaseRow.until < now)
        claim = upsert(session, LeaseRow).values(name=name, **values)
        claim = claim.on_conflict_do_update(index_elements=["name"], set_=values, where=is_free)
        return session.scalar(claim.returning(LeaseRow.name)) is not None

    def release(self, session: Session, name: str) -> None:
        session.execute(delete(LeaseRow).filter_by(name=name, holder=self.holder))

    def holds(self, name: str) -> bool:
        with self.database.transaction() as session:
            return self.take(session, name)

    def renew(self) -> None:
        self.holds(_ALIVE + self.holder)
        with self.database.transaction() as session:
            session.execute(update(LeaseRow).filter_by(holder=self.holder).values(until=self.clock() + LEASE_LIFE))

    def release_all(self) -> None:
        with self.database.transaction() as session:
            session.execute(delete(LeaseRow).filter_by(holder=self.holder))


def living_workers(session: Session, now: datetime) -> int:
    return session.scalar(select(func.count()).where(LeaseRow.name.startswith(_ALIVE), LeaseRow.until >= now)) or 0
