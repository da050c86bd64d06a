"""Cross-reference tables and streams, through all incremental updates (7.5.4 to 7.5.8)."""

from typing import Final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.locations import (
    FREE,
    UNKNOWN,
    Locations,
    packed_location,
    read_object_body,
    read_object_header,
)
from unpress.pdf.syntax.objects import EMPTY, Dictionary, Source, as_dictionary, as_number, parse
from unpress.pdf.syntax.tokens import byte_at, has_word, read_unsigned, skip_blanks

IN_USE: Final = 110  # "n"
NOT_IN_USE: Final = 102  # "f"
SECTION_END: Final = b"startxref|endstream"
WIDEST_FIELD: Final = 8
FIELD_MASK: Final = (1 << 48) - 1


def read_cross_references(file: Source, tail: bytes, locations: Locations) -> list[Dictionary]:
    """Fill `locations`, and return the trailers, newest first. There are none if any section is damaged.

    `file` has no data if the file is large, and `tail` is its last part.
    """
    mark: i64 = tail.rfind(b"startxref")
    if mark < 0:
        return []
    offset, _ = read_unsigned(tail, skip_blanks(tail, mark + 9))
    trailers: list[Dictionary] = []
    seen: set[int] = set()
    while offset > 0 and offset not in seen:
        file.store.budget.tick()
        seen.add(offset)
        source = _section(file, offset)
        position = skip_blanks(source.data, offset - source.origin)
        if has_word(source.data, position, b"xref"):
            trailer = _read_table(file, source, position + 4, locations)
        else:
            trailer = _read_stream(source, position, locations)
        if trailer.is_empty():
            return []
        trailers.append(trailer)
        offset = trailer.integer("Prev")
    return trailers


def _section(file: Source, offset: i64) -> Source:
    return file if file.data else Source(file.store.read_through(offset, SECTION_END), file.store, offset)


def _read_table(file: Source, source: Source, position: i64, locations: Locations) -> Dictionary:
    data = source.data
    freed = vec[i64]()
    while True:
        number, position = read_unsigned(data, skip_blanks(data, position))
        count, position = read_unsigned(data, skip_blanks(data, position))
        if count < 0:
            break
        end = number + count
        while number < end:
            offset, position = read_unsigned(data, skip_blanks(data, position))
            generation, position = read_unsigned(data, skip_blanks(data, position))
            position = skip_blanks(data, position)
            kind = byte_at(data, position)
            if generation < 0 or (kind != IN_USE and kind != NOT_IN_USE):
                return EMPTY
            if kind == NOT_IN_USE:
                freed = append(freed, number)
            elif offset > 0:
                locations.put_older(number, offset)
            position += 1
            number += 1
    if not has_word(data, position, b"trailer"):
        return EMPTY
    trailer = as_dictionary(parse(source, skip_blanks(data, position + 7), 0)[0])
    # A hybrid file lists as free the objects that only its stream can locate (7.5.8.4).
    if (offset := trailer.integer("XRefStm")) > 0:
        section = _section(file, offset)
        _read_stream(section, offset - section.origin, locations)
    for free_number in freed:
        locations.put_older(free_number, FREE)
    return trailer


def _read_stream(source: Source, offset: i64, locations: Locations) -> Dictionary:
    number, position = read_object_header(source.data, offset)
    stream = as_dictionary(read_object_body(source, position)[0]) if number >= 0 else EMPTY
    widths = [int(width) for width in stream.numbers("W")]
    if len(widths) < 3 or min(widths) < 0 or max(widths) > WIDEST_FIELD or sum(widths) == 0:
        return EMPTY
    kind_width: i64 = widths[0]
    first_width: i64 = widths[1]
    second_width: i64 = widths[2]
    row_size: i64 = sum(widths)
    rows = decode(stream)
    sections = [int(as_number(item, 0.0)) for item in stream.array("Index")] or [0, stream.integer("Size")]
    position = 0
    for index in range(0, len(sections) - 1, 2):
        number = sections[index]
        end: i64 = number + sections[index + 1]
        while number < end and position + row_size <= len(rows):
            kind = _read_field(rows, position, kind_width) if kind_width else 1
            first = _read_field(rows, position + kind_width, first_width)
            if kind == 2:
                second = _read_field(rows, position + kind_width + first_width, second_width)
                locations.put_older(number, packed_location(first, second))
            else:
                locations.put_older(number, (first if first else UNKNOWN) if kind == 1 else FREE)
            position += row_size
            number += 1
    return EMPTY if stream.is_damaged else stream


def _read_field(rows: bytes, position: i64, width: i64) -> i64:
    value: i64 = 0
    end = position + width
    while position < end:
        value = (value << 8 | rows[position]) & FIELD_MASK
        position += 1
    return value
