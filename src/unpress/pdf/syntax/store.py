"""Where indirect objects come from, and the account of the memory that reading them takes."""

import re
from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.runtime.budget import Budget

if TYPE_CHECKING:
    from unpress.runtime.processes.confinement import Confined

FIRST_WINDOW: Final = 1024  # bytes of a large file that are read at first for one object
WINDOW_GROWTH: Final = 4
SLOTS_PER_CHARGE: Final = 256
WEIGHT_OF_SLOTS: Final = 64  # a slot takes 16 bytes at most, and a vector has room to spare


@final
@mypyc_attr(acyclic=True)
class Reference:
    def __init__(self, number: i64) -> None:
        self.number = number


class Store:
    """A source of indirect objects. This base class has none and counts nothing, so documents may share it."""

    def __init__(self, budget: Budget) -> None:
        self.budget: Final = budget
        self.image_decoder: Confined[bytes] | None = None  # its process ends with the store

    def load(self, number: i64) -> object:
        """The object, which is never itself a reference. None if there is none."""
        return None

    def read(self, offset: i64, size: i64) -> bytes:
        """Up to `size` bytes of the file."""
        return b""

    def read_through(self, offset: i64, pattern: bytes) -> bytes:
        """The file from `offset` to a little past the first match of `pattern`, or else to its end."""
        size: i64 = FIRST_WINDOW
        while True:
            self.budget.check()
            data = self.read(offset, size)
            if len(data) < size or re.search(pattern, data):
                return data
            size *= WINDOW_GROWTH

    def decipher(self, owner: i64, data: bytes, stream: object) -> bytes:
        """A string, or the data of `stream`, of the object whose header stands at `owner`."""
        return data

    def weigh(self, nodes: i64) -> None:
        """Call for all that is built from the file. What a page builds is held until the page is read."""

    def weigh_slot(self, count: i64) -> None:
        """Call as a vector of numbers grows by one, to `count`."""
        if count & (SLOTS_PER_CHARGE - 1) == 0:
            self.weigh(WEIGHT_OF_SLOTS)

    def resolve(self, value: object) -> object:
        return self.load(value.number) if isinstance(value, Reference) else value
