"""The shapes of one slide, notes page or master in a PPT file: texts, pictures, tables, groups and OLE objects."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import FIGURE, Block
from unpress.model.pictures import UNKNOWN_SIZE
from unpress.readers.grid_builder import TableBuilder
from unpress.readers.office.binary.numbers import s16, s32, u8
from unpress.readers.office.binary.pictures import inflated
from unpress.readers.office.binary.records import Record
from unpress.readers.office.binary.shapes import (
    DESCRIPTION,
    DRAWING,
    GROUP,
    IS_DELETED,
    MORE_PROPERTIES,
    WORD_ART_TEXT,
    DrawnShape,
    PictureStore,
    own_shape,
    value_in,
)
from unpress.readers.office.common.paragraphs import paragraph_blocks, plain_blocks
from unpress.readers.office.common.parts import Parts, described_figure
from unpress.readers.office.common.positions import PlacedShape, ShapeBox, grid_lines, in_reading_order
from unpress.readers.office.ppt.file import STRING, PptFile, extension
from unpress.readers.office.ppt.text import OBJECT_LIST, OTHER_KIND, PptTextReader, TextBody, text_bodies
from unpress.readers.office.ppt.text_format import LEVELS, UNSET

# Record types
DRAWING_GROUP: Final = 0x040B
DRAWING_GROUP_CONTENT: Final = 0xF000
SLIDE_DRAWING: Final = 0x040C
TEXT_BOX: Final = 0xF00D
ANCHOR: Final = 0xF010
CLIENT_DATA: Final = 0xF011
OUTLINE_REFERENCE: Final = 0x0F9E
OBJECT_REFERENCE: Final = 0x0BC1
PLACEHOLDER: Final = 0x0BC3
MARGIN_PLACEHOLDER: Final = 0x0420  # PowerPoint 2007's, for a header, footer, date or number
NUMBERING: Final = 0x0FAC
OLE_OBJECTS: Final = (0x0FCC, 0x0FCE, 0x0FEE)  # embedded, linked, and controls
OLE_OBJECT_ATOM: Final = 0x0FC3

TABLE_FLAGS: Final = 0x39F  # a property
RECTANGLE: Final = 1  # as a kind of shape, which a table's cells are
UNITS_PER_POINT: Final = 8.0
SAME_EDGE: Final = 8.0  # in those units


def top_shapes(page: Record) -> list[Record]:
    """The shapes and groups of a page. The first child of its drawing only stands for the page."""
    return page.child(SLIDE_DRAWING).child(DRAWING).child(GROUP).children()[1:]


def placeholder_of(shape: DrawnShape) -> i64:
    """What the shape is the placeholder for ([MS-PPT] 2.13.21), or 0."""
    data = shape.record.child(CLIENT_DATA)
    margin = data.child(MARGIN_PLACEHOLDER)
    return u8(margin.data, margin.start) if margin.type else data.child(PLACEHOLDER).short(4) & 0xFF


def box_of(shape: DrawnShape) -> ShapeBox | None:
    anchor = shape.record.child(ANCHOR)
    if not anchor.type:
        return shape.box_in_group()
    data, start = anchor.data, anchor.start
    is_short = anchor.end - start < 16
    top, left, right, bottom = [
        float(s16(data, start + 2 * side) if is_short else s32(data, start + 4 * side)) for side in range(4)
    ]
    return ShapeBox(left, top, right - left, bottom - top)


@final
class PptShapeReader:
    """`outline` and `bullets` are those of the page that is being read."""

    def __init__(self, file: PptFile, parts: Parts) -> None:
        self.file = file
        self.parts = parts
        self.budget = parts.budget
        self.text = PptTextReader(file.document, parts.omissions)
        drawing_group = file.document.child(DRAWING_GROUP).child(DRAWING_GROUP_CONTENT)
        self.store = PictureStore(drawing_group, file.pictures, parts)
        self.objects: dict[int, Record] = {}  # those not yet shown, by id
        for holder in file.document.child(OBJECT_LIST).children():
            if holder.type in OLE_OBJECTS:
                self.objects[holder.child(OLE_OBJECT_ATOM).long(8)] = holder
        self.outline: list[TextBody] = []  # the texts of placeholders, which the list of slides holds
        self.bullets: dict[int, list[int]] = {}  # by kind of text, from the master
        self.reads_text_only = False

    def body_of(self, shape: DrawnShape) -> TextBody:
        box = shape.record.child(TEXT_BOX)
        reference = box.child(OUTLINE_REFERENCE)
        if reference.type and reference.long(0) < len(self.outline):
            self.outline[reference.long(0)].has_shape = True
            return self.outline[reference.long(0)]
        bodies = text_bodies(box.children())
        if not bodies:
            return TextBody(OTHER_KIND)
        bodies[0].numbering = extension(shape.record.child(CLIENT_DATA), "___PPT9").child(NUMBERING)
        return bodies[0]

    def text_blocks(self, body: TextBody, link: str = "") -> list[Block]:
        if not body.text:
            return []
        return self.text.blocks(body, self.bullets.get(body.kind) or [UNSET] * LEVELS, link)

    def blocks(
        self, record: Record, shape: DrawnShape, body: TextBody, is_off: bool, depth: i64 = 0
    ) -> list[Block]:
        self.budget.check_depth(depth)
        if shape.flags & IS_DELETED:
            return []
        embedded = len(self.parts.embedded.files)
        is_group = record.type == GROUP
        blocks = self._group(record, shape, depth) if is_group else self._shape(shape, body, depth)
        return self.parts.embedded.unless_hidden(blocks, is_off or shape.is_hidden(), embedded)

    def _group(self, record: Record, own: DrawnShape, depth: i64) -> list[Block]:
        is_table = value_in(own.record.child(MORE_PROPERTIES), TABLE_FLAGS, 0) & 1 != 0
        self.text.blends_in = None
        placed: list[PlacedShape] = []
        for member in record.children()[1:]:
            shape = own_shape(member)
            blocks = self.blocks(member, shape, self.body_of(shape), False, depth + 1)
            box = box_of(shape)
            has_area = box is not None and box.width > 0 and box.height > 0
            if blocks or (is_table and shape.kind == RECTANGLE and has_area):
                placed.append(PlacedShape(box, blocks))
        return self._table(placed) if is_table else self._described(own) + in_reading_order(placed)

    def _table(self, cells: list[PlacedShape]) -> list[Block]:
        """Each cell is a shape, so its place in the grid follows from its edges."""
        boxes = [cell.box or ShapeBox(0.0, 0.0, 0.0, 0.0) for cell in cells]
        tolerance = min([SAME_EDGE] + [min(box.width, box.height) / 2 for box in boxes])
        rows = grid_lines({edge for box in boxes for edge in (box.top, box.top + box.height)}, tolerance)
        columns = grid_lines({edge for box in boxes for edge in (box.left, box.left + box.width)}, tolerance)
        builder = TableBuilder(self.budget)
        last = (-1, -1)
        places = [(rows[box.top], columns[box.left], index) for index, box in enumerate(boxes)]
        for row, column, index in sorted(places):
            box = boxes[index]
            if (row, column) == last:
                builder.cells[-1].blocks += cells[index].blocks
            else:
                spans = (rows[box.top + box.height] - row, columns[box.left + box.width] - column)
                builder.add(row, column, spans[0], spans[1], cells[index].blocks)
            last = (row, column)
        return builder.finish(1)

    def _shape(self, shape: DrawnShape, body: TextBody, depth: i64) -> list[Block]:
        self.budget.hold_blocks(1)
        data = shape.record.child(CLIENT_DATA)
        link = self.text.link_of(data)
        blocks = self.text_blocks(body, link)
        if blocks or self.reads_text_only:
            return blocks
        reference = data.child(OBJECT_REFERENCE)
        is_object = reference.type != 0 and reference.long(0) in self.objects  # and not a film or a sound
        if is_object and (equation := self._object(reference.long(0))):
            return equation
        box = None if depth else box_of(shape)  # a group scales its shapes from coordinates of its own
        size = UNKNOWN_SIZE if box is None else (box.width / UNITS_PER_POINT, box.height / UNITS_PER_POINT)
        image = self.store.image(shape, size)
        if image is None:
            return plain_blocks(shape.string(WORD_ART_TEXT)) or self._described(shape)
        image.link = link
        return [Block(FIGURE, [self.parts.embedded.note_preview(image) if is_object else image])]

    def _described(self, shape: DrawnShape) -> list[Block]:
        return [] if self.reads_text_only else described_figure(shape.string(DESCRIPTION).strip())

    def _object(self, id: i64) -> list[Block]:
        """Takes an OLE object as an embedded file. Returns its blocks if it is an equation."""
        holder = self.objects.pop(id)
        stored = self.file.object(holder.child(OLE_OBJECT_ATOM).long(16))
        data = stored.content()
        if stored.instance:
            data = inflated(data[4:], stored.long(0), self.budget)
        equation = self.parts.embedded.add(data, "", holder.child(STRING, 2).text())
        return [] if equation is None else paragraph_blocks([equation])
