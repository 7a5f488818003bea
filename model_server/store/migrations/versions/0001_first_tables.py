"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names.split()]


def _optional(kind: Any, names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name in names.split()]


def upgrade() -> None:
    op.create_table(
        "feeds",
        *_required(sa.Integer, "id failures"),
        *_required(sa.Text, "url lang timezone"),
        *_optional(sa.Text, "preset outlet etag last_modified error"),
        *_required(sa.DateTime, "next_poll"),
        *_optional(sa.DateTime, "last_success newest_story"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("url"),
    )
    op.create_table(
        "stories",
        *_required(sa.Integer, "id position deaths"),
        *_required(sa.BigInteger, "changed"),
        *_required(sa.Boolean, "is_backlog"),
        *_required(sa.JSON, "trail"),
        sa.Column("feed_id", sa.Integer, sa.ForeignKey("feeds.id", ondelete="CASCADE")),
        *_required(sa.Text, "key lang title text source url state answers_voice"),
        *_optional(sa.Text, "reason event tone topic alert"),
        *_required(sa.DateTime, "published first_seen"),
        *_optional(sa.DateTime, "expires"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("feed_id", "key"),
        *(sa.Index(f"ix_stories_{name}", name) for name in ("published", "event", "changed")),
        sa.Index("ix_stories_state", "state", "lang", "published"),
    )
    op.create_table(
        "openers",
        *_required(sa.Text, "id summary remark text emotion voice"),
        *_optional(sa.Text, "audio"),
        sa.Column("story_id", sa.Integer, sa.ForeignKey("stories.id", ondelete="CASCADE"), nullable=False),
        *_required(sa.Integer, "rank"),
        sa.PrimaryKeyConstraint("id"),
        sa.Index("ix_openers_story_id", "story_id"),
    )
    op.create_table(
        "heard",
        *_required(sa.BigInteger().with_variant(sa.Integer, "sqlite"), "id"),
        *_required(sa.Text, "listener event remark tone lang"),
        *_required(sa.DateTime, "at"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("listener", "event"),
    )
    op.create_table(
        "answers",
        *_required(sa.Text, "listener request_id"),
        *_required(sa.JSON, "body"),
        *_required(sa.DateTime, "at"),
        sa.PrimaryKeyConstraint("listener", "request_id"),
    )
    op.create_table(
        "subscriptions",
        *_required(sa.Text, "listener"),
        *_optional(sa.Text, "user_id api_endpoint"),
        *_required(sa.DateTime, "changed"),
        sa.PrimaryKeyConstraint("listener"),
    )
    op.create_table(
        "notifications",
        *_required(sa.Text, "reference_id listener event state"),
        *_optional(sa.Text, "error"),
        *_required(sa.Integer, "attempts"),
        *_required(sa.DateTime, "slot next_attempt expires"),
        sa.PrimaryKeyConstraint("reference_id"),
        sa.UniqueConstraint("listener", "slot"),
    )
    op.create_table("phrases", *_required(sa.Text, "text lang audio voice"), sa.PrimaryKeyConstraint("text"))
    op.create_table(
        "clips",
        *_required(sa.Text, "text manner audio voice"),
        *_required(sa.DateTime, "made"),
        sa.PrimaryKeyConstraint("text", "manner"),
    )
    op.create_table("dislikes", *_required(sa.Text, "listener what"), sa.PrimaryKeyConstraint("listener", "what"))
    op.create_table(
        "options", *_required(sa.Text, "name"), *_required(sa.JSON, "value"), sa.PrimaryKeyConstraint("name")
    )
    op.create_table(
        "counts",
        *_required(sa.Text, "name label"),
        *_required(sa.BigInteger, "total"),
        sa.PrimaryKeyConstraint("name", "label"),
    )
    op.create_table(
        "leases", *_required(sa.Text, "name holder"), *_required(sa.DateTime, "until"), sa.PrimaryKeyConstraint("name")
    )
    op.create_table(
        "episodes",
        *_required(sa.Text, "id outlet title text url openers audio voice"),
        *_required(sa.Integer, "size"),
        *_required(sa.DateTime, "created expires"),
        sa.PrimaryKeyConstraint("id"),
    )
