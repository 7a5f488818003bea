"""`serve`, `worker` and `token`."""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from model_server.cli.common import DEFAULT_PORT, Port, load_parts

if TYPE_CHECKING:
    from model_server.desk import Desk
    from model_server.wiring.parts import Parts

_WORKER_NICENESS = 10


def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    worker: Annotated[bool, typer.Option(help="Whether to run a worker beside the server.")] = True,
    links: Annotated[bool, typer.Option(help="Whether to print the links that hold secrets.")] = True,
) -> None:
    """Run the model server and its worker."""
    from model_server.supervisor import listen, supervise
    from model_server.worker.upkeep import forget_outdated

    listener = listen(host, port)
    address = f"http://{host}:{listener.getsockname()[1]}"
    parts = load_parts(address, is_service=True)
    # What the two processes share is made, and what they would trip over is found, before they start.
    desk, _checked = parts.desk, (parts.settings.api_token(), parts.models.writer_names, parts.models.reader)
    forget_outdated(desk.database, tell_sensitive=parts.settings.tell_sensitive, dictionary=parts.models.reader.own)
    print(f"Serving at {address}" + (f" and {desk.base_url}" if desk.base_url != address else ""), flush=True)
    # Secrets are for a person's eyes, and under a service manager standard output is a log.
    if links:
        _show_links(parts, address)
    print("Preparing the first opener. Stop with Ctrl-C.", flush=True)
    threading.Thread(target=_show_first_opener, args=(desk, parts.settings.lang), daemon=True).start()
    sys.exit(supervise(listener, address, with_worker=worker))


def _show_links(parts: "Parts", address: str) -> None:
    from model_server.web.briefings import PATHS

    print(f"The page: {address}/?token={quote(parts.settings.api_token(), safe='')}", flush=True)
    for outlet, key in parts.feed_keys.items():
        print(f"The {outlet} feed: {parts.desk.base_url}{PATHS[outlet].format(key)}", flush=True)


def _show_first_opener(desk: "Desk", lang: str) -> None:
    from sqlalchemy.exc import SQLAlchemyError

    from model_server.languages import LANGUAGES
    from model_server.store.shelf import has_feeds
    from model_server.talk.choice import History

    told = None
    while told is None:
        time.sleep(1)
        with suppress(SQLAlchemyError), desk.database.transaction() as session:
            tried = (lang, *LANGUAGES) if has_feeds(session) else (lang,)
            told = next(filter(None, (desk.peek(session, one, History()) for one in tried)), None)
    print(
        told.text,
        f"MP3: {desk.audio.locate(told.audio)}" if told.audio else "Alexa's own voice will speak it.",
        sep="\n",
        flush=True,
    )


def worker() -> None:
    """Run the worker alone. `serve` starts one by itself."""
    from model_server.supervisor import stop_on_signal
    from model_server.wiring.worker import Worker
    from model_server.worker.loop import run_jobs

    # A listener who is waiting for a reply comes first.
    os.nice(_WORKER_NICENESS)
    own = Worker(load_parts(is_service=True))
    own.load()
    run_jobs(own.jobs(), stop_on_signal())
    own.leases.release_all()


def links(port: Port = DEFAULT_PORT) -> None:
    """Print the links to the page and the audio feeds. They hold secrets."""
    address = f"http://127.0.0.1:{port}"
    _show_links(load_parts(address), address)


def token() -> None:
    """Print the token that the skill must send."""
    print(load_parts().settings.api_token())
