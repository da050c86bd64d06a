"""Regions in the order in which they are read, by recursive cuts after XY-Cut++.

Margins and whatever spans columns are set aside, the rest is cut at gutters, and a region that no cut frees is put
back after the text that runs around it. Drawing order only chooses between cuts that the geometry allows.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.blocks.measures import DISPLAY_SIZE, are_within
from unpress.layout.page.columns import split_columns
from unpress.layout.page.distances import LARGER, LINE_PITCH
from unpress.layout.page.frame import Frame
from unpress.layout.page.gutters import Strips
from unpress.layout.page.line_building import merge_rows
from unpress.layout.page.lines import Line
from unpress.layout.page.regions import (
    NEVER,
    Band,
    Region,
    banded_regions,
    from_left,
    has_float,
    split_bands,
    stacked_lines,
)
from unpress.layout.page.tags import in_one_element
from unpress.runtime.budget import Budget

DEEPEST_CUT: Final = 24  # below this, what is left is read row by row
MOST_REGIONS_CUT: Final = 200_000  # the same, over all cuts of a page
MOST_GUTTERS: Final = 32
MOST_RULE_PIECES: Final = 400
MARGIN_SHARE: Final = 0.1  # of the page's height
RULE_ACROSS: Final = 0.7  # of its width
RULE_DRIFT: Final = 0.3  # points, between the pieces of one rule
# In em of the body text.
MARGIN_GAP: Final = 1.0
MARGIN_HEIGHT: Final = 3.0
TITLE_GAP: Final = 3.0  # from a row of column titles to their columns
SECTION_GAP: Final = 3.0  # across all columns, where drawing order says nothing
INSET_WIDTH: Final = 4.0


@final
class Flow:
    """Lines that are read straight down, or else one table or figure."""

    def __init__(self, column: i64, floating: Region | None) -> None:
        self.column = column
        self.floating = floating
        self.lines: list[Line] = []


@final
class ReadingOrder:
    """`tangled` counts the lines of regions that overlap, whose order is a guess."""

    def __init__(self, frame: Frame, body_size: float, drawn_by_rows: bool, budget: Budget) -> None:
        self.frame = frame
        self.em = body_size
        self.drawn_by_rows = drawn_by_rows
        self.budget = budget
        self.flows: list[Flow] = []
        self.column: i64 = 0
        self.tangled: i64 = 0
        self.regions_cut: i64 = 0

    def read_page(self, regions: list[Region]) -> None:
        height = self.frame.height
        bands = split_bands(regions)
        start: i64 = 0
        end: i64 = len(bands)
        if end > 1 and bands[0].bottom < MARGIN_SHARE * height:
            if self._is_margin(bands, 0, bands[1].top - bands[0].bottom):
                start = 1
        if end - start > 1 and bands[-1].top > (1.0 - MARGIN_SHARE) * height:
            if self._is_margin(bands, end - 1, bands[-1].top - bands[-2].bottom):
                end -= 1
        self._read_bands(bands[:start], 0)
        if start and len(bands[0].regions) > 1:  # a lone line may as well be the first of the text
            self.column += 1
        self._read_bands(bands[start:end], 0)
        self.column += 1
        self._read_bands(bands[end:], 0)

    def read_in_sequence(self, regions: list[Region]) -> None:
        """Take the regions as they come, and start a column wherever the next is not below."""
        start: i64 = 0
        for index in range(1, i64(len(regions)) + 1):
            if index == len(regions) or not _share_rows(regions[index - 1], regions[index]):
                if start > 0 and regions[start].top < regions[start - 1].top:
                    self.column += 1
                self._read_rows(regions[start:index])
                start = index

    def _is_margin(self, bands: list[Band], edge: i64, gap: float) -> bool:
        """Whether the first or last band is a header or footer, and not the ends of columns."""
        band = bands[edge]
        if gap < MARGIN_GAP * self.em or band.bottom - band.top > MARGIN_HEIGHT * self.em:
            return False
        if gap > SECTION_GAP * self.em:
            return True
        first: i64 = NEVER
        last: i64 = -NEVER
        for other in bands:
            if other.bottom - other.top > MARGIN_HEIGHT * self.em or (
                other is not bands[0] and other is not bands[-1]
            ):
                first = min(first, other.first)
                last = max(last, other.last)
        for region in band.regions:
            if first < region.first < last or region.size > DISPLAY_SIZE * self.em:
                return False
        if self.drawn_by_rows:
            return False
        return not any(line.runs[0].formula is not None for it in band.regions for line in it.lines)

    def _read(self, regions: list[Region], depth: i64) -> None:
        self.budget.tick()
        self.regions_cut += len(regions)
        if len(regions) == 1 or depth > DEEPEST_CUT or self.regions_cut > MOST_REGIONS_CUT:
            self._read_rows(regions)
        else:
            self._read_bands(split_bands(regions), depth + 1)

    def _read_bands(self, bands: list[Band], depth: i64) -> None:
        """Cut where all that is above is drawn apart from all that is below."""
        count: i64 = len(bands)
        first_below = vec[i64]([i64(NEVER)] * (count + 1))
        last_below = vec[i64]([i64(-NEVER)] * (count + 1))
        for index in range(count - 1, -1, -1):
            first_below[index] = min(first_below[index + 1], bands[index].first)
            last_below[index] = max(last_below[index + 1], bands[index].last)
        start: i64 = 0
        first: i64 = NEVER
        last: i64 = -NEVER
        for end in range(1, count + 1):
            first = min(first, bands[end - 1].first)
            last = max(last, bands[end - 1].last)
            apart = last < first_below[end] or first > last_below[end]
            if end == count or self._may_cut(bands[end - 1], bands[end], apart):
                self._read_section(bands, start, end, depth)
                start = end
                first = NEVER
                last = -NEVER

    def _may_cut(self, above: Band, below: Band, drawn_apart: bool) -> bool:
        gap = below.top - above.bottom
        if not drawn_apart:
            return gap > self.em and self._is_ruled_off(above, below)
        if self.drawn_by_rows:
            return gap > SECTION_GAP * self.em
        return gap > TITLE_GAP * self.em or not (
            (_is_row_of_titles(above) and len(below.regions) > 1) or _are_figures_with_text(above, below)
        )

    def _is_ruled_off(self, above: Band, below: Band) -> bool:
        """Whether a rule, whole or in pieces, runs across the page's columns between two bands."""
        length = 0.0
        height = above.bottom
        for rule in self.frame.rules.strokes().between(above.bottom, below.top, MOST_RULE_PIECES):
            length = rule.right - rule.left + (length if rule.top < height + RULE_DRIFT else 0.0)
            height = rule.top
            if length > RULE_ACROSS * self.frame.width:
                return True
        return False

    def _read_section(self, bands: list[Band], start: i64, end: i64, depth: i64) -> None:
        """Bands that share a gutter are read together, and one that spans it comes between."""
        whole = start
        while start < end:
            stop = start + 1 if end - start == 1 else _end_of_gutter(bands, start, end)
            if stop == start + 1:
                self._read_band(bands[start], depth)
            elif stop - start < end - whole:
                self._read(banded_regions(bands, start, stop), depth)
            elif not self._read_columns(banded_regions(bands, start, stop), depth):
                for index in range(start, stop):
                    self._read_band(bands[index], depth)
            start = stop

    def _read_columns(self, regions: list[Region], depth: i64) -> bool:
        columns = split_columns(regions)
        if len(columns) == 1:
            return False
        for column in columns:
            self.column += 1
            self._read(column, depth)
        self.column += 1
        return True

    def _read_band(self, band: Band, depth: i64) -> None:
        regions = band.regions
        if len(regions) == 1:
            self._read_rows(regions)
        elif not self._read_columns(regions, depth):
            self._read_overlapping(regions, depth)

    def _read_overlapping(self, regions: list[Region], depth: i64) -> None:
        """Read regions that no cut separates: the largest with the loose pieces of its rows, and the rest around it."""
        host = _largest(regions)
        rows = [host]
        before: list[Region] = []
        after: list[Region] = []
        for region in regions:
            if region is host:
                continue
            if host.block is None and not _is_inset(region, host):
                rows.append(region)
            elif _comes_before(region, host):
                before.append(region)
            else:
                after.append(region)
        if host.block is None:
            self.tangled += len(stacked_lines(before)) + len(stacked_lines(after))
        if before:
            self._read(before, depth)
            self.column += 1
        self._read_rows(rows)
        if after:
            self.column += 1
            self._read(after, depth)
            self.column += 1

    def _read_rows(self, regions: list[Region]) -> None:
        self.budget.tick()
        for region in regions:
            if region.block is not None:
                self.flows.append(Flow(self.column, region))
        if len(regions) == 1 and regions[0].block is None:
            lines = regions[0].lines
        else:
            lines = merge_rows(stacked_lines(regions))
        if lines:
            if not self.flows or self.flows[-1].column != self.column or self.flows[-1].floating is not None:
                self.flows.append(Flow(self.column, None))
            self.flows[-1].lines.extend(lines)


def _share_rows(before: Region, after: Region) -> bool:
    if before.block is not None or after.block is not None:
        return False
    last = before.lines[-1]
    first = after.lines[0]
    if abs(first.baseline - last.baseline) > 0.5 * last.size:
        return False
    return in_one_element(last, first) or (
        len(before.lines) == 1 and are_within(first.size, last.size, DISPLAY_SIZE)
    )


def _is_row_of_titles(band: Band) -> bool:
    if len(band.regions) < 2:
        return False
    for region in band.regions:
        if region.block is not None or len(region.lines) > 1:
            return False
    return True


def _are_figures_with_text(above: Band, below: Band) -> bool:
    """Whether one band is floats side by side, each with its own title or caption in the other."""
    return (
        len(above.regions) > 1
        and len(below.regions) > 1
        and (has_float(above.regions) or has_float(below.regions))
    )


def _end_of_gutter(bands: list[Band], start: i64, end: i64) -> i64:
    """Past the last band that leaves open a gutter among those from `start` on."""
    strips = Strips()
    for stop in range(start, end):
        strips.cover(from_left(bands[stop].regions))
        if stop > start and strips.count() == 0:
            return stop
        if strips.count() >= MOST_GUTTERS:
            return stop + 1
    return end


def _largest(regions: list[Region]) -> Region:
    largest = regions[0]
    for region in regions:
        if _area(region) > _area(largest):
            largest = region
    return largest


def _area(region: Region) -> float:
    return (region.right - region.left) * (region.bottom - region.top)


def _is_inset(region: Region, host: Region) -> bool:
    """Whether a region stands by itself, rather than holding pieces of the host's rows."""
    if region.block is not None:
        return True
    if region.top > host.bottom or region.bottom < host.top:
        return len(host.lines) > 1
    if len(host.lines) == 1 or region.right - region.left < INSET_WIDTH * region.size:
        return False
    if len(region.lines) == 1:
        return not are_within(region.size, host.size, LARGER) and region.lines[0].words > 2
    shared = min(region.bottom, host.bottom) - max(region.top, host.top)
    return shared > LINE_PITCH * region.size and region.left <= host.right and region.right >= host.left


def _comes_before(region: Region, host: Region) -> bool:
    if region.bottom <= host.top + region.size:
        return region.left < host.right
    if region.right < host.left + region.size:
        return True
    if region.left > host.right - region.size:
        return False
    if abs(region.top - host.top) < max(region.size, host.size):
        return region.block is None and region.left < host.left + region.size and region.last < host.first
    return region.top < host.top
