"""Decides which of a page's runs a reader cannot see. In doubt, a run is visible.

The typesetter has already marked what it can tell from the graphics state. This weighs the rest of the page:
what lies under and over a run, and whether unseen text is the searchable layer of a scan.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.geometry import Box
from unpress.model.page import DRAWING, FIELD, RECOGNIZED, Page, Run, Shape, to_page
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.colors import WHITE, look_alike
from unpress.pdf.content.covering import hide_covered
from unpress.pdf.content.plane import area, contains, grown, touches
from unpress.pdf.content.setting import BACKGROUND_COLOR, COVERED, INVISIBLE, TINY, TRANSPARENT

MARGIN: Final = 0.25  # em; how much of a run's nominal box its ink may leave empty
LEAST_SCAN_SHARE: Final = 0.25  # of the page, under pictures
WAYS_OF_TEXT_LAYERS: Final = (INVISIBLE, TRANSPARENT, BACKGROUND_COLOR, COVERED)
SHAPES_PER_NODE: Final = 8
LONGEST_SYMBOL: Final = 2
COMPARISONS_PER_THING: Final = (
    1024  # which keeps the time linear; only thousands of runs on thousands of shapes need more
)


def judge_visibility(canvas: Canvas) -> bool:
    """Set `hidden` on every run that is, and reduce each run's colour to plain RGB. False if surely none is hidden."""
    page = canvas.page
    grounds = _Grounds(canvas)
    canvas.comparisons_left = COMPARISONS_PER_THING * canvas.order
    hide_covered(canvas, grounds.opaque)
    has_hidden = False
    for run in page.runs:
        if not run.hidden and run.color <= WHITE and not run.flags & FIELD and grounds.swallow(run):
            run.hidden = BACKGROUND_COLOR
        if run.hidden:
            has_hidden = True
        run.color &= WHITE
    if has_hidden:
        _pardon(canvas)
    if canvas.comparisons_left < 0:
        canvas.faults["hidden_text"] = "the page is too intricate to check all of it; hidden text may remain"
    return has_hidden


def _pardon(canvas: Canvas) -> None:
    page = canvas.page
    visible = _length([run for run in page.runs if not run.hidden])
    tiny = [run for run in page.runs if run.hidden == TINY]
    if visible == 0:  # a drawing or a poster at a small scale, which its reader zooms into
        for run in tiny:
            run.hidden = ""
    unpainted = [run for run in page.runs if run.hidden in WAYS_OF_TEXT_LAYERS]
    pictures = [(picture.left, picture.top, picture.right, picture.bottom) for picture in page.pictures]
    is_scan = sum([area(box) for box in pictures]) >= LEAST_SCAN_SHARE * page.width * page.height
    if visible == 0:  # the text may have been turned into outlines
        pictures += [_box(shape) for shape in page.shapes if shape.kind == DRAWING]
    layer = [run for run in unpainted if _lies_on(_ink(run, page), pictures, canvas)]
    if _length(layer) > (visible // 2 if is_scan else 2 * visible):
        for run in layer:
            run.hidden = ""
            run.flags |= RECOGNIZED


def _length(runs: list[Run]) -> int:
    return sum([len(run.text) for run in runs])


def _lies_on(box: Box, pictures: list[Box], canvas: Canvas) -> bool:
    for picture in pictures:
        if not canvas.may_compare() or touches(box, picture):
            return True
    return False


def _box(shape: Shape) -> Box:
    return (shape.left, shape.top, shape.right, shape.bottom)


def _ink(run: Run, page: Page) -> Box:
    margin = MARGIN * run.size
    box = grown(
        (run.left, run.top, run.right, run.bottom), -min(margin, 0.4 * (run.right - run.left)), -margin
    )
    return to_page(box, run.turn, page.width, page.height)


@final
class _Grounds:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.opaque = [shape for shape in canvas.grounds if shape.opaque and shape.bottom - shape.top > 1.0]
        self.matching: dict[int, list[Shape]] = {}
        self.last_color: i64 = -1
        self.last_matching: list[Shape] = []

    def swallow(self, run: Run) -> bool:
        """Whether all that shows behind the run has the run's colour."""
        is_white = look_alike(run.color, WHITE)
        if not is_white and not self._matching(run.color):
            return False
        box = _ink(run, self.canvas.page)
        if not is_white and not self._is_within_match(run, box):
            return False
        grounds = self.canvas.grounds
        index: i64 = len(grounds)
        while index:
            if not self.canvas.may_compare():
                return False
            index -= 1
            ground = grounds[index]
            if ground.order < run.order and touches(_box(ground), box):
                if not look_alike(ground.color, run.color):
                    return False
                if ground.opaque and contains(_box(ground), box):
                    return not self._is_on_symbol(run, box)
        return is_white and not self._is_on_symbol(run, box)

    def _matching(self, color: i64) -> list[Shape]:
        if color != self.last_color:
            matching = self.matching.get(color)
            if matching is None:
                self.canvas.budget.check()
                self.canvas.comparisons_left -= len(self.opaque)
                shapes = self.opaque if self.canvas.comparisons_left >= 0 else []
                matching = self.matching[color] = [
                    shape for shape in shapes if look_alike(shape.color, color)
                ]
                self.canvas.weigh(1 + len(matching) // SHAPES_PER_NODE)
            self.last_color, self.last_matching = color, matching
        return self.last_matching

    def _is_within_match(self, run: Run, box: Box) -> bool:
        for shape in self._matching(run.color):
            if not self.canvas.may_compare():
                return False
            if shape.order < run.order and contains(_box(shape), box):
                return True
        return False

    def _is_on_symbol(self, run: Run, box: Box) -> bool:
        """Such as a white figure on a black disc from a font."""
        if len(run.text) > LONGEST_SYMBOL:
            return False
        page = self.canvas.page
        for other in page.runs:
            if not self.canvas.may_compare() or (
                other.order < run.order
                and not look_alike(other.color, run.color)
                and touches(_ink(other, page), box)
            ):
                return True
        return False
