"""What a Word document's stories (its main text, notes, headers and text boxes) share, and their order."""

from typing import Final, final

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER, Block
from unpress.model.content import Content
from unpress.readers.office.common.anchors import Anchors
from unpress.readers.office.common.counters import spell
from unpress.readers.office.common.paragraphs import flattened, is_monospace, without_repeats
from unpress.readers.office.common.parts import Parts
from unpress.readers.office.word.outline import Outline

TWIPS_PER_POINT: Final = 20


def note_label(number: int, is_endnote: bool) -> str:
    """Footnotes are labelled 1, 2, 3 and endnotes i, ii, iii, so that no two share a label."""
    label = spell(number, "lowerRoman" if is_endnote else "decimal")
    return f"e{number}" if is_endnote and not label.isalpha() else label


@final
class WordDocument:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.budget = parts.budget
        self.omissions = parts.omissions
        self.anchors = Anchors(parts.budget)
        self.outline = Outline(parts.budget)
        self.footnotes: list[Block] = []
        self.endnotes: list[Block] = []
        self.margins: list[Block] = []  # headers and footers
        self.in_margin = False  # whether one is being read
        self.monospace: dict[str, bool] = {}

    def is_monospace(self, font: str) -> bool:
        if font not in self.monospace:
            self.monospace[font] = is_monospace(font)
        return self.monospace[font]

    def add_margin(self, blocks: list[Block], is_header: bool) -> None:
        self.margins += flattened(blocks, PAGE_HEADER if is_header else PAGE_FOOTER)

    def content(self, body: list[Block], metadata: dict[str, str]) -> Content:
        """The headers, the body, the notes, the footers, and then the embedded documents."""
        margins = without_repeats(self.margins, set())
        blocks = [block for block in margins if block.type == PAGE_HEADER]
        blocks += self.outline.with_headings(body) + self.footnotes + self.endnotes
        blocks += [block for block in margins if block.type == PAGE_FOOTER]
        blocks += self.parts.embedded.take_blocks()
        self.omissions.report()
        return Content(blocks, self.outline.title, metadata)
