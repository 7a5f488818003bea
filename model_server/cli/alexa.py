"""The commands that reach a real speaker."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from model_server.cli.common import DEFAULT_PORT, Port, load_parts
from model_server.errors import KikkakeError

app = typer.Typer(help="Deploy the skill.", no_args_is_help=True)


class Host(StrEnum):
    LAMBDA = "lambda"
    SERVER = "server"


@app.command()
def package(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    host: Annotated[
        Host, typer.Option(help="Where the skill runs: AWS Lambda, or /alexa on the server.")
    ] = Host.LAMBDA,
    wildcard: Annotated[bool, typer.Option("--wildcard", help="The certificate is for *.your-domain.")] = False,
) -> None:
    """Write a folder for `ask deploy`, and lambda.zip."""
    from model_server.deploy.manifest import server_endpoint
    from model_server.deploy.package import write_package

    is_own = host is Host.SERVER
    write_package(folder, server_endpoint(load_parts().settings.public_url, wildcard=wildcard) if is_own else None)
    print(f"Wrote {folder}. Next: cd there and run `ask deploy`.")


def notify() -> None:
    """Send a notification now to each listener who has opted in."""
    from model_server.store.listeners import subscribers

    parts = load_parts()
    if parts.notifier is None:
        raise KikkakeError("set KIKKAKE_ALEXA_CLIENT_ID and KIKKAKE_ALEXA_CLIENT_SECRET first")
    with parts.desk.database.transaction() as session:
        if not subscribers(session):
            raise KikkakeError("no listener has opted in; allow the skill's notifications in the Alexa app")
    outcomes = parts.notifier.notify_now()
    if faults := [fault for fault in outcomes if fault]:
        raise KikkakeError(f"{len(faults)} of {len(outcomes)} not sent: {faults[0]}")
    print(f"Sent {len(outcomes)}." if outcomes else "Nothing new to announce.")


def announce() -> None:
    """Speak the next opener on Home Assistant now."""
    parts = load_parts()
    if parts.announcer is None:
        raise KikkakeError("set KIKKAKE_HA_URL, KIKKAKE_HA_TOKEN and KIKKAKE_HA_ENTITY first")
    print(parts.announcer.announce(parts.clock()) or "Nothing new to announce.")


def doctor(port: Port = DEFAULT_PORT) -> None:
    """Check the set-up, and name the fix for each fault."""
    import httpx

    from model_server.deploy.doctor import Doctor, Verdict

    with httpx.Client(timeout=5) as http:
        verdicts = []
        for name, verdict, detail in Doctor(load_parts(), f"http://127.0.0.1:{port}", http).examine():
            print(f"{verdict:<5} {name}: {detail}", flush=True)
            verdicts.append(verdict)
    raise typer.Exit(int(Verdict.FAIL in verdicts))
