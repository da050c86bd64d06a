"""One text-showing instruction (9.4.3): where its glyphs stand, and how to cut it without moving any."""

from dataclasses import dataclass
from typing import Final

from librt.strings import BytesWriter

from unpress.model.budget import Budget
from unpress.model.geometry import Box
from unpress.pdf.content.plane import Matrix
from unpress.pdf.fonts.font import Font
from unpress.pdf.syntax.tokens import SPACE
from unpress.tagging.boxes import about
from unpress.tagging.instructions import Instruction

MIDDLE_HEIGHT: Final = 0.3  # em above the baseline


@dataclass
class TextState:
    """The parameters of 9.3, with `scale` as a fraction."""

    size: float = 0.0
    character_spacing: float = 0.0
    word_spacing: float = 0.0
    scale: float = 1.0
    leading: float = 0.0
    rise: float = 0.0
    mode: float = 0.0


class Show:
    """`matrix` leads from text space to the displayed page, and `advance` is in text space."""

    def __init__(
        self, instruction: Instruction, font: Font, state: TextState, matrix: Matrix, budget: Budget
    ) -> None:
        self.instruction = instruction
        self.font = font
        self.matrix = matrix
        self.height = state.rise + (0.0 if font.vertical else MIDDLE_HEIGHT * state.size * font.em)
        self.codes: list[int] = []
        self.texts: list[str] = []
        self.middles: list[float] = []  # along the line
        self.advance = self._place(state, budget)

    def _place(self, state: TextState, budget: Budget) -> float:
        font, size = self.font, state.size
        scale = 1.0 if font.vertical else state.scale
        if font.vertical:
            size = -size
        position = 0.0
        budget.hold_nodes(len(self.instruction.codes))
        for string, shift in _strings(self.instruction):
            budget.tick()
            for code, length in _split_codes(string, font):
                glyph = font.glyph(code)
                width = glyph.width * size * scale
                self.texts.append(glyph.text)
                self.codes.append(code)
                self.middles.append(position + width / 2.0)
                spacing = state.word_spacing if code == SPACE and length == 1 else 0.0
                position += width + (state.character_spacing + spacing) * scale
            position -= shift * state.size * scale / 1000.0
        return position

    def centre(self, glyph: int) -> tuple[float, float]:
        return self._point(self.middles[glyph])

    def box(self) -> Box:
        """About the centres of its glyphs."""
        return about(
            [*self._point(min(self.middles, default=0.0)), *self._point(max(self.middles, default=0.0))]
        )

    def _point(self, along: float) -> tuple[float, float]:
        a, b, c, d, e, f = self.matrix
        x, y = (0.0, along + self.height) if self.font.vertical else (along, self.height)
        return a * x + c * y + e, b * x + d * y + f

    def cut(self, starts: list[int]) -> list[bytes]:
        """Instructions that draw the same, one for each of these first glyphs, which begin with 0."""
        cuts = set(starts[1:])
        pieces: list[list[bytes]] = [[]]
        glyph = 0
        for string, shift in _strings(self.instruction):
            start = end = 0
            for _, length in _split_codes(string, self.font):
                if glyph in cuts:
                    pieces[-1] += _hex(string[start:end])
                    pieces.append([])
                    start = end
                end += length
                glyph += 1
            pieces[-1] += _hex(string[start:]) + ([_written(shift)] if shift else [])
        drawn = [b"[%b]TJ" % b"".join(piece) for piece in pieces]
        operator = self.instruction.operator
        if operator in (b"'", b'"'):  # these also move to the next line, and the second sets the spacings
            drawn[0] = b" ".join([*map(_written, self.instruction.numbers), *pieces[0], operator])
        return drawn


def _strings(instruction: Instruction) -> list[tuple[bytes, float]]:
    """Each string, with the adjustment after it."""
    strings = []
    start = 0
    for end, shift in (*instruction.shifts, (len(instruction.codes), 0.0)):
        strings.append((instruction.codes[start:end], shift))
        start = end
    return strings


def _written(number: float) -> bytes:
    """PDF has no exponents."""
    return (b"%.12f" % number).rstrip(b"0").removesuffix(b".")


def _hex(codes: bytes) -> list[bytes]:
    return [b"<%b>" % codes.hex().encode()] if codes else []


def _split_codes(string: bytes, font: Font) -> list[tuple[int, int]]:
    """Each code, with its length in bytes."""
    if font.cmap is None:
        return [(code, 1) for code in string]
    if font.code_length == 2 and len(string) % 2 == 0:
        return [(high << 8 | low, 2) for high, low in zip(string[0::2], string[1::2])]
    codes = []
    written = BytesWriter()
    written.write(string)
    start = 0
    while start < len(string):
        length = font.code_length or font.cmap.code_length(written, start)
        codes.append((int.from_bytes(string[start : start + length].ljust(length, b"\0"), "big"), length))
        start += length
    return codes
