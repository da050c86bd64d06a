"""Areas that only alignment marks out: lines whose wide gaps lie under one another."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.page.distances import LARGER, TITLE_SIZE
from unpress.layout.page.gutters import Gap
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.segments import TEXT, Segment, are_interleaved, by_baseline, is_field_name
from unpress.layout.tables.areas import (
    ALIGNED,
    TableArea,
    TableLine,
    column_gaps,
    count_crossed,
    segments_of,
    table_lines,
)
from unpress.layout.tables.classify import score_text
from unpress.layout.tables.detect.extent import MOST_HEADER_LINES, grown, ignores_first_gap
from unpress.layout.tables.table import SPARSEST, TWO_PAIRS
from unpress.layout.tables.wording import is_bullet, is_list_marker, opens_caption
from unpress.layout.text.markers import section_depth
from unpress.layout.text.section_names import division_label_end
from unpress.model.boxes import FAR, nowhere

MOST_LONE_LINES: Final = 12  # in a row: the lines of one wrapped cell
LONGEST_NOTE: Final = 2  # lines
TALLEST_HEADER: Final = 4  # lines of a block that the next block may take as its header
MOST_GAPS: Final = 16  # of a block that may be several things side by side
LARGEST_BLANK: Final = 2.6  # em between two lines
SHARED_GAP: Final = 0.3  # em that the gaps of two lines have in common


def aligned_areas(segments: list[Segment], index: PageIndex, may_split: bool = True) -> list[TableArea]:
    """`segments` are sorted by baseline."""
    lines = table_lines(segments)
    areas: list[TableArea] = []
    floor: i64 = 0  # lines before this one cannot be a later table's header
    end: i64 = 0
    while end < len(lines):
        index.budget.tick()
        start = end
        end = _block_end(lines, start) if _is_row(lines[start]) else start + 1
        if end - start < 2:
            continue
        area = TableArea(lines[start:end], ALIGNED, nowhere(), score_text(lines[start:end], False, index))
        if not area.score.passes():
            areas.append(area)
            continue
        gaps = column_gaps(area.lines)
        sides = _split_sides(area.lines, gaps) if may_split else []
        for side in sides:
            areas.extend(aligned_areas(by_baseline(side), index, False))
        if not sides:
            above = lines[max(floor, start - MOST_HEADER_LINES) : start]
            area = _adjusted(area, above, lines[end : end + MOST_LONE_LINES], gaps, index)
            while areas and floor < start and areas[-1].lines[-1].baseline >= area.lines[0].baseline:
                areas.pop()  # it was this one's header
            areas.append(area)
            while end < len(lines) and lines[end].baseline <= area.lines[-1].baseline:
                end += 1
        if sides or end - start > TALLEST_HEADER or lines[end - 1].has_values():
            floor = end
    return areas


def _adjusted(
    area: TableArea, above: list[TableLine], below: list[TableLine], gaps: list[Gap], index: PageIndex
) -> TableArea:
    """The area without the lines at its ends that ignore its columns, or with the lines beyond that follow them."""
    lines = area.lines
    start: i64 = 0
    end: i64 = len(lines)
    while end - start > 2 and gaps and ignores_first_gap(lines[start], gaps):
        start += 1
    while end - start > 2 and 2 * count_crossed(lines[end - 1], gaps) > len(gaps):
        end -= 1
    area = TableArea(lines[start:end], ALIGNED, nowhere(), area.score)
    return grown(area, above if start == 0 else [], below if end == len(lines) else [], gaps, index)


def _split_sides(lines: list[TableLine], gaps: list[Gap]) -> list[list[Segment]]:
    """Two blocks of labels and values, or things that were drawn one after the other. Empty for one table."""
    rest = segments_of(lines)
    if len(gaps) + 1 == TWO_PAIRS and all(_has_only_pairs(line) for line in lines):
        x = gaps[1].x
        return [[it for it in rest if it.centre() < x], [it for it in rest if it.centre() >= x]]
    sides: list[list[Segment]] = []
    for index in range(len(gaps) if len(gaps) <= MOST_GAPS else 0):
        x = gaps[index].x
        left = [segment for segment in rest if segment.centre() < x]
        right = [segment for segment in rest if segment.centre() >= x]
        if len(left) > 2 and len(right) > 2 and not are_interleaved(left, right):
            limit = gaps[index + 1].x if index + 1 < len(gaps) else FAR
            labels = [segment for segment in right if segment.centre() < limit]
            are_words = 2 * len([label for label in labels if label.kind == TEXT]) > len(labels)
            if are_words and not are_interleaved(left, labels):
                sides.append(left)
                rest = right
    return sides + [rest] if sides else sides


def _has_only_pairs(line: TableLine) -> bool:
    return [is_field_name(segment) for segment in line.segments] in (
        [True, False],
        [True, False, True, False],
        [False],
    )


def _is_row(line: TableLine) -> bool:
    """Whether it has a gap other than the one after a list's marker, or the label of a caption or section."""
    if line.gaps != 1:
        return line.gaps > 1 or line.segments[-1].is_packed
    first = line.head.text
    is_marker = is_list_marker(first) or (section_depth(first) > 1 and " " not in first)
    if division_label_end(first) == len(first) and line.segments[1].kind == TEXT:
        return False
    return not (is_bullet(first) or (is_marker and line.segments[1].is_long) or opens_caption(first))


def _block_end(lines: list[TableLine], start: i64) -> i64:
    """The index after the last row that lines up with the rows from `start` on."""
    last = start
    fullest = lines[start]
    rows: i64 = 1
    room: i64 = SPARSEST * len(fullest.segments)  # empty places that a grid of these lines may still have
    for index in range(start + 1, len(lines)):
        line = lines[index]
        blank = (line.top - lines[index - 1].bottom) / min(line.size, lines[index - 1].size)
        room += SPARSEST * len(line.segments) - len(fullest.segments)
        if blank > LARGEST_BLANK or index - last > MOST_LONE_LINES or room < 0:
            break
        is_row = _is_row(line)
        open_gaps = 1 if fullest.gaps == 0 and is_row else _count_open_gaps(fullest, line)
        if not is_row and _is_note_between(lines, last, index, fullest):
            continue
        if open_gaps == 0 or line.size > TITLE_SIZE * fullest.size:
            break
        if is_row:
            if rows > 2 and (2 * open_gaps < fullest.gaps or _opens_another(lines, last, index)):
                break
            is_first_body_row = rows == 1 and line.has_values() and line.gaps >= max(2, fullest.gaps - 1)
            fullest = line if line.gaps >= fullest.gaps or is_first_body_row else fullest
            last = index
            rows += 1
        elif opens_caption(line.opening()) or (line.head.is_long and 2 * open_gaps <= fullest.gaps):
            break
    return last + 1


def _is_note_between(lines: list[TableLine], last: i64, index: i64, fullest: TableLine) -> bool:
    """Whether a line or two of text stand close between rows that have the same three columns or more."""
    if fullest.gaps < 2 or opens_caption(lines[index].opening()):
        return False
    for position in range(index, min(last + LONGEST_NOTE + 2, len(lines))):
        line = lines[position]
        if line.top - lines[position - 1].bottom > line.size or line.size > LARGER * fullest.size:
            return False
        if line.gaps > 0:
            is_like = (
                line.gaps >= max(2, fullest.gaps - 1) and _count_open_gaps(fullest, line) == fullest.gaps
            )
            return is_like and not line.has_only_headings()
    return False


def _opens_another(lines: list[TableLine], last: i64, index: i64) -> bool:
    """Whether headings follow values, or more headings follow a label and its value, after a blank line."""
    row, line = lines[last], lines[index]
    is_apart = lines[last + 1].top - row.bottom > line.size
    is_pair = row.gaps == 1 < line.gaps and row.head.text.endswith(":")
    return is_apart and (is_pair or row.has_values()) and line.has_only_headings()


def _count_open_gaps(row: TableLine, line: TableLine) -> i64:
    """How many of the gaps of `row` are not closed by a segment of `line`."""
    count: i64 = 0
    position: i64 = 0
    margin = SHARED_GAP * row.size
    for index in range(1, len(row.segments)):
        left = row.segments[index - 1].right + margin
        right = row.segments[index].left - margin
        if left > right:
            continue
        while position < len(line.segments) and line.segments[position].right < right:
            position += 1
        other = line.segments[position] if position < len(line.segments) else None
        count += 1 if other is None or other.left > left or other.is_packed else 0
    return count
