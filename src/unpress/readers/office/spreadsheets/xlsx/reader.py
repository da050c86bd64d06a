"""Excel workbooks in a package. Cells come from XML or binary parts; drawings and threads are always XML."""

from unpress.model.content import Content
from unpress.model.errors import DamagedFileError
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.common.positions import PlacedShape, ShapeBox, in_reading_order
from unpress.readers.office.ooxml.package import Part, alternative, open_package, read_properties
from unpress.readers.office.ooxml.shapes import ShapeReader
from unpress.readers.office.spreadsheets.sheet import Sheet
from unpress.readers.office.spreadsheets.workbook import Workbook, add_comment
from unpress.readers.office.spreadsheets.xlsx import markup, records
from unpress.runtime.context import Context


def read(data: bytes, context: Context) -> Content:
    main = open_package(data, context)
    workbook = Workbook(main.omissions)
    sheets = records.read_book(main, workbook) if _is_binary(main) else markup.read_book(main, workbook)
    people: dict[str, str] = {}
    for name, relationship, hidden in sheets:
        if workbook.skips(name, hidden):
            continue
        sheet = Sheet(name, main.omissions)
        part = main.follow(relationship)
        if part.name:
            _read_cells(part, workbook, sheet)
            _read_drawings(part, sheet)
            _read_comments(part, sheet)
            _read_threads(main, part, sheet, people)
        workbook.add(sheet)
    return workbook.content(read_properties(main.parts))


def _is_binary(part: Part) -> bool:
    return part.name.endswith(".bin")


def _read_cells(part: Part, book: Workbook, sheet: Sheet) -> None:
    try:
        if _is_binary(part):
            records.read_sheet(part, book, sheet)
        else:
            markup.read_sheet(part, book, sheet)
    except DamagedFileError as error:
        part.omissions.note("unreadable_part", error.detail)
    if sheet.faint and part.related("pivotTable"):  # which has a style
        sheet.repaint()


def _read_drawings(part: Part, sheet: Sheet) -> None:
    placed: list[PlacedShape] = []
    for drawing in part.related("drawing"):
        shapes = ShapeReader(drawing)
        for child in drawing.xml().children:
            for anchor in alternative(child).children if child.tag == "mc:AlternateContent" else [child]:
                start = anchor.child("xdr:from")
                row, column = _position(start.child("xdr:row").text), _position(start.child("xdr:col").text)
                placed.append(PlacedShape(ShapeBox(column, row, 0.0, 0.0), shapes.group(anchor)))
    sheet.drawings = in_reading_order(placed)
    for _ in part.related("oleObject") + part.related("package"):
        part.omissions.unsupported("an embedded object")


def _position(text: str) -> float:
    return float(text) if text.isdecimal() else 0.0


def _read_comments(part: Part, sheet: Sheet) -> None:
    for comments in part.related("comments"):
        if _is_binary(comments):
            records.read_comments(comments, sheet)
        else:
            markup.read_comments(comments, sheet)


def _read_threads(main: Part, part: Part, sheet: Sheet, people: dict[str, str]) -> None:
    """`people` is filled for the first sheet that has any."""
    remarks = [remark for thread in part.related("threadedComment") for remark in thread.xml().children]
    if not remarks:
        return
    if not people:
        people[""] = ""
        people.update({one.get("id"): one.get("displayName") for one in main.first("person").xml().children})
    cells = {remark.get("ref") for remark in remarks}
    # Each thread has a plain note as its stand-in for older versions of Excel.
    sheet.comments = [comment for comment in sheet.comments if comment.anchor not in cells]
    for remark in remarks:
        blocks = plain_blocks(remark.child("tc:text").text)
        add_comment(sheet, remark.get("ref"), people.get(remark.get("personId"), ""), blocks)
