"""Converts page layouts to and from the form in which a worker process sends them to its parent.

Pickling them object by object costs about as much as reading the pages did. So all numbers go into one string of
bytes, and the texts into one list.
"""

from typing import Any, Final, final

from librt.strings import BytesWriter, read_f64_le, read_i64_le, write_f64_le, write_i64_le
from mypy_extensions import i64

from unpress.layout.blocks.drafts import DraftBlock, PageLayout
from unpress.model.blocks import Block, Cell, Grid
from unpress.model.geometry import Box, Boxed, Location
from unpress.model.inlines import Inline

NUMBER_SIZE: Final = 8  # bytes
Packed = tuple[bytes, list[Any]]


def pack_layouts(layouts: list[PageLayout]) -> Packed:
    packer = _Packer()
    packer.whole(len(layouts))
    for page in layouts:
        packer.page(page)
    return packer.numbers.getvalue(), packer.objects


def unpack_layouts(packed: Packed) -> list[PageLayout]:
    unpacker = _Unpacker(packed)
    return [unpacker.page() for _ in range(unpacker.whole())]


@final
class _Packer:
    def __init__(self) -> None:
        self.numbers = BytesWriter()
        self.objects: list[Any] = []

    def whole(self, number: i64) -> None:
        write_i64_le(self.numbers, number)

    def real(self, number: float) -> None:
        write_f64_le(self.numbers, number)

    def box(self, box: Box) -> None:
        self.real(box[0])
        self.real(box[1])
        self.real(box[2])
        self.real(box[3])

    def box_of(self, boxed: Boxed) -> None:
        self.whole(i64(boxed.has_box()))
        if boxed.has_box():
            self.box(boxed.box())

    def page(self, page: PageLayout) -> None:
        sizes = (page.number, page.width, page.height)
        self.objects.append((sizes, (page.doubt, page.text_size, page.wrapped_lines, page.hyphenated_lines)))
        self.whole(len(page.drafts))
        for draft in page.drafts:
            self.draft(draft)

    def draft(self, draft: DraftBlock) -> None:
        self.block(draft.block)
        self.objects += [draft.text, draft.fields, draft.first_line, draft.last_line]
        self.objects += [draft.font, draft.role, draft.note_label]
        self.whole(draft.line_count)
        self.whole(draft.words)
        self.whole(draft.traits)
        self.whole(draft.style)
        self.whole(draft.color)
        self.whole(draft.page)
        self.whole(draft.column)
        self.whole(draft.marker)
        self.box((draft.left, draft.top, draft.right, draft.bottom))
        self.box((draft.column_left, draft.space_above, draft.space_below, draft.size))
        self.real(draft.start)
        self.real(draft.text_start)

    def block(self, block: Block) -> None:
        """A block that is more than a type, inlines and a grid in one place is left to pickle."""
        if not _is_simple(block):
            self.objects.append(block)
            return
        self.objects.append(block.type)
        self.whole(len(block.inlines))
        for inline in block.inlines:
            self.objects.append(inline.text)
            self.objects.append(inline.link)
            self.objects.append(inline.source)
            self.whole(inline.style)
        self.whole(len(block.locations))
        for place in block.locations:
            self.whole(place.page or 0)
            self.box_of(place)
            self.objects.append(place.printed_lines)
        self.whole(i64(block.grid is not None))
        if block.grid is not None:
            self.grid(block.grid)

    def grid(self, grid: Grid) -> None:
        self.objects.append((grid.rows, grid.header_rows, grid.row_pages, grid.alignments))
        self.whole(len(grid.cells))
        for place, cell in grid.cells.items():
            self.whole(place[0])
            self.whole(place[1])
            self.whole(cell.row_span)
            self.whole(cell.col_span)
            self.whole(i64(cell.header))
            self.box_of(cell)
            self.objects.append(cell.lines)
            self.whole(-1 if cell.blocks is None else len(cell.blocks))
            for block in cell.blocks or []:
                self.block(block)


def _is_simple(block: Block) -> bool:
    has_more = block.lines is not None or block.new_text is not None or block.in_figure
    if has_more or block.children or block.level or block.label or block.language:
        return False
    return not (block.author or block.anchor or block.origin) and all(place.page for place in block.locations)


@final
class _Unpacker:
    def __init__(self, packed: Packed) -> None:
        self.numbers, self.objects = packed
        self.offset: i64 = 0
        self.index: i64 = 0

    def whole(self) -> i64:
        self.offset += NUMBER_SIZE
        return read_i64_le(self.numbers, self.offset - NUMBER_SIZE)

    def real(self) -> float:
        self.offset += NUMBER_SIZE
        return read_f64_le(self.numbers, self.offset - NUMBER_SIZE)

    def box(self) -> Box:
        return (self.real(), self.real(), self.real(), self.real())

    def box_of(self, boxed: Boxed) -> None:
        if self.whole():
            boxed.set_box(self.box())

    def next(self) -> Any:
        self.index += 1
        return self.objects[self.index - 1]

    def page(self) -> PageLayout:
        sizes, findings = self.next()
        page = PageLayout(*sizes)
        page.doubt, page.text_size, page.wrapped_lines, page.hyphenated_lines = findings
        page.drafts = [self.draft() for _ in range(self.whole())]
        return page

    def draft(self) -> DraftBlock:
        draft = DraftBlock(self.block())
        draft.text, draft.fields = self.next(), self.next()
        draft.first_line, draft.last_line = self.next(), self.next()
        draft.font, draft.role, draft.note_label = self.next(), self.next(), self.next()
        draft.line_count, draft.words, draft.traits = self.whole(), self.whole(), self.whole()
        draft.style, draft.color, draft.page = self.whole(), self.whole(), self.whole()
        draft.column, draft.marker = self.whole(), self.whole()
        draft.left, draft.top, draft.right, draft.bottom = self.box()
        draft.column_left, draft.space_above, draft.space_below, draft.size = self.box()
        draft.start, draft.text_start = self.real(), self.real()
        return draft

    def block(self) -> Block:
        kind = self.next()
        if isinstance(kind, Block):
            return kind
        inlines = [Inline(self.next(), self.whole(), self.next(), self.next()) for _ in range(self.whole())]
        block = Block(kind, inlines, None, [self.location() for _ in range(self.whole())])
        if self.whole():
            block.grid = self.grid()
        return block

    def location(self) -> Location:
        place = Location(self.whole())
        self.box_of(place)
        place.printed_lines = self.next()
        return place

    def grid(self) -> Grid:
        rows, header_rows, row_pages, alignments = self.next()
        grid = Grid(rows, header_rows)
        grid.row_pages, grid.alignments = row_pages, alignments
        for _ in range(self.whole()):
            place = (int(self.whole()), int(self.whole()))
            cell = grid.cells[place] = Cell(self.whole(), self.whole())
            cell.header = self.whole() != 0
            self.box_of(cell)
            cell.lines = self.next()
            count = self.whole()
            cell.blocks = None if count < 0 else [self.block() for _ in range(count)]
        return grid
