"""Sends back what was prepared under settings that have since changed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sqlalchemy import delete, select, update

from model_server.store.database import Database
from model_server.store.tables import PENDING, READY, OpenerRow, PhraseRow, StoryRow


def forget_outdated(database: Database, record: Path, *, tell_sensitive: bool, dictionary: Mapping[str, str]) -> None:
    """`record` holds the settings as they last stood, so that a change made while stopped counts too."""
    now: dict[str, Any] = {"tell_sensitive": tell_sensitive, "dictionary": dict(dictionary)}
    before = json.loads(record.read_text(encoding="utf-8")) if record.exists() else now
    with database.transaction() as session:
        if before["tell_sensitive"] and not tell_sensitive:
            session.execute(update(StoryRow).filter_by(state=READY).values(state=PENDING))
        for word in {word for word, _ in before["dictionary"].items() ^ dictionary.items()}:
            holding = select(OpenerRow.story_id).where(OpenerRow.text.contains(word, autoescape=True))
            session.execute(update(StoryRow).where(StoryRow.id.in_(holding)).values(state=PENDING))
            session.execute(delete(PhraseRow).where(PhraseRow.text.contains(word, autoescape=True)))
    if before is now or before != now:
        draft = record.with_suffix(".draft")
        draft.write_text(json.dumps(now), encoding="utf-8")
        draft.replace(record)
