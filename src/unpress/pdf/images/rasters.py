"""An image's samples (8.9.3) and masks (8.9.6) as a Pillow picture."""

import io
import math
from typing import Final

from PIL import Image, ImageChops

from unpress.model.errors import LimitError
from unpress.pdf.content.graphics.inline_images import entry, is_stencil, size_of, whole_number
from unpress.pdf.images.bilevel import BILEVEL_CODECS, decode_bilevel
from unpress.pdf.images.color_spaces import GRAY, ColorSpace, read_color_space
from unpress.pdf.syntax.filters import decode_until_image
from unpress.pdf.syntax.objects import Dictionary

DEPTHS: Final = (1, 2, 4, 8, 16)
OPAQUE: Final = 255
CODEC_BYTES_PER_PIXEL: Final = 4  # OpenJPEG keeps each sample in 32 bits
COMPRESSION_LEVEL: Final = 3


def read_raster(
    image: Dictionary, data: bytes, codec: str, parameters: Dictionary, spaces: Dictionary
) -> Image.Image | None:
    """`codec` is the filter that `data` is still under, if any. A stencil comes out black on white."""
    default = GRAY if _is_bilevel(image, codec) else None
    space = read_color_space(entry(image, "ColorSpace", "CS"), spaces, image) or default
    bands = _read_bands(image, data, codec, parameters, space.components) if space else []
    if space is None or not bands:
        return None
    picture = space.to_picture(_decoded(bands, image, space, codec))
    is_small = 2 * picture.width * picture.height <= image.source.store.budget.limits.max_pdf_stream_size
    alpha = _read_alpha(image, bands) if is_small else None  # it takes two more copies, of four bytes a pixel
    if alpha is not None:
        picture = picture.convert("LA" if picture.mode == "L" else "RGBA")
        picture.putalpha(alpha.resize(picture.size))
    elif picture.mode == "L" and _depth(image, codec) == 1:
        return picture.convert("1", dither=Image.Dither.NONE)
    return picture


def as_png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=COMPRESSION_LEVEL)
    return file.getvalue()


def _is_bilevel(image: Dictionary, codec: str) -> bool:
    return is_stencil(image) or codec in BILEVEL_CODECS


def _depth(image: Dictionary, codec: str) -> int:
    return 1 if _is_bilevel(image, codec) else whole_number(image, "BitsPerComponent", "BPC") or 8


def _read_bands(
    image: Dictionary, data: bytes, codec: str, parameters: Dictionary, components: int
) -> list[Image.Image]:
    """Each component's samples, a byte apiece, as they are stored. None of them if they cannot be read."""
    (width, height), depth = size_of(image), _depth(image, codec)
    if not (width and height and data and depth in DEPTHS):
        return []
    budget = image.source.store.budget
    budget.charge_pdf_stream(width * height * components)
    if width * height > budget.limits.max_image_pixels:
        raise LimitError("max_image_pixels", budget.limits.max_image_pixels)
    if codec in BILEVEL_CODECS:
        data = decode_bilevel(data, codec, parameters, width, height, image.source.store)
    elif codec:
        return _read_compressed_mask(data, (width, height)) if components == 1 else []
    size = (width * components * depth + 7) // 8 * height
    if not data:
        return []
    samples = data[:size].ljust(size, b"\xff")
    if depth == 16:
        samples = samples[::2]
    elif depth < 8:
        samples = Image.frombytes("P", (width * components, height), samples, "raw", f"P;{depth}").tobytes()
    return [Image.frombytes("L", (width, height), samples[at::components]) for at in range(components)]


def _read_compressed_mask(data: bytes, size: tuple[int, int]) -> list[Image.Image]:
    """Only a mask, or grey under an unknown filter, gets here. It must have the size that was charged for it."""
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "JPEG2000")) as mask:
            return [mask.convert("L")] if mask.size == size else []
    except (OSError, ValueError, Image.DecompressionBombError):
        return []


def _decoded(bands: list[Image.Image], image: Dictionary, space: ColorSpace, codec: str) -> list[Image.Image]:
    """Through the /Decode array (8.9.5.2), to levels of 255 or to the indexes of a palette."""
    highest = (1 << min(_depth(image, codec), 8)) - 1
    is_indexed = space.family == "indexed"
    ranges = list(image.numbers("D" if image.has("D") else "Decode"))
    if len(ranges) < 2 * len(bands) or space.family == "lab":
        ranges = [0.0, highest if is_indexed else 1.0] * len(bands)
    scale = 1 if is_indexed else 255
    decoded = []
    for band, low, high in zip(bands, ranges[::2], ranges[1::2]):
        levels = [round(scale * (low + (high - low) * sample / highest)) for sample in range(256)]
        decoded.append(band.point([min(max(level, 0), 255) for level in levels]))
    return decoded


def _read_alpha(image: Dictionary, bands: list[Image.Image]) -> Image.Image | None:
    soft_mask = image.child("SMask")
    mask = image.child("Mask") if soft_mask.is_empty() else soft_mask
    if mask.is_empty():
        return _keyed_alpha(list(image.numbers("Mask")), bands)
    pixels = math.prod(size_of(mask))
    limits = mask.source.store.budget.limits
    if pixels > min(limits.max_pdf_stream_size, limits.max_image_pixels):
        return None  # it would only be scaled down to the image's size
    data, codec, parameters = decode_until_image(mask)
    if codec and codec not in BILEVEL_CODECS and pixels * CODEC_BYTES_PER_PIXEL > limits.max_pdf_stream_size:
        return None
    samples = _read_bands(mask, data, codec, parameters, 1)
    if not samples:
        return None
    alpha = _decoded(samples, mask, GRAY, codec)[0]
    return alpha if mask is soft_mask else ImageChops.invert(alpha)


def _keyed_alpha(ranges: list[float], bands: list[Image.Image]) -> Image.Image | None:
    """A pixel is left out if each of its components is in its range (8.9.6.4)."""
    if len(ranges) != 2 * len(bands):
        return None
    alpha = Image.new("L", bands[0].size)
    for band, low, high in zip(bands, ranges[::2], ranges[1::2]):
        outside = band.point([0 if low <= level <= high else OPAQUE for level in range(256)])
        alpha = ImageChops.lighter(alpha, outside)
    return alpha
