"""The `cmap` and `post` tables of a TrueType or OpenType program."""

from typing import Final

from mypy_extensions import i64

from unpress.pdf.fonts.programs.binary import read_long, read_short
from unpress.pdf.fonts.programs.cff import read_cff
from unpress.pdf.fonts.programs.program import Program
from unpress.pdf.fonts.tables import standard_names
from unpress.pdf.syntax.tokens import byte_at
from unpress.runtime.budget import Budget

UNICODE_PLATFORM: Final = 0
MACINTOSH: Final = 1
WINDOWS: Final = 3
WINDOWS_SYMBOL: Final = 0
WINDOWS_UNICODE: Final = (1, 10)
NAMED_GLYPHS: Final = 0x20000  # the version of `post` that lists names
MOST_SUBTABLES: Final = 16
MOST_MAPPINGS: Final = 1 << 17
LAST_CHARACTER: Final = 0x10FFFF


def table_offsets(data: bytes) -> dict[bytes, int]:
    start = read_long(data, 12) if data.startswith(b"ttcf") else 0
    return {
        data[entry : entry + 4]: int(read_long(data, entry + 8))
        for entry in range(start + 12, min(start + 12 + 16 * read_short(data, start + 4), len(data)), 16)
    }


def read_sfnt(data: bytes, program: Program, budget: Budget) -> None:
    offsets = table_offsets(data)
    if b"CFF " in offsets:
        read_cff(data[offsets[b"CFF "] :], program, budget)
    if b"post" in offsets:
        _read_names(data, offsets[b"post"], program)
    if b"cmap" in offsets:
        _read_character_maps(data, offsets[b"cmap"], program, budget)


def _read_character_maps(data: bytes, table: i64, program: Program, budget: Budget) -> None:
    for index in range(min(read_short(data, table + 2), MOST_SUBTABLES)):
        budget.check()
        entry = table + 4 + 8 * index
        platform, encoding = read_short(data, entry), read_short(data, entry + 2)
        glyphs = read_subtable(data, table + read_long(data, entry + 4))
        if platform == UNICODE_PLATFORM or (platform == WINDOWS and encoding in WINDOWS_UNICODE):
            # Of the characters that share a glyph, the lowest is the ordinary one.
            for character in sorted(glyphs, reverse=True):
                if glyphs[character] and 32 <= character <= LAST_CHARACTER:
                    program.glyph_characters[glyphs[character]] = character
        elif platform == MACINTOSH or (platform == WINDOWS and encoding == WINDOWS_SYMBOL):
            for code, glyph in glyphs.items():
                if glyph:
                    program.code_glyphs[code & 255] = glyph


def read_subtable(data: bytes, start: i64) -> dict[int, int]:
    """The glyph of each character."""
    form = read_short(data, start)
    if form == 0:
        return {code: byte_at(data, start + 6 + code) for code in range(256)}
    if form == 6:
        first = read_short(data, start + 6)
        return {
            first + at: read_short(data, start + 10 + 2 * at) for at in range(read_short(data, start + 8))
        }
    if form == 4:
        return _read_segments(data, start)
    return _read_groups(data, start) if form == 12 else {}


def _read_segments(data: bytes, start: i64) -> dict[int, int]:
    glyphs: dict[int, int] = {}
    size = read_short(data, start + 6)
    room: i64 = MOST_MAPPINGS
    for entry in range(start + 14, start + 14 + size, 2):
        last, first = read_short(data, entry), read_short(data, entry + size + 2)
        delta = read_short(data, entry + 2 * size + 2)
        pointer = entry + 3 * size + 2
        offset = read_short(data, pointer)
        room -= max(last - first, 0)
        if room < 0:
            break
        for code in range(first, min(last + 1, 0xFFFF)):
            glyph = read_short(data, pointer + offset + 2 * (code - first)) if offset else code
            if glyph or not offset:
                glyphs[code] = (glyph + delta) & 0xFFFF
    return glyphs


def _read_groups(data: bytes, start: i64) -> dict[int, int]:
    glyphs: dict[int, int] = {}
    room: i64 = MOST_MAPPINGS
    for entry in range(start + 16, min(start + 16 + 12 * read_long(data, start + 12), len(data)), 12):
        first, last, glyph = read_long(data, entry), read_long(data, entry + 4), read_long(data, entry + 8)
        room -= max(last - first, 0) + 1
        if room < 0:
            break
        for code in range(first, last + 1):
            glyphs[code] = glyph + code - first
    return glyphs


def _read_names(data: bytes, table: i64, program: Program) -> None:
    if read_long(data, table) != NAMED_GLYPHS:
        return
    indexes = [int(read_short(data, table + 34 + 2 * glyph)) for glyph in range(read_short(data, table + 32))]
    names = list(standard_names("mac"))
    position: i64 = table + 34 + 2 * len(indexes)
    highest = max(indexes, default=0)
    while len(names) <= highest and position < len(data):
        names.append(data[position + 1 : position + 1 + data[position]].decode("latin-1"))
        position += 1 + data[position]
    for glyph, index in enumerate(indexes):
        if 0 < index < len(names):
            program.glyph_names[glyph] = names[index]
