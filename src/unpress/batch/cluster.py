"""Converts entries on Dask distributed. Only names and records pass through the scheduler.

Each Dask thread hands its group to a process of its own, so that a bad file cannot take a Dask worker down with it,
and so that threads run side by side although the engine holds the GIL.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, Final

from unpress.batch.entry_conversion import failure_record
from unpress.batch.listing import BatchEntry
from unpress.batch.local import LocalExecutor
from unpress.batch.records import BatchRecord
from unpress.batch.settings import Settings
from unpress.batch.storage.locations import CLUSTER_EXTRA, failing_as
from unpress.model.errors import WorkerError
from unpress.version import VERSION

SECONDS_PER_CHECK: Final = 2.0  # for workers that have joined
LARGEST_GROUP: Final = 64
GROUPS_PER_THREAD: Final = 4  # in flight, and also the least that a small job is cut into

# On a Dask worker: its threads' processes, between groups.
_idle_executors: list[LocalExecutor] = []
_idle_lock = threading.Lock()


class ClusterExecutor:
    def __init__(self, address: str, settings: Settings) -> None:
        try:
            import distributed
        except ImportError:
            raise WorkerError(f"--cluster needs Dask; {CLUSTER_EXTRA}") from None
        self._address = address
        self._dask: Any = distributed
        self._settings = replace(settings, options=replace(settings.options, workers=1, progress=None))
        with failing_as(WorkerError, "cannot reach the scheduler at", address):
            self._client = self._dask.Client(address)

    def close(self) -> None:
        self._client.close()

    def thread_count(self) -> int:
        return int(sum(self._client.nthreads().values()))

    def group_size(self, count: int) -> int:
        return max(1, min(LARGEST_GROUP, count // (GROUPS_PER_THREAD * max(1, self.thread_count()))))

    def convert(
        self, groups: Iterable[list[BatchEntry]], advance: Callable[[int], object]
    ) -> Iterator[list[BatchRecord]]:
        """The records of each group as it ends. Dask runs a group again if its worker is lost."""
        groups = iter(groups)
        running: dict[Any, list[BatchEntry]] = {}
        with failing_as(WorkerError, "the job failed on", self._address):
            while True:
                room = GROUPS_PER_THREAD * max(1, self.thread_count()) - len(running)
                for group in islice(groups, max(0, room)):
                    task = (convert_group, VERSION, self._settings, _Group(group))
                    running[self._client.submit(*task, pure=False)] = group
                if not running:
                    break
                with suppress(TimeoutError):
                    self._dask.wait(list(running), SECONDS_PER_CHECK, return_when="FIRST_COMPLETED")
                for future in [future for future in running if future.done()]:
                    records = self._records(future, running.pop(future))
                    advance(len(records))
                    yield records
            self._client.run(close_idle_executors, on_error="ignore")

    def _records(self, future: Any, group: list[BatchEntry]) -> list[BatchRecord]:
        try:
            records: list[BatchRecord] = future.result()
        except self._dask.KilledWorker:
            error = WorkerError("several Dask workers died while they held this file")
            return [failure_record(entry, self._settings, error) for entry in group]
        return records


class _Group:
    """Keeps Dask from searching the list for tasks."""

    def __init__(self, entries: list[BatchEntry]) -> None:
        self.entries = entries


def convert_group(version: str, settings: Settings, group: _Group) -> list[BatchRecord]:
    if version != VERSION:
        raise WorkerError(f"a worker has unpress {VERSION}, not {version}; install one version everywhere")
    executor = _take_executor(settings)
    try:
        records = [record for part in executor.convert([group.entries], lambda _: None) for record in part]
    except BaseException:
        executor.close()
        raise
    with _idle_lock:
        _idle_executors.append(executor)
    return records


def close_idle_executors() -> None:
    with _idle_lock:
        while _idle_executors:
            _idle_executors.pop().close()


def _take_executor(settings: Settings) -> LocalExecutor:
    with _idle_lock:
        while _idle_executors:
            executor = _idle_executors.pop()
            if executor.settings == settings:
                return executor
            executor.close()  # from another run
    return LocalExecutor(settings)
