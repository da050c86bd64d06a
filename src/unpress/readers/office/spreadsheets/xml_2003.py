"""Excel 2003 XML (SpreadsheetML), which many programs still export. Rows are streamed, never held as a tree."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER
from unpress.model.cell_ranges import Area, cell_reference
from unpress.model.colors import UNCERTAIN, WHITE, color_of
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.readers.office.common.omissions import Omissions
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.ooxml.package import properties_2003
from unpress.readers.office.spreadsheets.dates import serial_of
from unpress.readers.office.spreadsheets.number_format import BUILT_IN, ISO_DATE
from unpress.readers.office.spreadsheets.sheet import LAST_COLUMN, LAST_ROW, MAX_STYLED_COLUMNS, Sheet
from unpress.readers.office.spreadsheets.strings import TextRun, text_of
from unpress.readers.office.spreadsheets.styles import SUBSCRIPT, SUPERSCRIPT, CellFont, CellStyle
from unpress.readers.office.spreadsheets.workbook import (
    MISSING_VALUE,
    Workbook,
    add_comment,
    add_margin,
    link_in_formula,
)
from unpress.readers.office.spreadsheets.xlsx.styles import TINY_SIZE
from unpress.runtime.context import Context
from unpress.sources.containers.xml import XmlParser
from unpress.sources.containers.xml_element import MISSING, Element

PART: Final = "workbook"
NAMED_FORMATS: Final = {
    "General": "",
    "General Number": "",
    "General Date": BUILT_IN[22],
    "Long Date": "dddd, mmmm d, yyyy",
    "Medium Date": BUILT_IN[15],
    "Short Date": ISO_DATE,
    "Long Time": BUILT_IN[19],
    "Medium Time": BUILT_IN[18],
    "Short Time": BUILT_IN[20],
    "Currency": BUILT_IN[7],
    "Euro Currency": "[$€-2] #,##0.00;([$€-2] #,##0.00)",
    "Fixed": BUILT_IN[2],
    "Standard": BUILT_IN[4],
    "Percent": BUILT_IN[10],
    "Scientific": BUILT_IN[11],
    "Yes/No": '"Yes";"Yes";"No"',
    "True/False": '"True";"True";"False"',
    "On/Off": '"On";"On";"Off"',
}
SCRIPTS: Final = {"Sup": SUPERSCRIPT, "Sub": SUBSCRIPT}


def read(data: bytes, context: Context) -> Content:
    parser = XmlParser(data, context, PART)
    workbook = Workbook(Omissions(context))
    styles: NamedStyles | None = None
    sheet: WorksheetReader | None = None
    while (row := parser.next("ss:Row")) is not MISSING:
        if len(parser.open) < 3 or parser.open[1].tag != "ss:Worksheet":
            continue
        styles = styles or NamedStyles(parser.root, workbook)
        if sheet is None or sheet.worksheet is not parser.open[1]:
            if sheet is not None:
                sheet.finish(workbook)
            sheet = WorksheetReader(parser.open[1], styles, context)
        sheet.read_row(row)
    if parser.root.tag != "ss:Workbook":
        raise DamagedFileError("the XML holds no workbook")
    if sheet is not None:
        sheet.finish(workbook)
    workbook.sheets = len(parser.root.all("ss:Worksheet"))
    return workbook.content(properties_2003(parser.root))


def _get(element: Element, name: str) -> str:
    """An attribute, which some programs write without its prefix."""
    return element.get("ss:" + name) or element.get(name)


def _number(element: Element, name: str, default: i64) -> i64:
    return element.integer("ss:" + name, element.integer(name, default))


def _color(text: str, default: i64) -> i64:
    return color_of(text) if text.startswith("#") else UNCERTAIN if text else default


@final
class NamedStyles:
    """Each style inherits from its parent, which comes before it, or else from the one named Default."""

    def __init__(self, root: Element, workbook: Workbook) -> None:
        self.styles = workbook.styles
        self.styles.from_1904 = root.child("excel:ExcelWorkbook").child("excel:Date1904") is not MISSING
        self.strings = workbook.strings
        self.indexes: dict[str, int] = {}
        # For a date whose style has no format
        self.dated = self._append(BUILT_IN[22] + ":ss", CellFont(), WHITE)
        self.dated_day = self._append(ISO_DATE, CellFont(), WHITE)
        self.default = self._append("", CellFont(), WHITE)
        for style in root.child("ss:Styles").children:
            self._add(style)

    def _append(self, code: str, font: CellFont, fill: int) -> int:
        index = len(self.styles.fonts)
        self.styles.codes[index] = code
        self.styles.fonts.append(font)
        self.styles.add(index, index, fill)
        return index

    def _add(self, style: Element) -> None:
        styles = self.styles
        styles.budget.hold_nodes(2)
        parent = self.indexes.get(_get(style, "Parent"), self.default)
        code, font, fill = styles.codes[parent], styles.fonts[parent], styles.fills[parent]
        for child in style.children:
            if child.tag == "ss:NumberFormat":
                code = _get(child, "Format")
                code = NAMED_FORMATS.get(code, code)
            elif child.tag == "ss:Font":
                is_tiny = TINY_SIZE.fullmatch(_get(child, "Size")) is not None
                font = CellFont(_get(child, "Bold") == "1", is_tiny, _color(_get(child, "Color"), UNCERTAIN))
            elif child.tag == "ss:Interior":
                is_plain = _get(child, "Pattern") in ("", "None", "Solid")
                fill = _color(_get(child, "Color"), WHITE) if is_plain else UNCERTAIN
        name = _get(style, "ID")
        self.indexes[name] = self._append(code, font, fill)
        if name == "Default":
            self.default = self.indexes[name]

    def named(self, name: str) -> CellStyle:
        return self.styles.at(self.indexes.get(name, self.default))


@final
class WorksheetReader:
    def __init__(self, worksheet: Element, styles: NamedStyles, context: Context) -> None:
        self.worksheet = worksheet
        self.styles = styles
        self.sheet = Sheet(_get(worksheet, "Name"), Omissions(context))
        self.row: i64 = -1
        table = worksheet.child("ss:Table")
        self.table_style = _get(table, "StyleID")
        self.column_styles: list[str] = []
        for column in table.all("ss:Column"):
            start = min(_number(column, "Index", len(self.column_styles) + 1) - 1, MAX_STYLED_COLUMNS)
            self.column_styles += [""] * int(start - len(self.column_styles))
            count = min(_number(column, "Span", 0) + 1, MAX_STYLED_COLUMNS - len(self.column_styles))
            self.column_styles += [_get(column, "StyleID")] * int(count)

    def finish(self, workbook: Workbook) -> None:
        """Whether a sheet is hidden is said only after its rows."""
        options = self.worksheet.child("excel:WorksheetOptions")
        if workbook.skips(self.sheet.name, "Hidden" in options.child("excel:Visible").text):
            return
        if self.worksheet.child("excel:ConditionalFormatting") is not MISSING:
            self.sheet.repaint()
        for margin in options.child("excel:PageSetup").children:
            kind = PAGE_HEADER if margin.local == "Header" else PAGE_FOOTER
            add_margin(self.sheet, margin.get("excel:Data"), kind)
        workbook.add(self.sheet)

    def read_row(self, row: Element) -> None:
        if self.sheet.cut_rows:
            return
        self.row = min(max(_number(row, "Index", self.row + 2) - 1, 0), LAST_ROW)
        row_style = _get(row, "StyleID")
        column: i64 = -1
        for cell in row.children:
            if cell.tag != "ss:Cell":
                continue
            column = min(max(_number(cell, "Index", column + 2) - 1, 0), LAST_COLUMN - 1)
            across, down = max(_number(cell, "MergeAcross", 0), 0), max(_number(cell, "MergeDown", 0), 0)
            if across or down:
                self.sheet.add_merge(Area(self.row, column, self.row + down, column + across))
            column_style = self.column_styles[column] if column < len(self.column_styles) else ""
            name = _get(cell, "StyleID") or row_style or column_style or self.table_style
            self._read_cell(cell, column, self.styles.named(name))
            column += across
        self.row += max(_number(row, "Span", 0), 0)

    def _read_cell(self, cell: Element, column: i64, style: CellStyle) -> None:
        sheet, row = self.sheet, self.row
        data, comment, formula = cell.child("ss:Data"), cell.child("ss:Comment"), _get(cell, "Formula")
        if data.children:
            runs: list[TextRun] = []
            self._add_runs(data, None, runs)
            sheet.add_runs(row, column, text_of(runs), runs, self.styles.strings, style)
        elif data.text.strip():
            self._read_value(_get(data, "Type"), data.text, column, style)
        elif formula and _get(data, "Type") != "String":
            sheet.omissions.note("missing_value", MISSING_VALUE)
            sheet.add_text(row, column, formula, style)
        if link := _get(cell, "HRef") or link_in_formula(formula):
            sheet.add_link(Area(row, column, row, column), link)
        if comment is not MISSING:
            blocks = plain_blocks(comment.all_text().strip())
            add_comment(sheet, cell_reference(row, column), _get(comment, "Author"), blocks)

    def _read_value(self, kind: str, text: str, column: i64, style: CellStyle) -> None:
        sheet, styles = self.sheet, self.styles
        try:
            if kind == "Number":
                sheet.add_number(self.row, column, float(text), style)
            elif kind == "DateTime":
                serial = serial_of(text.strip(), styles.styles.from_1904)
                if text.strip().startswith("1899-12-31"):  # the day that Excel gives a time alone
                    serial %= 1
                if style.format.is_general and not style.is_faint:
                    style = styles.styles.at(styles.dated if serial % 1 else styles.dated_day)
                sheet.add_number(self.row, column, serial, style)
            elif kind == "Boolean":
                sheet.add_boolean(self.row, column, text.strip().lower() in ("1", "true"), style)
            else:
                sheet.add_text(self.row, column, text, style)
        except ValueError:
            sheet.add_text(self.row, column, text, style)

    def _add_runs(self, element: Element, font: CellFont | None, runs: list[TextRun]) -> None:
        """Rich text is a little HTML."""
        runs.append(TextRun(element.text, font))
        for child in element.children:
            inner = font
            if child.local in SCRIPTS or child.local == "Font":
                outer = font or CellFont()
                given = {name.rpartition("}")[2]: value for name, value in child.attributes().items()}
                inner = CellFont(
                    False,
                    TINY_SIZE.fullmatch(given["Size"]) is not None if "Size" in given else outer.is_tiny,
                    _color(given.get("Color", ""), outer.color),
                    SCRIPTS.get(child.local, outer.script),
                )
            self._add_runs(child, inner, runs)
            runs.append(TextRun(child.tail, font))
