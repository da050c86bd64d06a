"""Which columns a heading stands over: by the rules beside it, the rule under it, or its centring."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.page.distances import LOOSE_EDGE, OVERLAPPING_PITCH
from unpress.layout.page.rules import Rule
from unpress.layout.page.segments import Segment
from unpress.layout.tables.areas import TableLine
from unpress.layout.tables.grid.columns import Columns
from unpress.layout.tables.grid.dividers import Divider
from unpress.layout.tables.grid.wrapping import is_drawn_next
from unpress.model.boxes import FAR
from unpress.runtime.budget import Budget

WRAP_REACH: Final = 2  # lines down to the rest of a heading
WIDEST_HEADING: Final = 24  # columns on each side
# In column widths.
HEADING_OFFSET: Final = 0.2  # which still counts as centred
SPAN_BONUS: Final = 0.02  # for each further column, so that the widest centred span wins


def widen_headings(
    lines: list[TableLine], count: i64, dividers: list[Divider], columns: Columns, budget: Budget
) -> None:
    """Set the columns of the headings in the first `count` lines."""
    for index in range(min(count, len(lines) - 1)):
        line, below = lines[index], dividers[index + 1]
        is_lowest = index == count - 1 and (below.is_full or not below.rules)
        is_tiled = _is_tiled(line, columns)
        has_spans = any(0 < piece.first < piece.last for piece in line.segments)
        for position in range(len(line.segments)):
            budget.tick()
            piece = line.segments[position]
            if piece.first == 0 and (piece.last == 0 or len(line.segments) > 1):
                continue
            goes_on = index > 0 and piece.text[0].islower()
            if piece.first == piece.last and (goes_on or (is_lowest and not is_tiled)):
                continue
            low, high = _free_columns(lines, index, position, columns)
            rule = _own_rule(line, position, below.rules)
            underlined = piece.first in below.columns
            if rule is not None:
                while piece.first > low and columns.centre(piece.first - 1) > rule.start:
                    piece.first -= 1
                while piece.last < high and columns.centre(piece.last + 1) < rule.end:
                    piece.last += 1
            elif not underlined and _wraps(piece, lines[index + 1 : index + 1 + WRAP_REACH]):
                continue
            elif not _spread_to_rules(piece, low, high, columns):
                astray = _is_astray(piece, lines[index + 1 : count])
                if is_tiled or underlined or astray or has_spans:
                    _spread_evenly(piece, low, high, columns, astray)


def _free_columns(lines: list[TableLine], index: i64, position: i64, columns: Columns) -> tuple[i64, i64]:
    """The range around a piece that no other text at its height is in, without the labels' column."""
    line = lines[index]
    piece = line.segments[position]
    low, high = min(piece.first, 1), columns.count - 1
    for near in lines[max(index - 1, 0) : index + 2]:
        if abs(near.baseline - line.baseline) < OVERLAPPING_PITCH * line.size:
            for other in near.segments[
                max(near.first_reaching(piece.first) - 1, 0) : near.first_reaching(piece.last) + 2
            ]:
                low = max(low, other.last + 1) if other.last < piece.first else low
                high = min(high, other.first - 1) if other.first > piece.last else high
    return low, high


def _own_rule(line: TableLine, position: i64, rules: list[Rule]) -> Rule | None:
    """The rule under this heading alone."""
    near = line.segments[max(position - 1, 0) : position + 2]
    for rule in rules:
        if rule.start <= line.segments[position].centre() <= rule.end:
            is_shared = len([other for other in near if rule.start <= other.centre() <= rule.end]) > 1
            return None if is_shared else rule
    return None


def _wraps(piece: Segment, below: list[TableLine]) -> bool:
    """Whether it is the first line of one column's heading, drawn just before the second. It gets that column."""
    for line in below:
        for lower in line.segments[
            max(line.first_reaching(piece.first), 1) : line.first_reaching(piece.last + 1)
        ]:
            if (
                is_drawn_next(lower, piece)
                and lower.first == lower.last
                and piece.lines_up_with(lower, LOOSE_EDGE)
            ):
                piece.first = piece.last = lower.first
                return True
    return False


def _is_astray(piece: Segment, below: list[TableLine]) -> bool:
    """Whether the heading under it is aligned in some other way, so that the two are not one."""
    for line in below:
        index = line.first_reaching(piece.first)
        if index < len(line.segments) and line.segments[index].first <= piece.first:
            return not piece.lines_up_with(line.segments[index], LOOSE_EDGE)
    return False


def _is_tiled(line: TableLine, columns: Columns) -> bool:
    """Whether several headings stand at equal steps over equal groups of columns."""
    firsts = [piece.first for piece in line.segments if piece.first > 0]
    steps = {firsts[index] - firsts[index - 1] for index in range(1, len(firsts))}
    return len(steps) == 1 and min(steps) > 1 and 0 < columns.count - min(steps) * len(firsts) <= 2


def _spread_to_rules(piece: Segment, low: i64, high: i64, columns: Columns) -> bool:
    first, last = piece.first, piece.last
    while first >= low and first > 0 and columns.rule_after(first - 1, piece.middle()) is None:
        first -= 1
    while last <= high and last < columns.count - 1 and columns.rule_after(last, piece.middle()) is None:
        last += 1
    if first < low or last > high or (first == 0 and last == columns.count - 1):
        return False
    piece.first, piece.last = first, last
    return True


def _spread_evenly(piece: Segment, low: i64, high: i64, columns: Columns, must_span: bool) -> None:
    """Give the piece the widest range of free columns that it is centred over."""
    best, own_first, own_last = -FAR, piece.first, piece.last
    for first in range(max(low, own_first - WIDEST_HEADING), own_first + 1):
        for last in range(own_last, min(high, own_last + WIDEST_HEADING) + 1):
            width = (columns.rights[last] - columns.lefts[first]) / float(last - first + 1)
            error = abs((columns.lefts[first] + columns.rights[last]) / 2 - piece.centre()) / max(width, 1.0)
            score = SPAN_BONUS * float(last - first) - max(error, HEADING_OFFSET)
            if score > best and (last > first or not must_span):
                best, piece.first, piece.last = score, first, last
