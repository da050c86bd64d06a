"""What the records of XLS and XLSB have in common."""

from typing import Final

from librt.strings import read_f64_le
from mypy_extensions import i64

from unpress.model.cell_ranges import Area
from unpress.model.colors import UNCERTAIN, WHITE
from unpress.readers.office.binary.numbers import Cursor, u16
from unpress.readers.office.spreadsheets.styles import CellFont

BOLD_WEIGHT: Final = 600
TINY_SIZE: Final = 20  # twentieths of a point
SOLID: Final = 1  # as a fill's pattern
# [MS-XLS] 2.5.198: the tokens of a formula
TEXT_TOKEN: Final = 0x17
REFERENCE_TOKEN: Final = 0x04  # in its low five bits
SPACES: Final = (b"\x19\x40", b"\x19\x41", b"\x19\x01")  # and other attributes, four bytes each
CALL_SIZE: Final = 4
HYPERLINK_CALL: Final = b"\x67\x01"  # the function's number, with which such a formula ends


def read_area(records: Cursor, size: i64) -> Area:
    """The first and last row, then the first and last column, of `size` bytes each."""
    top, bottom = records.integer(size), records.integer(size)
    left, right = records.integer(size), records.integer(size)
    return Area(top, left, max(top, bottom), max(left, right))


def font_from(size: i64, weight: i64, color: i64, script: i64) -> CellFont:
    return CellFont(weight >= BOLD_WEIGHT, 0 < size <= TINY_SIZE, color, script)


def fill_color(pattern: i64, color: i64) -> i64:
    return color if pattern == SOLID else UNCERTAIN if pattern else WHITE


def rk_number(bits: i64) -> float:
    """[MS-XLS] 2.5.217: an integer or the top of a double in 30 bits, perhaps times 100."""
    if bits & 2:
        value = float((bits >> 2) - (1 << 30 if bits >> 31 else 0))
    else:
        value = read_f64_le((int(bits & ~3) << 32).to_bytes(8, "little"), 0)
    return value / 100 if bits & 1 else value


def formula_link(tokens: bytes, is_xls: bool) -> str:
    """The target of `HYPERLINK("target", ...)`, or empty if the formula is another or computes its target."""
    target, end = _text_token(tokens, 0, is_xls)
    rest = tokens[_text_token(tokens, end, is_xls)[1] :]
    if len(rest) > CALL_SIZE and rest[0] & 0x1F == REFERENCE_TOKEN and rest[0] >= 0x20:
        rest = rest[5 if is_xls else 7 :]
    return target if len(rest) == CALL_SIZE and rest.endswith(HYPERLINK_CALL) else ""


def _text_token(tokens: bytes, start: i64, is_xls: bool) -> tuple[str, i64]:
    """The text constant at `start`, and its end; or an empty text and `start`."""
    while tokens.startswith(SPACES, start):
        start += 4
    if start + 3 > len(tokens) or tokens[start] != TEXT_TOKEN:
        return "", min(start, len(tokens))
    is_wide = not is_xls or bool(tokens[start + 2] & 1)
    length = i64(tokens[start + 1]) if is_xls else u16(tokens, start + 1)
    end = start + 3 + length * (2 if is_wide else 1)
    text = tokens[start + 3 : end].decode("utf-16-le" if is_wide else "latin-1", "replace")
    return text, min(end, len(tokens))
