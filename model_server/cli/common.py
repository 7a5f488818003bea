from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from model_server.wiring import Parts

DEFAULT_PORT = 8765

Port = Annotated[int, typer.Option(min=0, max=65535, help="The server's port.")]
Lang = Annotated[str, typer.Option(help="The language of the stories.")]
Writers = Annotated[str | None, typer.Option(help="The writers to ask, in order, such as lm,rules,retrieval.")]


def load_parts(address: str = "", writers: str | None = None) -> "Parts":
    from model_server.settings import load_settings
    from model_server.wiring import Parts, configure_logging

    configure_logging()
    return Parts(load_settings(writers=writers) if writers else load_settings(), address)
