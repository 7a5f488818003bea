"""Prometheus metrics. The worker's come from the database, so every server gives the same."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from flask import Blueprint, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from model_server.desk import Desk
from model_server.store import shelf
from model_server.store.feeds import all_feeds, feed_trouble
from model_server.store.leases import living_workers
from model_server.store.tables import PENDING, CountRow, StoryRow

_BUCKETS = (0.002, 0.005, 0.01, 0.03, 0.1, 0.3, 1, 2, 4)
# The label of each count, and what it counts.
_COUNTS = {
    "stories": ("state", "Stories prepared"),
    "summaries": ("writer", "Summaries chosen"),
    "remarks": ("writer", "First remarks chosen"),
    "candidates_passed": ("writer", "Candidates that the guard passed"),
    "candidates_refused": ("writer", "Candidates that the guard refused"),
    "recordings": ("voice", "Openers voiced"),
    "replies": ("writer", "Replies of this server"),
}


@dataclass(frozen=True, eq=False)
class _Stored(Collector):
    desk: Desk
    replies: Counter[str]

    def collect(self) -> Iterator[Metric]:
        now = self.desk.clock()
        with self.desk.database.transaction() as session:
            waiting = select(func.count()).where(
                StoryRow.state == PENDING, shelf.tellable(session, now, self.desk.fresh)
            )
            depth, workers, feeds = session.scalar(waiting), living_workers(session, now), all_feeds(session)
            counts = [(row.name, row.label, row.total) for row in session.scalars(select(CountRow))]
        yield GaugeMetricFamily("kikkake_queue_depth", "Fresh stories that wait for a worker", depth)
        yield GaugeMetricFamily("kikkake_workers", "Workers heard from lately", workers)
        ages = GaugeMetricFamily("kikkake_feed_age_seconds", "The age of a feed's newest story", labels=["feed"])
        troubles = GaugeMetricFamily(
            "kikkake_feed_failing", "Whether a feed is failing, overdue or stale", labels=["feed"]
        )
        # By number, since an address may hold a key.
        for feed in feeds:
            troubles.add_metric([str(feed.id)], bool(feed_trouble(feed, now)))
            if feed.newest_story:
                ages.add_metric([str(feed.id)], (now - feed.newest_story).total_seconds())
        yield from (ages, troubles)
        counts += [("replies", writer, total) for writer, total in self.replies.copy().items()]
        for name, (label, meaning) in _COUNTS.items():
            family = CounterMetricFamily(f"kikkake_{name}", meaning, labels=[label])
            for _, value, total in (count for count in counts if count[0] == name):
                family.add_metric([str(value)], total)
            yield family


def metrics_blueprint(desk: Desk, replies: Counter[str]) -> Blueprint:
    blueprint, registry = Blueprint("metrics", __name__), CollectorRegistry()
    registry.register(_Stored(desk, replies))
    latency = Histogram(
        "kikkake_request_seconds", "Time to answer", ["route", "status"], buckets=_BUCKETS, registry=registry
    )

    @blueprint.before_app_request
    def start() -> None:
        g.started = time.perf_counter()

    @blueprint.after_app_request
    def finish(response: Response) -> Response:
        latency.labels(request.endpoint or "none", response.status_code).observe(time.perf_counter() - g.started)
        return response

    @blueprint.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)

    return blueprint
