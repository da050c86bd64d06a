"""Places the glyphs of the operators that show text (9.4)."""

import math
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from unpress.model.boxes import grown, touches
from unpress.model.colors import look_alike
from unpress.model.page import FAKE_BOLD, FAKE_ITALIC, Typeface
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.graphics.colors import GUESSED
from unpress.pdf.content.plane import multiply, translated
from unpress.pdf.content.scanner import Scanner
from unpress.pdf.content.state import BLEND_MODE, GraphicsState
from unpress.pdf.content.text.run_builder import MOST_OVERPRINT_OFFSET, RunBuilder
from unpress.pdf.content.text.text_placement import INVISIBLE, MIDDLE, TINY, TRANSPARENT, TextPlacement
from unpress.pdf.content.text.text_state import TextMatrices
from unpress.pdf.fonts.font import Font
from unpress.pdf.fonts.glyph import MARK
from unpress.pdf.syntax.tokens import SPACE

# Text rendering modes (9.3.6), without the bit that adds to the clip
FILLED: Final = 0
STROKED: Final = 1
FILLED_AND_STROKED: Final = 2
UNPAINTED: Final = 3

LARGEST_TINY_SIZE: Final = 1.05  # points
NARROWEST_EM: Final = 0.3
SMALLEST_SCALE: Final = 1e-6
LEAST_SHEAR: Final = 0.12
STRAIGHT: Final = 1e-4  # the sine of an angle that is only rounding
MOST_MARK_LIFT: Final = 0.9  # em
SHIFT_UNIT: Final = 0.001
CODES_PER_CHECK: Final = 4096


@final
class TextOperators:
    def __init__(self, canvas: Canvas, builder: RunBuilder) -> None:
        self.canvas: Final = canvas
        self.builder: Final = builder
        self.matrices: Final = TextMatrices()
        self.spare = TextPlacement(Typeface())
        # The last string, by which to know it when it is printed over itself
        self.last_hash: i64 = -1
        self.last_start = 0.0
        self.last_length = 0.0

    def show(self, state: GraphicsState, scanner: Scanner) -> None:
        font = state.font
        size = state.font_size if state.font_size != 0.0 else SMALLEST_SCALE
        # One unit of the font's size along the line, in text space
        step_x = 0.0 if font.vertical else size * state.scaling * font.direction
        step_y = -size if font.vertical else 0.0
        a, b, c, d, x, y = multiply(translated(self.matrices.current, 0.0, state.rise), state.matrix)
        placement = self.spare
        scale = _set_direction(placement, a * step_x + c * step_y, b * step_x + d * step_y)
        if font.vertical:
            _set_size(placement, font, scale, a * size, b * size)
        else:
            _set_size(placement, font, scale, c * size, d * size)
        start = x * placement.cos + y * placement.sin
        placement.baseline = (
            y * placement.cos - x * placement.sin + (MIDDLE * placement.size if font.vertical else 0.0)
        )
        placement.mark = self.canvas.mark
        placement.clip = state.clip
        _set_paint(placement, state, scale * font.em)
        spacing_unit = (-1.0 if font.vertical else font.direction) * scale / size
        placement.tracking = state.character_spacing * spacing_unit
        tracking = placement.tracking
        if len(scanner.codes) == 0:
            length = -_shift_unit(font, scale) * scanner.shifts[0] if scanner.shift_count else 0.0
        elif font.is_missing and _is_binary(scanner.codes):
            self.canvas.page.undecodable_glyphs += len(scanner.codes)
            length = 0.0
        elif self._is_overprint(placement, scanner, start):
            self.builder.mark_overprinted(self.last_start)
            length = self.last_length
        else:
            if not touches(grown(state.clip, placement.size, placement.size), (x, y, x, y)):
                self.builder.finish()
            if not self._is_lone_mark(placement, font, scanner.codes):
                self.spare = self.builder.begin(placement)
            length = (
                self._place(font, scanner, start, scale, tracking, state.word_spacing * spacing_unit) - start
            )
            self.last_start, self.last_length = start, length
        self.matrices.current = translated(
            self.matrices.current, length / scale * step_x, length / scale * step_y
        )

    def _place(
        self, font: Font, scanner: Scanner, pen: float, scale: float, tracking: float, word_spacing: float
    ) -> float:
        builder, codes = self.builder, scanner.codes
        count: i64 = len(codes)
        code_length = font.code_length
        shift_unit = _shift_unit(font, scale)
        shift: i64 = 0
        shift_place = scanner.shift_places[0] if scanner.shift_count else count + 1
        index: i64 = 0
        next_check: i64 = CODES_PER_CHECK
        while True:
            if index >= shift_place:
                pen -= scanner.shifts[shift] * shift_unit
                shift += 1
                shift_place = scanner.shift_places[shift] if shift < scanner.shift_count else count + 1
            if index >= count:
                break
            if index > next_check:
                next_check += CODES_PER_CHECK
                builder.check_growth()
            code = i64(codes[index])
            end = index + 1
            if code_length == 2 and end < count:
                code = code << 8 | i64(codes[end])
                end += 1
            elif code_length != 1:
                code, end = _read_code(font, codes, index)
            glyph = font.glyph(code)
            right = pen + glyph.width * scale
            builder.add(glyph, pen, right)
            pen = right + tracking
            if code == SPACE and end == index + 1:
                pen += word_spacing
            index = end
        self.last_hash = _fingerprint(codes)
        self.canvas.budget.ticks += count >> 4
        return pen

    def _is_overprint(self, placement: TextPlacement, scanner: Scanner, start: float) -> bool:
        """Whether this is the last string again, a hair away: the bold of a printer without a bold font."""
        last = self.builder.placement
        offset = abs(start - self.last_start)
        return (
            offset < 0.4 * self.last_length
            and offset < MOST_OVERPRINT_OFFSET * last.em
            and self.builder.words > 0
            and placement.continues(last)
            and self.last_hash == _fingerprint(scanner.codes)
        )

    def _is_lone_mark(self, placement: TextPlacement, font: Font, codes: BytesWriter) -> bool:
        """Whether the string is one combining mark, which is often set off the baseline of its word."""
        if len(codes) != font.code_length or self.builder.words == 0:
            return False
        last = self.builder.placement
        return (
            placement.baseline != last.baseline
            and font.glyph(_read_code(font, codes, 0)[0]).kind == MARK
            and placement.face is last.face
            and placement.is_on_line_of(last, MOST_MARK_LIFT)
        )


def _shift_unit(font: Font, scale: float) -> float:
    return (-SHIFT_UNIT if font.vertical else SHIFT_UNIT * font.direction) * scale


def _read_code(font: Font, codes: BytesWriter, index: i64) -> tuple[i64, i64]:
    length = font.code_length
    if length == 0 and font.cmap is not None:
        length = font.cmap.code_length(codes, index)
    end = index + length
    code: i64 = 0
    while index < end and index < len(codes):
        code = code << 8 | i64(codes[index])
        index += 1
    return code, index


def _is_binary(codes: BytesWriter) -> bool:
    """Whether a string whose font is lost has codes that are surely no single-byte text."""
    controls: i64 = 0
    for index in range(len(codes)):
        if codes[index] < SPACE:
            controls += 1
    return len(codes) > 1 and 2 * controls >= len(codes)


def _fingerprint(codes: BytesWriter) -> i64:
    """A hash of the string's length and ends, which is enough where the place and font are the same."""
    count: i64 = len(codes)
    value = (count & 255) << 24 | i64(codes[0]) << 16 | i64(codes[count >> 1]) << 8 | i64(codes[count - 1])
    if count > 2:
        value = value << 16 | i64(codes[1]) << 8 | i64(codes[count - 2])
    return value


def _set_direction(placement: TextPlacement, x: float, y: float) -> float:
    """Return the length of the vector."""
    if abs(y) <= STRAIGHT * abs(x):
        placement.cos, placement.sin = (1.0 if x >= 0.0 else -1.0), 0.0
        return max(abs(x), SMALLEST_SCALE)
    if abs(x) <= STRAIGHT * abs(y):
        placement.cos, placement.sin = 0.0, (1.0 if y > 0.0 else -1.0)
        return max(abs(y), SMALLEST_SCALE)
    length = max(math.sqrt(x * x + y * y), SMALLEST_SCALE)
    placement.cos, placement.sin = x / length, y / length
    return length


def _set_size(placement: TextPlacement, font: Font, scale: float, up_x: float, up_y: float) -> None:
    height = abs(up_y * placement.cos - up_x * placement.sin)
    placement.face = font.face
    placement.size = max(height * font.em, SMALLEST_SCALE)
    placement.em = max(min(scale * font.em, 2.0 * placement.size), 0.5 * placement.size)
    placement.flags = (
        FAKE_ITALIC if abs(up_x * placement.cos + up_y * placement.sin) > LEAST_SHEAR * height else 0
    )


def _set_paint(placement: TextPlacement, state: GraphicsState, em_width: float) -> None:
    mode = state.render_mode & 3
    is_filled = (mode == FILLED or mode == FILLED_AND_STROKED) and state.fill_shows()
    is_stroked = (mode == STROKED or mode == FILLED_AND_STROKED) and state.stroke_shows()
    placement.color = state.stroke_color if is_stroked and not is_filled else state.fill_color
    if is_filled and is_stroked:
        placement.flags |= FAKE_BOLD
    if (
        state.blending & BLEND_MODE
        or mode == UNPAINTED
        or (is_stroked and not look_alike(placement.color, state.stroke_color))
    ):
        placement.color |= GUESSED
    if state.render_mode == UNPAINTED:  # text that only clips shows through what is painted next
        placement.hidden = INVISIBLE
    elif mode != UNPAINTED and not is_filled and not is_stroked:
        placement.hidden = TRANSPARENT
    else:
        placement.hidden = TINY if placement.size <= LARGEST_TINY_SIZE or em_width < NARROWEST_EM else ""
