"""Which lines of a table's body start a row, and which carry on its wrapped cells.

The evidence, from strong to weak: a rule, a number under a number, drawing order, the spacing of the lines, and
whether the text goes on from a line that was full.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import DOUBLE_PITCH, LOOSE_PITCH, NEAR_EDGE, OVERLAPPING_PITCH, SAME_EDGE
from unpress.layout.page.segments import NUMBER, TEXT, Segment
from unpress.layout.tables.areas import TableLine
from unpress.layout.tables.grid.columns import Columns
from unpress.layout.tables.grid.dividers import Divider
from unpress.layout.tables.grid.wrapping import (
    APART,
    CONTINUES,
    MAY_CONTINUE,
    continuity,
    is_drawn_by_cell,
    is_drawn_next,
)
from unpress.layout.tables.wording import ends_open, is_bullet
from unpress.model.boxes import FAR

MOST_WRAPPED_LINES: Final = 3
MOST_TIGHT_BREAKS: Final = 0.25  # the share of tightly set lines that may still start a row
MOST_PROVEN_BANDS: Final = 0.125  # the share of bands with several rows, where rules part all the others
LEAST_COMPLETE: Final = 0.85  # the share of a grid's rows that must be complete to do without rules


@final
class _Row:
    """A row that is being gathered. `pieces` has the last one of each column."""

    def __init__(self, is_entry: bool = False) -> None:
        self.pieces: dict[int, Segment] = {}
        self.numbers: i64 = 0
        self.values: i64 = 0  # numbers that are no remark in brackets
        self.has_words = False  # before its first value
        self.is_entry = is_entry  # it has a label of its own, under a row with numbers
        self.latest: i64 = -1  # the rank of the piece that was drawn last

    def add(self, line: TableLine) -> None:
        for piece in line.segments:
            self.latest = max(self.latest, piece.rank)
            self.has_words = self.has_words or (piece.kind == TEXT and self.values == 0)
            if piece.first > 0 and piece.kind == NUMBER:
                self.numbers += 1
                self.values += 0 if piece.text[0] in "([" else 1
            for column in range(piece.first, piece.last + 1):
                self.pieces[column] = piece

    def above(self, piece: Segment) -> Segment | None:
        return self.pieces.get(piece.first)


def mark_body_rows(
    lines: list[TableLine], start: i64, dividers: list[Divider], columns: Columns, starts: vec[i64]
) -> None:
    """Set `starts` for the lines from `start` on. A band is the rows between two rules."""
    leading = _find_leading(lines, start, dividers, columns)
    by_cell = is_drawn_by_cell(lines, columns.count)
    bands: list[list[_Row]] = []
    row = _Row()
    for index in range(start, len(lines)):
        if index == start or dividers[index].rules:
            row = _Row()
            bands.append([])
        elif _starts_row(row, lines, index, leading, by_cell, columns):
            row = _Row(row.numbers > 0 and _has_own_label(lines[index].head, row, columns))
        if not row.pieces:
            starts[index] = 1
            bands[-1].append(row)
        row.add(lines[index])
    if columns.are_ruled() and len(bands) > 2:
        bands = [band[:1] if _is_one_wrapped_row(band) else band for band in bands]
    if len([band for band in bands if _is_proven(band)]) > max(1.0, MOST_PROVEN_BANDS * len(bands)):
        return  # the rules are too few to be the only thing that parts rows
    tall_bands = [band for band in bands if _count_complete(band) > 1]
    rules_part_rows = len(bands) > 2 and 2 * len(tall_bands) < len(bands)
    are_real = iter([_has_rows(band, rules_part_rows, columns.are_ruled()) for band in bands])
    has_rows = True
    for index in range(start, len(lines)):
        if index == start or dividers[index].rules:
            has_rows = next(are_real)
        elif not has_rows:
            starts[index] = 0


def _is_one_wrapped_row(band: list[_Row]) -> bool:
    """Whether a few lines were drawn one cell after another, and only some of the cells go on."""
    if not 1 < len(band) <= MOST_WRAPPED_LINES or len({len(row.pieces) for row in band}) == 1:
        return False
    pieces = sorted([(piece.rank, piece.first) for row in band for piece in row.pieces.values()])
    return all(pieces[index - 1][1] <= pieces[index][1] for index in range(1, len(pieces)))


def _is_proven(band: list[_Row]) -> bool:
    return any(row.is_entry for row in band)


def _count_complete(band: list[_Row]) -> int:
    return len([row for row in band if len(row.pieces) > (1 if 0 in row.pieces else 2)])


def _has_rows(band: list[_Row], rules_part_rows: bool, in_grid: bool) -> bool:
    """Whether the rows that were found between two rules are real, rather than the lines of one row."""
    with_values = len([row for row in band if row.values > (0 if row.has_words or 0 in row.pieces else 1)])
    if _is_proven(band) or with_values > (2 if rules_part_rows and in_grid else 1):
        return True
    rows = len([row for row in band if len(row.pieces) > 1 or 0 not in row.pieces])
    complete = _count_complete(band)
    if rules_part_rows:
        divided = len([row for row in band if len(row.pieces) > 1])
        return not in_grid and (complete == rows > 1 or divided == rows > 2)
    return not in_grid or (complete > 2 and complete >= LEAST_COMPLETE * rows)


def _find_leading(lines: list[TableLine], start: i64, dividers: list[Divider], columns: Columns) -> float:
    """The pitch in em of the lines within a cell, where rows are set further apart than that; otherwise 0."""
    pitches = vec[float]([FAR] * len(lines))
    breaks = vec[i64]([0] * len(lines))
    above: list[Segment | None] = [None] * columns.count  # since the last rule
    leading = FAR
    for index in range(start, len(lines)):
        above = [None] * columns.count if dividers[index].rules else above
        for piece in lines[index].segments:
            upper = above[piece.first]
            pitch = 0.0 if upper is None else (piece.baseline - upper.baseline) / max(piece.size, upper.size)
            if upper is not None and OVERLAPPING_PITCH < pitch < pitches[index] + SAME_EDGE:
                pitches[index] = min(pitch, pitches[index])
                if len(lines[index].segments) > 1 and _is_plainly_new(upper, piece, columns):
                    breaks[index] = 1
        leading = min(leading, pitches[index])
        for piece in lines[index].segments:
            for column in range(piece.first, piece.last + 1):
                above[column] = piece
    tight = tight_breaks = loose = 0
    for index in range(start + 1, len(lines)):
        if pitches[index] <= leading + SAME_EDGE:
            tight += 1
            tight_breaks += int(breaks[index])
        elif _pitch(lines, index) > leading + SAME_EDGE:
            loose += 1
    return (
        leading if leading < LOOSE_PITCH and loose > 0 and tight_breaks <= MOST_TIGHT_BREAKS * tight else 0.0
    )


def _pitch(lines: list[TableLine], index: i64) -> float:
    return (lines[index].baseline - lines[index - 1].baseline) / max(lines[index].size, lines[index - 1].size)


def _is_plainly_new(upper: Segment, lower: Segment, columns: Columns) -> bool:
    if upper.kind == NUMBER and lower.kind == NUMBER:
        return True
    found = continuity(upper, lower, columns) if lower.first == 0 else CONTINUES
    return found == APART or (found == MAY_CONTINUE and upper.words == 1 and not is_drawn_next(lower, upper))


def _starts_row(
    row: _Row, lines: list[TableLine], index: i64, leading: float, by_cell: bool, columns: Columns
) -> bool:
    line = lines[index]
    if _stacks_numbers(row, line) or _is_under_section(row, line.head, columns):
        return True
    for piece in line.segments if by_cell else []:
        upper = row.above(piece)
        if upper is not None and not is_drawn_next(piece, upper):
            if line.head.first == 0 or piece.words <= 2 or continuity(upper, piece, columns) != CONTINUES:
                return True
            break
        if upper is not None:
            is_close = piece.first > 0 and piece.baseline - upper.baseline < DOUBLE_PITCH * piece.size
            if piece is not line.head or row.latest > piece.rank or is_close:
                return False
    pitch = _pitch(lines, index)
    if by_cell and row.latest > line.head.rank:
        return False  # short cells at the middle of the row
    if pitch < OVERLAPPING_PITCH or pitch <= leading + SAME_EDGE:
        return False
    if leading == 0.0:
        return not _continues_row(row, lines, index, columns)
    upper = row.above(line.head)
    if line.head.first == 0 or upper is None:
        return True
    if pitch < leading + NEAR_EDGE and continuity(upper, line.head, columns) == CONTINUES:
        return False
    return not is_bullet(line.head.text[0])


def _stacks_numbers(row: _Row, line: TableLine) -> bool:
    for piece in line.segments:
        upper = row.above(piece)
        if upper is not None and upper.kind != TEXT and piece.kind != TEXT:
            if (piece.kind == NUMBER or upper.kind == NUMBER) and not ends_open(upper.text):
                return True
    return False


def _is_under_section(row: _Row, label: Segment, columns: Columns) -> bool:
    """Whether the row is only a short label, and this label is indented under it."""
    upper = row.above(label) if label.first == 0 and len(row.pieces) == 1 else None
    if upper is None or label.left < upper.left or upper.lines_up_with(label, SAME_EDGE):
        return False
    return continuity(upper, label, columns) == APART


def _continues_row(row: _Row, lines: list[TableLine], index: i64, columns: Columns) -> bool:
    """Whether the words show the line to be the rest of the row, where spacing and drawing order say nothing."""
    line = lines[index]
    cells: i64 = len(line.segments)
    links = [continuity(row.pieces[it.first], it, columns) for it in line.segments if it.first in row.pieces]
    pitch = _pitch(lines, index)
    if not links:
        return pitch <= LOOSE_PITCH and line.head.first > 0 and len(row.pieces) == 1
    weakest, strongest = min(links), max(links)
    if pitch > LOOSE_PITCH:
        return weakest == CONTINUES and pitch < DOUBLE_PITCH and cells < len(row.pieces)
    following = lines[index + 1] if index + 1 < len(lines) and lines[index + 1].head.first == 0 else None
    if line.head.first > 0:
        if strongest < CONTINUES and following is not None and _pitch(lines, index + 1) < OVERLAPPING_PITCH:
            return False  # the top of a tall cell, whose row has its label at the middle
        if cells == 1 and line.head.first == line.head.last:
            return True
        return weakest > APART and (strongest == CONTINUES or len(links) == cells)
    if weakest == APART or cells >= len(row.pieces):
        return weakest == CONTINUES
    return strongest == CONTINUES or not _heads_section(row, line.head, following, columns)


def _heads_section(row: _Row, label: Segment, following: TableLine | None, columns: Columns) -> bool:
    """Whether a label that could be the rest of the one above stands out from it, or leads into the next."""
    upper = row.above(label)
    if upper is None or label.left < upper.left - SAME_EDGE * label.size or label.text.endswith(":"):
        return True
    if following is None or label.text[0].islower():
        return False
    is_indented = following.left > label.left + SAME_EDGE * label.size
    return is_indented or continuity(label, following.head, columns) == CONTINUES


def _has_own_label(label: Segment, previous: _Row, columns: Columns) -> bool:
    upper = previous.above(label)
    if label.first > 0 or upper is None or is_drawn_next(label, upper):
        return False
    return continuity(upper, label, columns) != CONTINUES
