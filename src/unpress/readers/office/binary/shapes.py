"""A shape of an Office drawing, with its properties ([MS-ODRAW] 2.2.14), and the pictures that shapes show."""

from collections.abc import Callable
from functools import partial
from typing import Final, final

from mypy_extensions import i64

from unpress.model.inlines import Inline
from unpress.model.pictures import Size
from unpress.readers.office.binary.numbers import s32, u16, u32, utf16
from unpress.readers.office.binary.pictures import STORE_ENTRY, picture_file
from unpress.readers.office.binary.records import HEADER_SIZE, Record
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.common.positions import ShapeBox

# Record types
PICTURE_STORE: Final = 0xF001
DRAWING: Final = 0xF002
GROUP: Final = 0xF003
SHAPE: Final = 0xF004
SHAPE_HEADER: Final = 0xF00A
PROPERTIES: Final = 0xF00B
CHILD_ANCHOR: Final = 0xF00F
MORE_PROPERTIES: Final = 0xF122
# Properties
ROTATION: Final = 0x004
TEXT_ID: Final = 0x080
WORD_ART_TEXT: Final = 0x0C0
CROP_TOP: Final = 0x100  # then bottom, left and right
PICTURE: Final = 0x104
OBJECT_ID: Final = 0x10B
DESCRIPTION: Final = 0x381
GROUP_FLAGS: Final = 0x3BF
HIDDEN_FLAG: Final = 0x20002  # fHidden, with the bit that says that it is set
IS_COMPLEX: Final = 0x8000  # the property's value is the size of its data, which follows the table
IS_DELETED: Final = 0x8
FIXED_ONE: Final = 65536.0


@final
class DrawnShape:
    def __init__(self, record: Record) -> None:
        self.record = record
        header = record.child(SHAPE_HEADER)
        self.kind: i64 = header.instance
        self.id: i64 = header.long(0)
        self.flags: i64 = header.long(4)
        self.table = record.child(PROPERTIES)

    def value(self, property: i64, default: i64 = 0) -> i64:
        return value_in(self.table, property, default)

    def string(self, property: i64) -> str:
        table = self.table
        position = table.start + 6 * table.instance
        for entry in range(table.start, min(position, table.end - 5), 6):
            id, size = u16(table.data, entry), u32(table.data, entry + 2)
            if id & IS_COMPLEX:
                if id & 0x3FFF == property:
                    size = max(min(size, table.end - position), 0)
                    table.budget.hold_bytes(size)
                    return utf16(table.data, position, size // 2).partition("\0")[0]
                position += size
        return ""

    def is_hidden(self) -> bool:
        return self.value(GROUP_FLAGS) & HIDDEN_FLAG == HIDDEN_FLAG

    def box_in_group(self) -> ShapeBox | None:
        anchor = self.record.child(CHILD_ANCHOR)
        if not anchor.type:
            return None
        left, top = s32(anchor.data, anchor.start), s32(anchor.data, anchor.start + 4)
        right, bottom = s32(anchor.data, anchor.start + 8), s32(anchor.data, anchor.start + 12)
        return ShapeBox(float(left), float(top), float(right - left), float(bottom - top))

    def crop(self, side: i64) -> float:
        return float((self.value(CROP_TOP + side) ^ 0x80000000) - 0x80000000) / FIXED_ONE


def own_shape(record: Record) -> DrawnShape:
    """A shape, or the one that stands for a group, which is its first child."""
    return DrawnShape(record.child(SHAPE) if record.type == GROUP else record)


def value_in(table: Record, property: i64, default: i64) -> i64:
    table.budget.tick()
    for entry in range(table.start, min(table.start + 6 * table.instance, table.end - 5), 6):
        if u16(table.data, entry) & 0x3FFF == property:
            return u32(table.data, entry + 2)
    return default


@final
class PictureStore:
    """`delayed` gives the stream that holds the pictures' bytes. It is called only if they are wanted."""

    def __init__(self, drawing_group: Record, delayed: Callable[[], bytes], parts: Parts) -> None:
        self.entries = drawing_group.child(PICTURE_STORE).children()
        self.delayed = delayed
        self.stream: bytes | None = None
        self.parts = parts

    def image(self, shape: DrawnShape, size: Size) -> Inline | None:
        """The picture of a shape that names one in the store."""
        index = shape.value(PICTURE) - 1
        return self.image_in(self.entries[index], shape, size) if 0 <= index < len(self.entries) else None

    def image_in(self, entry: Record, shape: DrawnShape, size: Size) -> Inline:
        load = partial(self._load, entry)
        name = f"picture at {len(entry.data)}:{entry.start}"
        crop = (shape.crop(2), shape.crop(0), shape.crop(3), shape.crop(1))
        return self.parts.inline_image(load, name, shape.string(DESCRIPTION), size, crop)

    def _load(self, entry: Record) -> tuple[bytes, str]:
        if self.stream is None and entry.type == STORE_ENTRY:
            self.stream = self.delayed()
        return picture_file(entry.data, entry.start - HEADER_SIZE, self.stream or b"", self.parts.budget)
