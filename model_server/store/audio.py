import re
import secrets
from collections.abc import Collection, Iterable
from datetime import datetime
from pathlib import Path

_NAME = re.compile(r"[0-9a-f]{32}\.mp3")


class AudioFiles:
    """Clips are served with no token, so a name is the only secret."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def save(self, mp3: bytes) -> str:
        name = f"{secrets.token_hex(16)}.mp3"
        (self._folder / name).write_bytes(mp3)
        return name

    def find(self, name: str) -> Path | None:
        path = self._folder / name
        return path if _NAME.fullmatch(name) and path.is_file() else None

    def join(self, names: Iterable[str]) -> str | None:
        """Our clips share one constant bit rate and have no header, so they play back to back as they are."""
        paths = [self.find(name) for name in names]
        return self.save(b"".join(path.read_bytes() for path in paths if path)) if all(paths) else None

    def sweep(self, keep: Collection[str], made_before: datetime) -> None:
        for path in self._folder.iterdir():
            if _NAME.fullmatch(path.name) and path.name not in keep and path.stat().st_mtime < made_before.timestamp():
                path.unlink()
