from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

MAX_TITLE = 300
MAX_TEXT = 2000


@dataclass(frozen=True)
class Story:
    id: str
    title: str
    text: str = ""
    published: datetime | None = None
    source: str = ""
    url: str = ""
    # Why the entry could not be read. Such a story is reported and never told.
    problem: str | None = None
    # The other fields of its line, if it came from JSON Lines.
    extras: Mapping[str, object] = field(default_factory=dict, compare=False)

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}" if self.text else self.title
