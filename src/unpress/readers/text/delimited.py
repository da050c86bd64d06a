"""CSV and TSV as people save them: one table, after any title lines. Values are never retyped."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PARAGRAPH, TABLE, Block, Grid, text_block
from unpress.model.cell_ranges import Area
from unpress.model.content import Content, Stats
from unpress.model.geometry import Location
from unpress.model.row_batch import pack_rows
from unpress.readers.text.plain import line_pieces
from unpress.readers.text.separated_values import RowSplitter, find_separator
from unpress.runtime.context import Context
from unpress.sources.text import PIECE_SIZE

BYTES_PER_SLOT: Final = 8  # in a list
SEPARATOR_LINE: Final = re.compile(r'"?sep=([^\n"])"?[,;\t ]*(?:\n|\Z)', re.IGNORECASE)  # Excel's
END_OF_FILE: Final = "\x1a"  # from DOS programs
FENCE: Final = "```"  # around text that was copied from a chat
OPENING_ROWS: Final = 50
NUMERIC: Final = re.compile(r"[-+$€£]?\d[\d.,:/ -]*%?")
DIGITS: Final = re.compile(r"\d+")


def read(data: bytes, context: Context) -> Content:
    pieces = line_pieces(data, context)
    text = next(pieces, "")
    is_fenced = text.startswith(FENCE) and data.rstrip().endswith(b"\n" + FENCE.encode())
    if is_fenced:
        text = text.partition("\n")[2]
    if declaration := SEPARATOR_LINE.match(text):
        separator, text = declaration[1], text[declaration.end() :]
    else:
        separator = find_separator(text, "\t" if context.format == "tsv" else ",")
    splitter = RowSplitter(separator, context.budget)
    table = DelimitedTable(context, len(data) > PIECE_SIZE)
    while not table.cut_rows:
        following = next(pieces, None)
        if following is None:
            text = text.removesuffix(END_OF_FILE)
            table.add(splitter.split(text.rstrip().removesuffix(FENCE) if is_fenced else text, True))
            break
        table.add(splitter.split(text, False))
        text = following
    return table.content()


@final
class DelimitedTable:
    """Gathers the rows as they are split. The first of them decide the titles and the header."""

    def __init__(self, context: Context, is_packed: bool) -> None:
        self.context = context
        self.budget = context.budget
        self.is_packed = is_packed
        self.titles: list[Block] = []
        self.grid = Grid()
        self.records: i64 = 0  # with the titles and the blank ones
        self.first_number: i64 = 0
        self.last_number: i64 = 0
        self.height = 0
        self.widest = 0
        self.width = 0  # which `max_sheet_cols` may keep below the widest
        self.cut_rows = False

    def add(self, records: list[list[str]]) -> None:
        for record in records:
            _trim(record)
        start = 0 if self.height else _table_start(records)
        rows: list[list[str]] = []
        numbers: list[int] = []
        most_rows = self.budget.limits.max_sheet_rows
        for index, record in enumerate(records):
            self.records += 1
            if not record:
                continue
            if index < start:
                self._add_title(record)
            elif most_rows is not None and self.height + len(rows) >= most_rows:
                self.cut_rows = True
                break
            else:
                rows.append(record)
                numbers.append(self.records)
                self.widest = max(self.widest, len(record))
        if rows:
            self._add_rows(rows, numbers)

    def _add_title(self, record: list[str]) -> None:
        self.budget.hold_blocks(1)
        title = text_block(PARAGRAPH, " ".join([cell for cell in record if cell]))
        row = self.records - 1
        title.locations = [Location(range=Area(row, 0, row, len(record) - 1).reference())]
        self.titles.append(title)

    def _add_rows(self, rows: list[list[str]], numbers: list[int]) -> None:
        most_columns = self.budget.limits.max_sheet_cols
        width = self.widest if most_columns is None else min(self.widest, most_columns)
        if not width:
            return
        count = width * (self.height + len(rows)) - self.width * self.height
        if self.is_packed:
            self.budget.charge_packed_cells(count)
            self.budget.expect_bytes(width * len(rows) * BYTES_PER_SLOT)
        else:
            self.budget.charge_cells(count)
        rows = [row if len(row) == width else (row + [""] * width)[:width] for row in rows]
        if not self.height:
            self.grid.header_rows, self.first_number = _header_rows(rows), numbers[0]
        self.height, self.width, self.last_number = self.height + len(rows), width, numbers[-1]
        if self.is_packed:
            self.grid.batches.append(pack_rows(rows, [], numbers))
            self.budget.hold_bytes(self.grid.batches[-1].size())
        else:
            self.grid.rows.extend(rows)
            self.grid.row_numbers.extend(numbers)

    def content(self) -> Content:
        if self.cut_rows:
            self.context.warn("truncated_rows", f"the table was cut after {self.height} rows")
        if self.width < self.widest:
            self.context.warn("truncated_cols", f"kept {self.width} of {self.widest} columns")
        for batch in self.grid.batches:
            batch.widen(self.width)
        blocks = self.titles
        if self.height:
            cells = Area(self.first_number - 1, 0, self.last_number - 1, self.width - 1).reference()
            blocks.append(Block(TABLE, grid=self.grid, locations=[Location(range=cells)]))
        return Content(blocks, stats=Stats(rows=self.height))


def _trim(row: list[str]) -> None:
    for index, cell in enumerate(row):
        row[index] = cell.strip()
    while row and not row[-1]:
        row.pop()


def _table_start(rows: list[list[str]]) -> int:
    """The index of the table's first row, below any titles.

    A title is a lone first cell, a comment, or short rows above a blank row or a plain header.
    """
    opening = [len(row) for row in rows[:OPENING_ROWS]]
    widest = max(opening, default=0)
    if widest < 2:
        return 0
    full = opening.index(widest)
    if 2 * max(opening[:full], default=0) <= widest and _heads_numbers(rows[full : full + 2]):
        return full  # as in a bank's statement, which opens with the account and the period
    start = 0
    for index, width in enumerate(opening):
        stands_apart = width > 0 and (opening[index + 1 : index + 2] == [0] or rows[index][0].startswith("#"))
        if width == widest or (width > 1 and 2 * width > widest and not stands_apart):
            break
        if width == 0 or ((width == 1 or stands_apart) and start == index):
            start = index + 1
    return start


def _heads_numbers(pair: list[list[str]]) -> bool:
    """Whether a row of nothing but names stands over one with a number."""
    if len(pair) < 2 or not all(cell and not NUMERIC.fullmatch(cell) for cell in pair[0]):
        return False
    return any(NUMERIC.fullmatch(cell) for cell in pair[1])


def _header_rows(rows: list[list[str]]) -> int:
    """Two if the first row has headings over groups of columns, which a sheet saves in the first of each."""
    groups = rows[0]
    if not all(groups[1:]) and not any(map(NUMERIC.fullmatch, groups)) and _heads_numbers(rows[1:3]):
        return 2
    return 1 if _has_header(rows) else 0


def _has_header(rows: list[list[str]]) -> bool:
    """True unless the first row's values repeat below, or a date or decimal in it is like the next one.

    Whole numbers decide nothing, since years head columns.
    """
    if len(rows) < 2:
        return True
    repeated = sum([a == b == c != "" for a, b, c in zip(*rows[:3])]) if len(rows) > 2 else 0
    if repeated >= max(2, len(rows[0]) / 4):
        return False
    shapes = [
        (DIGITS.sub("0", first), DIGITS.sub("0", second))
        for first, second in zip(rows[0], rows[1])
        if NUMERIC.fullmatch(first) and second
    ]
    return any(first != second for first, second in shapes) or all(first == "0" for first, _ in shapes)
