"""The prepared stories that may be told now."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, or_, select
from sqlalchemy.orm import Session

from model_server.store.tables import PENDING, READY, EpisodeRow, FeedRow, OpenerRow, PhraseRow, StoryRow
from model_server.talk.choice import Offer, Ranking, rank
from model_server.vocabulary import Alert, Tone

# Of each language, the newest this many are on offer.
MAX_OFFERS = 2000
_RANKING_LIFE = timedelta(seconds=30)
# Each offer on a shelf puts off ranking it again by this long, unless the shelf is small.
_DELAY_AN_OFFER, _SMALL = timedelta(milliseconds=2), 100


class Told(NamedTuple):
    """An opener with its story."""

    id: str
    summary: str
    remark: str
    text: str
    emotion: str
    audio: str | None
    voice: str
    feed_id: int | None
    lang: str
    title: str
    source: str
    url: str
    published: datetime
    expires: datetime | None
    event: str
    tone: str
    topic: str

    def fresh_until(self, now: datetime, fresh: timedelta) -> datetime:
        aged = (now if self.feed_id is None else self.published) + fresh
        return min(aged, self.expires or aged)


_OPENERS, _STORIES = OpenerRow.__table__, StoryRow.__table__
# Every request runs these, so they are built once.
_VERSION = select(select(func.max(_STORIES.c.changed)).scalar_subquery(), select(FeedRow.__table__.c.id).exists())
_TOLD = (
    select(*((_OPENERS if name in _OPENERS.c else _STORIES).c[name] for name in Told._fields))
    .select_from(_OPENERS.join(_STORIES))
    .where(_STORIES.c.id == bindparam("story"), _STORIES.c.state == READY)
    .order_by(_OPENERS.c.rank)
)


@dataclass(frozen=True)
class _Ranked:
    ranking: Ranking
    changed: int | None
    has_feeds: bool
    at: datetime

    def holds(self, changed: int | None, has_feeds: bool, now: datetime) -> bool:
        delay = _DELAY_AN_OFFER * len(self.ranking) * (len(self.ranking) > _SMALL)
        life = _RANKING_LIFE if changed == self.changed else delay
        return has_feeds == self.has_feeds and timedelta() <= now - self.at < life


class Shelf:
    """Keeps each language's ranking between requests. It may be a little old, so `openers` has the last word."""

    def __init__(self, fresh: timedelta) -> None:
        self._fresh = fresh
        self._ranked: dict[str, _Ranked] = {}

    def ranking(self, session: Session, lang: str, now: datetime, *, anew: bool = False) -> Ranking:
        changed, has_feeds = session.connection().execute(_VERSION).one()
        known = self._ranked.get(lang)
        if anew or known is None or not known.holds(changed, has_feeds, now):
            ranking = rank(offers(session, lang, now, self._fresh), now)
            known = self._ranked[lang] = _Ranked(ranking, changed, has_feeds, now)
        return known.ranking

    def openers(self, session: Session, offer: Offer, now: datetime) -> list[Told]:
        """Empty if the story has since been withdrawn."""
        told = map(Told._make, session.connection().execute(_TOLD, {"story": offer.story_id}))
        return [one for one in told if one.event == offer.event and one.fresh_until(now, self._fresh) > now]


def has_feeds(session: Session) -> bool:
    return bool(session.scalar(select(exists(FeedRow))))


def tellable(session: Session, now: datetime, fresh: timedelta) -> ColumnElement[bool]:
    """Fresh stories of the feeds. Samples count only while there is no feed at all."""
    if not has_feeds(session):
        return StoryRow.feed_id.is_(None)
    return and_(
        StoryRow.feed_id.is_not(None),
        StoryRow.published > now - fresh,
        or_(StoryRow.expires.is_(None), StoryRow.expires > now),
    )


def is_preparing(session: Session, lang: str, now: datetime, fresh: timedelta) -> bool:
    waiting = exists().where(StoryRow.state == PENDING, StoryRow.lang == lang, tellable(session, now, fresh))
    return bool(session.scalar(select(waiting)))


def offers(session: Session, lang: str, now: datetime, fresh: timedelta) -> Sequence[Offer]:
    names = ("id", "event", "source", "published", "position", "tone", "topic", "alert", "is_backlog")
    ready = select(*(_STORIES.c[name] for name in names)).filter_by(state=READY, lang=lang)
    newest = ready.where(tellable(session, now, fresh)).order_by(StoryRow.published.desc()).limit(MAX_OFFERS)
    return [
        Offer(key, event, source, published, position, Tone(tone), topic, alert and Alert(alert), is_backlog)
        for key, event, source, published, position, tone, topic, alert, is_backlog in session.execute(newest)
    ]


def episodes(session: Session, outlet: str, now: datetime, fresh: timedelta) -> list[EpisodeRow]:
    """Newest first. An episode goes when one of its stories grows old, is corrected or is lifted."""
    rows = session.scalars(select(EpisodeRow).filter_by(outlet=outlet).order_by(EpisodeRow.created.desc())).all()
    used = select(OpenerRow.id).join(StoryRow).where(OpenerRow.id.in_([n for row in rows for n in row.openers.split()]))
    standing = set(session.scalars(used.where(tellable(session, now, fresh))))
    return [row for row in rows if standing.issuperset(row.openers.split())]


def phrase_clips(session: Session) -> dict[str, str]:
    return {row.text: row.audio for row in session.execute(select(PhraseRow.text, PhraseRow.audio))}
