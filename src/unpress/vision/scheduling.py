"""Slow work on pages: a few at a time, each under `page_timeout`, and none of it under `timeout`.

`concurrent.futures` is imported late: it loads `logging`, and a document with nothing to read needs neither.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Final, TypeVar

from unpress.model.errors import CancelledError
from unpress.runtime.budget import Budget
from unpress.runtime.interpreter import wake_collector

Item = TypeVar("Item")
Result = TypeVar("Result")

POLL_SECONDS: Final = 0.05


class PageFailure(Exception):
    """One page could not be rendered or read. The others go on."""


class DamagedPage(PageFailure):
    """A page whose pixels cannot be had at all."""


class Deadline:
    """The time that one page has left."""

    def __init__(self, budget: Budget, abandoned: threading.Event | None = None) -> None:
        self.budget = budget
        self.abandoned = abandoned or threading.Event()
        self.end = time.monotonic() + budget.limits.page_timeout

    def seconds_left(self) -> float:
        return max(0.0, self.end - time.monotonic())

    def is_cancelled(self) -> bool:
        return self.budget.cancelled or self.abandoned.is_set()

    def check(self) -> None:
        if self.is_cancelled():
            raise CancelledError("the conversion was cancelled")
        if not self.seconds_left():
            seconds = self.budget.limits.page_timeout
            raise PageFailure(f"timed out after {seconds:g} s; raise page_timeout (--page-timeout)")

    def run(self, call: Callable[[], Result]) -> Result:
        """Wait for a call that cannot check the time itself. If time runs out, it is left to end alone."""
        from concurrent.futures import Future, wait

        future: Future[Result] = Future()

        def settle() -> None:
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)

        self.check()
        threading.Thread(target=settle, daemon=True).start()
        while not wait([future], POLL_SECONDS).done:
            self.check()
        return future.result()


@contextmanager
def off_the_clock(budget: Budget) -> Iterator[None]:
    """The time within the block does not count towards `timeout`."""
    started = time.monotonic()
    try:
        yield
    finally:
        budget.exempt(time.monotonic() - started)


@contextmanager
def in_parallel(
    task: Callable[[Item, Deadline], Result],
    items: Sequence[Item],
    threads: int,
    budget: Budget,
    progress: Callable[[int, int], object] | None = None,
) -> Iterator[Iterator[tuple[Item, Result | PageFailure]]]:
    """Each item with its outcome, in order. Leaving the block stops whatever is still running."""
    from concurrent.futures import Future, ThreadPoolExecutor

    abandoned = threading.Event()

    def attempt(item: Item) -> Result | PageFailure:
        deadline = Deadline(budget, abandoned)
        try:
            deadline.check()
            return task(item, deadline)
        except PageFailure as failure:
            return type(failure)(str(failure))  # without the traceback, which holds the page's pixels

    def outcomes(futures: list[Future[Result | PageFailure]]) -> Iterator[tuple[Item, Result | PageFailure]]:
        for done, (item, future) in enumerate(zip(items, futures), 1):
            with off_the_clock(budget):
                outcome = future.result()
            yield item, outcome
            report(done, len(items))

    report = progress or (lambda done, total: None)
    report(0, len(items))
    wake_collector()
    pool = ThreadPoolExecutor(threads, "unpress")
    try:
        yield outcomes([pool.submit(attempt, item) for item in items])
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
