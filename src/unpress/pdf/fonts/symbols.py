"""Fonts of symbols, whose codes say nothing without the font's name, and which producers map to private characters."""

from typing import Final

from unpress.model.symbol_fonts import UNKNOWN, has_private_codes, symbol_character
from unpress.pdf.fonts.glyph import is_usable
from unpress.pdf.fonts.tables import encodings, font_widths

BULLET: Final = "•"
SYMBOL_NAMES: Final = tuple(
    "symbolmt symbol, symbolps symbolstd symbolbold symbolidentity standardsym".split()
)
# Widths in OpenSymbol, in em
NARROWEST_PICTOGRAM: Final = 0.6
OPERATOR_WIDTH: Final = 0.794
SAME_WIDTH: Final = 0.06
USUAL_BULLETS: Final = "\uf0b7\uf0a7\uf076\uf0d8\uf0fc"  # Word's keep these codes in a substituted font


def symbol_family(name: str) -> str:
    """One of Symbol, ZapfDingbats, Wingdings, Wingdings 2 and Ornaments (any other pictures). Empty for text."""
    key = name.lower().replace(" ", "").replace("-", "")
    if key.startswith(SYMBOL_NAMES) or key.rstrip("0123456789") == "symbol":
        return "Symbol"
    if "dings" in key:
        if "wingdings2" in key:
            return "Wingdings 2"
        return "Wingdings" if "wingdings" in key and "wingdings3" not in key else "Ornaments"
    return "ZapfDingbats" if "dingbats" in key else ""


def symbol_text(family: str, code: int) -> str | None:
    """The character at a code of a symbol font. A pictogram that has none is taken for a bullet."""
    if family in ("Symbol", "ZapfDingbats"):
        return encodings()[family][code].strip("\0") or None
    if code < 0x20:
        return BULLET
    return symbol_character(code, family.lower()).replace(UNKNOWN, BULLET)


def private_text(text: str, font_name: str) -> str | None:
    """What a private character stands for in this font, if that can be told."""
    if len(text) != 1 or not 0xE000 <= ord(text) < 0xF900:
        return None
    if text == "\ue020" and font_name.startswith("KaTeX"):
        return "\u0338"  # the stroke of ≠
    family = symbol_family(font_name)
    if not has_private_codes(text):
        return BULLET if family or "symbol" in font_name.lower() else None
    code = ord(text) & 255
    if family:
        return symbol_text(family, code)
    if text in USUAL_BULLETS:
        return BULLET
    return chr(code) if 0x20 <= code < 0x7F else None


def usable_text(found: str | None, stated: str | None, code: int, font_name: str) -> str | None:
    """A code's text when /ToUnicode's (`stated`) is unusable and the font itself gives `found`.

    Empty if the code stands for nothing, and None if its meaning is unknown.
    """
    if found is not None and is_usable(found):
        return found
    return private_text(found or stated or "", font_name) or ("" if stated == "" or code == 0 else None)


def open_symbol_text(text: str, width: float) -> str | None:
    """LibreOffice draws both Symbol and Wingdings with OpenSymbol, and keeps their codes. The width tells which."""
    if len(text) != 1 or not has_private_codes(text) or text in USUAL_BULLETS:
        return None
    code = ord(text) & 255
    sign = symbol_text("Symbol", code)
    usual_width = font_widths("Symbol").get(sign or "", 0) / 1000
    if sign and code != 0xA0 and (width < NARROWEST_PICTOGRAM or abs(width - usual_width) < SAME_WIDTH):
        return sign
    return sign if sign and round(width, 3) == OPERATOR_WIDTH else symbol_text("Wingdings", code)
