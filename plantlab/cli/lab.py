"""`plantlab lab`."""

import socket
from typing import Annotated

import typer

from plantlab.errors import PlantlabError

_WILDCARDS = ("0.0.0.0", "::")


def lab(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8501, or the next free one.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 opens the lab to a classroom, as guests.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser tab.")] = False,
) -> None:
    """Open the lab in your browser."""
    from streamlit.web.cli import main as streamlit

    from plantlab.ui import LAB_FOLDER
    from plantlab.ui.visitors import remove_leftovers

    _check_address(host, port or 0)
    remove_leftovers()
    options = {"server.address": host, "server.headless": no_browser, "server.port": port}
    if host in _WILDCARDS:
        typer.echo(f"Guests can use this machine's name ({socket.gethostname()}) in the URL below.", err=True)
    else:
        options["browser.serverAddress"] = host
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    streamlit(["run", str(LAB_FOLDER / "app.py"), *flags], prog_name="streamlit")


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, UnicodeError) as error:
        raise PlantlabError(
            f"Cannot listen on {host}, port {port or 8501} ({error}). Choose another --host or --port."
        ) from error
