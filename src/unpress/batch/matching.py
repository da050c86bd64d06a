"""Pairs each input with its record from an earlier run, although it may have been moved or renamed since."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator

from unpress.batch.freshness import has_same_content
from unpress.batch.listing import BatchEntry, checksum_of
from unpress.batch.records import BatchRecord
from unpress.batch.run_database import RunDatabase
from unpress.batch.storage.locations import is_url, is_within


class Matcher:
    def __init__(self, database: RunDatabase, *, sharded: bool) -> None:
        self._database = database
        self._sharded = sharded
        self._listed_folders: set[str] = set()  # those that were listed to the end, and hold a file
        self._moved_folders: set[str] = set()  # where this run's folders were before

    def match(self, entries: Iterable[BatchEntry]) -> None:
        """By source; then by name and content; then by name in a folder that moved; then by content alone."""
        database = self._database
        database.add_entries(self._noting_folders(entries))
        database.match_by_source()
        moved_out_of: Counter[str] = Counter()
        for position, entry, record in self._namesakes():
            if _may_be_same_file(record, entry):
                database.match(position, record)
                moved_out_of[_earlier_folder(record, entry)] += 1
        self._moved_folders = self._mostly_moved(moved_out_of)
        for position, entry, record in self._namesakes():
            # A namesake's output file is replaced, but a shard has room for both rows.
            if not (self._sharded and record.output) or _earlier_folder(record, entry) in self._moved_folders:
                database.match(position, record)
        for position, entry in database.unmatched_entries():
            if (renamed := self._with_same_content(entry)) is not None:
                database.match(position, renamed)
        if self._sharded:
            database.avoid_other_inputs_names()

    def was_listed(self, source: str) -> bool:
        return _is_in_any(source, self._listed_folders)

    def is_removed(self, source: str) -> bool:
        """Whether a source that is no entry of this run is gone from a folder that the run listed."""
        if is_url(source):
            return self.was_listed(source)
        return _is_in_any(source, self._listed_folders | self._moved_folders) and _is_gone(source)

    def was_renamed(self, source: str) -> bool:
        """For the earlier source of a matched record: whether it was renamed, rather than moved with its folder."""
        return self.is_removed(source) and not _is_in_any(source, self._moved_folders)

    def _noting_folders(self, entries: Iterable[BatchEntry]) -> Iterator[BatchEntry]:
        for entry in entries:
            if entry.problem is None and entry.folder:
                self._listed_folders.add(entry.folder)
            elif entry.problem is not None:  # perhaps it is a folder whose listing broke off
                self._listed_folders.discard(entry.source.rstrip("/"))
            yield entry

    def _namesakes(self) -> Iterator[tuple[int, BatchEntry, BatchRecord]]:
        for position, entry in self._database.unmatched_entries():
            if (record := next(self._database.unmatched_records(name=entry.name), None)) is not None:
                yield position, entry, record

    def _mostly_moved(self, moved_out_of: Counter[str]) -> set[str]:
        """The folders that at least half of their files moved out of. One in common, such as a licence, is too few."""
        folders = [folder for folder in moved_out_of if folder]
        left_behind = Counter(
            folder
            for record in (self._database.unmatched_records() if folders else ())
            for folder in folders
            if record.output and is_within(record.source, folder)
        )
        return {folder for folder in folders if moved_out_of[folder] >= left_behind[folder]}

    def _with_same_content(self, entry: BatchEntry) -> BatchRecord | None:
        """The file is read only if a record has its size."""
        if not any(self._database.unmatched_records(size=entry.size)) or not (checksum := checksum_of(entry)):
            return None
        candidates = self._database.unmatched_records(size=entry.size, checksum=checksum)
        return next(
            (each for each in candidates if _is_gone(each.source) or self.is_removed(each.source)), None
        )


def _may_be_same_file(record: BatchRecord, entry: BatchEntry) -> bool:
    if not record.checksum:  # it failed, was skipped, or is from 0.1.0
        return record.input_size == entry.size or _is_gone(record.source)
    return has_same_content(record, entry)


def _earlier_folder(record: BatchRecord, entry: BatchEntry) -> str:
    """Where the entry's input folder was if the record is this file's, or "" if it cannot have been anywhere."""
    relative = entry.source.removeprefix(entry.folder)
    return record.source.removesuffix(relative) if entry.folder and record.source.endswith(relative) else ""


def _is_in_any(source: str, folders: Iterable[str]) -> bool:
    return any(is_within(source, folder) for folder in folders)


def _is_gone(source: str) -> bool:
    """False where that is not known: in a store, or in a folder that cannot be read."""
    if is_url(source):
        return False
    try:
        os.lstat(source)
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
