"""The flags of a batch, and its checks of the command line. Every start-up imports this, so the rest is lazy."""

import argparse
import os
from typing import TYPE_CHECKING, Final

from unpress.cli.flags import UsageError, implied_format
from unpress.model.options import Options
from unpress.sources.files import is_web_url

if TYPE_CHECKING:
    from unpress.batch.settings import Settings

DEFAULT_SHARD_SIZE: Final = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("batches").add_argument
    add("--cluster", metavar="ADDRESS", help="run on the Dask scheduler at tcp://host:8786")
    add("--shards", choices=("jsonl", "parquet"), help="write files with a row for each document")
    add("--shard-rows", choices=("documents", "chunks"), help="what one row is (default: documents)")
    add(
        "--shard-size", type=int, metavar="N", help=f"inputs for each shard (default: {DEFAULT_SHARD_SIZE:,})"
    )


def is_wanted(arguments: argparse.Namespace) -> bool:
    """Whether the command line asks for more than one local or fetched document in one local file."""
    source, output = arguments.inputs[0], arguments.output or ""
    is_stored = "://" in source and not is_web_url(source)
    return _asks_for_folder(arguments) or is_stored or "://" in output


def run(arguments: argparse.Namespace, options: Options) -> int:
    from unpress.batch.storage.locations import absolute, is_url

    if "-" in arguments.inputs:
        raise UsageError("standard input cannot be part of a batch, or be written to a folder or a URL")
    if is_web_url(arguments.output or ""):
        raise UsageError("-o takes a folder or a store such as s3://bucket/out/, not a web address")
    inputs = [absolute(location) for location in arguments.inputs]
    names_a_file = implied_format(arguments.output) is not None
    is_printed = arguments.output in (None, "-")
    if (names_a_file or is_printed) and not _asks_for_folder(arguments) and not os.path.isdir(inputs[0]):
        from unpress.cli.stored import convert_stored

        return convert_stored(inputs[0], arguments, options)
    if is_printed:
        raise UsageError("several documents need an output folder: add -o out/")
    output = absolute(arguments.output)
    if not is_url(output) and not os.path.isdir(output):
        if os.path.exists(output) or names_a_file:
            raise UsageError(f"{arguments.output} names a file; several documents need a folder: -o out/")
    settings = _settings(arguments, options, output)
    _refuse_own_output(inputs, settings)
    from unpress.cli.batch_progress import run_batch

    return run_batch(
        inputs, settings, arguments.cluster, arguments.shard_size or DEFAULT_SHARD_SIZE, arguments.quiet
    )


def _asks_for_folder(arguments: argparse.Namespace) -> bool:
    source, output = arguments.inputs[0], arguments.output or ""
    flags = (arguments.cluster, arguments.shards, arguments.shard_size, arguments.shard_rows)
    has_flag = any(flag is not None for flag in flags)
    is_folder = output.endswith(("/", os.sep)) or os.path.isdir(output) or os.path.isdir(source)
    return has_flag or is_folder or len(arguments.inputs) > 1


def _settings(arguments: argparse.Namespace, options: Options, output: str) -> "Settings":
    from importlib.util import find_spec

    from unpress.batch.settings import Settings
    from unpress.batch.storage.locations import CLUSTER_EXTRA, absolute, store_of

    if arguments.shard_size is not None and (arguments.shards is None or arguments.shard_size < 1):
        raise UsageError("--shard-size must be at least 1, and goes with --shards")
    chunk_rows = arguments.shard_rows == "chunks"
    if arguments.shard_rows is not None and arguments.shards is None:
        raise UsageError("--shard-rows goes with --shards")
    if chunk_rows and arguments.format not in (None, "chunks"):
        raise UsageError(f"--shard-rows chunks cannot go with -f {arguments.format}")
    if arguments.shards == "parquet" and find_spec("pyarrow") is None:
        raise UsageError(f"Parquet needs pyarrow; {CLUSTER_EXTRA}")
    images = None if options.image_dir is None else absolute(os.fspath(options.image_dir))
    if images is not None and store_of(images) != store_of(output):
        raise UsageError(
            "links to images are relative, so they must go to the same disk or bucket as the output"
        )
    return Settings(
        output=output,
        options=options,
        images=images,
        output_format="chunks" if chunk_rows else arguments.format or "markdown",
        max_tokens=arguments.max_tokens,
        shards=arguments.shards,
        chunk_rows=chunk_rows,
    )


def _refuse_own_output(inputs: list[str], settings: "Settings") -> None:
    """Refuses a run whose only inputs are folders that it writes to. In `unpress * -o out/`, out/ is passed over."""
    from unpress.batch.storage.locations import real

    written = {real(folder) for folder in (settings.output, settings.images) if folder is not None}
    if written.issuperset(map(real, inputs)):
        raise UsageError("the input folder is also written to; choose another, such as a subfolder of it")
