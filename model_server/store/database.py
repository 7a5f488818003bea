from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, create_engine, event
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session, sessionmaker

from model_server.errors import KikkakeError


class Database:
    """Opens the store and brings its schema up to date."""

    def __init__(self, url: str) -> None:
        try:
            self.engine = create_engine(url, pool_pre_ping=True, hide_parameters=True)
            if self.engine.dialect.name == "sqlite":
                event.listen(self.engine, "connect", _configure_sqlite)
                event.listen(self.engine, "begin", _lock_sqlite)
            self._migrate()
        except CommandError as error:
            raise KikkakeError(f"the database is from a newer Kikkake; upgrade to open it ({error})") from error
        except (SQLAlchemyError, ModuleNotFoundError) as error:
            raise KikkakeError(f"cannot open the database: {str(error).splitlines()[0]}") from error
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)

    def transaction(self) -> AbstractContextManager[Session]:
        """Keep it short: on SQLite it holds the only write lock."""
        return self._sessions.begin()

    def erase_log(self) -> None:
        """Deleted rows would linger in SQLite's write-ahead log."""
        if self.engine.dialect.name == "sqlite":
            with closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _lock_sqlite(connection: Connection) -> None:
    # Taking the lock first keeps two requests from choosing the same story for one listener.
    connection.exec_driver_sql("BEGIN IMMEDIATE")
