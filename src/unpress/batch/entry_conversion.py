"""A worker's part: read one entry, convert it, and write its output or return it for a shard."""

from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import Final

from unpress.batch.freshness import limits_that_cut
from unpress.batch.listing import BatchEntry, checksum_of
from unpress.batch.records import CONVERTED, FAILED, SKIPPED, BatchRecord
from unpress.batch.settings import Settings
from unpress.batch.shard_content import ShardContent, shard_content
from unpress.batch.shards import row_name
from unpress.batch.storage.folders import Folder, open_folder
from unpress.batch.storage.locations import failing_as, is_url, open_store, without_passwords
from unpress.conversion import convert_address, convert_source
from unpress.document import Document
from unpress.model.errors import (
    DamagedFileError,
    InputError,
    LimitError,
    UnpressError,
    UnsupportedFormatError,
)
from unpress.model.options import Options
from unpress.readers.detect import check_head
from unpress.readers.formats import is_known_extension
from unpress.runtime.processes.serving import report
from unpress.sources.files import extension_of, is_web_url
from unpress.sources.signatures import HEAD_SIZE

MIN_SIZE_TO_SNIFF: Final = 1024 * 1024  # bytes; a smaller file is simply read

Outcome = tuple[BatchRecord, ShardContent | None]


class EntryConverter:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def __call__(self, entry: BatchEntry) -> Outcome:
        settings = self.settings
        output, images = self._folders
        options = settings.options
        if images is not None:
            options = replace(options, image_dir=settings.image_link(entry.output))
        if entry.key:
            report()  # a transfer may outlast the timeout, which is for the conversion
        document = convert_entry(entry, options)
        record = _record(entry, settings, CONVERTED)
        record.format, record.checksum = document.format, checksum_of(entry)
        record.warnings = [asdict(warning) for warning in document.warnings]
        record.limits = limits_that_cut(document.warnings, options.limits)
        if images is not None:
            for image in document.images:
                images.write(image.name, image.data)
                record.images[image.name] = len(image.data)
        if settings.shards:
            return record, shard_content(document, record, output, settings)
        with output.writing(entry.output) as file:
            document.write(file, settings.output_format, settings.max_tokens)
            record.output, record.output_size = entry.output, file.tell()
            if is_url(settings.output):
                report()
        return record, None

    @cached_property
    def _folders(self) -> tuple[Folder, Folder | None]:
        output, images = open_folder(self.settings.output), self.settings.image_folder()
        for folder in filter(None, (output, images)):
            folder.require_shared()
        return output, images


def convert_entry(entry: BatchEntry, options: Options) -> Document:
    document = _convert(entry, options)
    document.source = row_name(entry.source)
    return document


def _convert(entry: BatchEntry, options: Options) -> Document:
    if entry.problem is not None:
        raise entry.problem
    if is_web_url(entry.address):
        return convert_address(entry.address, options)
    _refuse_unsupported(entry, options)
    if not entry.key:
        return convert_source(entry.address, options)
    limit = options.limits.max_input_size
    if entry.size > limit:
        raise LimitError("max_input_size", limit)
    return convert_source(_read(entry, limit + 1), replace(options, file_name=options.file_name or entry.key))


def failure_record(entry: BatchEntry, settings: Settings, error: UnpressError) -> BatchRecord:
    record = _record(entry, settings, SKIPPED if isinstance(error, UnsupportedFormatError) else FAILED)
    record.error = {"code": error.code, "detail": without_passwords(error.detail)}
    return record


def _refuse_unsupported(entry: BatchEntry, options: Options) -> None:
    """Raises UnsupportedFormatError for an empty `__init__.py`, and for a video without reading all of it."""
    name = options.file_name or entry.source
    if is_known_extension(extension_of(name)) or options.content_type:
        return
    if entry.size == 0:
        raise UnsupportedFormatError("an empty file of no known type")
    if entry.size > MIN_SIZE_TO_SNIFF:
        head = _read(entry, HEAD_SIZE)
        with suppress(DamagedFileError):
            check_head(head, name, options)


def _read(entry: BatchEntry, most: int) -> bytes:
    with failing_as(InputError, "cannot read", "the file"):
        if entry.key:
            store, _ = open_store(entry.address)
            return bytes(store.cat_file(entry.key, start=0, end=most)) if entry.size else b""
        with open(entry.address, "rb") as file:
            return file.read(most)


def _record(entry: BatchEntry, settings: Settings, status: str) -> BatchRecord:
    return BatchRecord(
        name=entry.name, source=entry.source, status=status, stamp=entry.stamp, options=settings.digest
    )
