"""Segments to lines. Those that are drawn in turn on one row make a line, unless a gutter may lie between."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import INDENT, LOOSE_EDGE, NEAR_EDGE, SAME_EDGE, TITLE_SIZE
from unpress.layout.page.lines import Line, measure
from unpress.layout.page.segments import INITIAL_SIZE, ROW_TOLERANCE, Segment, is_drop_capital, split_segments
from unpress.layout.page.sorting import sort_by
from unpress.layout.text.captions import is_caption_label
from unpress.layout.text.leaders import ends_in_leader, starts_with_leader
from unpress.layout.text.markers import is_equation_number, is_label, is_page_number
from unpress.model.page import FIELD, RUN_GAP, Run
from unpress.runtime.budget import Budget

# All in em.
FRACTION_SHIFT: Final = 0.8  # between the baselines of a line and of a fraction in it
FRACTION_WIDTH: Final = 6.0
OPERATOR_SHIFT: Final = 1.7  # large operators and brackets hang from their baseline
LABEL_GAP: Final = 6.0  # from a marker or number to its text
FORMULA_GAP: Final = 3.0
CODE_GAP: Final = 40.0
NEIGHBOUR_DISTANCE: Final = 2.6  # to the line above or below
WIDEST_RIVER: Final = 8.0
COLUMN_WIDTH: Final = 9.0
OVERPRINT: Final = 3.0

LIMIT_SIZE: Final = 0.8  # of the line's
PAIRED_SHARE: Final = 0.125  # of the lines, on a page that is drawn by rows
FEWEST_PAIRED_ROWS: Final = 4


def join_segments(segments: list[Segment]) -> list[Line]:
    """Measured lines in drawing order. The first segment of each line becomes that line."""
    lines: list[Line] = []
    count: i64 = len(segments)
    start: i64 = 0
    while start < count:
        line = segments[start]
        end = start + 1
        while end < count and _continues(line, segments, end):
            for run in segments[end].runs:
                line.add(run)
            end += 1
        if end > start + 1:
            measure(line)
        lines.append(line)
        start = end
    return lines


def cell_lines(runs: list[Run], budget: Budget) -> list[Line]:
    """The measured rows of an area that has no columns."""
    lines = join_segments(split_segments(runs, budget))
    return lines if len(lines) == 1 else merge_rows(lines)


def _continues(line: Line, segments: list[Segment], index: i64) -> bool:
    previous, run = line.runs[-1], segments[index].runs[0]
    size = max(line.size, run.size)
    shift = abs(run.baseline - line.baseline) / size
    if shift > OPERATOR_SHIFT or line.box_number != segments[index].box_number:
        return False
    if run.baseline == previous.baseline and run.left >= previous.left:
        if -run.size < run.left - previous.right <= RUN_GAP * run.size:
            return True
    gap = (run.left - line.right) / size
    is_math = run.face.math or previous.face.math
    if gap < -INDENT and shift > NEAR_EDGE and len(run.edges) > 2 and not is_math:
        return False  # words close under a larger line
    if shift > ROW_TOLERANCE:
        return gap < 1.0 and _is_stacked_part(line, previous, run, shift)
    if is_drop_capital(line, run):
        return False
    if gap <= RUN_GAP:
        if run.left < previous.left and shift < SAME_EDGE and run.right > line.left + size:
            line.shuffled = True
        return run.right >= line.left - RUN_GAP * size
    return _bridges_gap(line, previous, run, gap) or _is_trailing_number(segments, index)


def _is_stacked_part(line: Line, previous: Run, run: Run, shift: float) -> bool:
    """Whether a run off the baseline is part of a fraction, a limit or a large operator in the line."""
    if run.left < line.left + LOOSE_EDGE * line.size or run.size > INITIAL_SIZE * line.size:
        return False
    if line.size > INITIAL_SIZE * run.size and len(line.runs) == 1:
        return False
    if shift <= FRACTION_SHIFT:
        is_denominator = previous.baseline + LOOSE_EDGE * line.size < line.baseline < run.baseline
        return is_denominator or run.right > line.right - FRACTION_WIDTH * line.size
    if run.left > previous.right - LOOSE_EDGE * line.size:
        return run.face.math or previous.face.math
    is_limit = min(run.size, previous.size) < LIMIT_SIZE * line.size and (run.face.math or previous.face.math)
    return is_limit and run.right > previous.left and run.left > line.right - FRACTION_WIDTH * line.size


def _bridges_gap(line: Line, previous: Run, run: Run, gap: float) -> bool:
    if run.flags & FIELD or ends_in_leader(previous.text) or starts_with_leader(run.text):
        return True
    if previous.face.monospace and (run.face.monospace or line.runs[0].face.monospace) and gap < CODE_GAP:
        return True
    if (previous.face.math or run.face.math) and gap < FORMULA_GAP:
        return True
    return gap < LABEL_GAP and len(line.runs) <= 2 and _is_label(line)


def _is_label(line: Line) -> bool:
    first = line.runs[0].text
    text = first if len(line.runs) == 1 else first + line.runs[1].text
    return is_label(text) or is_caption_label(text)


def _is_trailing_number(segments: list[Segment], index: i64) -> bool:
    """Whether it is a contents entry's page or an equation's number, which ends its row however far off it stands."""
    segment = segments[index]
    if len(segment.runs) > 1:
        return False
    for following in segments[index + 1 : index + 2]:
        if on_one_row(segment, following) and following.left > segment.left:
            return False
    is_full_size = TITLE_SIZE * segment.size > segments[index - 1].runs[-1].size
    return (is_full_size and is_page_number(segment.text, 0)) or is_equation_number(segment.text)


def on_one_row(first: Line, second: Line) -> bool:
    larger = max(first.size, second.size)
    smaller = min(first.size, second.size)
    return abs(first.baseline - second.baseline) <= min(ROW_TOLERANCE * larger, smaller)


def is_drawn_by_rows(lines: list[Line]) -> bool:
    """Whether columns are drawn a row at a time, as OCR finds them, so that drawing order says nothing of them."""
    pairs: i64 = 0
    for index in range(1, i64(len(lines))):
        before = lines[index - 1]
        line = lines[index]
        if abs(line.baseline - before.baseline) < line.size and (
            line.left > before.right or line.right < before.left
        ):
            if min(line.width(), before.width()) > COLUMN_WIDTH * line.size:
                pairs += 1
    return pairs >= FEWEST_PAIRED_ROWS and float(pairs) >= PAIRED_SHARE * len(lines)


def close_rivers(lines: list[Line]) -> list[Line]:
    """Join the pieces of a row where the line above or below runs across the gap, which is then no gutter."""
    count: i64 = len(lines)
    joined: list[Line] = []
    above: Line | None = None
    start: i64 = 0
    while start < count:
        end = start + 1
        while end < count and lines[end].left > lines[end - 1].right and on_one_row(lines[start], lines[end]):
            end += 1
        line = lines[start]
        first: i64 = len(joined)
        joined.append(line)
        for index in range(start + 1, end):
            piece = lines[index]
            if _covers(above, line, piece) or (end < count and _covers(lines[end], line, piece)):
                line.absorb(piece)
            else:
                line = piece
                joined.append(line)
        for index in range(first, len(joined) if len(joined) - first < end - start else 0):
            measure(joined[index])
        above = line
        start = end
    return joined


def _covers(neighbour: Line | None, before: Line, after: Line) -> bool:
    if (
        neighbour is None
        or before.box_number != after.box_number
        or after.left - before.right > WIDEST_RIVER * after.size
    ):
        return False
    if abs(neighbour.baseline - after.baseline) > NEIGHBOUR_DISTANCE * after.size:
        return False
    alike = max(neighbour.size, after.size) < TITLE_SIZE * min(neighbour.size, after.size)
    return alike and neighbour.left < before.right and neighbour.right > after.left


def merge_rows(lines: list[Line]) -> list[Line]:
    """Measured lines from top to bottom, with the pieces of each row made one."""
    ordered = sort_by(lines, vec[float]([line.baseline for line in lines]))
    rows: list[Line] = []
    count: i64 = len(ordered)
    start: i64 = 0
    while start < count:
        end = start + 1
        while end < count and on_one_row(ordered[start], ordered[end]):
            end += 1
        if end == start + 1:
            rows.append(ordered[start])
        else:
            _merge_row(ordered[start:end], rows)
        start = end
    return rows


def _merge_row(pieces: list[Line], rows: list[Line]) -> None:
    ordered = sort_by(pieces, vec[float]([piece.left for piece in pieces]))
    row = ordered[0]
    for index in range(1, i64(len(ordered))):
        piece = ordered[index]
        if _overprints(row, piece):
            rows.append(piece)
        else:
            row.absorb(piece)
    measure(row)
    rows.append(row)


def _overprints(row: Line, piece: Line) -> bool:
    """Whether two texts are printed over each other, so that their words must not be mixed."""
    last = row.runs[-1]
    first = piece.runs[0]
    return min(last.right, first.right) - max(last.left, first.left) > OVERPRINT * piece.size
