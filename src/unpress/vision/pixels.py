"""Where a page's pixels come from, and how many of them are taken."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Final, Generic, Literal, Self

from PIL.Image import Image, Resampling

from unpress.model.errors import LimitError
from unpress.model.limits import Limits
from unpress.runtime.budget import Budget
from unpress.runtime.processes.confinement import Confined, Decoder, DecoderCrash
from unpress.vision.scheduling import DamagedPage, Deadline, PageFailure

MOST_PIXELS: Final = 25_000_000  # A3 at 350 dpi
LONGEST_SIDE: Final = 16_000  # pixels
SAMPLED_PIXELS: Final = 100_000
DECODER_LIMITS: Final = ("max_image_pixels", "max_decoder_memory")

# From a page's width and height in points, and the pixels a point of its scan (infinite if it has none),
# the pixels a point that are wanted.
Sizing = Callable[[float, float, float], float]
Mode = Literal["L", "RGB"]


class Pixels(ABC, Generic[Decoder]):
    """A file's pages, from a decoder in a confined process. Leaving the `with` block ends that process."""

    are_pictures = False  # then one that is past a limit is a PageFailure, and its document goes on

    def __init__(self, build: Callable[[bytes], Decoder], data: bytes, budget: Budget) -> None:
        self.budget = budget
        self.decoder = Confined(build, data, budget.limits)
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self.decoder.fork()
        return self

    def __exit__(self, *raised: object) -> None:
        with self._lock:
            self.decoder.close()

    def render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline | None = None) -> Image:
        """The page as it is displayed, or a PageFailure. Any thread may call it."""
        deadline = deadline or Deadline(self.budget)
        asked = time.monotonic()
        with self._lock:
            deadline.end += time.monotonic() - asked  # another page's time
            try:
                return self._render(number, sizing, mode, deadline)
            except DecoderCrash as crash:
                raise DamagedPage(f"the page cannot be drawn: {crash}") from None
            except LimitError as error:
                if self.are_pictures and error.limit in DECODER_LIMITS:
                    raise PageFailure(error.detail) from None
                raise

    @abstractmethod
    def _render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image: ...


def check_pixels(count: int, limits: Limits) -> None:
    if count > limits.max_image_pixels:
        raise LimitError("max_image_pixels", limits.max_image_pixels)


def bounded_size(width: float, height: float, scale: float) -> tuple[int, int]:
    scale = min(scale, math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def sample_of(image: Image) -> Image:
    """Evenly spread pixels, enough to tell which tones are common. Pillow takes 2 ms to count a million."""
    scale = min(1.0, math.sqrt(SAMPLED_PIXELS / (image.width * image.height)))
    return image.resize(bounded_size(image.width, image.height, scale), Resampling.NEAREST)


def commonest_tone(image: Image) -> int:
    counts = image.histogram()
    return counts.index(max(counts))
