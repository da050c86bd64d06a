"""A document's Markdown cut into passages that know their page and section, so that any span of it can be cited."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Final

from unpress.document import Document
from unpress.mcp.sheet_ranges import SheetRange, parse_range
from unpress.model import blocks as types
from unpress.model.blocks import Block, Grid
from unpress.model.geometry import Location
from unpress.writers.markdown.blocks import MarkdownWriter

LONGEST_TITLE: Final = 100  # characters of one that an answer shows
LONGEST_CAPTION: Final = 200
LONGEST_PASSAGE: Final = 1000  # characters; a log or a listing is one block, but many places to find
ESCAPE: Final = re.compile(r"\\(?=[^\w\s\\]|_)")


@dataclass(slots=True, eq=False)
class Passage:
    """A block, list item or table row. `header` is what a row needs above it when reading starts there."""

    markdown: str
    text: str
    pages: tuple[int, int] | None
    header: str = ""
    level: int = 0  # of a heading
    start: int = 0
    section: int = 0
    is_row: bool = False
    columns: Sequence[str] = ()  # the names of a row's cells, which `text` separates with tabs
    caption: str = ""  # of a row's table or an item's list, or the sentence that leads into it
    cells: SheetRange | None = None

    @property
    def labelled_text(self) -> str:
        """The text, with each cell of a row under its column's name."""
        if not self.columns:
            return self.text.replace("\t", " | ") if self.is_row else self.text
        cells = zip(self.columns, self.text.split("\t"))
        return " | ".join(f"{name}: {text}" if name else text for name, text in cells if text)


@dataclass
class Section:
    number: int
    level: int
    title: str
    pages: tuple[int, int] | None
    start: int
    end: int


class PassageDocument:
    def __init__(self, document: Document) -> None:
        self.title, self.format = document.title, document.format
        self.stats, self.warnings = document.stats, document.warnings
        self.page_word = "slide" if document.stats.slides else "page"
        self.passages = list(_passages(document))
        self.markdown = "".join(passage.markdown for passage in self.passages)
        self.sections: list[Section] = []
        open_sections: list[Section] = []
        start = 0
        for passage in self.passages:
            if passage.level:
                while open_sections and open_sections[-1].level >= passage.level:
                    open_sections.pop().end = start
                number = len(self.sections) + 1
                self.sections.append(
                    Section(number, passage.level, passage.text, passage.pages, start, len(self.markdown))
                )
                open_sections.append(self.sections[-1])
            passage.start, passage.section = start, len(self.sections)
            start += len(passage.markdown)

    def index_at(self, offset: int) -> int:
        return max(0, bisect_right(self.passages, offset, key=lambda passage: passage.start) - 1)

    def span_of_pages(self, first: int, last: int) -> tuple[int, int]:
        paged = ((each, each.pages) for each in self.passages if each.pages)
        return _span([each for each, (start, end) in paged if start <= last and end >= first])

    def pages_of_span(self, start: int, end: int) -> tuple[int, int] | None:
        return self.pages_of(self.passages[self.index_at(start) : self.index_at(end - 1) + 1])

    def span_of_rows(self, wanted: SheetRange) -> tuple[int, int]:
        """Without a sheet's name, the range is in the only sheet."""
        sheets = list(dict.fromkeys(each.cells.sheet for each in self.passages if each.cells))
        if not sheets:
            raise ValueError(f"this {self.format} document has no sheets; pass pages, a section or a cursor")
        name = (wanted.sheet or "").casefold()
        named = [each for each in sheets if not name or each is None or each.casefold() == name]
        if len(named) != 1:
            raise ValueError(
                f"name the sheet, as in Sheet1!A2:D9; there are: {', '.join(map(str, sheets))}"[:400]
            )
        rows = ((each, each.cells) for each in self.passages if each.cells and each.cells.sheet == named[0])
        return _span([each for each, cells in rows if wanted.top <= cells.top <= wanted.bottom])

    def pages_of(self, passages: Sequence[Passage]) -> tuple[int, int] | None:
        there = [each.pages for each in passages if each.pages]
        return (min(first for first, _ in there), max(last for _, last in there)) if there else None

    def pages_around(self, start: int, end: int) -> tuple[int, int] | None:
        """The pages of a span, with the empty pages on either side, so that their warnings are shown too."""
        pages = self.pages_of_span(start, end)
        if pages is None:
            return None
        before = self.pages_of_span(start - 1, start) if start else (0, 0)
        after = self.pages_of_span(end, end + 1) if end < len(self.markdown) else (sys.maxsize,) * 2
        return min(pages[0], (before or pages)[1] + 1), max(pages[1], (after or pages)[0] - 1)

    def cite(self, pages: tuple[int, int] | None) -> str:
        if pages is None:
            return ""
        first, last = pages
        return f"{self.page_word} {first}" if first == last else f"{self.page_word}s {first}-{last}"


def _span(passages: list[Passage]) -> tuple[int, int]:
    """The offsets in the Markdown from the start of the first to the end of the last."""
    return (passages[0].start, passages[-1].start + len(passages[-1].markdown)) if passages else (0, 0)


def _passages(document: Document) -> Iterator[Passage]:
    writer = MarkdownWriter(document.presentation, document.budget())
    caption = ""
    for block in document.blocks:
        whole = _pieces(block, writer, caption)
        pieces = [part for passage in whole if passage.markdown.strip() for part in _parts(passage)]
        caption = _caption(block)
        if pieces:
            pieces[-1].markdown += "\n"
            yield from pieces


def _caption(block: Block) -> str:
    """What a block says about a table or a list that follows it: all of a caption, or a sentence up to a colon."""
    text = " ".join(block.text.split()) if block.type in (types.CAPTION, types.PARAGRAPH) else ""
    if block.type == types.PARAGRAPH:
        text = text.rpartition(". ")[2] if text.endswith((":", "：")) else ""
    return text[:LONGEST_CAPTION]


def place_to_cut(markdown: str, start: int, end: int, room: int) -> int:
    """Where to stop: after a block if that uses half the room, else after a line, a sentence or a word."""
    if end - start <= room:
        return end
    for boundary in ("\n\n", "\n", ". ", "。", " "):
        place = markdown.rfind(boundary, start + room // 2, start + room)
        if place >= 0:
            return place + len(boundary)
    return start + room


def _parts(passage: Passage) -> Iterator[Passage]:
    """The parts of a long passage are searched by their Markdown, without its backslashes."""
    markdown, start = passage.markdown, 0
    if len(passage.text) <= LONGEST_PASSAGE or passage.level or passage.columns:
        yield passage
        return
    while start < len(markdown):
        end = place_to_cut(markdown, start, len(markdown), LONGEST_PASSAGE)
        text = ESCAPE.sub("", markdown[start:end])
        header = "" if start else passage.header
        yield replace(passage, markdown=markdown[start:end], text=text, header=header)
        start = end


def _pieces(block: Block, writer: MarkdownWriter, caption: str) -> Iterator[Passage]:
    if block.type == types.LIST:
        for item in block.children:
            markdown = writer.blocks([Block(types.LIST, children=[item])])
            pages = _pages(item.locations or block.locations)
            yield Passage(markdown + "\n", item.text, pages, caption=caption)
    elif block.grid is not None:
        grid = block.grid
        whole = _cells(block)
        numbers = grid.row_numbers or count(whole.top if whole else 1)
        rows = _rows(grid, writer.blocks([block]).split("\n"), _pages(block.locations))
        for row, number in zip(rows, numbers):
            row.caption = caption
            row.cells = whole and whole._replace(top=number, bottom=number)
            yield row
    else:
        level = block.level if block.type == types.HEADING else 0
        markdown, text = writer.blocks([block]) + "\n", " ".join(block.text.split())
        # Comments follow all of a sheet's rows.
        cells = None if block.type == types.COMMENT else _cells(block)
        yield Passage(markdown, text, _pages(block.locations), level=level, cells=cells)


def _cells(block: Block) -> SheetRange | None:
    if not block.locations or not block.locations[0].range:
        return None
    return parse_range(block.locations[0].range)._replace(sheet=block.locations[0].sheet)


def _rows(grid: Grid, lines: list[str], pages: tuple[int, int] | None) -> Iterator[Passage]:
    """A passage for each row. Pipe and HTML tables both have a line to a row, unless a cell holds another table."""
    is_html = lines[0] == "<table>"
    opening = len(lines) - grid.height + (0 if is_html else 1)  # the lines up to the end of the first row
    if is_html and len(lines) != grid.height + 2:
        text = " ".join(cell for row in grid.iter_rows() for cell in row)
        yield Passage("\n".join(lines) + "\n", text, pages)
        return
    rows = ["\n".join(lines[:opening]), *lines[opening:]]
    if is_html:
        rows[-2:] = ["\n".join(rows[-2:])]
    header = "\n".join(rows[: grid.header_rows]) + "\n" if grid.header_rows else ""
    columns = [
        " ".join(dict.fromkeys(filter(None, names)))
        for names in zip(*islice(grid.iter_rows(), grid.header_rows))
    ]
    for number, (markdown, texts) in enumerate(zip(rows, grid.iter_rows())):
        row_pages = (grid.row_pages[number],) * 2 if grid.row_pages else pages
        text = "\t".join([" ".join(cell.split()) for cell in texts])
        row = Passage(markdown + "\n", text, row_pages, is_row=True)
        if number >= grid.header_rows:
            row.header, row.columns = header, columns
        yield row


def _pages(locations: list[Location]) -> tuple[int, int] | None:
    numbers = [number for location in locations if (number := location.page or location.slide)]
    return (min(numbers), max(numbers)) if numbers else None
