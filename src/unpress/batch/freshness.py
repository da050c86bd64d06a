"""Whether an earlier run's result still stands, or its input must be converted again."""

import posixpath
from collections.abc import Iterable
from dataclasses import fields
from functools import cached_property
from typing import Any, Final

from unpress.batch.listing import BatchEntry, checksum_of
from unpress.batch.records import CONVERTED, SKIPPED, BatchRecord
from unpress.batch.settings import Settings
from unpress.batch.shards import is_shard
from unpress.batch.storage.folders import Folder
from unpress.model.errors import OcrError
from unpress.model.limits import Limits
from unpress.model.warnings import ConversionWarning
from unpress.readers.formats import is_known_extension
from unpress.sources.files import extension_of
from unpress.version import VERSION

# The limits that can be behind a warning, apart from any that its detail names.
LIMITS_BY_WARNING: Final = {
    "truncated_rows": ("max_sheet_rows",),
    "truncated_cols": ("max_sheet_cols",),
    "truncated_pages": ("max_pdf_pages",),
    "flattened_nesting": ("max_nesting_depth",),
    "ocr_failed": ("page_timeout",),
}


def limits_that_cut(warnings: Iterable[ConversionWarning], limits: Limits) -> dict[str, float | None]:
    """The limits that shaped an output, with their values. A change of any other leaves it as it is."""
    return {
        limit.name: getattr(limits, limit.name)
        for warning in warnings
        for limit in fields(limits)
        if limit.name in LIMITS_BY_WARNING.get(warning.code, ())
        or limit.name in warning.detail.replace("-", "_")
    }


def has_same_content(record: BatchRecord, entry: BatchEntry) -> bool:
    """The file is read only if the record has a checksum, and the file's size."""
    return bool(record.checksum) and record.input_size == entry.size and record.checksum == checksum_of(entry)


class Freshness:
    def __init__(self, settings: Settings, output: Folder, images: Folder | None) -> None:
        self._settings = settings
        self._output = output
        self._images = images

    def is_same_job(self, record: BatchRecord, entry: BatchEntry) -> bool:
        """Whether the record is about this content, under these options, by this version."""
        if (record.options, record.unpress) != (self._settings.digest, VERSION):
            return False
        if (record.source, record.stamp) == (entry.source, entry.stamp):
            return True
        # A file's name is a hint at its format, and can appear in its output.
        is_renamed = posixpath.basename(record.name) != posixpath.basename(entry.name)
        return not (is_renamed and record.source != entry.source) and has_same_content(record, entry)

    def is_current(self, record: BatchRecord, entry: BatchEntry) -> bool:
        """For a record of the same job: whether its result can stay, as converting again would not improve it."""
        if record.status == SKIPPED:  # a package with a reader for it may have been installed since
            is_known = is_known_extension(extension_of(entry.source))
            is_strict = self._settings.options.strict  # then it is tried, to be reported with its cause
            return entry.problem is not None or (bool(entry.stamp) and not is_known and not is_strict)
        if record.status != CONVERTED or record.outdated or not entry.stamp:
            return False
        limits = self._settings.options.limits
        if any(getattr(limits, name, None) != value for name, value in record.limits.items()):
            return False
        return not any(map(self._needs_retry, record.warnings)) and self._is_whole(record)

    def _is_whole(self, record: BatchRecord) -> bool:
        """Shards are checked as a whole, by `ShardKeeper`."""
        images = self._images
        if images is not None and any(images.size(name) != size for name, size in record.images.items()):
            return False
        if record.output is None or is_shard(record.output):
            return True
        return self._output.size(record.output) == record.output_size

    def _needs_retry(self, warning: dict[str, Any]) -> bool:
        """Whether the warning's cause may be gone, for a reason that the digest of the options does not show."""
        options = self._settings.options
        if warning["code"] == "vision_fallback" or (options.strict and warning["lost"]):
            return True
        if warning["code"] == "unreadable_attachment":
            return options.password is not None and "password" in warning["detail"]
        return (warning["code"] == "needs_ocr" or "no OCR engine" in warning["detail"]) and self._has_ocr

    @cached_property
    def _has_ocr(self) -> bool:
        from unpress.vision.ocr.choice import Engines

        try:
            return self._settings.options.ocr != "off" and bool(Engines(self._settings.options))
        except OcrError:
            return False
