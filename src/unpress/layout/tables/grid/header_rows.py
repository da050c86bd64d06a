"""Which lines head the columns, where the header's rows part, and whether the table has a header at all."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import LOOSE_PITCH, NARROW_GAP, OVERLAPPING_PITCH
from unpress.layout.page.segments import TEXT, Segment
from unpress.layout.tables.areas import TableLine
from unpress.layout.tables.grid.dividers import Divider
from unpress.layout.tables.grid.wrapping import is_bold, is_drawn_next
from unpress.layout.tables.table import TWO_PAIRS, FoundTable
from unpress.layout.tables.wording import DASHES, is_value, is_year, starts_small

MOST_LINES: Final = 12
MOST_ROWS: Final = 5
CELLS_PER_VALUE: Final = 3  # the most, in a line of data


def count_header_lines(lines: list[TableLine], dividers: list[Divider]) -> i64:
    """The lines above the first rule across the table, or else above the first values; 0 if neither tells."""
    first_data: i64 = -1
    for index in range(min(len(lines), MOST_LINES + 1)):
        if index > 0 and dividers[index].is_full:
            if first_data < 0 or dividers[index].is_drawn:
                return index - 1 if _opens_section(lines, index - 1) else index
        if _is_data(lines[index]) or (index == 1 and _has_values_under(lines[0], lines[1])):
            if first_data >= 0:
                break
            first_data = index
    while first_data > 1 and (
        _is_section(lines[first_data - 1]) or _share_row(lines[first_data - 1], lines[first_data])
    ):
        first_data -= 1
    header = lines[: max(first_data, 0)]
    labels = [line.head for line in header if line.head.first == 0 and len(line.segments) > 1]
    return len(header) if len([label for label in labels if not starts_small(label.text)]) < 2 else 0


def _is_data(line: TableLine) -> bool:
    """Whether the line has a label and a good share of values."""
    cells = [piece for piece in line.segments if 0 < piece.first == piece.last]
    values = len([piece for piece in cells if is_value(piece) or piece.text in DASHES])
    return line.head.first == 0 and values > 0 and CELLS_PER_VALUE * values >= len(line.segments) - 1


def _has_values_under(headings: TableLine, line: TableLine) -> bool:
    """Whether a line without a label has only amounts, each under a heading of its own."""
    columns = {piece.first for piece in headings.segments if piece.kind == TEXT and piece.first == piece.last}
    if len(line.segments) < 2 or not all(
        is_value(piece) and piece.first in columns for piece in line.segments
    ):
        return False
    return any("," in it.text or "." in it.text for it in line.segments)


def _share_row(upper: TableLine, lower: TableLine) -> bool:
    """Whether `upper` is the top of a cell that is centred in the row of `lower`."""
    overlaps = lower.baseline - upper.baseline < OVERLAPPING_PITCH * lower.size
    return overlaps or upper.segments[-1].rank > lower.head.rank


def _opens_section(lines: list[TableLine], index: i64) -> bool:
    """Whether a lone label, set off from the headings above it, belongs to the body."""
    line = lines[index]
    return _is_section(line) and line.top - lines[index - 1].bottom > NARROW_GAP * line.size


def _is_section(line: TableLine) -> bool:
    return len(line.segments) == 1 and line.head.first == 0 and not starts_small(line.head.text)


def mark_header_rows(
    lines: list[TableLine], dividers: list[Divider], is_ruled: bool, starts: vec[i64]
) -> None:
    """Set `starts` for the header's lines: under a rule, under a heading of other columns, and after a blank."""
    above: dict[int, Segment] = {}
    for index in range(len(lines)):
        pieces = {column: it for it in lines[index].segments for column in range(it.first, it.last + 1)}
        is_new = any(
            _is_other_heading(above[at], piece, is_ruled) for at, piece in pieces.items() if at in above
        )
        if index == 0 or dividers[index].rules or is_new:
            starts[index] = 1
            above = {}
        above.update(pieces)


def _is_other_heading(upper: Segment, lower: Segment, is_ruled: bool) -> bool:
    if is_ruled:
        return lower.first > upper.first
    is_apart = lower.baseline - upper.baseline > LOOSE_PITCH * lower.size and not is_drawn_next(lower, upper)
    return is_apart or upper.first != lower.first or upper.last != lower.last


def settle_header(table: FoundTable, ruled_off: bool) -> None:
    """Make the first row the header unless it holds values like the second. Subheadings belong to it."""
    if table.rows < 2:
        table.header_rows = 0
        return
    table.headed = table.header_rows > 1 or ruled_off or _stands_out(table)
    if table.header_rows <= 1:
        table.header_rows = 1 if table.headed or not _opens_with_data(table) else 0
    while 0 < table.header_rows < min(table.rows - 1, MOST_ROWS) and _has_subheadings(
        table, table.header_rows - 1
    ):
        table.header_rows += 1


def _stands_out(table: FoundTable) -> bool:
    for cell in table.cells_of(0):
        lower = table.at(1, cell.first) or table.at(min(2, table.rows - 1), cell.first)
        if lower is not None and lower is not cell:
            piece, other = cell.pieces[0], lower.pieces[0]
            if is_bold(piece) and not is_bold(other):
                return True
            if piece.runs[0].color != other.runs[0].color and not (piece.runs[0].link or other.runs[0].link):
                return True
            if cell.first > 0 and is_value(other) and (piece.kind == TEXT or is_year(piece.text)):
                return True
    return False


def _opens_with_data(table: FoundTable) -> bool:
    cells = table.cells_of(0)
    if not cells or cells[0].first > 0:
        return False
    label, value = cells[0].pieces[-1], cells[min(1, len(cells) - 1)].pieces[0]
    is_label = table.columns in (2, TWO_PAIRS) and (
        is_bold(label) != is_bold(value) or label.main.color != value.main.color
    )
    return is_label or label.text.endswith(":") or any(is_value(cell.pieces[0]) for cell in cells)


def _has_subheadings(table: FoundTable, row: i64) -> bool:
    for heading in table.cells_of(row):
        below = table.at(row + 1, heading.last)
        if 0 < heading.first < heading.last and below is not None and below.first > heading.first:
            cells = table.cells_of(row + 1)[1:]
            return table.at(row + 1, 0) is None or 2 * len(
                [it for it in cells if is_value(it.pieces[0])]
            ) <= len(cells)
    return False
