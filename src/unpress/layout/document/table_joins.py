"""Whether a table carries on from the page before, and joining the two."""

from typing import Final

from unpress.layout.blocks.inlines import append_text
from unpress.layout.document.hyphens import Spelling
from unpress.layout.tables.wording import ends_open
from unpress.layout.text.characters import ends_sentence
from unpress.model.blocks import PARAGRAPH, Block, Cell, Grid
from unpress.model.inlines import Inline, plain_text

WIDTH_TOLERANCE: Final = 0.08  # of the table's width, for each column's edge
FULL_CELL_WORDS: Final = 3  # a cell with fewer has hardly filled a line
LABELLED_ROWS: Final = 6  # on each side of a page break, which show that every row has a label
LONGEST_CUT_CELL: Final = 20_000  # characters; a join copies the cell, so a longer one starts another row


def join_tables(previous: Block, following: Block) -> bool:
    """Merge `following` into `previous` if it has the same columns and repeats the header or has none."""
    head = previous.grid
    tail = following.grid
    if head is None or tail is None or len(head.rows[0]) != len(tail.rows[0]):
        return False
    repeated = _count_repeated(head, tail)
    is_cut = repeated < len(tail.rows) and _is_rest_of_row(head, tail, repeated)
    if repeated == 0 and ((_has_own_header(tail) and not is_cut) or not _have_same_columns(head, tail)):
        return False
    if repeated < min(head.header_rows, tail.header_rows) and repeated > 0:
        return False
    start = repeated
    if is_cut:
        _finish_row(head, tail, start)
        start += 1
    offset = len(head.rows) - start
    for (row, column), cell in tail.cells.items():
        if row >= start:
            head.cells[row + offset, column] = cell
    head.rows.extend(tail.rows[start:])
    head.row_pages.extend(tail.row_pages[start:])
    head.header_rows = max(head.header_rows, repeated)
    previous.locations.extend(following.locations)
    return True


def _is_rest_of_row(head: Grid, tail: Grid, row: int) -> bool:
    """Whether the page break cut a row: its short cells have ended, and a long one goes on.

    It does so within a sentence, or in a row that alone lacks a label.
    """
    last = len(head.rows) - 1
    if last < head.header_rows:
        return False
    has_ended = False
    goes_on = _alone_lacks_label(head, tail, row)
    for column, below in enumerate(tail.rows[row]):
        above = head.rows[last][column]
        cell = tail.cells.get((row, column))
        if cell is None or cell.row_span * cell.col_span > 1 or len(above) > LONGEST_CUT_CELL:
            return False
        if not below:
            has_ended = has_ended or above != ""
        elif ends_open(above):
            goes_on = True
        elif above.count(" ") + 1 < FULL_CELL_WORDS:
            return False
        elif below[0].islower() and not above[0].islower() and not ends_sentence(above):
            goes_on = True
    return has_ended and goes_on


def _alone_lacks_label(head: Grid, tail: Grid, row: int) -> bool:
    if tail.rows[row][0] or not any(tail.rows[row]) or len(head.rows) - head.header_rows < LABELLED_ROWS:
        return False
    return all(other[0] for other in head.rows[-LABELLED_ROWS:] + tail.rows[row + 1 : row + LABELLED_ROWS])


def _finish_row(head: Grid, tail: Grid, row: int) -> None:
    last = len(head.rows) - 1
    for column, below in enumerate(tail.rows[row]):
        if below:
            cell = head.cells[last, column]
            rest = tail.cells[row, column]
            inlines = _inlines(cell, head.rows[last][column])
            append_text(inlines, _inlines(rest, below))
            Spelling().resolve(inlines)
            head.rows[last][column] = plain_text(inlines)
            if cell.blocks or rest.blocks:
                cell.blocks = [Block(PARAGRAPH, inlines)]
            if cell.lines is not None and rest.lines is not None:
                cell.lines.extend(rest.lines)


def _inlines(cell: Cell, text: str) -> list[Inline]:
    return cell.blocks[0].inlines if cell.blocks else [Inline(text)]


def _has_own_header(grid: Grid) -> bool:
    """Only a header that stands out has its cells marked."""
    cells = [grid.cells.get((0, column)) for column in range(len(grid.rows[0]))]
    return grid.header_rows > 0 and any(cell is not None and cell.header for cell in cells)


def _count_repeated(head: Grid, tail: Grid) -> int:
    """The header rows that open both, unless a merged cell ties them to the rows below."""
    limit = min(max(head.header_rows, tail.header_rows, 1), len(head.rows), len(tail.rows))
    count = 0
    while count < limit and head.rows[count] == tail.rows[count]:
        count += 1
    for (row, _), cell in tail.cells.items():
        if row < count < row + cell.row_span:
            return 0
    return count


def _have_same_columns(head: Grid, tail: Grid) -> bool:
    """Edges are measured from the table's own left, because facing pages have different margins."""
    upper = _column_edges(head, len(head.rows) - 1)
    lower = _column_edges(tail, 0)
    shared = [column for column in upper if column in lower]
    if not shared:
        return False
    start = shared[0]
    tolerance = WIDTH_TOLERANCE * (upper[shared[-1]] - upper[start])
    return all(
        abs(upper[column] - upper[start] - lower[column] + lower[start]) <= tolerance for column in shared
    )


def _column_edges(grid: Grid, row: int) -> dict[int, float]:
    edges: dict[int, float] = {}
    for column in range(len(grid.rows[row])):
        cell = grid.cells.get((row, column))
        if cell is not None and cell.bbox is not None:
            edges[column] = cell.bbox[0]
            edges[column + cell.col_span] = cell.bbox[2]
    return edges
