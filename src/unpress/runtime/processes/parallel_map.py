"""Spreads the pieces of one job over this process and a few short-lived workers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final, TypeVar

from unpress.model.errors import UnpressError, WorkerError
from unpress.runtime.budget import Budget
from unpress.runtime.processes.scheduler import Scheduler
from unpress.runtime.processes.worker import SECONDS_PER_CHECK

Task = TypeVar("Task")
Result = TypeVar("Result")

PREFETCHED_TASKS: Final = 3  # workers are fed only between this process's own tasks


def map_in_order(
    function: Callable[[Task], Result], tasks: Iterable[Task], workers: int, budget: Budget
) -> Iterator[Result]:
    """`map(function, tasks)` on `workers` processes, of which this is one. A worker's death at work is a WorkerError.

    Tasks should be small to pickle, and take about 10 ms each. What they share belongs in `function`: a forked
    worker inherits it, and any other gets one pickle of it. What `function` changes in a worker stays there.
    """
    numbered = list(enumerate(tasks))
    results: dict[int, Result | UnpressError] = {}
    size = min(workers, len(numbered)) - 1
    with Scheduler(function, size, may_fork=True, prefetch=PREFETCHED_TASKS) as scheduler:
        queue, answers = scheduler.queue, scheduler.answers
        queue.extend(numbered)
        position = 0
        while position < len(numbered):
            budget.check()
            try:
                is_busy = queue or position in answers or position in results
                scheduler.step(0.0 if is_busy else SECONDS_PER_CHECK)
            except WorkerError:  # no more workers can start, so the job only takes longer
                scheduler.size = 0
            if position in answers:
                results[position] = answers.pop(position).result()
            if position in results:
                result = results.pop(position)
                if isinstance(result, UnpressError):
                    raise result
                yield result
                position += 1
            elif queue:
                number, task = queue.popleft()
                try:
                    results[number] = function(task)
                except UnpressError as error:  # raised in its turn, so the outcome is that of one process
                    results[number] = error
                    queue.clear()
