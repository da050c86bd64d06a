"""Boxes: cards, sidebars and call-outs that stand beside other text, and are read one at a time."""

import math
from typing import Final

from librt.vecs import vec

from unpress.layout.page.candidates import Candidate, Score, Selection, share
from unpress.layout.page.distances import LOOSE_EDGE, LOOSE_PITCH
from unpress.layout.page.gutters import NARROWEST_GUTTER
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.regions import Region, has_float
from unpress.layout.page.rules import LARGEST_BREAK, is_shading
from unpress.layout.page.segments import NUMBER, Segment
from unpress.layout.page.sorting import sort_by
from unpress.layout.text.characters import SHORTEST_WORD, count_letters
from unpress.model.blocks import Block
from unpress.model.boxes import FAR, area, contains, holds_middle, padded, shared_area, union
from unpress.model.geometry import Box
from unpress.model.page import FILL, Shape

SMALLEST_BOX: Final = 12.0  # points
LARGEST_BOX: Final = 0.6  # of the page's area
SMALLEST_CHART_MARK: Final = 2.5  # em; icons are smaller
MOST_BOXES: Final = 100
FEWEST_DATA_LABELS: Final = 5
# Shares of a box's segments.
LEAST_IN_TURN: Final = 0.75  # of all that are drawn from its first to its last
MOST_NUMERIC: Final = 0.6
MOST_DRAWN_MARKS: Final = 0.5
# Shares of the smaller of two shapes. Boxes lie apart or within each other, but for their shadows.
SLIGHT_OVERLAP: Final = 0.1
FULL_OVERLAP: Final = 0.8


def find_boxes(index: PageIndex, page_area: float, selection: Selection) -> list[Box]:
    """The boxes from the smallest up. Each free segment gets the number of the smallest that it is in."""
    outlines = [box for box in _outlines(index) if area(box) < LARGEST_BOX * page_area]
    outlines = sort_by(outlines, vec[float]([area(box) for box in outlines]))[-MOST_BOXES:]
    boxes: list[Box] = []
    for box in outlines:
        touching = [] if index.is_exhausted() else index.search(box[0], box[1], box[2], box[3])
        own = [segment for segment in touching if segment.box_number == 0]
        if own and selection.offer(Candidate("box", box, [], _score(box, touching, index))):
            boxes.append(box)
            for segment in own:
                segment.box_number = len(boxes)
    return boxes


def _outlines(index: PageIndex) -> list[Box]:
    """Shaded areas, with any title band above them, rounded shapes, frames and the cells of a single row."""
    shapes = [mark for mark in index.marks if _is_large(mark)]
    shading = [mark for mark in shapes if mark.kind == FILL][:MOST_BOXES]
    for shape in index.rules.shapes if shading else []:  # a white card shows on a shaded background
        if shape.kind == FILL and not is_shading(shape) and _is_large(shape):
            index.budget.tick()
            if any(contains(background.box(), shape.box()) for background in shading):
                shapes.append(shape)
    for lattice in index.lattices:
        if lattice.closed and (lattice.rows == 1 or not lattice.inner):
            sides = [lattice.left] + [rule.at for rule in lattice.inner] + [lattice.right]
            cells = [
                Shape(FILL, sides[at - 1], lattice.top, sides[at], lattice.bottom)
                for at in range(1, len(sides))
            ]
            shapes += [cell for cell in cells if _is_large(cell)]
    shapes = sort_by(shapes, vec[float]([shape.top for shape in shapes]))
    joined: list[Box] = []
    for shape in sort_by(shapes, vec[float]([_snapped(it.left) * FAR + _snapped(it.right) for it in shapes])):
        left, top, right, bottom = joined[-1] if joined else (FAR, FAR, FAR, FAR)
        offset = max(abs(shape.left - left), abs(shape.right - right), shape.top - bottom, top - shape.top)
        if offset < LARGEST_BREAK:
            joined[-1] = union(joined[-1], shape.box())
        else:
            joined.append(shape.box())
    return joined


def _is_large(shape: Shape) -> bool:
    return SMALLEST_BOX <= shape.right - shape.left < FAR and SMALLEST_BOX <= shape.bottom - shape.top < FAR


def _snapped(x: float) -> float:
    return float(math.floor(x / LARGEST_BREAK))


def _score(box: Box, segments: list[Segment], index: PageIndex) -> Score:
    left, top, right, bottom = box
    size = segments[0].size
    score = Score()
    overhang = max([max(left - segment.left, segment.right - right) for segment in segments])
    score.reject_if(overhang > LOOSE_EDGE * size, "text runs across its edge")
    score.at_least((bottom - top) / size, LOOSE_PITCH, "highlighted words")
    if not score.passes():
        return score
    orders = [segment.order for segment in segments]
    beside = [it for it in index.search(-FAR, top, FAR, bottom) if it.right <= left or it.left >= right]
    first, last = min(orders), max(orders)
    between = len([segment for segment in beside if first < segment.order < last])
    score.at_least(
        share(len(segments), len(segments) + between), LEAST_IN_TURN, "its lines are parts of rows"
    )
    if len(segments) >= FEWEST_DATA_LABELS:
        score.at_most(
            share(len([it for it in segments if it.kind == NUMBER]), len(segments)), MOST_NUMERIC, "a chart"
        )
    words = len([segment for segment in segments if count_letters(segment.text) >= SHORTEST_WORD])
    score.reject_if(words == 0 and len(segments) > 1, "a diagram")
    marks = 0
    for mark in index.marks if score.passes() else []:
        index.budget.tick()
        other = mark.box()
        overlap = shared_area(box, other) / max(min(area(box), area(other)), 1.0)
        if (
            overlap > SLIGHT_OVERLAP
            and max(other[2] - other[0], other[3] - other[1]) > SMALLEST_CHART_MARK * size
        ):
            score.reject_if(overlap < FULL_OVERLAP, "a diagram")
            marks += other[2] - other[0] < right - left - size  # not its own background
    score.at_most(share(marks - 1, max(words, 1)), MOST_DRAWN_MARKS, "a chart")
    return score


def group_in_boxes(regions: list[Region], boxes: list[Box]) -> list[Region]:
    """The regions, with those in a box made the `parts` of one if others stand beside it. Smaller boxes come first."""
    for box in boxes:
        outer = padded(box, LARGEST_BREAK)
        inside = {it for it in regions if holds_middle(box, it.box()) and area(it.box()) <= area(outer)}
        parts = [region for region in regions if region in inside]
        has_neighbour = any(it.top < box[3] and it.bottom > box[1] and it not in inside for it in regions)
        if has_neighbour and any(part.block is None or part.parts for part in parts):
            # Boxes that share a side still leave a gutter between them.
            group = Region(
                (box[0] + NARROWEST_GUTTER, box[1], box[2] - NARROWEST_GUTTER, box[3]), [], Block()
            )
            group.parts = parts
            if not has_float([group]):
                group.first, group.last = min([it.first for it in parts]), max([it.last for it in parts])
            group.tag = parts[0].lines[0].main.tag if parts[0].lines else parts[0].tag
            regions = [region for region in regions if region not in inside] + [group]
    return regions
