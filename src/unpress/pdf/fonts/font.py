"""A font as the interpreter sees it. Each code is decoded when it is first drawn."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.model.geometry import Box
from unpress.model.page import Typeface
from unpress.pdf.fonts.cmap import CMap
from unpress.pdf.fonts.code_table import MISSING, CodeTable
from unpress.pdf.fonts.glyph import UNRESOLVED, Glyph, make_glyph
from unpress.pdf.fonts.math.families import alphabet_of
from unpress.pdf.fonts.math.large_signs import needs_outline, outlined
from unpress.pdf.fonts.programs.outlines import Outlines, read_outlines, scaled
from unpress.pdf.fonts.programs.program import Program
from unpress.pdf.fonts.programs.reading import read_program
from unpress.pdf.fonts.typeface import name_key
from unpress.pdf.syntax.objects import Dictionary

LOW_CODES: Final = 256
NOT_YET: Final = Glyph("", UNRESOLVED, 0.0, 0)
MOST_CACHED_GLYPHS: Final = 1 << 17


class Decoder:
    """Gives the text and width of a code. Simple and composite fonts each have their own."""

    def __init__(self, face: Typeface, descriptor: Dictionary) -> None:
        self.face = face
        self.descriptor = descriptor
        self.alphabet = alphabet_of(name_key(face.name)) if face.math else ""
        self._program: Program | None = None
        self._outlines: Outlines | None = None

    def program(self) -> Program:
        if self._program is None:
            self._program = read_program(self.descriptor)
        return self._program

    def outlines(self) -> Outlines:
        if self._outlines is None:
            self._outlines = read_outlines(self.descriptor)
        return self._outlines

    def text(self, code: i64) -> str | None:
        """None if nothing tells what the glyph means."""
        raise NotImplementedError

    def width(self, code: i64, text: str | None) -> float:
        """The advance, in units of the font's size."""
        raise NotImplementedError

    def outline(self, code: i64, text: str) -> Box:
        """The bounds of the glyph in units of the font's size, with y upwards. Void if they are unknown."""
        raise NotImplementedError


@final
class Font:
    """`cmap` splits strings into codes; without one, each byte is a code. `em` is in units of the font's size."""

    def __init__(self, decoder: Decoder, cmap: CMap | None = None, em: float = 1.0) -> None:
        self.face: Final[Typeface] = decoder.face
        self.decoder = decoder
        self.cmap = cmap
        self.em = em
        self.code_length: i64 = 1 if cmap is None else cmap.fixed_length()
        self.vertical = cmap is not None and cmap.vertical
        self.direction = 1.0  # negative if a Type 3 font's matrix turns its glyphs round
        self.is_missing = False  # a stand-in for one that the file does not have
        self.glyphs = vec[Glyph]([NOT_YET] * LOW_CODES)  # the low codes', then those that `slots` points to
        self.slots: Final = CodeTable()

    def glyph(self, code: i64) -> Glyph:
        if code < LOW_CODES:
            glyph = self.glyphs[code]
            if glyph.kind != UNRESOLVED:
                return glyph
        return self._resolve(code)

    def _resolve(self, code: i64) -> Glyph:
        slot = self.slots.get(code)
        if slot != MISSING:
            return self.glyphs[slot]
        text = self.decoder.text(code)
        glyph = make_glyph(text, self.decoder.width(code, text) * self.direction)
        if not self.vertical and needs_outline(glyph, self.face):
            glyph = outlined(glyph, scaled(self.decoder.outline(code, glyph.text), 1.0 / self.em), self.face)
        if code < LOW_CODES:
            self.glyphs[code] = glyph
        elif len(self.glyphs) < MOST_CACHED_GLYPHS:
            self.slots.put(code, len(self.glyphs))
            self.glyphs = append(self.glyphs, glyph)
        return glyph
