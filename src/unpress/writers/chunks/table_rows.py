"""A table cut between rows. Each piece repeats the captions, the header and the section row above it."""

import re
from functools import reduce
from itertools import groupby
from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import PARAGRAPH, TABLE, Block, Cell, Grid, text_block
from unpress.model.boxes import union
from unpress.model.geometry import Location
from unpress.writers.chunks.parts import TOO_COSTLY, BlockRenderer, PartQueue, joined, unwrapped
from unpress.writers.chunks.tokens import TOKEN, cost_of
from unpress.writers.grids import RowReader, cells_by_row, covered_places, has_nested_table
from unpress.writers.html import HtmlTable, HtmlWriter
from unpress.writers.markdown.tables import PipeTable

# What a piece repeats. Each includes those before it.
HEADER: Final = 0
SECTIONS: Final = 1
CAPTIONS: Final = 2
LONGEST_LABEL: Final = 80
LONGEST_REPEAT: Final = 200  # characters of a merged cell or a section row that later pieces show again
MOST_SECTION_ROWS: Final = 3  # one right below another, as "Liabilities" and "Current liabilities:"
EMPTY_LAST_CELL: Final = "|  |"
COLUMN_LETTERS: Final = re.compile(r"[A-Z]+")
UNIT: Final = re.compile(r"\([^\d$€£].{0,60}\)|[^\d]{1,10}(?:000s?)?")
DIGIT: Final = re.compile(r"\d")
TOTAL: Final = re.compile(r"(?i)(?:total|totaal|summe|gesamt|итого|всего|合计|合計)")


@final
class TableRows(PartQueue):
    def __init__(self, table: Block, grid: Grid, renderer: BlockRenderer, costliest_html: int) -> None:
        """`costliest_html` is the cost past which a header is too heavy in HTML, and pipes repeat its merged cells."""
        self.table = table
        self.grid = grid
        self.renderer = renderer
        self.height: i64 = grid.height
        self.reader = RowReader(grid)
        self.rich_columns = cells_by_row(grid)
        self.covering = covered_places(grid)
        self.header_rows: i64 = grid.header_rows if grid.header_rows < self.height else 0
        self.first_row: i64 = self.header_rows  # of the body, which starts after any row of units
        if self.first_row + 1 < self.height and self._has_units(self.first_row):
            self.first_row += 1
        self.header_texts = [self.reader.texts(row) for row in range(self.first_row)]
        self.start: i64 = self.first_row
        self.sections: list[int] = []  # the section rows that the row at `start` is under
        self.section_texts: list[list[str]] = []
        self.section_lines: list[str] = []
        self.above = ""  # the Markdown of the captions
        self.below = ""
        self.captions_above: list[Block] = []
        self.captions_below: list[Block] = []
        self.repeats: i64 = CAPTIONS
        self.took_captions = False  # with the last piece
        cells = table.locations[0].range if table.locations else None
        self.columns: list[str] = COLUMN_LETTERS.findall(cells or "")  # the first and the last, in a sheet
        # Unless cells of the body are merged, a row's line is the same in any piece, and is written only once.
        self.pipes: PipeTable | None = None
        self.html: HtmlTable | None = None
        self.opening = ""
        self.lines: list[str] = []  # from `start` on
        if not renderer.quotes and not any(row >= self.header_rows for row in self.covering):
            writer = renderer.writer
            self._prepare_lines(writer.needs_html(grid))
            may_use_pipes = writer.presentation.tables == "auto" and not has_nested_table(grid)
            if may_use_pipes:
                self._avoid_costly_html(costliest_html)

    def _avoid_costly_html(self, costliest: i64) -> None:
        if self.html is not None and cost_of(self.opening) > costliest:
            self.html, self.opening = None, ""
            self._prepare_lines(False)

    def _prepare_lines(self, as_html: bool) -> None:
        writer = self.renderer.writer
        if as_html:
            if writer.presentation.tables != "html" and not self.covering:
                return  # only the pieces with a nested table are HTML
            self.html = HtmlTable(self.grid, HtmlWriter(writer.presentation, writer.budget))
            opening, first = "<table>", 0
        elif self.header_rows == self.grid.header_rows:
            self.pipes = PipeTable(self.grid, writer.inlines, writer.budget)
            opening, first = self.pipes.opening(), min(self.grid.header_rows, 1)
        else:
            return
        self.opening = "\n".join([opening, *[self._new_line(row) for row in range(first, self.first_row)]])

    def _new_line(self, row: i64) -> str:
        if self.pipes is not None:
            return self.pipes.line(row)
        return self.html.line(row) if self.html is not None else " | ".join(self.reader.texts(row))

    def _line(self, index: i64) -> str:
        while index >= len(self.lines):
            self.lines.append(self._new_line(self.start + len(self.lines)))
        return self.lines[index]

    def available(self, count: i64) -> i64:
        return min(count, self.height - self.start)

    def cost(self, index: i64) -> i64:
        line = self._line(index)
        if len(line) > self.renderer.longest:
            return TOO_COSTLY
        cost = cost_of(line) + TOKEN
        return cost if index or not self.opening else cost + cost_of(self.markdown(0) or "")

    def markdown(self, count: i64) -> str | None:
        is_repeated = self.repeats >= SECTIONS and bool(self.sections) and not self._is_section(0)
        if self.opening:
            if count:
                self._line(count - 1)
            sections = self.section_lines if is_repeated else []
            table = "\n".join([self.opening] + sections + self.lines[:count])
            table = table if self.html is None else table + "\n</table>"
        else:
            rendered = self.renderer.render(Block(TABLE, grid=self._copy(count, is_repeated)))
            if rendered is None:
                return None
            table = rendered
        has_captions = self.repeats == CAPTIONS and bool(self.above or self.below)
        return joined([self.above, table, self.below]) if has_captions else table

    def good_end(self, count: i64) -> i64:
        """A section row goes with the rows below it."""
        end = count
        while end and count - end < MOST_SECTION_ROWS and self._is_section(end - 1):
            end -= 1
        return end or count

    def take(self, count: i64) -> list[Block]:
        first = 0 if self.start == self.first_row else self.start
        taken = [Block(TABLE, locations=self._locations(first, self.start + count))]
        for index in range(count):
            row = self.start + index
            if self._is_section(index):
                if row - 1 not in self.sections or len(self.sections) == MOST_SECTION_ROWS:
                    self._end_section()
                self.sections.append(row)
                self.section_texts.append(self.reader.texts(row))
                self.section_lines.append(self._line(index))
            elif self.sections and TOTAL.match(self.reader.texts(row)[0]):
                self._end_section()
        del self.lines[:count]
        self.start += count
        self.took_captions = self.repeats == CAPTIONS
        if self.took_captions and not first:
            taken = self.captions_above + taken
        if self.took_captions and self.start == self.height:
            taken += self.captions_below
        return taken

    def _end_section(self) -> None:
        self.sections, self.section_texts, self.section_lines = [], [], []

    def _is_section(self, index: i64) -> bool:
        """Whether the row has only a label for the rows below it, such as "Cost of revenue:"."""
        row = self.start + index
        if row + 1 >= self.height:
            return False
        if self.pipes is not None and not self._line(index).endswith(EMPTY_LAST_CELL):
            return False
        label = self._lone_text(row)
        if not any(character.isalpha() for character in label):
            return False
        return self.grid.width > 2 or label.endswith(":") or (row, 0) in self.grid.cells

    def _has_units(self, row: i64) -> bool:
        """Whether the row is a note in brackets, or has no label and only short words over numbers, as "kg" or "$"."""
        texts, below = self.reader.texts(row), self.reader.texts(row + 1)
        if self._is_merged_with_others(row):
            return False
        if self._lone_text(row).startswith("("):
            return True
        pairs = [(text, under) for text, under in zip(texts, below) if text]
        return (
            not texts[0]
            and bool(pairs)
            and all(UNIT.fullmatch(text) and (text[0] == "(" or DIGIT.search(under)) for text, under in pairs)
        )

    def _lone_text(self, row: i64) -> str:
        """The first cell's text if it is short, the other cells are empty and none spans rows. Else empty."""
        texts = self.reader.texts(row)
        is_lone = len(texts) > 1 and len(texts[0]) <= LONGEST_REPEAT and not any(texts[1:])
        return texts[0] if is_lone and not self._is_merged_with_others(row) else ""

    def _is_merged_with_others(self, row: i64) -> bool:
        return any(self.grid.cells[place].row_span > 1 for place in self.covering.get(row, []))

    def header_as_blocks(self) -> list[Block]:
        return [block for row in range(self.first_row) for block in self._unwrapped(row, False)]

    def take_as_blocks(self, labelled: bool) -> list[Block]:
        """Remove a row that no chunk can hold, and return its values, each behind the name of its column."""
        blocks = self._unwrapped(self.start, labelled)
        self.take(1)
        self.took_captions = False
        return blocks

    def _unwrapped(self, row: i64, labelled: bool) -> list[Block]:
        locations = self._locations(row, row + 1)
        blocks: list[Block] = []
        for column, text in enumerate(self.reader.texts(row)):
            cell = self.grid.cells.get((row, column))
            content = cell.blocks if cell is not None else None
            if content or text:
                label = self._label(column) if labelled else ""
                blocks += unwrapped(
                    content or [text_block(PARAGRAPH, text)], label and f"{label}:", locations
                )
        return blocks

    def _label(self, column: int) -> str:
        names = [texts[column][:LONGEST_LABEL] for texts in self.header_texts[: min(self.header_rows, 4)]]
        return " ".join([name for name in names if name])

    def _copy(self, count: i64, with_sections: bool) -> Grid:
        copy = Grid([], self.header_rows)
        copy.alignments = self.grid.alignments
        self._copy_rows(copy, 0, self.header_texts)
        if with_sections:
            self._copy_rows(copy, self.sections[0], self.section_texts)
        self._copy_rows(copy, self.start, [self.reader.texts(self.start + index) for index in range(count)])
        return copy

    def _copy_rows(self, copy: Grid, first: int, rows: list[list[str]]) -> None:
        for offset, texts in enumerate(rows):
            row = first + offset
            copy.rows.append(list(texts))
            # A cell that is merged downwards into these rows starts again at their top.
            places = self.covering.get(row, []) if not offset else []
            for top, column in places + [(row, each) for each in self.rich_columns.get(row, [])]:
                cell = self.grid.cells[top, column]
                height = min(top + cell.row_span, first + len(rows)) - row
                text, blocks = self.reader.texts(top)[column] if top < row else texts[column], cell.blocks
                if top < row and len(text) > LONGEST_REPEAT:
                    text, blocks = text[:LONGEST_REPEAT] + "…", None
                copy.cells[len(copy.rows) - 1, column] = Cell(height, cell.col_span, blocks, cell.header)
                copy.rows[-1][column] = text

    def _locations(self, start: i64, end: i64) -> list[Location]:
        grid, whole = self.grid, self.table.locations
        if self.columns and self.reader.number(start):
            cells = f"{self.columns[0]}{self.reader.number(start)}:{self.columns[-1]}{self.reader.number(end - 1)}"
            return [Location(sheet=whole[0].sheet, range=cells, part=whole[0].part)]
        if not grid.row_pages:
            return whole
        locations = []
        for page, on_page in groupby(list(range(start, end)), grid.row_pages.__getitem__):
            there = [grid.cells[row, column] for row in on_page for column in self.rich_columns.get(row, [])]
            boxes = [cell.bbox for cell in there if cell.bbox is not None]
            part = whole[0].part if whole else None
            locations.append(Location(page, reduce(union, boxes) if boxes else None, part=part))
        return locations
