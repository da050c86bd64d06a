"""The colour space of an image (8.6), and its samples as gray or RGB. Profiles and calibration are not applied."""

from functools import reduce
from typing import Final, NamedTuple

from PIL import Image, ImageChops

from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary, as_dictionary

DEVICE_SPACES: Final = {
    **dict.fromkeys(("DeviceGray", "G", "CalGray"), 1),
    **dict.fromkeys(("DeviceRGB", "RGB", "CalRGB"), 3),
    **dict.fromkeys(("DeviceCMYK", "CMYK", "CalCMYK"), 4),
}
MODES: Final = {1: "L", 3: "RGB", 4: "CMYK"}
DEEPEST_SPACE: Final = 4
MOST_INKS: Final = 32
PALETTE_SIZE: Final = 256


class ColorSpace(NamedTuple):
    """`family` is "device", "lab", "inks" or "indexed". With a `palette`, its RGB triples give the colours."""

    family: str
    components: int
    palette: bytes = b""

    def to_picture(self, bands: list[Image.Image]) -> Image.Image:
        """`bands` has a gray picture for each component."""
        if self.palette:
            picture = bands[0].copy()
            picture.putpalette(self.palette)
            return picture
        if self.family == "inks":  # shown as gray, as dark as the heaviest ink
            return ImageChops.invert(reduce(ImageChops.lighter, bands))
        if self.family == "lab":
            return Image.merge("LAB", bands).convert("RGB")
        picture = Image.merge(MODES[self.components], bands)
        return picture.convert("RGB") if picture.mode == "CMYK" else picture


GRAY: Final = ColorSpace("device", 1)
RGB: Final = ColorSpace("device", 3)


def read_color_space(
    value: object, spaces: Dictionary, image: Dictionary, depth: int = 0
) -> ColorSpace | None:
    items = [image.source.store.resolve(item) for item in value[:4]] if isinstance(value, list) else [value]
    items += [None] * (4 - len(items))
    family = items[0]
    if depth > DEEPEST_SPACE or not isinstance(family, str):
        return None
    if family in DEVICE_SPACES:
        return ColorSpace("device", DEVICE_SPACES[family])
    if family == "ICCBased":
        components = as_dictionary(items[1]).integer("N")
        return ColorSpace("device", components) if components in MODES else None
    if family == "Lab":
        return ColorSpace("lab", 3)
    if family == "DeviceN":
        names = items[1] if isinstance(items[1], list) else []
        if names == ["Cyan", "Magenta", "Yellow", "Black"]:
            return ColorSpace("device", 4)
        return ColorSpace("inks", len(names)) if 0 < len(names) <= MOST_INKS else None
    if family == "Separation":
        alternate = read_color_space(items[2], spaces, image, depth + 1)
        return ColorSpace("inks", 1, _tints(alternate, as_dictionary(items[3])))
    if family in ("Indexed", "I"):
        base = read_color_space(items[1], spaces, image, depth + 1)
        table = items[3] if isinstance(items[3], bytes) else decode(as_dictionary(items[3]))
        return ColorSpace("indexed", 1, _palette(base, table)) if base else None
    return read_color_space(spaces.get(family), spaces, image, depth + 1)


def _palette(base: ColorSpace, table: bytes) -> bytes:
    count = base.components
    table = table[: PALETTE_SIZE * count].ljust(PALETTE_SIZE * count, b"\0")
    bands = [Image.frombytes("L", (PALETTE_SIZE, 1), table[at::count]) for at in range(count)]
    return base.to_picture(bands).convert("RGB").tobytes()


def _tints(alternate: ColorSpace | None, function: Dictionary) -> bytes:
    """The palette of an ink whose tints run evenly from one colour to another (7.10.3), or else none."""
    ends = list(zip(function.numbers("C0"), function.numbers("C1")))
    if alternate is None or alternate.family != "device" or len(ends) != alternate.components:
        return b""
    levels = [low * (255 - tint) + high * tint for tint in range(PALETTE_SIZE) for low, high in ends]
    return _palette(alternate, bytes(min(max(round(level), 0), 255) for level in levels))
