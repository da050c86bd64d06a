"""`unpress mcp --root DIR`: serves documents to an agent over standard input and output."""

import os
from collections.abc import Iterable
from importlib.util import find_spec

from unpress.cli.flags import Parser, add_option_flags, options_from
from unpress.model.errors import InputError, UnpressError
from unpress.model.limits import MIB
from unpress.runtime.processes.cpus import usable_cpus

MAX_DEFAULT_WORKERS = 4  # one agent is served, on a machine that has other work
# Lower than the command's, as every passage of a document is held in memory.
DEFAULT_LIMITS = {"max_spreadsheet_cells": 10_000_000, "max_output_size": 256 * MIB}
# These describe one document or write files, which a server does not.
NOT_FOR_SERVERS = ("pages", "page_breaks", "image_dir", "layout", "file_name", "content_type", "base_url")


def run(words: list[str]) -> int:
    parser = Parser(
        "unpress mcp", "unpress mcp --root DIR [options]", "Serve documents to an agent over stdio."
    )
    add_server_flags(parser, DEFAULT_LIMITS, needs_root=True)
    arguments = parser.parse_args(words)
    options = options_from(arguments)
    check_roots(arguments.root)
    require_extra("mcp", "mcp")
    from unpress.batch.pool import Pool
    from unpress.mcp.library import Library
    from unpress.mcp.server import build_server

    workers = options.workers or min(usable_cpus(), MAX_DEFAULT_WORKERS)
    with Pool(**vars(options) | {"workers": workers}) as pool:
        build_server(Library(arguments.root, arguments.allow_urls, pool)).run("stdio")
    return 0


def add_server_flags(parser: Parser, limits: dict[str, int], *, needs_root: bool) -> None:
    """The flags that `unpress serve` has too."""
    add = parser.add_argument
    meaning = "a folder that agents may read; repeatable"
    add("--root", action="append", required=needs_root, metavar="DIR", help=meaning)
    add("--allow-urls", action="store_true", help="let agents open public http and https URLs")
    add_option_flags(parser, NOT_FOR_SERVERS, limits)


def check_roots(roots: Iterable[str]) -> None:
    for root in roots:
        if not os.path.isdir(root):
            raise InputError(f"{root}: no such folder")


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise UnpressError(
            f'the server needs the {extra} extra: run `pip install ".[{extra}]"` in the unpress checkout'
        )
