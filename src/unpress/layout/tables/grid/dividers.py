"""The horizontal rules inside an area, as dividers between its lines."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import NEAR_EDGE, SAME_EDGE
from unpress.layout.page.rules import Rule
from unpress.layout.page.sorting import first_at_least
from unpress.layout.tables.areas import TableLine
from unpress.layout.tables.grid.columns import Columns
from unpress.runtime.budget import Budget

COLUMN_COVER: Final = 0.6  # the share of a column's text that a divider passes over
LOWEST_ROW: Final = 0.9  # em; rules that are closer are one double rule


@final
class Divider:
    """The rules between two lines, if any. `places` holds their y, and `columns` those that they cover."""

    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self.places: list[float] = []
        self.columns: set[int] = set()
        self.is_full = False
        self.is_drawn = False  # and not only the edge of some shading


NO_DIVIDER: Final = Divider()


def find_dividers(
    lines: list[TableLine], rules: list[Rule], columns: Columns, budget: Budget
) -> list[Divider]:
    """Entry i is what lies above line i, and the last is what lies below the last line."""
    dividers = [NO_DIVIDER] * (len(lines) + 1)
    middles = vec[float]([line.middle for line in lines])
    for rule in rules:
        budget.tick()
        index = first_at_least(middles, rule.at)
        above, below = lines[max(index - 1, 0)], lines[min(index, len(lines) - 1)]
        is_decoration = _decorates(rule, above, columns) or _decorates(rule, below, columns)
        if not is_decoration and (covered := _covered(rule, columns)):
            divider = dividers[index] = Divider() if dividers[index] is NO_DIVIDER else dividers[index]
            divider.rules.append(rule)
            divider.columns.update(covered)
            divider.is_drawn = divider.is_drawn or rule.drawn
            divider.is_full = len(divider.columns) == columns.count
            if not divider.places or rule.at - divider.places[-1] > LOWEST_ROW * above.size:
                divider.places.append(rule.at)
    return dividers


def _decorates(rule: Rule, line: TableLine, columns: Columns) -> bool:
    """Whether it underlines, strikes or highlights words, or is the bar of a fraction."""
    slack = (SAME_EDGE if rule.drawn else NEAR_EDGE) * line.size
    if not line.top - slack < rule.at < line.bottom + slack:
        return False
    last = line.first_reaching(first_at_least(columns.places, rule.end - slack))
    for index in range(max(last - 1, 0), len(line.segments)):
        if line.segments[index].right + slack > rule.end:
            return line.segments[index].left - slack < rule.start
    return False


def _covered(rule: Rule, columns: Columns) -> list[int]:
    covered: list[int] = []
    first: i64 = first_at_least(columns.places, rule.start)
    for column in range(first, first_at_least(columns.places, rule.end) + 1):
        left, right = columns.lefts[column], columns.rights[column]
        if min(rule.end, right) - max(rule.start, left) >= COLUMN_COVER * (right - left):
            covered.append(column)
    return covered
