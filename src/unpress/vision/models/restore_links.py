"""Restores to a model's blocks what it cannot see in pixels: link targets, and the extracted pictures."""

import re
from collections.abc import Iterator
from itertools import groupby

from unpress.model.blocks import CODE_BLOCK, FIGURE, FORMULA, Block, box_of_block
from unpress.model.boxes import area, shared_area
from unpress.model.geometry import Location
from unpress.model.inlines import EXTRACTED, IMAGE, Inline
from unpress.model.page import Page
from unpress.runtime.budget import Budget
from unpress.vision.models.placing import insert_by_position
from unpress.vision.triage import FULL_PAGE


def restore_links(blocks: list[Block], page: Page, budget: Budget) -> None:
    """Give each of the page's links to the same words in the block that lies at its place."""
    for link, grouped in groupby(page.runs, key=lambda run: run.link):
        runs = list(grouped)
        if link:
            words = re.compile(r"(?<!\w)" + r"\s*".join(re.escape(run.text) for run in runs) + r"(?!\w)")
            box = page.place(runs[0])
            for block in sorted(blocks, key=lambda block: -shared_area(box_of_block(block), box)):
                budget.tick()
                if any(_link_in(inlines, words, link) for inlines in _inline_lists(block)):
                    break


def restore_pictures(blocks: list[Block], page: Page) -> None:
    """Attach each extracted picture, except a full-page scan, to the figure at its place, or add a figure."""
    for picture in page.pictures:
        box = picture.box()
        if not picture.name or area(box) >= FULL_PAGE * page.width * page.height:
            continue
        vacant = [block for block in blocks if block.type == FIGURE and not block.inlines[0].source]
        figure = max(vacant, key=lambda block: shared_area(box_of_block(block), box), default=None)
        if figure is None or not shared_area(box_of_block(figure), box):
            figure = Block(FIGURE, [Inline()], locations=[Location(page.number, box)])
            insert_by_position(blocks, figure)
        figure.inlines = [Inline(figure.inlines[0].text, IMAGE | EXTRACTED, source=picture.name)]


def _inline_lists(block: Block) -> Iterator[list[Inline]]:
    if block.type not in (FIGURE, FORMULA, CODE_BLOCK):
        yield block.inlines
    for child in block.children:
        yield from _inline_lists(child)
    for cell in block.grid.cells.values() if block.grid is not None else ():
        yield from (content.inlines for content in cell.blocks or ())


def _link_in(inlines: list[Inline], words: re.Pattern[str], link: str) -> bool:
    for index, inline in enumerate(inlines):
        if not inline.style and not inline.link and (found := words.search(inline.text)):
            before, after = inline.text[: found.start()], inline.text[found.end() :]
            pieces = (Inline(before), Inline(found[0], 0, link), Inline(after))
            inlines[index : index + 1] = [piece for piece in pieces if piece.text]
            return True
    return False
