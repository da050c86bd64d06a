"""Makes the pieces of a line agree with the columns: one piece for each cell, and none across a column rule."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import CELL_GAP, SAME_EDGE
from unpress.layout.page.segments import NUMBER, TEXT, Segment, kind_of, part_of, segment_of, words_of
from unpress.layout.page.sorting import first_at_least
from unpress.layout.tables.areas import TableLine, segments_of
from unpress.layout.tables.grid.columns import Columns
from unpress.layout.text.characters import first_code, is_digit, is_letter, last_code
from unpress.model.page import Run

FEWEST_TAB_STOPS: Final = 3
WIDEST_PLAIN_SPACE: Final = 0.45  # em, in a line that is not justified
TAB_STOP: Final = 0.04  # em from a column's left edge to a word that was set there


def split_leading_numbers(lines: list[TableLine]) -> None:
    """Cut right-aligned numbers off the text that starts right after them, in the next column.

    That text starts at one place in several lines. A heading starts there too, or the gap is clearly no space.
    """
    pieces = segments_of(lines)
    numbered = [piece for piece in pieces if _has_leading_number(piece.runs[0])]
    if len(numbered) < FEWEST_TAB_STOPS:
        return
    stops = [piece.left for piece in pieces if piece.kind == TEXT]
    runs = [piece.runs[0] for piece in numbered]
    stops += [run.edges[2] for run in runs if len(run.words()) > 2 and _is_odd_gap(run, 1, SAME_EDGE)]
    sorted_stops = vec[float](sorted(stops))
    text_starts = vec[float](sorted([run.edges[2] for run in runs]))
    found = {
        piece
        for piece, run in zip(numbered, runs)
        if _count_near(sorted_stops, run) > 0 and _count_near(text_starts, run) >= FEWEST_TAB_STOPS
    }
    for line in lines if found else []:
        line.segments = [
            part for it in line.segments for part in (_cut_first_word(it) if it in found else [it])
        ]
        line.head = line.segments[0]


def _has_leading_number(run: Run) -> bool:
    words = words_of(run) if len(run.edges) > 2 and is_digit(first_code(run.text)) else []
    is_numbered = len(words) > 1 and is_digit(last_code(words[0])) and is_letter(first_code(words[1]))
    return is_numbered and _is_odd_gap(run, 1, TAB_STOP)


def _count_near(places: vec[float], run: Run) -> i64:
    """How many of the places are at the start of the run's second word."""
    slack = TAB_STOP * run.size
    return first_at_least(places, run.edges[2] + slack) - first_at_least(places, run.edges[2] - slack)


def _cut_first_word(piece: Segment) -> list[Segment]:
    run, words = piece.runs[0], words_of(piece.runs[0])
    rest = [part_of(run, words, 1, len(words))] + piece.runs[1:]
    return [segment_of([part_of(run, words, 0, 1)]), segment_of(rest)]


def _fits(pieces: list[Segment]) -> bool:
    """Whether each piece has one column to itself."""
    previous: i64 = -1
    for piece in pieces:
        if piece.last > piece.first or piece.first <= previous:
            return False
        previous = piece.last
    return True


def fit_line(line: TableLine, columns: Columns) -> None:
    if _fits(line.segments):
        return
    cells: list[list[Segment]] = []
    for piece in line.segments:
        spans = piece.last > piece.first
        may_be_cut = spans and (len(line.segments) > 1 or piece.is_packed)
        for part in _cut_at_columns(piece, columns) if may_be_cut else [piece]:
            if spans:
                columns.place(part)
                _stop_at_rule(part, columns)
            if cells and _shares_cell(cells[-1], part):
                part.last = max(part.last, cells[-1][-1].last)
                cells[-1].append(part)
            else:
                cells.append([part])
    line.segments = [pieces[0] if len(pieces) == 1 else _joined(pieces) for pieces in cells]
    line.head = line.segments[0]


def _shares_cell(cell: list[Segment], piece: Segment) -> bool:
    """Of two pieces that are far apart and reach into one column, one is made to give way if it can."""
    before = cell[-1]
    if piece.first <= before.last and abs(piece.left - before.right) > CELL_GAP * piece.size:
        if cell[0].first < piece.first:
            before.last = piece.first - 1
        elif piece.last > before.last:
            piece.first = before.last + 1
    return piece.first <= before.last


def _joined(pieces: list[Segment]) -> Segment:
    joined = segment_of([run for piece in pieces for run in piece.runs])
    joined.first, joined.last = pieces[0].first, pieces[-1].last
    return joined


def _cut_at_columns(piece: Segment, columns: Columns) -> list[Segment]:
    """Cuts a piece that covers several columns before each word that was set in a column of its own."""
    groups: list[list[Run]] = []
    right = piece.left
    for run in piece.runs:
        words = words_of(run)
        start: i64 = 0
        for index in range(i64(len(words))):
            if not groups or _opens_cell(run, index, words[index], right, piece, columns):
                if index > start:
                    groups[-1].append(part_of(run, words, start, index))
                groups.append([])
                start = index
            right = run.edges[2 * index + 1]
        groups[-1].append(part_of(run, words, start, len(words)))
    return [segment_of(group) for group in groups] if len(groups) > 1 else [piece]


def _opens_cell(
    run: Run, word: i64, text: str, previous_right: float, piece: Segment, columns: Columns
) -> bool:
    """True of a word at a column's left edge after no ordinary space, or after a wide space in a column gap."""
    left, right = run.edges[2 * word], run.edges[2 * word + 1]
    column = first_at_least(columns.places, (left + right) / 2)
    if (
        column <= piece.first
        or text[0] == "("
        or previous_right > columns.gaps[column - 1].right + SAME_EDGE * run.size
    ):
        return False
    if abs(left - columns.lefts[column]) < TAB_STOP * run.size:
        if word == 0 or _is_odd_gap(run, word, TAB_STOP) or kind_of(text) == NUMBER:
            return True
    is_wide = left - previous_right > (CELL_GAP if run.face.monospace else WIDEST_PLAIN_SPACE) * run.size
    is_in_gap = is_wide and left > columns.gaps[column - 1].left
    return is_in_gap and (word == 0 or _is_odd_gap(run, word, TAB_STOP))


def _is_odd_gap(run: Run, word: i64, tolerance: float) -> bool:
    """Whether the gap before this word differs from the gap next to it by `tolerance` em, or is the only one."""
    other = word - 1 if word > 1 else word + 1
    if 2 * other >= len(run.edges):
        return True
    gap = run.edges[2 * word] - run.edges[2 * word - 1]
    return abs(gap - (run.edges[2 * other] - run.edges[2 * other - 1])) > tolerance * run.size


def _stop_at_rule(piece: Segment, columns: Columns) -> None:
    """Text that is too long for its cell runs over the rule: words to the right, and numbers to the left."""
    for column in range(piece.first, piece.last):
        rule = columns.rule_after(column, piece.middle()) if columns.gaps[column].ruled else None
        if rule is not None and rule.drawn and rule.end > piece.baseline:
            if piece.kind != NUMBER or piece.centre() <= rule.at:
                piece.last = column
                return
            piece.first = column + 1
