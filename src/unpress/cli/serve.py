"""`unpress serve`: converts documents over HTTP."""

import os
from typing import Final

from unpress.cli.console import report
from unpress.cli.flags import Parser, UsageError, options_from
from unpress.cli.mcp import add_server_flags, check_roots, require_extra
from unpress.model.limits import MIB

DEFAULT_PORT: Final = 8000
LARGEST_PORT: Final = 65535
QUEUED_PER_WORKER: Final = 16
# Lower than the command's, as uploads and answers are held in memory.
DEFAULT_LIMITS: Final = {"max_input_size": 128 * MIB, "max_output_size": 512 * MIB}


def build_parser() -> Parser:
    epilog = "With UNPRESS_TOKEN set, every request but GET /health needs `Authorization: Bearer TOKEN`."
    parser = Parser("unpress serve", "unpress serve [options]", "Convert documents over HTTP.", epilog)
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="any but loopback needs a token (default: %(default)s)")
    add("--port", type=int, default=DEFAULT_PORT, help="0 picks one (default: %(default)s)")
    add(
        "--queue",
        type=int,
        metavar="N",
        help=f"requests that may wait (default: {QUEUED_PER_WORKER} a worker)",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a Host that a local proxy passes on",
    )
    add_server_flags(parser, DEFAULT_LIMITS, needs_root=False)
    return parser


def run(words: list[str]) -> int:
    arguments = build_parser().parse_args(words)
    options = options_from(arguments)
    if not 0 <= arguments.port <= LARGEST_PORT or (arguments.queue or 0) < 0:
        raise UsageError(f"--port is from 0 to {LARGEST_PORT}, and --queue is not negative")
    check_roots(arguments.root or [])
    require_extra("serve", "starlette", "uvicorn", "python_multipart", *(["mcp"] if arguments.root else []))
    from unpress.batch.pool import Pool
    from unpress.service.access import Access, is_loopback
    from unpress.service.app import build_app
    from unpress.service.server import listen, serve, url_of

    # Taken out of the environment, so that workers, which read untrusted files, do not inherit it.
    token = os.environ.pop("UNPRESS_TOKEN", "").strip()
    with (
        listen(arguments.host, arguments.port, has_token=bool(token)) as listener,
        Pool(**vars(options)) as pool,
    ):
        hosts = frozenset(name.lower() for name in arguments.allow_host)
        access = Access(token, is_loopback(listener.getsockname()[0]), hosts)
        mcp = None
        if arguments.root:
            from unpress.mcp.library import Library
            from unpress.mcp.server import http_app

            mcp = http_app(Library(arguments.root, arguments.allow_urls, pool))
        queue_size = QUEUED_PER_WORKER * pool.workers if arguments.queue is None else arguments.queue
        app = build_app(pool, access, queue_size, mcp)
        report(f"listening on {url_of(listener)}")
        serve(app, listener)
    return 0
