"""The charset and encoding of a Compact Font Format program (Adobe Technical Note 5176)."""

from typing import Final

from mypy_extensions import i64

from unpress.pdf.fonts.programs.binary import read_long, read_short
from unpress.pdf.fonts.programs.program import Program
from unpress.pdf.fonts.tables import standard_names
from unpress.pdf.syntax.tokens import byte_at
from unpress.runtime.budget import Budget

# Operators of the top dictionary
ESCAPE: Final = 12
CHARSET: Final = 15
ENCODING: Final = 16
CHAR_STRINGS: Final = 17
REGISTRY: Final = ESCAPE << 8 | 30
LAST_OPERATOR: Final = 21
LAST_PREDEFINED_CHARSET: Final = 2
LAST_PREDEFINED_ENCODING: Final = 1
HAS_SUPPLEMENT: Final = 0x80
LONGEST_STRING: Final = 127
LONGEST_ITEM: Final = 65535
MOST_OPERANDS: Final = 48
LONGEST_REAL: Final = 32  # bytes
LARGEST_REAL: Final = 1e9
REAL_DIGITS: Final = str.maketrans({"a": ".", "b": "e", "c": "e-", "e": "-"})


def read_cff(data: bytes, program: Program, budget: Budget) -> None:
    budget.check()
    string_index = index_end(data, index_end(data, byte_at(data, 2)))
    top = {operator: int(operands[-1]) for operator, operands in top_dictionary(data, budget).items()}
    if CHAR_STRINGS not in top:
        return
    charset = _read_charset(data, top.get(CHARSET, 0), read_short(data, top[CHAR_STRINGS]))
    if REGISTRY in top:
        program.cid_glyphs = {cid: glyph for glyph, cid in enumerate(charset)}
        return
    for glyph, string_id in enumerate(charset):
        program.glyph_names[glyph] = _string(data, string_index, string_id)
    if top.get(ENCODING, 0) > LAST_PREDEFINED_ENCODING:
        _read_encoding(data, top[ENCODING], string_index, program)


def top_dictionary(data: bytes, budget: Budget) -> dict[int, list[float]]:
    return read_dictionary(index_item(data, index_end(data, byte_at(data, 2)), 0), budget)


def index_item(data: bytes, index: i64, item: i64) -> bytes:
    """An item of the INDEX that starts at `index`, or nothing."""
    if item < 0 or item >= read_short(data, index):
        return b""
    start = _item_start(data, index, item)
    return data[start : min(_item_start(data, index, item + 1), start + LONGEST_ITEM)]


def _item_start(data: bytes, index: i64, item: i64) -> i64:
    size = min(byte_at(data, index + 2), 4)
    offset = read_long(data, index + 3 + item * size) >> (32 - 8 * size)
    return index + 2 + (read_short(data, index) + 1) * size + offset


def index_end(data: bytes, index: i64) -> i64:
    count = read_short(data, index)
    return _item_start(data, index, count) if count else index + 2


def _string(data: bytes, string_index: i64, string_id: i64) -> str:
    standard = standard_names("cff")
    if string_id < len(standard):
        return standard[string_id]
    start = _item_start(data, string_index, string_id - len(standard))
    end = _item_start(data, string_index, string_id - len(standard) + 1)
    return data[start : min(end, start + LONGEST_STRING)].decode("latin-1")


def read_dictionary(data: bytes, budget: Budget) -> dict[int, list[float]]:
    """The operands of each operator, of which there is at least one."""
    entries: dict[int, list[float]] = {}
    operands: list[float] = []
    position: i64 = 0
    while position < len(data) and len(operands) <= MOST_OPERANDS:
        budget.tick()
        byte: i64 = data[position]
        position += 1
        if byte <= LAST_OPERATOR:
            if byte == ESCAPE:
                byte = ESCAPE << 8 | byte_at(data, position)
                position += 1
            entries[byte] = operands or [0.0]
            operands = []
        elif byte == 28:
            operands.append(float(read_short(data, position)))
            position += 2
        elif byte == 29:
            operands.append(float(read_long(data, position)))
            position += 4
        elif byte == 30:  # a real number, which ends with the nibble 15
            digits = data[position : position + LONGEST_REAL].hex().partition("f")[0]
            operands.append(_real(digits))
            position += len(digits) // 2 + 1
        elif byte <= 246:
            operands.append(float(byte - 139))
        else:
            size = ((byte - 247) & 3) * 256 + byte_at(data, position) + 108
            operands.append(float(size if byte <= 250 else -size))
            position += 1
    return entries


def _real(nibbles: str) -> float:
    try:
        return max(-LARGEST_REAL, min(float(nibbles.translate(REAL_DIGITS)), LARGEST_REAL))
    except ValueError:
        return 0.0


def _read_charset(data: bytes, position: i64, glyph_count: i64) -> list[int]:
    """Each glyph's string id or CID."""
    if position <= LAST_PREDEFINED_CHARSET:
        return list(range(glyph_count))
    form = min(byte_at(data, position), 2)  # also the size of a range's count
    position += 1
    charset = [0]
    while len(charset) < glyph_count and position < len(data):
        first = read_short(data, position)
        more = read_short(data, position + 2) >> (16 - 8 * form)
        charset.extend(range(first, first + min(more + 1, glyph_count - len(charset))))
        position += 2 + form
    return charset


def _read_encoding(data: bytes, position: i64, string_index: i64, program: Program) -> None:
    form = byte_at(data, position)
    count = byte_at(data, position + 1)
    position += 2
    glyph = 1
    for _ in range(count):
        first = byte_at(data, position)
        more = byte_at(data, position + 1) if form & 1 else 0
        position += 1 + (form & 1)
        for code in range(first, first + more + 1):
            program.code_names[code] = program.glyph_names.get(glyph, "")
            glyph += 1
    if form & HAS_SUPPLEMENT:
        for entry in range(position + 1, position + 1 + 3 * byte_at(data, position), 3):
            program.code_names[byte_at(data, entry)] = _string(
                data, string_index, read_short(data, entry + 1)
            )
