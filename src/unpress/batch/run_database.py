"""A run's entries and records, in a temporary SQLite database, so that memory does not grow with their number."""

import os
import pickle
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any, Final

from unpress.batch.listing import BatchEntry
from unpress.batch.records import RECORDS_NAME, BatchRecord, parse_record
from unpress.batch.shards import is_shard, row_name
from unpress.batch.storage.locations import is_url, real

# An entry's turn. Retries come last, so that they do not shift the members of the shards before them.
FRESH: Final = 1
RETRY: Final = 2

CACHED_FOLDERS: Final = 64
# An entry's position is its rowid. `matches` pairs an entry with the name of its record from an earlier run.
# `relabelled` holds matched records that change, under their earlier names, by which their rows still go.
SCHEMA: Final = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE entries (name BLOB UNIQUE, output BLOB UNIQUE, source TEXT UNIQUE, real_path BLOB, entry BLOB);
    CREATE INDEX real_paths ON entries (real_path);
    CREATE TABLE pending (turn INTEGER, position INTEGER, PRIMARY KEY (turn, position));
    CREATE TABLE records (name BLOB PRIMARY KEY, source TEXT, size INTEGER, checksum TEXT, shard TEXT, line BLOB);
    CREATE INDEX sources ON records (source);
    CREATE INDEX contents ON records (size, checksum);
    CREATE INDEX shards ON records (shard);
    CREATE TABLE matches (position INTEGER PRIMARY KEY, name BLOB UNIQUE);
    CREATE TABLE relabelled (name BLOB PRIMARY KEY, line BLOB);
"""
OUTPUTS_THAT_ARE_FOLDERS: Final = """
    SELECT rowid, entry FROM entries AS file WHERE EXISTS (
        SELECT 1 FROM entries
        WHERE output > CAST(file.output || '/' AS BLOB) AND output < CAST(file.output || '0' AS BLOB))
"""
# Of several records of one source, which 0.1.0 could leave, one with a row is kept, and at best under this name.
MATCH_BY_SOURCE: Final = """
    INSERT OR IGNORE INTO matches SELECT entries.rowid, records.name FROM entries JOIN records USING (source)
    ORDER BY shard IS NULL, records.name != entries.name
"""
UNMATCHED_ENTRY: Final = "entries.rowid NOT IN (SELECT position FROM matches)"
UNMATCHED_RECORD: Final = "records.name NOT IN (SELECT name FROM matches)"


class RunDatabase:
    """`stale_shards` names the shards that may hold rows that their records no longer describe."""

    def __init__(self, output_of: Callable[[str], str], *, ignore_case: bool) -> None:
        self.stale_shards: set[str] = set()
        self._output_of = output_of
        self._ignore_case = ignore_case
        self._real_folder = lru_cache(CACHED_FOLDERS)(real)
        self._database = sqlite3.connect("")
        self._database.executescript(SCHEMA)

    def close(self) -> None:
        self._database.close()

    # Entries

    def add_entries(self, entries: Iterable[BatchEntry]) -> None:
        """A file that is listed twice counts once, and no two get one output."""
        for entry in entries:
            if not self._first("SELECT 1 FROM entries WHERE source = ?", ascii(entry.source)):
                self._insert(None, entry, first_attempt=1)
        for position, pickled in self._execute(OUTPUTS_THAT_ARE_FOLDERS).fetchall():
            self._insert(position, pickle.loads(pickled), first_attempt=2)

    def avoid_other_inputs_names(self) -> None:
        """Renames each entry that would replace the row of an input that is no part of this run."""
        query = f"FROM entries JOIN records USING (name) WHERE shard IS NOT NULL AND {UNMATCHED_RECORD}"
        while clashes := self._execute(f"SELECT entries.rowid, entry {query} LIMIT 1000").fetchall():
            for position, pickled in clashes:
                self._insert(position, pickle.loads(pickled), first_attempt=2, avoid_rows=True)

    def is_input(self, location: str) -> bool:
        return bool(self._first("SELECT 1 FROM entries WHERE real_path = ?", _blob(self._real(location))))

    def is_output(self, output: str) -> bool:
        return bool(self._first("SELECT 1 FROM entries WHERE output = ?", self._output_key(output)))

    def entries(self) -> Iterator[tuple[int, BatchEntry, BatchRecord | None]]:
        """Each entry's position, itself and its matched record."""
        query = """SELECT entries.rowid, entry, line FROM entries LEFT JOIN matches ON position = entries.rowid
            LEFT JOIN records ON records.name = matches.name ORDER BY entries.rowid"""
        for position, pickled, line in self._execute(query):
            yield position, pickle.loads(pickled), parse_record(line) if line else None

    def schedule(self, position: int, turn: int) -> None:
        self._execute("INSERT INTO pending VALUES (?, ?)", turn, position)

    def pending(self, turn: int) -> Iterator[BatchEntry]:
        query = "SELECT entry FROM pending JOIN entries ON entries.rowid = position WHERE turn = ? ORDER BY position"
        return (pickle.loads(pickled) for (pickled,) in self._execute(query, turn))

    # Records

    def record(self, name: str) -> BatchRecord | None:
        return next(self._records("name = ?", _blob(name)), None)

    def put_record(self, record: BatchRecord) -> bytes:
        """Returns its line, for the journal."""
        line, name = record.to_line(), _blob(record.name)
        shard = record.output if is_shard(record.output) else None
        earlier_shard = self._first("SELECT shard FROM records WHERE name = ?", name)
        if earlier_shard not in (None, shard):
            self.stale_shards.add(earlier_shard)
        values = (name, ascii(record.source), record.input_size, record.checksum, shard, line)
        self._execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)", *values)
        return line

    def drop_record(self, record: BatchRecord) -> None:
        self._execute("DELETE FROM records WHERE name = ?", _blob(record.name))
        if record.output is not None and is_shard(record.output):
            self.stale_shards.add(record.output)

    def shards(self) -> list[str]:
        query = "SELECT DISTINCT shard FROM records WHERE shard NOT NULL"
        return [shard for (shard,) in self._execute(query)]

    def records_in(self, shard: str) -> list[BatchRecord]:
        return list(self._records("shard = ?", shard))

    def record_lines(self) -> Iterator[bytes]:
        return (line for (line,) in self._execute("SELECT line FROM records ORDER BY name"))

    # Matching entries with the records of earlier runs

    def match_by_source(self) -> None:
        self._execute(MATCH_BY_SOURCE)
        for duplicate in self._records(f"source IN (SELECT source FROM entries) AND {UNMATCHED_RECORD}"):
            self.drop_record(duplicate)

    def match(self, position: int, record: BatchRecord) -> None:
        self._execute("INSERT INTO matches VALUES (?, ?)", position, _blob(record.name))

    def unmatched_entries(self) -> Iterator[tuple[int, BatchEntry]]:
        """The entries that have no record yet, unless no record is left to match them with."""
        if next(self.unmatched_records(), None) is not None:
            query = f"SELECT rowid, entry FROM entries WHERE {UNMATCHED_ENTRY}"
            for position, pickled in self._execute(query):
                yield position, pickle.loads(pickled)

    def unmatched_records(self, **values: object) -> Iterator[BatchRecord]:
        """Those with the given `name`, `size` or `checksum`."""
        condition = " AND ".join([UNMATCHED_RECORD, *(f"{column} = ?" for column in values)])
        given = (_blob(str(value)) if column == "name" else value for column, value in values.items())
        return self._records(condition, *given)

    def records_of_other_sources(self) -> Iterator[BatchRecord]:
        return self._records("source NOT IN (SELECT source FROM entries)")

    def relabel(self, earlier: BatchRecord, record: BatchRecord) -> None:
        """Notes a matched record's replacement, for `apply_relabelling`: two records may trade names."""
        self._execute("INSERT INTO relabelled VALUES (?, ?)", _blob(earlier.name), record.to_line())
        if (earlier.name, earlier.source) != (record.name, record.source) and is_shard(record.output):
            self.stale_shards.add(str(record.output))

    def apply_relabelling(self) -> None:
        self._execute("DELETE FROM records WHERE name IN (SELECT name FROM relabelled)")
        for record in self._parsed(self._execute("SELECT line FROM relabelled")):
            self.put_record(record)

    def record_of_row(self, name: str) -> BatchRecord | None:
        """The record for a row of this name, which may be its name from before the relabelling."""
        line = self._first("SELECT line FROM relabelled WHERE name = ?", _blob(name))
        return parse_record(line) if line else self.record(name)

    def forget_relabelling(self) -> None:
        self._execute("DELETE FROM relabelled")

    def _insert(
        self, position: int | None, entry: BatchEntry, first_attempt: int, avoid_rows: bool = False
    ) -> None:
        if position is not None:
            self._execute("DELETE FROM entries WHERE rowid = ?", position)
        for attempt in count(first_attempt):
            name = entry.name if attempt == 1 else f"{entry.name}~{attempt}"
            output = self._output_of(name)
            is_taken = output == RECORDS_NAME or self.is_output(output)
            if not is_taken and not (avoid_rows and any(self.unmatched_records(name=name))):
                break
        self._execute(
            "INSERT INTO entries (rowid, name, output, source, real_path, entry) VALUES (?, ?, ?, ?, ?, ?)",
            *(position, _blob(name), self._output_key(output), ascii(entry.source)),
            *(_blob(self._real(entry.source)), pickle.dumps(replace(entry, name=name, output=output))),
        )

    def _output_key(self, output: str) -> bytes:
        return _blob(unicodedata.normalize("NFC", output).casefold() if self._ignore_case else output)

    def _real(self, location: str) -> str:
        """`real`, with folders cached: resolving them for each file would be most of the work of listing."""
        if is_url(location) or os.path.islink(location):
            return real(location)
        folder, name = os.path.split(location)
        return os.path.join(self._real_folder(folder), name)

    def _records(self, condition: str, *values: object) -> Iterator[BatchRecord]:
        return self._parsed(self._execute(f"SELECT line FROM records WHERE {condition}", *values))

    def _parsed(self, lines: Iterable[tuple[bytes]]) -> Iterator[BatchRecord]:
        return filter(None, (parse_record(line) for (line,) in lines))

    def _first(self, query: str, *values: object) -> Any:
        found = self._execute(query, *values).fetchone()
        return None if found is None else found[0]

    def _execute(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._database.execute(query, values)


def _blob(text: str) -> bytes:
    """The text as bytes, since SQLite refuses the lone surrogates of a file name that is not UTF-8."""
    return row_name(text).encode()
