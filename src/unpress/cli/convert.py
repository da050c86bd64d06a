"""`unpress INPUT`: converts one document, or hands several to the batch command."""

import argparse
import os
from typing import Final

from unpress.cli import batch
from unpress.cli.console import (
    ProgressBar,
    opened_output,
    refuse_to_overwrite,
    report_warnings,
    standard_input,
)
from unpress.cli.flags import Parser, UsageError, add_option_flags, format_from, options_from
from unpress.conversion import convert_address, convert_source, naming_errors
from unpress.document import DEFAULT_MAX_TOKENS, OUTPUT_FORMATS, Document
from unpress.model.options import Options, check_chunk_sizes
from unpress.model.quick_dataclasses import replace
from unpress.runtime import budget
from unpress.runtime.interpreter import RareCollections, leave_to_exit
from unpress.runtime.processes.cpus import usable_cpus
from unpress.sources.files import is_web_url, seen_from
from unpress.version import VERSION

EXAMPLES: Final = """\
examples:
  unpress report.pdf                     Markdown on standard output
  unpress report.docx -o report.json     the extension picks the output format
  cat report.pdf | unpress -
  unpress https://example.com/post --main-content
  unpress papers/ -o out/                a folder, on all cores

other commands, each with its own --help:
  unpress inspect report.pdf -o view.html    show how each page was read
  unpress tag report.pdf -o tagged.pdf       write an accessible PDF
  unpress mcp --root papers/                 serve documents to an agent
  unpress serve                              convert over HTTP

exit status: 0 converted, 1 failed, 2 wrong usage"""


def build_parser() -> Parser:
    description = "Turn documents into Markdown, JSON, HTML, text or chunks."
    parser = Parser("unpress", "unpress INPUT... [-o OUTPUT] [options]", description, EXAMPLES)
    engine = "interpreted" if budget.__file__.endswith(".py") else "compiled"
    add = parser.add_argument
    add("--version", action="version", version=f"unpress {VERSION} ({engine} engine)")
    add("inputs", nargs="*", metavar="INPUT", help="a file, a folder, a URL, or - for standard input")
    add("-o", "--output", help="a file, or a folder for several inputs (default: standard output)")
    add("-f", "--format", choices=OUTPUT_FORMATS, help="default: by -o's extension, or markdown")
    meaning = "size of a chunk (default: %(default)s)"
    add("--max-tokens", type=int, default=DEFAULT_MAX_TOKENS, metavar="N", help=meaning)
    add("-q", "--quiet", action="store_true", help="print no warnings and no progress")
    add_option_flags(parser)
    batch.add_arguments(parser)
    return parser


def run(words: list[str]) -> int:
    parser = build_parser()
    arguments = parser.parse_intermixed_args(words)
    if not arguments.inputs:
        parser.error("name a file to convert, or - for standard input")
    if "" in (arguments.output, *arguments.inputs):
        raise UsageError("a file's name is empty")
    if arguments.backend is not None and arguments.hybrid is None and not arguments.describe_images:
        raise UsageError("--backend does nothing without --hybrid auto, --hybrid all or --describe-images")
    arguments.inputs = [path for word in arguments.inputs for path in _expanded(word)]
    if arguments.output == "/dev/stdout":  # opening it again would empty the file in `>> all.md`
        arguments.output = "-"
    if arguments.max_tokens < 1:
        raise UsageError("--max-tokens must be at least 1")
    options = options_from(arguments)
    check_chunk_sizes(arguments.max_tokens, options.min_tokens, options.overlap)
    if batch.is_wanted(arguments):
        return batch.run(arguments, options)
    with RareCollections():  # until the document is written
        _convert_one(arguments, options)
    return 0


def _expanded(word: str) -> list[str]:
    """Windows' shells leave a pattern to the program."""
    if "*" not in word or "://" in word or os.path.exists(word):
        return [word]
    from glob import glob

    return sorted(glob(word, recursive=True)) or [word]


def _convert_one(arguments: argparse.Namespace, options: Options) -> None:
    source, output = arguments.inputs[0], arguments.output
    refuse_to_overwrite(source, output)
    output_format = format_from(arguments)
    image_dir = options.image_dir
    if image_dir is not None and output not in (None, "-"):
        options = replace(options, image_dir=seen_from(output, image_dir))
    document = _convert_input(source, options, arguments.quiet)
    if image_dir is not None:
        document.write_images(image_dir)
    name = None if is_web_url(source) else source  # a URL may hold a token
    with opened_output(output) as file, naming_errors(name):
        document.write(file, output_format, arguments.max_tokens)
    if not arguments.quiet:
        report_warnings(document.warnings)
    leave_to_exit(document)


def _convert_input(source: str, options: Options, quiet: bool) -> Document:
    progress = None if quiet else ProgressBar("page")
    options = replace(options, workers=options.workers or usable_cpus(), progress=progress)
    if is_web_url(source):
        return convert_address(source, options)
    return convert_source(standard_input() if source == "-" else source, options)
