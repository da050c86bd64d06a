"""The ASGI application: its routes, and the queue in front of the workers."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any, Final

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from unpress.batch.pool import Pool
from unpress.model.errors import InternalError, OptionError, UnpressError
from unpress.service.access import Access, AccessMiddleware
from unpress.service.answers import conversion_answer, page_answer
from unpress.service.errors import RequestError, error_response
from unpress.service.openapi import description
from unpress.service.page import page_response
from unpress.service.query import parse_query
from unpress.service.uploads import FORM_OVERHEAD_BYTES, Upload
from unpress.version import VERSION

PASSWORD_HEADER: Final = "x-unpress-password"  # proxies log the query string
# For each worker, the uploads in memory may add up to this many times the largest that is allowed.
FULL_UPLOADS_HELD: Final = 2
MIN_HELD_BYTES: Final = 64 * 1024 * 1024


class Conversions:
    """At most `queue_size` requests wait for a worker. An upload takes its place once it has arrived."""

    def __init__(self, pool: Pool, queue_size: int) -> None:
        self._pool = pool
        self._capacity = pool.workers + queue_size
        largest = pool.options.limits.max_input_size + FORM_OVERHEAD_BYTES
        self._max_held_bytes = max(MIN_HELD_BYTES, FULL_UPLOADS_HELD * pool.workers * largest)
        self._held_bytes = 0
        self._admitted = 0

    async def health(self, _: Request) -> Response:
        counts = {"workers": self._pool.workers, "requests": self._admitted}
        return JSONResponse({"status": "ok", "version": VERSION, **counts})

    async def convert(self, request: Request) -> Response:
        return await self._answer(request, conversion_answer)

    async def inspect(self, request: Request) -> Response:
        return await self._answer(request, partial(page_answer, view=request.path_params["view"]))

    async def _answer(self, request: Request, answer: Callable[..., bytes]) -> Response:
        options, wanted = parse_query(request.query_params.multi_items(), self._pool.options)
        self._refuse_if_full()
        upload = Upload(options.limits.max_input_size)
        try:
            await upload.receive(request, self._hold)
            self._refuse_if_full()
            password = request.headers.get(PASSWORD_HEADER, "").encode("latin-1").decode("utf-8", "replace")
            options = replace(
                options,
                file_name=options.file_name or upload.name,
                content_type=options.content_type or upload.content_type,
                password=password or options.password,
            )
            self._admitted += 1
            try:
                work = self._pool.arun(partial(answer, wanted=wanted), upload.file.getvalue(), options)
                return Response(await _while_connected(request, work), media_type="application/json")
            finally:
                self._admitted -= 1
        finally:
            self._held_bytes -= upload.received
            upload.file.close()  # a traceback may outlive the request

    def _refuse_if_full(self) -> None:
        if self._admitted >= self._capacity:
            raise RequestError("all workers are busy and the queue is full; try again", "queue_full")

    def _hold(self, size: int) -> None:
        self._held_bytes += size
        if self._held_bytes > self._max_held_bytes:
            raise RequestError("the server holds too many large uploads; try again", "queue_full")


async def _while_connected(request: Request, work: Coroutine[Any, Any, bytes]) -> bytes:
    """Awaits the work, and cancels it if the client leaves, which after the body is the only message to come."""
    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    leaving.add_done_callback(lambda _: working.cancel())
    try:
        await asyncio.wait([working])
    finally:
        leaving.cancel()
    if working.cancelled():
        raise ClientDisconnect
    return working.result()


def build_app(pool: Pool, access: Access, queue_size: int, mcp: Starlette | None = None) -> Starlette:
    """`mcp` is the MCP SDK's application, with its one route and its lifespan."""
    conversions = Conversions(pool, queue_size)
    openapi = description(has_token=bool(access.token))

    routes = [
        Route("/convert", conversions.convert, methods=["POST"]),
        Route("/health", conversions.health),
        Route("/openapi.json", JSONResponse(openapi), methods=["GET"]),
        Route("/", page_response(), methods=["GET"]),
        Route("/inspect/{view:int}", conversions.inspect, methods=["POST"]),
    ]
    if mcp is not None:  # a GET would open a stream that nothing is sent on, and hold up a shutdown
        routes.append(Route("/mcp", mcp, methods=["POST"]))
    return Starlette(
        routes=routes,
        middleware=[Middleware(AccessMiddleware, access)],
        exception_handlers=dict.fromkeys(
            (UnpressError, OptionError, HTTPException, ClientDisconnect, Exception), _failure
        ),
        lifespan=mcp.router.lifespan_context if mcp else None,
    )


async def _failure(_: Request, error: Exception) -> Response:
    if isinstance(error, UnpressError):
        return error_response(error)
    if isinstance(error, HTTPException):
        code = "not_found" if error.status_code == 404 else "method_not_allowed"
        response = error_response(RequestError(f"{error.detail}; /openapi.json describes the service", code))
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, OptionError | ClientDisconnect):
        return error_response(RequestError(str(error)))
    return error_response(InternalError("internal error; the server's log has the cause"))
