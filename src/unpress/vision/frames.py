"""Decodes the frames of an image file, and embedded pictures, with Pillow. It runs in a confined process.

`Confined` gives each function its file first. For pictures that is empty, since one process decodes them all.
"""

import io
import struct
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Final, NamedTuple, cast

from PIL import ExifTags, Image

from unpress.model.geometry import Box
from unpress.model.limits import Limits
from unpress.runtime.budget import Budget
from unpress.sources import signatures
from unpress.vision.pixels import Mode, Sizing, bounded_size, check_pixels
from unpress.vision.scheduling import DamagedPage

Decoder = Callable[[io.BytesIO], Image.Image]

# HEIC's decoders are under the LGPL or the GPL, so unpress depends on neither, and uses one that is installed.
HEIC_PACKAGES: Final = ("pi_heif", "pillow_heif")
NO_HEIC: Final = "HEIC needs a decoder that unpress does not install; run pip install pi-heif"
DIB_HEADERS: Final = tuple(struct.pack("<I", size) for size in (12, 40, 52, 56, 108, 124))
# By a file's first bytes, Pillow's plugin and class. Each is imported when it is needed.
DECODERS: Final[dict[bytes | tuple[bytes, ...], tuple[str, str]]] = {
    b"\x89PNG": ("Png", "Png"),
    b"\xff\xd8": ("Jpeg", "Jpeg"),
    (b"II", b"MM"): ("Tiff", "Tiff"),
    b"GIF8": ("Gif", "Gif"),
    b"BM": ("Bmp", "Bmp"),
    DIB_HEADERS: ("Bmp", "Dib"),
    b"RIFF": ("WebP", "WebP"),
}
# What Pillow raises for a damaged file.
DAMAGE: Final = (
    OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, struct.error,
    Image.DecompressionBombError,
)  # fmt: skip

SCANNER_DPI: Final = (90.0, 2400.0)  # cameras and screens declare 72 or 96, or nothing
SCREEN_DPI: Final = 96
SHEET_SIDE: Final = 842.0  # points; the longest side of a picture with no real size
THUMBNAIL: Final = 1  # a bit of TIFF's NewSubfileType
FRAME_WEIGHT: Final = 16  # in nodes, with all that a conversion keeps for an empty page
LIGHT: Final = 200  # of 255
TURNS: Final = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
FIRST_SIDEWAYS: Final = 5  # of Exif's orientations


class ImageFrame(NamedTuple):
    place: int  # in the file, from 0
    width: float  # in points, as it is displayed
    height: float
    scale: float  # pixels a point


def survey_frames(data: bytes, limits: Limits) -> tuple[list[ImageFrame], bool]:
    """The frames that are pages, and whether damage hides later ones. None is decoded."""
    budget = Budget(limits)
    frames: list[ImageFrame] = []
    place = 0
    try:
        image = _open(data)
        while True:
            budget.hold_nodes(FRAME_WEIGHT)
            check_pixels(image.width * image.height, limits)
            if not (place and image.getexif().get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL):
                width, height = _size_in_points(image)
                frames.append(ImageFrame(place, width, height, max(image.size) / max(width, height)))
            place += 1
            if not _seek_tiff(image, place):
                return frames, False
    except DAMAGE:
        return frames, True


def decode_frame(data: bytes, place: int, size: tuple[int, int], mode: Mode) -> bytes:
    try:
        image = _open(data)
        image.seek(place)
        image.draft(None, (max(size) * image.width // max(image.size) + 1, 1))
        turn = TURNS.get(_orientation(image))
        flat = _flatten(image, mode)
    except DAMAGE as error:
        raise DamagedPage(f"the image cannot be decoded ({error})") from None
    del image
    upright = flat if turn is None else flat.transpose(turn)
    return upright.resize(size, Image.Resampling.BICUBIC).tobytes()


def decode_picture(
    _: bytes, data: bytes, crop: Box, is_in_points: bool, sizing: Sizing, mode: Mode, limits: Limits
) -> tuple[tuple[int, int], bytes]:
    """The size and the pixels of what shows of the first frame. `sizing` is given pixels for points."""
    try:
        image = _open(data)
        check_pixels(image.width * image.height, limits)
        whole = _printed_size(image) if is_in_points else (1.0, 1.0)
        left, top, right, bottom = (min(max(cut / side, 0.0), 1.0) for cut, side in zip(crop, whole * 2))
        width, height = image.width * (1 - left - right), image.height * (1 - top - bottom)
        if min(width, height) < 1:
            return (1, 1), Image.new(mode, (1, 1)).tobytes()
        size = bounded_size(width, height, sizing(width, height, 1.0))
        across, down = int(image.width * size[0] / width), int(image.height * size[1] / height)
        image.draft(mode, (across or 1, down or 1))
        turn = TURNS.get(_orientation(image))
        flat = _flatten(image, mode)
    except DAMAGE as error:
        raise DamagedPage(f"the picture cannot be decoded ({error})") from None
    box = (left * flat.width, top * flat.height, (1 - right) * flat.width, (1 - bottom) * flat.height)
    shown = flat.resize(size, Image.Resampling.LANCZOS if size[0] > width else Image.Resampling.BOX, box)
    shown = shown if turn is None else shown.transpose(turn)
    return shown.size, shown.tobytes()


def _printed_size(image: Image.Image) -> tuple[float, float]:
    """In points, at the resolution that the file declares."""
    across, down = (float(dpi) if dpi > 1 else SCREEN_DPI for dpi in image.info.get("dpi", (0, 0)))
    return 72 * image.width / across, 72 * image.height / down


def heic_package() -> str:
    """The name of the installed HEIC decoder, or nothing."""
    return next(filter(find_spec, HEIC_PACKAGES), "")


def import_decoder(data: bytes) -> None:
    """Call before the fork, so that Pillow's plugin is imported once for all documents."""
    with suppress(ValueError, DamagedPage):
        _decoder_for(data)


def _decoder_for(data: bytes) -> Decoder:
    """Only these of Pillow's formats are tried. Some others run programs, or have seen little fuzzing."""
    if signatures.is_heif(data):
        if not heic_package():
            raise DamagedPage(NO_HEIC)
        return cast(Decoder, import_module(heic_package()).HeifImageFile)
    for signature, (plugin, name) in DECODERS.items():
        if data.startswith(signature):
            return cast(Decoder, getattr(import_module(f"PIL.{plugin}ImagePlugin"), f"{name}ImageFile"))
    raise ValueError("unpress does not decode its format")


def _open(data: bytes) -> Image.Image:
    return _decoder_for(data)(io.BytesIO(data))


def _seek_tiff(image: Image.Image, place: int) -> bool:
    if image.format != "TIFF":
        return False
    try:
        image.seek(place)
    except EOFError:
        return False
    return True


def _orientation(image: Image.Image) -> int:
    """The Exif orientation still to be applied. Pillow applies a TIFF's, and a PNG's `getexif` would decode it."""
    if image.format == "TIFF":
        return 1
    orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    return orientation if isinstance(orientation, int) and orientation in TURNS else 1


def _size_in_points(image: Image.Image) -> tuple[float, float]:
    """The displayed width and height. Each axis has its own resolution, since those of a fax differ."""
    across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    is_scanned = all(SCANNER_DPI[0] <= dpi <= SCANNER_DPI[1] for dpi in (across, down))
    if not is_scanned or round(across) == SCREEN_DPI:
        across = down = max(SCREEN_DPI, 72 * max(image.size) / SHEET_SIDE)
    width, height = 72 * image.width / across, 72 * image.height / down
    return (height, width) if _orientation(image) >= FIRST_SIDEWAYS else (width, height)


def _flatten(image: Image.Image, mode: Mode) -> Image.Image:
    """Eight bits a channel, with what is transparent on a background that contrasts with what is not."""
    if image.mode.startswith(("I", "F")):
        deep = image.convert("F")
        scale = 255 / (max(deep.getextrema()) or 1)  # type: ignore[operator]
        return deep.point(lambda tone: tone * scale).convert(mode)
    if image.mode == "LAB":
        return image.getchannel("L").convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    opacity, ink = layer.getchannel("A"), layer.convert(mode)
    counts = layer.convert("L").histogram(opacity)
    background = Image.new(mode, image.size, "white" if any(counts[:LIGHT]) else "black")
    background.paste(ink, mask=opacity)
    return background
