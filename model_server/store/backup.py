"""A backup is a zip file that any database and audio store can take: each table as JSON Lines, and the clips."""

import json
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from alembic.migration import MigrationContext
from sqlalchemy import Connection, DateTime, MetaData, Table, exists, func, insert, select
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from model_server.errors import KikkakeError
from model_server.store.audio import AudioStore, is_clip
from model_server.store.database import Database, migrate
from model_server.store.options import READINGS, SCHEDULE, read_option
from model_server.store.tables import FeedRow, HeardRow, LeaseRow, SubscriptionRow

# What the owner keeps in the home folder.
HOME_FILES = ("dictionary.tsv", "settings.env", "token")
_FORMAT = "format"
_LEFT_OUT = ("alembic_version", LeaseRow.__tablename__)
_ROWS_AT_ONCE = 1000


def _schema(connection: Connection) -> MetaData:
    schema = MetaData()
    schema.reflect(connection)
    return schema


def _tables(connection: Connection) -> list[Table]:
    return [table for table in _schema(connection).sorted_tables if table.name not in _LEFT_OUT]


def write_backup(database: Database, audio: AudioStore, home: Path, path: Path) -> None:
    draft = path.with_name(f"{path.name}.draft")
    draft.touch(mode=0o600)
    try:
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            with database.snapshot() as connection:
                archive.writestr(_FORMAT, MigrationContext.configure(connection).get_current_revision() or "")
                for table in _tables(connection):
                    with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as file:
                        for row in connection.execute(select(table), execution_options={"yield_per": _ROWS_AT_ONCE}):
                            file.write(f"{json.dumps(row._asdict(), default=datetime.isoformat)}\n".encode())
            for name in filter(is_clip, list(audio.names())):
                if mp3 := audio.read(name):
                    archive.writestr(f"audio/{name}", mp3, ZIP_STORED)
            for name in (name for name in HOME_FILES if (home / name).exists()):
                archive.write(home / name, f"home/{name}")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def restore_backup(database: Database, audio: AudioStore, home: Path, path: Path) -> list[Path]:
    """Only into a store that nobody has used. Returns the home files that were set beside the present ones."""
    try:
        with ZipFile(path) as archive, database.transaction(lock="schema") as session:
            if any(session.scalar(select(exists(row))) for row in (FeedRow, HeardRow, SubscriptionRow)):
                raise KikkakeError("the database already has feeds or listeners; restore into a new home or database")
            if read_option(session, READINGS) or read_option(session, SCHEDULE):
                raise KikkakeError(
                    "the database already has readings or a schedule; restore into a new home or database"
                )
            _restore_tables(archive, session.connection())
            for member in archive.namelist():
                if is_clip(name := member.removeprefix("audio/")):
                    audio.write(name, archive.read(member))
            return list(_restore_files(archive, home))
    except OperationalError as error:
        raise KikkakeError(f"the database failed: {error.orig}") from error
    except (BadZipFile, KeyError, ValueError, SQLAlchemyError) as error:
        raise KikkakeError(f"{path} is not a whole backup: {str(error).splitlines()[0]}") from error


def _restore_tables(archive: ZipFile, connection: Connection) -> None:
    """The rows go into the schema that they came from, and then through the usual migrations."""
    revision = archive.read(_FORMAT).decode()
    _schema(connection).drop_all(connection)
    migrate(connection, revision)
    for table in _tables(connection):
        with archive.open(f"tables/{table.name}.jsonl") as file:
            rows = (_typed(table, json.loads(line)) for line in file)
            while batch := list(islice(rows, _ROWS_AT_ONCE)):
                connection.execute(insert(table), batch)
        if connection.dialect.name == "postgresql" and table.autoincrement_column is not None:
            column = table.autoincrement_column
            connection.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, column.name), func.max(column)))
            )
    migrate(connection, "head")


def _typed(table: Table, row: dict[str, Any]) -> dict[str, Any]:
    times = (column.name for column in table.c if isinstance(column.type, DateTime))
    return row | {name: datetime.fromisoformat(row[name]) for name in times if row[name]}


def _restore_files(archive: ZipFile, home: Path) -> Iterator[Path]:
    for name in (name for name in HOME_FILES if f"home/{name}" in archive.namelist()):
        content, path = archive.read(f"home/{name}"), home / name
        # The old settings may name the old database.
        is_in_the_way = path.read_bytes() != content if path.exists() else name == "settings.env"
        if is_in_the_way:
            yield (path := home / f"{name}.restored")
        path.touch(mode=0o600)
        path.write_bytes(content)
