"""Puts a marker where each page or slide starts: between blocks, or inside one that runs on over the break."""

from collections import deque
from collections.abc import Iterable
from copy import copy

from unpress.model.blocks import CODE_BLOCK, FOOTNOTE, LIST, PARAGRAPH, QUOTE, Block, Cell, Grid, text_block
from unpress.model.content import Content
from unpress.model.geometry import Location
from unpress.model.inlines import CODE, IMAGE, MATH, NOTE, Inline
from unpress.runtime.budget import Budget
from unpress.writers.grids import covered_places, own_columns
from unpress.writers.marks import MARKER, PAGE_MARKER
from unpress.writers.presentation import Presentation
from unpress.writers.text_places import TextPlaces

UNBREAKABLE = IMAGE | MATH | NOTE | CODE
LONGEST_WORD = 30  # characters; text with no space so near is written without spaces


def with_page_markers(content: Content, presentation: Presentation, budget: Budget) -> list[Block]:
    """Copies of the blocks, with markers. A page without text gets one too, and an attachment counts its own pages."""
    marker = PageMarker([page.number for page in content.pages], budget)
    blocks: list[Block] = []
    for given in content.blocks:
        block = presentation.shown(given)
        if block is None:
            continue
        if block.locations and (page := _number(block.locations[0])):
            if block.locations[0].part != marker.part:
                marker.part, marker.page = block.locations[0].part, 0
            blocks += _marker_blocks(marker.reach(page))
        blocks += marker.split_code(block) if block.type == CODE_BLOCK else [marker.marked(block)]
    return blocks + _marker_blocks(marker.coming)


def _number(location: Location) -> int:
    return location.page or location.slide or 0


def _marker_blocks(pages: Iterable[int]) -> list[Block]:
    return [Block(PAGE_MARKER, label=str(page)) for page in pages]


def _marker_inlines(pages: list[int]) -> list[Inline]:
    return [Inline(str(page), NOTE | MARKER) for page in pages]


class PageMarker:
    def __init__(self, pages: list[int], budget: Budget) -> None:
        self.coming = deque(pages)
        self.budget = budget
        self.page = 0
        self.part: str | None = None

    def reach(self, page: int) -> list[int]:
        """The pages that start on the way to this one."""
        self.budget.tick()
        if page <= self.page:
            return []
        self.page = page
        started = []
        while self.part is None and self.coming and self.coming[0] <= page:
            started.append(self.coming.popleft())
        return started if page in started else [*started, page]

    def marked(self, block: Block) -> Block:
        """The block, or a copy with markers for the pages that start inside it."""
        if all(_number(location) <= self.page for location in block.locations) or block.type == FOOTNOTE:
            return block
        block = copy(block)
        if block.grid is not None:
            block.grid = self._marked_grid(block.grid) if block.grid.row_pages else block.grid
        elif block.children:
            block.children = self._marked_children(block)
        elif block.type == PARAGRAPH:
            self._mark_text(block)
        return block

    def _marked_children(self, parent: Block) -> list[Block]:
        children: list[Block] = []
        for child in parent.children:
            pages = self.reach(_number(child.locations[0])) if child.locations and children else []
            if pages and parent.type in (LIST, QUOTE) and (last := _with_ending(children[-1], pages)):
                children[-1] = last  # a comment between items would end the list
            elif pages and parent.type != LIST:
                children += _marker_blocks(pages)
            elif pages:
                children[-1] = copy(children[-1])
                children[-1].children = children[-1].children + _marker_blocks(pages)
            children.append(self.marked(child))
        return children

    def _marked_grid(self, grid: Grid) -> Grid:
        """The marker goes into the first cell that starts on the page."""
        grid = copy(grid)
        grid.cells = dict(grid.cells)
        covering = covered_places(grid)
        for row, page in enumerate(grid.row_pages):
            if page > self.page and (columns := own_columns(grid, row, grid.width, covering.get(row))):
                cell = grid.cells[row, columns[0]] = copy(grid.cells.get((row, columns[0])) or Cell())
                first, *rest = cell.blocks or [text_block(PARAGRAPH, grid.rows[row][columns[0]])]
                markers = _marker_inlines(self.reach(page))
                if first.type == PARAGRAPH:
                    cell.blocks = [Block(PARAGRAPH, [*markers, Inline(" "), *first.inlines]), *rest]
                else:
                    cell.blocks = [Block(PARAGRAPH, markers), first, *rest]
        return grid

    def _breaks(self, block: Block, text: str, separator: str) -> list[tuple[int, int]]:
        """The offset of the `separator` nearest to each page's start, and that page."""
        places = TextPlaces(block.locations, text)
        breaks = []
        page = self.page
        for index, location in enumerate(block.locations):
            offset = places.start_of(index) - 1
            if _number(location) > page and offset > 0:
                page = _number(location)
                near = [text.find(separator, offset), text.rfind(separator, 0, offset)]
                found = [
                    one for one in near if one > 0 and (separator == "\n" or abs(one - offset) < LONGEST_WORD)
                ]
                breaks.append((min(found, key=lambda one: abs(one - offset), default=offset + 1), page))
        return breaks

    def _mark_text(self, block: Block) -> None:
        """Put each marker at the space nearest to its page's start, or after the formula or code that is there."""
        breaks = deque(self._breaks(block, "".join([inline.text for inline in block.inlines]), " "))
        inlines: list[Inline] = []
        start = 0
        for inline in block.inlines:
            end = start + len(inline.text)
            while breaks and breaks[0][0] <= end:
                offset, page = breaks.popleft()
                head, tail = copy(inline), ""
                if not inline.style & UNBREAKABLE:
                    cut = max(offset - start, 0)
                    head.text, tail = inline.text[:cut].rstrip("\n"), inline.text[cut:]
                inlines += [
                    head,
                    Inline(" " if tail.startswith(" ") else ""),
                    *_marker_inlines(self.reach(page)),
                ]
                rest = inline.text[len(head.text) :]
                inline = Inline(rest, inline.style & ~(IMAGE | MATH | NOTE), inline.link)
                start = end - len(inline.text)
            inlines.append(inline)
            start = end
        block.inlines = inlines

    def split_code(self, block: Block) -> list[Block]:
        """Cuts a listing at each page's start, since a marker inside its fences would be code."""
        text = block.text
        blocks: list[Block] = []
        start = 0
        for offset, page in self._breaks(block, text, "\n") if len(block.locations) > 1 else []:
            blocks.append(Block(CODE_BLOCK, [Inline(text[start:offset])], language=block.language))
            blocks += _marker_blocks(self.reach(page))
            start = max(start, offset)
        return [*blocks, Block(CODE_BLOCK, [Inline(text[start:])], language=block.language)]


def _with_ending(block: Block, pages: list[int]) -> Block | None:
    """A copy whose last paragraph ends in these pages' markers, or None if it does not end in a paragraph."""
    block = copy(block)
    if block.type == PARAGRAPH:
        block.inlines = [*block.inlines, Inline(" "), *_marker_inlines(pages)]
        return block
    last = _with_ending(block.children[-1], pages) if block.children else None
    if last is None:
        return None
    block.children = [*block.children[:-1], last]
    return block
