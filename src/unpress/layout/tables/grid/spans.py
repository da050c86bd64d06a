"""Which cells are merged: those that the table's rules leave undivided, and headings over empty places."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import LINE_PITCH, LOOSE_EDGE, LOOSE_PITCH, SAME_EDGE
from unpress.layout.page.segments import TEXT, Segment
from unpress.layout.tables.grid.columns import RULE_COVER, Columns
from unpress.layout.tables.grid.dividers import Divider
from unpress.layout.tables.grid.wrapping import CONTINUES, continuity, is_bold
from unpress.layout.tables.table import FoundCell, FoundTable

# In row heights.
OFF_MIDDLE: Final = 0.3  # of a label that is centred beside several rows


def merge_across(table: FoundTable, columns: Columns) -> None:
    """Where a column rule that other rows have is missing, the one text between the remaining rules fills that room."""
    starts = vec[i64]([0] * table.rows)  # the first column after the last rule, in each row
    for column in range(table.columns if columns.verticals.rules else 0):
        is_last = column == table.columns - 1
        middles = [] if is_last else [(table.ys[row] + table.ys[row + 1]) / 2 for row in range(table.rows)]
        rules = [columns.rule_after(column, middle) for middle in middles]
        drawn = len([rule for rule in rules if rule is not None and rule.drawn])
        for row in range(table.rows):
            is_usual = drawn >= RULE_COVER * float(table.rows)
            if not is_usual or rules[row] is not None:
                if column > starts[row]:
                    _fill_room(table, row, starts[row], column)
                starts[row] = column + 1


def _fill_room(table: FoundTable, row: i64, first: i64, last: i64) -> None:
    cells = {table.at(row, column) for column in range(first, last + 1)} - {None}
    only = cells.pop() if len(cells) == 1 else None
    if only is not None:
        only.first, only.last = min(only.first, first), max(only.last, last)
        table.put(only)


def merge_down(table: FoundTable, dividers: list[Divider], columns: Columns) -> None:
    """`dividers[i]` lies above row i. A rule that stops short of a column leaves one tall cell there."""
    for column in range(table.columns):
        is_ruled_elsewhere = columns.are_ruled() or any(
            column in it.columns for it in dividers[2 : table.rows]
        )
        start: i64 = 0
        for row in range(1, table.rows + 1):
            is_open = row < table.rows and column not in dividers[row].columns
            if row >= table.header_rows:
                is_open = (
                    is_open and row > table.header_rows and is_ruled_elsewhere and dividers[row].is_drawn
                )
            if not is_open:
                if row - start > 1:
                    _merge_stretch(table, column, start, row, columns)
                start = row


def _merge_stretch(table: FoundTable, column: i64, start: i64, end: i64, columns: Columns) -> None:
    """Rows from `start` to `end` have no rule between them in this column."""
    current: FoundCell | None = None
    for row in range(start, end):
        cell = table.at(row, column)
        if cell is None and current is not None and table.is_free(row, current.first, current.last):
            table.put_in_row(current, row)
        elif cell is None or cell.first != column:
            current = None
        elif current is not None and cell is not current and _is_one_text(table, current, cell, columns):
            current.pieces.extend(cell.pieces)
            table.put_in_row(current, row)
        else:
            current = cell
            while cell.row > start and table.is_free(cell.row - 1, cell.first, cell.last):
                table.put_in_row(cell, cell.row - 1)


def _is_one_text(table: FoundTable, upper: FoundCell, lower: FoundCell, columns: Columns) -> bool:
    above, below = upper.pieces[-1], lower.pieces[0]
    pitch = below.baseline - above.baseline
    if upper.last != lower.last or lower.row < table.header_rows:
        return upper.last == lower.last and pitch < LOOSE_PITCH * below.size
    if above.kind != TEXT or continuity(above, below, columns) == CONTINUES:
        return above.kind == TEXT
    are_in_rows = _is_on_row_baseline(table, upper, above) and _is_on_row_baseline(table, lower, below)
    return pitch < LINE_PITCH * below.size and not are_in_rows


def _is_on_row_baseline(table: FoundTable, cell: FoundCell, piece: Segment) -> bool:
    beside = table.at(
        cell.last_row, cell.first - 1 if cell.first > 0 else min(cell.last + 1, table.columns - 1)
    )
    return beside is not None and abs(beside.pieces[0].baseline - piece.baseline) < SAME_EDGE * piece.size


def merge_group_labels(table: FoundTable, dividers: list[Divider]) -> None:
    """A label that is set beside the middle of several rows, with nothing above or below it, belongs to them all."""
    for column in range(table.columns - 1):
        start = table.header_rows
        for end in range(start + 1, table.rows + 1):
            if end == table.rows or column in dividers[end].columns or _is_section(table, end):
                _spread_labels(table, column, start + 1 if _is_section(table, start) else start, end)
                start = end


def _is_section(table: FoundTable, row: i64) -> bool:
    cell = table.at(row, 0)
    return cell is not None and cell.last == table.columns - 1


def _spread_labels(table: FoundTable, column: i64, start: i64, end: i64) -> None:
    """Only if the labels share out all the rows from `start` to `end` among them."""
    if all(table.at(row, column) is not None for row in range(start, end)):
        return
    spans: list[tuple[FoundCell, i64, i64]] = []
    first = start
    for row in range(start, end):
        label = table.at(row, column)
        if label is None or row < first:
            continue
        middle = (label.pieces[0].middle() + label.pieces[-1].middle()) / 2
        last = label.last_row
        while (
            last + 1 < end
            and table.at(last + 1, column) is None
            and _offset(table, middle, first, last) > OFF_MIDDLE
        ):
            last += 1
        is_nested = column == 0
        if label.last > label.first or label.row < start:
            return
        if last > first and (abs(_offset(table, middle, first, last)) > OFF_MIDDLE or not is_nested):
            return
        if (last - first) & 1 and _is_on_row_baseline(table, label, label.pieces[0]):
            return  # it is at the top of a tall row
        spans.append((label, first, last))
        first = last + 1
    heights = {last_row - first_row + 1 for _, first_row, last_row in spans}
    if 1 in heights and any(height > 1 and height & 1 for height in heights):
        return  # labels on every other row look the same, as over rows of standard errors
    for label, first_row, last_row in spans if first == end else []:
        label.row, label.last_row = first_row, last_row
        table.put(label)


def _offset(table: FoundTable, y: float, first: i64, last: i64) -> float:
    """How far `y` lies below the middle of these rows, in their mean height."""
    top, bottom = table.ys[first], table.ys[last + 1]
    return (y - (top + bottom) / 2) * float(last - first + 1) / max(bottom - top, 1.0)


def span_section_titles(table: FoundTable, dividers: list[Divider], columns: Columns) -> None:
    """Words that are alone in their row get all of it if they are centred over the table, or are a long note."""
    for row in range(table.rows - 1):
        cells = table.cells_of(row)
        piece = cells[0].pieces[0] if len(cells) == 1 else None
        if piece is None or piece.kind != TEXT:
            continue
        cell = cells[0]
        is_set_off = (
            cell.last > cell.first or is_bold(piece) or (dividers[row].is_full and dividers[row + 1].is_full)
        )
        offset = abs(piece.centre() - (columns.lefts[0] + columns.rights[columns.count - 1]) / 2)
        is_alone = table.is_free(row, 0, cell.first - 1) and table.is_free(
            row, cell.last + 1, table.columns - 1
        )
        is_note = cell.first == 0 and cell.last > 1 and piece.is_long
        if (
            is_alone
            and cell.last_row == row
            and (is_note or (is_set_off and offset < LOOSE_EDGE * piece.size))
        ):
            cell.first, cell.last = 0, table.columns - 1
            table.put(cell)
