"""Finds the tables in one frame of a page.

The detectors in `detect/` propose areas, from the best marked to the least: numbered lines, crossing rules,
horizontal rules, alignment. `grid/` makes rows and columns of each, `classify` scores the result, and the page's
selection decides.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.page.candidates import Candidate, Score, Selection
from unpress.layout.page.distances import LOOSE_EDGE
from unpress.layout.page.gutters import split_at_gutters
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.segments import Segment
from unpress.layout.tables.areas import ALIGNED, FRAMED, TableArea, segments_of
from unpress.layout.tables.axes import has_axis
from unpress.layout.tables.classify import score_grid, score_place
from unpress.layout.tables.detect.aligned import aligned_areas
from unpress.layout.tables.detect.extent import without_title
from unpress.layout.tables.detect.forms import form_tables
from unpress.layout.tables.detect.horizontal_rules import find_stacks, stacked_areas
from unpress.layout.tables.detect.ruled import framed_areas, is_fragment, is_grid
from unpress.layout.tables.grid.structure import build_table
from unpress.layout.tables.table import FoundTable
from unpress.model.boxes import holds_middle
from unpress.model.geometry import Box

FEWEST_NEIGHBOURS: Final = 2  # segments with another on their left, in a table of two rows
MOST_CHARTS: Final = 16  # on a page, that are kept clear of tables


@final
class TableFinder:
    def __init__(self, index: PageIndex, selection: Selection) -> None:
        self.index = index
        self.selection = selection
        self.tables: list[FoundTable] = []
        self.charts: list[Box] = []

    def search_rules(self) -> None:
        for table, segments in form_tables(self.index):
            self._keep(table, Candidate("table", table.box, segments, Score()))
        grids = [lattice for lattice in self.index.lattices if is_grid(lattice)]
        fragments = []
        for lattice in grids:
            if is_fragment(lattice, self.index):
                fragments.append(lattice)
            else:
                self._offer(framed_areas(lattice, self.index))
        for stack in find_stacks(self.index):
            self._offer(stacked_areas(stack, self.index))
        for lattice in fragments:
            self._offer(framed_areas(lattice, self.index))

    def search_alignment(self, segments: list[Segment]) -> None:
        """`segments` are sorted by baseline."""
        for part in split_at_gutters(segments, self.index.budget) if _has_neighbours(segments) else []:
            if _has_neighbours(part):
                self._offer(aligned_areas(part, self.index))

    def _offer(self, areas: list[TableArea]) -> None:
        for area in [area if area.evidence == FRAMED else without_title(area) for area in areas]:
            if area.evidence != ALIGNED and len(self.charts) < MOST_CHARTS and has_axis(area, self.index):
                self.charts.append(area.box())
            for chart in self.charts:
                area.score.reject_if(holds_middle(chart, area.box()), "a chart")
            if area.score.passes():
                score_place(area, self.index)
            table = build_table(area, self.index) if area.score.passes() else None
            if area.score.passes():
                score_grid(table, area, self.index)
            self._keep(table, Candidate("table", area.box(), segments_of(area.lines), area.score))

    def _keep(self, table: FoundTable | None, candidate: Candidate) -> None:
        if self.selection.offer(candidate) and table is not None:
            self.index.budget.charge_cells(table.rows * table.columns)
            self.tables.append(table)


def _has_neighbours(segments: list[Segment]) -> bool:
    count: i64 = 0
    for index in range(1, len(segments)):
        if segments[index].baseline - segments[index - 1].baseline < LOOSE_EDGE * segments[index].size:
            count += 1
            if count >= FEWEST_NEIGHBOURS:
                return True
    return False
