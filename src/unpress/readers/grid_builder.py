"""Builds the Grid of a table in a document or on a slide, cell by cell, whatever spans the file claims."""

from bisect import bisect_left
from typing import final

from mypy_extensions import i64

from unpress.model.blocks import PARAGRAPH, TABLE, Block, Cell, Grid, blocks_text
from unpress.runtime.budget import Budget


@final
class PlacedCell:
    def __init__(self, row: i64, column: i64, row_span: i64, col_span: i64, blocks: list[Block]) -> None:
        self.row = row
        self.column = column
        self.row_span = row_span
        self.col_span = col_span
        self.blocks = blocks
        self.is_header = False


@final
class TableBuilder:
    """Cells come row by row, from left to right. Rows and columns in which no cell starts are dropped."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.cells: list[PlacedCell] = []

    def add(self, row: i64, column: i64, row_span: i64, col_span: i64, blocks: list[Block]) -> PlacedCell:
        self.budget.tick()
        self.budget.charge_cells(1)
        self.budget.hold_nodes(2)  # beside its place in the grid, a PlacedCell and its list
        cell = PlacedCell(row, column, max(row_span, 1), max(col_span, 1), blocks)
        self.cells.append(cell)
        return cell

    def finish(self, header_rows: i64) -> list[Block]:
        """The table, or nothing if all its cells are empty."""
        if not any(cell.blocks for cell in self.cells):
            return []
        if len(self.cells) == 1 and len(self.cells[0].blocks) > 1:  # only a box around some text
            return self.cells[0].blocks
        return [Block(TABLE, grid=self.grid(header_rows))]

    def grid(self, header_rows: i64) -> Grid:
        rows = sorted({int(cell.row) for cell in self.cells})
        columns = sorted({int(cell.column) for cell in self.cells})
        self.budget.charge_cells(len(rows) * len(columns) - len(self.cells))
        grid = Grid([[""] * len(columns) for _ in rows])
        row_index = {number: index for index, number in enumerate(rows)}
        column_index = {number: index for index, number in enumerate(columns)}
        owners: list[PlacedCell | None] = [None] * len(columns)
        for index, cell in enumerate(self.cells):
            self.budget.tick()
            if index + 1 < len(self.cells) and self.cells[index + 1].row == cell.row:
                cell.col_span = max(min(cell.col_span, self.cells[index + 1].column - cell.column), 1)
            row, column = row_index[cell.row], column_index[cell.column]
            cell.row_span = _count_below(rows, row, cell.row + cell.row_span)
            cell.col_span = _count_below(columns, column, cell.column + cell.col_span)
            cell.row, cell.column = row, column
            _claim(owners, cell)
        for cell in self.cells:
            _write(grid, cell)
            self.budget.tick()
            self.budget.charge_text(len(grid.rows[cell.row][cell.column]))
            if cell.row < header_rows and cell.row + cell.row_span < len(rows):
                header_rows = max(header_rows, cell.row + cell.row_span)
        grid.header_rows = header_rows if header_rows < len(rows) else min(header_rows, 1)
        return grid


def _count_below(numbers: list[int], start: int, limit: int) -> int:
    return 1 if limit == numbers[start] + 1 else bisect_left(numbers, limit) - start


def _claim(owners: list[PlacedCell | None], cell: PlacedCell) -> None:
    """Where spans overlap, the cell from above gives way."""
    for column in range(cell.column, cell.column + cell.col_span):
        owner = owners[column]
        if owner is not None and owner.row + owner.row_span > cell.row:
            if owner.column + owner.col_span > column:
                owner.row_span = max(cell.row - owner.row, 1)
        owners[column] = cell


def _write(grid: Grid, cell: PlacedCell) -> None:
    blocks = cell.blocks
    rich = bool(blocks) and not _is_plain(blocks)
    if blocks:
        grid.rows[cell.row][cell.column] = blocks_text(blocks)
    if rich or cell.is_header or cell.row_span > 1 or cell.col_span > 1:
        grid.cells[(cell.row, cell.column)] = Cell(
            cell.row_span, cell.col_span, blocks if rich else None, cell.is_header
        )


def _is_plain(blocks: list[Block]) -> bool:
    if len(blocks) > 1 or blocks[0].type != PARAGRAPH:
        return False
    for inline in blocks[0].inlines:
        if inline.style or inline.link:
            return False
    return True


def expect_cells(budget: Budget, count: int) -> None:
    """Refuses a repeat that would pass the limit, before any of it is made."""
    budget.charge_cells(count)
    budget.charge_cells(-count)
