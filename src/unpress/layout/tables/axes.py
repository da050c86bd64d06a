"""Whether an area's rules are the grid lines of a chart, as the numbers of an axis at their left ends show."""

from typing import Final

from unpress.layout.page.distances import LOOSE_EDGE, NEAR_EDGE, WIDE_GAP
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.segments import NUMBER, Segment
from unpress.layout.tables.areas import TableArea

FEWEST_TICKS: Final = 4
LONGEST_TICK: Final = 15  # digits
TICK_REACH: Final = 2.0  # em from the area's left to the nearest end of a number


def has_axis(area: TableArea, index: PageIndex) -> bool:
    """A number beside several rows of a table may stand level with a rule too, but such numbers do not count down."""
    size = area.lines[0].size
    reach, slack = TICK_REACH * size, LOOSE_EDGE * size
    values: list[int] = []
    for segment in index.search(area.left - reach, area.top - slack, area.left + reach, area.bottom + slack):
        if segment.kind == NUMBER and _is_at_end_of_rule(segment, index):
            digits = "".join([character for character in segment.text if character.isdecimal()])
            if 0 < len(digits) <= LONGEST_TICK:
                values.append(-int(digits) if segment.text[0] in "-−(" else int(digits))
    if len(values) < FEWEST_TICKS:
        return False
    step = values[0] - values[1]
    return step > 0 and all(values[at - 1] - values[at] == step for at in range(2, len(values)))


def _is_at_end_of_rule(number: Segment, index: PageIndex) -> bool:
    middle, slack = number.middle(), NEAR_EDGE * number.size
    rule = index.rules.horizontal().crossing(
        middle - slack, middle + slack, number.right + WIDE_GAP * number.size
    )
    return rule is not None and rule.start > number.right
