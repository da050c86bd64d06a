"""The records of one sheet, by the numbers of [MS-XLS] 2.3. Versions 2 to 4 have numbers of their own."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER
from unpress.model.cell_ranges import Area, cell_reference
from unpress.readers.office.binary.shapes import PictureStore
from unpress.readers.office.common.paragraphs import held, plain_blocks
from unpress.readers.office.spreadsheets.binary import HYPERLINK_CALL, formula_link, read_area, rk_number
from unpress.readers.office.spreadsheets.sheet import Sheet
from unpress.readers.office.spreadsheets.strings import TextRun, text_of
from unpress.readers.office.spreadsheets.styles import PLAIN, CellStyle
from unpress.readers.office.spreadsheets.workbook import add_comment, add_margin
from unpress.readers.office.spreadsheets.xls.book import BiffBook
from unpress.readers.office.spreadsheets.xls.charts import ChartReader
from unpress.readers.office.spreadsheets.xls.drawings import SHAPE_STARTS, drawing_blocks
from unpress.readers.office.spreadsheets.xls.records import CONTINUE, END, BiffRecords

BEGINNINGS: Final = (0x009, 0x209, 0x409, 0x809)
INTEGER: Final = 0x02
NUMBERS: Final = (0x203, 0x03)
RICH_LABEL: Final = 0xD6
LABELS: Final = (0x204, 0x04, RICH_LABEL)
BOOLEANS: Final = (0x205, 0x05)  # or errors
FORMULAS: Final = (0x06, 0x206, 0x406)
FORMULA_TOKENS: Final = 16  # bytes from the result, past the flags and the tokens' length
FORMULA_STRINGS: Final = (0x207, 0x07)
RK: Final = 0x27E
MANY_RK: Final = 0xBD
SHARED_STRING: Final = 0xFD
CELLS: Final = frozenset([INTEGER, RK, SHARED_STRING, *NUMBERS, *LABELS, *BOOLEANS, *FORMULAS])
MARGINS: Final = {0x14: PAGE_HEADER, 0x15: PAGE_FOOTER}
NOTE: Final = 0x1C
OBJECT: Final = 0x5D
DRAWING: Final = 0xEC
SHARED_FORMULA: Final = 0x4BC
MERGES: Final = 0xE5
TEXT_OBJECT: Final = 0x1B6
HYPERLINK: Final = 0x1B8
CONDITIONAL_FORMAT: Final = 0x1B0
# A pivot table, a background picture, a table, and the later kinds of conditional format.
REPAINTING: Final = (0xB0, 0xE9, 0x871, 0x872, 0x878, 0x879)
CHART_KIND: Final = 0x20
TEXT_BOX_OBJECT: Final = 6
NOTE_OBJECT: Final = 25
URL_MONIKER: Final = bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")
FILE_MONIKER: Final = bytes.fromhex("0303000000000000c000000000000046")


@final
class BiffSheetReader:
    def __init__(self, records: BiffRecords, book: BiffBook, sheet: Sheet, pictures: PictureStore) -> None:
        self.pictures = pictures
        self.records = records
        self.book = book
        self.sheet = sheet
        self.row: i64 = 0  # of the last cell, since a formula's text comes in a later record
        self.column: i64 = 0
        self.style: CellStyle = PLAIN
        self.object_kind: i64 = 0
        self.object_id: i64 = 0
        self.note_texts: dict[int, str] = {}

    def read(self) -> bool:
        """From the sheet's first record to its last. Returns whether that was there."""
        records = self.records
        begun = False
        while records.next():
            type = records.type
            if type in CELLS:
                self._cell(type)
            elif type == MANY_RK:
                row, column = records.integer(2), records.integer(2)
                for offset in range(records.left() // 6):
                    style = self.book.styles.at(records.integer(2))
                    self.sheet.add_number(row, column + offset, rk_number(records.integer(4)), style)
            elif type == END:
                return True
            elif type in BEGINNINGS:
                records.skip(2)
                if records.integer(2) == CHART_KIND:
                    self.sheet.drawings += ChartReader(records, self.book).read()
                    if not begun:
                        return records.type == END
                begun = True
            else:
                self._feature(type)
        return False

    def _cell(self, type: i64) -> None:
        records, sheet = self.records, self.sheet
        row, column = records.integer(2), records.integer(2)
        is_early = records.version == 2 and type < 0x10
        style = self.book.styles.at(records.integer(2) & (0x3F if is_early else 0xFFFF))
        if is_early:
            records.skip(1)
        if type == SHARED_STRING:
            sheet.add_shared(row, column, self.book.strings, records.integer(4), style)
        elif type == RK:
            sheet.add_number(row, column, rk_number(records.integer(4)), style)
        elif type in NUMBERS:
            sheet.add_number(row, column, records.real(), style)
        elif type == RICH_LABEL:
            runs = self._rich_label()
            sheet.add_runs(row, column, text_of(runs), runs, self.book.strings, style)
        elif type in LABELS:
            sheet.add_text(row, column, records.string(1 if is_early else 2), style)
        elif type == INTEGER:
            sheet.add_number(row, column, float(records.integer(2)), style)
        else:
            self.row, self.column, self.style = row, column, style
            start = records.position
            self._result(type in FORMULAS)
            calls_link = type in FORMULAS and records.data[records.end - 2 : records.end] == HYPERLINK_CALL
            if calls_link and records.version == 8:
                records.position = start + FORMULA_TOKENS
                target = formula_link(records.take(records.left()), True)
                sheet.add_link(Area(row, column, row, column), target)

    def _rich_label(self) -> list[TextRun]:
        records = self.records
        text = records.string(2)
        size = 2 if records.version == 8 else 1
        count = min(records.integer(size), records.left() // (2 * size))
        starts = [(int(records.integer(size)), int(records.integer(size))) for _ in range(count)]
        return self.book.strings.runs_from(text, starts)

    def _result(self, is_formula: bool) -> None:
        """2.5.133: a formula's result is a number, unless its last two bytes are all ones."""
        records = self.records
        number = records.real()
        value, is_error = records.integer(1), records.integer(1) != 0
        if is_formula:
            kind, value = value, records.integer(1)
            records.skip(3)
            if records.integer(2) != 0xFFFF:
                self.sheet.add_number(self.row, self.column, number, self.style)
                return
            if kind != 1 and kind != 2:
                return
            is_error = kind == 2
        if is_error:
            self.sheet.add_error(self.row, self.column, value, self.style)
        else:
            self.sheet.add_boolean(self.row, self.column, value != 0, self.style)

    def _feature(self, type: i64) -> None:
        records, sheet = self.records, self.sheet
        if type in FORMULA_STRINGS:
            sheet.add_text(self.row, self.column, records.string(1 if type == 0x07 else 2), self.style)
        elif type == SHARED_FORMULA:
            area = Area(records.integer(2), 0, records.integer(2), 0)
            area.left, area.right = records.integer(1), records.integer(1)
            records.skip(4)
            sheet.add_link(area, formula_link(records.take(records.left()), True))
        elif type == MERGES:
            for _ in range(min(records.integer(2), records.left() // 8)):
                sheet.add_merge(read_area(records, 2))
        elif type == HYPERLINK:
            self._hyperlink(read_area(records, 2))
        elif type == CONDITIONAL_FORMAT:
            records.skip(4)
            sheet.repaint_area(read_area(records, 2))
        elif type in REPAINTING:
            sheet.repaint()
        elif type in MARGINS:
            add_margin(sheet, records.string(2 if records.version == 8 else 1), MARGINS[type])
        elif type == DRAWING or (
            type == CONTINUE and records.data.startswith(SHAPE_STARTS, records.position)
        ):
            sheet.drawings += drawing_blocks(records.take(records.left()), self.pictures)
        elif type == OBJECT:
            self._object()
        elif type == TEXT_OBJECT:
            records.skip(10)
            length = records.integer(2)
            self._object_text(records.characters(length) if length and records.next_continues() else "")
        elif type == NOTE:
            self._note(cell_reference(records.integer(2), records.integer(2)))
        elif not self.book.has_globals:
            self.book.read(records)

    def _object(self) -> None:
        records = self.records
        records.skip(4)
        self.object_kind, self.object_id = records.integer(2), records.integer(2)
        if records.version < 8 and self.object_kind == TEXT_BOX_OBJECT:
            self.sheet.drawings += held(plain_blocks(self._early_text_box()), records.budget)

    def _early_text_box(self) -> str:
        """Before version 8, the text follows the object's name and macro, each padded to an even size."""
        records = self.records
        records.skip(18)
        macro, name = records.integer(2), 0
        records.skip(2)
        if records.version == 5:
            name = int(records.integer(4) & 0xFFFF)
        records.skip(10)
        length = records.integer(2)
        records.skip(24 if records.version == 5 else 20)
        records.skip(((name + 2) & ~1 if name else 0) + ((macro + 1) & ~1))
        return records.take(length).decode(records.encoding, "replace")

    def _object_text(self, text: str) -> None:
        if self.object_kind == NOTE_OBJECT:
            self.note_texts[self.object_id] = text
        else:
            self.sheet.drawings += held(plain_blocks(text), self.records.budget)

    def _note(self, reference: str) -> None:
        records = self.records
        if records.version < 8:
            add_comment(self.sheet, reference, "", plain_blocks(records.string(2)))
        else:
            records.skip(2)
            text = self.note_texts.pop(records.integer(2), "")
            add_comment(self.sheet, reference, records.string(2), plain_blocks(text))

    def _hyperlink(self, area: Area) -> None:
        """[MS-OSHARED] 2.3.7.1. Flags say which of its strings are there."""
        records = self.records
        records.skip(20)
        flags = records.integer(4)
        for present in (flags & 0x10, flags & 0x80):  # the name to show, and the frame
            if present:
                self._counted(2)
        target = ""
        if flags & 0x100:
            target = self._counted(2)
        elif flags & 1:
            moniker = records.take(16)
            if moniker == FILE_MONIKER:
                parents = min(records.integer(2), 32)
                path = records.take(records.integer(4)).decode("cp1252", "replace").partition("\0")[0]
                self.sheet.add_link(area, "../" * int(parents) + path.replace("\\", "/"))
                return
            target = self._counted(1) if moniker == URL_MONIKER else ""
        self.sheet.add_link(area, target, self._counted(2) if flags & 8 else "")

    def _counted(self, unit: i64) -> str:
        """A string after its length, in units of this many bytes."""
        raw = self.records.take(unit * self.records.integer(4))
        return raw.decode("utf-16-le", "replace").partition("\0")[0]
