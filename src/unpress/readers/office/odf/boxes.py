"""Where a shape lies, in points."""

import re
from typing import Final

from unpress.readers.office.common.positions import ShapeBox
from unpress.sources.containers.xml_element import Element

LENGTH: Final = re.compile(r"(-?[0-9]{0,9}\.?[0-9]+)([a-z]*)")
POINTS: Final = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0, "pc": 12.0, "px": 0.75}
TRANSLATION: Final = re.compile(r"translate ?\((\S+) (\S+)\)")


def points_of(length: str) -> float:
    match = LENGTH.match(length)
    return float(match[1]) * POINTS.get(match[2], 1.0) if match else 0.0


def box_of(shape: Element) -> ShapeBox | None:
    if shape.tag == "draw:g" or shape.tag == "draw:a":
        boxes = [box for child in shape.children if (box := box_of(child)) is not None]
        if not boxes:
            return None
        corner = min([one.left for one in boxes]), min([one.top for one in boxes])
        return ShapeBox(corner[0], corner[1], 0.0, boxes[0].height)
    left, top = shape.get("svg:x") or shape.get("svg:x1"), shape.get("svg:y") or shape.get("svg:y1")
    moved = TRANSLATION.search(shape.get("draw:transform")[:200])
    if moved:
        left, top = moved[1], moved[2]
    if not top:
        return None
    width, height = points_of(shape.get("svg:width")), points_of(shape.get("svg:height"))
    return ShapeBox(points_of(left), points_of(top), width, height)


def exact_box(shape: Element) -> ShapeBox | None:
    """The box of a shape, or None for a group, a line or a rotated shape."""
    return box_of(shape) if shape.get("svg:width") and not shape.get("draw:transform") else None
