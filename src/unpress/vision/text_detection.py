"""Estimates how much text an image holds, in a few milliseconds and without an OCR engine.

The image is cut into narrow vertical strips. In a strip, a line of text is a band of rows with many sharp edges,
between rows with none. A photograph has edges everywhere or nowhere, and its bands do not line up.
"""

import re
from bisect import bisect
from itertools import chain
from typing import Final, NamedTuple, cast

from PIL import ImageChops
from PIL.Image import Image, Resampling, Transpose

from unpress.vision.pixels import commonest_tone, sample_of

STRIP_WIDTH: Final = 32  # pixels
EDGE_WIDTH: Final = 2  # pixels over which a stroke's edge rises
EDGE_CONTRAST: Final = 44  # grey levels
FAINTEST_EDGE: Final = 16  # in an image with little contrast
AMPLE_SIDE: Final = 700  # pixels of the shorter side, at which a page's print can still be seen
FINEST_SCALE: Final = 16.0  # pixels a point
SHRINK_STEP: Final = 3  # larger type is looked for in an image that is this many times smaller
SMALLEST_SIDE: Final = 2 * STRIP_WIDTH

# A row of a strip is blank (" "), sparse (".") or dense ("#"), by the share of its pixels that are edges.
MOST_BLANK: Final = 0.04
LEAST_DENSE: Final = 0.22
ROW_KINDS: Final = bytes(
    ord(" " if level <= 255 * MOST_BLANK else "." if level < 255 * LEAST_DENSE else "#")
    for level in range(256)
)
BAND: Final = re.compile(rb"(?<= )[.#]{5,44}+(?= )")  # from 5 to 44 pixels high
LEAST_DENSE_ROWS: Final = 0.4  # of a band
RULE_LENGTH: Final = 64  # pixels; a longer vertical edge is a rule or the side of a box
NEIGHBOUR_STRIPS: Final = 6  # how far along a line its next band may be
BASELINE_TOLERANCE: Final = 0.25  # of a band's height
CHARACTER_ASPECT: Final = 0.6  # width over the height of a band

LEAST_TEXT_SHARE: Final = 0.1  # of the dense rows; foliage and hatching have a few bands by chance
AMPLE_CHARACTERS: Final = 200
FEWEST_SIDEWAYS: Final = 100
SIDEWAYS_GAIN: Final = 1.3  # in the area that the characters cover

LOWEST_EMBLEM: Final = 2.5  # line heights
WIDEST_EMBLEM: Final = 0.6  # of the strips; a table's dark header is wider
SOLID_ROWS: Final = re.compile(rb"[\x40-\xff]+")  # of a strip, with ink on a quarter of each or more

DARKEST_PAPER: Final = 128  # grey levels
PAPER_RANGE: Final = 48
PAPER_SHARE: Final = 0.6

Band = tuple[int, int]  # its first row, and the one after its last


class TextEstimate(NamedTuple):
    characters: int = 0
    line_height: float = 0.0  # pixels
    is_sideways: bool = False


def scale_for_detection(width: float, height: float, native: float) -> float:
    """The pixels a point at which to look. Halving is what a JPEG decoder does fastest."""
    scale = min(native, FINEST_SCALE)
    while min(width, height) * scale >= 2 * AMPLE_SIDE:
        scale /= 2
    return scale


def estimate_text(image: Image) -> TextEstimate:
    """How much text a grey image has, in horizontal lines or else in vertical ones."""
    estimate = _estimate(image)
    if estimate.characters < FEWEST_SIDEWAYS and not is_on_paper(image):
        return estimate
    turned = image.transpose(Transpose.TRANSPOSE)
    sideways = _estimate(turned)
    # Letters that stand one above another make bands too, but narrower ones, and most strokes are upright.
    if sideways.characters < FEWEST_SIDEWAYS or _area_of(sideways) < SIDEWAYS_GAIN * _area_of(estimate):
        return estimate
    upright, lying = (_edges_of(each, EDGE_CONTRAST).histogram()[255] for each in (image, turned))
    return sideways._replace(is_sideways=True) if lying > upright else estimate


def _area_of(estimate: TextEstimate) -> float:
    return estimate.characters * estimate.line_height**2


def is_on_paper(image: Image) -> bool:
    """Whether most of a grey image has one light tone, as a document has and a photograph has not."""
    counts = image.reduce(2).histogram()
    plain = max(sum(counts[tone : tone + PAPER_RANGE]) for tone in range(DARKEST_PAPER, 256, 8))
    return plain >= PAPER_SHARE * sum(counts)


def has_emblem(image: Image, line_height: float) -> bool:
    """Whether a part of a grey image is a solid mark that is much taller than its lines of text."""
    paper = commonest_tone(image)
    strips = _strips_of(image.point([255 * (abs(tone - paper) > EDGE_CONTRAST) for tone in range(256)]))
    tallest = [max(map(len, SOLID_ROWS.findall(strip)), default=0) for strip in strips]
    return 0 < sum(rows >= LOWEST_EMBLEM * line_height for rows in tallest) <= WIDEST_EMBLEM * len(strips)


def _estimate(image: Image) -> TextEstimate:
    """Tries ever larger type, and returns the estimate with the most characters."""
    contrast = _edge_contrast(sample_of(image))
    if contrast < EDGE_CONTRAST:  # the sample may have missed the print
        contrast = _edge_contrast(image)
    best, shrink = TextEstimate(), 1
    while best.characters < AMPLE_CHARACTERS and image.width >= SMALLEST_SIDE:
        strips, dense_rows = _bands_by_strip(image, contrast)
        heights = _heights_in_lines(strips)
        characters = round(sum(STRIP_WIDTH / (CHARACTER_ASPECT * height) for height in heights))
        is_texture = sum(heights) < LEAST_TEXT_SHARE * dense_rows and characters < AMPLE_CHARACTERS
        if characters > best.characters and not is_texture:
            best = TextEstimate(characters, float(shrink * sorted(heights)[len(heights) // 2]))
        image, shrink = image.reduce(SHRINK_STEP), shrink * SHRINK_STEP
    return best


def _edge_contrast(image: Image) -> int:
    darkest, lightest = cast(tuple[int, int], image.getextrema())
    return min(EDGE_CONTRAST, max(FAINTEST_EDGE, (lightest - darkest) // 4))


def _edges_of(image: Image, contrast: int) -> Image:
    """A mask of the left and right edges of strokes, without those of rules."""
    steps = ImageChops.difference(image, ImageChops.offset(image, EDGE_WIDTH, 0))
    edges = steps.point([255 * (step > contrast) for step in range(256)])
    rules = edges.reduce((1, RULE_LENGTH // 2)).point([255 * (level == 255) for level in range(256)])
    rules = ImageChops.darker(rules, ImageChops.offset(rules, 0, 1))
    if rules.getbbox():
        for step in (-1, -1, 1):
            rules = ImageChops.lighter(rules, ImageChops.offset(rules, 0, step))
        size = (image.width, rules.height * RULE_LENGTH // 2)
        edges = ImageChops.subtract(edges, rules.resize(size, Resampling.NEAREST))
    return edges


def _bands_by_strip(image: Image, contrast: int) -> tuple[list[list[Band]], int]:
    """The bands of each strip, and the number of dense rows in all strips."""
    edges = _edges_of(image, contrast)
    strips = [b"\0%s\0" % strip for strip in _strips_of(edges)]
    dense_rows = sum(strip.translate(ROW_KINDS).count(b"#") for strip in strips)
    return list(map(_bands_in, strips)), dense_rows


def _strips_of(mask: Image) -> list[bytes]:
    """For each strip, the share of each row that the mask covers, of 255."""
    rows = mask.reduce((STRIP_WIDTH, 1)).transpose(Transpose.TRANSPOSE).tobytes()
    return [rows[start : start + mask.height] for start in range(0, len(rows), mask.height)]


def _bands_in(strip: bytes) -> list[Band]:
    """Without those whose inner rows are all alike, as in dashes, ticks, bars and a QR code."""
    return [
        band.span()
        for band in BAND.finditer(strip.translate(ROW_KINDS))
        if band[0].count(b"#") >= LEAST_DENSE_ROWS * len(band[0])
        and len(set(strip[band.start() + 1 : band.end() - 1])) > 1
    ]


def _heights_in_lines(strips: list[list[Band]]) -> list[int]:
    """The height of each band that lines up with another to its right."""
    heights = []
    for index, bands in enumerate(strips):
        following = sorted(chain.from_iterable(strips[index + 1 : index + 1 + NEIGHBOUR_STRIPS]))
        for top, bottom in bands:
            tolerance = round(BASELINE_TOLERANCE * (bottom - top))
            first, last = bisect(following, (top - tolerance,)), bisect(following, (top + tolerance + 1,))
            if any(abs(bottom - other) <= tolerance for _, other in following[first:last]):
                heights.append(bottom - top)
    return heights
