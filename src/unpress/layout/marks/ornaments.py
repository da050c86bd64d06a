"""Marks beside a line that belong to it: bullets that are shapes or pictures, and drop capitals."""

from collections import Counter
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import SAME_EDGE, TOUCHING, WIDE_GAP
from unpress.layout.page.lines import Line, is_spaced, measure
from unpress.layout.page.sorting import SortedIndex
from unpress.layout.text.characters import is_upper, last_code
from unpress.layout.text.markers import NO_MARKER, marker_kind
from unpress.model.colors import WHITE
from unpress.model.page import DRAWING, LINE, RIGHT_TO_LEFT, Picture, Shape

LARGEST_BULLET: Final = 11.0  # points
LARGEST_ICON: Final = 36.0  # points; the same for a picture
# In em.
SMALLEST_DOT: Final = 0.18
LARGEST_DOT: Final = 0.5
HIGHEST_DOT: Final = 0.55  # above the baseline, for its middle
BULLET_REACH: Final = 2.2
CAPITAL_SIZE: Final = 1.9

ROUNDNESS: Final = 0.2  # of a dot's width, by which its height may differ
MOST_DOTS_IN_ROW: Final = 8
SHAPES_NEARBY: Final = 2  # shapes before and after, in paint order
MOST_CAPITALS: Final = 12


def mark_drawn_bullets(lines: list[Line], shapes: list[Shape]) -> None:
    """Mark the lines that begin with a small disc or square, as browsers draw a list's bullets.

    A number in a disc gets a full stop, which makes it a list's.
    """
    for line in lines:
        if _has_number_in_badge(line):
            line.runs[0].text += "."
            measure(line)
    dots = [
        shapes[index]
        for index in range(i64(len(shapes)))
        if _is_dot(shapes[index]) and not _is_part_of_drawing(shapes, index)
    ]
    if not dots:
        return
    by_middle = SortedIndex(dots, vec[float]([0.5 * (dot.top + dot.bottom) for dot in dots]))
    for line in lines:
        top, bottom = line.baseline - HIGHEST_DOT * line.size, line.baseline - SAME_EDGE * line.size
        for dot in by_middle.between(top, bottom, MOST_DOTS_IN_ROW):
            gap = dot.left - line.right if line.flags & RIGHT_TO_LEFT else line.left - dot.right
            if TOUCHING * line.size < gap < BULLET_REACH * line.size:
                if SMALLEST_DOT * line.size < dot.right - dot.left < LARGEST_DOT * line.size:
                    line.drawn_bullet = True


def _has_number_in_badge(line: Line) -> bool:
    """Whether a line of dark text begins with a white number, which stands in a disc in place of a full stop."""
    number = line.runs[0]
    if len(line.runs) < 2 or number.color != WHITE or line.main.color == WHITE:
        return False
    return len(number.text) <= 2 and number.text.isdecimal() and is_spaced(number, line.runs[1])


def _is_dot(shape: Shape) -> bool:
    width = shape.right - shape.left
    if not 1.0 < width < LARGEST_BULLET or (shape.kind == LINE and width < 2.0):
        return False
    return abs(shape.bottom - shape.top - width) < ROUNDNESS * width


def _is_part_of_drawing(shapes: list[Shape], index: i64) -> bool:
    """Whether the shapes drawn just before and after it are an arrow's shaft that ends in it, or mostly curves."""
    dot = shapes[index]
    width = dot.right - dot.left
    curves: i64 = 0
    for other in shapes[max(index - SHAPES_NEARBY, 0) : index + SHAPES_NEARBY + 1]:
        ends_in_dot = other.left < dot.left - width and abs(other.right - dot.left - width / 2) < width
        if ends_in_dot and other.top < dot.bottom and other.bottom > dot.top:
            return True
        curves += 1 if other.kind == DRAWING and not _is_dot(other) else 0
    return curves > SHAPES_NEARBY


def mark_picture_bullets(lines: list[Line], pictures: list[Picture]) -> None:
    """Mark the lines that begin with a small picture, if several have the same one."""
    small = [
        it for it in pictures if it.identity and max(it.right - it.left, it.bottom - it.top) < LARGEST_ICON
    ]
    if len(small) < 2:
        return
    by_middle = SortedIndex(small, vec[float]([0.5 * (it.top + it.bottom) for it in small]))
    items: dict[int, list[Line]] = {}
    for line in lines:
        for picture in by_middle.between(line.top, line.baseline, MOST_DOTS_IN_ROW):
            width, height = picture.right - picture.left, picture.bottom - picture.top
            is_before = -TOUCHING * line.size < line.left - picture.right < BULLET_REACH * line.size
            is_round = abs(height - width) < ROUNDNESS * width
            if is_before and is_round and SMALLEST_DOT * line.size < width < line.size:
                items.setdefault(picture.identity, []).append(line)
                break
    uses = Counter([picture.identity for picture in small])
    for identity, marked in items.items():
        is_bullet = len(marked) > 1 and 2 * len(marked) > uses[identity]  # and no tile of a background
        for line in marked if is_bullet else []:
            line.drawn_bullet = marker_kind(line.text) == NO_MARKER


def attach_drop_capitals(lines: list[Line], body_size: float) -> list[Line]:
    """The lines without those that are one large letter, which goes to the first line beside it."""
    capitals = [
        line
        for line in lines
        if line.size > CAPITAL_SIZE * body_size and len(line.text) <= 2 and is_upper(last_code(line.text))
    ]
    if not capitals or len(capitals) > MOST_CAPITALS:
        return lines
    attached = [capital for capital in capitals if _attach(capital, lines)]
    return [line for line in lines if line not in attached]


def _attach(capital: Line, lines: list[Line]) -> bool:
    first: Line | None = None
    for line in lines:
        is_near = -line.size < line.left - capital.right < WIDE_GAP * line.size
        is_level = capital.top < line.baseline < capital.baseline
        if is_near and is_level and CAPITAL_SIZE * line.size < capital.size:
            if first is None or line.baseline < first.baseline:
                first = line
    if first is None:
        return False
    letter = capital.main
    letter.right = first.runs[0].left  # no space, however far the text stands off
    letter.flags = 0
    first.runs.insert(0, letter)
    first.left = capital.left
    measure(first)
    return True
