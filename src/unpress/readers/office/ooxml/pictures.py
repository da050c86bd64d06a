"""How large a picture is shown, and what is cropped from it, in DrawingML and in VML."""

import re
from typing import Final

from unpress.model.geometry import Box
from unpress.model.pictures import Size
from unpress.sources.containers.xml_element import Element

EMU_PER_POINT: Final = 12700.0
WHOLE_PERCENTAGE: Final = 100_000.0  # ST_Percentage counts thousandths of a percent
WHOLE_FRACTION: Final = 65536.0  # VML's unit "f"
VML_SIDE: Final = re.compile(r"(?<![-\w])(width|height):\s*(\d{1,6}(?:\.\d*)?)(pt|in|cm|mm|px)")
POINTS: Final = {"pt": 1.0, "in": 72.0, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12.0, "pi": 12.0, "px": 0.75}
VML_FRACTION: Final = re.compile(r"(\d{1,6}\.?\d*|\.\d+)(f?)")


def size_of(extent: Element) -> Size:
    """The size that an a:ext or a wp:extent gives."""
    return float(extent.integer("cx")) / EMU_PER_POINT, float(extent.integer("cy")) / EMU_PER_POINT


def crop_of(fill: Element) -> Box:
    """What the a:srcRect of a blipFill cuts off."""
    rectangle = fill.child("a:srcRect")
    left, top, right, bottom = [float(rectangle.integer(side)) / WHOLE_PERCENTAGE for side in "ltrb"]
    return left, top, right, bottom


def vml_size_of(shape: Element) -> Size:
    """The size in a shape's style. Inside a group it has no unit, and counts as unknown."""
    found = VML_SIDE.findall(shape.get("style"))
    sides = {name: float(number) * POINTS[unit] for name, number, unit in found}
    return sides.get("width", 0.0), sides.get("height", 0.0)


def vml_crop_of(image: Element) -> Box:
    """What the attributes of a v:imagedata cut off."""
    names = ("cropleft", "croptop", "cropright", "cropbottom")
    left, top, right, bottom = [_fraction(image.get(name)) for name in names]
    return left, top, right, bottom


def _fraction(text: str) -> float:
    found = VML_FRACTION.fullmatch(text)
    if found is None:
        return 0.0
    return float(found[1]) / WHOLE_FRACTION if found[2] else float(found[1])
