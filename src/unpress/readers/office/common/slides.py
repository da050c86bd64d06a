"""Assembles a presentation from its slides, in the same way for PowerPoint and OpenDocument."""

from typing import Final, final

from unpress.model.blocks import HEADING, PAGE_BREAK, PARAGRAPH, QUOTE, Block
from unpress.model.content import Content, Stats
from unpress.model.geometry import Location
from unpress.model.inlines import BOLD, Inline
from unpress.model.page_ranges import select_pages
from unpress.readers.office.common.paragraphs import flattened, heading_blocks, locate, without_repeats
from unpress.readers.office.common.parts import Parts

TITLE_LEVEL: Final = 2


@final
class Slide:
    def __init__(self) -> None:
        self.title: list[Block] = []
        self.body: list[Block] = []
        self.notes: list[Block] = []
        self.margins: list[Block] = []  # its headers and footers
        self.comments: list[Block] = []


@final
class Deck:
    def __init__(self, count: int, parts: Parts) -> None:
        self.count = count
        self.parts = parts
        self.omissions = parts.omissions
        self.context = parts.context
        self.blocks: list[Block] = []
        self.title: str | None = None
        self.margins: set[str] = set()

    def chosen(self) -> list[int]:
        return select_pages(self.context.options.pages, self.count)

    def add(self, number: int, slide: Slide) -> None:
        blocks: list[Block] = []
        for title in flattened(slide.title, HEADING):
            blocks += heading_blocks(title.inlines, TITLE_LEVEL)
        if blocks and number == 1:
            self.title = blocks[0].text
        blocks += slide.body
        if slide.notes:
            blocks.append(Block(QUOTE, children=[Block(PARAGRAPH, [Inline("Notes:", BOLD)]), *slide.notes]))
        blocks += slide.comments + without_repeats(slide.margins, self.margins)
        if self.blocks and self.context.options.page_breaks:
            blocks.insert(0, Block(PAGE_BREAK))
        locate(blocks, Location(slide=number))
        self.context.budget.hold_blocks(1 + len(slide.comments))
        self.blocks += blocks + self.parts.embedded.take_blocks(TITLE_LEVEL + 1, f"s{number}-")
        self.omissions.report(slide=number)

    def content(self, metadata: dict[str, str]) -> Content:
        # The title property is most often the template's name, or "PowerPoint Presentation".
        return Content(self.blocks, self.title, metadata, Stats(slides=self.count))
