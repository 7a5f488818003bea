"""The real parts around a temporary home, with a clock that tests move."""

from datetime import datetime, timedelta
from functools import cached_property

from model_server.settings import Settings
from model_server.store.tables import FeedRow
from model_server.wiring.parts import Parts
from model_server.wiring.web import make_app
from model_server.wiring.worker import Worker
from model_server.worker.polling import poll_due_feeds
from skill.app import Skill
from tests.support import alexa
from tests.support.loopback import rss

PUBLIC_URL = "https://news.example.com"
TOKEN = "test-token"

# Made-up news.
ELEPHANT = "青葉動物園でゾウの赤ちゃんが誕生"
LIBRARY = "若葉市に新しい図書館が開館"
FARES = "みなと鉄道が運賃を値上げへ"
MATCH = "白浜高校がサッカー県大会で優勝"
FIRE = "住宅火災で2人が死亡"


class Clock:
    def __init__(self):
        self.now = datetime.fromisoformat("2026-03-10T06:50:00+09:00")

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Household:
    def __init__(self, home, clock, publisher, **settings):
        defaults = {"token": TOKEN, "skill_id": alexa.SKILL_ID, "writers": "rules,retrieval"}
        self.parts = Parts(Settings(home=home, **defaults | settings), "http://127.0.0.1:1", clock)
        # No test depends on how fast this machine is.
        self.parts.conversations.seconds = 600
        self.desk, self.clock, self.publisher = self.parts.desk, clock, publisher
        self.skill, self.worker = Skill(self.parts.server, alexa.SKILL_ID), Worker(self.parts)

    @cached_property
    def client(self):
        return make_app(self.parts).test_client()

    def publish(self, *items, path="/feed", outlet="青葉新聞", **feed):
        """Replaces a feed's items, and lets the worker take them in."""
        items = [{"title": item} if isinstance(item, str) else item for item in items]
        self.publisher.pages[path] = rss(*({"published": self.clock()} | item for item in items), outlet=outlet)
        self.poll(path, **feed)
        self.prepare()

    def poll(self, path="/feed", lang="ja", is_new=False):
        """Unless it `is_new`, the feed has been polled before, and brings no backlog."""
        url = self.publisher.url + path
        with self.desk.database.transaction() as session:
            feed = session.query(FeedRow).filter_by(url=url).first() or FeedRow(
                url=url, lang=lang, timezone="Asia/Tokyo", last_success=None if is_new else self.clock()
            )
            feed.next_poll = self.clock()
            session.add(feed)
        for thread in poll_due_feeds(self.desk.database, self.clock()):
            thread.join()

    def prepare(self):
        while self.worker.preparer.prepare_next():
            pass

    def voice_phrases(self):
        self.worker.keep_phrases()

    def keep_up(self):
        while self.worker.keep_up():
            pass

    def hear(self, listener=alexa.USER):
        return self.desk.next_opener(listener, "ja")

    def titles(self, listener=alexa.USER):
        """All that the listener has yet to hear, in order."""
        heard = []
        while isinstance(opener := self.hear(listener), dict):
            heard.append(opener["story"]["title"])
        return heard

    def ask(self, event):
        return alexa.checked(self.skill.answer(event))
