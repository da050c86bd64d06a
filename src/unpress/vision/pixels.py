"""Where a page's pixels come from, and how many of them are taken."""

import math
from collections.abc import Callable
from typing import Final, Literal, Protocol

from PIL.Image import Image

from unpress.vision.scheduling import Deadline

MOST_PIXELS: Final = 25_000_000  # A3 at 350 dpi
LONGEST_SIDE: Final = 16_000

# From a page's width and height in points, and the pixels a point of its scan (infinite if it has none),
# the pixels a point that are wanted.
Sizing = Callable[[float, float, float], float]
Mode = Literal["L", "RGB"]


class Pixels(Protocol):
    def render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image:
        """The page as it is displayed, or a PageFailure. Any thread may call it."""


def bounded_size(width: float, height: float, scale: float) -> tuple[int, int]:
    scale = min(scale, math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))
