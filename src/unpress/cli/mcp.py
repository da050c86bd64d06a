"""`unpress mcp --root DIR`: serves documents to an agent over standard input and output."""

import os
from importlib.util import find_spec

from unpress.cli.flags import Parser, add_option_flags, options_from
from unpress.model.errors import InputError, UnpressError

# These describe one document or write files, which a server does not.
NOT_FOR_SERVERS = ("pages", "page_breaks", "image_dir", "layout", "file_name", "content_type", "base_url")


def run(words: list[str]) -> int:
    parser = Parser(
        "unpress mcp", "unpress mcp --root DIR [options]", "Serve documents to an agent over stdio."
    )
    parser.add_argument(
        "--root", action="append", required=True, metavar="DIR", help="a folder that may be read; repeatable"
    )
    parser.add_argument(
        "--allow-urls", action="store_true", help="let the agent open public http and https URLs"
    )
    add_option_flags(parser, without=NOT_FOR_SERVERS)
    arguments = parser.parse_args(words)
    options = options_from(arguments)
    for root in arguments.root:
        if not os.path.isdir(root):
            raise InputError(f"{root}: no such folder")
    if find_spec("mcp") is None:
        raise UnpressError(
            'the server needs the mcp extra: run `pip install ".[mcp]"` in the unpress checkout'
        )
    from unpress.mcp.library import Library
    from unpress.mcp.server import build_server

    build_server(Library(arguments.root, arguments.allow_urls, options)).run("stdio")
    return 0
