"""What the table writers ask of a grid."""

from unpress.model.blocks import Block, Grid


def has_merged_cells(grid: Grid) -> bool:
    return any(cell.row_span > 1 or cell.col_span > 1 for cell in grid.cells.values())


def has_nested_table(grid: Grid) -> bool:
    return any(_holds_table(cell.blocks) for cell in grid.cells.values() if cell.blocks is not None)


def _holds_table(blocks: list[Block]) -> bool:
    return any(block.grid is not None or _holds_table(block.children) for block in blocks)


def cells_by_row(grid: Grid) -> dict[int, list[int]]:
    """The columns that have a Cell, for each row that has any."""
    columns: dict[int, list[int]] = {}
    for row, column in grid.cells:
        columns.setdefault(row, []).append(column)
    return columns


def covered_places(grid: Grid) -> dict[int, list[tuple[int, int]]]:
    """For each row, the merged cells that reach into it, by their top left."""
    covering: dict[int, list[tuple[int, int]]] = {}
    for place, cell in grid.cells.items():
        if cell.row_span > 1 or cell.col_span > 1:
            for row in range(place[0], min(place[0] + cell.row_span, len(grid.rows))):
                covering.setdefault(row, []).append(place)
    return covering


def own_columns(grid: Grid, row: int, covering: list[tuple[int, int]] | None) -> list[int]:
    """The columns of a row at which a cell starts."""
    width = len(grid.rows[row])
    if covering is None:
        return list(range(width))
    taken: set[int] = set()
    for top, left in covering:
        taken.update(range(left + (top == row), left + grid.cells[top, left].col_span))
    return [column for column in range(width) if column not in taken]
