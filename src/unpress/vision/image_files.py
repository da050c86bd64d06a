"""The pages of a PNG, JPEG or TIFF file as pixels. A frame's size is checked before it is decoded."""

import ctypes
import io
import logging
import struct
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Final

from PIL import ExifTags, Image, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, _imaging

from unpress.model.budget import Budget
from unpress.model.errors import DamagedFileError, LimitError
from unpress.vision.pixels import Mode, Sizing, bounded_size
from unpress.vision.scheduling import DamagedPage, Deadline

DECODERS: Final[dict[str, Callable[[io.BytesIO], Image.Image]]] = {
    "png": PngImagePlugin.PngImageFile,
    "jpg": JpegImagePlugin.JpegImageFile,
    "tiff": TiffImagePlugin.TiffImageFile,
}
# What Pillow raises for a damaged file.
DAMAGE: Final = (
    OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, ArithmeticError, struct.error,
    Image.DecompressionBombError,
)  # fmt: skip
PILLOW_LOCK: Final = threading.Lock()  # warning filters belong to the whole process

SCANNER_DPI: Final = (90.0, 2400.0)  # cameras and screens declare 72 or 96, or nothing
SCREEN_DPI: Final = 96
SHEET_SIDE: Final = 842.0  # points; the longest side of a picture with no real size
THUMBNAIL: Final = 1  # a bit of TIFF's NewSubfileType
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

logging.getLogger("PIL").addHandler(logging.NullHandler())  # or its errors reach stderr beside ours


class ImagePixels:
    """`sizes` has each page's width and height in points. `is_cut` says that a TIFF's later pages are missing."""

    def __init__(self, data: bytes, format: str, budget: Budget) -> None:
        self.data = data
        self.format = format
        self.budget = budget
        self.sizes: list[tuple[float, float]] = []
        self.frames: list[int] = []
        self.is_cut = False
        with _quietly():
            try:
                self._survey()
            except DAMAGE:
                self.is_cut = True
        if not self.sizes:
            raise DamagedFileError(
                f"the file is damaged, or is a kind of {format.upper()} that cannot be decoded"
            )

    def render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image.Image:
        width, height = self.sizes[number - 1]
        with _quietly():
            deadline.check()
            try:
                image = self._open()
                image.seek(self.frames[number - 1])
                self._check_size(image)
                size = bounded_size(
                    width, height, sizing(width, height, max(image.size) / max(width, height))
                )
                image.draft(None, (max(size) * image.width // max(image.size) + 1, 1))
                turn = TURNS.get(_orientation(image))
                flat = _flatten(image, mode)
            except DAMAGE as error:
                raise DamagedPage(f"the image cannot be decoded ({error})") from None
        upright = flat if turn is None else flat.transpose(turn)
        return upright.resize(size, Image.Resampling.BICUBIC)

    def _open(self) -> Image.Image:
        return DECODERS[self.format](io.BytesIO(self.data))

    def _survey(self) -> None:
        image, frame = self._open(), 0
        while True:
            self.budget.check()
            self.budget.hold_nodes(1)
            self._check_size(image)
            if not (frame and image.getexif().get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL):
                self.sizes.append(_size_in_points(image))
                self.frames.append(frame)
            if not isinstance(image, TiffImagePlugin.TiffImageFile):
                return
            frame += 1
            try:
                image.seek(frame)
            except EOFError:
                return

    def _check_size(self, image: Image.Image) -> None:
        if image.width * image.height > self.budget.limits.max_image_pixels:
            raise LimitError("max_image_pixels", self.budget.limits.max_image_pixels)


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of large images and odd metadata, and libtiff prints a line for each bad row of a fax."""
    with PILLOW_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        set_handler = _libtiff_error_hook()
        previous = set_handler(None)
        try:
            yield
        finally:
            set_handler(previous)


@cache
def _libtiff_error_hook() -> Callable[[int | None], int | None]:
    """Pillow has no switch for it, and on Windows it does not export the function."""
    try:
        library = ctypes.CDLL(_imaging.__file__)
        return ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(("TIFFSetErrorHandler", library))
    except (AttributeError, OSError):
        return lambda handler: None


def _orientation(image: Image.Image) -> int:
    """Pillow turns a TIFF by itself. Asking a PNG's own `getexif` would decode all of it."""
    if image.format == "TIFF":
        return 1
    orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    return orientation if isinstance(orientation, int) and orientation in TURNS else 1


def _size_in_points(image: Image.Image) -> tuple[float, float]:
    """A fax has half as many rows an inch as columns."""
    across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    if (
        not all(SCANNER_DPI[0] <= dpi <= SCANNER_DPI[1] for dpi in (across, down))
        or round(across) == SCREEN_DPI
    ):
        across = down = max(SCREEN_DPI, 72 * max(image.size) / SHEET_SIDE)
    width, height = 72 * image.width / across, 72 * image.height / down
    return (height, width) if _orientation(image) >= FIRST_SIDEWAYS else (width, height)


def _flatten(image: Image.Image, mode: Mode) -> Image.Image:
    """Eight bits a channel, with what is transparent on a ground that contrasts with what is not."""
    if image.mode.startswith(("I", "F")):
        deep = image.convert("F")
        scale = 255 / (max(deep.getextrema()) or 1)  # type: ignore[operator]
        return deep.point(lambda tone: tone * scale).convert(mode)
    if image.mode == "LAB":
        return image.getchannel("L").convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    layer = image.convert("RGBA")
    opacity, ink = layer.getchannel("A"), layer.convert(mode)
    counts = layer.convert("L").histogram(opacity)
    ground = Image.new(mode, image.size, "white" if any(counts[:LIGHT]) else "black")
    ground.paste(ink, mask=opacity)
    return ground
