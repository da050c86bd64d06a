"""Finds a scan's skew by projection profile: the sums of ink along rows vary most at the angle of the lines."""

import math
from array import array
from typing import Final

from PIL.Image import Image, Resampling, Transform, Transpose

ROWS: Final = 1000  # the ink is shrunk to this many rows, and to a few strips across
STRIPS: Final = 48
STEEPEST: Final = 10  # degrees
SLIGHTEST: Final = 0.15
CLEAR_GAIN: Final = 1.1  # in sharpness, below which a page is left as it is
SIDEWAYS_GAIN: Final = 1.5


def find_skew(ink: Image, sideways: bool | None = None) -> tuple[bool, float]:
    """Whether the lines seem to run up and down, and the degrees anticlockwise that would straighten them."""
    if sideways is not None:
        return sideways, _best_angle(ink.transpose(Transpose.ROTATE_90) if sideways else ink)[1]
    horizontal_sharpness, horizontal_angle = _best_angle(ink)
    vertical_sharpness, vertical_angle = _best_angle(ink.transpose(Transpose.ROTATE_90))
    if vertical_sharpness > SIDEWAYS_GAIN * horizontal_sharpness:
        return True, vertical_angle
    return False, horizontal_angle


def _best_angle(ink: Image) -> tuple[float, float]:
    shrink = max(1.0, max(ink.size) / ROWS)
    strips = ink.resize((STRIPS, max(1, round(ink.height / shrink))), Resampling.BOX).convert("F")
    strip_width = ink.width / shrink / STRIPS

    def sharpness(angle: float) -> float:
        slope = math.tan(math.radians(angle)) * strip_width
        shear = (1, 0, 0, slope, 1, -slope * STRIPS / 2)
        sheared = strips.transform(strips.size, Transform.AFFINE, shear)
        rows = sheared.resize((1, strips.height), Resampling.BOX)
        sums = array("f", rows.tobytes()).tolist()
        return math.dist(sums[1:], sums[:-1]) ** 2

    rough = max((half / 2 for half in range(-2 * STEEPEST, 2 * STEEPEST + 1)), key=sharpness)
    angle = max((rough + step / 20 for step in range(-8, 9)), key=sharpness)
    best = sharpness(angle)
    if abs(angle) < SLIGHTEST or best <= CLEAR_GAIN * sharpness(0.0):
        angle = 0.0
    return best * strip_width, angle
