"""An OpenDocument spreadsheet, a row at a time. A cell stores its text as shown, beside its value."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import Value
from unpress.model.cell_ranges import Area, cell_reference
from unpress.model.colors import UNCERTAIN, WHITE, laid_over
from unpress.model.inlines import BOLD, SUBSCRIPT, SUPERSCRIPT, Inline, plain_text
from unpress.readers.office.common.text_style import HIDDEN, TextStyle
from unpress.readers.office.odf.body import OdfBodyReader
from unpress.readers.office.odf.inlines import BLENDING, FAINT
from unpress.readers.office.odf.objects import number_in
from unpress.readers.office.odf.styles import OdfStyle
from unpress.readers.office.spreadsheets.number_format import raw_number
from unpress.readers.office.spreadsheets.numbers import general
from unpress.readers.office.spreadsheets.sheet import LAST_COLUMN, LAST_ROW, MAX_STYLED_COLUMNS, Sheet
from unpress.readers.office.spreadsheets.strings import lowered, raised
from unpress.readers.office.spreadsheets.workbook import Workbook, add_comment, link_in_formula
from unpress.sources.containers.xml_element import MISSING, Element

SHEET_NAME: Final = re.compile(r"""(?<![^\s:])(?:'[^']*+'|[^\s:.'])*+\.""")
DATA_STYLES: Final = [
    f"number:{kind}-style" for kind in ("number", "currency", "percentage", "date", "time", "boolean", "text")
]
LONGEST_RANGES: Final = 1000  # characters in a conditional format's list of ranges


@final
class FilledCell:
    def __init__(self, column: i64, repeats: i64, text: str, value: Value, bold: bool) -> None:
        self.column = column
        self.repeats = repeats
        self.text = text
        self.value = value
        self.bold = bold
        self.readable: str | None = None  # of its text, if that is not all


@final
class SheetReader:
    def __init__(self, table: Element, body: OdfBodyReader, workbook: Workbook) -> None:
        self.table = table
        self.body = body
        self.styles = body.styles
        self.workbook = workbook
        self.sheet = Sheet(table.get("table:name"), body.omissions)
        style = self.styles.style("table", table.get("table:style-name"))
        hidden = bool(style.text_style.traits & HIDDEN)
        self.paper = laid_over(style.fill(), WHITE)
        self.row_style = ""
        self.cell_styles: dict[str, tuple[OdfStyle, TextStyle, i64]] = {}  # with text style and background
        self.skipped = workbook.skips(self.sheet.name, hidden)
        self.row: i64 = 0
        self.link = ""  # of the cell that is being read
        self.readable: list[str] | None = None  # its lines, if not all of them can be read
        self.column_styles: list[str] = []
        for column in table.descendants("table:table-column"):
            room = MAX_STYLED_COLUMNS - len(self.column_styles)
            repeats = min(column.integer("table:number-columns-repeated", 1), room)
            self.column_styles += [column.get("table:default-cell-style-name")] * int(repeats)

    def finish(self) -> None:
        if self.skipped:
            return
        for format in self.table.child("calcext:conditional-formats").children if self.sheet.faint else []:
            ranges = format.get("calcext:target-range-address")
            self.sheet.repaint(SHEET_NAME.sub("", ranges) if len(ranges) <= LONGEST_RANGES else "")
        self.sheet.drawings += self.body.shapes(self.table.child("table:shapes").children) + self.body.notes()
        self.workbook.add(self.sheet)

    def read_row(self, row: Element) -> None:
        if self.skipped or self.sheet.cut_rows:
            return
        sheet = self.sheet
        repeats = min(max(row.integer("table:number-rows-repeated", 1), 1), LAST_ROW)
        self.row_style = row.get("table:default-cell-style-name")
        filled: list[FilledCell] = []
        column: i64 = 0
        width: i64 = 0
        for cell in row.children:
            count = min(max(cell.integer("table:number-columns-repeated", 1), 1), LAST_COLUMN)
            self._merge(cell, column)
            found = self._cell(cell, column, count, repeats)
            if found is not None:
                filled.append(found)
                width += min(count, max(sheet.max_columns - column, 0))
            column += count
        if filled:
            sheet.budget.expect_packed_cells(int(width) * int(min(repeats, sheet.max_rows)))
            for number in range(self.row, self.row + min(repeats, sheet.max_rows + 1)):
                for one in filled:
                    for position in range(one.column, one.column + min(one.repeats, sheet.max_columns + 1)):
                        sheet.budget.tick()
                        sheet.add(number, position, one.text, one.value, one.bold)
                        if one.readable is not None:
                            sheet.add_faint(number, position, one.readable)
        self.row += repeats

    def _merge(self, cell: Element, column: i64) -> None:
        rows = max(cell.integer("table:number-rows-spanned"), 1)
        columns = max(cell.integer("table:number-columns-spanned"), 1)
        if rows > 1 or columns > 1:
            self.sheet.add_merge(Area(self.row, column, self.row + rows - 1, column + columns - 1))

    def _cell(self, cell: Element, column: i64, count: i64, repeats: i64) -> FilledCell | None:
        kind = cell.get("office:value-type")
        if not kind and not cell.children:
            return None
        name = cell.get("table:style-name") or self.row_style
        if not name and column < len(self.column_styles):
            name = self.column_styles[column]
        known = self.cell_styles.get(name)
        style, text_style, self.body.text.background = self._cell_style(name) if known is None else known
        is_faint = self.body.text.marks_for(text_style) != 0
        text = self._text(cell, column, text_style)
        value = _value(cell, kind)
        if isinstance(value, (int, float)) and kind != "boolean":
            is_general = kind == "float" and self._is_general(style.data_style, text)
            is_rounded = is_general and not _reads_as(text, float(value))
            if is_rounded or text.startswith("###") or cell.child("text:p") is MISSING:
                text = general(float(value))
        elif cell.child("text:p") is MISSING or (value is not None and text.startswith("###")):
            text = cell.get("office:string-value") if value is None else str(value).upper()
        if not text and value:  # its format shows nothing
            text = str(value) if self.sheet.omissions.keep_hidden else ""
            self.sheet.omissions.hide("" if text else str(value))
        if not text:
            return None
        if not self.link and kind == "string" and cell.locate("table:formula") >= 0:
            self.link = link_in_formula(cell.get("table:formula"))
        if self.link:
            self.sheet.add_link(Area(self.row, column, self.row + repeats - 1, column + count - 1), self.link)
        filled = FilledCell(column, count, text, value, bool(style.text_style.traits & BOLD))
        if self.readable is not None:
            filled.readable = "\n".join(self.readable)
        elif is_faint and cell.find("text:span") is MISSING and not self.link:
            filled.readable = ""
        return filled

    def _cell_style(self, name: str) -> tuple[OdfStyle, TextStyle, i64]:
        style = self.styles.style("table-cell", name)
        text_style = style.legibility()
        for kind in DATA_STYLES if style.data_style else []:
            parts = self.styles.element(kind, style.data_style).children
            if any(part.tag.startswith("style:") for part in parts):
                text_style.color = UNCERTAIN  # the number format may have a colour
        self.sheet.budget.hold_nodes(2)
        known = self.cell_styles[name] = (style, text_style, laid_over(style.fill(), self.paper))
        return known

    def _text(self, cell: Element, column: i64, text_style: TextStyle) -> str:
        self.link = ""
        self.readable = None
        background = self.body.text.background
        lines: list[str] = []
        for child in cell.children:
            if child.tag == "text:p" or child.tag == "text:h":
                self.body.text.background = background
                inlines = self.body.text.read(child, text_style)
                if self.readable is None and self.body.text.marks:
                    self.readable = list(lines)
                if self.readable is not None:
                    marks = FAINT | BLENDING
                    self.readable.append("".join([" " if one.style & marks else one.text for one in inlines]))
                lines.append(_shown(inlines))
                for inline in inlines:
                    self.link = self.link or inline.link
            elif child.tag == "office:annotation":
                author = child.child("dc:creator").text
                add_comment(self.sheet, cell_reference(self.row, column), author, self.body.blocks(child))
            elif child.tag.startswith("draw:"):
                self.sheet.drawings += self.body.shape(child)
            else:
                blocks = self.body.blocks(Element("", child.scope, child.start, [child]))
                lines += [block.text for block in blocks]
                if self.readable is not None:
                    self.readable += [block.text for block in blocks]
        if self.body.text.floating:
            floating, self.body.text.floating = self.body.text.floating, []
            self.sheet.drawings += self.body.shapes(floating)
        return (lines[0] if len(lines) == 1 else "\n".join(lines)).strip()

    def _is_general(self, data_style: str, text: str) -> bool:
        """Whether the style is the standard one: a lone number, with no set count of decimals."""
        if not data_style:
            return True
        parts = self.styles.element("number:number-style", data_style).children
        if len(parts) != 1 or parts[0].tag != "number:number" or not text:
            return False
        number = parts[0]
        return number.locate("number:decimal-places") < 0 and number.integer("number:min-integer-digits") <= 1


def _shown(inlines: list[Inline]) -> str:
    if len(inlines) == 1:
        return plain_text(inlines)
    return "".join([_in_script(plain_text([inline]), inline.style) for inline in inlines])


def _in_script(text: str, style: i64) -> str:
    return raised(text) if style & SUPERSCRIPT else lowered(text) if style & SUBSCRIPT else text


def _reads_as(text: str, value: float) -> bool:
    """Whether the text has every digit, perhaps with a decimal comma."""
    try:
        return "E" not in text and float(text.replace(",", ".")) == value
    except ValueError:
        return bool(text) and not text.startswith("#")  # it has a unit or a grouping, so some format made it


def _value(cell: Element, kind: str) -> Value:
    if kind == "string" or not kind or cell.get("calcext:value-type") == "error":
        return None
    if kind == "boolean":
        return cell.flag("office:boolean-value")
    if kind == "date" or kind == "time":
        return cell.get(f"office:{kind}-value") or None
    number = number_in(cell)
    return None if number is None else raw_number(number)
