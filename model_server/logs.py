"""Log lines: JSON for a service, plain for a person, and never with a listener's id or a secret."""

import json
import logging
import re
import sys
from collections.abc import Iterable
from datetime import UTC, datetime

_HIDDEN = "[hidden]"
_PRIVATE = r"amzn1\.ask\.(?:account|person|device)\.[\w.-]+|(?<=Bearer )\S+|(?<=://)[^/\s@]+(?=@)|(?<=token=)[^&\s]+"
_SHORTEST_SECRET = 6


class Formatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str], *, as_json: bool) -> None:
        super().__init__("%(message)s")
        known = (re.escape(secret) for secret in secrets if len(secret) >= _SHORTEST_SECRET)
        self._private, self._as_json = re.compile("|".join([_PRIVATE, *known])), as_json

    def format(self, record: logging.LogRecord) -> str:
        message = self._private.sub(_HIDDEN, super().format(record))
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {"time": time, "level": record.levelname.lower(), "logger": record.name, "pid": record.process}
        return json.dumps(entry | {"message": message}, ensure_ascii=False) if self._as_json else f"kikkake: {message}"


def configure_logging(secrets: Iterable[str], *, is_service: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(secrets, as_json=is_service and not sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
