"""The LZW, ASCII85 and RunLength filters (7.4.3 to 7.4.5). Each stops just past the limit on a stream's size."""

from typing import Final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8

from unpress.pdf.syntax.objects import Dictionary
from unpress.runtime.budget import Budget

CLEAR_TABLE: Final = 256
END_OF_DATA: Final = 257
FIRST_ENTRY: Final = 258
TABLE_SIZE: Final = 4096
NARROWEST_CODE: Final = 9
WIDEST_CODE: Final = 12
FIRST_DIGIT: Final = 33  # "!"
LAST_DIGIT: Final = 117  # "u"
FOUR_ZEROS: Final = 122  # "z"
TILDE: Final = 126
END_OF_RUNS: Final = 128


def decode_old(name: str, data: bytes, parameters: Dictionary, budget: Budget) -> bytes:
    limit: i64 = min(budget.limits.max_pdf_stream_size, 1 << 60)
    if name == "LZWDecode":
        return _decode_lzw(data, 1 if parameters.integer("EarlyChange", 1) else 0, limit, budget)
    if name == "ASCII85Decode":
        return _decode_ascii85(data.lstrip().removeprefix(b"<~"), limit, budget)
    return _decode_runs(data, limit, budget)


def _decode_lzw(data: bytes, early: i64, limit: i64, budget: Budget) -> bytes:
    """Each entry of the table is a stretch of the output so far."""
    out = BytesWriter()
    starts = vec[i64]([0] * TABLE_SIZE)
    ends = vec[i64]([0] * TABLE_SIZE)
    entries: i64 = FIRST_ENTRY
    width: i64 = NARROWEST_CODE
    previous_start: i64 = -1
    unread: i64 = 0
    unread_bits: i64 = 0
    for byte in data:
        unread = (unread << 8 | byte) & 0xFFFFFF
        unread_bits += 8
        if unread_bits < width:
            continue
        budget.tick()
        unread_bits -= width
        code = (unread >> unread_bits) & ((1 << width) - 1)
        if code == CLEAR_TABLE:
            entries, width, previous_start = FIRST_ENTRY, NARROWEST_CODE, -1
            continue
        if previous_start >= 0 and entries < TABLE_SIZE:
            starts[entries] = previous_start
            ends[entries] = len(out) + 1
            entries += 1
        if code == END_OF_DATA or code >= entries or len(out) > limit:
            break
        previous_start = len(out)
        if code < CLEAR_TABLE:
            out.append(u8(code))
        else:
            for position in range(starts[code], ends[code]):
                out.append(out[position])
        if entries + early >= 1 << width and width < WIDEST_CODE:
            width += 1
    return out.getvalue()


def _decode_ascii85(data: bytes, limit: i64, budget: Budget) -> bytes:
    out = BytesWriter()
    group: i64 = 0
    digits: i64 = 0
    for byte in data:
        if FIRST_DIGIT <= byte <= LAST_DIGIT:
            group = group * 85 + byte - FIRST_DIGIT
            digits += 1
        elif byte == FOUR_ZEROS and digits == 0:
            digits = 5
        elif byte == TILDE:
            break
        if digits == 5:
            budget.tick()
            _write_group(out, group, 4)
            group, digits = 0, 0
            if len(out) > limit:
                break
    for _ in range(5 - digits):
        group = group * 85 + LAST_DIGIT - FIRST_DIGIT
    _write_group(out, group, digits - 1)
    return out.getvalue()


def _write_group(out: BytesWriter, group: i64, count: i64) -> None:
    for index in range(count):
        out.append(u8((group >> (24 - 8 * index)) & 255))


def _decode_runs(data: bytes, limit: i64, budget: Budget) -> bytes:
    out = BytesWriter()
    position: i64 = 0
    while position < len(data) and data[position] != END_OF_RUNS and len(out) <= limit:
        budget.tick()
        length: i64 = data[position]
        if length < END_OF_RUNS:
            out.write(data[position + 1 : position + length + 2])
            position += length + 2
        else:
            out.write(data[position + 1 : position + 2] * (257 - length))
            position += 2
    return out.getvalue()
