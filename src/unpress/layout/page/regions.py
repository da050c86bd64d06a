"""The boxes that reading order arranges: stacks of lines, tables and figures."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.layout.page.distances import LOOSE_EDGE, SAME_EDGE
from unpress.layout.page.lines import Line
from unpress.layout.page.sorting import sort_by
from unpress.layout.page.tags import in_one_element
from unpress.model.blocks import Block
from unpress.model.geometry import Box
from unpress.model.page import Tag
from unpress.runtime.budget import Budget

STACK_LEADING: Final = 1.7  # the most from one baseline of a stack to the next, in em
STACK_SIZE_RATIO: Final = 1.3
CAPITAL_HEIGHT: Final = 0.7  # em
NEVER: Final = 1 << 60


@final
@mypyc_attr(acyclic=True)
class Region:
    """A stack of `lines`, or a float: a table, figure or box, which has a `block`. A figure's `lines` are its labels.

    `first` and `last` are the drawing order of a stack's lines. A float has none, as it is often drawn out of turn.
    """

    def __init__(self, box: Box, lines: list[Line], block: Block | None) -> None:
        self.left, self.top, self.right, self.bottom = box
        self.lines = lines
        self.block = block
        self.parts: list[Region] = []  # of a box, whose block is empty
        self.tag: Tag | None = None  # of a picture, or within a table
        self.first: i64 = NEVER
        self.last: i64 = -NEVER
        self.size = 0.0

    def box(self) -> Box:
        return (self.left, self.top, self.right, self.bottom)

    def push(self, line: Line) -> None:
        self.lines.append(line)
        self.left = min(self.left, line.left)
        self.right = max(self.right, line.right)
        self.top = min(self.top, line.baseline - CAPITAL_HEIGHT * line.size)
        self.bottom = max(self.bottom, line.baseline + SAME_EDGE * line.size)
        self.first = min(self.first, line.order)
        self.last = max(self.last, line.order)
        self.size = max(self.size, line.size)


def stack_lines(lines: list[Line], tagged: bool, budget: Budget) -> list[Region]:
    """A region for each series of lines that are drawn in turn, each just below the last and in the same tag."""
    stacks: list[Region] = []
    previous: Line | None = None
    for line in lines:
        budget.tick()
        if (
            previous is None
            or not _lies_under(previous, line)
            or (tagged and not in_one_element(previous, line))
        ):
            stacks.append(Region((line.left, line.baseline, line.right, line.baseline), [], None))
        stacks[-1].push(line)
        previous = line
    return stacks


def _lies_under(above: Line, line: Line) -> bool:
    smaller = min(above.size, line.size)
    if max(above.size, line.size) > STACK_SIZE_RATIO * smaller or above.box_number != line.box_number:
        return False
    drop = line.baseline - above.baseline
    return (
        LOOSE_EDGE * smaller < drop < STACK_LEADING * smaller
        and line.left < above.right
        and line.right > above.left
    )


def from_top(regions: list[Region]) -> list[Region]:
    return sort_by(regions, vec[float]([region.top for region in regions]))


def from_left(regions: list[Region]) -> list[Region]:
    return regions if len(regions) == 1 else sort_by(regions, vec[float]([region.left for region in regions]))


def has_float(regions: list[Region]) -> bool:
    """Whether one is a table, a figure or a box of one line. Text beside or below may belong to such a one."""
    for region in regions:
        if region.block is not None and len(stacked_lines(region.parts)) < 2:
            return True
    return False


def stacked_lines(regions: list[Region]) -> list[Line]:
    lines: list[Line] = []
    for region in regions:
        if region.block is None:
            lines.extend(region.lines)
    return lines


@final
class Band:
    """Regions that no horizontal cut can part."""

    def __init__(self, region: Region) -> None:
        self.regions = [region]
        self.top = region.top
        self.bottom = region.bottom
        self.first = region.first
        self.last = region.last

    def add(self, region: Region) -> None:
        self.regions.append(region)
        self.bottom = max(self.bottom, region.bottom)
        self.first = min(self.first, region.first)
        self.last = max(self.last, region.last)


def split_bands(regions: list[Region]) -> list[Band]:
    bands: list[Band] = []
    for region in from_top(regions):
        if bands and region.top < bands[-1].bottom:
            bands[-1].add(region)
        else:
            bands.append(Band(region))
    return bands


def banded_regions(bands: list[Band], start: i64, end: i64) -> list[Region]:
    regions: list[Region] = []
    for index in range(start, end):
        regions.extend(bands[index].regions)
    return regions
