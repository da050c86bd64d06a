"""Finds the ruled lines in a straight scan. Layout needs them for tables, and OCR reads better without them."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import Final

from PIL import ImageChops, ImageOps
from PIL.Image import Image, Transpose

PixelBox = tuple[int, int, int, int]

# In pixels, at about 300 dpi.
SHORTEST_HORIZONTAL: Final = 110
SHORTEST_VERTICAL: Final = 36  # between two horizontal rules; the stem of a large letter is as long
SHORTEST_LONE_VERTICAL: Final = 220
THICKEST: Final = 16
TOUCH: Final = 8
CLEARANCE: Final = 3
MOST_INK_BESIDE: Final = 0.35  # letters whose serifs touch, and the grain of a picture, have more
MOST_INK_IN_FAINT: Final = 0.9  # of its length
LEAST_DARKER: Final = 0.6  # of its length
LEAST_DEPTH: Final = 7  # grey levels below both of its sides
DOUBLE_RULE: Final = 0.9  # a row beside a rule is a second rule if this share of it is ink
MOST_STROKES: Final = 20_000
MOST_RULES: Final = 1000  # each way; more is a pattern


def find_rules(image: Image, ink: Image, faint_ink: Image) -> list[PixelBox]:
    """`faint_ink` has a lower threshold, which shows pale gridlines but also the grain of a poor scan."""
    horizontal = _strokes_in(image, ink, faint_ink, SHORTEST_HORIZONTAL)
    image, ink, faint_ink = (each.transpose(Transpose.TRANSPOSE) for each in (image, ink, faint_ink))
    turned = _strokes_in(image, ink, faint_ink, SHORTEST_VERTICAL)
    vertical = [(top, left, bottom, right) for left, top, right, bottom in turned]
    if len(horizontal) > MOST_RULES:
        return []
    return horizontal + [rule for rule in vertical if _is_vertical_rule(rule, horizontal)][:MOST_RULES]


def erase_rules(image: Image, background: Image, rules: list[PixelBox]) -> Image:
    cleaned = image.copy()
    for left, top, right, bottom in rules:
        box = (max(0, left - 1), max(0, top - 1), min(image.width, right + 1), min(image.height, bottom + 1))
        cleaned.paste(background.crop(box), box)
    return cleaned


def stretches_in(mask: Image, shortest: int) -> Iterator[tuple[int, int, int]]:
    """The row, left and right of each long horizontal stretch that a mask covers, from the top down."""
    padded = ImageOps.expand(mask, (0, 0, 1, 0))  # so that no stretch runs on into the next row
    for stretch in re.finditer(b"\xff" * shortest + b"+", padded.tobytes()):
        row, left = divmod(stretch.start(), padded.width)
        yield row, left, left + len(stretch[0])


def _strokes_in(image: Image, ink: Image, faint_ink: Image, shortest: int) -> list[PixelBox]:
    """The horizontal strokes of the ink, and the faint ones that have little ink in them."""
    faint = _joined(_horizontal_strokes(faint_ink, shortest), faint_ink, shortest)
    pale = [box for box in faint if _inked_length(box, ink) < MOST_INK_IN_FAINT * (box[2] - box[0])]
    pale = [box for box in pale if _is_darker_than_sides(box, image)]
    return [box for box in _horizontal_strokes(ink, shortest) + pale if _stands_clear(box, ink)]


def _joined(strokes: list[PixelBox], ink: Image, widest_gap: int) -> list[PixelBox]:
    """A pale rule breaks up where letters touch it. Its pieces are joined if ink lies along most of the gap."""
    joined: list[PixelBox] = []
    for stroke in sorted(strokes, key=lambda box: (box[1], box[0])):
        left, top, right, bottom = joined[-1] if joined else stroke
        gap, between = stroke[0] - right, (right, top, stroke[0], bottom)
        if top == stroke[1] and 0 < gap < widest_gap and _inked_length(between, ink) + 2 * TOUCH >= gap / 2:
            joined[-1] = (left, top, stroke[2], max(bottom, stroke[3]))
        else:
            joined.append(stroke)
    return joined


def _horizontal_strokes(ink: Image, shortest: int) -> list[PixelBox]:
    """Long stretches of ink, joined from row to row, that are thin."""
    strokes: list[list[int]] = []
    # The strokes of the row before, by each `shortest` pixels that they touch
    above: dict[int, list[int]] = {}
    current: dict[int, list[int]] = {}
    current_row = -1
    for row, left, right in stretches_in(ink, shortest):
        if row != current_row:
            above, current, current_row = current if row == current_row + 1 else {}, {}, row
        places = range(left // shortest, (right - 1) // shortest + 1)
        stroke = next((above[place] for place in places if place in above), None)
        if stroke is None:
            stroke = [left, row, right, row]
            strokes.append(stroke)
            if len(strokes) > MOST_STROKES:
                return []
        stroke[:] = min(stroke[0], left), stroke[1], max(stroke[2], right), row + 1
        current.update(dict.fromkeys(places, stroke))
    return [(left, top, right, bottom) for left, top, right, bottom in strokes if bottom - top <= THICKEST]


def _inked_length(box: PixelBox, ink: Image) -> int:
    return sum(ink.crop(box).getprojection()[0])


def _rows_beside(box: PixelBox, image: Image) -> list[Image]:
    """One row a little above the box, and one a little below."""
    left, top, right, bottom = box
    return [image.crop((left, row, right, row + 1)) for row in (top - CLEARANCE, bottom + CLEARANCE - 1)]


def _stands_clear(box: PixelBox, ink: Image) -> bool:
    shares = [row.histogram()[255] / row.width for row in _rows_beside(box, ink)]
    return not any(MOST_INK_BESIDE < share < DOUBLE_RULE for share in shares)


def _is_darker_than_sides(box: PixelBox, image: Image) -> bool:
    """Along most of its length. This rules out a strip of a cell's tint between its letters and a white border."""
    left, top, right, bottom = box
    stroke = reduce(ImageChops.darker, (image.crop((left, y, right, y + 1)) for y in range(top, bottom)))
    depths = ImageChops.subtract(ImageChops.darker(*_rows_beside(box, image)), stroke).histogram()
    return sum(depths[LEAST_DEPTH:]) >= LEAST_DARKER * (right - left)


def _is_vertical_rule(rule: PixelBox, horizontal: list[PixelBox]) -> bool:
    left, top, right, bottom = rule
    if bottom - top >= SHORTEST_LONE_VERTICAL:
        return True
    met = [
        other[1]
        for other in horizontal
        if other[1] - TOUCH <= bottom and top <= other[3] + TOUCH
        if other[0] - TOUCH <= right and left <= other[2] + TOUCH
    ]
    return bool(met) and max(met) - min(met) >= SHORTEST_VERTICAL - TOUCH
