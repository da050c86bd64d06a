"""Between a skewed page as it is displayed, where boxes are reported, and the straightened one that is laid out."""

import math
from collections.abc import Callable

from unpress.model.blocks import Block, Cell
from unpress.model.geometry import Box, Location, SourceLine, Span
from unpress.model.page import Page, Run, to_frame


def as_displayed(box: Box, skew: float, page: Page) -> Box:
    """The bounds, on the page as it is displayed, of a box on the straightened page."""
    width, height = page.width, page.height
    cosine, sine = math.cos(math.radians(skew)), math.sin(math.radians(skew))
    corners = [(x - width / 2, y - height / 2) for x in (box[0], box[2]) for y in (box[1], box[3])]
    across = [min(width, max(0.0, width / 2 + x * cosine - y * sine)) for x, y in corners]
    down = [min(height, max(0.0, height / 2 + x * sine + y * cosine)) for x, y in corners]
    return (min(across), min(down), max(across), max(down))


def straighten_run(run: Run, skew: float, page: Page) -> None:
    """Move real text to its place on the straightened page."""
    if not skew:
        return
    box = to_frame(as_displayed(page.place(run), -skew, page), run.turn, page.width, page.height)
    across, down = (box[0] + box[2] - run.left - run.right) / 2, (box[1] + box[3] - run.top - run.bottom) / 2
    run.left, run.right = run.left + across, run.right + across
    run.top, run.baseline, run.bottom = run.top + down, run.baseline + down, run.bottom + down
    for index in range(len(run.edges)):
        run.edges[index] += across


def move_boxes(blocks: list[Block], moved: Callable[[Box], Box]) -> None:
    """Replace every box that the blocks report, down to those of their words."""
    seen: set[object] = set()  # blocks and cells may share their locations and lines
    waiting: list[Block | Cell | Location | SourceLine | Span] = list(blocks)
    while waiting:
        part = waiting.pop()
        if part in seen:
            continue
        seen.add(part)
        if isinstance(part, Block):
            waiting += [*part.children, *part.locations, *(part.lines or ())]
            waiting += part.grid.cells.values() if part.grid is not None else ()
            continue
        if part.bbox is not None:
            part.bbox = moved(part.bbox)
        if isinstance(part, Cell):
            waiting += [*(part.blocks or ()), *(part.lines or ())]
        elif isinstance(part, SourceLine):
            waiting += part.spans
        elif isinstance(part, Span):
            part.words = [(text, moved(box)) for text, box in part.words]
