"""The `kikkake` command. Each command imports what it needs, so that `--help` is quick."""

import io
import sys

import typer

from model_server.cli import alexa, feeds, keeping, measuring, replying, serving, speaking, training
from model_server.errors import KikkakeError

app = typer.Typer(
    help="Brings up the news as a friend would.",
    no_args_is_help=True,
    add_completion=False,
    # Rich tracebacks show local variables, and with them tokens.
    pretty_exceptions_enable=False,
)
for command in (
    speaking.say,
    replying.reply,
    speaking.read,
    serving.serve,
    serving.worker,
    serving.links,
    serving.token,
    alexa.notify,
    alexa.announce,
    alexa.doctor,
    keeping.backup,
    keeping.restore,
    training.train,
    measuring.evaluate,
    measuring.bench,
):
    app.command()(command)
app.add_typer(feeds.app, name="feeds")
app.add_typer(alexa.app, name="alexa")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="kikkake")
    except KikkakeError as error:
        sys.exit(f"kikkake: {' '.join(str(error).splitlines())}")
    except OSError as error:
        sys.exit(f"kikkake: {error.filename or 'system error'}: {error.strerror or error}")
