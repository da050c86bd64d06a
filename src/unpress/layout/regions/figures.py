"""Which pictures and drawings are figures, and which text is their labels.

A figure holds little prose. A picture or drawing with prose on it is a background or a frame.
"""

from collections import Counter
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.candidates import Candidate, Score, Selection, share
from unpress.layout.page.frame import Frame
from unpress.layout.page.lines import Line
from unpress.layout.page.regions import Region
from unpress.layout.page.segments import PROSE_WORDS
from unpress.layout.page.sorting import SortedIndex
from unpress.layout.page.tags import alt_text, figure_element, list_item
from unpress.layout.text.captions import is_caption_start
from unpress.layout.text.characters import SHORTEST_WORD, count_letters
from unpress.layout.text.markers import is_page_number, section_depth
from unpress.model.blocks import FIGURE, Block
from unpress.model.boxes import area, contains, holds, padded, shared_area, touches, union
from unpress.model.colors import WHITE
from unpress.model.geometry import Box
from unpress.model.inlines import BOLD, EXTRACTED, IMAGE, Inline
from unpress.model.page import DRAWING, FILL, Shape, Tag
from unpress.runtime.budget import Budget

# In points.
SMALLEST_PICTURE: Final = 20.0
SMALLEST_DRAWING: Final = 40.0
CLUSTER_GAP: Final = 8.0
EDGE_SLACK: Final = 2.0
AXIS_LABEL_REACH: Final = 20.0  # an axis has its labels outside
# Shares.
BACKGROUND_AREA: Final = 0.6  # of the page
PAGE_MARGIN: Final = 0.08  # of its height, where headers and page numbers are
TILED_AREA: Final = 0.9  # of the page
MOST_BOXED: Final = 0.5  # of the words on a figure, and of its area
TEXT_COVER: Final = 0.22  # of a figure's area
# Times the body size.
LARGEST_LABEL: Final = 1.5
LARGEST_TICK: Final = 1.02


SIDEWAYS_REACH: Final = 4.0  # times the reach, for the far end of a label beside a figure
FEWEST_BACKGROUND_TILES: Final = 8
FEWEST_CURVES: Final = 3
FEWEST_BARS: Final = 5
MOST_CLUSTERS: Final = 48  # that a shape is compared with; the parts of a drawing are drawn together
MOST_FIGURES: Final = 200  # that take labels and part columns; a page of more is a mosaic
FIGURE_PROSE_WORDS: Final = 7
MOST_SENTENCE_LINES: Final = 2
MOST_LABELS: Final = 15  # from which their order is doubtful
TICK_WORDS: Final = 3


@final
class _Cluster:
    """Shapes that touch."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.curves: i64 = 0
        self.fills: i64 = 0


def _drawings(shapes: list[Shape], frame: Frame, budget: Budget) -> list[Box]:
    curves = len([shape for shape in shapes if shape.kind == DRAWING])
    if curves < FEWEST_CURVES and len([shape for shape in shapes if shape.kind == FILL]) < FEWEST_BARS:
        return []
    clusters: list[_Cluster] = []
    for shape in shapes:
        budget.tick()
        box = shape.box()
        if area(box) <= BACKGROUND_AREA * frame.width * frame.height and (
            shape.kind != FILL or shape.color != WHITE
        ):
            cluster = _cluster_at(box, clusters)
            cluster.curves += 1 if shape.kind == DRAWING else 0
            cluster.fills += 1 if shape.kind == FILL else 0
    merged: list[_Cluster] = []
    for cluster in clusters:
        for index in range(i64(len(merged)) - 1, max(-1, i64(len(merged)) - 1 - MOST_CLUSTERS), -1):
            if touches(padded(cluster.box, CLUSTER_GAP), merged[index].box):
                other = merged.pop(index)
                cluster.box = union(cluster.box, other.box)
                cluster.curves += other.curves
                cluster.fills += other.fills
        merged.append(cluster)
    boxes = [it.box for it in merged if it.curves >= FEWEST_CURVES or it.fills >= FEWEST_BARS]
    return [box for box in boxes if _shorter_side(box) >= SMALLEST_DRAWING]


def _cluster_at(box: Box, clusters: list[_Cluster]) -> _Cluster:
    near = padded(box, CLUSTER_GAP)
    count: i64 = len(clusters)
    for index in range(count - 1, max(-1, count - 1 - MOST_CLUSTERS), -1):
        cluster = clusters[index]
        if touches(cluster.box, near):
            cluster.box = union(cluster.box, box)
            return cluster
    clusters.append(_Cluster(box))
    return clusters[-1]


def _shorter_side(box: Box) -> float:
    return min(box[2] - box[0], box[3] - box[1])


def _description(tag: Tag | None, described: set[Tag], budget: Budget) -> str:
    """The figure's alternative text, but only for the first of the pieces that it is drawn in."""
    element = figure_element(tag)
    if element is None or element in described:
        return ""
    described.add(element)
    budget.charge_text(len(element.alt))  # every page of a file may name one element
    return alt_text(element)


def add_figures(
    stacks: list[Region],
    tables: list[Region],
    body_size: float,
    frame: Frame,
    selection: Selection,
    budget: Budget,
) -> list[Region]:
    """All the regions of a frame: the tables, the figures with their labels, and the other stacks."""
    described: set[Tag] = set()
    proposals: list[tuple[Box, Inline, Tag | None]] = []
    for box in _drawings(frame.shapes, frame, budget):
        proposals.append((box, Inline("", IMAGE), None))
    for picture in frame.page.pictures:
        budget.tick()
        style = IMAGE | EXTRACTED if picture.name else IMAGE
        image = Inline(_description(picture.tag, described, budget), style, "", picture.name)
        proposals.append((frame.from_page(picture.box()), image, picture.tag))
    if not proposals:
        return stacks + tables
    by_top = SortedIndex(stacks, vec[float]([stack.top for stack in stacks]))
    floats = list(tables)
    boxes = [frame.mirror(candidate.box) for candidate in selection.accepted if candidate.kind == "box"]
    cover = sum([area(it.box()) for it in frame.page.pictures])
    is_tiled = (
        len(frame.page.pictures) >= FEWEST_BACKGROUND_TILES
        and cover > TILED_AREA * frame.width * frame.height
    )
    examined: i64 = 0
    for box, image, tag in proposals:
        budget.tick()
        figure = Region(frame.mirror(box), [], Block(FIGURE, [image], locations=[frame.location(box)]))
        figure.tag = tag
        if _shorter_side(box) >= SMALLEST_PICTURE and examined < MOST_FIGURES:
            examined += 1
            budget.check()
            near = by_top.between(figure.top - AXIS_LABEL_REACH, figure.bottom + AXIS_LABEL_REACH)
            score = _score(figure.box(), near, floats, boxes, frame)
            score.reject_if(is_tiled and len(stacks) > 0, "a tile of the page's background")
            if selection.offer(Candidate("figure", box, [], score)):
                _take_labels(figure, near, body_size, frame.height)
                score.doubt_from(len(figure.lines), MOST_LABELS, "many labels")
                if figure.lines and not image.text:
                    image.text = _description(figure.lines[0].main.tag, described, budget)
                floats.append(figure)
                continue
        if image.text or image.source:  # it is still written, but shrinks to a point so that it parts no text
            figure.right, figure.bottom = figure.left, figure.top
            floats.append(figure)
    return [stack for stack in stacks if stack.lines] + floats


def _score(box: Box, stacks: list[Region], floats: list[Region], boxes: list[Box], frame: Frame) -> Score:
    score = Score()
    for other in floats[:MOST_FIGURES]:
        if 2 * shared_area(box, other.box()) > min(area(box), area(other.box())):
            score.reject_if(True, "it lies on a table or another figure")
            return score
    lines = [line for stack in stacks if _holds(box, stack, EDGE_SLACK) for line in stack.lines]
    if boxes:
        score.at_most(_boxed_share(box, lines, boxes), MOST_BOXED, "boxes of text")
    across = [
        it for it in stacks if it.left < box[0] - AXIS_LABEL_REACH or it.right > box[2] + AXIS_LABEL_REACH
    ]
    crossing = [
        it
        for stack in across
        for it in stack.lines
        if it.words >= PROSE_WORDS and holds(box, it.centre(), it.middle())
    ]
    score.at_most(len(crossing), MOST_SENTENCE_LINES - 1, "text runs across it")
    is_page_sized = area(box) > BACKGROUND_AREA * frame.width * frame.height
    score.reject_if(is_page_sized and len(lines) > 0, "the page's background")
    score.at_most(
        len([line for line in lines if line.words >= FIGURE_PROSE_WORDS]),
        MOST_SENTENCE_LINES,
        "prose lies on it",
    )
    score.at_most(
        sum([line.width() * line.size for line in lines]) / area(box), TEXT_COVER, "prose lies on it"
    )
    return score


def _boxed_share(box: Box, lines: list[Line], boxes: list[Box]) -> float:
    """The share of the words that are in cards. The nodes of a diagram have one line each, and much space between."""
    if not any(line.box_number for line in lines):
        return 0.0
    are_packed = sum([shared_area(box, other) for other in boxes]) > MOST_BOXED * area(box)
    worded = Counter([line.box_number for line in lines if count_letters(line.text) > 0])
    boxed = [
        line.words for line in lines if line.box_number > 0 and (are_packed or worded[line.box_number] > 1)
    ]
    return share(sum(boxed), sum([line.words for line in lines]))


def _holds(box: Box, stack: Region, reach: float) -> bool:
    """Whether the stack is within `reach` of the box. It may end further out at the sides and below, as labels do."""
    left, top, right, bottom = box
    is_near = stack.right >= left - reach and stack.left <= right + reach
    sideways = SIDEWAYS_REACH * reach
    outer = (left - sideways, top - reach, right + sideways, bottom + 2.0 * reach)
    return is_near and contains(outer, stack.box())


def _take_labels(figure: Region, stacks: list[Region], body_size: float, height: float) -> None:
    """Move to the figure the lines of the stacks within it, and of the short ones around it."""
    for stack in stacks:
        if not stack.lines or is_caption_start(stack.lines[0].text) or list_item(stack.lines[0].main.tag):
            continue
        if stack.size > LARGEST_LABEL * body_size and count_letters(stack.lines[0].text) > SHORTEST_WORD:
            continue
        if stack.bottom < PAGE_MARGIN * height or stack.top > (1.0 - PAGE_MARGIN) * height:
            if not contains(figure.box(), stack.box()) or is_page_number(stack.lines[0].text, 0):
                continue
        is_tick = _holds(figure.box(), stack, AXIS_LABEL_REACH) and _are_ticks(stack, figure, body_size)
        if is_tick or _holds(figure.box(), stack, EDGE_SLACK):
            figure.lines.extend(stack.lines)
            stack.lines = []


def _are_ticks(stack: Region, figure: Region, body_size: float) -> bool:
    """Whether a stack beside or below a figure is as short and small as the labels of an axis or a legend."""
    for line in stack.lines:
        is_title = count_letters(line.text) > 0 and (
            line.bottom < figure.top or section_depth(line.text) > 0 or line.style & BOLD != 0
        )
        if line.words > TICK_WORDS or line.is_closed or is_title:
            return False
    return stack.size <= LARGEST_TICK * body_size
