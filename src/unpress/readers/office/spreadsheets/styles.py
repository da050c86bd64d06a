"""A workbook's cell formats: the number format, the font, and whether its letters can be read."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import BLACK, UNCERTAIN, WHITE, look_alike
from unpress.readers.office.spreadsheets.number_format import BUILT_IN, NumberFormat, nodes_of
from unpress.runtime.budget import Budget

# As XLS and XLSB number them
BASELINE: Final = 0
SUPERSCRIPT: Final = 1
SUBSCRIPT: Final = 2
# Colours that are known by a name
INDEXED: Final = WHITE + 1  # plus an index into the palette
PALETTE_SIZE: Final = 64  # the higher indices are the system's colours
THEME_LIGHT: Final = INDEXED + PALETTE_SIZE
THEME_DARK: Final = THEME_LIGHT + 1
USUAL: Final = {
    **dict.fromkeys([INDEXED, INDEXED + 8, THEME_DARK], BLACK),
    **dict.fromkeys([INDEXED + 1, INDEXED + 9, THEME_LIGHT], WHITE),
}


def indexed(index: i64) -> i64:
    return INDEXED + index if 0 <= index < PALETTE_SIZE else UNCERTAIN


@final
class CellFont:
    def __init__(
        self, bold: bool = False, is_tiny: bool = False, color: i64 = UNCERTAIN, script: i64 = BASELINE
    ) -> None:
        self.bold = bold
        self.is_tiny = is_tiny
        self.color = color
        self.script = script if script in (SUPERSCRIPT, SUBSCRIPT) else BASELINE


PLAIN_FONT: Final = CellFont()


@final
class CellStyle:
    """`is_faint`: its text is tiny or in the colour of its `fill`, unless something paints over the cell."""

    def __init__(self, format: NumberFormat, bold: bool, fill: i64, is_faint: bool) -> None:
        self.format = format
        self.bold = bold
        self.fill = fill
        self.is_faint = is_faint


PLAIN: Final = CellStyle(NumberFormat(""), False, UNCERTAIN, False)


@final
class CellStyles:
    """The cell formats by index. A number format's code is parsed when a cell first uses it."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.from_1904 = False
        self.codes: dict[int, str] = {}
        self.fonts: list[CellFont] = []
        self.palette: dict[int, int] = {}  # the indexed colours that the workbook sets
        self.theme_color: Callable[[str], int] | None = None
        self.is_approximate: Callable[[int], bool] | None = None  # whether a format's colours are inexact
        self.entries: list[tuple[int, int]] = []  # the ids of the number format and the font
        self.fills: list[int] = []
        self.formats: dict[int, NumberFormat] = {}
        self.styles: list[CellStyle | None] = []

    def add(self, format_id: int, font_id: int, fill: int) -> None:
        self.entries.append((format_id, font_id))
        self.fills.append(fill)
        self.styles.append(None)

    def font(self, index: int) -> CellFont:
        return self.fonts[index] if 0 <= index < len(self.fonts) else PLAIN_FONT

    def at(self, index: int) -> CellStyle:
        if not 0 <= index < len(self.styles):
            return PLAIN
        style = self.styles[index]
        if style is None:
            format_id, font_id = self.entries[index]
            if format_id not in self.formats:
                code = self.codes.get(format_id, BUILT_IN.get(format_id, ""))
                self.budget.hold_nodes(nodes_of(code))
                self.formats[format_id] = NumberFormat(code, self.from_1904)
            format, font = self.formats[format_id], self.font(font_id)
            is_approximate = self.is_approximate
            in_doubt = format.has_color or (is_approximate is not None and is_approximate(index))
            fill = UNCERTAIN if in_doubt else self.fills[index]
            style = self.styles[index] = CellStyle(format, font.bold, fill, self.is_faint(font, fill))
        return style

    def is_faint(self, font: CellFont, fill: i64) -> bool:
        """Whether the font is tiny or has the fill's colour. The theme is read only to confirm the latter."""
        if font.is_tiny or look_alike(font.color, fill):
            return True
        if not look_alike(self._likely(font.color), self._likely(fill)):
            return False
        return look_alike(self._actual(font.color), self._actual(fill))

    def _likely(self, color: int) -> int:
        return self.palette.get(color, USUAL.get(color, color))

    def _actual(self, color: int) -> int:
        theme_color = self.theme_color
        if theme_color is None or color not in (THEME_LIGHT, THEME_DARK):
            return self._likely(color)
        return theme_color("lt1" if color == THEME_LIGHT else "dk1")
