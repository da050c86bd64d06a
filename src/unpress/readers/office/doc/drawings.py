"""The pictures, shapes, text boxes, OLE objects and form fields of a DOC file."""

from collections.abc import Callable
from typing import Final, final

from unpress.model.blocks import Block
from unpress.model.inlines import IMAGE, Inline
from unpress.model.pictures import UNKNOWN_SIZE, Size
from unpress.readers.office.binary import shapes
from unpress.readers.office.binary.numbers import s16, s32, u8, u16, u32, utf16
from unpress.readers.office.binary.records import Record, record_at
from unpress.readers.office.binary.shapes import DrawnShape, PictureStore, own_shape
from unpress.readers.office.common.paragraphs import plain_blocks
from unpress.readers.office.common.parts import Parts, linked_image
from unpress.readers.office.common.positions import PlacedShape, in_reading_order
from unpress.readers.office.doc import file as tables
from unpress.readers.office.doc.file import DocFile
from unpress.readers.office.word.document import TWIPS_PER_POINT
from unpress.readers.office.word.fields import form_text
from unpress.sources.containers.ole import Storage

SHAPE_MARK_SIZE: Final = 26  # bytes of an Spa
TEXT_BOX_SIZE: Final = 22  # of an FTXBXS
SHAPE_FORMAT: Final = 0x64  # of an inline picture
NAMED_SHAPE_FORMAT: Final = 0x66
FORM_FIELD_VERSION: Final = 0xFFFFFFFF
TEXT_FIELD: Final = 0
LIST_FIELD: Final = 2
MAX_ENTRIES: Final = 25  # of a drop-down list


@final
class DocDrawings:
    """`read_story` gives the blocks of the text between two positions."""

    def __init__(self, file: DocFile, parts: Parts, read_story: Callable[[int, int], list[Block]]) -> None:
        self.file = file
        self.parts = parts
        self.read_story = read_story
        table = file.read(tables.DRAWINGS)
        group = record_at(table, 0, file.budget)
        self.store = PictureStore(group, file.main_stream, parts)
        self.records: dict[int, Record] = {}  # the shapes and groups that are in no group, by their id
        position = group.end
        while position + 9 <= len(table):  # each drawing follows a byte that says whether it is the headers'
            drawing = record_at(table, position + 1, file.budget)
            for record in drawing.child(shapes.GROUP).children():
                self.records[own_shape(record).id] = record
            position = drawing.end
        self.marks: dict[int, tuple[int, Size]] = {}  # the id and size of the shape at each position
        self.boxes: dict[tuple[bool, int], tuple[int, int]] = {}  # texts not yet read, by part and number
        self.objects: dict[int, Inline | None] = {}
        self._index(False, tables.SHAPE_MARKS, tables.TEXT_BOXES, tables.TEXT_BOX_TEXTS)
        self._index(True, tables.HEADER_SHAPE_MARKS, tables.HEADER_BOXES, tables.HEADER_BOX_TEXTS)
        self.lacks_shapes = not self.marks

    def _index(self, in_header: bool, mark_table: int, part: int, text_table: int) -> None:
        base = self.file.starts[tables.HEADERS if in_header else tables.MAIN]
        marks, texts = self.file.plex(mark_table, SHAPE_MARK_SIZE), self.file.plex(text_table, TEXT_BOX_SIZE)
        for index in range(marks.count):
            id, left, top, right, bottom = [s32(marks.data, marks.entry(index) + 4 * n) for n in range(5)]
            size = ((right - left) / TWIPS_PER_POINT, (bottom - top) / TWIPS_PER_POINT)
            self.marks[base + marks.position(index)] = (id, size)
        start, end = self.file.starts[part : part + 2]
        for index in range(texts.count - 1):  # the last is a spare
            if not u16(texts.data, texts.entry(index) + 8):  # else it was deleted
                span = (start + texts.position(index), min(start + texts.position(index + 1), end))
                self.boxes[in_header, index + 1] = span
        if not texts.count and start < end and not in_header:
            self.boxes[False, 0] = (start, end)

    def floating(self, position: int, is_shown: bool) -> tuple[list[Inline], list[Block]]:
        """The pictures, and the blocks, of the shape or group that is anchored at a position."""
        id, size = self.marks.get(position, (0, UNKNOWN_SIZE))
        images: list[Inline] = []
        record = self.records.pop(id, None)
        self.lacks_shapes = self.lacks_shapes or record is None
        in_header = position >= self.file.starts[tables.HEADERS]
        return images, [] if record is None else self._blocks(record, size, images, in_header, is_shown, 0)

    def _blocks(
        self, record: Record, size: Size, images: list[Inline], in_header: bool, is_shown: bool, depth: int
    ) -> list[Block]:
        self.file.budget.check_depth(depth)
        shape = own_shape(record)
        is_shown = is_shown and (self.parts.omissions.keep_hidden or not shape.is_hidden())
        if record.type == shapes.GROUP:
            placed: list[PlacedShape] = []
            for member in record.children()[1:]:
                blocks = self._blocks(member, size, images, in_header, is_shown, depth + 1)
                placed.append(PlacedShape(own_shape(member).box_in_group(), blocks))
            return in_reading_order(placed)
        blocks = plain_blocks(shape.string(shapes.WORD_ART_TEXT))
        self.file.budget.hold_blocks(1)
        if span := self.boxes.pop((in_header, shape.value(shapes.TEXT_ID) >> 16 or -1), None):
            blocks += self.read_story(*span)
        if is_shown:
            number = shape.value(shapes.OBJECT_ID)
            is_object = number != 0 and self._storage(number) is not None
            image = (self.embed(number, "") if is_object else None) or self.store.image(shape, size)
            if image is not None:
                images.append(self.parts.embedded.note_preview(image) if is_object else image)
        return self.parts.omissions.unless_hidden(blocks, not is_shown)

    def unanchored_boxes(self) -> list[Block]:
        """The text boxes that no shape led to, if shapes are missing, as they all are in Word 6."""
        spans = [span for (in_header, _), span in self.boxes.items() if not in_header and self.lacks_shapes]
        return [block for span in spans for block in self.read_story(*span)]

    def picture(self, location: int) -> Inline | None:
        """The picture at a place in the Data stream (2.9.192). None if it only holds the place of a shape."""
        data = self.file.data_stream()
        format, start = u16(data, location + 6), location + u16(data, location + 4)
        if format not in (SHAPE_FORMAT, NAMED_SHAPE_FORMAT):
            if self.parts.wants_images:
                self.parts.omissions.note("unreadable_image", "a picture is in the format of Word 6")
            return Inline("", IMAGE)
        name_size = 1 + u8(data, start) if format == NAMED_SHAPE_FORMAT else 0
        record = record_at(data, start + name_size, self.file.budget)
        shape = DrawnShape(record)
        if record.end + 8 >= location + u32(data, location):
            description = shape.string(shapes.DESCRIPTION)
            return linked_image("", description) if description else None
        width, height = [s16(data, location + at) * u16(data, location + at + 4) / 1000 for at in (28, 30)]
        size = (width / TWIPS_PER_POINT, height / TWIPS_PER_POINT)
        return self.store.image_in(record_at(data, record.end, self.file.budget), shape, size)

    def _storage(self, number: int) -> Storage | None:
        pool = self.file.storage.storage("ObjectPool")
        return pool and pool.storage(f"_{(number ^ 0x80000000) - 0x80000000}")

    def embed(self, number: int, program: str) -> Inline | None:
        """Takes an OLE object as an embedded file, once. Returns it if it is an equation."""
        if number not in self.objects:
            storage, embedded = self._storage(number), self.parts.embedded
            if storage is None:
                embedded.leave_out(program)
            self.objects[number] = None if storage is None else embedded.add_storage(storage, program)
        equation = self.objects[number]
        return equation and Inline(equation.text, equation.style)

    def form_text(self, location: int) -> str:
        """What the check box or drop-down list at a place in the Data stream shows (2.9.78)."""
        data = self.file.data_stream()
        start = location + u16(data, location + 4)
        type, result = u8(data, start + 4) & 3, u8(data, start + 4) >> 2 & 0x1F
        if u32(data, start) != FORM_FIELD_VERSION or type == TEXT_FIELD:
            return ""
        position = start + 14 + 2 * u16(data, start + 10)  # past its name
        default, position = u16(data, position), position + 2
        for _ in range(5):  # a format, two help texts and two macros
            position += 4 + 2 * u16(data, position)
        count, position, entries = min(u16(data, position + 2), MAX_ENTRIES), position + 6, []
        for _ in range(count if type == LIST_FIELD else 0):
            entries.append(utf16(data, position + 2, min(u16(data, position), 255)))
            position += 2 + 2 * u16(data, position)
        return form_text(type, result, default, entries)
