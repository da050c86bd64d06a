"""Assembles a workbook from its sheets, in the same way for every spreadsheet format."""

import re
from typing import Final, final

from unpress.model.blocks import HEADING, Block, text_block
from unpress.model.content import Content, Stats
from unpress.model.geometry import Location
from unpress.readers.office.common.omissions import Omissions
from unpress.readers.office.common.paragraphs import (
    comment_blocks,
    held,
    locate,
    plain_blocks,
    without_repeats,
)
from unpress.readers.office.spreadsheets.grids import SheetLayout
from unpress.readers.office.spreadsheets.sheet import Sheet
from unpress.readers.office.spreadsheets.strings import Strings
from unpress.readers.office.spreadsheets.styles import CellStyles

NAME_LEVEL: Final = 2
MISSING_VALUE: Final = "a formula has no saved result; open and save the file to get it"
# ECMA-376 18.3.1.39: a font, a size, a colour, or one letter for a style, a field or a place on the page.
MARGIN_CODE: Final = re.compile(r'&(?:"[^"]*"|[0-9]+|K[0-9A-Fa-f+-]{6}|.)')
HYPERLINK_FORMULA: Final = re.compile(r'(?:\w+:)?=?\s*HYPERLINK\(\s*"([^"]*)"\s*[,;)]')


def link_in_formula(formula: str) -> str:
    """The target of a HYPERLINK formula, unless it is computed."""
    match = HYPERLINK_FORMULA.match(formula) if "HYPERLINK" in formula else None
    return match[1] if match else ""


def _margin_text(match: re.Match[str]) -> str:
    return "&" if match[0] == "&&" else " " if match[0] in ("&L", "&C", "&R") else ""


def add_margin(sheet: Sheet, code: str, type: str) -> None:
    """A sheet's printed header or footer, without its fields."""
    text = " ".join(MARGIN_CODE.sub(_margin_text, code).split())
    sheet.margins += held(plain_blocks(text, type), sheet.budget)


def add_comment(sheet: Sheet, reference: str, author: str, blocks: list[Block]) -> None:
    comments = comment_blocks(blocks, author.strip(), reference)
    for comment in comments:  # Excel types the author's name into a new note
        comment.inlines[0].text = comment.inlines[0].text.removeprefix(author + ":\n")
    locate(comments, Location(sheet=sheet.name, range=reference))
    sheet.comments += held(comments, sheet.budget)


@final
class Workbook:
    """Its reader fills `styles` and `strings`, and then adds the sheets."""

    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.context = omissions.context
        self.styles = CellStyles(self.context.budget)
        self.strings = Strings(self.styles)
        self.blocks: list[Block] = []
        self.margins: set[str] = set()
        self.sheets = 0
        self.rows = 0

    def skips(self, name: str, hidden: bool) -> bool:
        """Counts a sheet, and says whether to leave it out."""
        self.sheets += 1
        self.context.budget.hold_blocks(1)
        return self.omissions.skips(hidden, sheet=name)

    def add(self, sheet: Sheet) -> None:
        layout = SheetLayout(sheet)
        blocks = (
            layout.blocks() + sheet.drawings + sheet.comments + without_repeats(sheet.margins, self.margins)
        )
        if sheet.name.strip():
            blocks.insert(0, text_block(HEADING, sheet.name.strip(), NAME_LEVEL))
        locate(blocks, Location(sheet=sheet.name))
        self.blocks += blocks
        self.rows += len(layout.rows)
        if sheet.cut_rows:
            detail = f"the sheet was cut after {sheet.max_rows} rows"
            self.context.warn("truncated_rows", detail, sheet=sheet.name)
        if sheet.cut_columns:
            detail = f"the sheet was cut after {sheet.max_columns} columns"
            self.context.warn("truncated_cols", detail, sheet=sheet.name)
        sheet.omissions.report(sheet=sheet.name)

    def content(self, metadata: dict[str, str]) -> Content:
        self.omissions.report()
        return Content(self.blocks, None, metadata, Stats(sheets=self.sheets, rows=self.rows))
