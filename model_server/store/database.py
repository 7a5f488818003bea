import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session, sessionmaker

from model_server.errors import KikkakeError

# A commit survives a crash of ours at once, and a power cut from the next checkpoint on.
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=NORMAL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "journal_size_limit=4194304",
)
_SQLITE = {"connect_args": {"timeout": 20}}
_POSTGRESQL = {"connect_args": {"connect_timeout": 3}, "pool_pre_ping": True, "pool_size": 10}


class Database:
    """Opens the store and brings its schema up to date."""

    def __init__(self, url: str) -> None:
        try:
            address = make_url(url)
            if address.drivername in ("postgres", "postgresql"):
                address = address.set(drivername="postgresql+psycopg")
            self.is_sqlite = address.get_backend_name() == "sqlite"
            self.engine = create_engine(address, hide_parameters=True, **(_SQLITE if self.is_sqlite else _POSTGRESQL))
            if self.is_sqlite:
                event.listen(self.engine, "connect", _configure_sqlite)
                event.listen(self.engine, "begin", _lock_sqlite)
            self._sessions = sessionmaker(self.engine, expire_on_commit=False)
            # SQLite makes a waiting thread sleep and try again, which is slow and unfair.
            self._turns = threading.Lock() if self.is_sqlite else nullcontext()
            with self.transaction(lock="schema") as session:
                migrate(session.connection(), "head")
        except ModuleNotFoundError as error:
            raise KikkakeError(f"the database needs {error.name}; install Kikkake's `cluster` extra") from error
        except (SQLAlchemyError, ValueError) as error:
            raise KikkakeError(f"cannot open the database: {str(error).splitlines()[0]}") from error

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[Session]:
        """Those with the same `lock` take turns. Keep it short: on SQLite, all take turns."""
        with self._turns, self._sessions.begin() as session:
            if lock and not self.is_sqlite:
                session.execute(select(func.pg_advisory_xact_lock(zlib.crc32(lock.encode()))))
            yield session

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """One view of all tables, which holds nobody up."""
        options: dict[str, Any] = {"is_snapshot": True} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"}
        with self.engine.connect().execution_options(**options) as connection:
            yield connection

    def erase_log(self) -> None:
        """Deleted rows would linger in SQLite's write-ahead log."""
        if self.is_sqlite:
            with self._turns, closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def migrate(connection: Connection, revision: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise KikkakeError(f"the data is from a newer Kikkake; upgrade to open it ({error})") from error


def upsert(session: Session, table: Any) -> Any:
    """An insert that takes `on_conflict_do_update`."""
    return (sqlite if session.get_bind().dialect.name == "sqlite" else postgresql).insert(table)


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _lock_sqlite(connection: Connection) -> None:
    # Taking the lock first keeps two processes from choosing the same story for one listener.
    connection.exec_driver_sql("BEGIN" if connection.get_execution_options().get("is_snapshot") else "BEGIN IMMEDIATE")
