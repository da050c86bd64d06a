"""The records that describe a whole workbook: its sheets, strings and formats."""

from functools import partial
from typing import Final, final

from unpress.model.colors import UNCERTAIN
from unpress.readers.office.spreadsheets.binary import BOLD_WEIGHT, fill_color, font_from
from unpress.readers.office.spreadsheets.styles import INDEXED, PALETTE_SIZE, PLAIN_FONT, indexed
from unpress.readers.office.spreadsheets.workbook import Workbook
from unpress.readers.office.spreadsheets.xls.extensions import changes_color
from unpress.readers.office.spreadsheets.xls.records import BiffRecords
from unpress.sources.code_pages import codec_of_page

DATE_1904: Final = 0x22
CODE_PAGE: Final = 0x42
SHEET: Final = 0x85
SHARED_STRINGS: Final = 0xFC
FONTS: Final = (0x31, 0x231)
FORMATS: Final = (0x1E, 0x41E)
CELL_FORMATS: Final = (0x43, 0x243, 0x443, 0xE0)
PALETTE: Final = 0x92
FIRST_SETTABLE_COLOR: Final = 8
FORMAT_EXTENSION: Final = 0x87D
DRAWING_GROUP: Final = 0xEB
MISSING_FONT: Final = 4  # no font has this index
MODULE: Final = 6  # a sheet of Visual Basic
ENCODINGS: Final = {32768: "mac-roman", 32769: "cp1252", 367: "ascii", 1200: "cp1252"}  # special to BIFF


@final
class BiffBook:
    def __init__(self, workbook: Workbook) -> None:
        self.sheets: list[tuple[int, bool, str]] = []  # the position of each, whether it is hidden, its name
        self.has_globals = False  # whether these records have a substream of their own
        self.styles = workbook.styles
        self.strings = workbook.strings
        self.extensions: dict[int, bytes] = {}  # by format; each is read when a cell first uses it
        self.styles.is_approximate = partial(changes_color, self.extensions)
        self.drawing_group: list[bytes] = []

    def read(self, records: BiffRecords) -> None:
        """Takes the record if it is one of ours. Before version 5, they lie among the cells."""
        type = records.type
        if type in CELL_FORMATS:
            self._read_cell_format(records)
        elif type in FONTS:
            self._read_font(records)
        elif type == PALETTE:
            for index in range(min(records.integer(2), PALETTE_SIZE - FIRST_SETTABLE_COLOR)):
                self.styles.palette[INDEXED + FIRST_SETTABLE_COLOR + index] = records.color()
        elif type == FORMAT_EXTENSION:
            records.position += 14
            index = records.integer(4) & 0xFFFF
            self.extensions[index] = records.take(records.left())
        elif type in FORMATS:
            records.budget.hold_nodes(1)
            number = records.integer(2) if type == FORMATS[1] else 0
            code = records.string(2 if records.version == 8 else 1)
            self.styles.codes[number if records.version >= 5 else len(self.styles.codes)] = code
        elif type == SHEET and self.has_globals:
            position, hidden, kind = records.integer(4), records.integer(1) & 3 != 0, records.integer(1)
            if kind != MODULE:
                records.budget.hold_nodes(1)
                self.sheets.append((position, hidden, records.string(1)))
        elif type == SHARED_STRINGS:
            self._read_strings(records)
        elif type == DATE_1904:
            self.styles.from_1904 = records.integer(2) == 1
        elif type == CODE_PAGE:
            page = int(records.integer(2))
            records.encoding = ENCODINGS.get(page) or codec_of_page(page, records.encoding)
        elif type == DRAWING_GROUP:
            self.drawing_group.append(records.take(records.left()))
            while records.next_continues():
                self.drawing_group.append(records.take(records.left()))

    def _read_font(self, records: BiffRecords) -> None:
        records.budget.hold_nodes(1)
        fonts = self.styles.fonts
        fonts += [PLAIN_FONT] if len(fonts) == MISSING_FONT else []
        size, flags = records.integer(2), records.integer(2)
        if records.version < 5:
            fonts.append(font_from(size, BOLD_WEIGHT * (flags & 1), UNCERTAIN, 0))
        else:
            color, weight, script = indexed(records.integer(2)), records.integer(2), records.integer(2)
            fonts.append(font_from(size, weight, color, script))

    def _read_cell_format(self, records: BiffRecords) -> None:
        records.budget.hold_nodes(1)
        size = 2 if records.type == CELL_FORMATS[-1] else 1
        font = records.integer(size)
        if records.type == CELL_FORMATS[0]:
            records.skip(1)
            self.styles.add(records.integer(1) & 0x3F, font, UNCERTAIN)
            return
        format = records.integer(size)
        records.position += 13
        fill = fill_color(records.integer(1) >> 2, indexed(records.integer(2) & 0x7F))
        self.styles.add(format, font, fill if records.version == 8 else UNCERTAIN)

    def _read_strings(self, records: BiffRecords) -> None:
        records.skip(8)
        while records.left() > 0 or records.next_continues():
            records.budget.tick()
            if records.left() > 0:
                text = records.string(2)
                starts = records.font_starts
                self.strings.add(text, self.strings.runs_from(text, starts) if starts else None)
