"""A real PostgreSQL and a real S3-compatible server, each in a temporary folder on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.needs import missing

_PATIENCE_SECONDS = 300
KEYS = {"AWS_ACCESS_KEY_ID": "test-key", "AWS_SECRET_ACCESS_KEY": "test-secret", "AWS_DEFAULT_REGION": "us-east-1"}


def wait_for(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return result


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Postgres:
    def __enter__(self):
        self._programs = Path(shutil.which("initdb") or missing("PostgreSQL's programs on PATH")).resolve().parent
        self._folder, (self.port,), self._count = tempfile.mkdtemp(), free_ports(1), 0
        # PostgreSQL refuses to run as root.
        self._user = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self._user:
            shutil.chown(self._folder, "nobody")
        self._run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL, **self._user)

    def start(self):
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-p {self.port} -h 127.0.0.1 -k ''")

    def crash(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def new_database(self):
        self._count += 1
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "test", f"test{self._count}")
        return f"postgresql://test@127.0.0.1:{self.port}/test{self._count}"


@contextlib.contextmanager
def seaweed():
    """Yields the environment in which boto3 finds it. It has the bucket `clips`."""
    weed = shutil.which("weed") or missing("SeaweedFS's `weed` on PATH")
    names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
    ports = free_ports(len(names))
    options = [*(f"-{name}={port}" for name, port in zip(names, ports, strict=True)), "-master.volumeSizeLimitMB=64"]
    options += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    environment = KEYS | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports[0]}"}
    keys = {name.lower(): KEYS[name] for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
    client = boto3.client("s3", "us-east-1", endpoint_url=environment["AWS_ENDPOINT_URL"], **keys)

    def is_ready():
        with contextlib.suppress(BotoCoreError, ClientError):
            return client.list_buckets()["Buckets"] or not client.create_bucket(Bucket="clips")

    with tempfile.TemporaryDirectory() as folder:
        command = [weed, "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", *options]
        with subprocess.Popen(command, cwd=folder, env=os.environ | KEYS, stderr=subprocess.DEVNULL) as server:
            try:
                wait_for(is_ready)
                yield environment
            finally:
                server.kill()
