"""A sheet as its reader finds it: only the cells that show something, so that empty space costs nothing."""

import math
import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Block, Value
from unpress.readers.office.counters import spell_in_base
from unpress.readers.office.ledger import Ledger
from unpress.readers.office.paragraphs import outward
from unpress.readers.sheets.number_format import CellStyle, raw_number
from unpress.readers.sheets.numbers import general
from unpress.sources.weights import BYTES_PER_NODE, NODES_PER_BLOCK, text_weight

LAST_ROW: Final = 1 << 30
LAST_COLUMN: Final = 1 << 20
# Weights, in bytes
ROW: Final = 500
TEXT_CELL: Final = 80
NUMBER_CELL: Final = 112
RANGE: Final = re.compile(r"\$?([A-Z]{1,4})\$?([0-9]{1,9})(?::\$?([A-Z]{1,4})\$?([0-9]{1,9}))?")
ERRORS: Final = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}


@final
class Area:
    """Rows and columns count from 0, and both ends belong to it."""

    def __init__(self, top: i64, left: i64, bottom: i64, right: i64) -> None:
        self.top = top
        self.left = left
        self.bottom = bottom
        self.right = right

    def reference(self) -> str:
        first = cell_reference(self.top, self.left)
        last = cell_reference(self.bottom, self.right)
        return first if first == last else f"{first}:{last}"


def cell_reference(row: i64, column: i64) -> str:
    return spell_in_base(column + 1, "upperLetter") + str(row + 1)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def parse_areas(reference: str) -> list[Area]:
    """The area that "B2" or "B2:C9" names, or none."""
    match = RANGE.match(reference.upper())
    if match is None:
        return []
    rows = sorted([int(match[2]) - 1, int(match[4] or match[2]) - 1])
    columns = sorted([_column_number(match[1]), _column_number(match[3] or match[1])])
    return [Area(rows[0], columns[0], rows[1], columns[1])]


@final
class Row:
    """Three lists of one length. A value is None where the text is the value."""

    def __init__(self, number: i64, bold: bool) -> None:
        self.number = number
        self.bold = bold  # in all its cells
        self.columns: list[int] = []
        self.texts: list[str] = []
        self.values: list[Value] = []

    def add(self, column: int, text: str, value: Value) -> None:
        self.columns.append(column)
        self.texts.append(text)
        self.values.append(value)


@final
class Sheet:
    def __init__(self, name: str, ledger: Ledger) -> None:
        self.name = name
        self.ledger = ledger
        self.budget = ledger.context.budget
        limits = self.budget.limits
        self.max_rows: i64 = (
            LAST_ROW if limits.max_sheet_rows is None else min(limits.max_sheet_rows, LAST_ROW)
        )
        self.max_columns: i64 = (
            LAST_COLUMN if limits.max_sheet_cols is None else min(limits.max_sheet_cols, LAST_COLUMN)
        )
        self.cut_rows = False
        self.cut_columns = False
        self.rows: list[Row] = []
        self.row = Row(-1, False)
        self.rows_by_number: dict[int, Row] = {}
        self.last_column: i64 = -1
        self.in_order = True
        self.weight: i64 = 0  # that is still to be charged
        self.merges: list[Area] = []
        self.links: list[tuple[Area, str]] = []
        self.tables: list[Area] = []  # those that the author declared
        self.drawings: list[Block] = []
        self.comments: list[Block] = []
        self.margins: list[Block] = []

    def add(self, row: i64, column: i64, text: str, value: Value, bold: bool) -> None:
        if column >= self.max_columns:
            self.cut_columns = True
            return
        if row != self.row.number and not self._move_to(row):
            return
        self.budget.charge_cells(1)
        self.budget.charge_text(len(text))
        self.weight += (TEXT_CELL if value is None else NUMBER_CELL) + text_weight(text)
        if self.weight >= BYTES_PER_NODE:
            self.budget.hold_nodes(self.weight // BYTES_PER_NODE)
            self.weight %= BYTES_PER_NODE
        if column <= self.last_column:
            self.in_order = False
        self.last_column = column
        self.row.bold = self.row.bold and bold
        self.row.add(column, text, value)

    def _move_to(self, number: i64) -> bool:
        row = self.rows_by_number.get(number)
        if row is not None or number < self.row.number:
            self.in_order = False
        if row is None:
            if len(self.rows) >= self.max_rows:
                self.cut_rows = True
                return False
            row = self.rows_by_number[number] = Row(number, True)
            self.rows.append(row)
            self.weight += ROW
        self.row = row
        self.last_column = -1
        return True

    def add_text(self, row: i64, column: i64, text: str, style: CellStyle) -> None:
        text = text.strip()
        if text:
            if style.format.text_pieces is None:
                self.add(row, column, text, None, style.bold)
                return
            self.budget.charge_text(len(text) * max(len(style.format.text_pieces) - 2, 0))
            shown = style.format.show_text(text).strip()
            if shown or self.ledger.keep_hidden:
                self.add(row, column, shown or text, None, style.bold)
            else:
                self.ledger.hide(text)

    def add_number(self, row: i64, column: i64, value: float, style: CellStyle) -> None:
        if math.isnan(value) or math.isinf(value):
            self.add(row, column, "#NUM!", None, style.bold)
        elif style.format.is_general:
            self.add(row, column, general(value), raw_number(value), style.bold)
        else:
            shown = style.format.show(value)
            if shown or (value and self.ledger.keep_hidden):
                self.add(row, column, shown or general(value), style.format.raw(value), style.bold)
            elif value:  # a format that leaves out zeros hides nothing
                self.ledger.hide(general(value))

    def add_boolean(self, row: i64, column: i64, value: bool, style: CellStyle) -> None:
        self.add(row, column, "TRUE" if value else "FALSE", value, style.bold)

    def add_error(self, row: i64, column: i64, code: int, style: CellStyle) -> None:
        self.add(row, column, ERRORS.get(code, "#N/A"), None, style.bold)

    def add_shared(self, row: i64, column: i64, strings: list[str], index: int, style: CellStyle) -> None:
        if 0 <= index < len(strings):
            self.add_text(row, column, strings[index], style)
        else:
            self.ledger.note("unreadable_part", "a cell's text is missing from the workbook's strings")

    def add_merge(self, area: Area) -> None:
        self.budget.hold_nodes(NODES_PER_BLOCK)
        self.merges.append(area)

    def add_link(self, area: Area, target: str, fragment: str = "") -> None:
        if outward(target):
            self.budget.hold_nodes(2 + text_weight(target + fragment) // BYTES_PER_NODE)
            self.links.append((area, f"{target}#{fragment}" if fragment else target))

    def sorted_rows(self) -> list[Row]:
        """Of two values for one cell, the later stands."""
        if self.in_order:
            return self.rows
        rows: list[Row] = []
        for number in sorted(self.rows_by_number):
            self.budget.tick()
            found = self.rows_by_number[number]
            places = {column: index for index, column in enumerate(found.columns)}
            self.budget.hold_nodes((ROW + TEXT_CELL * len(places)) // BYTES_PER_NODE)
            rows.append(Row(number, found.bold))
            for column in sorted(places):
                rows[-1].add(column, found.texts[places[column]], found.values[places[column]])
        return rows
