"""Hides the words that have the colour of what lies behind them."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import contains, touches
from unpress.model.colors import WHITE, look_alike
from unpress.model.geometry import Box
from unpress.model.page import FIELD, Page, Run, Shape
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.text.text_placement import BACKGROUND_COLOR
from unpress.pdf.content.visibility.box_index import FEW, BoxIndex, index_of, index_of_shapes
from unpress.pdf.content.visibility.covering import core_box, covered_interval
from unpress.pdf.content.visibility.partial import Interval, hide_within

SIDE_MARGIN: Final = 0.25  # em; how much of a word's width its glyphs may leave empty at each end
LONGEST_SYMBOL: Final = 2  # characters


def hide_on_own_color(canvas: Canvas, fills: list[Shape]) -> None:
    """`fills` are the page's opaque rectangles."""
    page = canvas.page
    backgrounds = _Backgrounds(canvas, fills)
    parts: dict[int, list[Run]] = {}
    for index, run in enumerate(page.runs):
        if (
            not run.hidden
            and run.color <= WHITE
            and not run.flags & FIELD
            and backgrounds.may_hide(run.color)
        ):
            intervals = backgrounds.hidden_intervals(run)
            if intervals:
                parts[index] = hide_within(run, intervals, BACKGROUND_COLOR)
    if parts:
        page.runs = [part for index, run in enumerate(page.runs) for part in parts.get(index, [run])]


def glyph_box(run: Run, left: float, right: float, page: Page) -> Box:
    margin = min(SIDE_MARGIN * run.size, 0.4 * (right - left))
    return core_box(run, left + margin, right - margin, page)


@final
class _Backgrounds:
    def __init__(self, canvas: Canvas, fills: list[Shape]) -> None:
        self.canvas = canvas
        self.fills = fills
        self.matches: dict[int, bool] = {}
        self.last_color: i64 = -1
        self.last_match = False
        self.shapes: BoxIndex | None = None
        self.runs: BoxIndex | None = None

    def may_hide(self, color: i64) -> bool:
        """Whether the paper or any fill has this colour. It spares most pages the search."""
        if color != self.last_color:
            if color not in self.matches and len(self.matches) < FEW:
                self.matches[color] = look_alike(color, WHITE) or any(
                    look_alike(shape.color, color) for shape in self.fills
                )
            self.last_color, self.last_match = color, self.matches.get(color, True)
        return self.last_match and self.canvas.comparisons_left >= 0

    def hidden_intervals(self, run: Run) -> list[Interval]:
        page = self.canvas.page
        box = glyph_box(run, run.left, run.right, page)
        near = self.shapes = self.shapes or index_of_shapes(self.canvas.backgrounds, self.canvas.box)
        intervals: list[Interval] = []
        if not self.canvas.may_compare(near.find(box)):
            return intervals
        for at in range(near.count):
            if touches(near.boxes.get(near.found[at]), box):
                shape = self.canvas.backgrounds[near.found[at]]
                if shape.opaque and shape.order < run.order and look_alike(shape.color, run.color):
                    left, right = covered_interval(run, shape.box(), page)
                    if left < right:
                        intervals.append((left, right))
        if not intervals and not look_alike(run.color, WHITE):
            return intervals
        if self._hides(run, box, near):
            return [] if self._is_on_symbol(run, box) else [(run.left, run.right)]
        if len(run.edges) > 2:  # a fill of another colour may lie behind only some words
            intervals += [(run.edges[at], run.edges[at + 1]) for at in range(0, len(run.edges), 2)]
        return [each for each in intervals if self._hides(run, glyph_box(run, each[0], each[1], page), near)]

    def _hides(self, run: Run, box: Box, near: BoxIndex) -> bool:
        """Whether all that shows behind the box has the run's colour."""
        if self.canvas.comparisons_left < 0 or not self.canvas.may_compare(near.find(box)):
            return False
        topmost: i64 = -1  # of the shapes that decide it
        is_hidden = look_alike(run.color, WHITE)
        for at in range(near.count):
            index = near.found[at]
            if index > topmost and touches(near.boxes.get(index), box):
                shape = self.canvas.backgrounds[index]
                is_alike = look_alike(shape.color, run.color)
                if shape.order < run.order and (
                    not is_alike or (shape.opaque and contains(shape.box(), box))
                ):
                    topmost, is_hidden = index, is_alike
        return is_hidden

    def _is_on_symbol(self, run: Run, box: Box) -> bool:
        """Whether the run stands on a glyph of another colour, such as a white digit on a black disc."""
        if len(run.text) > LONGEST_SYMBOL:
            return False
        page = self.canvas.page
        near = self.runs = self.runs or index_of(
            [glyph_box(other, other.left, other.right, page) for other in page.runs], self.canvas.box
        )
        if not self.canvas.may_compare(near.find(box)):
            return True
        for at in range(near.count):
            other = page.runs[near.found[at]]
            is_under = other.order < run.order and touches(near.boxes.get(near.found[at]), box)
            if is_under and not look_alike(other.color, run.color):
                return True
        return False
