"""Finds the end of an inline image (8.9.7), whose data may hold anything, "EI" too."""

from typing import Final

from mypy_extensions import i64

from unpress.pdf.content.resources import Resources
from unpress.pdf.content.scanner import Scanner
from unpress.pdf.syntax.objects import Dictionary, Source, parse, scan_dictionary
from unpress.pdf.syntax.tokens import GREATER, SPACE, byte_at, has_word, is_regular, key_of, skip_blanks

COMPONENTS: Final = {
    "G": 1,
    "DeviceGray": 1,
    "RGB": 3,
    "DeviceRGB": 3,
    "CMYK": 4,
    "DeviceCMYK": 4,
    "I": 1,
    "Indexed": 1,
}
LOOKAHEAD: Final = 12  # bytes after EI that must look like content
LAST_PRINTABLE: Final = 126
LARGEST_SIDE: Final = 1 << 24


def entry(image: Dictionary, name: str, short_name: str) -> object:
    """An inline image may abbreviate its keys."""
    return image.get(short_name if image.has(short_name) else name)


def whole_number(image: Dictionary, name: str, short_name: str) -> i64:
    return min(max(image.integer(short_name if image.has(short_name) else name), 0), LARGEST_SIDE)


def size_of(image: Dictionary) -> tuple[i64, i64]:
    return whole_number(image, "Width", "W"), whole_number(image, "Height", "H")


def is_stencil(image: Dictionary) -> bool:
    return entry(image, "ImageMask", "IM") is True


def read_inline_image(scanner: Scanner, resources: Resources) -> tuple[Dictionary, i64, i64]:
    """Its dictionary, and the start and end of its data. The scanner goes on after it."""
    source = scanner.source
    data = source.data
    position = skip_blanks(data, scanner.position)
    while (
        position < len(data) and not has_word(data, position, b"ID") and not has_word(data, position, b"EI")
    ):
        scanner.budget.tick()
        position = skip_blanks(data, parse(source, position, 0)[1])
    image, _ = scan_dictionary(Source(data[scanner.position : position], source.store, 0), 0)
    if has_word(data, position, b"EI"):
        scanner.position = position + 2
        return image, position, position
    start = position + 3
    end = start + _known_size(image, resources)
    keyword = skip_blanks(data, end)
    if end == start or not has_word(data, keyword, b"EI"):
        keyword = end = _find_end(scanner, start, entry(image, "Filter", "F"))
    scanner.position = keyword + 2
    return image, start, end


def _known_size(image: Dictionary, resources: Resources) -> i64:
    if image.has("F") or image.has("Filter"):
        return whole_number(image, "Length", "L")
    space = entry(image, "ColorSpace", "CS")
    if isinstance(space, str) and space not in COMPONENTS:
        space = resources.get("ColorSpace", key_of(space))
    family = space[0] if isinstance(space, list) and space else space
    components: i64 = COMPONENTS.get(family, 0) if isinstance(family, str) else 1
    bits = min(max(whole_number(image, "BitsPerComponent", "BPC"), 1), 16)
    width, height = size_of(image)
    return (width * components * bits + 7) // 8 * height


def _find_end(scanner: Scanner, position: i64, filters: object) -> i64:
    data = scanner.source.data
    first = filters[0] if isinstance(filters, list) and filters else filters
    if first == "A85" or first == "ASCII85Decode":
        position = max(data.find(b"~", position), position)
    while True:
        scanner.budget.tick()
        position = data.find(b"EI", position)
        if position < 0:
            return len(data)
        before = byte_at(data, position - 1)
        is_set_off = before <= SPACE or before == GREATER or before > LAST_PRINTABLE
        if is_set_off and not is_regular(byte_at(data, position + 2)) and _is_content(data, position + 2):
            return position
        position += 2


def _is_content(data: bytes, start: i64) -> bool:
    for byte in data[start : start + LOOKAHEAD]:
        if byte == 40:  # a string, which may hold any byte
            return True
        if byte > LAST_PRINTABLE or (byte < SPACE and byte not in b"\t\n\f\r"):
            return False
    return True
