"""Applies the property changes of a DOC file to a run, a paragraph or a table row ([MS-DOC] 2.6)."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import TRANSPARENT, UNCERTAIN, WHITE, look_alike, paints
from unpress.model.inlines import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.office.binary.numbers import rgb, s16, s32, u8, u16
from unpress.readers.office.common.text_style import (
    COMPLEX_BOLD,
    COMPLEX_ITALIC,
    COMPLEX_SCRIPT,
    DELETED,
    HIDDEN,
    OUTLINED,
    TextStyle,
)
from unpress.readers.office.doc.sprms import TABLE_DEFINITION, Sprms
from unpress.readers.office.word.rows import CellFormat, RowFormat
from unpress.readers.office.word.story import ParagraphFormat

SWITCHES: Final = {
    0x0835: BOLD,
    0x0836: ITALIC,
    0x0837: STRIKE,
    0x2A53: STRIKE,
    0x083C: HIDDEN,
    0x0800: DELETED,
    0x085C: COMPLEX_BOLD,
    0x085D: COMPLEX_ITALIC,
    0x085A: COMPLEX_SCRIPT,
    0x0882: COMPLEX_SCRIPT,
    **dict.fromkeys([0x0838, 0x0839, 0x0854, 0x0858], OUTLINED),
}
AS_STYLE: Final = 0x80  # a switch's value
UNLIKE_STYLE: Final = 0x81
PALETTE: Final = [  # 2.9.119
    *[UNCERTAIN, 0x000000, 0x0000FF, 0x00FFFF, 0x00FF00, 0xFF00FF, 0xFF0000, 0xFFFF00, 0xFFFFFF, 0x000080],
    *[0x008080, 0x008000, 0x800080, 0x800000, 0x808000, 0x808080, 0xC0C0C0],
]
CELL_SIZE: Final = 20  # bytes of a TC80
MAX_CELLS: Final = 63
SHADING_SIZE: Final = 10  # bytes of a Shd


@final
class RunProperties:
    def __init__(self, text_style: TextStyle, font: i64) -> None:
        self.text_style = text_style
        self.font = font
        self.is_special = False  # its characters stand for pictures, marks and the like
        self.location: i64 = -1  # of its picture or form field in the Data stream, or its object's number
        self.is_data = False
        self.is_object = False
        self.symbol: i64 = 0
        self.symbol_font: i64 = 0

    def copy(self) -> "RunProperties":
        return RunProperties(self.text_style.copy(), self.font)

    def apply(self, changes: bytes) -> None:
        style = self.text_style
        inherited = style.traits
        sprms = Sprms(changes)
        while sprms.next():
            code = sprms.code
            if (code >> 10) & 7 != 2:  # not of a run
                continue
            if code == 0x4A43:  # sprmCHps
                style.set_size(sprms.short())
            elif code == 0x4A61:  # sprmCHpsBi
                style.set_complex_size(sprms.short())
            elif code == 0x4A4F:  # sprmCRgFtc0
                self.font = sprms.short()
            elif code == 0x2A48:  # sprmCIss
                style.set(SUPERSCRIPT, sprms.byte() == 1)
                style.set(SUBSCRIPT, sprms.byte() == 2)
            elif code == 0x2A42:  # sprmCIco
                style.color = _indexed(sprms.byte())
            elif code == 0x6870:  # sprmCCv
                style.color = UNCERTAIN if sprms.long() >> 24 else rgb(changes, sprms.start)
            elif code == 0x2A0C:  # sprmCHighlight
                style.fill = _indexed(sprms.byte()) if sprms.byte() else style.fill
            elif code == 0x4866 or code == 0xCA71:  # sprmCShd80, sprmCShd
                start = sprms.start
                fill = _old_shading(changes, start) if code == 0x4866 else _shading(changes, start)
                style.fill = fill if paints(fill) else style.fill
            elif code < 0x3000 and code in SWITCHES:
                trait, value = SWITCHES[code], sprms.byte()
                if value == AS_STYLE or value == UNLIKE_STYLE:
                    style.set(trait, (inherited & trait != 0) == (value == AS_STYLE))
                else:
                    style.set(trait, value != 0)
            else:
                self._apply_special(sprms)

    def _apply_special(self, sprms: Sprms) -> None:
        code = sprms.code
        if code == 0x0855:  # sprmCFSpec
            self.is_special = sprms.byte() & 1 != 0
        elif code == 0x6A03:  # sprmCPicLocation
            self.location = sprms.long()
        elif code == 0x0806:  # sprmCFData
            self.is_data = sprms.byte() & 1 != 0
        elif code == 0x080A:  # sprmCFOle2
            self.is_object = sprms.byte() & 1 != 0
        elif code == 0x6A09:  # sprmCSymbol
            self.symbol_font, self.symbol = sprms.short(), sprms.long() >> 16


def character_style_of(changes: bytes) -> i64:
    """The style that a run's changes name, or -1."""
    sprms = Sprms(changes)
    while sprms.next():
        if sprms.code == 0x4A30:  # sprmCIstd
            return sprms.short()
    return -1


def _indexed(index: i64) -> i64:
    return PALETTE[index] if index < len(PALETTE) else UNCERTAIN


def _old_shading(data: bytes, position: i64) -> i64:
    """A Shd80: two indexed colours and a pattern."""
    value = u16(data, position)
    if value == 0xFFFF or value >> 5 == 0:
        return TRANSPARENT
    return UNCERTAIN if value >> 10 else _indexed(value >> 5)


def _shading(data: bytes, position: i64) -> i64:
    pattern = u16(data, position + 8)
    if pattern == 0xFFFF or (not pattern and u8(data, position + 7)):
        return TRANSPARENT
    return UNCERTAIN if pattern else rgb(data, position + 4)


@final
class ParagraphProperties:
    def __init__(self, format: ParagraphFormat, style: i64) -> None:
        self.format = format
        self.style = style
        self.ends_inner_cell = False
        self.row: RowFormat | None = None  # if its mark ends a row
        self.old_level: i64 = 0  # in Word 6's numbering, where 10 is a numbered list and 11 one of bullets
        self.old_numbering = b""

    def derive(self, style: i64) -> "ParagraphProperties":
        """What a paragraph, or a style that is based on this one, starts from."""
        derived = ParagraphProperties(self.format.copy(), style)
        derived.old_level, derived.old_numbering = self.old_level, self.old_numbering
        return derived

    def apply(self, changes: bytes) -> None:
        format = self.format
        sprms = Sprms(changes)
        while sprms.next():
            code = sprms.code
            if code == 0x840F or code == 0x845E:  # sprmPDxaLeft80, sprmPDxaLeft
                format.indent, format.has_indent = sprms.short(), True
            elif code == 0x2416:  # sprmPFInTable
                format.depth = max(format.depth, 1) if sprms.byte() else 0
            elif code == 0x6649:  # sprmPItap
                format.depth = max(s32(changes, sprms.start), 0)
            elif code == 0x664A:  # sprmPDtap
                format.depth = max(format.depth + s32(changes, sprms.start), 0)
            elif code == 0x244B:  # sprmPFInnerTableCell
                self.ends_inner_cell = sprms.byte() != 0
            elif code == 0x2417 or code == 0x244C:  # sprmPFTtp, sprmPFInnerTtp
                self.row = _row_format(changes) if sprms.byte() and self.row is None else self.row
            elif code == 0x460B:  # sprmPIlfo
                format.list_id = abs(sprms.short())
            elif code == 0x260A:  # sprmPIlvl
                format.list_level = sprms.byte()
            elif code == 0x2640:  # sprmPOutLvl
                format.outline_level = sprms.byte()
            elif code == 0x442D:  # sprmPShd80
                format.shading = _old_shading(changes, sprms.start)
            elif code == 0xC64D:  # sprmPShd
                format.shading = _shading(changes, sprms.start)
            elif code == 0x442C:  # sprmPDcs
                format.is_drop_cap = sprms.short() & 7 != 0
            elif code == 0x260D:  # sprmPNLvlAnm
                self.old_level = sprms.byte()
            elif code == 0xC63E:  # sprmPAnld
                self.old_numbering = changes[sprms.start : sprms.position]
            elif code == 0x4600:  # sprmPIstd
                self.style = sprms.short()


def _row_format(changes: bytes) -> RowFormat:
    row = RowFormat()
    sprms = Sprms(changes)
    while sprms.next():
        code, start = sprms.code, sprms.start
        if code == TABLE_DEFINITION:
            _define_cells(row, changes[start : sprms.position])
        elif code == 0x3404:  # sprmTTableHeader
            row.is_header = sprms.byte() != 0
        elif code == 0xD605 or code == 0xD613:  # sprmTTableBorders80, sprmTTableBorders
            for side in range(6):
                place = start + (4 * side + 1 if code == 0xD605 else 8 * side + 5)
                row.has_borders = row.has_borders or _is_line(changes, place)
        elif code == 0xD609:  # sprmTDefTableShd80
            for place in range(start, sprms.position - 1, 2):
                row.is_shaded = row.is_shaded or _is_shade(_old_shading(changes, place))
        elif code == 0xD612 or code == 0xD616 or code == 0xD60C or code == 0xD660:  # sprmTDefTableShd etc.
            for place in range(start, sprms.position - SHADING_SIZE + 1, SHADING_SIZE):
                row.is_shaded = row.is_shaded or _is_shade(_shading(changes, place))
        elif code == 0xD62B and sprms.byte() < len(row.cells):  # sprmTVertMerge
            row.cells[sprms.byte()].joins_above = u8(changes, start + 1) & 3 == 1
        elif code == 0x5624:  # sprmTMerge
            for cell in row.cells[sprms.byte() + 1 : u8(changes, start + 1)]:
                cell.joins_left = True
    return row


def _define_cells(row: RowFormat, definition: bytes) -> None:
    """2.9.321: the number of cells, their edges, and then a TC80 for each."""
    count = min(u8(definition, 0), MAX_CELLS)
    row.left, row.cells = s16(definition, 1), []
    for index in range(count):
        cell = CellFormat(s16(definition, 3 + 2 * index))
        start = 3 + 2 * count + CELL_SIZE * index
        flags = u16(definition, start)
        cell.joins_left = flags & 3 == 2
        cell.joins_above = flags & 0x60 == 0x20
        for side in range(4):
            row.has_borders = row.has_borders or _is_line(definition, start + 5 + 4 * side)
        row.cells.append(cell)


def _is_line(data: bytes, position: i64) -> bool:
    """By the byte with a border's type."""
    return 0 < u8(data, position) < 0xFF


def _is_shade(fill: i64) -> bool:
    return paints(fill) and not look_alike(fill, WHITE)
