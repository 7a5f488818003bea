from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from model_server.wiring.parts import Parts

DEFAULT_PORT = 8765

Port = Annotated[int, typer.Option(min=0, max=65535, help="The server's port.")]
Lang = Annotated[
    str | None, typer.Option(help="The language of the stories, ja or en. By default it is seen from them.")
]
Writers = Annotated[str | None, typer.Option(help="The writers to ask, in order, such as lm,rules,retrieval.")]


def load_parts(address: str = "", writers: str | None = None, *, is_service: bool = False) -> "Parts":
    from model_server.logs import configure_logging
    from model_server.settings import load_settings
    from model_server.wiring.parts import Parts

    settings = load_settings(writers=writers) if writers else load_settings()
    configure_logging(settings.secrets() if is_service else (), is_service=is_service)
    return Parts(settings, address)
