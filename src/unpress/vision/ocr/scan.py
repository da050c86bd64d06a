"""A page's image made ready for OCR: evenly lit, straight, upright and without its rules."""

from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import accumulate
from typing import Final

from PIL import ImageOps
from PIL.Image import Image, Resampling

from unpress.model.boxes import union
from unpress.model.geometry import Box
from unpress.model.page import DOWNWARD, UPRIGHT, to_frame
from unpress.vision.ocr.binarize import (
    background_of,
    dark_on_light,
    evenly_lit,
    ink_of,
    ink_share,
    strokes_of,
)
from unpress.vision.ocr.panels import RIM, find_panels, find_shading, invert_panels
from unpress.vision.ocr.rules import PixelBox, erase_rules, find_rules
from unpress.vision.ocr.skew import find_skew
from unpress.vision.pixels import commonest_tone, sample_of

FULL_SCALE: Final = 300 / 72  # pixels a point
AMPLE_SIDE: Final = 2400  # pixels; a page with fewer is enlarged, as engines misread small letters
ENLARGED_SIDE: Final = 3300
MOST_ENLARGEMENT: Final = 3.0
# The kinds of filled rectangles
PANEL: Final = "panel"  # dark, with light text, which is dark in the scan's image
SHADING: Final = "shading"
BAR: Final = "bar"

FEWEST_BARS: Final = 3
LONGEST_BAR: Final = 0.45  # of the page's width
WIDEST_STEM: Final = 64  # pixels, of a letter in a headline
FAINT_RULE: Final = 14  # grey levels below the paper
NO_INK: Final = 0.00005  # of the page; one short word has more


@dataclass(frozen=True)
class Scan:
    """`image` is the page turned `skew` degrees anticlockwise about its middle, then turned back by `turn`.

    `width` and `height` are the page's as it is displayed, in points, and `scale` is pixels a point.
    """

    image: Image
    rules: list[Box]
    width: float
    height: float
    scale: float
    inked: float
    skew: float
    turn: int = UPRIGHT
    areas: dict[str, list[Box]] = field(default_factory=dict)  # by kind

    def turned(self, turn: int) -> "Scan":
        width, height = self.image.size

        def in_frame(boxes: list[Box]) -> list[Box]:
            return [to_frame(box, turn, float(width), float(height)) for box in boxes]

        areas = {kind: in_frame(boxes) for kind, boxes in self.areas.items()}
        image, rules = turn_back(self.image, turn), in_frame(self.rules)
        return replace(self, image=image, rules=rules, areas=areas, turn=(self.turn + turn) % 4)

    def to_points(self, box: Box, turn: int = UPRIGHT) -> Box:
        """From pixels to points on the straightened page. Both boxes are in the frame of text of this `turn`."""
        across, down = self.image.size[:: -1 if turn & 1 else 1]
        width, height = (self.height, self.width) if (self.turn + turn) & 1 else (self.width, self.height)
        right, lower = (width - across / self.scale) / 2, (height - down / self.scale) / 2
        left, top, far, bottom = (edge / self.scale for edge in box)
        return (left + right, top + lower, far + right, bottom + lower)


def scale_for_ocr(width: float, height: float, native: float) -> float:
    """The pixels a point at which to read a page: the scan's own if that suffices, since resampling blurs."""
    side = max(width, height)
    scale = min(native, max(FULL_SCALE, AMPLE_SIDE / side))
    return scale if scale * side >= AMPLE_SIDE else min(ENLARGED_SIDE / side, MOST_ENLARGEMENT * scale)


def is_blank(image: Image) -> bool:
    return ink_share(ink_of(dark_on_light(image))) < NO_INK


def prepare(
    image: Image, width: float, height: float, sideways: bool | None = None, margin: int = 0
) -> Scan | None:
    """The image made ready for OCR, or None if it is blank. It may still be upside down.

    `sideways` is given where the direction of the lines is known. `margin` is pixels of paper to add around it.
    """
    scale = max(image.size) / max(width, height)
    uneven = dark_on_light(image)
    if margin:
        uneven = ImageOps.expand(uneven, margin, commonest_tone(sample_of(uneven)))
    image = evenly_lit(uneven)
    ink = ink_of(image)
    inked = ink_share(ink)
    if inked < NO_INK:
        return None
    sideways, skew = find_skew(ink, sideways)
    if skew:
        straight = _rotated(uneven, skew)
        image, uneven = straight if image is uneven else _rotated(image, skew), straight
    turn = DOWNWARD if sideways else UPRIGHT
    image, uneven = turn_back(image, turn), turn_back(uneven, turn)
    panels, plain = find_panels(uneven, _lightest_paper(uneven))
    bars = [box for box in plain if max(box[2] - box[0], box[3] - box[1]) < LONGEST_BAR * image.width]
    solid = [box for box in plain if min(box[2] - box[0], box[3] - box[1]) > WIDEST_STEM]
    if panels or solid:  # engines make letters of solid areas
        image = invert_panels(image, uneven, panels, solid)
    background = background_of(image)
    rules = find_rules(image, strokes_of(image, background), strokes_of(image, background, FAINT_RULE))
    image = erase_rules(image, background, rules)
    shading = find_shading(image, _lightest_paper(image))
    areas = {PANEL: _as_boxes(panels), SHADING: _as_boxes(shading), BAR: _with_chart(_as_boxes(bars))}
    return Scan(image, _as_boxes(rules), width, height, scale, inked, skew, turn, areas)


def _with_chart(bars: list[Box]) -> list[Box]:
    """The bars, and the box around those that stand on one axis, which joins them into one figure for layout."""
    for side in (3, 0):
        groups = ([other for other in bars if abs(other[side] - bar[side]) <= RIM] for bar in bars)
        aligned = max(groups, key=len, default=[])
        if len(aligned) >= FEWEST_BARS:
            return [*bars, reduce(union, aligned)]
    return bars


def _rotated(image: Image, degrees: float) -> Image:
    return image.rotate(degrees, Resampling.BICUBIC, expand=True, fillcolor=commonest_tone(sample_of(image)))


def _as_boxes(boxes: list[PixelBox]) -> list[Box]:
    return [(float(left), float(top), float(right), float(bottom)) for left, top, right, bottom in boxes]


def turn_back(image: Image, turn: int) -> Image:
    """The image in the frame where text of this turn is upright."""
    return image.rotate(90 * turn, expand=True) if turn else image


def _lightest_paper(image: Image) -> int:
    """The tone that the lightest tenth of the image reaches. In a shaded table, the commonest is a tint."""
    lighter = list(accumulate(reversed(sample_of(image).histogram())))
    return 255 - next(index for index, count in enumerate(lighter) if 10 * count >= lighter[-1])
