"""Makes image files of the pictures in Office's drawing records ([MS-ODRAW] 2.2.23)."""

import zlib
from typing import Final

from unpress.readers.office.binary.numbers import u8, u16, u32
from unpress.runtime.budget import Budget
from unpress.sources.containers.zip import BEST_RATIO

STORE_ENTRY: Final = 0xF007
BITMAPS: Final = {0xF01D: "jpg", 0xF02A: "jpg", 0xF01E: "png", 0xF01F: "bmp", 0xF029: "tiff"}
METAFILES: Final = {0xF01A: "emf", 0xF01B: "wmf", 0xF01C: "pict"}
METAFILE_HEADER_SIZE: Final = 34
UNCOMPRESSED: Final = 0xFE
BIT_FIELDS: Final = 3  # as a bitmap's compression


def picture_file(data: bytes, position: int, delayed: bytes, budget: Budget) -> tuple[bytes, str]:
    """The bytes and extension of the picture at a record, or at the store entry that leads to it.

    An entry holds its picture, or gives its place in the stream `delayed`.
    """
    if u16(data, position + 2) == STORE_ENTRY:
        header_size = 36 + u8(data, position + 8 + 33)
        if u32(data, position + 4) > header_size:
            position += 8 + header_size
        else:
            data, position = delayed, u32(data, position + 8 + 28)
    type, end = u16(data, position + 2), position + 8 + u32(data, position + 4)
    start = position + 8 + (32 if u16(data, position) & 0x10 else 16)  # past one or two identifiers
    if type in BITMAPS:
        picture = data[start + 1 : end]
        return bitmap_file(picture) if BITMAPS[type] == "bmp" else picture, BITMAPS[type]
    if type not in METAFILES:
        return b"", ""
    picture = data[start + METAFILE_HEADER_SIZE : end]
    is_packed = u8(data, start + METAFILE_HEADER_SIZE - 2) != UNCOMPRESSED
    return inflated(picture, u32(data, start), budget) if is_packed else picture, METAFILES[type]


def inflated(data: bytes, size: int, budget: Budget) -> bytes:
    """At most `size` bytes of a zlib stream, or none if it is damaged."""
    size = min(size, BEST_RATIO * len(data))
    budget.charge_inflated(size, size)
    budget.hold_bytes(size)
    try:
        return zlib.decompressobj().decompress(data, max(size, 1))
    except zlib.error:
        return b""


def bitmap_file(bitmap: bytes) -> bytes:
    """A device-independent bitmap with the header that makes it a BMP file."""
    header_size, depth = u32(bitmap, 0), u16(bitmap, 14)
    colors = u32(bitmap, 32) or (1 << depth if depth <= 8 else 0)
    masks = 12 if header_size == 40 and u32(bitmap, 16) == BIT_FIELDS else 0
    pixels = min(14 + header_size + masks + 4 * colors, 0xFFFFFFFF)
    return b"BM" + (14 + len(bitmap)).to_bytes(8, "little") + int(pixels).to_bytes(4, "little") + bitmap
