"""The routes."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from winnable.core.text import decode, json_values, quoted
from winnable.core.version import VERSION
from winnable.rules.errors import InputError
from winnable.views import replay
from winnable.web import jobs, limits, sittings
from winnable.web.description import describe
from winnable.web.guards import Guard
from winnable.web.jobs import Job, Json, Reply
from winnable.web.limits import RefusalError
from winnable.web.workers import FAULT, Pool

STATIC = Path(__file__).with_name("static")
# The addresses follow the folders, so that the scripts' imports hold in both.
FOLDERS = {"/web/static": STATIC, "/views/replay": Path(replay.__file__).parent}
MEDIA = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
}
CLIENT_LEFT = 499


def make_app(host: str, origins: Collection[str], searches: int) -> FastAPI:
    pool = Pool(searches)

    @contextlib.asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        jobs.collect_notes()
        pool.hire()
        yield
        pool.close()

    # FastAPI's own documentation pages load their scripts from the network.
    app = FastAPI(
        title="Winnable", version=VERSION, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    job: Job
    for job in (jobs.deal, jobs.solve, jobs.verify, jobs.hint, jobs.review):
        name, searching = job.__name__, job not in (jobs.deal, jobs.verify)
        about = {"name": name, "operation_id": name, "description": job.__doc__}
        post = app.post(f"/api/{name}", openapi_extra=describe(name), **about)  # type: ignore[arg-type]
        post(_route(job, pool if searching else None))
    for job in (sittings.games, sittings.begin, sittings.show, sittings.save):
        app.post(f"/table/{job.__name__}", include_in_schema=False)(_route(job, None))
    for job in (sittings.ask, sittings.graded):
        app.post(f"/table/{job.__name__}", include_in_schema=False)(_route(job, pool))

    @app.get("/api/status", operation_id="status")
    async def status() -> Json:
        """The version, and how busy the service is."""
        busy = {"searching": pool.searching, "waiting": pool.waiting, "compiling": pool.compiling}
        return {"version": VERSION, "searches": pool.size, **busy}

    _add_file(app, "/", STATIC / "index.html", "text/html")
    for address, folder in FOLDERS.items():
        for file in sorted(folder.iterdir()):
            if file.suffix in MEDIA:
                _add_file(app, f"{address}/{file.name}", file, MEDIA[file.suffix])

    app.add_exception_handler(HTTPException, _no_route)
    app.add_exception_handler(Exception, lambda *_: _response(jobs.refusal(500, FAULT)))
    if origins:
        methods = ("GET", "POST")
        app.add_middleware(CORSMiddleware, allow_origins=list(origins), allow_methods=methods)
    app.add_middleware(Guard, host=host, origins=origins)
    return app


def _add_file(app: FastAPI, address: str, file: Path, media: str) -> None:
    """Each file has its own route, so that no address is ever taken as a path."""
    content = file.read_bytes()

    async def send(_request: Request) -> Response:
        return Response(content, headers=HEADERS, media_type=media)

    app.add_route(address, send, ["GET"], include_in_schema=False)


def _route(job: Job, pool: Pool | None) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            body = await _body(request)
            if pool is None:
                return _response(await asyncio.to_thread(jobs.run, job, body))
            return _response(await _while_wanted(request, pool.run(job, body)))
        except InputError as error:
            return _response(jobs.refusal(400, str(error)))
        except RefusalError as error:
            return _response(jobs.refusal(error.status, error.message))
        except ClientDisconnect:
            return Response(status_code=CLIENT_LEFT)

    return answer


async def _body(request: Request) -> Json:
    data = bytearray()
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            async for chunk in request.stream():
                data += chunk
                if len(data) > limits.BODY_BYTES:
                    raise RefusalError(413, f"a body may be at most {limits.BODY_BYTES >> 20} MB")
    except TimeoutError:
        raise RefusalError(408, f"the body took over {limits.BODY_SECONDS} seconds") from None
    text = decode(bytes(data), "the body").strip()
    values = json_values(text) if text.startswith("{") else None
    if not values or len(values) > 1:
        raise InputError('the body must be one JSON object, such as {"seed": 42}')
    document: Json = values[0]
    return document


async def _while_wanted(request: Request, work: Awaitable[Reply]) -> Reply:
    """Once the body has been read, the only message still to come is that the client has left."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def _response(reply: Reply) -> Response:
    retry = {"Retry-After": "1"} if reply.status == 503 else {}
    return Response(reply.text, reply.status, HEADERS | retry, "application/json")


def _no_route(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    asked = f"{request.method} {quoted(request.url.path)}"
    return _response(jobs.refusal(error.status_code, f"no route is {asked}; see /openapi.json"))
