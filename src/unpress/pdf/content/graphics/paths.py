"""Turns paths (8.5) into rules, shaded areas and the bounds of drawings, and into the clip."""

import math
from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import area, contains, grown, intersection, is_void, nowhere, union
from unpress.model.geometry import Box
from unpress.model.page import DRAWING, FILL, LINE
from unpress.pdf.content import operators as op
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.plane import Boxes, Matrix, bounds, is_axis_aligned
from unpress.pdf.content.scanner import Scanner
from unpress.pdf.content.state import GraphicsState

# In points
THICKEST_RULE: Final = 3.0
MOST_DRIFT: Final = 0.25  # across a side that counts as horizontal or vertical
SHORTEST_SIDE_OF_CURVE: Final = 10.0  # such as a rounded frame's; shorter ones are part of the drawing
LEAST_RECTANGULAR: Final = 0.98  # the share of its bounds that a rectangle's outline encloses
LEAST_ROUNDED_BOX: Final = 0.95  # the same, with rounded corners; the control points of an ellipse give 0.9
MOST_COMPARED_RECTANGLES: Final = 64  # in one path; more are a pattern or a barcode, and cover nothing
BOXES_PER_CHARGE: Final = 1 << 12  # a node each


@final
class Path:
    """The current path, on the page. Each finished subpath is a rectangle or a part of `drawing`."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas: Final = canvas
        self.sides: Final = Boxes()  # the horizontal and vertical segments
        self.rectangles: Final = Boxes()
        self.slivers: Final = Boxes()  # other subpaths that are as thin as a rule, such as a mitred border
        self.drawing: Box = nowhere()  # bounds the remaining subpaths
        self.curves: Box = nowhere()  # bounds the subpaths that have curves or slants
        self.bare_rectangles: i64 = 0  # how many of the last rectangles are not yet in `sides`
        self.drawing_subpaths: i64 = 0
        self.is_rounded_box = False  # whether the last subpath in `drawing` is one
        self.is_clip = False
        self.start_x = 0.0
        self.start_y = 0.0
        self.x = 0.0
        self.y = 0.0
        self.box: Box = nowhere()  # the rest is about the open subpath
        self.segments: i64 = 0
        self.first_side: i64 = 0
        self.is_straight = True
        self.double_area = 0.0

    def apply(self, operator: i64, scanner: Scanner, state: GraphicsState) -> bool:
        """Do an operator that builds, paints or clips to a path. False if it is of another kind."""
        if operator == op.LINE_TO:
            if scanner.count >= 2:
                self._line(scanner.last(2), scanner.last(1), state.matrix)
        elif operator == op.MOVE:
            if scanner.count >= 2:
                self._move(scanner.last(2), scanner.last(1), state.matrix)
        elif operator == op.CURVE or operator == op.CURVE_FROM_START or operator == op.CURVE_TO_END:
            back = min(scanner.count & ~1, 6)
            while back:
                self._curve_point(scanner.last(back), scanner.last(back - 1), state.matrix)
                back -= 2
        elif operator == op.RECTANGLE:
            if scanner.count >= 4:
                self._rectangle(
                    scanner.last(4), scanner.last(3), scanner.last(2), scanner.last(1), state.matrix
                )
        elif operator == op.CLOSE:
            self._close()
        elif operator == op.CLIP or operator == op.CLIP_ODD:
            self.is_clip = True
        elif operator == op.FILL or operator == op.FILL_ODD or operator == op.OLD_FILL:
            self.paint(state, True, False)
        elif operator == op.STROKE or operator == op.END_PATH:
            self.paint(state, False, operator == op.STROKE)
        elif operator == op.FILL_STROKE or operator == op.FILL_ODD_STROKE:
            self.paint(state, True, True)
        elif (
            operator == op.CLOSE_STROKE
            or operator == op.CLOSE_FILL_STROKE
            or operator == op.CLOSE_FILL_ODD_STROKE
        ):
            self._close()
            self.paint(state, operator != op.CLOSE_STROKE, True)
        else:
            return False
        return True

    def paint(self, state: GraphicsState, fill: bool, stroke: bool) -> None:
        """Paint the path, clip to it if that was asked for, and begin a new one."""
        self._end_subpath()
        if fill and state.fill_shows():
            self._fill(state)
        if stroke and state.stroke_shows():
            self._stroke(state)
        if self.is_clip:
            self._clip(state)
        self.sides.count = self.rectangles.count = self.slivers.count = 0
        self.first_side = self.bare_rectangles = self.drawing_subpaths = 0
        self.drawing = self.curves = nowhere()
        self.is_clip = False

    def extent(self) -> Box:
        """End the open subpath, and return the box around the whole path. It is void if the path is empty."""
        self._end_subpath()
        box = self.drawing
        for index in range(self.rectangles.count):
            box = union(box, self.rectangles.get(index))
        for index in range(self.slivers.count):
            box = union(box, self.slivers.get(index))
        return box

    def _move(self, x: float, y: float, matrix: Matrix) -> None:
        self._end_subpath()
        self.start_x = self.x = x * matrix[0] + y * matrix[2] + matrix[4]
        self.start_y = self.y = x * matrix[1] + y * matrix[3] + matrix[5]

    def _line(self, x: float, y: float, matrix: Matrix) -> None:
        self._line_to(x * matrix[0] + y * matrix[2] + matrix[4], x * matrix[1] + y * matrix[3] + matrix[5])

    def _curve_point(self, x: float, y: float, matrix: Matrix) -> None:
        """A curve lies within the bounds of its control points."""
        self._note_sides()
        self.is_straight = False
        self._reach(x * matrix[0] + y * matrix[2] + matrix[4], x * matrix[1] + y * matrix[3] + matrix[5])

    def _close(self) -> None:
        if self.segments:
            if self.x != self.start_x or self.y != self.start_y:
                self._line_to(self.start_x, self.start_y)
            self._end_subpath()

    def _rectangle(self, x: float, y: float, width: float, height: float, matrix: Matrix) -> None:
        self._move(x, y, matrix)
        if is_axis_aligned(matrix):
            self._add(self.rectangles, bounds((x, y, x + width, y + height), matrix))
            self.bare_rectangles += 1
        else:
            self._line(x + width, y, matrix)
            self._line(x + width, y + height, matrix)
            self._line(x, y + height, matrix)
            self._close()

    def _line_to(self, x: float, y: float) -> None:
        self._note_sides()
        if abs(x - self.x) <= MOST_DRIFT or abs(y - self.y) <= MOST_DRIFT:
            self._add(self.sides, (min(x, self.x), min(y, self.y), max(x, self.x), max(y, self.y)))
        else:
            self.is_straight = False
        self._reach(x, y)

    def _note_sides(self) -> None:
        while self.bare_rectangles:
            left, top, right, bottom = self.rectangles.get(self.rectangles.count - self.bare_rectangles)
            self._add(self.sides, (left, top, right, top))
            self._add(self.sides, (right, top, right, bottom))
            self._add(self.sides, (left, bottom, right, bottom))
            self._add(self.sides, (left, top, left, bottom))
            self.first_side = self.sides.count
            self.bare_rectangles -= 1

    def _add(self, boxes: Boxes, box: Box) -> None:
        boxes.add(box)
        if boxes.count % BOXES_PER_CHARGE == 0:
            self.canvas.weigh(BOXES_PER_CHARGE)

    def _reach(self, x: float, y: float) -> None:
        if self.segments == 0:
            self.box = (self.x, self.y, self.x, self.y)
        self.box = union(self.box, (x, y, x, y))
        start_x, start_y = self.start_x, self.start_y
        self.double_area += (self.x - start_x) * (y - start_y) - (x - start_x) * (self.y - start_y)
        self.segments += 1
        self.x = x
        self.y = y

    def _end_subpath(self) -> None:
        if self.segments == 0:
            return
        box = self.box
        if self.is_straight and abs(self.double_area) >= 2.0 * LEAST_RECTANGULAR * area(box):
            self._add(self.rectangles, box)
        elif is_thin(box) and _length(box) >= SHORTEST_SIDE_OF_CURVE:
            self._add(self.slivers, box)
        else:
            self.drawing = union(self.drawing, box)
            self.drawing_subpaths += 1
            self.is_rounded_box = abs(self.double_area) >= 2.0 * LEAST_ROUNDED_BOX * area(box)
        if not self.is_straight:
            self.curves = union(self.curves, box)
            self._drop_short_sides()
        self.segments = 0
        self.first_side = self.sides.count
        self.is_straight = True
        self.double_area = 0.0

    def _drop_short_sides(self) -> None:
        kept = self.first_side
        for index in range(self.first_side, self.sides.count):
            side = self.sides.get(index)
            if _length(side) >= SHORTEST_SIDE_OF_CURVE:
                self.sides.put(kept, side)
                kept += 1
        self.sides.count = kept

    def _fill(self, state: GraphicsState) -> None:
        canvas, clip, color = self.canvas, state.clip, state.fill_color
        count = self.rectangles.count
        if count == 2 and self._fill_frame(state, self.rectangles.get(0), self.rectangles.get(1)):
            count = 0
        opaque = state.paints_opaque(state.fill_alpha) and is_void(self.drawing) and self._are_apart(count)
        for index in range(count):
            box = intersection(self.rectangles.get(index), clip)
            canvas.add_shape(LINE if is_thin(box) else FILL, box, clip, color, opaque)
        for index in range(self.slivers.count):
            canvas.add_shape(LINE, self.slivers.get(index), clip, color, False)
        is_box = self.drawing_subpaths == 1 and self.is_rounded_box and self.rectangles.count == 0
        canvas.add_shape(DRAWING, self.drawing, clip, color, is_box and state.paints_opaque(state.fill_alpha))

    def _are_apart(self, count: i64) -> bool:
        """Whether none of the rectangles can cut a hole in another."""
        if count > MOST_COMPARED_RECTANGLES:
            return False
        for first in range(1, count):
            for second in range(first):
                if area(intersection(self.rectangles.get(first), self.rectangles.get(second))) > 0.0:
                    return False
        return True

    def _fill_frame(self, state: GraphicsState, first: Box, second: Box) -> bool:
        """A rectangle with a slightly smaller one cut out of it is four rules."""
        outer, inner = union(first, second), intersection(first, second)
        if is_thin(inner) or area(inner) == area(outer):
            return False
        if not contains(grown(inner, THICKEST_RULE, THICKEST_RULE), outer):
            return False
        left, top, right, bottom = outer
        self.canvas.add_shape(LINE, (left, top, right, inner[1]), state.clip, state.fill_color, False)
        self.canvas.add_shape(LINE, (inner[2], top, right, bottom), state.clip, state.fill_color, False)
        self.canvas.add_shape(LINE, (left, inner[3], right, bottom), state.clip, state.fill_color, False)
        self.canvas.add_shape(LINE, (left, top, inner[0], bottom), state.clip, state.fill_color, False)
        return True

    def _stroke(self, state: GraphicsState) -> None:
        self._note_sides()
        matrix = state.matrix
        half = 0.5 * abs(state.line_width) * math.sqrt(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))
        opaque = state.paints_opaque(state.stroke_alpha)
        for index in range(self.sides.count):
            side = self.sides.get(index)
            if _length(side) > 0.0:
                is_horizontal = side[2] - side[0] >= side[3] - side[1]
                box = grown(side, 0.0, half) if is_horizontal else grown(side, half, 0.0)
                kind = LINE if half <= THICKEST_RULE or is_thin(box) else FILL
                self.canvas.add_shape(kind, box, state.clip, state.stroke_color, kind == FILL and opaque)
        if not is_void(self.curves):
            outline = grown(self.curves, half, half)
            self.canvas.add_shape(DRAWING, outline, state.clip, state.stroke_color, False, True)

    def _clip(self, state: GraphicsState) -> None:
        if self.rectangles.count != 1 or self.slivers.count or not is_void(self.drawing):
            state.clip_is_exact = False
        box = self.extent()
        if not is_void(box):  # viewers disagree on what an empty path clips
            state.clip = intersection(state.clip, box)


def is_thin(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= THICKEST_RULE


def _length(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])
