"""The schema. Each change needs a migration in `migrations/versions`."""

import time
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    Text,
    TypeDecorator,
    UniqueConstraint,
    select,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, mapped_column, relationship

PENDING, READY, SKIPPED = "pending", "ready", "skipped"
SENT, FAILED = "sent", "failed"
BRIEFING_OUTLET, PODCAST_OUTLET = "briefing", "podcast"


def stamp() -> int:
    return time.time_ns() // 1000


class UtcTime(TypeDecorator[datetime]):
    """SQLite drops a time's zone, so all times are stored in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    type_annotation_map = {datetime: UtcTime, str: Text, dict[str, Any]: JSON}  # noqa: RUF012


class FeedRow(Base):
    __tablename__ = "feeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(unique=True)
    preset: Mapped[str | None]
    outlet: Mapped[str | None]
    lang: Mapped[str]
    timezone: Mapped[str]
    etag: Mapped[str | None]
    last_modified: Mapped[str | None]
    next_poll: Mapped[datetime]
    last_success: Mapped[datetime | None]
    newest_story: Mapped[datetime | None]
    failures: Mapped[int] = mapped_column(default=0)
    error: Mapped[str | None]


class StoryRow(Base):
    __tablename__ = "stories"
    __table_args__ = (UniqueConstraint("feed_id", "key"), Index("ix_stories_state", "state", "lang", "published"))

    id: Mapped[int] = mapped_column(primary_key=True)
    # A sample has no feed.
    feed_id: Mapped[int | None] = mapped_column(ForeignKey("feeds.id", ondelete="CASCADE"))
    zone: Mapped[str | None] = column_property(
        select(FeedRow.timezone).where(FeedRow.id == feed_id).scalar_subquery(), expire_on_flush=False
    )
    key: Mapped[str]
    lang: Mapped[str]
    title: Mapped[str]
    text: Mapped[str]
    source: Mapped[str]
    url: Mapped[str]
    published: Mapped[datetime] = mapped_column(index=True)
    first_seen: Mapped[datetime]
    position: Mapped[int]
    state: Mapped[str]
    reason: Mapped[str | None]
    event: Mapped[str | None] = mapped_column(index=True)
    tone: Mapped[str | None]
    topic: Mapped[str | None]
    alert: Mapped[str | None]
    # Only warnings have one: other stories age by the setting.
    expires: Mapped[datetime | None]
    is_backlog: Mapped[bool] = mapped_column(default=False)
    # Of workers that were preparing it.
    deaths: Mapped[int] = mapped_column(default=0)
    # The candidates that were weighed.
    trail: Mapped[dict[str, Any]] = mapped_column(default=dict)
    answers_voice: Mapped[str] = mapped_column(default="")
    # Tells each server that its ranking is out of date.
    changed: Mapped[int] = mapped_column(BigInteger, default=stamp, onupdate=stamp, index=True)

    openers: Mapped[list["OpenerRow"]] = relationship(
        cascade="all, delete-orphan", passive_deletes=True, order_by="OpenerRow.rank"
    )


class OpenerRow(Base):
    """A story has several, so that each listener can get a remark that they have not heard lately."""

    __tablename__ = "openers"

    id: Mapped[str] = mapped_column(primary_key=True)
    story_id: Mapped[int] = mapped_column(ForeignKey("stories.id", ondelete="CASCADE"), index=True)
    rank: Mapped[int]
    summary: Mapped[str]
    remark: Mapped[str]
    text: Mapped[str]
    emotion: Mapped[str]
    audio: Mapped[str | None]
    voice: Mapped[str]


class HeardRow(Base):
    """Outlives its story, so it copies what it needs."""

    __tablename__ = "heard"
    __table_args__ = (UniqueConstraint("listener", "event"),)

    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    listener: Mapped[str]
    event: Mapped[str]
    remark: Mapped[str]
    tone: Mapped[str]
    lang: Mapped[str]
    at: Mapped[datetime]


class DislikeRow(Base):
    __tablename__ = "dislikes"

    listener: Mapped[str] = mapped_column(primary_key=True)
    what: Mapped[str] = mapped_column(primary_key=True)


class AnswerRow(Base):
    __tablename__ = "answers"

    listener: Mapped[str] = mapped_column(primary_key=True)
    request_id: Mapped[str] = mapped_column(primary_key=True)
    body: Mapped[dict[str, Any]]
    at: Mapped[datetime]


class SubscriptionRow(Base):
    __tablename__ = "subscriptions"

    listener: Mapped[str] = mapped_column(primary_key=True)
    # Amazon's id is needed to address a notification, and is kept only while the listener wants them.
    user_id: Mapped[str | None]
    api_endpoint: Mapped[str | None]
    changed: Mapped[datetime]


class NotificationRow(Base):
    __tablename__ = "notifications"
    __table_args__ = (UniqueConstraint("listener", "slot"),)

    reference_id: Mapped[str] = mapped_column(primary_key=True)
    listener: Mapped[str]
    slot: Mapped[datetime]
    event: Mapped[str]
    state: Mapped[str]
    attempts: Mapped[int] = mapped_column(default=0)
    next_attempt: Mapped[datetime]
    expires: Mapped[datetime]
    error: Mapped[str | None]


class PhraseRow(Base):
    __tablename__ = "phrases"

    text: Mapped[str] = mapped_column(primary_key=True)
    lang: Mapped[str]
    audio: Mapped[str]
    voice: Mapped[str]


class ClipRow(Base):
    """A voiced reply. It belongs to no listener."""

    __tablename__ = "clips"

    text: Mapped[str] = mapped_column(primary_key=True)
    manner: Mapped[str] = mapped_column(primary_key=True)
    audio: Mapped[str]
    voice: Mapped[str]
    made: Mapped[datetime]


class OptionRow(Base):
    __tablename__ = "options"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[dict[str, Any]]


class CountRow(Base):
    __tablename__ = "counts"

    name: Mapped[str] = mapped_column(primary_key=True)
    label: Mapped[str] = mapped_column(primary_key=True)
    total: Mapped[int] = mapped_column(BigInteger)


class LeaseRow(Base):
    __tablename__ = "leases"

    name: Mapped[str] = mapped_column(primary_key=True)
    holder: Mapped[str]
    until: Mapped[datetime]


class EpisodeRow(Base):
    __tablename__ = "episodes"

    id: Mapped[str] = mapped_column(primary_key=True)
    outlet: Mapped[str]
    title: Mapped[str]
    text: Mapped[str]
    url: Mapped[str]
    # The openers that it was made from, parted by spaces.
    openers: Mapped[str]
    audio: Mapped[str]
    voice: Mapped[str]
    size: Mapped[int]
    created: Mapped[datetime]
    expires: Mapped[datetime]
