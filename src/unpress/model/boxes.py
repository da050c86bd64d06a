"""How boxes lie to each other. A box has its lesser corner first, whichever way the axes run."""

import math
from collections.abc import Sequence
from typing import Final

from unpress.model.geometry import Box

FAR: Final = 1e9
HAIRLINE: Final = 0.25  # points; gives a rule an area


# Functions, because mypyc 2.5 cannot read a constant that is a tuple of floats.
def nowhere() -> Box:
    return (FAR, FAR, -FAR, -FAR)


def everywhere() -> Box:
    return (-FAR, -FAR, FAR, FAR)


def intersection(a: Box, b: Box) -> Box:
    return (max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))


def is_void(box: Box) -> bool:
    """Also true if a side is not a number."""
    return not (box[0] <= box[2] and box[1] <= box[3])


def touches(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def contains(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def grown(box: Box, x: float, y: float) -> Box:
    return (box[0] - x, box[1] - y, box[2] + x, box[3] + y)


def area(box: Box) -> float:
    return 0.0 if is_void(box) else (box[2] - box[0]) * (box[3] - box[1])


def union(a: Box, b: Box) -> Box:
    return (min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3]))


def about(points: Sequence[float]) -> Box:
    """The box about points that are given as x, y, x, y and so on."""
    xs, ys = points[0::2], points[1::2]
    return (min(xs), min(ys), max(xs), max(ys))


def padded(box: Box, margin: float) -> Box:
    return grown(box, margin, margin)


def share_within(box: Box, frame: Box) -> float:
    box = padded(box, HAIRLINE)
    whole = area(box)
    return shared_area(box, frame) / whole if whole > 0.0 else 0.0


def distance(a: Box, b: Box) -> float:
    """Zero if they touch."""
    return math.hypot(max(a[0] - b[2], b[0] - a[2], 0.0), max(a[1] - b[3], b[1] - a[3], 0.0))


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def holds_middle(outer: Box, inner: Box) -> bool:
    return holds(outer, (inner[0] + inner[2]) / 2.0, (inner[1] + inner[3]) / 2.0)


def shared_area(first: Box, second: Box) -> float:
    return area(intersection(first, second))
