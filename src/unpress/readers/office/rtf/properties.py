"""Applies RTF's formatting words to the current run, paragraph and table row."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import TRANSPARENT, UNCERTAIN, UNSTATED
from unpress.model.inlines import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.office.common.text_style import DELETED, HIDDEN, OUTLINED, TextStyle
from unpress.readers.office.rtf.definitions import Definitions
from unpress.readers.office.word.rows import CellFormat, RowFormat
from unpress.readers.office.word.story import ParagraphFormat

SWITCHES: Final = {
    "b": BOLD,
    "i": ITALIC,
    "strike": STRIKE,
    "striked": STRIKE,
    "v": HIDDEN,
    "deleted": DELETED,
    **dict.fromkeys(["outl", "shad", "embo", "impr"], OUTLINED),
}
DEFAULT_SIZE: Final = 24  # half-points
BORDER_SIDES: Final = ("clbrdr", "trbrdr")


@final
class GroupState:
    """The formatting that a group inherits, and that ends with it. It is copied before its first change."""

    def __init__(self, text_style: TextStyle, paragraph: ParagraphFormat, font: i64) -> None:
        self.text_style = text_style
        self.paragraph = paragraph
        self.font = font  # negative for the document's default
        self.owns_text_style = False
        self.owns_paragraph = False

    def inner(self) -> "GroupState":
        return GroupState(self.text_style, self.paragraph, self.font)

    def format_run(self, name: str, value: i64, definitions: Definitions) -> None:
        if name == "plain":
            self.text_style, self.font, self.owns_text_style = plain_style(), -1, True
            return
        if name == "f":
            self.font = value
            return
        if not self.owns_text_style:
            self.text_style, self.owns_text_style = self.text_style.copy(), True
        style = self.text_style
        if name == "fs":
            style.set_size(value)
        elif name in SWITCHES:
            style.set(SWITCHES[name], value != 0)
        elif name == "cf":
            style.color = definitions.color(value)
        elif name == "highlight" or name == "chcbpat" or name == "cb":
            style.fill = definitions.color(value) if value else UNSTATED
        elif name == "chshdng":
            style.fill = UNCERTAIN if value else style.fill
        else:
            style.set(SUPERSCRIPT, name == "super" and value != 0)
            style.set(SUBSCRIPT, name == "sub" and value != 0)

    def format_paragraph(self, name: str, value: i64, definitions: Definitions) -> None:
        if name == "pard":
            self.paragraph, self.owns_paragraph = ParagraphFormat(), True
            return
        if not self.owns_paragraph:
            self.paragraph, self.owns_paragraph = self.paragraph.copy(), True
        paragraph = self.paragraph
        if name == "li":
            paragraph.indent, paragraph.has_indent = value, True
        elif name == "itap":
            paragraph.depth = value or paragraph.depth
        elif name == "intbl":
            paragraph.depth = max(paragraph.depth, 1)
        elif name == "s":
            paragraph.take_meaning(definitions.style(value))
        elif name == "ls":
            paragraph.list_id = value
        elif name == "ilvl":
            paragraph.list_level = value
        elif name == "outlinelevel":
            paragraph.outline_level = value
        elif name == "cbpat" and paragraph.shading != UNCERTAIN:
            paragraph.shading = definitions.color(value) if value else TRANSPARENT
        elif name == "shading" and value:
            paragraph.shading = UNCERTAIN
        elif name == "dropcapli":
            paragraph.is_drop_cap = value > 0


def plain_style() -> TextStyle:
    style = TextStyle()
    style.size = DEFAULT_SIZE
    return style


@final
class RowDefinition:
    """The row format that is being defined. It holds for each row until the next \\trowd."""

    def __init__(self) -> None:
        self.format = RowFormat()
        self.cell = CellFormat(0)
        self.names_side = False  # whether a border's style would belong to a cell

    def apply(self, name: str, value: i64) -> None:
        if name == "cellx":
            self.cell.right = value
            self.format.cells.append(self.cell)
            self.cell = CellFormat(0)
        elif name.startswith("brdr"):
            if self.names_side and name != "brdrnone" and name != "brdrtbl":
                self.format.has_borders = True
        elif name == "trowd":
            self.format, self.cell = RowFormat(), CellFormat(0)
        elif name == "trleft":
            self.format.left = value
        elif name == "trhdr":
            self.format.is_header = value != 0
        elif name == "clmrg":
            self.cell.joins_left = True
        elif name == "clvmrg":
            self.cell.joins_above = True
        elif value and (name == "clcbpat" or name == "clshdng" or name == "trcbpat"):
            self.format.is_shaded = True
        self.names_side = name.startswith(BORDER_SIDES)
