"""The drawing state that EMF and WMF records act on, and what they draw: text, rules, fills and bitmaps."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from statistics import median
from typing import Final, NamedTuple

from librt.vecs import vec

from unpress.model.boxes import about, area, holds, intersection, is_void
from unpress.model.colors import WHITE
from unpress.model.geometry import Box
from unpress.model.page import (
    ASCENT,
    DESCENT,
    DRAWING,
    FILL,
    LINE,
    RUN_GAP,
    SPACE_AFTER,
    SPACE_BEFORE,
    Page,
    Run,
    Shape,
    Typeface,
    to_frame,
)
from unpress.model.symbol_fonts import from_symbol_font, is_symbol_font
from unpress.pdf.content.plane import Matrix, identity
from unpress.runtime.budget import Budget
from unpress.sources.code_pages import WESTERN, codec_of_charset

Point = tuple[float, float]

# [MS-WMF] 2.1.2.3
UPDATE_POSITION: Final = 0x01
RIGHT: Final = 0x02
CENTER: Final = 0x06
BOTTOM: Final = 0x08
BASELINE: Final = 0x18
BOLD_WEIGHT: Final = 600
HOLLOW: Final = 1  # a brush's style

CELL_HEIGHT: Final = 1.15  # em; a positive font height includes the leading
USUAL_ADVANCE: Final = 0.5  # em, where a record gives none
BODY_SIZE: Final = 10.0  # points that the commonest size is scaled to
THICKEST_RULE: Final = 3.0  # points
LARGEST_PAGE: Final = 20_000.0  # points
WORD: Final = re.compile(r"\S+")


class Font(NamedTuple):
    name: str = ""
    height: float = -12.0
    angle: float = 0.0  # degrees anticlockwise
    weight: int = 400
    italic: bool = False
    charset: int = 0

    def decode(self, text: bytes) -> str:
        codec = "latin-1" if is_symbol_font(self.name) else codec_of_charset(self.charset, WESTERN)
        return text.decode(codec, "replace")


class Brush(NamedTuple):
    color: int | None  # None paints nothing


@dataclass
class State:
    world: Matrix = field(default_factory=identity)
    window_origin: Point = (0.0, 0.0)
    window_extent: Point = (1.0, 1.0)
    viewport_origin: Point = (0.0, 0.0)
    viewport_extent: Point = (1.0, 1.0)
    is_scaled: bool = True  # the extents count only in the isotropic and anisotropic mapping modes
    position: Point = (0.0, 0.0)
    alignment: int = 0
    font: Font = Font()
    brush: Brush = Brush(WHITE)


class DrawnText(NamedTuple):
    """In device units. `offsets` are those of each character and of the end, along the baseline from `start`."""

    text: str
    start: Point
    offsets: list[float]
    size: float
    turn: int
    font: Font


class Device:
    """`frame` is the picture's box in device units."""

    def __init__(self, frame: Box, budget: Budget) -> None:
        self.frame = frame
        self.budget = budget
        self.state = State()
        self.saved: list[State] = []
        self.objects: dict[int, object] = {}
        self.texts: list[DrawnText] = []
        self.shapes: list[tuple[int, Box, int]] = []
        self.bitmaps: list[tuple[Box, bytes]] = []
        self.has_other_text = False  # in a form that is not read: glyph numbers, EMF+ alone, or an equation

    def save(self) -> None:
        self.budget.hold_nodes(1)
        self.saved.append(replace(self.state))

    def restore(self, level: int) -> None:
        index = level if level < 0 else level - 1
        if -len(self.saved) <= index < len(self.saved):
            self.state = self.saved[index]
            del self.saved[index:]

    def select(self, number: int) -> None:
        chosen = self.objects.get(number)
        if isinstance(chosen, Font):
            self.state.font = chosen
        elif isinstance(chosen, Brush):
            self.state.brush = chosen

    def to_device(self, x: float, y: float) -> Point:
        state = self.state
        a, b, c, d, e, f = state.world
        across, down = (
            viewport / window if state.is_scaled and window else 1.0
            for viewport, window in zip(state.viewport_extent, state.window_extent)
        )
        return (
            (a * x + c * y + e - state.window_origin[0]) * across + state.viewport_origin[0],
            (b * x + d * y + f - state.window_origin[1]) * down + state.viewport_origin[1],
        )

    def box_of(self, left: float, top: float, right: float, bottom: float) -> Box:
        return about([*self.to_device(left, top), *self.to_device(right, bottom)])

    def line_to(self, x: float, y: float) -> None:
        start, self.state.position = self.state.position, (x, y)
        self._add(LINE if start[0] == x or start[1] == y else DRAWING, self.box_of(*start, x, y), 0)

    def fill(self, left: float, top: float, right: float, bottom: float) -> None:
        if self.state.brush.color is not None:
            self._add(FILL, self.box_of(left, top, right, bottom), self.state.brush.color)

    def rectangle(self, left: float, top: float, right: float, bottom: float) -> None:
        self.fill(left, top, right, bottom)
        self.polyline([left, top, right, top, right, bottom, left, bottom, left, top])

    def polyline(self, points: Sequence[float], is_filled: bool = False) -> None:
        """`points` are x, y, x, y and so on. Anything but a few horizontal and vertical sides is one drawing."""
        corners = list(zip(points[::2], points[1::2]))
        if not corners:
            return
        if len(corners) > 5 or any(a[0] != b[0] and a[1] != b[1] for a, b in zip(corners, corners[1:])):
            self._add(DRAWING, self.box_of(*about(points)), 0)
        elif is_filled:
            self.fill(*about(points))
        else:
            for start, end in zip(corners, corners[1:]):
                self._add(LINE, self.box_of(*start, *end), 0)

    def bitmap(self, left: float, top: float, width: float, height: float, dib: bytes) -> None:
        self.budget.hold_bytes(len(dib))
        self.bitmaps.append((self.box_of(left, top, left + width, top + height), dib))

    def text(self, x: float, y: float, text: str, advances: Sequence[float]) -> None:
        """`advances` has one for each character, or else is ignored."""
        state, font = self.state, self.state.font
        size = -font.height if font.height < 0 else font.height / CELL_HEIGHT
        steps = advances if len(advances) == len(text) else [USUAL_ADVANCE * size] * len(text)
        offsets = list(accumulate(steps, initial=0.0))
        if state.alignment & UPDATE_POSITION:
            x, y = state.position
            state.position = (x + offsets[-1], y)
        origin, beside, below = self.to_device(x, y), self.to_device(x + 1, y), self.to_device(x, y + 1)
        across, size = math.dist(origin, beside), size * math.dist(origin, below)
        angle = math.degrees(math.atan2(beside[1] - origin[1], beside[0] - origin[0])) - font.angle
        if not text.strip() or not math.isfinite(angle + across + size) or not size * across > 0:
            return
        back = across * offsets[-1] * {RIGHT: 1.0, CENTER: 0.5}.get(state.alignment & CENTER, 0.0)
        drop = size * {BASELINE: 0.0, BOTTOM: -DESCENT}.get(state.alignment & BASELINE, ASCENT + DESCENT / 2)
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        start = (origin[0] - back * cosine - drop * sine, origin[1] - back * sine + drop * cosine)
        self.budget.hold_nodes(len(text))
        shown = from_symbol_font(text, font.name) if is_symbol_font(font.name) else text
        offsets = [across * each for each in offsets]
        self.texts.append(DrawnText(shown, start, offsets, size, round(angle / 90) % 4, font))

    def _add(self, kind: int, box: Box, color: int) -> None:
        self.budget.hold_nodes(1)
        self.shapes.append((kind, box, color))

    def page(self, crop: Box) -> Page:
        """What is drawn inside the cropped frame, at a scale where the commonest text has an ordinary size."""
        left, top, right, bottom = self.frame
        sides = (right - left, bottom - top) * 2
        cuts = [side * min(max(share, 0.0), 1.0) for side, share in zip(sides, crop)]
        left, top, right, bottom = shown = (left + cuts[0], top + cuts[1], right - cuts[2], bottom - cuts[3])
        texts = [text for text in self.texts if holds(shown, *text.start)]
        if not texts or not area(shown):
            return Page(1, 1.0, 1.0)
        usual_size = median(text.size for text in texts)
        scale = min(BODY_SIZE / usual_size, LARGEST_PAGE / max(right - left, bottom - top))
        page = Page(1, scale * (right - left), scale * (bottom - top))
        faces = {font: Typeface(font.name, font.weight >= BOLD_WEIGHT, font.italic) for *_, font in texts}
        for text in texts:
            self.budget.tick()
            start = (scale * (text.start[0] - left), scale * (text.start[1] - top))
            upright = to_frame((*start, *start), text.turn, page.width, page.height)
            page.runs += _runs_of(text, upright, scale, faces[text.font])
        for order, run in enumerate(page.runs):
            run.order = order
        for kind, box, color in self.shapes:
            self.budget.tick()
            x, y, far, low = box = intersection(box, shown)
            is_thin = scale * min(far - x, low - y) <= THICKEST_RULE
            if not is_void(box) and not (kind == FILL and color == WHITE):
                edges = (scale * (x - left), scale * (y - top), scale * (far - left), scale * (low - top))
                page.shapes.append(Shape(LINE if is_thin else kind, *edges, color))
        return page


def _runs_of(drawn: DrawnText, start: Box, scale: float, face: Typeface) -> list[Run]:
    """A run for each stretch of words without a wide gap."""
    size = round(min(scale * drawn.size, LARGEST_PAGE), 1) or 0.1
    stretches: list[tuple[list[str], list[float]]] = []
    for word in WORD.finditer(drawn.text[: len(drawn.offsets) - 1]):
        ends = (start[0] + scale * drawn.offsets[at] for at in word.span())
        left, right = sorted(min(max(end, 0.0), LARGEST_PAGE) for end in ends)
        if not stretches or not 0 <= left - stretches[-1][1][-1] <= RUN_GAP * size:
            stretches.append(([], []))
        stretches[-1][0].append(word[0])
        stretches[-1][1].extend((left, right))
    runs = [Run(" ".join(words), vec[float](edges), start[1], size, face) for words, edges in stretches]
    for run in runs:
        run.turn = drawn.turn
    if runs:
        runs[0].flags |= SPACE_BEFORE * drawn.text[0].isspace()
        runs[-1].flags |= SPACE_AFTER * drawn.text[-1].isspace()
    return runs


def font_of(name: str, fields: Sequence[int]) -> Font:
    """From the leading fields of a logical font, which EMF and WMF order alike ([MS-WMF] 2.2.1.2)."""
    height, _, angle, _, weight, italic, charset = fields
    return Font(name, height or Font().height, angle / 10, weight, italic > 0, charset)


def brush_of(style: int, color: bytes) -> Brush:
    """`color` is the red, green and blue of a ColorRef."""
    return Brush(None if style == HOLLOW else int.from_bytes(color, "big"))
