"""Decides which of a page's words a reader cannot see. In doubt, a word is visible.

The text operators have already marked what the graphics state tells. This looks at the rest of the page:
what lies under and over a word, and whether unseen text is the searchable layer of a scan.
"""

from typing import Final

from mypy_extensions import i64

from unpress.model.boxes import area, touches
from unpress.model.colors import WHITE
from unpress.model.geometry import Box
from unpress.model.page import DRAWING, RECOGNIZED, Page, Run
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.text.text_placement import (
    BACKGROUND_COLOR,
    COVERED,
    INVISIBLE,
    REDACTED,
    TINY,
    TRANSPARENT,
)
from unpress.pdf.content.visibility.background import glyph_box, hide_on_own_color
from unpress.pdf.content.visibility.box_index import BoxIndex, index_of
from unpress.pdf.content.visibility.covering import hide_covered

LEAST_SCAN_SHARE: Final = 0.25  # of the page, under pictures
THINNEST_COVER: Final = 1.0  # points
TEXT_LAYER_REASONS: Final = (INVISIBLE, TRANSPARENT, BACKGROUND_COLOR, COVERED)
# For each thing painted. It keeps the time linear; only thousands of things in one place need more.
COMPARISONS_PER_THING: Final = 1024


def judge_visibility(canvas: Canvas) -> bool:
    """Cut out and mark the hidden words, and reduce each run's colour to RGB. False if surely none is hidden."""
    page = canvas.page
    canvas.comparisons_left = COMPARISONS_PER_THING * canvas.order
    fills = [
        shape
        for shape in canvas.backgrounds
        if shape.opaque and min(shape.bottom - shape.top, shape.right - shape.left) > THINNEST_COVER
    ]
    hide_covered(canvas, fills, COVERED)
    if canvas.opaque_pictures and not _is_scan(page):
        hide_covered(canvas, canvas.opaque_pictures, COVERED)
    hide_on_own_color(canvas, fills)
    has_hidden = False
    for run in page.runs:
        if run.hidden:
            has_hidden = True
        run.color &= WHITE
    if has_hidden:
        scan_order = _restore_text_layer(canvas)
        if scan_order:
            hide_covered(canvas, [fill for fill in fills if fill.order > scan_order], COVERED)
    hide_covered(canvas, canvas.redactions, REDACTED)
    if canvas.comparisons_left < 0:
        canvas.faults["hidden_text"] = "the page is too intricate to check all of it; hidden text may remain"
    return has_hidden or bool(canvas.redactions)


def _restore_text_layer(canvas: Canvas) -> i64:
    """Make visible the unseen text that lies on a scan. Returns the scan's place in the paint order, or 0."""
    page = canvas.page
    visible = _length([run for run in page.runs if not run.hidden])
    if visible == 0:  # a drawing or a poster at a small scale, which its reader zooms into
        for run in page.runs:
            if run.hidden == TINY:
                run.hidden = ""
    pictures = [picture.box() for picture in page.pictures]
    order: i64 = page.pictures[-1].order if page.pictures else 0
    if visible == 0:  # the text may have been turned into outlines
        outlines = [shape for shape in page.shapes if shape.kind == DRAWING]
        pictures += [shape.box() for shape in outlines]
        order = order or (outlines[-1].order if outlines else 0)
    near = index_of(pictures, canvas.box)
    layer = [
        run
        for run in page.runs
        if run.hidden in TEXT_LAYER_REASONS
        and _lies_on(glyph_box(run, run.left, run.right, page), near, canvas)
    ]
    if _length(layer) <= (visible // 2 if _is_scan(page) else 2 * visible):
        return 0
    for run in layer:
        run.hidden = ""
        run.flags |= RECOGNIZED
    return order


def _is_scan(page: Page) -> bool:
    covered = sum([area(it.box()) for it in page.pictures])
    return covered >= LEAST_SCAN_SHARE * page.width * page.height


def _length(runs: list[Run]) -> int:
    return sum([len(run.text) for run in runs])


def _lies_on(box: Box, pictures: BoxIndex, canvas: Canvas) -> bool:
    if canvas.comparisons_left < 0 or not canvas.may_compare(pictures.find(box)):
        return True
    return any(touches(box, pictures.boxes.get(pictures.found[at])) for at in range(pictures.count))
