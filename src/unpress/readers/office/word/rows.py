"""Tables in DOC and RTF, where each row has its own cell edges and there is no common grid."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.readers.office.common.flow import BlockFlow
from unpress.readers.office.common.omissions import Omissions
from unpress.readers.office.common.positions import grid_lines
from unpress.readers.office.word.tables import WordTable, table_blocks

SAME_EDGE: Final = 60.0  # twips
USUAL_WIDTH: Final = 1440.0  # twips, for a cell that its row does not define


@final
class CellFormat:
    def __init__(self, right: i64) -> None:
        self.right = right  # in twips
        self.joins_left = False
        self.joins_above = False


@final
class RowFormat:
    def __init__(self) -> None:
        self.left: i64 = 0
        self.cells: list[CellFormat] = []
        self.is_header = False
        self.has_borders = False
        self.is_shaded = False


@final
class OpenTable:
    """A table that is being read. `flow` takes the paragraphs of its current cell."""

    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.flow = BlockFlow()
        self.cells: list[list[Block]] = []  # of the current row
        self.rows: list[tuple[RowFormat, list[list[Block]]]] = []

    def end_cell(self) -> None:
        self.omissions.context.budget.hold_nodes(1)
        self.cells.append(self.flow.finish())
        self.flow = BlockFlow()

    def end_row(self, format: RowFormat, is_deleted: bool = False) -> None:
        while 0 < len(format.cells) < len(self.cells) and not self.cells[-1]:
            self.cells.pop()  # LibreOffice ends a row that holds a table with spare cell marks
        if self.cells and not (is_deleted and not any(self.cells)):
            self.rows.append((format, self.cells))
        self.cells = []

    def finish(self) -> list[Block]:
        """The table, and then any paragraphs that no cell mark closed."""
        self.end_row(RowFormat())
        edges = [_edges(format, len(cells)) for format, cells in self.rows]
        columns = grid_lines({edge for row in edges for edge in row}, SAME_EDGE)
        table = WordTable(self.omissions)
        for (format, cells), row_edges in zip(self.rows, edges):
            table.start_row(format.is_header)
            column = columns[row_edges[0]]
            for index, blocks in enumerate(cells):
                span = max(columns[row_edges[index + 1]] - column, 1)
                cell = format.cells[index] if index < len(format.cells) else CellFormat(0)
                table.add(column, span, blocks, cell.joins_left, cell.joins_above)
                column += span
        has_borders = any(format.has_borders for format, _ in self.rows)
        return table_blocks(table.builder, table.header_rows, has_borders) + self.flow.finish()


def _edges(format: RowFormat, count: int) -> list[float]:
    """The left edge of a row, and the right edge of each of its cells."""
    edges = [float(format.left)]
    for index in range(count):
        right = float(format.cells[index].right) if index < len(format.cells) else edges[-1] + USUAL_WIDTH
        edges.append(max(right, edges[-1] + SAME_EDGE + 1))
    return edges
