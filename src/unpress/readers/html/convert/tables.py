"""Tells a table of data from one that lays out a page, and places its cells in a grid."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block, Grid, blocks_text
from unpress.model.inlines import BOLD
from unpress.readers.grid_builder import PlacedCell, TableBuilder
from unpress.readers.html import tags
from unpress.readers.html.element import Element
from unpress.runtime.budget import Budget

WIDEST_SPAN: Final = 1000  # HTML Standard, 4.9.11
SHORT_CELL: Final = 80  # characters
PAGE_CELL: Final = 600  # characters from which a cell may hold a part of the page
NO_BLOCKS: Final[list[Block]] = []
ALIGNMENTS: Final = ("left", "center", "right")
LABEL: Final = re.compile(r"\D[^:]{0,40}")


@final
class Row:
    def __init__(self, element: Element, is_head: bool) -> None:
        self.cells = [child for child in element.children if child.kind == tags.CELL]
        self.is_head = is_head
        self.rows_left: i64 = 1  # in its group, which a row span cannot leave


def rows_of(table: Element) -> list[Row]:
    """The head first and the foot last, wherever they are written."""
    rows: list[Row] = []
    for name in ("thead", "tbody", "tfoot"):
        for group in table.children:
            if group.name == name:
                found = [Row(child, name == "thead") for child in group.children if child.kind == tags.ROW]
                for index, row in enumerate(found):
                    row.rows_left = len(found) - index
                rows += found
    return rows


def is_layout(table: Element, rows: list[Row]) -> bool:
    """Weighs declared roles, header cells, the shape, and cells that hold what only a page would."""
    cells = [cell for row in rows for cell in row.cells]
    if table.get("role") in ("presentation", "none") or not table.length:
        return True
    if sum([cell.length for cell in cells]) + _caption_length(table) < table.length:
        return True  # some text is in no cell, as when deep markup was flattened
    if len(cells) > 1 and any(row.is_head or any(cell.name == "th" for cell in row.cells) for row in rows):
        return False
    filled = [cell for cell in cells if cell.length]
    if max([len([cell for cell in row.cells if cell.length]) for row in rows], default=0) < 2:
        return True
    if len([row for row in rows if row.cells]) == 1:
        return len(filled) < len(cells) or any(_is_large(cell) for cell in cells)
    for cell in filled:
        if cell.length > PAGE_CELL and 2 * cell.length > table.length:
            return True
        if cell.has_blocks and _holds_page_parts(cell, len(filled) == len(cells)):
            return True
    return False


def _caption_length(table: Element) -> i64:
    return sum([child.length for child in table.children if child.kind == tags.CAPTION])


def _is_large(cell: Element) -> bool:
    kinds = [child.kind for child in cell.children if child.kind >= tags.BLOCK]
    return cell.length > SHORT_CELL or (bool(kinds) and kinds != [tags.PARAGRAPH])


def _holds_page_parts(cell: Element, is_full: bool) -> bool:
    for element in cell.descendants():
        if element.name in ("h1", "h2", "form", "nav"):
            return True
        if element.kind == tags.TABLE and (not is_full or cell.length > PAGE_CELL):
            return True
    return False


def whole_number(text: str, default: i64) -> i64:
    digits = text.strip()
    return int(digits) if digits.isdecimal() and len(digits) < 10 else default


def place_cells(rows: list[Row], budget: Budget) -> list[PlacedCell]:
    """Each cell's place, in order and still without content. Spans are cut where they would overlap."""
    placed: list[PlacedCell] = []
    free_from: list[int] = []  # for each column, the first row that no span covers
    for index, row in enumerate(rows):
        column: i64 = 0
        budget.expect_packed_cells((index + 1) * len(free_from))
        for cell in row.cells:
            budget.tick()
            while column < len(free_from) and free_from[column] > index:
                column += 1
            height = min(whole_number(cell.get("rowspan"), 1) or row.rows_left, row.rows_left)
            wanted = min(whole_number(cell.get("colspan"), 1) or 1, WIDEST_SPAN)
            width: i64 = 0
            while width < wanted:
                if column + width == len(free_from):
                    budget.tick()
                    budget.hold_nodes(1)
                    free_from.append(0)
                if free_from[column + width] > index:
                    break
                free_from[column + width] = index + height
                width += 1
            placed.append(PlacedCell(index, column, height, width, NO_BLOCKS))
            placed[-1].is_header = cell.name == "th"
            column += width
    return placed


def build_grid(rows: list[Row], placed: list[PlacedCell], budget: Budget) -> Grid:
    header_end = _header_rows(rows, placed)
    builder = TableBuilder(budget)
    for cell in placed:
        added = builder.add(cell.row, cell.column, cell.row_span, cell.col_span, cell.blocks)
        added.is_header = cell.is_header and cell.row >= header_end
    grid = builder.grid(len([row for row in rows[:header_end] if row.cells]))
    # Markdown's own tables state their alignment so. A page's is only a matter of style.
    alignments = [cell.get("data-column-align") for cell in rows[0].cells]
    if any(alignments):
        known = [each if each in ALIGNMENTS else "" for each in alignments]
        grid.alignments = (known + [""] * len(grid.rows[0]))[: len(grid.rows[0])]
    return grid


def _header_rows(rows: list[Row], placed: list[PlacedCell]) -> int:
    count = 0
    for row in rows:
        filled = [cell for cell in row.cells if cell.length]
        if not row.is_head and not (filled and all(cell.name == "th" for cell in filled)):
            break
        count += 1
    if count == len(rows) and not rows[-1].is_head:
        return 1
    return count or (1 if len(rows) > 1 and _looks_like_header(placed) else 0)


def _looks_like_header(placed: list[PlacedCell]) -> bool:
    """A first row in bold, or of short words over several columns or over numbers."""
    first = [cell for cell in placed if cell.row == 0]
    inlines = [inline for cell in first for block in cell.blocks for inline in block.inlines]
    if inlines and all(inline.style & BOLD or inline.text.isspace() for inline in inlines):
        return True
    if not all(LABEL.fullmatch(blocks_text(cell.blocks)) for cell in first):
        return False
    return len(first) > 2 or any(blocks_text(cell.blocks)[:1].isdigit() for cell in placed if cell.row == 1)
