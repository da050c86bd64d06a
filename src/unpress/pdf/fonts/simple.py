"""Type 1, TrueType and Type 3 fonts, in which each byte is a code (9.6).

A code's text comes from the first of these that knows: /ToUnicode, /Differences, the named base encoding,
the font program, and the encoding that such a font usually has.
"""

import re
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.model.boxes import nowhere
from unpress.model.geometry import Box
from unpress.model.math.alphabets import styled
from unpress.model.page import Typeface
from unpress.model.symbol_fonts import UNKNOWN
from unpress.pdf.fonts.bitmap_tex import LIGATURES, upper_half_text
from unpress.pdf.fonts.cmap import CMap, embedded_cmap
from unpress.pdf.fonts.font import Decoder
from unpress.pdf.fonts.glyph import is_usable
from unpress.pdf.fonts.glyph_names import code_in_name, index_in_name, names_its_code, text_of_name
from unpress.pdf.fonts.glyph_order import ASCII_OFFSET, SPACE_INDEX, text_in_usual_order, widths_fit
from unpress.pdf.fonts.math.names import math_text
from unpress.pdf.fonts.math.publishers import false_map_of, has_symbol_names, true_text
from unpress.pdf.fonts.programs.reading import is_embedded
from unpress.pdf.fonts.standard import standard_width, standard_widths
from unpress.pdf.fonts.symbols import open_symbol_text, private_text, symbol_family, symbol_text, usable_text
from unpress.pdf.fonts.tables import encodings, listed_text
from unpress.pdf.syntax.filters import decode_start
from unpress.pdf.syntax.objects import Dictionary, as_dictionary
from unpress.pdf.syntax.tokens import SPACE

CODES: Final = 256
ASCII_CODES: Final = 127
FIRST_CONTROL_IN_USE: Final = 3  # in a renumbered subset, which may keep a few codes before it blank
GLYPH_UNIT: Final = 0.001
TYPE3_HEADER_SIZE: Final = 128  # bytes
TYPE3_BOX: Final = rb"(-?\d+\.?\d*)\s+" * 4 + rb"d1"
# TeX's fonts for drawing diagrams
STROKE_FONTS: Final = tuple("LINE10 LINEW10 LCIRCLE XYATIP XYBTIP XYDASH XYCMAT XYCMBT XYBSQL".split())


@final
class SimpleDecoder(Decoder):
    def __init__(self, font: Dictionary, descriptor: Dictionary, face: Typeface, widths: vec[float]) -> None:
        super().__init__(face, descriptor)
        self.font = font
        self.widths = widths
        self.first_code = font.integer("FirstChar")
        self.is_type3 = font.is_name("Subtype", "Type3")
        matrix = font.numbers("FontMatrix")
        self.unit = matrix[0] if self.is_type3 and len(matrix) == 6 else GLYPH_UNIT
        self.family = symbol_family(face.name)
        self.is_strokes = face.name.upper().startswith(STROKE_FONTS)
        stream = font.child("ToUnicode")
        self.to_unicode: CMap | None = embedded_cmap(stream) if stream.stream_start >= 0 else None
        self.differences: dict[int, str] | None = None
        self.base_encoding = ""
        self.standard_widths: dict[str, int] | None = None
        self.false_map = false_map_of(face.name)
        if (
            not self.false_map
            and face.name.startswith("Adv")
            and has_symbol_names(self._differences().values())
        ):
            self.false_map = "symbols"

    def width(self, code: i64, text: str | None) -> float:
        if code >= self.first_code and code - self.first_code < len(self.widths):
            return self.widths[code - self.first_code] * self.unit
        missing = self.descriptor.number("MissingWidth")
        if len(self.widths) and (missing or self.is_type3 or is_embedded(self.descriptor)):
            return missing * self.unit
        if self.standard_widths is None:
            self.standard_widths = standard_widths(self.face)
        return standard_width(self.face, self.standard_widths, text)

    def outline(self, code: i64, text: str) -> Box:
        name = self._name(code)
        if self.is_type3:
            return self._type3_outline(name)
        return self.outlines().box(name, self.program().find_glyph(name, code, text))

    def _type3_outline(self, name: str) -> Box:
        """A glyph's procedure starts by stating it (9.6.5)."""
        header = decode_start(self.font.child("CharProcs").child(name), TYPE3_HEADER_SIZE)
        found = re.search(TYPE3_BOX, header[:TYPE3_HEADER_SIZE])
        matrix = self.font.numbers("FontMatrix")
        if found is None or len(matrix) != 6:
            return nowhere()
        first, second = float(found[2]) * matrix[3], float(found[4]) * matrix[3]
        return (
            float(found[1]) * matrix[0],
            min(first, second),
            float(found[3]) * matrix[0],
            max(first, second),
        )

    def _name(self, code: i64) -> str:
        name = self._differences().get(code, "")
        return name or ("" if self.base_encoding else self.program().code_names.get(code, ""))

    def text(self, code: i64) -> str | None:
        self.font.source.store.weigh(1)
        text = true_text(self.false_map, self._name(code), code) if self.false_map else None
        if text == UNKNOWN:
            return None
        if text is None and self.face.math and not self.is_type3:
            text = math_text(self._name(code))
        if text is None or not is_usable(text):
            text = self._mapped_text(code)
        return styled(text, self.alphabet) if text and self.alphabet else text

    def _mapped_text(self, code: i64) -> str | None:
        stated = self.to_unicode.text(code, self.font.source.store.budget) if self.to_unicode else None
        if stated and is_usable(stated):
            return stated
        text = private_text(stated, self.face.name) if stated and self.family else None
        if stated and self.face.name == "OpenSymbol":
            text = open_symbol_text(stated, self.width(code, None))
        text = text or self._encoded_text(code)
        return usable_text(text, stated, code, self.face.name)

    def _encoded_text(self, code: i64) -> str | None:
        if self.is_strokes:
            return ""
        name = self._differences().get(code)
        if name is not None:
            return self._named_text(name, code)
        if "dings" in self.family and not self._is_renumbered():
            return symbol_text(self.family, code)
        if self.base_encoding and not self.family:
            text = _from_encoding(self.base_encoding, code)
            if text is not None:
                return text
        name = self.program().code_names.get(code, "")
        if name:
            return self._named_text(name, code)
        return self.program().text_of_code(code) or self._usual_text(code)

    def _named_text(self, name: str, code: i64) -> str | None:
        if name == ".notdef":
            return " "
        if self.family == "ZapfDingbats" or (self.face.name.startswith("Zapf") and name[1:].isdigit()):
            return listed_text("dingbats", name) or text_of_name(name)
        if "dings" in self.family:
            return symbol_text(self.family, code)
        text = text_of_name(name)
        if text is not None:
            return text
        if names_its_code(name, code) and not (index_in_name(name) >= 0 and self._has_usual_order()):
            return self._bitmap_text(name, code) or self._usual_text(code)
        number = code_in_name(name)
        if SPACE <= number < CODES and not self.face.math:
            return _from_encoding("WinAnsi", number)
        index = index_in_name(name)
        if index >= 0:
            text = self.program().text_of_glyph(index)
            if text is None and (index == SPACE_INDEX or self._has_usual_order()):
                text = text_in_usual_order(index)
        return text or (None if self.face.math else self._usual_text(code))

    def _bitmap_text(self, name: str, code: i64) -> str | None:
        """The text of a code in one of TeX's bitmap fonts. pdfTeX calls them F1, F2, and their glyphs a1, a2."""
        if not self.is_type3 or self._is_renumbered():
            return None
        if code > ASCII_CODES and name.startswith("a") and self.font.name("Name").startswith("F"):
            return upper_half_text(code, self._differences())
        return LIGATURES.get(code)

    def _has_usual_order(self) -> bool:
        names = self._differences()
        return widths_fit(
            {index_in_name(name): self.width(code, None) / GLYPH_UNIT for code, name in names.items()},
            ASCII_OFFSET,
        )

    def _usual_text(self, code: i64) -> str | None:
        if self._is_renumbered():
            return None
        if self.family:
            return symbol_text(self.family, code)
        if chr(code) in "\t\n\r":
            return " "
        if code < SPACE:
            if self.font.is_empty():
                return LIGATURES.get(code)
            return None if self.is_type3 or is_embedded(self.descriptor) else ""  # a viewer draws nothing
        is_type1 = not self.is_type3 and not self.font.is_name("Subtype", "TrueType")
        return (_from_encoding("Standard", code) if is_type1 else None) or _from_encoding("WinAnsi", code)

    def _is_renumbered(self) -> bool:
        """Whether this is a subset whose codes count glyphs in their order of use, and so mean nothing."""
        if not 0 < len(self.widths) < ASCII_CODES or self.first_code > FIRST_CONTROL_IN_USE:
            return False
        if not self.is_type3 and not is_embedded(self.descriptor):
            return False
        widths = {
            int(self.first_code + at): self.widths[at] * self.unit / GLYPH_UNIT
            for at in range(len(self.widths))
        }
        controls = [widths.get(code, 1.0) for code in range(FIRST_CONTROL_IN_USE, FIRST_CONTROL_IN_USE + 8)]
        return 0.0 not in controls and not widths_fit(widths, 0)

    def _differences(self) -> dict[int, str]:
        if self.differences is None:
            self.differences = self._read_encoding()
        return self.differences

    def _read_encoding(self) -> dict[int, str]:
        encoding = self.font.get("Encoding")
        base = encoding if isinstance(encoding, str) else as_dictionary(encoding).name("BaseEncoding")
        base = base.removesuffix("Encoding")
        self.base_encoding = base if base in encodings() else ""
        differences: dict[int, str] = {}
        code = 0
        for item in as_dictionary(encoding).array("Differences"):
            if isinstance(item, int):
                code = item
            elif isinstance(item, str):
                if 0 <= code < CODES:
                    differences[code] = item
                code += 1
        return differences


def _from_encoding(encoding: str, code: i64) -> str | None:
    character = encodings()[encoding][code]
    return None if character == "\0" else character
