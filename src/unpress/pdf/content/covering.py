"""Text that an opaque rectangle is later painted over, as in a correction or a careless redaction."""

from typing import Final

from mypy_extensions import i64

from unpress.model.geometry import Box, union
from unpress.model.page import Page, Run, Shape, to_page
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.plane import Boxes, contains, nowhere, touches
from unpress.pdf.content.setting import COVERED

BLOCK: Final = 16  # runs that are first tested by their common bounds
MARGIN: Final = 0.1  # em


def hide_covered(canvas: Canvas, covers: list[Shape]) -> None:
    """Both the runs and the `covers` are in paint order."""
    page = canvas.page
    runs = page.runs
    if not runs or not covers or covers[-1].order < runs[0].order:
        return
    boxes, blocks = Boxes(len(runs)), Boxes()
    for start in range(0, len(runs), BLOCK):
        bounds = nowhere()
        for index in range(start, min(start + BLOCK, len(runs))):
            run_box = _box(runs[index], page)
            boxes.add(run_box)
            bounds = union(bounds, run_box)
        blocks.add(bounds)
    for cover in covers:
        box = (cover.left, cover.top, cover.right, cover.bottom)
        block: i64 = 0
        while block < blocks.count and runs[block * BLOCK].order < cover.order and canvas.may_compare():
            if touches(blocks.get(block), box):
                for at in range(block * BLOCK, min((block + 1) * BLOCK, boxes.count)):
                    if contains(box, boxes.get(at)) and runs[at].order < cover.order and not runs[at].hidden:
                        runs[at].hidden = COVERED
            block += 1


def _box(run: Run, page: Page) -> Box:
    margin = MARGIN * run.size
    inset = min(margin, 0.25 * (run.right - run.left))
    box = (run.left + inset, run.top + margin, run.right - inset, run.bottom - margin)
    return to_page(box, run.turn, page.width, page.height)
