"""The rows of a sheet while it is read. Those of a large sheet are packed, and unpacked a batch at a time."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.row_batch import RowBatch, Value, pack_rows
from unpress.runtime.budget import Budget

LISTS_PER_ROW: Final = 3  # which a packed row does without
BYTES_PER_COLUMN: Final = 8  # in the list of a row's columns


@final
class BatchCache:
    """The batch that was unpacked last. Rows are mostly visited in order."""

    def __init__(self) -> None:
        self.batch: RowBatch | None = None
        self.texts: list[list[str]] = []
        self.values: list[list[Value]] = []

    def load(self, batch: RowBatch) -> None:
        if batch is not self.batch:
            self.batch, self.texts, self.values = batch, batch.rows(), batch.values()


NO_TEXTS: Final[list[str]] = []
NO_VALUES: Final[list[Value]] = []


@final
class SheetRow:
    """`columns`, `texts` and `values` have one length. A value is None where the text is the value.

    Call `unpack` before changing any of them.
    """

    def __init__(self, number: i64, bold: bool, cache: BatchCache) -> None:
        self.number = number
        self.bold = bold  # in all its cells
        self.cache = cache
        self.columns: list[int] = []
        self.own_texts: list[str] = []
        self.own_values: list[Value] = []
        self.batch: RowBatch | None = None  # once it is packed
        self.index: i64 = 0  # of its row in the batch
        self.offset: i64 = 0  # of its first cell in that row

    @property
    def texts(self) -> list[str]:
        if self.batch is None:
            return self.own_texts
        self.cache.load(self.batch)
        texts, count = self.cache.texts[self.index], len(self.columns)
        return texts if len(texts) == count else texts[self.offset : self.offset + count]

    @property
    def values(self) -> list[Value]:
        if self.batch is None:
            return self.own_values
        self.cache.load(self.batch)
        values, count = self.cache.values[self.index], len(self.columns)
        return values if len(values) == count else values[self.offset : self.offset + count]

    def add(self, column: int, text: str, value: Value) -> None:
        self.columns.append(column)
        self.own_texts.append(text)
        self.own_values.append(value)

    def unpack(self, budget: Budget) -> None:
        if self.batch is not None:
            budget.hold_nodes(LISTS_PER_ROW + len(self.columns))
            self.own_texts, self.own_values = list(self.texts), list(self.values)
            self.columns, self.batch = list(self.columns), None

    def release(self) -> None:
        """Let go of the cells, once they are copied."""
        self.own_texts, self.own_values, self.batch = NO_TEXTS, NO_VALUES, None

    def part(self, start: i64, end: i64) -> "SheetRow":
        """A row of these cells only."""
        part = SheetRow(self.number, self.bold, self.cache)
        part.columns = self.columns[start:end]
        if self.batch is None:
            part.own_texts, part.own_values = self.own_texts[start:end], self.own_values[start:end]
        else:
            part.release()
            part.batch, part.index, part.offset = self.batch, self.index, self.offset + start
        return part

    def drop_blanks(self) -> None:
        kept = [index for index, text in enumerate(self.own_texts) if text]
        self.columns = [self.columns[index] for index in kept]
        self.own_texts = [self.own_texts[index] for index in kept]
        self.own_values = [self.own_values[index] for index in kept]


def pack(rows: list[SheetRow], budget: Budget) -> None:
    """Move the cells of these rows into one batch. Rows with the same columns share their list."""
    batch = pack_rows([row.own_texts for row in rows], [row.own_values for row in rows], [])
    size = batch.size()
    columns: list[int] = []
    for index, row in enumerate(rows):
        if row.columns != columns:
            columns = row.columns
            size += BYTES_PER_COLUMN * len(columns)
        row.release()
        row.columns, row.batch, row.index, row.offset = columns, batch, index, 0
    budget.release_nodes(LISTS_PER_ROW * len(rows))
    budget.hold_bytes(size)


def first_row_from(rows: list[SheetRow], number: i64) -> i64:
    """The index of the first row with this number or a higher one."""
    low: i64 = 0
    high: i64 = len(rows)
    while low < high:
        middle = (low + high) // 2
        if rows[middle].number < number:
            low = middle + 1
        else:
            high = middle
    return low
