"""Replaces tick boxes and radio buttons that are drawn as shapes with runs of "☒" or "☐"."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.sorting import SortedIndex, sort_by
from unpress.model.boxes import contains, padded
from unpress.model.colors import WHITE, look_alike
from unpress.model.page import DRAWING, FIELD, LINE, UPRIGHT, Page, Run, Shape, Typeface
from unpress.runtime.budget import Budget

# In points.
SMALLEST_SIDE: Final = 6.0
LARGEST_SIDE: Final = 20.0
# As shares of a box's side.
SQUARENESS: Final = 0.12  # by which width and height may differ
SMALLEST_MARK: Final = 0.3
LARGEST_MARK: Final = 0.88  # a larger shape is the box's own fill or outline
TICK_OVERSHOOT: Final = 0.35  # of a tick, past the outline
# In em of the label.
SMALLEST_TICK_BOX: Final = 0.55
LARGEST_TICK_BOX: Final = 2.0
LABEL_REACH: Final = 2.5

SIDES: Final = 4
MOST_SQUARES: Final = 400  # more are the points of a chart
MOST_IN_ROW: Final = 64  # runs
BROWSER_BLUE: Final = 0x0075FF  # Chromium fills a ticked box with it
TICKS: Final = "xX×✓✔✕✖✗✘√"
SIGNS: Final = Typeface("")


@final
class Square:
    """`shapes` draw it. It is `hollow` if its inside has the colour of paper."""

    def __init__(self, shapes: list[Shape]) -> None:
        self.shapes = shapes
        self.left = min([shape.left for shape in shapes])
        self.top = min([shape.top for shape in shapes])
        self.right = max([shape.right for shape in shapes])
        self.bottom = max([shape.bottom for shape in shapes])
        self.side = self.right - self.left
        self.outlined = len(shapes) == SIDES or shapes[0].is_outline
        self.hollow = self.outlined or look_alike(shapes[0].color, WHITE)
        self.ticked = False
        self.tick: Run | None = None  # a letter that is typed into it
        self.label: Run | None = None
        self.is_near_label = False

    def holds(self, shapes: list[Shape]) -> bool:
        outer = padded((self.left, self.top, self.right, self.bottom), TICK_OVERSHOOT * self.side)
        return all(contains(outer, shape.box()) for shape in shapes)


def read_tick_boxes(runs: list[Run], page: Page, budget: Budget) -> list[Run]:
    """The runs with a sign for each box, beside its label. The boxes' shapes are taken off the page."""
    squares = _squares(page.shapes)
    if not any(square.hollow or square.ticked for square in squares):
        return runs
    upright = [run for run in runs if run.turn == UPRIGHT]
    by_baseline = SortedIndex(upright, vec[float]([run.baseline for run in upright]))
    for square in squares:
        _find_label(square, by_baseline)
    boxes = [square for square in squares if square.label and _is_tick_box(square, squares, budget)]
    if not boxes:
        return runs
    drawn = {shape for box in boxes for shape in box.shapes}
    page.shapes = [shape for shape in page.shapes if shape not in drawn]
    return _with_signs(runs, sort_by(boxes, vec[float]([box.left for box in boxes])))


def _is_square(width: float, height: float) -> bool:
    return SMALLEST_SIDE <= width <= LARGEST_SIDE and abs(width - height) < SQUARENESS * width


def _squares(shapes: list[Shape]) -> list[Square]:
    """A box's fill, outline and mark are drawn one after another."""
    squares: list[Square] = []
    index: i64 = 0
    while index < len(shapes):
        count = _outline_length(shapes, index)
        end = index + max(count, 1)
        if squares and shapes[index - 1] is squares[-1].shapes[-1] and squares[-1].holds(shapes[index:end]):
            _add_shapes(squares[-1], shapes[index:end])
        elif count:
            if len(squares) == MOST_SQUARES:
                return []
            squares.append(Square(shapes[index:end]))
        index = end
    return squares


def _outline_length(shapes: list[Shape], start: i64) -> i64:
    """1 if a square shape stands at `start`, 4 if the sides of a square do, and else 0."""
    first = shapes[start]
    if first.kind != LINE:
        return 1 if _is_square(first.right - first.left, first.bottom - first.top) else 0
    if max(first.right - first.left, first.bottom - first.top) > LARGEST_SIDE or start + SIDES > len(shapes):
        return 0
    left, top, right, bottom = first.left, first.top, first.right, first.bottom
    length = 0.0
    horizontal: i64 = 0
    for index in range(start, start + SIDES):
        side = shapes[index]
        if side.kind != LINE:
            return 0
        left, top = min(left, side.left), min(top, side.top)
        right, bottom = max(right, side.right), max(bottom, side.bottom)
        length += max(side.right - side.left, side.bottom - side.top)
        horizontal += 1 if side.right - side.left > side.bottom - side.top else 0
    is_closed = horizontal == 2 and length > (SIDES - 1) * (right - left)
    return SIDES if is_closed and _is_square(right - left, bottom - top) else 0


def _add_shapes(square: Square, shapes: list[Shape]) -> None:
    shape = shapes[0]
    extent = min(shape.right - shape.left, shape.bottom - shape.top) / square.side
    is_whole = len(shapes) == SIDES or LARGEST_MARK < extent < 1.0 + TICK_OVERSHOOT
    if is_whole and not (square.outlined and shape.kind == DRAWING and len(square.shapes) >= SIDES):
        square.outlined = square.outlined or len(shapes) == SIDES or shape.is_outline
    elif extent > SMALLEST_MARK:
        square.ticked = True
    square.shapes.extend(shapes)


def _find_label(square: Square, by_baseline: SortedIndex[Run]) -> None:
    """Sets the nearest text on its row, where that on the right is preferred. A box with words in it gets none."""
    top, bottom = square.top + SMALLEST_MARK * square.side, square.bottom + TICK_OVERSHOOT * square.side
    before: Run | None = None
    after: Run | None = None
    for run in by_baseline.between(top, bottom, MOST_IN_ROW):
        if run.right > square.left + 1.0 and run.left < square.right - 1.0:
            if run.flags & FIELD or run.text not in TICKS:
                return
            square.tick = run
            square.ticked = True
        elif (
            SMALLEST_TICK_BOX * run.size < square.side < LARGEST_TICK_BOX * run.size and run.text not in TICKS
        ):
            if run.left < square.left and (before is None or run.right > before.right):
                before = run
            elif run.left > square.left and (after is None or run.left < after.left):
                after = run
    if after is not None and after.left - square.right < LABEL_REACH * after.size:
        square.label = after
        square.is_near_label = True
    elif before is not None:
        square.label = before
        square.is_near_label = square.left - before.right < LABEL_REACH * before.size
    else:
        square.label = after


def _is_tick_box(square: Square, squares: list[Square], budget: Budget) -> bool:
    """The squares of its size tell. A chart has filled or unlabelled ones, and the cells for a code's digits touch."""
    is_clear = square.hollow and square.outlined and square.shapes[0].kind != DRAWING
    if square.ticked and any(shape.color == BROWSER_BLUE for shape in square.shapes):
        is_clear = True
    in_line = square.is_near_label
    balance: i64 = 1 if square.ticked or (square.hollow and square.outlined) else -MOST_SQUARES
    for other in squares:
        budget.tick()
        if other is square or abs(other.side - square.side) > SQUARENESS * square.side:
            continue
        across, down = abs(other.left - square.left), abs(other.top - square.top)
        if across < (1.0 + SQUARENESS) * square.side and down < (1.0 - SQUARENESS) * square.side:
            return False
        if not (other.hollow or other.ticked) and other.label is not None:
            return False
        balance += 1 if other.label is not None else -1
        is_clear = is_clear or _is_empty(other) or (_is_empty(square) and other.label is not None)
        in_line = in_line or min(across, down) < 1.0
    return is_clear and in_line and balance > 0


def _is_empty(square: Square) -> bool:
    return square.hollow and square.outlined and not square.ticked


def _with_signs(runs: list[Run], boxes: list[Square]) -> list[Run]:
    signs: dict[Run, list[Run]] = {}
    for box in boxes:
        label = box.label
        assert label is not None
        text = "☒" if box.ticked else "☐"
        edges = vec[float]([box.left, box.right])
        sign = Run(text, edges, label.baseline, label.size, SIGNS)
        sign.order = label.order
        sign.tag = label.tag if box.is_near_label else None
        if box.tick is not None:
            sign.form_path, sign.operator = box.tick.form_path, box.tick.operator
            sign.last_operator, sign.mcid = box.tick.last_operator, box.tick.mcid
        signs.setdefault(label, []).append(sign)
    ticks = {box.tick for box in boxes}
    merged: list[Run] = []
    for run in runs:
        if run in signs:
            merged += [sign for sign in signs[run] if sign.left < run.left]
            merged += [run, *[sign for sign in signs[run] if sign.left >= run.left]]
        elif run not in ticks:
            merged.append(run)
    return merged
