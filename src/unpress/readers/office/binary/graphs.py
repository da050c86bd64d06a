"""A Microsoft Graph chart ([MS-OGRAPH]), the chart of Office 97 to 2003, as its titles and its datasheet."""

import math
import struct

from unpress.model.blocks import CAPTION
from unpress.model.content import Content
from unpress.readers.office.binary.numbers import u8, u16, utf16
from unpress.readers.office.common.charts import Points, Series, series_tables
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.spreadsheets.number_format import NumberFormat
from unpress.runtime.context import Context

GRAPH_VERSION = 0x0680
NUMBER, LABEL, FORMAT, INCLUDED_ROWS, INCLUDED_COLUMNS, TITLE = 0x3, 0x4, 0x41E, 0x1053, 0x1054, 0x100D
BUILT_IN_FORMATS = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 14: "yyyy-mm-dd"}
BUILT_IN_FORMATS |= {15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy"}


def is_graph(records: bytes) -> bool:
    return u16(records, 4) == GRAPH_VERSION


def read_graph(records: bytes, context: Context) -> Content:
    columns: dict[int, Points] = {}
    codes: dict[int, str] = dict(BUILT_IN_FORMATS)
    included: dict[int, set[int]] = {}
    titles: list[str] = []
    position = 0
    while position + 4 <= len(records):
        context.budget.tick()
        type, end = u16(records, position), position + 4 + u16(records, position + 2)
        body, position = records[position + 4 : end], end
        row, column = u16(body, 0), u16(body, 2)
        if type == FORMAT:
            codes[row] = _string(body, 4, u16(body, 2))
        elif type == TITLE:
            titles.append(_string(body, 3, u8(body, 2)))
        elif type in (INCLUDED_ROWS, INCLUDED_COLUMNS) and type not in included:
            bounds = sorted({u16(body, place) for place in range(0, len(body), 2)})
            included[type] = {one for span in zip(bounds[::2], bounds[1::2]) for one in range(*span)}
        elif type in (NUMBER, LABEL) and len(body) > 8:
            context.budget.hold_nodes(1)
            _add_cell(columns.setdefault(column, Points()), row, type, body, codes)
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


def _add_cell(points: Points, row: int, type: int, body: bytes, codes: dict[int, str]) -> None:
    if type == LABEL:
        text = _string(body, 8, u8(body, 7))
    else:
        (value,) = struct.unpack_from("<d", body.ljust(15, b"\0"), 7)
        if not math.isfinite(value):
            return
        format = NumberFormat(codes.get(u16(body, 5), "General"), False)
        text, points.values[row] = format.show(value), format.raw(value)
    if row:
        points.texts[row] = text
    else:
        points.name = text


def _string(body: bytes, position: int, count: int) -> str:
    """A byte that says whether the characters are wide, and then the characters."""
    if u8(body, position) & 1:
        return utf16(body, position + 1, count)
    return body[position + 1 : position + 1 + count].decode("latin-1")
