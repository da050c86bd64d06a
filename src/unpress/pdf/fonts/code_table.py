"""A sparse map from character codes to numbers, which takes a range of any size in constant time."""

from typing import Final, final

from librt.vecs import append, extend, vec
from mypy_extensions import i32, i64

from unpress.runtime.budget import BYTES_PER_NODE, Budget

MISSING: Final = -1
PAGE_SIZE: Final = 256
PAGED_CODES: Final = 65536
LARGEST_VALUE: Final = (1 << 31) - 1 - PAGE_SIZE
RANGES_PER_TICK: Final = 256


@final
class CodeTable:
    def __init__(self) -> None:
        self.pages = vec[i32]([0] * PAGE_SIZE)  # one more than where each page starts in `values`, or 0
        self.values = vec[i32]()
        self.wide = vec[i64]()  # first code, last code, first value and step of each range that is not paged
        self.long_codes: dict[int, int] = {}

    def weight(self) -> i64:
        """Of the pages, in nodes. Whoever fills the table charges for other entries."""
        return 4 * (len(self.pages) + len(self.values)) // BYTES_PER_NODE

    def get(self, code: i64) -> i64:
        """The value that `put` gave this one code."""
        if code >= PAGED_CODES:
            return self.long_codes.get(code, MISSING)
        start = i64(self.pages[code >> 8])
        if start == 0:
            return MISSING
        return i64(self.values[start - 1 + (code & 255)])

    def put(self, code: i64, value: i64) -> None:
        if code >= PAGED_CODES:
            self.long_codes[code] = value
            return
        if self.pages[code >> 8] == 0:
            self.pages[code >> 8] = i32(len(self.values) + 1)
            self.values = extend(self.values, vec[i32]([MISSING] * PAGE_SIZE))
        self.values[i64(self.pages[code >> 8]) - 1 + (code & 255)] = i32(value)

    def put_range(self, first: i64, last: i64, value: i64, step: i64) -> None:
        """`step` is 1 if the value grows with the code, and 0 if it stays."""
        if first < 0 or not 0 <= value <= LARGEST_VALUE:
            return
        if first == last or (last - first < PAGE_SIZE and last < PAGED_CODES):
            while first <= last:
                self.put(first, value)
                first += 1
                value += step
        else:
            self.wide = append(append(append(append(self.wide, first), last), value), step)

    def search(self, code: i64, budget: Budget) -> i64:
        """The code's value, from a range of any size."""
        value = self.get(code)
        index: i64 = len(self.wide) - 4
        while value == MISSING and index >= 0:
            if self.wide[index] <= code <= self.wide[index + 1]:
                return self.wide[index + 2] + (code - self.wide[index]) * self.wide[index + 3]
            if index % RANGES_PER_TICK == 0:
                budget.tick()
            index -= 4
        return value
