"""Little-endian numbers and strings in a record. Past the end they read as 0, so damage costs only that value."""

import re
from codecs import utf_16_le_decode
from typing import Final

from librt.strings import read_f64_le, read_u16_le, read_u32_le
from mypy_extensions import i64

ASTRAL: Final = "[\U00010000-\U0010ffff]"


def u8(data: bytes, position: i64) -> i64:
    return i64(data[position]) if position >= 0 and position < len(data) else i64(0)


def u16(data: bytes, position: i64) -> i64:
    return i64(read_u16_le(data, position)) if position >= 0 and position <= len(data) - 2 else i64(0)


def u32(data: bytes, position: i64) -> i64:
    return i64(read_u32_le(data, position)) if position >= 0 and position <= len(data) - 4 else i64(0)


def s16(data: bytes, position: i64) -> i64:
    return (u16(data, position) ^ 0x8000) - 0x8000


def s32(data: bytes, position: i64) -> i64:
    return (u32(data, position) ^ 0x80000000) - 0x80000000


def utf16(data: bytes, position: i64, count: i64) -> str:
    """A string of `count` 16-bit units."""
    return utf_16_le_decode(data[position : position + 2 * count], "replace", True)[0]


def by_utf16_position(text: str, units: i64) -> str:
    """The text with a NUL after each astral character, so its indexes are those of its `units` UTF-16 units."""
    return re.sub(ASTRAL, "\\g<0>\0", text) if len(text) < units else text


def rgb(data: bytes, position: i64) -> i64:
    """A colour that is saved as red, green and blue bytes, as 0xRRGGBB."""
    return u8(data, position) << 16 | u8(data, position + 1) << 8 | u8(data, position + 2)


def swap_red_blue(color: i64) -> i64:
    """0xRRGGBB from 0xBBGGRR, which is how red, green and blue bytes read as a little-endian number."""
    return (color & 0xFF) << 16 | color & 0xFF00 | (color >> 16) & 0xFF


class Cursor:
    """Reads a record's fields in turn, from `position` to `end` in `data`."""

    def __init__(self, data: bytes, position: i64 = 0, end: i64 = 0) -> None:
        self.data = data
        self.type: i64 = -1
        self.position = position
        self.end = end

    def left(self) -> i64:
        return self.end - self.position

    def integer(self, size: i64) -> i64:
        """An unsigned number of 1, 2 or 4 bytes."""
        start = self.position
        self.position += size
        if self.position > self.end:
            return 0
        if size == 4:
            return i64(read_u32_le(self.data, start))
        return i64(read_u16_le(self.data, start)) if size == 2 else i64(self.data[start])

    def take(self, size: i64) -> bytes:
        start = self.position
        self.position += size
        return self.data[start : min(self.position, self.end)]

    def color(self) -> i64:
        """Red, green, blue and a spare byte."""
        return swap_red_blue(self.integer(4))

    def real(self) -> float:
        """The double at `position`. Unlike the other methods, this does not move on."""
        return read_f64_le(self.data, self.position) if self.left() >= 8 else 0.0
