"""`winnable play` and `winnable serve`."""

import errno
import ipaddress
import socket
import threading
import webbrowser
from collections.abc import Sequence

import click

from winnable.core.text import warn
from winnable.rules.errors import InputError, naming_keywords
from winnable.web import limits

HOST = "127.0.0.1"
PORT = 8152  # a browser keeps its games by address, so this is the same each time
SHUTDOWN_SECONDS = 1

_host = click.option("--host", default=HOST, show_default=True, help="The address to listen on.")
_port = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"0 takes a free one.  [default: {PORT}, or a free one if that is taken]",
)


@click.command()
@_host
@_port
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def play(host: str, port: int | None, no_browser: bool) -> None:
    """Play in the browser, with the solver beside you."""
    _run(host, port, (), limits.SEARCHES, opening=not no_browser)


@click.command()
@_host
@_port
@click.option(
    "--allow-origin", multiple=True, metavar="ORIGIN", help="Let this site's pages call it."
)
@click.option(
    "--searches",
    type=click.IntRange(1, 256),
    default=limits.SEARCHES,
    metavar="N",
    help=f"How many may run at once.  [default: {limits.SEARCHES}]",
)
def serve(host: str, port: int | None, allow_origin: Sequence[str], searches: int) -> None:
    """Answer other programs over HTTP, in JSON.

    The first line printed is the address. /openapi.json describes the routes.
    """
    _run(host, port, allow_origin, searches, opening=False)


def _run(host: str, port: int | None, origins: Sequence[str], searches: int, opening: bool) -> None:
    import uvicorn

    from winnable.web.app import make_app
    from winnable.web.guards import origin_of

    app = make_app(host, list(map(origin_of, origins)), searches)
    with _listen(host, port) as listener:
        click.echo(address := address_of(*listener.getsockname()[:2]))
        click.echo("Ctrl-C stops the server.", err=True)
        if opening:  # a browser in the terminal would block
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        config = uvicorn.Config(
            app,
            log_level="warning",
            proxy_headers=False,
            ws="none",
            limit_concurrency=limits.CONNECTIONS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        with naming_keywords():
            uvicorn.Server(config).run([listener])


def address_of(host: str, port: int) -> str:
    """Where a client finds a socket that is bound here. Warns if other machines may too."""
    bound = ipaddress.ip_address(host)
    if not bound.is_loopback:
        warn(f"listening on {host}: anyone who can reach this machine can use it, with no password")
    if bound.is_unspecified:
        return f"http://{HOST}:{port}"
    return f"http://[{host}]:{port}" if bound.version == 6 else f"http://{host}:{port}"


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, PORT if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            warn(f"port {PORT} is taken, so another is used")
            return _listen(host, 0)
        cause = str(error.strerror).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}, port {port or PORT}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
    return listener
