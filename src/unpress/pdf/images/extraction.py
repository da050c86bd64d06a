"""An image as a file: JPEG and JPEG 2000 unchanged, and other rasters as PNG."""

from typing import Final

from unpress.pdf.syntax.filters import apply_filters, decode_until_image
from unpress.pdf.syntax.objects import Dictionary

PASSED_THROUGH: Final = {"DCTDecode": "jpg", "JPXDecode": "jp2"}
SIGNATURES: Final = (b"\xff\xd8", b"\0\0\0\x0cjP", b"\xff\x4f")  # JPEG; JPEG 2000, with and without boxes


def extract_image(
    image: Dictionary, inline_data: bytes | None, spaces: Dictionary
) -> tuple[bytes, str] | None:
    """The file's bytes and extension, or None if the image cannot be decoded. `spaces` are the named colour spaces."""
    if inline_data is None:
        data, codec, parameters = decode_until_image(image)
    else:
        filters = image.array("F" if image.has("F") else "Filter")
        settings = image.array("DP" if image.has("DP") else "DecodeParms")
        data, codec, parameters = apply_filters(image, inline_data, filters, settings)
    if codec in PASSED_THROUGH:
        data = data.lstrip()
        return (data, PASSED_THROUGH[codec]) if data.startswith(SIGNATURES) else None

    from unpress.pdf.images.rasters import as_png, read_raster

    raster = read_raster(image, data, codec, parameters, spaces)
    if raster is None:
        return None
    png = as_png(raster)
    image.source.store.budget.check()
    return png, "png"
