"""What every batch asks of its worker processes: their number, their timeouts and the form of their errors."""

from collections.abc import Callable
from dataclasses import fields
from typing import Final, TypeVar

from unpress.model.errors import InternalError, OptionError, UnpressError
from unpress.model.options import Options
from unpress.runtime.processes.cpus import usable_cpus
from unpress.runtime.processes.scheduler import Scheduler, Watchdog
from unpress.runtime.processes.serving import report

Task = TypeVar("Task")
Result = TypeVar("Result")

# A conversion times itself out. Beyond that, a worker has this long to load libraries and write the output.
GRACE_SECONDS: Final = 10.0
GRACE_FACTOR: Final = 1.5
# For each worker, how many results may wait in order behind one slow document.
DOCUMENTS_AHEAD: Final = 256


def for_workers(options: Options, workers: int = 1) -> Options:
    """The options of one conversion in a worker, where progress doubles as a sign of life."""
    values = {declared.name: getattr(options, declared.name) for declared in fields(Options)}
    values.update(workers=workers, progress=report)
    return Options(**values)


def watchdog_for(options: Options) -> Watchdog:
    seconds = options.limits.timeout * GRACE_FACTOR + GRACE_SECONDS
    return Watchdog(seconds, seconds + options.limits.page_timeout, options.progress)


def scheduler_for(function: Callable[[Task], Result], options: Options) -> Scheduler[Task, Result]:
    return Scheduler(function, options.workers or usable_cpus(), watchdog_for(options))


def as_failure(error: Exception) -> UnpressError:
    """A worker's exception as the error of its document. Even an internal one must not end the batch."""
    if isinstance(error, UnpressError):
        return error
    if isinstance(error, OptionError):  # no fault of the document's
        raise error
    failure = InternalError(f"internal error, please report it: {error!r:.200}")
    failure.__cause__ = error
    return failure
