"""Keeps the web server and the worker running side by side."""

import logging
import signal
import socket
import subprocess
import sys
import threading
import time

from model_server.errors import KikkakeError

_RESTART_SECONDS = 5
_STOP_SECONDS = 10
# -P keeps the current folder off the import path.
_PYTHON = (sys.executable, "-P", "-m")

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        raise KikkakeError(f"cannot listen on {host}:{port}: {error.strerror}; try another --port") from error


def stop_on_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    return stop


def supervise(listener: socket.socket, address: str, *, with_worker: bool) -> int:
    """Runs until a signal, or until the web server exits. A worker that dies is started again."""
    stop = stop_on_signal()
    options = ["--bind", f"fd://{listener.fileno()}", "--threads", "16", "--log-level", "warning"]
    web = subprocess.Popen(
        [*_PYTHON, "gunicorn", *options, "--graceful-timeout", "5", f"model_server.wiring.web:web_app({address!r})"],
        pass_fds=[listener.fileno()],
    )
    worker, started = _start_worker() if with_worker else (None, 0.0)
    try:
        while not stop.wait(0.5) and web.poll() is None:
            if worker and worker.poll() is not None and time.monotonic() - started > _RESTART_SECONDS:
                log.error("The worker exited with status %s; starting it again", worker.returncode)
                worker, started = _start_worker()
    finally:
        _end(*filter(None, [web, worker]))
    return 0 if stop.is_set() else 1


def _start_worker() -> tuple[subprocess.Popen[bytes], float]:
    return subprocess.Popen([*_PYTHON, "model_server", "worker"]), time.monotonic()


def _end(*processes: subprocess.Popen[bytes]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
