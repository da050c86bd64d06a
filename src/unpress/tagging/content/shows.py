"""One text-showing instruction (9.4.3): its glyphs, and where they stand."""

from collections.abc import Iterator
from typing import Final

from librt.strings import BytesWriter

from unpress.model.boxes import about
from unpress.model.geometry import Box
from unpress.pdf.content.plane import Matrix
from unpress.pdf.content.scanner import KEPT_NUMBERS, Scanner
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.fonts.font import Font
from unpress.runtime.budget import Budget

MIDDLE_HEIGHT: Final = 0.3  # em above the baseline


class Show:
    """Made from the operands that `scanner` holds. `matrix` leads from text space to the displayed page.

    `advance` is how far the instruction moves along its line, in text space.
    """

    def __init__(self, operator: bytes, scanner: Scanner, state: GraphicsState, matrix: Matrix) -> None:
        self.operator = operator
        self.numbers = [scanner.last(back) for back in range(min(scanner.count, KEPT_NUMBERS), 0, -1)]
        self.written = scanner.codes.getvalue()
        self.shifts = [(scanner.shift_places[at], scanner.shifts[at]) for at in range(scanner.shift_count)]
        self.font = font = state.font
        self.state = state.copy()
        self.matrix = matrix
        self.height = state.rise + (0.0 if font.vertical else MIDDLE_HEIGHT * state.font_size * font.em)
        self.codes: list[int] = []
        self.texts: list[str] = []
        self.middles: list[float] = []  # along the line
        self.advance = self._place(scanner.budget)

    def _place(self, budget: Budget) -> float:
        font, state = self.font, self.state
        size, scale = (-state.font_size, 1.0) if font.vertical else (state.font_size, state.scaling)
        position = 0.0
        budget.hold_nodes(len(self.written))
        for codes, shift in self.strings():
            budget.tick()
            for code, written in codes:
                glyph = font.glyph(code)
                width = glyph.width * size * scale
                self.texts.append(glyph.text)
                self.codes.append(code)
                self.middles.append(position + width / 2.0)
                spacing = state.word_spacing if written == b" " else 0.0
                position += width + (state.character_spacing + spacing) * scale
            position -= shift * state.font_size * scale / 1000.0
        return position

    def centre(self, glyph: int) -> tuple[float, float]:
        return self._point(self.middles[glyph])

    def box(self) -> Box:
        """The box that bounds the centres of its glyphs."""
        first, last = min(self.middles, default=0.0), max(self.middles, default=0.0)
        return about([*self._point(first), *self._point(last)])

    def _point(self, along: float) -> tuple[float, float]:
        a, b, c, d, e, f = self.matrix
        x, y = (0.0, along + self.height) if self.font.vertical else (along, self.height)
        return a * x + c * y + e, b * x + d * y + f

    def strings(self) -> Iterator[tuple[list[tuple[int, bytes]], float]]:
        """The codes of each string, each with its bytes, and the adjustment after that string."""
        start = 0
        for end, shift in (*self.shifts, (len(self.written), 0.0)):
            yield _split_codes(self.written[start:end], self.font), shift
            start = end


def _split_codes(string: bytes, font: Font) -> list[tuple[int, bytes]]:
    if font.cmap is None:
        return [(code, string[index : index + 1]) for index, code in enumerate(string)]
    codes = []
    written = BytesWriter()
    written.write(string)
    start = 0
    while start < len(string):
        length = font.code_length or font.cmap.code_length(written, start)
        code = string[start : start + length]
        codes.append((int.from_bytes(code.ljust(length, b"\0"), "big"), code))
        start += length
    return codes
