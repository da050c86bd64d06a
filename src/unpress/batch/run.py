"""One run over an output folder: what is left to convert, and the keeping of its records.

No result is removed before its replacement is whole.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Final

from unpress.batch.freshness import Freshness
from unpress.batch.listing import BatchEntry, list_entries
from unpress.batch.matching import Matcher
from unpress.batch.records import CONVERTED, FAILED, REMOVED, SKIPPED, BatchRecord, Journal
from unpress.batch.run_database import FRESH, RETRY, RunDatabase
from unpress.batch.settings import Settings
from unpress.batch.shard_keeper import ShardKeeper
from unpress.batch.shards import chunk_with_source, in_groups, is_shard
from unpress.batch.storage.folders import Folder, open_folder
from unpress.batch.storage.output_names import output_name
from unpress.model.errors import OptionError, OutputError
from unpress.sources.files import extension_of

UNCHANGED: Final = "unchanged"
KEPT: Final = "kept"
MAX_GROUP_BYTES: Final = 1024 * 1024 * 1024  # of input


class BatchRun:
    """`counts` has the number of files of each status, of those that an earlier run converted (UNCHANGED), and of
    those that now fail but keep an earlier output (KEPT). `unsupported` counts skipped files by their extension.
    """

    def __init__(self, settings: Settings, folder: Folder, database: RunDatabase) -> None:
        self.counts: Counter[str] = Counter()
        self.unsupported: Counter[str] = Counter()
        self.pending_count = 0
        self._settings = settings
        self._folder = folder
        self._database = database
        self.journal = Journal(folder, sharded=settings.shards is not None)
        self._matcher = Matcher(database, sharded=settings.shards is not None)
        self._shards = ShardKeeper(folder, database, self.journal)
        self._freshness = Freshness(settings, folder, settings.image_folder())

    def plan(self, entries: Iterable[BatchEntry]) -> None:
        database = self._database
        for record in self.journal.read():
            database.put_record(record)
        if self._settings.shards:
            self._shards.reconcile()
        else:
            self._refuse_folder_of_shards()
        self._matcher.match(entries)
        renamed = []
        for position, entry, earlier in database.entries():
            if (turn := self._take_over(earlier, entry) if earlier else FRESH) is not None:
                database.schedule(position, turn)
                self.pending_count += 1
            if earlier and earlier.source != entry.source and self._matcher.was_renamed(earlier.source):
                renamed.append((earlier.name, earlier.source))
        database.apply_relabelling()
        for name, source in renamed:
            if database.record(name) is None:
                database.put_record(BatchRecord(name=name, source=source, status=REMOVED))
        self.save()
        database.forget_relabelling()

    def groups(self, size: int) -> Iterator[list[BatchEntry]]:
        """The entries left to convert. A resumed run lacks whole groups only, so it cuts the rest alike."""
        for turn in (FRESH, RETRY):
            entries = map(self._guarded, self._database.pending(turn))
            for group in in_groups(entries, size, lambda entry: entry.size, MAX_GROUP_BYTES):
                self._mark_outdated(group)
                yield group

    def add(self, records: list[BatchRecord]) -> None:
        """Records the results of one shard, or of single files, and removes what they replace."""
        lines, replaced = [], []
        for record in records:
            earlier = self._database.record(record.name)
            if earlier is not None and earlier.output is not None:
                if record.status != CONVERTED:
                    record.output, record.output_size = earlier.output, earlier.output_size
                    record.outdated = True
                    self.counts[KEPT] += 1
                elif earlier.output != record.output:
                    replaced.append(earlier.output)
            lines.append(self._database.put_record(record))
            self._count(record, record.status)
        written = {(each.output, each.output_size) for each in records if each.status == CONVERTED}
        lines += [self._shards.set_size(str(shard), size) for shard, size in written if is_shard(shard)]
        for output in filter(self._is_under_earlier_name, replaced):
            self._folder.remove(output)  # before the journal forgets it
        self.journal.add(b"".join(lines))
        self._shards.prune()

    def record_removals(self) -> None:
        """Records the inputs that are gone. It comes last, so a renamed and edited file is never without a row."""
        for record in self._database.records_of_other_sources():
            has_nothing = record.status == FAILED and not record.stamp and not record.output
            if has_nothing and self._matcher.was_listed(record.source):
                self._database.drop_record(record)  # of a folder that could not be listed then
            elif record.status != REMOVED and self._matcher.is_removed(record.source):
                removed = BatchRecord(name=record.name, source=record.source, status=REMOVED)
                if record.output is not None and not is_shard(record.output):
                    removed = replace(record, status=REMOVED, error=None)  # its file is not deleted
                self._database.put_record(removed)
                self.counts[REMOVED] += 1

    def save(self) -> None:
        """Rewrites the stale shards and then the records. Until then, the journal says which shards are stale."""
        self._shards.prune()
        self.journal.replace(self._database.record_lines())

    def _refuse_folder_of_shards(self) -> None:
        for shard in self._database.shards():
            if self._folder.size(shard) is not None:
                raise OptionError(
                    f"the output folder holds shards; add --shards {extension_of(shard)}, or choose another folder"
                )
            for record in self._database.records_in(shard):
                self._database.drop_record(record)
        self._database.stale_shards.clear()

    def _take_over(self, earlier: BatchRecord, entry: BatchEntry) -> int | None:
        """Gives a matched record the entry's name and source. Returns the entry's turn, or None if it is done."""
        record = replace(earlier, name=entry.name, source=entry.source)
        is_same_job = self._freshness.is_same_job(earlier, entry)
        is_current = is_same_job and self._freshness.is_current(earlier, entry)
        is_done = is_current and self._move_output(record, earlier, entry)
        if is_done:
            record.stamp = entry.stamp
            self._count(record, UNCHANGED if record.status == CONVERTED else SKIPPED)
        elif record != earlier:
            record.outdated = True
        if record != earlier:
            self._database.relabel(earlier, record)
        return None if is_done else RETRY if is_same_job and earlier.status == FAILED else FRESH

    def _move_output(self, record: BatchRecord, earlier: BatchRecord, entry: BatchEntry) -> bool:
        """Brings an output file to its input's new name and source. False if it must be converted again."""
        if record.status != CONVERTED or record.output is None or is_shard(record.output):
            return True
        if record.output != entry.output:
            is_free = self._folder.size(entry.output) is None and self._is_under_earlier_name(record.output)
            if record.images or not is_free:  # links to images are relative
                return False
            self._folder.move(record.output, entry.output)
            record.output = entry.output
        if earlier.source != entry.source and self._settings.output_format == "chunks":
            with self._folder.writing(entry.output) as new, self._folder.reading(entry.output) as old:
                new.writelines(chunk_with_source(line.decode(), entry.source).encode() for line in old)
                record.output_size = new.tell()
        return True

    def _is_under_earlier_name(self, output: str) -> bool:
        """Whether an earlier output is a file of this run's format, at a path that the run has no other use for."""
        if self._settings.shards or not output.endswith(self._settings.extension):
            return False
        is_used = self._database.is_output(output) or self._database.is_input(self._folder.location(output))
        return not is_used and self._folder.size(output) is not None

    def _mark_outdated(self, group: list[BatchEntry]) -> None:
        """Marks the records whose outputs are about to be replaced, so that after a kill none is taken as current."""
        records = filter(None, (self._database.record(entry.name) for entry in group))
        exposed = [replace(each, outdated=True) for each in records if each.output and not each.outdated]
        self.journal.add(b"".join(map(self._database.put_record, exposed)), at_once=True)

    def _count(self, record: BatchRecord, status: str) -> None:
        self.counts[status] += 1
        if record.is_unsupported:
            self.unsupported[extension_of(record.source)] += 1

    def _guarded(self, entry: BatchEntry) -> BatchEntry:
        output = self._folder.location(entry.output)
        if self._settings.shards or not self._database.is_input(output):
            return entry
        return replace(entry, problem=OutputError(f"{output} is an input; choose another output folder"))


@contextmanager
def open_run(inputs: Sequence[str], settings: Settings) -> Iterator[BatchRun]:
    """Plan a run, and save its records however it ends. Workers must be stopped before it does."""
    output = open_folder(settings.output)
    folders = [folder for folder in (output, settings.image_folder()) if folder is not None]
    with ExitStack() as stack:
        for folder in folders:
            stack.enter_context(folder.in_use())
        max_bytes = output.max_name_bytes()

        def output_of(name: str) -> str:
            return name if settings.shards else output_name(name, settings.extension, max_bytes)

        database = stack.enter_context(closing(RunDatabase(output_of, ignore_case=output.ignores_case())))
        run = BatchRun(settings, output, database)
        try:
            run.plan(list_entries(inputs, [folder.root for folder in folders]))
            try:
                yield run
                run.record_removals()
            finally:
                run.save()
        finally:
            if not run.journal.has_segments:
                for folder in folders:
                    folder.remove_work()
