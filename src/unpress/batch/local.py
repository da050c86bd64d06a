"""Converts entries on this machine's worker processes. A cluster runs the same code on each of its threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from unpress.batch.entry_conversion import EntryConverter, Outcome, failure_record
from unpress.batch.listing import BatchEntry
from unpress.batch.records import CONVERTED, BatchRecord
from unpress.batch.settings import Settings
from unpress.batch.shards import Row, read_rows, row_name, shard_name, write_shard
from unpress.batch.storage.folders import open_folder
from unpress.batch.workers import DOCUMENTS_AHEAD, as_failure, for_workers, scheduler_for


class LocalExecutor:
    def __init__(self, settings: Settings, workers_per_document: int = 1) -> None:
        self.settings = settings
        inner = replace(settings, options=for_workers(settings.options, workers_per_document))
        self._scheduler = scheduler_for(EntryConverter(inner), settings.options)

    def close(self) -> None:
        self._scheduler.close()

    def convert(
        self, groups: Iterable[list[BatchEntry]], advance: Callable[[int], object]
    ) -> Iterator[list[BatchRecord]]:
        """Records whose outputs are written: those of a whole shard, or else one at a time as they end."""
        if self.settings.shards is None:
            # Largest first, so that a run does not end with one worker on a long document and the rest idle.
            entries = (entry for group in groups for entry in sorted(group, key=lambda each: -each.size))
            for record, _ in self._outcomes(entries, None, advance):
                yield [record]
            return
        # The workers go on to the next shard while this one is written.
        begun: deque[list[BatchEntry]] = deque()
        outcomes = self._outcomes(_entries(groups, begun), DOCUMENTS_AHEAD * self._scheduler.size, advance)
        for first in outcomes:
            group = begun.popleft()
            name = shard_name((entry.name for entry in group), self.settings.shards, self.settings.chunk_rows)
            yield self._write_shard(name, chain([first], islice(outcomes, len(group) - 1)))

    def _write_shard(self, name: str, outcomes: Iterable[Outcome]) -> list[BatchRecord]:
        """If an earlier run wrote this shard, its rows stay for the inputs that now fail."""
        folder = open_folder(self.settings.output)
        records: list[BatchRecord] = []

        def all_rows() -> Iterator[Row]:
            for record, content in outcomes:
                records.append(record)
                for row in content.rows(folder, self.settings) if content else ():
                    record.output = name
                    yield row
            if any(record.output for record in records) and folder.exists(name):
                converted = {row_name(record.name) for record in records if record.status == CONVERTED}
                yield from (row for row in read_rows(folder, name) if row["name"] not in converted)

        size = write_shard(folder, name, all_rows())
        for record in records:
            record.output_size = size if record.output else None
        return records

    def _outcomes(
        self, entries: Iterable[BatchEntry], ahead: int | None, advance: Callable[[int], object]
    ) -> Iterator[Outcome]:
        for entry, result in self._scheduler.map(entries, ahead):
            advance(1)
            if isinstance(result, Exception):
                yield failure_record(entry, self.settings, as_failure(result)), None
            else:
                yield result


def _entries(groups: Iterable[list[BatchEntry]], begun: deque[list[BatchEntry]]) -> Iterator[BatchEntry]:
    for group in groups:
        begun.append(group)
        yield from group
