"""`serve`, `worker` and `token`."""

import sys
import threading
import time
from typing import TYPE_CHECKING, Annotated

import typer

from model_server.cli.common import DEFAULT_PORT, Port, load_parts

if TYPE_CHECKING:
    from model_server.desk import Desk


def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run the model server and its worker."""
    from model_server.languages.ja.reading.dictionary import read_dictionary
    from model_server.supervisor import listen, supervise
    from model_server.web.briefings import PATHS

    listener = listen(host, port)
    address = f"http://{host}:{listener.getsockname()[1]}"
    parts = load_parts(address)
    # What the two processes share is made, and what they would trip over is found, before they start.
    desk, _token, _writers = parts.desk, parts.settings.api_token(), parts.writer_names
    parts.forget_outdated(read_dictionary(parts.settings.dictionary))
    print(f"Serving at {address}" + (f" and {desk.base_url}" if desk.base_url != address else ""), flush=True)
    for outlet, key in parts.feed_keys.items():
        print(f"The {outlet} feed: {desk.base_url}{PATHS[outlet].format(key)}", flush=True)
    print("Preparing the first opener. Stop with Ctrl-C.", flush=True)
    threading.Thread(target=_show_first_opener, args=(desk,), daemon=True).start()
    sys.exit(supervise(listener, address))


def _show_first_opener(desk: "Desk") -> None:
    while (opener := desk.preview("ja")) is None:
        time.sleep(1)
    print(f"{opener.text}\nMP3: {desk.audio.find(opener.audio)}", flush=True)


def worker() -> None:
    """Run the worker alone. `serve` starts one by itself."""
    from model_server.supervisor import stop_on_signal
    from model_server.worker.loop import run_jobs

    jobs = load_parts().jobs()
    run_jobs(jobs, stop_on_signal())


def token() -> None:
    """Print the token that the skill must send."""
    print(load_parts().settings.api_token())
