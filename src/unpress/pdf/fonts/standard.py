"""Widths for fonts that state none: those of the standard font that a viewer would put in their place (9.6.2.2)."""

from typing import Final

from unpress.model.page import Typeface
from unpress.pdf.fonts.symbols import symbol_family
from unpress.pdf.fonts.tables import font_widths

COURIER_WIDTH: Final = 0.6
USUAL_WIDTH: Final = 500


def standard_widths(face: Typeface) -> dict[str, int]:
    """By character, in thousandths of an em."""
    font = symbol_family(face.name)
    if font not in ("Symbol", "ZapfDingbats"):
        font = "Helvetica-Bold" if face.bold else "Helvetica"
        if "times" in face.name.lower():
            font = "Times-" + (("Bold" if face.bold else "") + ("Italic" if face.italic else "") or "Roman")
    return font_widths(font)


def standard_width(face: Typeface, widths: dict[str, int], text: str | None) -> float:
    if face.monospace:
        return COURIER_WIDTH
    return widths.get(text or " ", USUAL_WIDTH) / 1000
