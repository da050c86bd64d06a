"""Areas that crossing rules enclose."""

from typing import Final

from unpress.layout.page.candidates import Score
from unpress.layout.page.lattices import REACH, Lattice
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.rules import DOUBLED
from unpress.layout.tables.areas import ALIGNED, FRAMED, TableArea, table_lines
from unpress.layout.tables.classify import FEWEST_BOXED_ROWS
from unpress.layout.tables.detect.extent import with_outer_header, with_surroundings
from unpress.layout.tables.grid.columns import RULE_COVER
from unpress.layout.tables.wording import opens_caption, opens_note
from unpress.model.boxes import FAR

NEXT_RULE: Final = 30.0  # points
FULL_COVER: Final = 0.95  # of the height, for the column rules of an open lattice of few rows


def is_grid(lattice: Lattice) -> bool:
    """Whether it has many rows within its sides, or column rules."""
    if lattice.closed:
        return lattice.rows >= FEWEST_BOXED_ROWS or lattice.inner_cover >= RULE_COVER
    return (
        lattice.inner_cover >= (2 * RULE_COVER if lattice.rows >= FEWEST_BOXED_ROWS else FULL_COVER)
        and lattice.rows > 1
    )


def is_fragment(lattice: Lattice, index: PageIndex) -> bool:
    """Whether an open lattice is only part of a table, whose rules go on above or below it."""
    if lattice.closed:
        return False
    rules = index.rules.horizontal()
    reach = NEXT_RULE if any(rule.drawn for rule in lattice.vertical) else FAR
    near = rules.between(lattice.top - reach, lattice.top - REACH)
    near += rules.between(lattice.bottom + REACH, lattice.bottom + reach)
    return any(rule.start < lattice.left + REACH and abs(rule.end - lattice.right) < DOUBLED for rule in near)


def framed_areas(lattice: Lattice, index: PageIndex) -> list[TableArea]:
    """The text in the lattice, if there is any, without a caption or notes that share its frame."""
    left, top, right, bottom = lattice.box()
    inside = [] if index.is_exhausted() else index.search(left, top, right, bottom)
    lines = table_lines([segment for segment in inside if left < segment.centre() < right])
    if lattice.inner_cover >= RULE_COVER:
        columns_top = min([rule.start for rule in lattice.inner])
        columns_bottom = max([rule.end for rule in lattice.inner])
        above = [line for line in lines if line.middle < columns_top]
        below = [line for line in lines if line.middle > columns_bottom]
        is_title = len(above) > 2 and all(line.gaps == 0 for line in above)
        if above and (is_title or opens_caption(above[0].opening())):
            lines, top = lines[len(above) :], columns_top
        if below and (opens_note(below[0].opening()) or opens_caption(below[0].opening())):
            lines, bottom = lines[: len(lines) - len(below)], columns_bottom
    elif any(line.gaps > 0 for line in lines):
        return []  # its horizontal rules will find it
    if not lines:
        return []
    is_marked_out = lattice.closed or lattice.rows >= FEWEST_BOXED_ROWS
    area = TableArea(lines, FRAMED if is_marked_out else ALIGNED, (left, top, right, bottom), Score())
    area.closed = lattice.closed
    return [with_outer_header(area, lattice, index) if area.closed else with_surroundings(area, -FAR, index)]
