"""A document's blocks to structure elements, with a slot for each stretch of their lines."""

import re
from collections import Counter
from typing import Final

from unpress.model import blocks as kinds
from unpress.model.blocks import Block, Cell, Grid
from unpress.model.geometry import SourceLine
from unpress.model.inlines import SUBSCRIPT, SUPERSCRIPT
from unpress.runtime.budget import Budget
from unpress.tagging.captions import Captions
from unpress.tagging.elements import Element, PagePlan, Slot, add_slot, artifact
from unpress.tagging.figures import Figures
from unpress.tagging.lines import LinePlacer

EDGES: Final = {kinds.PAGE_HEADER: "Header", kinds.PAGE_FOOTER: "Footer"}
CONTAINERS: Final = {kinds.QUOTE: "BlockQuote", kinds.LIST: "L"}
LEAVES: Final = {kinds.HEADING: "H", kinds.CAPTION: "Caption", kinds.FORMULA: "Formula"}
NUMBERINGS: Final = (
    (r"\d+", "Decimal"),
    (r"[ivx]+", "LowerRoman"),
    (r"[IVX]+", "UpperRoman"),
    (r"[a-z]", "LowerAlpha"),
    (r"[A-Z]", "UpperAlpha"),
)
LONGEST_LABEL: Final = 12  # characters
TEXT_SAMPLE: Final = 6  # characters that show where an item's text begins


class Structure:
    """`pages` holds the plan of each page, from the first."""

    def __init__(self, blocks: list[Block], page_count: int, figures: Figures, budget: Budget) -> None:
        self.root = Element("Document")
        self.pages = [PagePlan(Slot(self.root)) for _ in range(page_count)]
        self.figures = figures
        self.budget = budget
        self.captions = Captions(blocks, figures.is_running, budget)
        ended = 0
        for block in blocks:
            begins = (block.locations[0].page or 0) if block.locations and block.type not in EDGES else 0
            self.root.kids += [page.end for page in self.pages[ended : max(begins - 1, 0)]]
            ended = max(ended, begins - 1)
            if block not in self.captions.in_tables:
                self._block(block, self.root)
        self.root.kids += [page.end for page in self.pages[ended:]]

    def _block(self, block: Block, parent: Element) -> None:
        self.budget.tick()
        if block.type in EDGES:
            self._lines(block.lines, artifact(EDGES[block.type]))
        elif block.type == kinds.FIGURE:
            self._figure(block, parent)
        elif block.grid is not None:
            self._table(block, block.grid, parent.add("Table"))
        elif block.type == kinds.LIST_ITEM:
            item = parent.add("LI")
            self._labelled(block, item.add("Lbl"), item.add("LBody"))
        elif block.type == kinds.FOOTNOTE:
            note = parent.add("Note")
            note.attributes["Layout"] = {"Placement": "Block"}
            self._labelled(block, note.add("Lbl"), note)
        elif block.type in CONTAINERS:
            container = parent.add(CONTAINERS[block.type])
            if block.type == kinds.LIST:
                container.attributes["List"] = {"ListNumbering": _numbering(block)}
            for inner in block.children:
                self._block(inner, container)
        else:
            self._leaf(block, parent.add(LEAVES.get(block.type, "P")))

    def _leaf(self, block: Block, element: Element) -> None:
        element.level = block.level
        if block.type == kinds.CODE_BLOCK:
            element = element.add("Code")  # an inline type, so it stands in a paragraph
        self._lines(block.lines, element, block.text)
        if block.type == kinds.FORMULA:
            element.alt = _spelled_out(block)
            element.attributes["Layout"] = {"Placement": "Block"}
            for place in block.locations:  # fraction bars and the like
                if place.page and place.bbox:
                    self.pages[place.page - 1].drawings.append(add_slot(element, place.bbox))

    def _labelled(self, block: Block, label: Element, body: Element) -> None:
        """Add a list item or a note. Its label is printed at the start of its first paragraph's lines."""
        if not block.children:
            return
        first = block.children[0]
        lines = first.lines or block.lines or []
        opens_with_text = first.type == kinds.PARAGRAPH and bool(lines)
        if opens_with_text:
            self._lines(lines, body.add("P"), first.text, label)
        for inner in block.children[1:] if opens_with_text else block.children:
            self._block(inner, body)

    def _figure(self, block: Block, parent: Element) -> None:
        place = block.locations[0]
        if place.page is None or place.bbox is None:
            return
        page = self.pages[place.page - 1]
        element = self.figures.of_block(block, self.captions.of_figures.get(block))
        if not element.kids:
            parent.kids.append(element)
        page.drawings.append(add_slot(element, place.bbox))
        page.anchors.append(add_slot(parent, place.bbox))

    def _table(self, block: Block, grid: Grid, table: Element) -> None:
        for place in block.locations[1:]:
            if place.page and place.bbox:
                self.pages[place.page - 1].continued_tables.append(place.bbox)
        caption, comes_first = self.captions.of_tables.get(block, (None, False))
        if caption is not None and comes_first:
            self._block(caption, table)
        covered: set[tuple[int, int]] = set()
        for row, texts in enumerate(grid.rows):
            element = table.add("TR")
            for column in range(len(texts)):
                self.budget.tick()
                if (row, column) not in covered:
                    cell = grid.cells.get((row, column)) or Cell()
                    self._cell(cell, row < grid.header_rows, grid.row_pages[row], element)
                    rows, columns = range(row, row + cell.row_span), range(column, column + cell.col_span)
                    covered.update((down, across) for down in rows for across in columns)
        if caption is not None and not comes_first:
            self._block(caption, table)

    def _cell(self, cell: Cell, in_header: bool, page: int, row: Element) -> None:
        element = row.add("TH" if in_header or cell.header else "TD")
        spans = {"RowSpan": cell.row_span, "ColSpan": cell.col_span}
        attributes: dict[str, object] = {key: span for key, span in spans.items() if span > 1}
        if element.role == "TH":
            attributes["Scope"] = "Column" if in_header else "Row"
        if attributes:
            element.attributes["Table"] = attributes
        self._lines(cell.lines, element)
        if cell.bbox is not None:
            self.pages[page - 1].anchors.append(add_slot(element, cell.bbox))

    def _lines(
        self, lines: list[SourceLine] | None, element: Element, text: str = "", label: Element | None = None
    ) -> None:
        """`text` is what the lines say, with broken words mended and without their `label`."""
        if lines:
            slot, length = (add_slot(label), _label_length(lines[0], text)) if label else (None, 0)
            placer = LinePlacer(element, text, slot, length, self.budget)
            for line in lines:
                placer.place(line, self.pages[line.page - 1])


def _label_length(line: SourceLine, text: str) -> int:
    """How many of the line's characters, spaces aside, stand before `text`."""
    printed = "".join([word for span in line.spans if span.operator >= 0 for word, _ in span.words])
    opening = "".join(text.split())
    for length in range(min(LONGEST_LABEL + 1, len(printed))):
        sample = printed[length : length + TEXT_SAMPLE].rstrip("-")
        if sample and opening.startswith(sample[: len(opening)]):
            return length
    first = line.spans[0].words[0][0] if line.spans and line.spans[0].words else ""
    return len(first) if len(first) <= LONGEST_LABEL and not opening.startswith(first) else 0


def _numbering(block: Block) -> str:
    counters = [item.label.strip("()[].:") for item in block.children]
    if not any(counters):
        return "Disc"
    votes = Counter(name for pattern, name in NUMBERINGS for each in counters if re.fullmatch(pattern, each))
    return votes.most_common(1)[0][0] if votes else "None"


def _spelled_out(formula: Block) -> str:
    """Its characters in one line, with scripts after ^ and _."""
    pieces = []
    for inline in formula.inlines:
        sign = "^" if inline.style & SUPERSCRIPT else "_" if inline.style & SUBSCRIPT else ""
        pieces.append(f"{sign}({inline.text})" if sign and len(inline.text) > 1 else sign + inline.text)
    return " ".join("".join(pieces).split())
