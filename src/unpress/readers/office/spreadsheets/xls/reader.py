"""Excel workbooks from version 2 to 2003. Before version 5 a file is one sheet, with no OLE container."""

from itertools import pairwise
from typing import Final

from unpress.model.content import Content
from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.readers.office.binary.numbers import u16
from unpress.readers.office.binary.properties import read_properties
from unpress.readers.office.binary.records import record_at
from unpress.readers.office.binary.shapes import PictureStore
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.spreadsheets.sheet import Sheet
from unpress.readers.office.spreadsheets.workbook import Workbook
from unpress.readers.office.spreadsheets.xls.book import BiffBook
from unpress.readers.office.spreadsheets.xls.cells import BEGINNINGS, BiffSheetReader
from unpress.readers.office.spreadsheets.xls.records import END, BiffRecords
from unpress.runtime.context import Context
from unpress.sources.containers.ole import SIGNATURE, open_compound

FILE_PASSWORD: Final = 0x2F
BIFF_8: Final = 0x600
GLOBALS: Final = 0x05
WORKSPACE: Final = 0x100


def read(data: bytes, context: Context) -> Content:
    stream, summary = _streams(data, context)
    if _is_encrypted(BiffRecords(stream, context.budget)):
        from unpress.sources.containers.encryption import decrypt_workbook

        stream = decrypt_workbook(_whole_records(BiffRecords(stream, context.budget)), context)
    records = BiffRecords(stream, context.budget)
    parts = Parts(None, context)
    workbook = Workbook(parts.omissions)
    book = _read_book(records, workbook)
    pictures = PictureStore(record_at(b"".join(book.drawing_group), 0, context.budget), bytes, parts)
    positions = _sheet_positions(records, book)
    stops = dict(pairwise([*sorted(positions), len(stream)]))  # so that no record is read for two sheets
    for (_, hidden, name), position in zip(book.sheets, positions):
        if workbook.skips(name, hidden):
            continue
        sheet = Sheet(name, workbook.omissions)
        records.end, records.stop = position, stops[position]
        if not BiffSheetReader(records, book, sheet, pictures).read():
            context.warn("truncated_file", "the sheet is cut off or damaged", sheet=name)
        workbook.add(sheet)
    return workbook.content(read_properties(summary))


def _sheet_positions(records: BiffRecords, book: BiffBook) -> list[int]:
    """Some libraries write wrong positions, and then the sheets are taken in the order that they come."""
    positions = [position for position, _, _ in book.sheets]
    starts = [u16(records.data, position) for position in positions]
    if len(set(positions)) == len(positions) and all(start in BEGINNINGS for start in starts):
        return positions
    found: list[int] = []
    depth = 0
    while len(found) < len(positions) and records.next():
        if records.type in BEGINNINGS:
            found += [] if depth else [records.position - 4]
            depth += 1
        elif records.type == END:
            depth = max(depth - 1, 0)
    return found + [len(records.data)] * (len(positions) - len(found))


def _streams(data: bytes, context: Context) -> tuple[bytes, bytes]:
    if not data.startswith(SIGNATURE):
        return data, b""
    compound = open_compound(data, context)
    objects = len([name for name in compound.entries if name.startswith("mbd")])
    if objects:
        context.warn("unsupported_content", f"embedded objects were left out ({objects})")
    return compound.read("Workbook") or compound.read("Book"), compound.read("\x05SummaryInformation")


def _whole_records(records: BiffRecords) -> bytes:
    """Excel pads a short stream, and the library that decrypts it stumbles over an odd end."""
    while records.next():
        pass
    return records.data[: records.end]


def _is_encrypted(records: BiffRecords) -> bool:
    """The record that says so follows the first, or a mark of write protection."""
    return any(records.next() and records.type == FILE_PASSWORD for _ in range(4))


def _read_book(records: BiffRecords, workbook: Workbook) -> BiffBook:
    if not records.next() or records.type not in BEGINNINGS:
        raise DamagedFileError("the workbook does not start as Excel's do")
    version, kind = records.integer(2), records.integer(2)
    early = BEGINNINGS.index(records.type) + 2
    records.version = early if early < 5 else 8 if version >= BIFF_8 else 5
    book = BiffBook(workbook)
    if kind == WORKSPACE:
        raise UnsupportedFormatError("this is an Excel 4 workspace; save it as XLSX")
    if kind != GLOBALS:
        book.sheets.append((0, False, "Sheet1"))
        return book
    book.has_globals = True
    while records.next() and records.type != END:
        book.read(records)
    if not book.sheets:
        raise DamagedFileError("the workbook has no sheets: it is cut off or damaged")
    return book
