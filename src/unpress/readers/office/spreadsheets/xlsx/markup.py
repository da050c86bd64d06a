"""The XML parts of a workbook (ECMA-376 18). Strings and rows are streamed, never held as a tree."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER
from unpress.model.cell_ranges import Area, parse_areas
from unpress.model.errors import DamagedFileError
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.spreadsheets.dates import serial_of
from unpress.readers.office.spreadsheets.sheet import LAST_COLUMN, Sheet
from unpress.readers.office.spreadsheets.strings import Strings
from unpress.readers.office.spreadsheets.styles import CellStyle
from unpress.readers.office.spreadsheets.workbook import (
    MISSING_VALUE,
    Workbook,
    add_comment,
    add_margin,
    link_in_formula,
)
from unpress.readers.office.spreadsheets.xlsx.strings import string_of, unescaped
from unpress.readers.office.spreadsheets.xlsx.styles import read_styles
from unpress.sources.containers.xml import XmlParser
from unpress.sources.containers.xml_element import MISSING, Element

STRINGS_AT_ONCE: Final = 256


def read_book(main: Part, book: Workbook) -> list[tuple[str, str, bool]]:
    """Reads the styles and strings. Returns each sheet's name, its relationship's id, and whether it is hidden."""
    root = main.required_xml("x:workbook", "workbook")
    book.styles.from_1904 = root.child("x:workbookPr").flag("date1904")
    read_styles(main, book.styles)
    strings = main.first("sharedStrings", "xl/sharedStrings.xml")
    if main.parts.has(strings.name):
        book.strings.read_more = StringReader(strings).read_more
    return [
        (unescaped(sheet.get("name")), sheet.get("r:id"), sheet.get("state", "visible") != "visible")
        for sheet in root.child("x:sheets").children
    ]


@final
class StringReader:
    """Reads shared strings as cells ask for them, so a sheet that is cut short leaves the rest unread."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.parser: XmlParser | None = None

    def read_more(self, strings: Strings) -> bool:
        try:
            parser = self.parser = self.parser or self.part.parts.parser(self.part.name)
            for _ in range(STRINGS_AT_ONCE):
                item = parser.next("x:si")
                if item is MISSING:
                    parser.release()
                    return False
                text, runs = string_of(item)
                strings.add(text, runs)
        except DamagedFileError:
            return False  # each cell that needs a missing string says so
        return True


def read_sheet(part: Part, book: Workbook, sheet: Sheet) -> None:
    parser = part.parts.parser(part.name)
    cells = CellReader(book, sheet)
    while (row := parser.next("x:row")) is not MISSING:
        if not sheet.cut_rows:
            cells.read_row(row)
        elif parser.more is not None:  # merges and links come after the rows, but are not worth a long wait
            sheet.repaint()
            break
    root = parser.root
    for merge in root.child("x:mergeCells").children:
        for area in parse_areas(merge.get("ref")):
            sheet.add_merge(area)
    for link in root.child("x:hyperlinks").children:
        for area in parse_areas(link.get("ref")):
            sheet.add_link(area, part.link(link.get("r:id")), link.get("location"))
    for margin in root.child("x:headerFooter").children:
        add_margin(sheet, unescaped(margin.text), PAGE_HEADER if "Header" in margin.tag else PAGE_FOOTER)
    if sheet.faint:
        _read_repainted(root, sheet)
    parser.release()
    for table in part.related("table"):
        sheet.tables += parse_areas(table.xml().get("ref"))


def _read_repainted(root: Element, sheet: Sheet) -> None:
    for child in root.children:
        if child.tag == "x:conditionalFormatting":
            sheet.repaint(child.get("sqref"))
        elif child.tag == "x:picture":
            sheet.repaint()
        elif child.local == "conditionalFormatting":  # Excel 2010's kinds, in an extension
            sheet.repaint(" ".join([one.text for one in child.children if one.local == "sqref"]))
        else:
            _read_repainted(child, sheet)


def read_comments(part: Part, sheet: Sheet) -> None:
    root = part.xml()
    authors = [author.text for author in root.child("x:authors").children]
    for comment in root.child("x:commentList").children:
        index = comment.integer("authorId", -1)
        author = authors[index] if 0 <= index < len(authors) else ""
        add_comment(sheet, comment.get("ref"), author, plain_blocks(string_of(comment.child("x:text"))[0]))


def _column_of(cell: Element, default: i64) -> i64:
    position = cell.locate("r")
    if position < 0:
        return default
    data = cell.scope.data
    number: i64 = 0
    while number < LAST_COLUMN:
        letter = (i64(data[position]) | 0x20) - ord("a")
        if letter < 0 or letter >= 26:
            break
        number = number * 26 + letter + 1
        position += 1
    return min(number, LAST_COLUMN) - 1 if number else default


@final
class CellReader:
    def __init__(self, book: Workbook, sheet: Sheet) -> None:
        self.book = book
        self.sheet = sheet
        self.row: i64 = -1
        self.column: i64 = -1

    def read_row(self, row: Element) -> None:
        self.row = max(row.integer("r", self.row + 2) - 1, 0)
        self.column = -1
        for cell in row.children:
            self.column = _column_of(cell, self.column + 1)
            if cell.children and cell.tag == "x:c":
                self._read_cell(cell)

    def _read_cell(self, cell: Element) -> None:
        sheet = self.sheet
        style = self.book.styles.at(cell.integer("s"))
        kind = cell.get("t")
        value = MISSING
        formula = MISSING
        for child in cell.children:
            if child.tag == "x:v":
                value = child
            elif child.tag == "x:f":
                formula = child
            elif child.tag == "x:is":
                text, runs = string_of(child)
                if runs is None:
                    sheet.add_text(self.row, self.column, text, style)
                else:
                    sheet.add_runs(self.row, self.column, text, runs, self.book.strings, style)
                return
        if formula is not MISSING:
            has_result = bool(value.text) or (kind == "str" and value is not MISSING)
            self._read_formula(formula.text, has_result, style)
        if value.text:
            self._read_value(kind, value.text, style)

    def _read_formula(self, formula: str, has_result: bool, style: CellStyle) -> None:
        if not has_result:
            self.sheet.omissions.note("missing_value", MISSING_VALUE)
            if formula and style.format.text_pieces == [""]:  # its format shows no text
                self.sheet.add_text(self.row, self.column, "=" + formula, style)
            elif formula:
                self.sheet.add_styled(self.row, self.column, "=" + formula, None, style)
        elif link := link_in_formula(formula):
            self.sheet.add_link(Area(self.row, self.column, self.row, self.column), link)

    def _read_value(self, kind: str, text: str, style: CellStyle) -> None:
        sheet = self.sheet
        try:
            if not kind or kind == "n":
                sheet.add_number(self.row, self.column, float(text), style)
            elif kind == "s":
                sheet.add_shared(self.row, self.column, self.book.strings, int(text), style)
            elif kind == "b":
                sheet.add_boolean(self.row, self.column, text.strip().lower() in ("1", "true"), style)
            elif kind == "d" and not style.format.is_general:
                sheet.add_number(self.row, self.column, serial_of(text, self.book.styles.from_1904), style)
            else:
                sheet.add_text(self.row, self.column, unescaped(text), style)
        except ValueError:
            sheet.add_text(self.row, self.column, text, style)
