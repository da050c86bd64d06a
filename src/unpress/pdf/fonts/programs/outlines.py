"""The bounds of a glyph's outline in an embedded program. Only the large signs of formulas need them."""

import re
from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from unpress.model.boxes import is_void, nowhere
from unpress.model.geometry import Box
from unpress.pdf.fonts.programs.binary import read_long, read_short
from unpress.pdf.fonts.programs.cff import (
    CHAR_STRINGS,
    ESCAPE,
    index_end,
    index_item,
    read_dictionary,
    top_dictionary,
)
from unpress.pdf.fonts.programs.charstrings import charstring_box
from unpress.pdf.fonts.programs.reading import SFNT_SIGNATURES, program_stream
from unpress.pdf.fonts.programs.sfnt import table_offsets
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary
from unpress.pdf.syntax.tokens import byte_at
from unpress.runtime.budget import Budget

USUAL_UNIT: Final = 0.001  # em
# Type 1
EEXEC_KEY: Final = 55665
CHARSTRING_KEY: Final = 4330
RANDOM_BYTES: Final = 4
LONGEST_TYPE1: Final = 1 << 20  # bytes
ENTRY: Final = rb"(?:dup (\d{1,5})|/([^\s/]{1,127})) {1,4}(\d{1,5}) (?:RD|-\|) "
# Operators of CFF dictionaries
PRIVATE: Final = 18
SUBRS: Final = 19
FONT_MATRIX: Final = ESCAPE << 8 | 7
FD_ARRAY: Final = ESCAPE << 8 | 36
FD_SELECT: Final = ESCAPE << 8 | 37


class Outlines:
    """The base class knows no outline, and serves for a font that embeds no program."""

    def box(self, name: str, glyph: i64) -> Box:
        """In em, with y upwards; void if it is unknown. Type 1 goes by the name, and the others by the index."""
        return nowhere()


def read_outlines(descriptor: Dictionary) -> Outlines:
    data = decode(program_stream(descriptor))
    budget = descriptor.source.store.budget
    budget.check()
    if data[:4] in SFNT_SIGNATURES:
        offsets = table_offsets(data)
        return _Cff(data[offsets[b"CFF "] :], budget) if b"CFF " in offsets else _TrueType(data, offsets)
    if data.startswith(b"\1"):
        return _Cff(data, budget)
    return _Type1(data[:LONGEST_TYPE1]) if data else Outlines()


def scaled(box: Box, unit: float) -> Box:
    return box if is_void(box) else (box[0] * unit, box[1] * unit, box[2] * unit, box[3] * unit)


@final
class _TrueType(Outlines):
    def __init__(self, data: bytes, offsets: dict[bytes, int]) -> None:
        self.data = data
        self.head: i64 = offsets.get(b"head", -1)
        self.loca: i64 = offsets.get(b"loca", -1)
        self.glyf: i64 = offsets.get(b"glyf", -1)

    def box(self, name: str, glyph: i64) -> Box:
        if min(self.head, self.loca) < 0 or min(self.glyf, glyph) < 0:
            return nowhere()
        start = self._start(glyph)
        if start >= self._start(glyph + 1):
            return nowhere()
        box = (
            self._signed(start + 2),
            self._signed(start + 4),
            self._signed(start + 6),
            self._signed(start + 8),
        )
        return scaled(box, 1.0 / float(max(read_short(self.data, self.head + 18), 1)))

    def _start(self, glyph: i64) -> i64:
        if read_short(self.data, self.head + 50):  # indexToLocFormat
            return self.glyf + read_long(self.data, self.loca + 4 * glyph)
        return self.glyf + 2 * read_short(self.data, self.loca + 2 * glyph)

    def _signed(self, position: i64) -> float:
        return float((read_short(self.data, position) ^ 0x8000) - 0x8000)


@final
class _Cff(Outlines):
    def __init__(self, data: bytes, budget: Budget) -> None:
        self.data = data
        self.budget = budget
        self.top = top_dictionary(data, budget)
        self.global_index = index_end(data, index_end(data, index_end(data, byte_at(data, 2))))
        self.local_index: i64 = 0

    def box(self, name: str, glyph: i64) -> Box:
        if CHAR_STRINGS not in self.top:
            return nowhere()
        font = self.top
        if FD_ARRAY in font and FD_SELECT in font:
            font = read_dictionary(
                index_item(self.data, int(font[FD_ARRAY][-1]), self._font_of(glyph)), self.budget
            )
        place = font.get(PRIVATE, [0.0])
        size, start = int(place[0]), int(place[-1])
        private = read_dictionary(self.data[start : start + size], self.budget)
        self.local_index = start + int(private[SUBRS][-1]) if SUBRS in private else 0
        unit = (
            self.top.get(FONT_MATRIX, [1.0])[0] * font.get(FONT_MATRIX, [1.0])[0]
            if font is not self.top
            else 1.0
        )
        if unit == 1.0:
            unit = self.top.get(FONT_MATRIX, [USUAL_UNIT])[0]
        code = index_item(self.data, int(self.top[CHAR_STRINGS][-1]), glyph)
        return scaled(charstring_box(code, self.subroutine, False), unit)

    def subroutine(self, number: int, is_global: bool) -> bytes:
        index = self.global_index if is_global else self.local_index
        count = read_short(self.data, index)
        bias: i64 = 107 if count < 1240 else 1131 if count < 33900 else 32768
        return index_item(self.data, index, number + bias) if index else b""

    def _font_of(self, glyph: i64) -> i64:
        start: i64 = int(self.top[FD_SELECT][-1])
        if byte_at(self.data, start) == 0:
            return byte_at(self.data, start + 1 + glyph)
        for entry in range(start + 3, start + 3 + 3 * read_short(self.data, start + 1), 3):
            self.budget.tick()
            if glyph < read_short(self.data, entry + 3):
                return byte_at(self.data, entry + 2)
        return 0


@final
class _Type1(Outlines):
    def __init__(self, data: bytes) -> None:
        clear, _, cipher = data.partition(b"eexec")
        cipher = cipher.lstrip(b" \t\r\n")
        if cipher.startswith(b"\x80\x02"):  # the header of a segment of a PFB file
            cipher = cipher[6:]
        matrix = re.search(rb"/FontMatrix\s{0,4}\[\s{0,4}(0?\.\d{1,20})", clear)
        self.unit = float(matrix[1]) if matrix else USUAL_UNIT
        private = _decrypted(cipher, EEXEC_KEY)
        length = re.search(rb"/lenIV (\d)", private)
        self.random_bytes = int(length[1]) if length else RANDOM_BYTES
        self.entries: dict[bytes, bytes] = {}  # by a glyph's name or a subroutine's number
        pattern, position = re.compile(ENTRY), 0
        while entry := pattern.search(private, position):
            position = entry.end() + int(entry[3])
            self.entries[entry[1] or entry[2]] = private[entry.end() : position]

    def box(self, name: str, glyph: i64) -> Box:
        return scaled(charstring_box(self._charstring(name), self.subroutine, True), self.unit)

    def subroutine(self, number: int, is_global: bool) -> bytes:
        return self._charstring(str(number))

    def _charstring(self, key: str) -> bytes:
        cipher = self.entries.get(key.encode("latin-1", "replace"), b"")
        return _decrypted(cipher, CHARSTRING_KEY)[self.random_bytes :]


def _decrypted(cipher: bytes, key: i64) -> bytes:
    plain = BytesWriter()
    for index in range(i64(len(cipher))):
        byte: i64 = cipher[index]
        plain.append(u8(byte ^ (key >> 8)))
        key = ((byte + key) * 52845 + 22719) & 0xFFFF
    return plain.getvalue()
