"""Hands tasks to worker processes, and replaces a worker that crashes, hangs or runs out of memory."""

import math
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Final, Generic, NamedTuple, Self, TypeVar

from unpress.model.errors import WorkerError
from unpress.runtime.processes import channel
from unpress.runtime.processes.starting import can_fork
from unpress.runtime.processes.worker import SECONDS_PER_CHECK, Message, Worker, with_messages

Task = TypeVar("Task")
Result = TypeVar("Result")

SECONDS_TO_START: Final = 120.0
MAX_FAILED_STARTS: Final = 3  # in a row, for each worker
MAX_HELD_BYTES: Final = 64 * 1024 * 1024  # of results that wait for an earlier one


class Watchdog(NamedTuple):
    """A task is killed after `seconds`. Each call of `serving.report` in it goes to `on_progress`, and starts
    the clock again with `seconds_after_progress`.
    """

    seconds: float = math.inf
    seconds_after_progress: float = math.inf
    on_progress: Callable[..., None] | None = None


NO_WATCHDOG: Final = Watchdog()


class Scheduler(Generic[Task, Result]):
    """Up to `size` workers, started as tasks need them. For one thread at a time.

    `step` moves numbered tasks from `queue` to the workers, and their results or exceptions to `answers`.
    A worker holds up to `prefetch` tasks, all of which fail with a WorkerError if it dies.
    """

    def __init__(
        self,
        function: Callable[[Task], Result],
        size: int,
        watchdog: Watchdog = NO_WATCHDOG,
        *,
        may_fork: bool = False,
        prefetch: int = 1,
    ) -> None:
        self.size = size
        self.watchdog = watchdog
        self.queue: deque[tuple[int, Task]] = deque()
        self.answers: dict[int, Message] = {}
        self._function = function
        self._may_fork = may_fork
        self._prefetch = prefetch
        self._deadlines: dict[Worker, float] = {}  # has every worker
        self._failed_starts = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_ready(self) -> bool:
        """Whether a worker has finished starting."""
        return any(worker.ready for worker in self._deadlines)

    def close(self) -> None:
        """Kill the workers and forget all tasks. A later task starts a new worker."""
        self.queue.clear()
        self.answers.clear()
        for worker in list(self._deadlines):
            self._remove(worker)

    def start_workers(self, count: int) -> None:
        """Start this many more, as far as `size` allows, without waiting for them."""
        for _ in range(min(count, self.size - len(self._deadlines))):
            worker = Worker(self._function, fork=self._may_fork and can_fork())
            self._deadlines[worker] = time.monotonic() + SECONDS_TO_START

    def step(self, seconds: float = 0.0) -> None:
        """Waits this long for a first message. Raises WorkerError if workers cannot be started."""
        while self._receive(seconds):
            seconds = 0.0
        self._assign()
        if self.queue and len(self._deadlines) < self.size:
            self.start_workers(len(self.queue) - sum(not worker.ready for worker in self._deadlines))
            self._assign()

    def map(self, tasks: Iterable[Task], ahead: int | None) -> Iterator[tuple[Task, Result | Exception]]:
        """Each task with its result or its exception.

        They come in order, with at most `ahead` tasks taken and not yet given back. With None they come as they end.
        """
        numbered = enumerate(tasks)
        taken: dict[int, Task] = {}
        answers = self.answers
        while True:
            if sum(len(answer.payload) for answer in answers.values()) < MAX_HELD_BYTES:
                while len(taken) - len(answers) < self.size and (ahead is None or len(taken) < ahead):
                    if (following := next(numbered, None)) is None:
                        break
                    taken[following[0]] = following[1]
                    self.queue.append(following)
            if not taken:
                return
            answered = len(answers)
            self.step()
            due = next(iter(answers if ahead is None and answers else taken))
            if due in answers:
                yield taken.pop(due), answers.pop(due).load()
            elif len(answers) == answered:  # otherwise a worker is free for another task
                self.step(SECONDS_PER_CHECK)

    def _assign(self) -> None:
        """Hands out queued tasks. Near the end a worker prefetches only its share, so that all finish together."""
        for held in range(self._prefetch):
            for worker in self._deadlines:
                if worker.ready and len(worker.tasks) == held:
                    if len(self.queue) > held * len(self._deadlines):
                        worker.submit(*self.queue.popleft())
                        self._deadlines[worker] = time.monotonic() + self.watchdog.seconds

    def _receive(self, seconds: float) -> bool:
        """Whether any worker sent a message."""
        now = time.monotonic()  # before polling, so that a slow consumer does not make a worker look hung
        senders = with_messages(self._deadlines, seconds)
        for worker, deadline in list(self._deadlines.items()):
            try:
                message = worker.receive() if worker in senders else None
            except WorkerError as error:
                self._fail(worker, error)
                continue
            if message is not None:
                self._handle(worker, message)
            elif now > deadline and (worker.tasks or not worker.ready):
                self._fail(worker, WorkerError("the worker process hung past the timeout, and was killed"))
        return bool(senders)

    def _handle(self, worker: Worker, message: Message) -> None:
        if message.kind == channel.READY:
            self._failed_starts = 0
        elif message.kind == channel.PROGRESS:
            self._deadlines[worker] = time.monotonic() + self.watchdog.seconds_after_progress
            if self.watchdog.on_progress is not None and (progress := message.load()):
                self.watchdog.on_progress(*progress)
        else:
            self.answers[message.number] = message

    def _fail(self, worker: Worker, error: WorkerError) -> None:
        self._remove(worker)
        for number in worker.tasks:
            self.answers[number] = Message(channel.FAILURE, number, pickle.dumps(error))
        if not worker.ready:
            self._failed_starts += 1
            if self._failed_starts >= MAX_FAILED_STARTS * self.size:
                raise WorkerError(f"no worker could start: {error.detail}")

    def _remove(self, worker: Worker) -> None:
        worker.stop()
        del self._deadlines[worker]
