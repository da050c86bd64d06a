"""An image's stream under the header of an image file, still compressed. Colours and masks are not applied."""

import struct
import zlib
from typing import Final

from unpress.pdf.content.graphics.inline_images import size_of
from unpress.pdf.images.color_spaces import GRAY, RGB, read_color_space
from unpress.pdf.syntax.filters import apply_filters, raw_data
from unpress.pdf.syntax.objects import EMPTY, Dictionary, as_dictionary
from unpress.pdf.syntax.predictors import FIRST_PNG

PNG_COLOR_TYPES: Final = {1: 0, 3: 2}  # by components
LARGEST_ENCODED: Final = 50_000  # bytes under a further filter, such as ASCII85, which is slow to undo
TIFF_DEFLATE: Final = 8
TIFF_LONG: Final = 4
TIFF_HEADER_SIZE: Final = 8


def wrap_image(image: Dictionary) -> bytes:
    """A JPEG, PNG or TIFF file. Empty unless the image is JPEG, or grey or RGB bytes under Flate."""
    filters, settings = image.array("Filter"), image.array("DecodeParms")
    space = read_color_space(image.get("ColorSpace"), EMPTY, image)
    if not filters or filters[-1] not in ("DCTDecode", "FlateDecode") or image.stream_start < 0:
        return b""
    if space is None or space not in (GRAY, RGB) or image.has("Decode"):
        return b""
    data = raw_data(image)
    if len(filters) > 1:
        if len(data) > LARGEST_ENCODED:
            return b""
        data, codec, _ = apply_filters(image, data, filters[:-1], settings)
        if codec:
            return b""
    if filters[-1] == "DCTDecode":
        return data.lstrip()
    width, height = size_of(image)
    parameters = as_dictionary(settings[len(filters) - 1]) if len(settings) >= len(filters) else EMPTY
    predictor = parameters.integer("Predictor", 1)
    if image.integer("BitsPerComponent") != 8 or 1 < predictor < FIRST_PNG:
        return b""
    return (_png if predictor >= FIRST_PNG else _tiff)(data, width, height, space.components)


def _png(data: bytes, width: int, height: int, components: int) -> bytes:
    header = struct.pack(">IIBB3x", width, height, 8, PNG_COLOR_TYPES[components])
    chunks = [b"IHDR" + header, b"IDAT" + data, b"IEND"]
    framed = [struct.pack(f">I{len(each)}sI", len(each) - 4, each, zlib.crc32(each)) for each in chunks]
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])


def _tiff(data: bytes, width: int, height: int, components: int) -> bytes:
    """One strip, and then its directory."""
    photometric = 1 if components == 1 else 2
    tags = {256: width, 257: height, 258: 8, 259: TIFF_DEFLATE, 262: photometric}
    tags |= {273: TIFF_HEADER_SIZE, 277: components, 278: height, 279: len(data)}
    entries = [struct.pack("<HHII", tag, TIFF_LONG, 1, value) for tag, value in tags.items()]
    start = b"II*\0" + struct.pack("<I", TIFF_HEADER_SIZE + len(data))
    return b"".join([start, data, struct.pack("<H", len(entries)), *entries, bytes(4)])
