"""The binary parts of an XLSB workbook, by the record numbers of [MS-XLSB] 2.3."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER
from unpress.model.cell_ranges import Area
from unpress.model.colors import UNCERTAIN
from unpress.model.errors import DamagedFileError
from unpress.readers.office.binary.numbers import Cursor
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.spreadsheets.binary import (
    HYPERLINK_CALL,
    fill_color,
    font_from,
    formula_link,
    read_area,
    rk_number,
)
from unpress.readers.office.spreadsheets.sheet import LAST_COLUMN, MAX_REPAINTED, Sheet
from unpress.readers.office.spreadsheets.strings import Strings, TextRun, text_of
from unpress.readers.office.spreadsheets.styles import PALETTE_SIZE
from unpress.readers.office.spreadsheets.workbook import Workbook, add_comment, add_margin

ROW: Final = 0
RK: Final = 2
ERROR: Final = 3
BOOLEAN: Final = 4
REAL: Final = 5
STRING: Final = 6
SHARED_STRING: Final = 7
FORMULA_STRING: Final = 8
FORMULA_NUMBER: Final = 9
FORMULA_BOOLEAN: Final = 10
FORMULA_ERROR: Final = 11
SHORT_CELLS: Final = 11  # added to the types up to SHARED_STRING: the same, in the next column
STRING_ITEM: Final = 19
FONT: Final = 43
FORMAT: Final = 44
FILL: Final = 45
CELL_FORMAT: Final = 47
RICH_STRING: Final = 62
WORKBOOK_PROPERTIES: Final = 153
SHEET: Final = 156
MERGE: Final = 176
TABLE: Final = 343
CONDITIONAL_FORMAT: Final = 461
HEADER_FOOTER: Final = 479
HYPERLINK: Final = 494
BACKGROUND_PICTURE: Final = 562
BEGIN_CELL_FORMATS: Final = 617
COMMENT_AUTHOR: Final = 632
BEGIN_COMMENT: Final = 635
COMMENT_TEXT: Final = 637
EXTENDED_CONDITIONAL_FORMAT: Final = 1046
NULL_STRING: Final = 0xFFFFFFFF
LONGEST_STRING: Final = 32767  # that Excel writes
PER_LONG_BYTE: Final = 32  # bytes of memory, for each byte of a longer string that is split into words


@final
class PartRecords(Cursor):
    def __init__(self, part: Part) -> None:
        self.part = part
        super().__init__(part.parts.read(part.name) if part.name else b"")
        part.budget.hold_bytes(len(self.data))

    def next(self) -> bool:
        self.part.budget.tick()
        self.position = self.end
        if self.position >= len(self.data):
            return False
        self.type = self._variable(2)
        size = self._variable(4)
        self.end = self.position + size
        if self.end > len(self.data):
            context = self.part.parts.context
            context.warn("truncated_file", "the part is cut off or damaged", part=self.part.name)
            return False
        return True

    def _variable(self, most: i64) -> i64:
        number: i64 = 0
        for index in range(most):
            byte: i64 = self.data[self.position] if self.position < len(self.data) else 0
            self.position += 1
            number |= (byte & 0x7F) << (7 * index)
            if byte < 0x80:
                break
        return number

    def string(self, skipped: i64 = 0) -> str:
        self.position += skipped
        length = self.integer(4)
        start = self.position
        self.position += 0 if length == NULL_STRING else 2 * length
        if length != NULL_STRING and length > LONGEST_STRING:
            self.part.budget.expect_bytes(PER_LONG_BYTE * (min(self.position, self.end) - start))
        return self.data[start : min(self.position, self.end)].decode("utf-16-le", "replace")

    def rich_string(self, strings: Strings) -> tuple[str, list[TextRun] | None]:
        has_runs = self.integer(1) & 1
        text = self.string()
        if not has_runs:
            return text, None
        count = min(self.integer(4), self.left() // 4)
        self.part.budget.hold_nodes(max(count, 0))
        runs = strings.runs_from(text, [(int(self.integer(2)), int(self.integer(2))) for _ in range(count)])
        return text_of(runs), runs

    def plain_color(self) -> i64:
        """A BrtColor (2.4.337) as RGB. UNCERTAIN if it is automatic or tinted, or states no RGB."""
        flags, index, tint, color = self.integer(1), self.integer(1), self.integer(2), self.color()
        is_automatic = flags >> 1 == 0 or (flags >> 1 == 1 and index >= PALETTE_SIZE)
        return color if flags & 1 and not (tint or is_automatic) else UNCERTAIN


def read_book(main: Part, book: Workbook) -> list[tuple[str, str, bool]]:
    """The same as `markup.read_book`."""
    sheets: list[tuple[str, str, bool]] = []
    records = PartRecords(main)
    while records.next():
        if records.type == WORKBOOK_PROPERTIES:
            book.styles.from_1904 = bool(records.integer(4) & 1)
        elif records.type == SHEET:
            sheets.append(_sheet_entry(records))
            main.budget.hold_nodes(1)
    if not sheets:
        raise DamagedFileError(f"{main.name} holds no workbook")
    _read_styles(PartRecords(main.first("styles")), book)
    records = PartRecords(main.first("sharedStrings"))
    while records.next():
        if records.type == STRING_ITEM:
            text, runs = records.rich_string(book.strings)
            book.strings.add(text, runs)
    return sheets


def _sheet_entry(records: PartRecords) -> tuple[str, str, bool]:
    hidden, _ = records.integer(4) != 0, records.integer(4)
    start = records.position
    relationship, name = records.string(), records.string()
    if records.position > records.end:  # the beta of Excel 2007 wrote one more number first
        records.position = start
        relationship, name = records.string(4), records.string()
    return name, relationship, hidden


def _read_styles(records: PartRecords, book: Workbook) -> None:
    for_cells = False  # the formats of named styles come first
    fills: list[int] = []
    while records.next():
        records.part.budget.hold_nodes(1)
        if records.type == FORMAT:
            number = records.integer(2)
            book.styles.codes[number] = records.string()
        elif records.type == FONT:
            size, _, weight = records.integer(2), records.integer(2), records.integer(2)
            script = records.integer(2)
            records.take(4)
            book.styles.fonts.append(font_from(size, weight, records.plain_color(), script))
        elif records.type == FILL:
            fills.append(fill_color(records.integer(4), records.plain_color()))
        elif records.type == BEGIN_CELL_FORMATS:
            for_cells = True
        elif records.type == CELL_FORMAT and for_cells:
            records.integer(2)
            format, font, fill = records.integer(2), records.integer(2), records.integer(2)
            book.styles.add(format, font, fills[fill] if fill < len(fills) else UNCERTAIN)


def read_sheet(part: Part, book: Workbook, sheet: Sheet) -> None:
    records = PartRecords(part)
    row: i64 = 0
    column: i64 = -1
    while records.next():
        type = records.type
        if type == ROW:
            row, column = records.integer(4), -1
        elif sheet.cut_rows and type <= SHARED_STRING + SHORT_CELLS:
            continue
        elif type <= FORMULA_ERROR or type == RICH_STRING:
            column = min(records.integer(4), LAST_COLUMN - 1)
            _read_cell(records, type, row, column, book, sheet)
        elif type <= SHARED_STRING + SHORT_CELLS:
            column += 1
            _read_cell(records, type - SHORT_CELLS, row, column, book, sheet)
        else:
            _read_feature(records, sheet)
    for table in part.related("table"):
        records = PartRecords(table)
        while records.next():
            if records.type == TABLE:
                sheet.tables.append(read_area(records, 4))
                break


def _read_cell(records: PartRecords, type: i64, row: i64, column: i64, book: Workbook, sheet: Sheet) -> None:
    style = book.styles.at(records.integer(4) & 0xFFFFFF)
    if type == RK:
        sheet.add_number(row, column, rk_number(records.integer(4)), style)
    elif type == REAL or type == FORMULA_NUMBER:
        sheet.add_number(row, column, records.real(), style)
    elif type == SHARED_STRING:
        sheet.add_shared(row, column, book.strings, records.integer(4), style)
    elif type == STRING or type == FORMULA_STRING:
        sheet.add_text(row, column, records.string(), style)
        if type == FORMULA_STRING:
            records.integer(2)
            tokens = records.take(records.integer(4))
            if tokens.endswith(HYPERLINK_CALL):
                sheet.add_link(Area(row, column, row, column), formula_link(tokens, False))
    elif type == RICH_STRING:
        text, runs = records.rich_string(book.strings)
        sheet.add_runs(row, column, text, runs or [TextRun(text, None)], book.strings, style)
    elif type == BOOLEAN or type == FORMULA_BOOLEAN:
        sheet.add_boolean(row, column, records.integer(1) != 0, style)
    elif type == ERROR or type == FORMULA_ERROR:
        sheet.add_error(row, column, records.integer(1), style)


def _read_feature(records: PartRecords, sheet: Sheet) -> None:
    if records.type == MERGE:
        sheet.add_merge(read_area(records, 4))
    elif records.type == HYPERLINK:
        area = read_area(records, 4)
        target = records.part.link(records.string())
        sheet.add_link(area, target, records.string())
    elif records.type == CONDITIONAL_FORMAT:
        records.take(8)
        for _ in range(min(records.integer(4), records.left() // 16, MAX_REPAINTED + 1)):
            sheet.repaint_area(read_area(records, 4))
    elif records.type == EXTENDED_CONDITIONAL_FORMAT or records.type == BACKGROUND_PICTURE:
        sheet.repaint()
    elif records.type == HEADER_FOOTER:
        records.integer(2)
        for type in [PAGE_HEADER, PAGE_FOOTER] * 3:  # of odd, even and first pages
            add_margin(sheet, records.string(), type)


def read_comments(part: Part, sheet: Sheet) -> None:
    records = PartRecords(part)
    authors: list[str] = []
    author = reference = ""
    while records.next():
        part.budget.hold_nodes(1)
        if records.type == COMMENT_AUTHOR:
            authors.append(records.string())
        elif records.type == BEGIN_COMMENT:
            index = records.integer(4)
            author = authors[index] if index < len(authors) else ""
            reference = read_area(records, 4).reference()
        elif records.type == COMMENT_TEXT:
            add_comment(sheet, reference, author, plain_blocks(records.string(1)))
