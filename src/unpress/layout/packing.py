"""Page layouts as a few flat values, for the way from a helper process to its parent.

Pickling them object by object costs about as much as reading the pages did. Each `_pack` function has an `_unpack`
that takes the same fields in the same order.
"""

from typing import Final, final

from librt.strings import BytesWriter, read_f64_le, read_i64_le, write_f64_le, write_i64_le
from mypy_extensions import i64

from unpress.layout.passages import PageLayout, Passage
from unpress.model.blocks import Block
from unpress.model.geometry import Location
from unpress.model.inlines import Inline

NUMBER_SIZE: Final = 8  # bytes

# The numbers, the texts end to end, the names that repeat, and the uncommon blocks, which are left to pickle.
Packed = tuple[bytes, str, list[str], list[Block]]


def pack_layouts(layouts: list[PageLayout]) -> Packed:
    out = _Writer()
    out.whole(len(layouts))
    for layout in layouts:
        _pack_layout(layout, out)
    return out.numbers.getvalue(), "".join(out.texts), list(out.names), out.blocks


def unpack_layouts(packed: Packed) -> list[PageLayout]:
    source = _Reader(packed)
    return [_unpack_layout(source) for _ in range(source.whole())]


@final
class _Writer:
    def __init__(self) -> None:
        self.numbers = BytesWriter()
        self.texts: list[str] = []
        self.names: dict[str, int] = {"": 0}
        self.blocks: list[Block] = []

    def whole(self, number: i64) -> None:
        write_i64_le(self.numbers, number)

    def real(self, number: float) -> None:
        write_f64_le(self.numbers, number)

    def text(self, text: str) -> None:
        self.whole(len(text))
        if text:
            self.texts.append(text)

    def name(self, name: str) -> None:
        self.whole(self.names.setdefault(name, len(self.names)) if name else 0)


@final
class _Reader:
    def __init__(self, packed: Packed) -> None:
        self.numbers, self.texts, self.names, self.blocks = packed
        self.position: i64 = 0
        self.text_position: i64 = 0

    def whole(self) -> i64:
        self.position += NUMBER_SIZE
        return read_i64_le(self.numbers, self.position - NUMBER_SIZE)

    def real(self) -> float:
        self.position += NUMBER_SIZE
        return read_f64_le(self.numbers, self.position - NUMBER_SIZE)

    def text(self) -> str:
        start = self.text_position
        length = self.whole()
        self.text_position = start + length
        return self.texts[start : start + length] if length else ""

    def name(self) -> str:
        return self.names[self.whole()]


def _pack_layout(layout: PageLayout, out: _Writer) -> None:
    out.whole(layout.number)
    out.real(layout.width)
    out.real(layout.height)
    out.name(layout.doubt)
    out.real(layout.text_size)
    out.whole(layout.wrapped_lines)
    out.whole(layout.hyphenated_lines)
    out.whole(len(layout.passages))
    for passage in layout.passages:
        _pack_passage(passage, out)


def _unpack_layout(source: _Reader) -> PageLayout:
    layout = PageLayout()
    layout.number = source.whole()
    layout.width = source.real()
    layout.height = source.real()
    layout.doubt = source.name()
    layout.text_size = source.real()
    layout.wrapped_lines = source.whole()
    layout.hyphenated_lines = source.whole()
    layout.passages = [_unpack_passage(source) for _ in range(source.whole())]
    return layout


def _pack_passage(passage: Passage, out: _Writer) -> None:
    _pack_block(passage.block, out)
    out.whole(passage.traits)
    out.whole(passage.page)
    out.text(passage.text)
    out.text(passage.first_line)
    out.text(passage.last_line)
    out.whole(passage.line_count)
    out.whole(passage.words)
    out.real(passage.size)
    out.name(passage.font)
    out.whole(passage.style)
    out.whole(passage.color)
    out.real(passage.left)
    out.real(passage.top)
    out.real(passage.right)
    out.real(passage.bottom)
    out.whole(passage.column)
    out.real(passage.column_left)
    out.real(passage.space_above)
    out.real(passage.space_below)
    out.whole(passage.marker)
    out.real(passage.start)
    out.real(passage.text_start)
    out.name(passage.note_label)
    out.name(passage.role)


def _unpack_passage(source: _Reader) -> Passage:
    passage = Passage(_unpack_block(source))
    passage.traits = source.whole()
    passage.page = source.whole()
    passage.text = source.text()
    passage.first_line = source.text()
    passage.last_line = source.text()
    passage.line_count = source.whole()
    passage.words = source.whole()
    passage.size = source.real()
    passage.font = source.name()
    passage.style = source.whole()
    passage.color = source.whole()
    passage.left = source.real()
    passage.top = source.real()
    passage.right = source.real()
    passage.bottom = source.real()
    passage.column = source.whole()
    passage.column_left = source.real()
    passage.space_above = source.real()
    passage.space_below = source.real()
    passage.marker = source.whole()
    passage.start = source.real()
    passage.text_start = source.real()
    passage.note_label = source.name()
    passage.role = source.name()
    return passage


def _is_plain(block: Block) -> bool:
    """Only a type and inlines, in one place."""
    if block.grid is not None or block.lines is not None or block.children or len(block.locations) != 1:
        return False
    place = block.locations[0]
    if (
        place.slide is not None
        or place.sheet is not None
        or place.range is not None
        or place.part is not None
    ):
        return False
    return not (block.level or block.label or block.language or block.author or block.anchor)


def _pack_block(block: Block, out: _Writer) -> None:
    page = block.locations[0].page if _is_plain(block) else None
    box = block.locations[0].bbox if page else None
    if page is None or box is None:
        out.whole(0)
        out.whole(len(out.blocks))
        out.blocks.append(block)
        return
    out.whole(page)
    left, top, right, bottom = box
    out.real(left)
    out.real(top)
    out.real(right)
    out.real(bottom)
    out.name(block.type)
    out.whole(len(block.inlines))
    for inline in block.inlines:
        out.text(inline.text)
        out.whole(inline.style)
        out.name(inline.link)
        out.name(inline.source)


def _unpack_block(source: _Reader) -> Block:
    page = source.whole()
    if page == 0:
        return source.blocks[source.whole()]
    location = Location(page, (source.real(), source.real(), source.real(), source.real()))
    kind = source.name()
    inlines = [
        Inline(source.text(), source.whole(), source.name(), source.name()) for _ in range(source.whole())
    ]
    return Block(kind, inlines, None, [location])
