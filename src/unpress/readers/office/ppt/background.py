"""The colour behind a shape's text, where it is certain: the shape's own plain fill, or the bare background."""

from typing import Final, final

from unpress.model.colors import UNCERTAIN, look_alike
from unpress.readers.office.binary.numbers import rgb, swap_red_blue
from unpress.readers.office.binary.records import Record
from unpress.readers.office.binary.shapes import (
    DRAWING,
    GROUP,
    PICTURE,
    ROTATION,
    SHAPE,
    DrawnShape,
    own_shape,
)
from unpress.readers.office.common.positions import MAX_PAINTED
from unpress.readers.office.ppt.shapes import SLIDE_DRAWING, box_of, placeholder_of, top_shapes

SLIDE_ATOM: Final = 0x03EF
COLOR_SCHEME: Final = 0x07F0
MASTER_SCHEME: Final = 2  # a slide's flags
MASTER_BACKGROUND: Final = 4
FILL_TYPE: Final = 0x180  # properties
FILL_COLOR: Final = 0x181
FILL_OPACITY: Final = 0x182
FILL_FLAGS: Final = 0x1BF
IS_FILLED: Final = 0x10
STATES_FILLED: Final = 0x100000
OPAQUE: Final = 0x10000
FROM_SCHEME: Final = 0x08  # as the last byte of a fill's colour
OWN_COLOR: Final = 0xFE  # as the last byte of a text's colour, which is otherwise its index in the scheme


@final
class PptBackground:
    def __init__(self, slide: Record, master: Record) -> None:
        self.slide = slide
        self.master = master
        self.shape: DrawnShape | None = None  # that is being read
        self.painted: list[DrawnShape] | None = None
        flags = slide.child(SLIDE_ATOM).short(20)
        self.scheme = (master if flags & MASTER_SCHEME else slide).child(COLOR_SCHEME, 1)
        page = master if flags & MASTER_BACKGROUND else slide
        self.page = DrawnShape(page.child(SLIDE_DRAWING).child(DRAWING).child(SHAPE))

    def blends_in(self, color: int) -> bool:
        """Whether text of this colour cannot be told from what lies behind the current shape."""
        shape = self.shape
        if shape is None:
            return False
        own = swap_red_blue(color) if color >> 24 == OWN_COLOR else self._from_scheme(color >> 24)
        behind = self._fill(shape if _is_filled(shape) else self.page)
        return look_alike(own, behind) and self._is_alone(shape)

    def _from_scheme(self, index: int) -> int:
        start = self.scheme.start + 4 * index
        return rgb(self.scheme.data, start) if start < self.scheme.end else UNCERTAIN

    def _fill(self, shape: DrawnShape) -> int:
        color = shape.value(FILL_COLOR, -1)
        if color < 0 or shape.value(FILL_TYPE) or shape.value(FILL_OPACITY, OPAQUE) != OPAQUE:
            return UNCERTAIN
        if color >> 24 == FROM_SCHEME:
            return self._from_scheme(color & 0xFF)
        return swap_red_blue(color) if color >> 24 in (0, OWN_COLOR) else UNCERTAIN

    def _is_alone(self, shape: DrawnShape) -> bool:
        if self.painted is None:
            decorations = [one for one in top_shapes(self.master) if not placeholder_of(own_shape(one))]
            shown = top_shapes(self.slide) + decorations
            self.painted = [own_shape(one) for one in shown if one.type == GROUP or _paints(DrawnShape(one))]
        box = box_of(shape)
        if box is None or len(self.painted) > MAX_PAINTED or _inherits_fill(shape):
            return False
        for other in self.painted:
            place = box_of(other)
            if other.record.start != shape.record.start and (
                place is None or box.overlaps(place.at_any_angle() if other.value(ROTATION) else place)
            ):
                return False
        return True


def _states_fill(shape: DrawnShape) -> bool:
    return shape.value(FILL_FLAGS) & STATES_FILLED != 0


def _is_filled(shape: DrawnShape) -> bool:
    return shape.value(FILL_FLAGS) & IS_FILLED != 0 or not _states_fill(shape)


def _inherits_fill(shape: DrawnShape) -> bool:
    return placeholder_of(shape) != 0 and not _states_fill(shape)


def _paints(shape: DrawnShape) -> bool:
    return shape.value(PICTURE) != 0 or (_is_filled(shape) and not _inherits_fill(shape))
