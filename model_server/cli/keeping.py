"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from model_server.cli.common import load_parts
from model_server.errors import KikkakeError

Backup = Annotated[Path, typer.Argument(metavar="FILE", help="A zip file.")]


def backup(file: Backup) -> None:
    """Save the database, the audio, your dictionary, settings and token. The server may be running."""
    from model_server.store.backup import write_backup

    parts = load_parts()
    if file.exists():
        raise KikkakeError(f"{file} is already there; choose a new name")
    if not parts.settings.has_database:
        raise KikkakeError(f"{parts.settings.home} holds no database; check KIKKAKE_HOME")
    write_backup(parts.desk.database, parts.desk.audio, parts.settings.home, file)
    print(f"Saved {file}. It holds your token, so keep it private.")


def restore(file: Backup) -> None:
    """Load a backup into an unused home or database. Stop the server first."""
    from model_server.store.backup import restore_backup

    parts = load_parts()
    for path in restore_backup(parts.desk.database, parts.desk.audio, parts.settings.home, file):
        print(f"To use the old {path.stem}, rename {path}")
    print(f"Restored {file}.")
