"""Lays out the text that was found in a picture, and fits the blocks into the document around it."""

from collections.abc import Iterator
from copy import deepcopy
from functools import reduce
from typing import Final

from unpress.layout.analyze_page import analyze_page
from unpress.layout.assemble_document import assemble
from unpress.model import blocks as types
from unpress.model.blocks import BY_OCR, Block, box_of_block
from unpress.model.boxes import union
from unpress.model.geometry import Box, Location
from unpress.model.inlines import BOLD, NOTE, SUPERSCRIPT, Inline
from unpress.model.page import DRAWING, Page
from unpress.runtime.context import Context
from unpress.vision.ocr.merging import merge
from unpress.vision.ocr.reading import Reading
from unpress.vision.ocr.skewed_boxes import as_displayed, move_boxes
from unpress.vision.pictures.reading import PictureReading
from unpress.vision.pictures.unread import warn_at

# The words that a logo may have: without artwork, and with it.
LONGEST_NAME: Final = 7
LONGEST_MOTTO: Final = 14
PROSE_WORDS: Final = 7  # in a block
# The share of a table's cells that hold text. A chart's gridlines leave more of them empty.
SPARSE_TABLE: Final = 0.4
FULL_TABLE: Final = 0.75  # in a picture with artwork
FEWEST_DRAWINGS: Final = 3
BODY_SHARE: Final = 0.55  # of a picture's words


class PictureText:
    """The blocks of one picture: none for a logo, and one paragraph of labels for a chart or a diagram."""

    def __init__(self, picture: PictureReading, is_small: bool, context: Context) -> None:
        self.context = context
        self.reading = reading = picture.reading
        page, budget = reading.page, context.budget
        if reading.engine:
            merge(reading, Page(page.number, page.width, page.height), False, budget)
        layout = analyze_page(page, budget, context.options.layout)
        self.blocks = [block for block in assemble([layout], [], "", False, budget)[0] if block.text.strip()]
        words = sum(map(_count_words, self.blocks))
        fullest = FULL_TABLE if picture.has_artwork else SPARSE_TABLE
        body = sum(_count_body(block, fullest) for block in self.blocks)
        self.is_figure = (picture.has_artwork or picture.is_ruled) and body < BODY_SHARE * words
        if is_small and words <= (LONGEST_MOTTO if self.is_figure else LONGEST_NAME):
            self.blocks = []
        elif self.is_figure and self.blocks:
            self.blocks = [_as_labels(self.blocks, picture.guesses)]
        for block in _all_blocks(self.blocks):
            block.origin = BY_OCR if reading.engine else ""
            _detach_from_page(block)

    def blocks_at(self, location: Location, is_among_text: bool) -> list[Block]:
        """A copy of the blocks, placed at the location. Among other text, headings become bold paragraphs,
        or else the text after the picture would fall into their sections.
        """
        budget, reading = self.context.budget, self.reading
        blocks = deepcopy(self.blocks)
        if location.bbox is not None:
            move_boxes(blocks, lambda box: self._on_page(box, location.bbox or box))
        for block in _all_blocks(blocks):
            budget.hold_blocks(1)
            budget.charge_text(len(block.text))
            _locate(block, location)
            if is_among_text and block.type == types.HEADING:
                block.type, block.level = types.PARAGRAPH, 0
                for inline in block.inlines:
                    inline.style |= BOLD
        if blocks and not self.is_figure and (reading.loss or reading.doubt):
            warn_at(location, "doubtful_ocr", f"in a picture, {reading.loss or reading.doubt}", self.context)
        return blocks

    def _on_page(self, box: Box, picture: Box) -> Box:
        page = self.reading.page
        left, top, right, bottom = as_displayed(box, self.reading.skew, page)
        across, down = (picture[2] - picture[0]) / page.width, (picture[3] - picture[1]) / page.height
        x, y = picture[:2]
        return (x + left * across, y + top * down, x + right * across, y + bottom * down)


def drawn_text(page: Page, is_small: bool, context: Context) -> PictureText:
    """For a picture whose text is real, and that no engine read."""
    has_artwork = sum(shape.kind == DRAWING for shape in page.shapes) >= FEWEST_DRAWINGS
    picture = PictureReading(Reading(page, "", 0.0), has_artwork, bool(page.shapes), set())
    return PictureText(picture, is_small, context)


def _count_words(block: Block) -> int:
    """A character of a script without spaces counts as half a word."""
    text = block.text
    return len(text.split()) + sum(character >= "\u3040" for character in text) // 2


def _count_body(block: Block, least_filled: float) -> int:
    """The block's words if it is prose, a listing or a table, else 0."""
    words = _count_words(block)
    if block.grid is not None:
        cells = [bool(text) for row in block.grid.rows for text in row]
        return words if sum(cells) >= least_filled * len(cells) else 0
    running = [word[0].isalpha() and not word[0].isupper() for word in block.text.split()]
    return words if words >= PROSE_WORDS and sum(running) > len(running) / 2 else 0


def _as_labels(blocks: list[Block], guesses: set[str]) -> Block:
    printed = types.blocks_text(blocks).split()
    words = [word for word in printed if word not in guesses and any(map(str.isalnum, word))]
    labels = types.text_block(types.PARAGRAPH, " ".join(words))
    labels.locations = [Location(1, reduce(union, map(box_of_block, blocks)))]
    labels.in_figure = True
    return labels


def _all_blocks(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from _all_blocks(block.children)
        for cell in block.grid.cells.values() if block.grid is not None else ():
            yield from _all_blocks(cell.blocks or [])


def _detach_from_page(block: Block) -> None:
    """A picture has no running headers, and its footnotes must not take the labels of the document's."""
    if block.type == types.FOOTNOTE and block.label:
        first = block.children[0] if block.children else block
        first.inlines = [Inline(block.label, SUPERSCRIPT), Inline(" "), *first.inlines]
    if block.type in (types.PAGE_HEADER, types.PAGE_FOOTER, types.FOOTNOTE):
        block.type, block.label, block.new_text = types.QUOTE if block.children else types.PARAGRAPH, "", None
    for inline in block.inlines:
        if inline.style & NOTE:
            inline.style = SUPERSCRIPT


def _locate(block: Block, location: Location) -> None:
    """On a page, the block keeps its own boxes. Elsewhere it has the picture's location, and no boxes."""
    cells = list(block.grid.cells.values()) if block.grid is not None else []
    if block.grid is not None:
        block.grid.row_pages = [location.page for _ in block.grid.row_pages if location.page is not None]
    if location.page is not None and location.bbox is not None:
        lines = [*(block.lines or ()), *(line for cell in cells for line in cell.lines or ())]
        for line in lines:
            line.page = location.page
        for own in block.locations:
            own.page = location.page
        return
    is_known = any(
        each is not None for each in (location.page, location.slide, location.sheet, location.part)
    )
    block.locations, block.lines = [location] if is_known else [], None
    for cell in cells:
        cell.bbox, cell.lines = None, None
