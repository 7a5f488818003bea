"""Clips are served with no token, so a name is the only secret."""

import os
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from pathlib import Path

# When it was made, and then 128 random bits.
_NAME = re.compile(r"[0-9a-f]{40}\.mp3")
_DRAFT = ".draft"


def is_clip(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


class AudioStore(ABC):
    """Every method raises OSError if the storage fails."""

    def __init__(self, clock: Callable[[], datetime]) -> None:
        self._clock = clock

    @abstractmethod
    def write(self, name: str, mp3: bytes) -> None:
        """The clip appears whole or not at all."""

    @abstractmethod
    def read(self, name: str) -> bytes | None: ...

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def names(self) -> Iterator[str]: ...

    @abstractmethod
    def delete(self, name: str) -> None: ...

    @abstractmethod
    def locate(self, name: str) -> str: ...

    def save(self, mp3: bytes) -> str:
        name = f"{int(self._clock().timestamp()):08x}{secrets.token_hex(16)}.mp3"
        self.write(name, mp3)
        return name

    def read_all(self, names: Iterable[str | None]) -> bytes | None:
        """Our clips share one constant bit rate and have no header, so they play back to back as they are."""
        clips = [self.read(name) if name else None for name in names]
        return b"".join(filter(None, clips)) if clips and all(clips) else None

    def join(self, names: Iterable[str | None]) -> str | None:
        return self.save(mp3) if (mp3 := self.read_all(names)) else None

    def sweep(self, keep: Collection[str], made_before: datetime) -> None:
        for name in list(self.names()):
            is_ours = is_clip(name.removesuffix(_DRAFT))
            if is_ours and name not in keep and int(name[:8], 16) < made_before.timestamp():
                self.delete(name)


class AudioFolder(AudioStore):
    def __init__(self, folder: Path, clock: Callable[[], datetime]) -> None:
        super().__init__(clock)
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, name: str, mp3: bytes) -> None:
        draft = self._folder / f"{name}{_DRAFT}"
        try:
            with draft.open("wb") as file:
                file.write(mp3)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._folder / name)
        finally:
            draft.unlink(missing_ok=True)

    def read(self, name: str) -> bytes | None:
        return (self._folder / name).read_bytes() if self.has(name) else None

    def has(self, name: str) -> bool:
        return is_clip(name) and os.access(f"{self._folder}/{name}", os.R_OK)

    def names(self) -> Iterator[str]:
        return (path.name for path in self._folder.iterdir())

    def delete(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)

    def locate(self, name: str) -> str:
        return str(self._folder / name)
