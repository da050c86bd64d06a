"""Widths for fonts that state none: those of the standard font that a viewer would put in their place (9.6.2.2)."""

from typing import Final

from unpress.model.page import Typeface
from unpress.pdf.fonts.symbols import symbol_family
from unpress.pdf.fonts.tables import font_tables

COURIER_WIDTH: Final = 0.6
USUAL_WIDTH: Final = 500


def standard_widths(face: Typeface) -> dict[str, int]:
    """By character, in thousandths of an em."""
    widths = font_tables().widths
    family = symbol_family(face.name)
    if family in widths:
        return widths[family]
    if "times" in face.name.lower():
        style = ("Bold" if face.bold else "") + ("Italic" if face.italic else "")
        return widths["Times-" + (style or "Roman")]
    return widths["Helvetica-Bold" if face.bold else "Helvetica"]


def standard_width(face: Typeface, widths: dict[str, int], text: str | None) -> float:
    if face.monospace:
        return COURIER_WIDTH
    return widths.get(text or " ", USUAL_WIDTH) / 1000
