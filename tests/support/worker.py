"""A real worker whose calls to Amazon go to the stand-in on the port that it is given."""

import sys
from datetime import timedelta
from types import SimpleNamespace

import httpx

from model_server.cli.common import load_parts
from model_server.store import leases
from model_server.supervisor import stop_on_signal
from model_server.wiring.worker import Worker
from model_server.worker.loop import run_jobs
from tests.support.loopback import ToLoopback

leases.LEASE_LIFE = timedelta(seconds=15)
parts = load_parts(is_service=True)
parts.amazon_http = httpx.Client(transport=ToLoopback(SimpleNamespace(port=int(sys.argv[1]))))
worker = Worker(parts)
worker.load()
print(worker.leases.holder, flush=True)
run_jobs(worker.jobs(), stop_on_signal())
