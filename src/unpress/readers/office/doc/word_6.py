"""What Word 6 and 95 save differently from Word 97: property changes, and text in a code page."""

from typing import Final

from unpress.readers.office.binary.numbers import u8, u16
from unpress.readers.office.doc.sprms import SHORT_CODES, TABLE_DEFINITION
from unpress.sources.code_pages import WESTERN

# The changes whose operand starts with its size, in one byte and in two
SIZED: Final = {3, 12, 15, 23, 68, 74, 81, 82, 103, 105, 106, 108, 120, 191}
LONG_SIZED: Final = {188, 190}
SIZES: Final = {  # of the other operands, where that is not one byte
    **dict.fromkeys([0, 52, 83], 0),
    **dict.fromkeys(
        [2, *range(16, 20), 21, 22, 26, 27, 28, *range(30, 37), *range(38, 44), *range(45, 50)], 2
    ),
    **dict.fromkeys([69, 72, 80, 93, 96, 97, 99, 101, 107, *range(109, 117), *range(121, 125)], 2),
    **dict.fromkeys([182, 183, 184, 189, 195, 197, 198], 2),
    **dict.fromkeys([73, 95], 3),
    **dict.fromkeys([20, 70, 192, 194, 196, 200], 4),
    **dict.fromkeys([193, 199], 5),
    187: 12,
}
OLD_CELL_SIZE: Final = 10
LANGUAGE_CODECS: Final = {  # by primary language
    **dict.fromkeys([0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24], "cp1250"),
    **dict.fromkeys([0x02, 0x19, 0x22, 0x23, 0x2F], "cp1251"),
    **dict.fromkeys([0x25, 0x26, 0x27], "cp1257"),
    0x01: "cp1256",
    0x08: "cp1253",
    0x0D: "cp1255",
    0x11: "cp932",
    0x12: "cp949",
    0x1E: "cp874",
    0x1F: "cp1254",
}
CHINESE_CODECS: Final = {0x0404: "cp950", 0x0C04: "cp950", 0x0804: "gb18030", 0x1004: "gb18030"}
MACINTOSH: Final = 256  # as the file's character set


def default_codec(header: bytes) -> str:
    """The code page of the language that Word was installed in."""
    if u16(header, 20) == MACINTOSH:
        return "mac-roman"
    language = u16(header, 6)
    return CHINESE_CODECS.get(language) or LANGUAGE_CODECS.get(language & 0x3FF, WESTERN)


def upgraded(changes: bytes) -> bytes:
    """The changes that we act on, as Word 97 would have saved them."""
    pieces = []
    position = 0
    while position < len(changes):
        code, start = changes[position], position + 1
        if code in LONG_SIZED:
            position = start + 1 + u16(changes, start)
        else:
            position = start + (1 + u8(changes, start) if code in SIZED else SIZES.get(code, 1))
        if code in SHORT_CODES and code not in (77, 120):  # which Word 97 gave new meanings
            sprm, operand = SHORT_CODES[code], changes[start:position]
            pieces += [sprm.to_bytes(2, "little"), _row(operand) if sprm == TABLE_DEFINITION else operand]
    return b"".join(pieces)


def _row(operand: bytes) -> bytes:
    """A row's definition, with Word 97's larger cells. A cell's four borders become one, if it has any."""
    end = 5 + 2 * u8(operand, 2)
    row = operand[2:end]
    for start in range(end, min(len(operand), end + 64 * OLD_CELL_SIZE), OLD_CELL_SIZE):
        border = b"\4\1" if any(operand[start + 2 : start + OLD_CELL_SIZE]) else b""
        row += (bytes([operand[start] & 3, 0, 0, 0]) + border).ljust(20, b"\0")
    return (len(row) + 1).to_bytes(2, "little") + row
