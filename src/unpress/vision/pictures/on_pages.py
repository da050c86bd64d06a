"""Finds the pictures on a PDF's page that may hold text, from their sizes and from what lies on them."""

import math
from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import area, holds_middle, padded, touches, union
from unpress.model.geometry import Box
from unpress.model.page import OBLIQUE, RECOGNIZED, Page, Picture
from unpress.model.pictures import PagePicture
from unpress.runtime.budget import Budget
from unpress.vision.pictures.sizes import POINTS_PER_PIXEL, may_hold_text
from unpress.vision.triage import FULL_PAGE

SEAM: Final = 1.5  # points between the pieces of a picture that was cut into strips or tiles
HEADER_HEIGHT: Final = 0.18  # of the page, at its top or bottom, where a logo stands
MOST_PICTURES: Final = 64  # on a page; more of this size can only lie on each other
BACKGROUND_TEXT: Final = 100  # characters of real text on a picture
LARGEST_LAYER_GAP: Final = 0.2  # of a scan's height; its text layer has passed over a larger part


@final
class Mosaic:
    """A picture, or the pieces of one."""

    def __init__(self, picture: Picture) -> None:
        self.box: Box = picture.box()
        self.first = picture
        self.pieces: i64 = 1

    def adjoins(self, other: Box) -> bool:
        """Whether the two share a whole side."""
        left, top, right, bottom = self.box
        if abs(left - other[0]) < SEAM and abs(right - other[2]) < SEAM:
            return abs(bottom - other[1]) < SEAM or abs(top - other[3]) < SEAM
        if abs(top - other[1]) < SEAM and abs(bottom - other[3]) < SEAM:
            return abs(right - other[0]) < SEAM or abs(left - other[2]) < SEAM
        return False


def find_pictures(page: Page, budget: Budget) -> list[PagePicture]:
    """Largest first."""
    if not page.pictures:
        return []
    large = [mosaic for mosaic in _mosaics(page.pictures, budget) if _is_large(mosaic)]
    large = sorted(large, key=lambda mosaic: -area(mosaic.box))[:MOST_PICTURES]
    found: list[PagePicture] = []
    for index, mosaic in enumerate(large):
        budget.check()
        smaller = [other.box for other in large[index + 1 :] if _overlap(mosaic.box, other.box)]
        picture = _page_picture(mosaic, smaller, page)
        if picture is not None:
            found.append(picture)
    return found


def _mosaics(pictures: list[Picture], budget: Budget) -> list[Mosaic]:
    """The pieces of a picture are drawn one after another, row by row."""
    mosaics: list[Mosaic] = []
    for picture in pictures:
        budget.tick()
        mosaics.append(Mosaic(picture))
        while len(mosaics) > 1 and mosaics[-2].adjoins(mosaics[-1].box):
            last = mosaics.pop()
            mosaics[-1].box = union(mosaics[-1].box, last.box)
            mosaics[-1].pieces += last.pieces
    return mosaics


def _scale_of(picture: Picture) -> float:
    return math.sqrt(picture.pixels / max(area(picture.unclipped), 1.0))


def _is_large(mosaic: Mosaic) -> bool:
    """Both on the page and in pixels: a few pixels that are stretched are a tint or a gradient."""
    width, height = mosaic.box[2] - mosaic.box[0], mosaic.box[3] - mosaic.box[1]
    scale = POINTS_PER_PIXEL * _scale_of(mosaic.first)
    return may_hold_text(width, height) and may_hold_text(scale * width, scale * height)


def _overlap(first: Box, second: Box) -> bool:
    """By more than a seam."""
    return touches(first, padded(second, -SEAM))


def _page_picture(mosaic: Mosaic, smaller: list[Box], page: Page) -> PagePicture | None:
    """None for a scan that its text layer covers."""
    box = mosaic.box
    text: list[Box] = []
    characters: i64 = 0
    has_layer = False
    for run in page.runs:
        place = page.place(run)
        if not run.flags & OBLIQUE and touches(box, place):
            text.append(place)
            if holds_middle(box, place):
                characters += len(run.text)
                has_layer = has_layer or run.flags & RECOGNIZED != 0
    if has_layer and _largest_gap(box, text) < LARGEST_LAYER_GAP * (box[3] - box[1]):
        return None
    fills_page = area(box) >= FULL_PAGE * page.width * page.height
    is_background = characters >= BACKGROUND_TEXT or (characters > 0 and fills_page)
    is_in_margin = box[3] < HEADER_HEIGHT * page.height or box[1] > (1.0 - HEADER_HEIGHT) * page.height
    is_covered = bool(text or smaller) or _is_painted_over(mosaic, page)
    first, may_repeat = mosaic.first, is_background or is_in_margin or not is_covered
    is_unique = not first.identity or mosaic.pieces > 1 or not may_repeat
    key = f"{page.number} {first.order}" if is_unique else _key_of(first)
    return PagePicture(page.number, box, _scale_of(first), text + smaller, key, is_background, is_in_margin)


def _largest_gap(box: Box, text: list[Box]) -> float:
    """The height of the tallest band of the box that has no text."""
    largest, reached = 0.0, box[1]
    for top, bottom in sorted([(place[1], place[3]) for place in text]):
        largest, reached = max(largest, top - reached), max(reached, bottom)
    return max(largest, box[3] - reached)


def _is_painted_over(mosaic: Mosaic, page: Page) -> bool:
    order = mosaic.first.order
    for shape in page.shapes:
        if shape.order > order and _overlap(shape.box(), mosaic.box):
            return True
    for other in page.pictures:
        if other.order > order and _overlap(other.box(), mosaic.box):
            return True
    return False


def _key_of(picture: Picture) -> str:
    """The image, its size, and the part of it that shows."""
    left, top, right, bottom = picture.unclipped
    cuts = [picture.left - left, picture.top - top, right - picture.right, bottom - picture.bottom]
    lengths = [right - left, bottom - top, *cuts]
    return f"image {picture.identity} " + " ".join([f"{abs(length):.0f}" for length in lengths])
