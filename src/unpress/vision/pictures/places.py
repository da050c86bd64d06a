"""Where a document's pictures stand among its blocks, and how the blocks that were read in them get there."""

from typing import final

from unpress.model.blocks import COMMENT, FIGURE, PARAGRAPH, Block, Grid, blocks_text, is_header_or_footer
from unpress.model.geometry import Location
from unpress.model.inlines import IMAGE, Inline
from unpress.runtime.budget import Budget


@final
class Place:
    """An IMAGE inline, its block, and the location of that block or of the nearest one around it."""

    def __init__(self, image: Inline, block: Block, location: Location) -> None:
        self.image = image
        self.block = block
        self.location = location


def find_places(blocks: list[Block], budget: Budget) -> list[Place]:
    """Every picture in reading order, except those in running headers and comments."""
    places: list[Place] = []
    _gather(blocks, Location(), places, budget)
    return places


def _gather(blocks: list[Block], outer: Location, places: list[Place], budget: Budget) -> None:
    for block in blocks:
        budget.tick()
        if is_header_or_footer(block) or block.type == COMMENT:
            continue
        location = block.locations[0] if block.locations else outer
        for inline in block.inlines:
            if inline.style & IMAGE:
                places.append(Place(inline, block, location))
        if block.children:
            _gather(block.children, location, places, budget)
        if block.grid is not None:
            for cell in block.grid.cells.values():
                if cell.blocks is not None:
                    _gather(cell.blocks, location, places, budget)


def with_texts(blocks: list[Block], texts: dict[Inline, list[Block]], budget: Budget) -> list[Block]:
    """The blocks, with each picture's own after it. A paragraph is split where such a picture stands."""
    result: list[Block] = []
    for block in blocks:
        budget.tick()
        if block.children:
            block.children = with_texts(block.children, texts, budget)
        if block.grid is not None:
            _fill_cells(block.grid, texts, budget)
        if block.type == PARAGRAPH and any(inline in texts for inline in block.inlines):
            result += _split(block, texts)
            continue
        result.append(block)
        for inline in block.inlines:
            if inline in texts:
                result += texts[inline]
    return result


def _fill_cells(grid: Grid, texts: dict[Inline, list[Block]], budget: Budget) -> None:
    for (row, column), cell in grid.cells.items():
        if cell.blocks is not None:
            before = blocks_text(cell.blocks)
            cell.blocks = with_texts(cell.blocks, texts, budget)
            after = blocks_text(cell.blocks)
            if after != before:
                grid.rows[row][column] = after.strip()


def _split(paragraph: Block, texts: dict[Inline, list[Block]]) -> list[Block]:
    blocks: list[Block] = []
    words: list[Inline] = []
    for inline in paragraph.inlines:
        if inline in texts:
            blocks += _paragraph_of(words, paragraph)
            blocks += [Block(FIGURE, [inline], locations=paragraph.locations), *texts[inline]]
            words = []
        else:
            words.append(inline)
    return blocks + _paragraph_of(words, paragraph)


def _paragraph_of(inlines: list[Inline], whole: Block) -> list[Block]:
    shown = [index for index, inline in enumerate(inlines) if inline.text.strip() or inline.style & IMAGE]
    if not shown:
        return []
    inlines = inlines[shown[0] : shown[-1] + 1]
    inlines[0].text = inlines[0].text.lstrip()
    inlines[-1].text = inlines[-1].text.rstrip()
    return [Block(PARAGRAPH, inlines, locations=whole.locations)]
