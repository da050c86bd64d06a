"""Guesses a glyph's character from its index, as a last resort, and only if the font's widths agree."""

from typing import Final

from unpress.pdf.fonts.glyph_names import text_of_name
from unpress.pdf.fonts.tables import standard_names

# In the Macintosh order of glyphs, which most TrueType fonts start with, ASCII stands this far below its codes.
ASCII_OFFSET: Final = 29
SPACE_INDEX: Final = 3
FIRST_UNSHARED_INDEX: Final = 172  # Windows' fonts leave out the no-break space, which stands here
NARROW_LETTERS: Final = " .,iltfr"
WIDE_LETTERS: Final = "aeonumwMWOHDN"
FEWEST_KNOWN_WIDTHS: Final = 5
WIDEST_NARROW_LETTER: Final = 334.0


def widths_fit(widths: dict[int, float], offset: int) -> bool:
    """Whether narrow and wide letters stand where they would if the indexes were ASCII less `offset`."""
    narrow = sorted(_widths_of(NARROW_LETTERS, widths, offset))
    wide = _widths_of(WIDE_LETTERS, widths, offset)
    if len(narrow) < 2 or len(wide) < 2 or len(narrow) + len(wide) < FEWEST_KNOWN_WIDTHS:
        return False
    return narrow[0] <= WIDEST_NARROW_LETTER and narrow[-2] < min(wide) and narrow[-1] < max(wide)


def _widths_of(letters: str, widths: dict[int, float], offset: int) -> list[float]:
    found = [widths.get(ord(letter) - offset, 0.0) for letter in letters]
    return [width for width in found if width > 0.0]


def text_in_usual_order(index: int) -> str | None:
    names = standard_names("mac")
    if index >= FIRST_UNSHARED_INDEX:
        index += 1
    return text_of_name(names[index]) if 0 <= index < len(names) else None
