"""A Microsoft Graph chart ([MS-OGRAPH]), the chart of Office 97 to 2003, as its titles and its datasheet."""

import math

from unpress.model.blocks import CAPTION
from unpress.model.content import Content
from unpress.readers.office.binary.numbers import u16
from unpress.readers.office.common.charts import Points, Series, series_tables
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.spreadsheets.number_format import NumberFormat
from unpress.readers.office.spreadsheets.xls.records import BiffRecords
from unpress.runtime.context import Context

GRAPH_VERSION = 0x0680
NUMBER, LABEL, FORMAT, INCLUDED_ROWS, INCLUDED_COLUMNS, TITLE = 0x3, 0x4, 0x41E, 0x1053, 0x1054, 0x100D
BUILT_IN_FORMATS = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 14: "yyyy-mm-dd"}
BUILT_IN_FORMATS |= {15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy"}


def is_graph(records: bytes) -> bool:
    return u16(records, 4) == GRAPH_VERSION


def read_graph(stream: bytes, context: Context) -> Content:
    columns: dict[int, Points] = {}
    codes: dict[int, str] = dict(BUILT_IN_FORMATS)
    included: dict[int, set[int]] = {}
    titles: list[str] = []
    records = BiffRecords(stream, context.budget)
    while records.next():
        type = records.type
        if type == FORMAT:
            number = records.integer(2)
            codes[number] = records.string(2)
        elif type == TITLE:
            records.skip(2)
            titles.append(records.string(1))
        elif type in (INCLUDED_ROWS, INCLUDED_COLUMNS) and type not in included:
            bounds = sorted({records.integer(2) for _ in range(records.left() // 2)})
            included[type] = {one for span in zip(bounds[::2], bounds[1::2]) for one in range(*span)}
        elif type in (NUMBER, LABEL) and records.left() > 8:
            context.budget.hold_nodes(1)
            _add_cell(records, columns, codes)
    rows = included.get(INCLUDED_ROWS)
    shown = [columns[index] for index in sorted(columns) if _is_in(index, included.get(INCLUDED_COLUMNS))]
    for points in shown:
        points.texts = {row: text for row, text in points.texts.items() if _is_in(row, rows)}
    names = {text for points in shown for text in (points.name, *points.texts.values())}
    context.budget.hold_blocks(len(titles))
    blocks = [block for title in titles if title not in names for block in plain_blocks(title, CAPTION)]
    return Content(blocks + series_tables([Series([], shown)], context.budget))


def _is_in(index: int, included: set[int] | None) -> bool:
    """Whether the chart plots a row or column. The first has the names."""
    return not index or not included or index in included


def _add_cell(records: BiffRecords, columns: dict[int, Points], codes: dict[int, str]) -> None:
    row, points = records.integer(2), columns.setdefault(records.integer(2), Points())
    records.skip(1)
    code = codes.get(records.integer(2), "General")
    if records.type == LABEL:
        text = records.string(1)
    elif math.isfinite(value := records.real()):
        format = NumberFormat(code)
        text, points.values[row] = format.show(value), format.raw(value)
    else:
        return
    if row:
        points.texts[row] = text
    else:
        points.name = text
