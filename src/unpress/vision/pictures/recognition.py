"""Judges pictures by their pixels, and runs OCR on those that hold text. Each is judged and read once."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from PIL.Image import Image

from unpress.model.blocks import Block
from unpress.model.errors import LimitError
from unpress.model.geometry import Location
from unpress.model.pictures import PagePicture, Size
from unpress.runtime.context import Context
from unpress.vision.pictures.sizes import POINTS_PER_PIXEL
from unpress.vision.pictures.unread import warn_of_unread
from unpress.vision.pixels import Pixels
from unpress.vision.scheduling import Deadline, PageFailure, in_parallel, off_the_clock
from unpress.vision.text_detection import TextEstimate, estimate_text, has_emblem, scale_for_detection

if TYPE_CHECKING:
    from unpress.vision.metafiles.reading import Metafile

FEWEST_CHARACTERS: Final = 24  # that are seen in the pixels, for an engine to be started
FEWEST_IN_SMALL_PICTURE: Final = 36  # a logo has a name and a motto
FEWEST_IN_LETTERHEAD: Final = 72  # beside an emblem
LARGEST_LOGO: Final = 24_000.0  # square points
LONGEST_LOGO: Final = 300.0  # points
LINE_HEIGHT: Final = 30.0  # pixels, of ordinary print at 300 dpi
AMPLE_LINE_HEIGHT: Final = 24.0  # pixels, at which as many words are read
AMPLE_PIXELS: Final = 2_000_000  # past which a picture is enlarged only to AMPLE_LINE_HEIGHT
MOST_ENLARGEMENT: Final = 4.0
LEAST_RESAMPLING: Final = 1.3  # a smaller change of size only blurs
MOST_PIXELS: Final = 9_000_000  # that a picture is enlarged to
UNREAD_METAFILE: Final = "it is a metafile whose text or bitmaps are in a form that unpress does not read"


class PictureReader:
    """Call `judge` for each picture, `read` once, `blocks_of` for each place that shows one, and then `warn`."""

    def __init__(self, pixels: Pixels[Any], context: Context) -> None:
        self.pixels = pixels
        self.context = context
        self.judged: set[int] = set()
        self.estimates: dict[int, tuple[TextEstimate, int]] = {}  # with the longer side that was measured
        self.small: set[int] = set()
        self.causes: dict[int, str] = {}  # why a picture was not read
        self.texts: dict[int, Callable[[Location, bool], list[Block]]] = {}
        self.unread: list[tuple[Location, str]] = []

    def judge(self, number: int, size: Size, is_letterhead: bool = False) -> bool:
        """Whether the picture will be read. `is_letterhead` says that it stands where a sender's logo does."""
        if number in self.judged:
            return number in self.estimates
        self.judged.add(number)
        budget = self.context.budget
        try:
            if max(len(self.judged), budget.ocr_pages + 1) > budget.limits.max_ocr_pages:
                raise PageFailure(LimitError("max_ocr_pages", budget.limits.max_ocr_pages).detail)
            with off_the_clock(budget):
                image = self.pixels.render(number, scale_for_detection, "L")
                estimate = estimate_text(image)
        except PageFailure as failure:
            self.causes[number] = str(failure)
            return False
        if not all(size):
            size = POINTS_PER_PIXEL * image.width, POINTS_PER_PIXEL * image.height
        is_forced = self.context.options.ocr == "force"
        if _is_small(*size) and not is_forced:
            self.small.add(number)
        if not is_forced and estimate.characters < fewest_characters(image, estimate, size, is_letterhead):
            return False
        budget.ocr_pages += 1
        self.estimates[number] = estimate, max(image.size)
        return True

    def take(self, number: int, size: Size, metafile: "Metafile | None") -> None:
        """In place of `judge`, for a picture whose text is real. None passes over it."""
        if number in self.judged:
            return
        self.judged.add(number)
        if metafile is None:
            return
        if metafile.is_partly_unread:
            self.causes[number] = UNREAD_METAFILE
        if metafile.page.runs:
            from unpress.vision.pictures.blocks import drawn_text

            is_small = all(size) and _is_small(*size)
            self.texts[number] = drawn_text(metafile.page, is_small, self.context).blocks_at

    def read(self) -> None:
        if not self.estimates:
            return
        from unpress.vision.ocr.choice import Engines, MissingEngine
        from unpress.vision.pictures.blocks import PictureText
        from unpress.vision.pictures.reading import PictureReading, read_picture

        options, budget = self.context.options, self.context.budget
        try:
            with off_the_clock(budget):
                engines = Engines(options)
        except MissingEngine as error:
            self.causes |= dict.fromkeys(self.estimates, error.detail)
            return

        def read(number: int, deadline: Deadline) -> PictureReading | None:
            estimate, side = self.estimates[number]
            sizing = partial(_scale_for_reading, (estimate.line_height or LINE_HEIGHT) / side)
            image = self.pixels.render(number, sizing, "L", deadline)
            return read_picture(image, estimate, number in self.small, engines, deadline)

        threads = options.workers or 1
        with in_parallel(read, list(self.estimates), threads, budget, options.progress) as outcomes:
            for number, outcome in outcomes:
                if isinstance(outcome, PageFailure):
                    self.causes[number] = str(outcome)
                elif outcome is not None:
                    self.texts[number] = PictureText(outcome, number in self.small, self.context).blocks_at

    def blocks_of(self, number: int, location: Location, is_among_text: bool) -> list[Block]:
        """New blocks for the picture's text at this location. Empty if it has none, or was not read."""
        if number in self.causes:
            self.unread.append((location, self.causes[number]))
        return self.texts[number](location, is_among_text) if number in self.texts else []

    def warn(self) -> None:
        warn_of_unread(self.unread, self.context)


def fewest_characters(image: Image, estimate: TextEstimate, size: Size, is_letterhead: bool) -> int:
    """How many must be seen in a picture for it to be read."""
    if not _is_small(*size):
        return FEWEST_CHARACTERS
    is_logo = is_letterhead and estimate.characters > 0 and has_emblem(image, estimate.line_height)
    return FEWEST_IN_LETTERHEAD if is_logo else FEWEST_IN_SMALL_PICTURE


def is_in_letterhead(picture: PagePicture) -> bool:
    return picture.page == 1 and picture.is_in_margin


def shown_size(picture: PagePicture) -> Size:
    return picture.box[2] - picture.box[0], picture.box[3] - picture.box[1]


def _is_small(width: float, height: float) -> bool:
    return width * height <= LARGEST_LOGO and width <= LONGEST_LOGO


def _scale_for_reading(line_share: float, width: float, height: float, native: float) -> float:
    """The scale at which engines read best. `line_share` is a line's height over the picture's longer side."""
    room = max(native, math.sqrt(MOST_PIXELS / (width * height)))
    line = line_share * max(width, height)
    ample = max(AMPLE_LINE_HEIGHT / line, math.sqrt(AMPLE_PIXELS / (width * height)))
    scale = min(LINE_HEIGHT / line, ample, MOST_ENLARGEMENT * native, room)
    return native if 1 / LEAST_RESAMPLING**2 < scale / native < LEAST_RESAMPLING else scale
