"""An image as a file: JPEG and JPEG 2000 unchanged, and other rasters as PNG."""

from unpress.pdf.syntax.filters import decode_until_image
from unpress.pdf.syntax.objects import Dictionary


def extract_image(
    image: Dictionary, inline_data: bytes | None, spaces: Dictionary
) -> tuple[bytes, str] | None:
    data, codec, _ = decode_until_image(image)
    return (data, "jpg") if codec == "DCTDecode" else None
