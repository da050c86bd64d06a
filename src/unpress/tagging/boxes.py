"""How boxes stand to one another."""

import math
from collections.abc import Sequence
from typing import Final

from unpress.model.geometry import Box
from unpress.pdf.content.plane import area, grown, intersection

HAIR: Final = 0.25  # points; gives a rule an area


def about(points: Sequence[float]) -> Box:
    """The box about points that are given as x, y, x, y and so on."""
    xs, ys = points[0::2], points[1::2]
    return (min(xs), min(ys), max(xs), max(ys))


def padded(box: Box, margin: float) -> Box:
    return grown(box, margin, margin)


def share_within(box: Box, frame: Box) -> float:
    box = padded(box, HAIR)
    whole = area(box)
    return area(intersection(box, frame)) / whole if whole > 0.0 else 0.0


def distance(a: Box, b: Box) -> float:
    """Zero if they touch."""
    return math.hypot(max(a[0] - b[2], b[0] - a[2], 0.0), max(a[1] - b[3], b[1] - a[3], 0.0))


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]
