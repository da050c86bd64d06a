"""A sheet as its reader finds it: only the cells that show something, so that empty space costs nothing."""

import math
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block
from unpress.model.cell_ranges import Area, parse_areas
from unpress.model.row_batch import BATCH_SIZE, Value
from unpress.readers.office.common.omissions import Omissions
from unpress.readers.office.common.paragraphs import external_link
from unpress.readers.office.spreadsheets.number_format import raw_number
from unpress.readers.office.spreadsheets.numbers import general
from unpress.readers.office.spreadsheets.rows import LISTS_PER_ROW, BatchCache, SheetRow, pack
from unpress.readers.office.spreadsheets.strings import Strings, TextRun
from unpress.readers.office.spreadsheets.styles import CellStyle

LAST_ROW: Final = 1 << 30
LAST_COLUMN: Final = 1 << 20
MAX_STYLED_COLUMNS: Final = 16384  # those further right have no style of their own
PACKED_FROM: Final = 50_000  # cells in a workbook; a smaller one is faster without packing
CHARACTERS_PER_CELL: Final = 8  # what a cell adds to a batch beside its text
SHORT_TEXT: Final = 64  # characters; the limit on cells bounds how often so short a text repeats
MAX_REPAINTED: Final = 200  # areas; each faint cell is compared with them all
ERRORS: Final = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}


@final
class Sheet:
    def __init__(self, name: str, omissions: Omissions) -> None:
        self.name = name
        self.omissions = omissions
        self.budget = omissions.context.budget
        rows, columns = self.budget.limits.max_sheet_rows, self.budget.limits.max_sheet_cols
        self.max_rows: i64 = LAST_ROW if rows is None else min(rows, LAST_ROW)
        self.max_columns: i64 = LAST_COLUMN if columns is None else min(columns, LAST_COLUMN)
        self.cut_rows = False
        self.cut_columns = False
        self.rows: list[SheetRow] = []
        self.cache = BatchCache()
        self.row = SheetRow(-1, False, self.cache)
        self.rows_by_number: dict[int, SheetRow] = {}  # filled only once a row comes out of order
        self.last_column: i64 = -1
        self.in_order = True
        self.unpacked: list[SheetRow] = []  # the latest rows
        self.unpacked_size: i64 = 0
        self.merges: list[Area] = []
        self.links: list[tuple[Area, str]] = []
        self.tables: list[Area] = []  # those that the author declared
        self.faint: dict[tuple[int, int], str] = {}  # the legible text of cells with illegible text, by place
        self.repainted: list[Area] = []  # where a condition or a picture may change the colours
        self.drawings: list[Block] = []
        self.comments: list[Block] = []
        self.margins: list[Block] = []

    def add(self, row: i64, column: i64, text: str, value: Value, bold: bool) -> None:
        if column >= self.max_columns:
            self.cut_columns = True
            return
        if row != self.row.number and not self._move_to(row):
            return
        self.budget.charge_packed_cells(1)
        length: i64 = len(text)
        if length > SHORT_TEXT:
            self.budget.charge_text(length - SHORT_TEXT)
        self.unpacked_size += length + CHARACTERS_PER_CELL
        if column <= self.last_column:
            self.in_order = False
        if not self.in_order:  # such rows are not packed
            self.budget.hold_nodes(1)
        self.last_column = column
        self.row.bold = self.row.bold and bold
        self.row.add(column, text, value)

    def _move_to(self, number: i64) -> bool:
        """Make this the current row. Returns False if it is past the caller's limit."""
        if number < self.row.number and not self.rows_by_number:
            self.in_order = False
            self.rows_by_number = {row.number: row for row in self.rows}
        row = self.rows_by_number.get(number) if self.rows_by_number else None
        if row is not None:
            row.unpack(self.budget)
        elif len(self.rows) >= self.max_rows:
            self.cut_rows = True
            return False
        else:
            row = self._new_row(number)
        self.row = row
        self.last_column = -1
        return True

    def _new_row(self, number: i64) -> SheetRow:
        if self.unpacked_size >= BATCH_SIZE and self.in_order and self.budget.cells >= PACKED_FROM:
            pack(self.unpacked, self.budget)
            self.unpacked, self.unpacked_size = [], 0
        self.budget.hold_nodes(1 + LISTS_PER_ROW)
        row = SheetRow(number, True, self.cache)
        self.rows.append(row)
        self.unpacked.append(row)
        if self.rows_by_number:
            self.rows_by_number[number] = row
        return row

    def add_faint(self, row: i64, column: i64, readable: str) -> None:
        """Note a cell whose text seems unreadable. It is judged last, since a later rule may recolour it."""
        if not self.omissions.keep_hidden:
            self.budget.hold_nodes(1)
            self.faint[(int(row), int(column))] = readable.strip()

    def repaint(self, references: str = "") -> None:
        """Note areas whose colours may change. Without references, or with odd ones, that is the whole sheet."""
        for reference in references.split(None, MAX_REPAINTED) or [""]:
            for area in parse_areas(reference) or [Area(0, 0, LAST_ROW, LAST_COLUMN)]:
                self.repaint_area(area)

    def repaint_area(self, area: Area) -> None:
        if len(self.repainted) <= MAX_REPAINTED:
            self.repainted.append(area)

    def add_styled(self, row: i64, column: i64, text: str, value: Value, style: CellStyle) -> None:
        self.add(row, column, text, value, style.bold)
        if style.is_faint:
            self.add_faint(row, column, "")

    def add_text(self, row: i64, column: i64, text: str, style: CellStyle) -> None:
        text = self._formatted(text.strip(), style)
        if text:
            self.add_styled(row, column, text, None, style)

    def _formatted(self, text: str, style: CellStyle) -> str:
        if not text or style.format.text_pieces is None:
            return text
        self.budget.charge_text(len(text) * max(len(style.format.text_pieces) - 2, 0))
        shown = style.format.show_text(text).strip()
        if shown or self.omissions.keep_hidden:
            return shown or text
        self.omissions.hide(text)
        return ""

    def add_runs(
        self, row: i64, column: i64, text: str, runs: list[TextRun], strings: Strings, style: CellStyle
    ) -> None:
        text = self._formatted(text.strip(), style)
        if text:
            self.add(row, column, text, None, style.bold)
            readable = strings.readable(runs, style)
            if readable is not None:
                self.add_faint(row, column, readable)

    def add_number(self, row: i64, column: i64, value: float, style: CellStyle) -> None:
        if math.isnan(value) or math.isinf(value):
            self.add_styled(row, column, "#NUM!", None, style)
        elif style.format.is_general:
            self.add_styled(row, column, general(value), raw_number(value), style)
        else:
            shown = style.format.show(value)
            if shown or (value and self.omissions.keep_hidden):
                self.add_styled(row, column, shown or general(value), style.format.raw(value), style)
            elif value:  # a format that leaves out zeros hides nothing
                self.omissions.hide(general(value))

    def add_boolean(self, row: i64, column: i64, value: bool, style: CellStyle) -> None:
        self.add_styled(row, column, "TRUE" if value else "FALSE", value, style)

    def add_error(self, row: i64, column: i64, code: int, style: CellStyle) -> None:
        self.add_styled(row, column, ERRORS.get(code, "#N/A"), None, style)

    def add_shared(self, row: i64, column: i64, strings: Strings, index: int, style: CellStyle) -> None:
        text = strings.at(index)
        if text is None:
            self.omissions.note("unreadable_part", "a cell's text is missing from the workbook's strings")
        elif strings.runs and index in strings.runs:
            self.add_runs(row, column, text, strings.runs[index], strings, style)
        else:
            self.add_text(row, column, text, style)

    def add_merge(self, area: Area) -> None:
        self.budget.hold_blocks(1)
        self.merges.append(area)

    def add_link(self, area: Area, target: str, fragment: str = "") -> None:
        if external_link(target):
            self.budget.hold_nodes(1)
            self.budget.charge_text(len(target) + len(fragment))
            self.links.append((area, f"{target}#{fragment}" if fragment else target))

    def sorted_rows(self) -> list[SheetRow]:
        """The rows, and their cells, in order. If a cell was given twice, the later value wins."""
        if self.in_order:
            return self.rows
        rows: list[SheetRow] = []
        for found in sorted(self.rows, key=lambda row: row.number):
            self.budget.tick()
            texts, values = found.texts, found.values
            places = {column: index for index, column in enumerate(found.columns)}
            self.budget.hold_nodes(1 + LISTS_PER_ROW + len(places))
            rows.append(SheetRow(found.number, found.bold, self.cache))
            for column in sorted(places):
                rows[-1].add(column, texts[places[column]], values[places[column]])
        return rows
