"""A table as it is found on a page: cells of segments."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.layout.page.segments import Segment
from unpress.model.geometry import Box

TWO_PAIRS: Final = 4  # columns: a label and its value, twice
SPARSEST: Final = 50  # places in the grid for each piece of text; emptier grids are scattered labels


@final
@mypyc_attr(acyclic=True)
class FoundCell:
    """Its pieces are in reading order, one for each line. The last row and column are included."""

    def __init__(self, row: i64, piece: Segment) -> None:
        self.row = row
        self.last_row = row
        self.first = piece.first
        self.last = piece.last
        self.pieces = [piece]
        self.header = False


@final
class FoundTable:
    """`slots` has the cell that covers each place, row by row. `xs` and `ys` are the edges of the grid."""

    def __init__(self, xs: vec[float], ys: vec[float]) -> None:
        self.xs = xs
        self.ys = ys
        self.columns: i64 = len(xs) - 1
        self.rows: i64 = len(ys) - 1
        self.slots: list[FoundCell | None] = [None] * (self.rows * self.columns)
        self.header_rows: i64 = 0
        self.blank_columns: i64 = 0  # ruled ones without text, as in a form that is not filled in
        self.headed = False  # the header stands out, and is not merely the first row
        self.box: Box = (xs[0], ys[0], xs[self.columns], ys[self.rows])

    def at(self, row: i64, column: i64) -> FoundCell | None:
        return self.slots[row * self.columns + column]

    def is_free(self, row: i64, first: i64, last: i64) -> bool:
        for column in range(first, last + 1):
            if self.at(row, column) is not None:
                return False
        return True

    def put(self, cell: FoundCell) -> None:
        for row in range(cell.row, cell.last_row + 1):
            self.put_in_row(cell, row)

    def put_in_row(self, cell: FoundCell, row: i64) -> None:
        cell.row, cell.last_row = min(cell.row, row), max(cell.last_row, row)
        for column in range(cell.first, cell.last + 1):
            self.slots[row * self.columns + column] = cell

    def cells_of(self, row: i64) -> list[FoundCell]:
        """The cells that start in this row."""
        cells: list[FoundCell] = []
        for column in range(self.columns):
            cell = self.at(row, column)
            if cell is not None and cell.row == row and cell.first == column:
                cells.append(cell)
        return cells
