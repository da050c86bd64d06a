"""The numbered lines of an official form, as tables of number, label, box number and value.

Such a form prints a line's number before its label, and again at its box. Its rules mark out the boxes alone,
so any other reading of them parts the values from their labels.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import INDENT, LOOSE_EDGE
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.segments import Segment
from unpress.layout.tables.areas import TableLine, segments_of, table_lines
from unpress.layout.tables.grid.pieces import cut_line
from unpress.layout.tables.table import FoundCell, FoundTable
from unpress.layout.text.leaders import ends_in_leader
from unpress.model.boxes import FAR
from unpress.model.page import FIELD

FEWEST_ENTRIES: Final = 3
LONGEST_ENTRY_NUMBER: Final = 4  # characters
MOST_MARGIN_SEGMENTS: Final = 3  # of notes, left of a line's number
LARGEST_FORM_BLANK: Final = 8.0  # em between two entries of one form
NUMBER_COLUMN: Final = 0
LABEL_COLUMN: Final = 1
BOX_COLUMN: Final = 2
VALUE_COLUMN: Final = 3
LETTERS: Final = "abcdefghijklmnopqrstuvwxyz"

Entry = tuple[Segment, Segment, Segment]  # a line's number, its label, and the number at its box


def form_tables(index: PageIndex) -> list[tuple[FoundTable, list[Segment]]]:
    """A table for each section, because its heading stands in the margin; each with the segments that it holds."""
    if not any(segment.flags & FIELD or ends_in_leader(segment.text) for segment in index.segments):
        return []
    forms: list[list[Entry]] = []
    for line in table_lines([segment for segment in index.segments if not segment.flags & FIELD]):
        index.budget.tick()
        entry = _entry(line.segments)
        if entry is not None and _is_boxed(entry[2], index):
            if not forms or line.top - forms[-1][-1][0].bottom > LARGEST_FORM_BLANK * line.size:
                forms.append([])
            forms[-1].append(entry)
    return [
        table for entries in forms if len(entries) >= FEWEST_ENTRIES for table in _sections(entries, index)
    ]


def _is_number(text: str) -> bool:
    return len(text) <= LONGEST_ENTRY_NUMBER and text.rstrip(LETTERS).isdecimal()


def _entry(segments: list[Segment]) -> Entry | None:
    """The box of line "b", or a second box of line "15a", is numbered "15b"."""
    box = segments[-1].runs[0].text
    if len(segments) <= BOX_COLUMN or not _is_number(box):
        return None
    digits = box.rstrip(LETTERS)
    for index in range(min(MOST_MARGIN_SEGMENTS + 1, len(segments) - 2)):
        text = segments[index].text
        if (text.rstrip(LETTERS) == digits or digits + text == box) and segments[index + 1].words > 1:
            return segments[index], segments[index + 1], segments[-1]
    return None


def _is_boxed(number: Segment, index: PageIndex) -> bool:
    """Whether a rule or a field stands beside the number. Contents may repeat a chapter's number as its page."""
    reach = INDENT * number.size
    if index.rules.vertical().crossing(number.left - reach, number.right + reach, number.middle()):
        return True
    return any(it.flags & FIELD for it in index.search(number.right, number.top, FAR, number.bottom))


def _sections(entries: list[Entry], index: PageIndex) -> list[tuple[FoundTable, list[Segment]]]:
    first, last = entries[0][0], entries[-1][0]
    slack = LOOSE_EDGE * first.size
    left = min([entry[0].left for entry in entries]) - slack
    label_left = min([entry[1].left for entry in entries]) - slack
    box_left = max([entry[2].left for entry in entries])
    inside = [it for it in index.search(left, first.top - slack, FAR, last.bottom + slack) if it.left > left]
    right = max([segment.right for segment in inside] + [box_left])
    xs = vec[float](sorted([left, label_left, box_left, min(box_left + INDENT * first.size, right), right]))
    sections: list[list[list[TableLine]]] = [[]]
    for row in _rows(inside, label_left):
        above = sections[-1][-1][0].middle if sections[-1] else row[0].middle
        margin = left - INDENT * first.size
        if any(
            it.start < margin and it.end > box_left
            for it in index.rules.horizontal().between(above, row[0].middle)
        ):
            sections.append([])
        sections[-1].append(row)
    return [
        (_table(rows, xs, label_left, index), [it for row in rows for it in segments_of(row)])
        for rows in sections
        if rows
    ]


def _rows(segments: list[Segment], label_left: float) -> list[list[TableLine]]:
    """A row begins with a number, or after a box. A value goes with the row whose last line is nearest."""
    rows: list[list[TableLine]] = []
    for line in table_lines([segment for segment in segments if not segment.flags & FIELD]):
        if not rows or line.left < label_left or _box(rows[-1][-1].segments, label_left) is not None:
            rows.append([])
        rows[-1].append(line)
    baselines = [row[-1].baseline for row in rows]
    position = 0
    for value in [segment for segment in segments if segment.flags & FIELD and rows]:
        while position + 1 < len(rows) and 2 * value.baseline > baselines[position] + baselines[position + 1]:
            position += 1
        rows[position].append(TableLine([value]))
    return rows


def _box(pieces: list[Segment], label_left: float) -> Segment | None:
    """The rightmost printed piece, if it is a number."""
    last: Segment | None = None
    for piece in pieces:
        if (
            piece.left >= label_left
            and not piece.flags & FIELD
            and (last is None or piece.right > last.right)
        ):
            last = piece
    return last if last is not None and _is_number(last.text) else None


def _table(rows: list[list[TableLine]], xs: vec[float], label_left: float, index: PageIndex) -> FoundTable:
    table = FoundTable(
        xs, vec[float]([row[0].top for row in rows] + [max([line.bottom for line in rows[-1]])])
    )
    for position in range(i64(len(rows))):
        index.budget.tick()
        lines = [cut_line(line, index.rules.vertical()) for line in rows[position]]
        pieces = segments_of([line for line in lines if line is not None])
        box = _box(pieces, label_left)
        for piece in [piece for piece in pieces if piece.text.strip(". ")]:
            if piece.left < label_left and piece.words == 1:
                piece.first = piece.last = NUMBER_COLUMN
            elif box is None or piece.left < box.left:
                piece.first = piece.last = LABEL_COLUMN
            else:
                piece.first = piece.last = BOX_COLUMN if piece is box else VALUE_COLUMN
            cell = table.at(position, piece.first)
            if cell is None:
                table.put(FoundCell(position, piece))
            else:
                cell.pieces.append(piece)
    return table
