"""Keeps shards and records in step: a row stays for exactly as long as its record names its shard."""

from collections.abc import Iterator
from dataclasses import replace

from unpress.batch.records import CONVERTED, REMOVED, BatchRecord, Journal
from unpress.batch.run_database import RunDatabase
from unpress.batch.shards import Row, is_shard, read_rows, relabelled, row_name, write_shard
from unpress.batch.storage.folders import Folder


class ShardKeeper:
    def __init__(self, folder: Folder, database: RunDatabase, journal: Journal) -> None:
        self._folder = folder
        self._database = database
        self._journal = journal

    def reconcile(self) -> None:
        """Reads each shard that the records do not describe, and corrects them.

        A killed run can have written a shard and not yet its records. A shard can be cut short or deleted, and so
        can the records. Every row found in such a shard is kept, and its input is converted again.
        """
        present = set(filter(is_shard, self._folder.names()))
        for shard in sorted(present.union(self._database.shards())):
            records = self._database.records_in(shard)
            size = self._folder.size(shard)
            if records and size and all(record.output_size in (size, None) for record in records):
                continue  # 0.1.0 recorded no size for a shard
            rows = read_rows(self._folder, shard) if shard in present else ()
            sources = {row["name"]: row["source"] for row in rows}
            for record in records:
                output = shard if row_name(record.name) in sources else None
                self._database.put_record(replace(record, output=output, output_size=None, outdated=True))
            for name, source in sources.items():
                found = self._database.record(name) or BatchRecord(name=name, source=source, status=CONVERTED)
                if found.output is None and found.status != REMOVED:
                    self._database.put_record(replace(found, output=shard, outdated=True))
            self._database.stale_shards.add(shard)
        self._database.stale_shards &= present

    def prune(self) -> None:
        """Drops the rows that have been replaced or removed, and gives moved rows their new name and source."""
        stale = self._database.stale_shards
        for shard in sorted(stale):
            size = write_shard(self._folder, shard, self._kept_rows(shard))
            if size is None and self._folder.exists(shard):  # no row is left
                self._folder.remove(shard)
            self._journal.add(self.set_size(shard, size))
            stale.discard(shard)

    def set_size(self, shard: str, size: int | None) -> bytes:
        """Returns the lines of the records that this changes."""
        changed = (record for record in self._database.records_in(shard) if record.output_size != size)
        return b"".join(self._database.put_record(replace(record, output_size=size)) for record in changed)

    def _kept_rows(self, shard: str) -> Iterator[Row]:
        for row in read_rows(self._folder, shard) if self._database.records_in(shard) else ():
            record = self._database.record_of_row(row["name"])
            if record is not None and record.output == shard:
                yield relabelled(row, record.name, record.source)
