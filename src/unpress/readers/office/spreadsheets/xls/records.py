"""A cursor over the records of BIFF versions 2 to 8 ([MS-XLS] 2.1.4), and their strings."""

from typing import Final, final

from mypy_extensions import i64

from unpress.readers.office.binary.numbers import Cursor, u16
from unpress.runtime.budget import Budget

END: Final = 0x0A  # of a substream
CONTINUE: Final = 0x3C
# The flags of a string
WIDE: Final = 1
PHONETIC: Final = 4
RICH: Final = 8


@final
class BiffRecords(Cursor):
    def __init__(self, data: bytes, budget: Budget) -> None:
        super().__init__(data)
        self.budget = budget
        self.version: i64 = 8
        self.stop: i64 = len(data)  # no record reaches past it
        self.font_starts: list[tuple[int, int]] | None = None  # in the string that was read last
        self.encoding = "cp1252"  # before version 8

    def next(self) -> bool:
        self.budget.tick()
        start = self.end + 4
        if start > self.stop or start + u16(self.data, start - 2) > self.stop:
            return False
        self.type = u16(self.data, start - 4)
        self.position = start
        self.end = start + u16(self.data, start - 2)
        return True

    def next_continues(self) -> bool:
        """Moves on if the next record goes on with this one."""
        return self.end + 4 <= len(self.data) and u16(self.data, self.end) == CONTINUE and self.next()

    def skip(self, size: i64) -> None:
        while size > self.left():
            size -= self.left()
            if not self.next_continues():
                self.position = self.end
                return
        self.position += size

    def string(self, length_size: i64) -> str:
        length = self.integer(length_size)
        if self.version < 8:
            return self.take(length).decode(self.encoding, "replace")
        return self.characters(length)

    def read_runs(self, count: i64, skipped: i64) -> None:
        self.font_starts = None
        if count:
            self.font_starts = []
            while len(self.font_starts) < count and (self.left() > 0 or self.next_continues()):
                self.font_starts.append((int(self.integer(2)), int(self.integer(2))))
        if skipped:
            self.skip(skipped)

    def characters(self, length: i64) -> str:
        """2.5.293: each record that the characters run on into says anew how wide they are."""
        flags = self.integer(1)
        runs = self.integer(2) if flags & RICH else 0
        phonetic_size = self.integer(4) if flags & PHONETIC else 0
        pieces: list[bytes] = []
        while True:
            width: i64 = 2 if flags & WIDE else 1
            count = max(min(length, self.left() // width), 0)
            raw = self.take(count * width)
            length -= count
            if not length and not pieces:
                self.read_runs(runs, phonetic_size)
                return raw.decode("utf-16-le", "replace") if width == 2 else raw.decode("latin-1")
            pieces.append(raw if width == 2 else raw.decode("latin-1").encode("utf-16-le"))
            if not length or not self.next_continues():
                self.read_runs(runs, phonetic_size)
                return b"".join(pieces).decode("utf-16-le", "replace")
            flags = self.integer(1)
