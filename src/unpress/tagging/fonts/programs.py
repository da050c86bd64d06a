"""The glyphs that an embedded font program (9.9) has, and their widths, in thousandths of an em."""

import io
import re
from dataclasses import dataclass, field
from typing import Any, Final

from unpress.model.errors import FATAL
from unpress.pdf.fonts.programs.binary import read_long, read_short
from unpress.pdf.fonts.programs.outlines import CHARSTRING_KEY, EEXEC_KEY, RANDOM_BYTES
from unpress.pdf.fonts.programs.reading import SFNT_SIGNATURES
from unpress.pdf.fonts.programs.sfnt import MOST_SUBTABLES, read_subtable, table_offsets
from unpress.runtime.budget import Budget

EM: Final = 1000.0
# Adobe Type 1 Font Format, chapters 6 and 7
CHARSTRING: Final = re.compile(rb"/([^\s/]{1,127})\s+(\d{1,5})\s+(?:RD|-\|) ")
FONT_MATRIX: Final = re.compile(rb"/FontMatrix\s*\[\s*(\d*\.\d+)")
WIDTH_BYTES: Final = 32  # at the start of a charstring, which hold its width
BYTES_PER_CHECK: Final = 1 << 16
HSBW: Final = 13
ESCAPE: Final = 12
DIVIDE: Final = 12


class UnreadableProgramError(Exception):
    """The program is damaged."""


@dataclass
class Glyphs:
    """`widths` go by name in a PostScript font, by CID in a CID-keyed one, and by index in any but Type 1."""

    widths: dict[str | int, float] = field(default_factory=dict)
    is_truetype: bool = False
    # By platform and encoding
    character_maps: dict[tuple[int, int], dict[int, int]] = field(default_factory=dict)


def read_glyphs(data: bytes, budget: Budget) -> Glyphs:
    tables = table_offsets(data) if data[:4] in SFNT_SIGNATURES else None
    if tables is None:
        glyphs = _read_compact(data, budget) if data.startswith(b"\1") else _read_type1(data, budget)
    elif b"CFF " in tables:
        glyphs = _read_compact(data[tables[b"CFF "] :], budget)
    else:
        glyphs = _read_truetype(data, tables, budget)
    if not glyphs.widths:
        raise UnreadableProgramError
    return glyphs


def _read_truetype(data: bytes, tables: dict[bytes, int], budget: Budget) -> Glyphs:
    if not {b"head", b"hhea", b"hmtx", b"maxp"} <= tables.keys():
        raise UnreadableProgramError
    scale = EM / max(float(read_short(data, tables[b"head"] + 18)), 1.0)
    last = read_short(data, tables[b"hhea"] + 34) - 1  # later glyphs are as wide as this one
    glyphs = Glyphs(is_truetype=True)
    for glyph in range(read_short(data, tables[b"maxp"] + 4)):
        glyphs.widths[glyph] = scale * float(read_short(data, tables[b"hmtx"] + 4 * min(glyph, last)))
    if b"cmap" in tables:
        table = tables[b"cmap"]
        for entry in range(table + 4, table + 4 + 8 * min(read_short(data, table + 2), MOST_SUBTABLES), 8):
            budget.check()
            kind = (read_short(data, entry), read_short(data, entry + 2))
            glyphs.character_maps[kind] = read_subtable(data, table + read_long(data, entry + 4))
    return glyphs


def _read_compact(data: bytes, budget: Budget) -> Glyphs:
    from fontTools.cffLib import CFFFontSet

    glyphs = Glyphs()
    try:
        fonts = CFFFontSet()
        fonts.decompile(io.BytesIO(data), None, isCFF2=False)
        font = fonts[0]
        font.rawDict.setdefault("charset", 0)  # fontTools does not supply the default
        is_keyed = hasattr(font, "ROS")
        for index, name in enumerate(font.charset):
            charstring, selector = font.CharStrings.getItemAndSelector(name)
            own = font.FDArray[selector].rawDict.get("FontMatrix") if is_keyed else None
            unit = own[0] * font.rawDict.get("FontMatrix", [1.0])[0] if own else font.FontMatrix[0]
            width = _compact_width(charstring, budget) * unit * EM
            if is_keyed:
                glyphs.widths[int(name[3:]) if index else 0] = width
            else:
                glyphs.widths[name] = glyphs.widths[index] = width
    except FATAL:
        raise
    except Exception as error:  # fontTools has no one error for a damaged program
        raise UnreadableProgramError from error
    return glyphs


def _compact_width(charstring: Any, budget: Budget) -> float:
    """A Type 2 glyph's width: the extra operand of its first operator (Adobe Technical Note 5177, 4.1).

    The font's default and nominal widths lose their fractions, as they do in veraPDF.
    """
    from fontTools.misc.psCharStrings import calcSubrBias

    private = charstring.private
    routines = {"callsubr": getattr(private, "Subrs", []), "callgsubr": charstring.globalSubrs}
    stack: list[float] = []
    calls = [(charstring, 0)]
    while True:
        budget.tick()
        budget.check_depth(len(calls))
        program, position = calls.pop()
        token, is_operator, position = program.getToken(position)
        if token is None or token == "return":
            continue
        calls.append((program, position))
        if not is_operator:
            stack.append(token)
        elif token in routines:
            calls.append((routines[token][int(stack.pop()) + calcSubrBias(routines[token])], 0))
        else:
            has_width = len(stack) % 2 != (token in ("hmoveto", "vmoveto"))
            return float(int(private.nominalWidthX) + stack[0] if has_width else int(private.defaultWidthX))


def _read_type1(data: bytes, budget: Budget) -> Glyphs:
    from fontTools.misc.eexec import decrypt

    clear, _, secret = data.partition(b"eexec")
    secret = secret.lstrip(b" \t\r\n")
    if hexadecimal := re.match(rb"[0-9A-Fa-f]{8}[0-9A-Fa-f\s]*", secret):
        digits = b"".join(hexadecimal[0].split())
        secret = bytes.fromhex(digits[: len(digits) & ~1].decode())
    pieces, key = [], EEXEC_KEY
    for start in range(0, len(secret), BYTES_PER_CHECK):
        budget.check()
        piece, key = decrypt(secret[start : start + BYTES_PER_CHECK], key)
        pieces.append(piece)
    private = b"".join(pieces)
    padding = int(stated[1]) if (stated := re.search(rb"/lenIV\s+(\d)", private)) else RANDOM_BYTES
    scale = EM * float(matrix[1]) if (matrix := FONT_MATRIX.search(clear)) else 1.0
    glyphs = Glyphs()
    position = private.find(b"/CharStrings")
    while position >= 0 and (match := CHARSTRING.search(private, position)):
        budget.tick()
        code = decrypt(private[match.end() : match.end() + WIDTH_BYTES], CHARSTRING_KEY)[0][padding:]
        glyphs.widths.setdefault(match[1].decode("latin-1"), scale * _type1_width(code))
        position = match.end() + int(match[2])
    return glyphs


def _type1_width(code: bytes) -> float:
    """A charstring opens with `sbx wx hsbw` or `sbx sby wx wy sbw`."""
    stack: list[float] = []
    rest = iter(code)
    for byte in rest:
        if byte == 255:
            stack.append(int.from_bytes([next(rest, 0) for _ in range(4)], "big", signed=True))
        elif byte >= 251:
            stack.append(-(byte - 251) * 256 - next(rest, 0) - 108)
        elif byte >= 247:
            stack.append((byte - 247) * 256 + next(rest, 0) + 108)
        elif byte >= 32:
            stack.append(byte - 139)
        elif len(stack) < 2:
            break
        elif byte == ESCAPE and next(rest, 0) == DIVIDE:
            stack[-2:] = [stack[-2] / (stack[-1] or 1)]
        else:
            return stack[-1 if byte == HSBW else -2]
    return 0.0
