"""Finds a scan's filled rectangles: dark panels with light text, which an engine needs inverted, and shaded rows.

A panel shows as bars, which are stacks of long dark stretches: one above its text and one below, equally wide.
"""

from dataclasses import dataclass
from itertools import takewhile
from typing import Final

from PIL import ImageDraw, ImageOps, ImageStat
from PIL.Image import Image

from unpress.vision.ocr.rules import PixelBox, stretches_in

SHRINK: Final = 2
RIM: Final = 5  # pixels around a panel, where its border and its blurred edge are
# In pixels of the shrunken image, at about 150 dpi.
SHORTEST_BAR: Final = 24
LOWEST_PANEL: Final = 12
END_TOLERANCE: Final = 5
TALLEST_LINE: Final = 120

LIGHTEST_PANEL: Final = 190  # grey level
LEAST_COVER: Final = 0.5  # of the space between two bars, which is dark
TEXT_CONTRAST: Final = 45  # grey levels
SAME_TONE: Final = 24
LEAST_TEXT: Final = 0.002  # of a panel's area
LEAST_EVEN: Final = 0.62  # of its area; a part of a photograph has less of one tone
FAINTEST_TINT: Final = 10  # grey levels below the paper
NARROWEST_SHADING: Final = 0.3  # of the image
MOST_RECTANGLES: Final = 1000
MOST_BARS: Final = 100_000


@dataclass
class Bar:
    left: int
    top: int
    right: int
    bottom: int
    tone: int


def find_panels(image: Image, paper: int) -> tuple[list[PixelBox], list[PixelBox]]:
    """The dark rectangles of a straight grey image: those with light text, and plain ones such as a chart's bars."""
    small = image.reduce(SHRINK)
    panels: list[PixelBox] = []
    plain: list[PixelBox] = []
    for box in _rectangles(small, min(LIGHTEST_PANEL, paper - TEXT_CONTRAST)):
        if not _overlaps(box, panels):
            lighter, even, darker = _tone_shares(small.crop(box))
            if lighter > max(2 * darker, LEAST_TEXT) and even >= LEAST_EVEN:
                panels.append(box)
            elif not lighter and not darker and even > 1 - LEAST_TEXT and not _overlaps(box, plain):
                plain.append(box)
    plain = [box for box in plain if not _overlaps(box, panels)]
    return [_enlarged(box) for box in panels], [_enlarged(box) for box in plain]


def find_shading(image: Image, paper: int) -> list[PixelBox]:
    """The wide tinted rectangles, such as every other row of a table."""
    small = image.reduce(SHRINK)
    boxes: list[PixelBox] = []
    for box in _rectangles(small, paper - FAINTEST_TINT):
        if box[2] - box[0] >= NARROWEST_SHADING * small.width and not _overlaps(box, boxes):
            boxes.append(box)
    return [_enlarged(box) for box in boxes]


def _rectangles(small: Image, lightest: int) -> list[PixelBox]:
    """Those of one tone up to `lightest`, widest first, since a panel's margins make narrow ones too."""
    dark = small.point(lambda tone: 255 * (tone <= lightest))
    stacks: list[Bar] = []
    latest: dict[tuple[int, int], Bar] = {}  # by where its ends are
    for bar in _bars_in(small, dark):
        start, end = bar.left // END_TOLERANCE, bar.right // END_TOLERANCE
        stack = latest.get((start, end))
        if stack is None or stack.bottom != bar.top:
            near = (latest.get((start + x, end + y)) for x in (0, -1, 1) for y in (0, -1, 1))
            stack = max(filter(None, near), key=lambda above: above.bottom, default=None)
        if stack is None or not _continues(stack, bar, dark):
            stacks.append(stack := bar)
        stack.left, stack.right = min(stack.left, bar.left), max(stack.right, bar.right)
        stack.bottom = bar.bottom
        latest[start, end] = stack
    tall = [stack for stack in stacks if stack.bottom - stack.top >= LOWEST_PANEL]
    boxes = [(stack.left, stack.top, stack.right, stack.bottom) for stack in tall]
    return sorted(boxes, key=lambda box: box[0] - box[2])[:MOST_RECTANGLES]


def _enlarged(box: PixelBox) -> PixelBox:
    return SHRINK * box[0], SHRINK * box[1], SHRINK * box[2], SHRINK * box[3]


def invert_panels(image: Image, source: Image, panels: list[PixelBox], blanked: list[PixelBox]) -> Image:
    """A copy of `image` with the panels of `source` as black text on white, without their rims, and `blanked` white."""
    image = image.copy()
    for left, top, right, bottom in panels + blanked:
        image.paste(255, (left - RIM, top - RIM, right + RIM, bottom + RIM))
    for left, top, right, bottom in panels:
        inside = source.crop((left + SHRINK, top + SHRINK, right - SHRINK, bottom - SHRINK))
        tone = round(ImageStat.Stat(inside).median[0])
        span = max(TEXT_CONTRAST, round(ImageStat.Stat(inside).extrema[0][1]) - tone)
        levels = [min(255, max(0, 255 - 255 * (level - tone) // span)) for level in range(256)]
        inside = inside.point(levels)
        _clear_corners(inside)
        image.paste(inside, (left + SHRINK, top + SHRINK))
    return image


def _bars_in(small: Image, dark: Image) -> list[Bar]:
    """Long dark stretches from the top down, each one row high. None if there are as many as in a photograph."""
    tones, bars = small.tobytes(), []
    for row, left, right in stretches_in(dark, SHORTEST_BAR):
        samples = sorted(tones[row * small.width + left : row * small.width + right : (right - left) // 8])
        bars.append(Bar(left, row, right, row + 1, samples[len(samples) // 2]))
        if len(bars) > MOST_BARS:
            return []
    return bars


def _continues(above: Bar, bar: Bar, dark: Image) -> bool:
    gap = bar.top - above.bottom
    if gap < 0 or gap > TALLEST_LINE:
        return False
    if above.bottom - above.top <= 2 and not gap:  # the first rows are a blurred edge, or a border
        above.tone = bar.tone
    if abs(above.tone - bar.tone) > SAME_TONE:
        return False
    if not gap:
        return True
    between = dark.crop((bar.left, above.bottom, bar.right, bar.top))
    return between.histogram()[255] >= LEAST_COVER * between.width * between.height


def _tone_shares(panel: Image) -> tuple[float, float, float]:
    """The shares of a rectangle that are clearly lighter than its usual tone, close to it, and clearly darker."""
    inside = ImageOps.crop(panel, 2)
    counts, tone = inside.histogram(), round(ImageStat.Stat(inside).median[0])
    lighter, darker = counts[tone + TEXT_CONTRAST :], counts[: max(0, tone - TEXT_CONTRAST)]
    even = counts[max(0, tone - SAME_TONE) : tone + SAME_TONE + 1]
    total = inside.width * inside.height
    return sum(lighter) / total, sum(even) / total, sum(darker) / total


def _clear_corners(panel: Image) -> None:
    """The paper around a rounded corner is black once the panel is inverted."""
    pen = ImageDraw.Draw(panel)
    for x, across in ((0, 1), (panel.width - 1, -1)):
        for y, down in ((0, 1), (panel.height - 1, -1)):
            column = panel.crop((x, 0, x + 1, panel.height)).tobytes()[::down][: panel.height // 2]
            if reach := len(list(takewhile(lambda tone: tone < LIGHTEST_PANEL, column))):
                pen.polygon([(x, y), (x + across * (reach + RIM), y), (x, y + down * (reach + RIM))], 255)


def _overlaps(box: PixelBox, others: list[PixelBox]) -> bool:
    """Whether the box overlaps any of the others by more than a border."""
    return any(
        min(min(box[2], right) - max(box[0], left), min(box[3], bottom) - max(box[1], top)) > END_TOLERANCE
        for left, top, right, bottom in others
    )
