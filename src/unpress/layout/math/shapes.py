"""The shapes that take part in formulas: bars, and the root signs and arrows that KaTeX draws as paths."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.math.items import ACCENT, PIECE, SIGN, Item
from unpress.model.page import DRAWING, LINE, UPRIGHT, Page, Run, Shape, to_frame

# In points
THICKEST_BAR: Final = 2.5
SHORTEST_FRACTION_BAR: Final = 1.5
SAME_CORNER: Final = 0.5
# In em
NARROWEST_ROOT: Final = 0.5
WIDEST_ROOT: Final = 1.3
WIDEST_ARROW: Final = 0.5
TALLEST_ARROW: Final = 0.25
LOWEST_BRACKET: Final = 1.1
TALLEST_BRACKET: Final = 12.0

ORDER_REACH: Final = 2  # places in paint order from a glyph of a formula


def find_bars(page: Page, turn: i64) -> dict[Shape, Shape]:
    """Each thin horizontal rule in the frame of the text, with the shape that it is on the page."""
    bars: dict[Shape, Shape] = {}
    for shape in page.shapes:
        if shape.kind == LINE:
            box = shape.box()
            left, top, right, bottom = to_frame(box, turn, page.width, page.height)
            if bottom - top < THICKEST_BAR and right - left > max(SHORTEST_FRACTION_BAR, bottom - top):
                bars[shape if turn == UPRIGHT else Shape(LINE, left, top, right, bottom, 0, shape.order)] = (
                    shape
                )
    return bars


def drawn_signs(page: Page, runs: list[Run]) -> list[Item]:
    """Items that stand for no characters. Only pages that use KaTeX's fonts have them."""
    models = [run for run in runs if run.face.name.startswith("KaTeX") and run.turn == UPRIGHT]
    signs: list[Item] = []
    if not models:
        return signs
    model = max(models, key=_size)
    orders = {run.order + step for run in models for step in range(-ORDER_REACH, ORDER_REACH + 1)}
    for index in range(i64(len(page.shapes))):
        shape, before = page.shapes[index], page.shapes[index - 1]
        width, height = (shape.right - shape.left) / model.size, (shape.bottom - shape.top) / model.size
        if shape.order not in orders:
            continue
        # A root sign and its bar are one path, whose straight side is reported first.
        is_barred = abs(before.top - shape.top) + abs(before.right - shape.right) < SAME_CORNER
        if (
            shape.kind == DRAWING
            and is_barred
            and NARROWEST_ROOT < (before.left - shape.left) / model.size < WIDEST_ROOT
        ):
            signs.append(_sign(SIGN, "√", shape, before.left, model))
        elif shape.kind == DRAWING and width < WIDEST_ARROW and 0.5 * TALLEST_ARROW < height < TALLEST_ARROW:
            signs.append(_sign(ACCENT, "\u20d7", shape, shape.right, model))
        elif width < WIDEST_ROOT and LOWEST_BRACKET < height < TALLEST_BRACKET:
            signs.append(_sign(PIECE, "|", shape, shape.right, model))  # which bracket it is cannot be told
    return signs


def _size(run: Run) -> float:
    return run.size


def _sign(kind: i64, text: str, shape: Shape, right: float, model: Run) -> Item:
    item = Item(kind, text, model, shape.left, right)
    item.top, item.bottom, item.bars = shape.top, shape.bottom, [shape]
    item.first = item.last = -1
    item.float_at(0.5 * (shape.top + shape.bottom))
    return item
