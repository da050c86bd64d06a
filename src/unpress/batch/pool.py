"""`unpress.Pool`: isolated workers that stay warm between conversions, for servers and task queues."""

import os
import pickle
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, Final, NamedTuple, Self, TypeVar

import cloudpickle

from unpress.batch.workers import as_failure, for_workers, watchdog_for
from unpress.conversion import convert_source, naming_errors
from unpress.document import Document
from unpress.model.errors import CancelledError, WorkerError
from unpress.model.options import Options
from unpress.runtime.processes.cpus import usable_cpus
from unpress.runtime.processes.scheduler import Scheduler
from unpress.runtime.processes.worker import SECONDS_PER_CHECK
from unpress.sources.files import Source, read_source, source_name

Subject = TypeVar("Subject")
Result = TypeVar("Result")

ONLY_TASK: Final = 0  # each scheduler has one worker, and one task at a time


class _Call(NamedTuple):
    function_and_options: bytes  # by cloudpickle, which carries a backend that a script defines
    subject: object
    working_folder: str | None  # for a relative path


class Pool:
    """Converts on `workers` processes, by default one for each usable CPU. Use it as a context manager.

    A crash, a hang or a lack of memory costs one call, which raises WorkerError. Any number of threads and tasks
    may share a pool. The other keywords are those of `convert`, and are the defaults of each call.
    """

    def __init__(self, workers: int | None = None, **options: Any) -> None:
        self.options = Options(workers=workers, **options)
        self.workers = workers or usable_cpus()
        self._is_closed = False
        self._start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def convert(self, source: Source, **options: Any) -> Document:
        """`unpress.convert` on the next free worker."""
        return self._convert(source, replace(self.options, **options), None)

    async def aconvert(self, source: Source, **options: Any) -> Document:
        """`convert`, without blocking the event loop. Cancelling it stops the worker, which is replaced."""
        return await self._on_thread(self._convert, source, replace(self.options, **options))

    async def arun(
        self, function: Callable[[Subject, Options], Result], subject: Subject, options: Options
    ) -> Result:
        """`function(subject, options)` in a worker, where the servers both convert and write their answers."""
        result: Result = await self._on_thread(self._run, function, subject, options)
        return result

    def close(self) -> None:
        """Ends the workers. A call that is still running or waiting raises CancelledError."""
        self._is_closed = True
        if os.getpid() == self._process:
            with self._freed:
                self._freed.wait_for(lambda: len(self._idle) == self.workers)
            self._threads.shutdown(wait=False)
        self._finalizer()

    def _start(self) -> None:
        self._process = os.getpid()
        self._freed = threading.Condition()
        self._threads = ThreadPoolExecutor(self.workers, "unpress-pool")
        self._idle: list[Scheduler[_Call, Any]] = [Scheduler(_answer, 1) for _ in range(self.workers)]
        self._finalizer = weakref.finalize(self, _close_all, list(self._idle))
        for scheduler in self._idle:
            scheduler.start_workers(1)

    def _convert(self, source: Source, options: Options, cancelled: threading.Event | None) -> Document:
        name = source_name(source)
        with naming_errors(name or options.file_name):
            if isinstance(source, str | os.PathLike):
                source = os.fsdecode(source)
            else:
                source = read_source(source, options.limits.max_input_size)
                options = replace(options, file_name=options.file_name or name)
            return self._run(convert_source, source, options, cancelled)

    async def _on_thread(self, function: Callable[..., Result], *arguments: object) -> Result:
        import asyncio

        self._prepare()
        cancelled = threading.Event()
        try:
            return await asyncio.wrap_future(self._threads.submit(function, *arguments, cancelled))
        finally:
            cancelled.set()

    def _prepare(self) -> None:
        if self._is_closed:
            raise CancelledError("the pool is closed")
        # If a server forked after making the pool, the workers are its parent's.
        if os.getpid() != self._process:
            self._finalizer()
            self._start()

    def _run(
        self,
        function: Callable[[Subject, Options], Result],
        subject: Subject,
        options: Options,
        cancelled: threading.Event | None,
    ) -> Result:
        def check() -> None:
            if self._is_closed:
                raise CancelledError("the pool is closed")
            if cancelled is not None and cancelled.is_set():
                raise CancelledError("the conversion was cancelled")

        self._prepare()
        folder = os.getcwd() if isinstance(subject, str) and not os.path.isabs(subject) else None
        call = _Call(cloudpickle.dumps((function, for_workers(options))), subject, folder)
        with self._free_scheduler(check) as scheduler:
            scheduler.watchdog = watchdog_for(options)
            scheduler.queue.append((ONLY_TASK, call))
            scheduler.step()
            while ONLY_TASK not in scheduler.answers:
                check()
                scheduler.step(SECONDS_PER_CHECK)
            answer = scheduler.answers.pop(ONLY_TASK)
        result: Result | Exception = answer.load()
        if isinstance(result, Exception):
            raise as_failure(result)
        return result

    @contextmanager
    def _free_scheduler(self, check: Callable[[], None]) -> Iterator[Scheduler[_Call, Any]]:
        """Waits for an idle scheduler. The one used last is preferred, as its worker has imported the readers."""
        with self._freed:
            check()
            while not self._idle:
                self._freed.wait(SECONDS_PER_CHECK)
                check()
            scheduler = self._idle.pop()
        try:
            yield scheduler
        except BaseException:
            scheduler.close()
            raise
        finally:
            try:
                with suppress(WorkerError):  # the next call tries again, and reports it
                    scheduler.start_workers(0 if self._is_closed else 1)
            finally:
                with self._freed:
                    self._idle.insert(len(self._idle) if scheduler.is_ready else 0, scheduler)
                    self._freed.notify_all()


def _answer(call: _Call) -> object:
    if call.working_folder is not None:
        os.chdir(call.working_folder)
    function, options = pickle.loads(call.function_and_options)
    return function(call.subject, options)


def _close_all(schedulers: list[Scheduler[_Call, Any]]) -> None:
    for scheduler in schedulers:
        scheduler.close()
