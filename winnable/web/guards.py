"""Who may ask: other web sites must not reach the service through their visitors' browsers."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from winnable.core.text import quoted
from winnable.rules.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(written: str) -> str:
    """An origin as a browser would send it."""
    try:
        parts = urlsplit(written.strip().lower())
        port, plain = parts.port, parts.path in ("", "/") and not parts.query + parts.fragment
    except ValueError:
        plain = False
    if not (plain and parts.scheme and parts.hostname and "*" not in written):
        raise InputError(
            f"--allow-origin takes an origin such as http://localhost:5173, not {quoted(written)}"
        )
    usual = port is not None and port == _USUAL_PORTS.get(parts.scheme)
    return f"{parts.scheme}://{parts.netloc.rpartition(':')[0] if usual else parts.netloc}"


@dataclass(frozen=True)
class Guard:
    """Refuses a `Host` that is not this server's, which is how DNS rebinding shows, and an
    `Origin` that is neither the page's own nor allowed."""

    app: ASGIApp
    host: str
    origins: Collection[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        cause = self._objection(scope) if scope["type"] == "http" else ""
        answer = JSONResponse({"error": cause}, 403) if cause else self.app
        await answer(scope, receive, send)

    def _objection(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        reached_at = (scope.get("server") or ("",))[0]
        if _name_in(host) not in (*LOOPBACK, self.host.lower(), reached_at):
            return f"this server is not {quoted(host)}; use the address that it printed"
        if origin not in (None, f"http://{host}", *self.origins):
            return f"the origin {quoted(origin)} is not allowed; see --allow-origin"
        return ""


def _name_in(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None
