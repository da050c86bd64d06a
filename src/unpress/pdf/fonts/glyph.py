"""What one character code draws: its text, made fit for output, and its width."""

import unicodedata
from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from unpress.model.characters import is_unspaced
from unpress.model.geometry import Box
from unpress.model.page import RIGHT_TO_LEFT

# Glyph.kind
LETTER: Final = 0  # any ordinary text without a space
IDEOGRAPH: Final = 1  # of a script that puts no spaces between words
BLANK: Final = 2
ACCENT: Final = 3  # a spacing accent, which may be drawn over a letter
MARK: Final = 4  # a combining mark
PHRASE: Final = 5  # text with spaces in it
SILENT: Final = 6  # stands for no text
UNDECODABLE: Final = 7
UNRESOLVED: Final = 8
OUTLINED: Final = 9  # a large sign or an accent of a formula, whose `box` is known

COMBINING_FORMS: Final = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛ˊˋ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
        "\u0301\u0300",
    )
)
# Adobe's private characters: pieces of tall brackets, and variants of signs.
ADOBE_PRIVATE: Final = dict(
    zip([0xF6BE, 0xF6D9, 0xF6DA, 0xF6DB, *range(0xF8E5, 0xF8FF)], "ȷ©®™‾⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")
)
SMALL_CAPITALS: Final = 0xF7  # Adobe's private page for them and old-style digits, at their Latin-1 codes
FIRST_HEBREW: Final = 0x590
LAST_ARABIC: Final = 0xFEFC
MATH_LETTERS: Final = 0x1D400 >> 10
FIRST_IDEOGRAPH: Final = 0x4E00
LAST_IDEOGRAPH: Final = 0x9FFF
JOINERS: Final = "\u200c\u200d"


@final
@mypyc_attr(acyclic=True)
class Glyph:
    """`width` is in em. `character` is the code point of a LETTER or IDEOGRAPH that has only one, or else 0."""

    def __init__(self, text: str, kind: i64, width: float, flags: i64) -> None:
        self.text = text
        self.kind = kind
        self.width = width
        self.flags = flags  # of a run that holds it
        self.character: i64 = ord(text) if kind <= IDEOGRAPH and len(text) == 1 else 0
        self.box: Box = (0.0, 0.0, 0.0, 0.0)  # of an OUTLINED glyph, in em from its origin, y downwards


def make_glyph(text: str | None, width: float) -> Glyph:
    """The glyph for a code's text. A right-to-left ligature is reversed, because runs are in visual order."""
    if text is None:
        return Glyph("", UNDECODABLE, width, 0)
    if len(text) == 1 and 32 < ord(text) < 126 and text != "^" and text != "`":
        return Glyph(text, LETTER, width, 0)
    if len(text) == 2 and text[0] == text[1] and ord(text[0]) >> 10 == MATH_LETTERS:
        text = text[0]  # Word maps each letter of an equation to two
    if len(text) == 1 and FIRST_IDEOGRAPH <= ord(text) <= LAST_IDEOGRAPH:
        return Glyph(text, IDEOGRAPH, width, 0)
    if "\xad" in text and not text.strip("-\xad‐"):  # a soft hyphen shows if it takes room
        text = "-" if width != 0.0 else ""
    if text.isspace():
        return Glyph(" ", BLANK, width, 0)
    text = " ".join("".join([_printable(character) for character in text]).split())
    if not text:
        return Glyph("", SILENT, width, 0)
    flags: i64 = 0
    for character in text:
        if FIRST_HEBREW <= ord(character) <= LAST_ARABIC:
            if unicodedata.bidirectional(character) in ("R", "AL"):
                flags = RIGHT_TO_LEFT
    return Glyph(text[::-1] if flags else text, _kind_of(text), width, flags)


def is_usable(text: str) -> bool:
    """Whether the text is real. Producers write controls, private characters and U+FFFD for unknown glyphs."""
    for character in text:
        code: i64 = ord(character)
        if code < 32:
            if not character.isspace() or code > 13:
                return code == 0 and text.strip("\0") != "" and is_usable(text.replace("\0", ""))
        elif (
            0x7F <= code < 0xA0
            or 0xFFFD <= code <= 0xFFFF
            or code >= 0xF0000
            or (0xD800 <= code < 0xF900 and code >> 8 != SMALL_CAPITALS and code not in ADOBE_PRIVATE)
        ):
            return False
    return True


def _printable(character: str) -> str:
    code: i64 = ord(character)
    if code >= 0x2F00:
        if code >> 8 == SMALL_CAPITALS:
            return _printable(chr(code & 255))
        # The radicals that stand in for ideographs, then ligatures and Arabic presentation forms
        if code <= 0x2FD5 or 0xFB00 <= code <= 0xFDEF or 0xFE70 <= code <= 0xFEFC:
            return unicodedata.normalize("NFKC", character).lstrip()
        character = ADOBE_PRIVATE.get(code, character)
    if character.isprintable() or character.isspace() or character in JOINERS:
        return character
    return character if unicodedata.category(character) == "Cn" else ""


def _kind_of(text: str) -> i64:
    if " " in text:
        return PHRASE
    if text in COMBINING_FORMS:
        return ACCENT
    code: i64 = ord(text[0])
    if code >= 0x300 and unicodedata.category(text[0]) in ("Mn", "Me", "Cf"):
        return MARK
    return IDEOGRAPH if is_unspaced(i32(code)) else LETTER
