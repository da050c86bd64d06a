"""How far a table reaches above and below the lines by which it was found."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import INDENT, LARGER, LINE_PITCH, LOOSE_EDGE, TITLE_SIZE
from unpress.layout.page.gutters import Gap
from unpress.layout.page.lattices import Lattice
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.rules import Rule
from unpress.layout.page.segments import NUMBER
from unpress.layout.page.sorting import first_at_least
from unpress.layout.tables.areas import (
    TableArea,
    TableLine,
    column_gaps,
    count_crossed,
    is_in_several_columns,
    table_lines,
)
from unpress.layout.tables.wording import opens_caption, opens_note, starts_small
from unpress.model.inlines import BOLD

MOST_HEADER_LINES: Final = 8
MOST_LINES_BETWEEN_ROWS: Final = 4  # that have only one cell
CELLS_PER_HEADING: Final = 3  # the most, for a line that a blank sets off from the header
# In em.
LARGEST_OUTER_BLANK: Final = 1.8
RULE_REACH: Final = 0.9  # from a line's top to the rule over it
FIRST_REACH: Final = 12.0  # of the search above and below
# Shares of the table's width.
SIDE_OVERHANG: Final = 0.1  # by which a line may pass the table's side, beyond an indent
RULE_SHORTFALL: Final = 0.05  # at each end of a rule across the table
TITLE_OFFSET: Final = 0.03  # from the table's middle


def without_title(area: TableArea) -> TableArea:
    """The area without its first lines, where they are a title or a sentence that leads to the table."""
    lines = area.lines
    start: i64 = 0
    for position in range(min(len(lines) - 2, MOST_HEADER_LINES)):
        line = lines[position]
        if line.gaps > 0 or line.head.is_packed:
            break
        is_larger = line.size > LARGER * max(lines[position + 1].size, lines[position + 2].size)
        if is_larger or (line.head.is_long and line.head.is_closed):
            start = position + 1
    if start == 0:
        return area
    return TableArea(
        lines[start:], area.evidence, (area.left, lines[start].top, area.right, area.bottom), area.score
    )


def with_surroundings(area: TableArea, ceiling: float, index: PageIndex) -> TableArea:
    """The area with the headings above its first rule, up to `ceiling`, and the rows below its last."""
    reach = FIRST_REACH * area.lines[0].size
    above = table_lines(index.search(area.left, max(ceiling, area.top - reach), area.right, area.top))
    gaps = column_gaps(area.lines)
    while True:
        below = table_lines(index.search(area.left, area.bottom, area.right, area.bottom + reach))
        larger = grown(area, above, below, gaps, index)
        if larger is area or larger.bottom < area.bottom + reach / 2:
            return larger
        area, above, reach = larger, [], 2 * reach


def with_outer_header(area: TableArea, lattice: Lattice, index: PageIndex) -> TableArea:
    """A closed frame with the line just above it, if that has a short heading over each column or the last ones."""
    size = area.lines[0].size
    above = table_lines(index.search(area.left, area.top - LINE_PITCH * size, area.right, area.top))
    if len(above) != 1 or not above[0].has_only_headings() or not _may_belong(above[0], area, area.lines[0]):
        return area
    line, gaps = above[0], column_gaps(area.lines)
    if line.left < area.left or line.right > area.right:
        return area
    has_own_header = area.lines[0].head.style & BOLD and not line.head.style & BOLD
    if has_own_header or count_crossed(line, gaps) > 0 or ":" in line.opening():
        return area
    rules = vec[float](sorted([rule.at for rule in lattice.inner]))
    columns = {first_at_least(rules, segment.centre()) for segment in line.segments}
    if len(gaps) < len(line.segments) - 1 and len(rules) > 0 and len(columns) < len(line.segments):
        return area  # a title with spaces between its letters
    is_over_last = len(columns) == len(line.segments) and max(columns) == len(rules)
    if len(line.segments) < len(gaps) and not (is_over_last and line.left > gaps[0].right):
        return area
    return TableArea(above + area.lines, area.evidence, area.box(), area.score)


def grown(
    area: TableArea, above: list[TableLine], below: list[TableLine], gaps: list[Gap], index: PageIndex
) -> TableArea:
    """The area with those of the lines above and below that fit its column gaps."""
    before = _count_headings(area, above, gaps, index) if gaps else 0
    after = _count_rows(area, below, gaps, index) if gaps else 0
    if before == 0 and after == 0:
        return area
    lines = above[len(above) - before :] + area.lines + below[:after]
    return TableArea(lines, area.evidence, area.box(), area.score)


def _count_headings(area: TableArea, above: list[TableLine], gaps: list[Gap], index: PageIndex) -> i64:
    """How many of the last lines of `above` head the area's columns."""
    taken: i64 = 0
    below = area.lines[0]
    edge = area.top
    ruled_off = (
        _has_rule(area, edge - RULE_REACH * below.size, below.middle, index) and not below.has_values()
    )
    for count in range(1, min(len(above), MOST_HEADER_LINES) + 1):
        line = above[len(above) - count]
        is_underlined = _has_rule(area, line.middle, edge - below.size, index)
        if is_underlined and _has_rule(area, edge - below.size, below.middle, index):
            break  # a running header with its rule, and then a blank and the table's own rule
        if edge - line.bottom > (2 if is_underlined else 1) * LARGEST_OUTER_BLANK * line.size:
            break
        if not _may_belong(line, area, below) or (line.gaps == 1 and line.head.text.endswith(":")):
            break
        is_sparse = taken > 0 and CELLS_PER_HEADING * len(line.segments) < len(gaps)
        if is_sparse and edge - line.bottom > LOOSE_EDGE * line.size:
            if index.rules.horizontal().crossing(line.baseline, edge, line.head.centre()) is None:
                break  # a title or a running header
        if is_in_several_columns(line, gaps):
            if ignores_first_gap(line, gaps) or (ruled_off and 2 * count_crossed(line, gaps) > len(gaps)):
                break
            is_pair = line.left < gaps[0].left and line.gaps < below.gaps
            if ruled_off and is_pair and below.has_only_headings():
                break  # labels and values above a table that has its header
            taken, ruled_off = count, False
        elif ruled_off or (line.left < gaps[0].left and count_crossed(line, gaps) > 0):
            break
        elif line.left < gaps[0].left:
            if taken == count - 1 and _wraps(line, below) and starts_small(below.head.text):
                taken = count
        elif _heads_columns(line, below, area, index):
            taken = count
        ruled_off = ruled_off or _has_rule(area, line.top - RULE_REACH * line.size, line.middle, index)
        below, edge = line, line.top
    return taken


def _count_rows(area: TableArea, below: list[TableLine], gaps: list[Gap], index: PageIndex) -> i64:
    """How many of the first lines of `below` are further rows of the area."""
    taken: i64 = 0
    above = area.lines[-1]
    edge = area.bottom
    for position in range(len(below)):
        index.budget.tick()
        line = below[position]
        if line.top - edge > LARGEST_OUTER_BLANK * line.size or position - taken > MOST_LINES_BETWEEN_ROWS:
            break
        if not _may_belong(line, area, above) or opens_note(line.opening()):
            break
        is_total = line.has_values() and line.head.right < gaps[-1].x  # its label may be long
        if count_crossed(line, gaps) > (1 if is_total and gaps[0].is_crossed_by(line.head) else 0):
            break
        if is_in_several_columns(line, gaps):
            if area.lines[-1].has_values() and line.has_only_headings():
                break
            taken = position + 1
        elif taken == position and _ends_row(line, above, gaps):
            if not _has_rule(area, above.middle, line.middle, index):
                taken = position + 1
        above, edge = line, line.bottom
    return taken


def ignores_first_gap(line: TableLine, gaps: list[Gap]) -> bool:
    """Whether the line starts with text across the first two columns, and fills few of the others."""
    return gaps[0].is_crossed_by(line.head) and line.gaps <= 2


def _may_belong(line: TableLine, area: TableArea, neighbour: TableLine) -> bool:
    overhang = max(area.left - line.left, line.right - area.right)
    fits = overhang < INDENT * line.size + SIDE_OVERHANG * (area.right - area.left)
    return fits and line.size < TITLE_SIZE * neighbour.size and not opens_caption(line.opening())


def _wraps(upper: TableLine, lower: TableLine) -> bool:
    return lower.baseline - upper.baseline < LINE_PITCH * lower.size


def _ends_row(line: TableLine, above: TableLine, gaps: list[Gap]) -> bool:
    """Whether a lone segment is the rest of a wrapped cell, or a sum."""
    if line.left < gaps[0].left:
        return _wraps(above, line) and (starts_small(line.head.text) or above.baseline > line.top)
    return _wraps(above, line) or (line.head.kind == NUMBER and line.left > gaps[-1].x)


def _heads_columns(line: TableLine, below: TableLine, area: TableArea, index: PageIndex) -> bool:
    """Whether a lone segment is a heading over some columns, and not a title over the table."""
    rule = index.rules.horizontal().crossing(line.baseline, below.middle, line.head.centre())
    if rule is not None and not _is_across(rule, area):
        return True
    offset = abs(line.head.centre() - (area.left + area.right) / 2)
    is_close = line.size < LARGER * below.size and below.top - line.bottom < line.size
    return is_close and offset > TITLE_OFFSET * (area.right - area.left)


def _is_across(rule: Rule, area: TableArea) -> bool:
    return max(rule.start - area.left, area.right - rule.end) < RULE_SHORTFALL * (area.right - area.left)


def _has_rule(area: TableArea, top: float, bottom: float, index: PageIndex) -> bool:
    return any(_is_across(rule, area) for rule in index.rules.horizontal().between(top, bottom))
