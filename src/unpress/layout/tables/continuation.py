"""Whether a table carries on from the page before, and joining the two."""

from typing import Final

from unpress.model.blocks import Block, Grid

WIDTH_TOLERANCE: Final = 0.08  # of the table's width, for each column's edge


def join_tables(previous: Block, following: Block) -> bool:
    """Merge `following` into `previous` if it has the same columns and repeats the header or has none."""
    head = previous.grid
    tail = following.grid
    if head is None or tail is None or len(head.rows[0]) != len(tail.rows[0]):
        return False
    repeated = _count_repeated(head, tail)
    if repeated == 0 and (_has_own_header(tail) or not _have_same_columns(head, tail)):
        return False
    if repeated < min(head.header_rows, tail.header_rows) and repeated > 0:
        return False
    offset = len(head.rows) - repeated
    for (row, column), cell in tail.cells.items():
        if row >= repeated:
            head.cells[row + offset, column] = cell
    head.rows.extend(tail.rows[repeated:])
    head.row_pages.extend(tail.row_pages[repeated:])
    head.header_rows = max(head.header_rows, repeated)
    previous.locations.extend(following.locations)
    return True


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
