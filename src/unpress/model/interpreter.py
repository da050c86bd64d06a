"""Two settings of the Python interpreter that a conversion needs."""

import gc
import sys
from _thread import allocate_lock
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

CALLER_FRAMES: Final = 1000
FRAMES_PER_LEVEL: Final = 8
OBJECTS_PER_COLLECTION: Final = 200_000


def allow_recursion(depth: int) -> None:
    """Interpreted walks must reach the depth that compiled ones do. Python's own frames use no C stack."""
    frames = CALLER_FRAMES + FRAMES_PER_LEVEL * depth
    if sys.getrecursionlimit() < frames:
        sys.setrecursionlimit(frames)


_lock = allocate_lock()


@contextmanager
def rare_collections() -> Iterator[None]:
    """A conversion makes many objects and few cycles, and the collector's usual pace takes a fifth of its time.

    The collector is slowed, not stopped, and whichever thread slowed it puts it back.
    """
    is_first = _lock.acquire(blocking=False)
    young, *older = gc.get_threshold()
    if is_first and young:
        gc.set_threshold(max(young, OBJECTS_PER_COLLECTION), *older)
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(young, *older)
            _lock.release()
