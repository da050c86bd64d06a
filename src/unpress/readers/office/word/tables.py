"""A word processor's table as blocks: a grid with merged cells, or its content alone if it only lays out the page."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import FIGURE, HEADING, LIST, PARAGRAPH, Block
from unpress.readers.grid_builder import PlacedCell, TableBuilder
from unpress.readers.office.common.omissions import Omissions

LABEL_LENGTH: Final = 60  # the most characters in a cell that names a column
SENTENCE_LENGTH: Final = 80  # characters, from which a paragraph is prose
PROSE_LENGTH: Final = 150  # characters, from which a cell of several blocks is running text
LONG_PROSE_LENGTH: Final = 400  # the same, for a single paragraph
PAGE_LENGTH: Final = 3000  # characters, from which one cell is a page of its own
PROSE_SHARE: Final = 0.6  # of a layout table's characters


@final
class WordTable:
    """Word saves a merged cell in pieces, each of which says that it joins the one to its left or above it."""

    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.builder = TableBuilder(omissions.context.budget)
        self.row: i64 = -1
        self.header_rows: i64 = 0
        self.above: dict[int, PlacedCell] = {}  # the cells of the row before, by column
        self.placed: dict[int, PlacedCell] = {}
        self.last: PlacedCell | None = None

    def start_row(self, is_header: bool) -> None:
        self.row += 1
        self.above, self.placed, self.last = self.placed, {}, None
        if is_header and self.header_rows == self.row:
            self.header_rows += 1

    def add(self, column: i64, span: i64, blocks: list[Block], joins_left: bool, joins_above: bool) -> None:
        if joins_left and self.last is not None:
            self.last.col_span = column + span - self.last.column
            self.last.blocks += blocks
        elif joins_above and column in self.above:
            cell = self.last = self.placed[column] = self.above[column]
            cell.row_span += 1
            cell.blocks += self.omissions.unless_hidden(blocks, True)
        else:
            self.last = self.placed[column] = self.builder.add(self.row, column, 1, span, blocks)


def table_blocks(builder: TableBuilder, header_rows: i64, has_borders: bool) -> list[Block]:
    """The table, or its cells' blocks if it is only layout. `header_rows` counts those that the file marks."""
    cells = [cell for cell in builder.cells if cell.blocks]
    if cells and (len(builder.cells) == 1 or (not header_rows and _is_layout(cells, builder, has_borders))):
        return [block for cell in cells for block in cell.blocks]
    return builder.finish(max(header_rows, 1))


def _is_layout(cells: list[PlacedCell], builder: TableBuilder, has_borders: bool) -> bool:
    if all(_is_value(cell.blocks) for cell in cells):
        return not has_borders and all(cell.blocks[0].type == FIGURE for cell in cells)
    rows: dict[int, list[PlacedCell]] = {}
    for cell in cells:
        if any(block.type != FIGURE for block in cell.blocks):
            rows.setdefault(cell.row, []).append(cell)
    records = [row for row in rows.values() if len(row) > 1]  # rows that have text side by side
    if not records and (not has_borders or len({cell.column for cell in builder.cells}) == 1):
        return True
    lengths = [_length(cell.blocks) for cell in cells]
    total = sum(lengths)
    if max(lengths) >= max(PAGE_LENGTH, total // 2) and (len(records) <= 2 or not has_borders):
        return True
    if len(records) > 1 and all(_is_label(cell.blocks) for cell in records[0]):
        return False
    if has_borders and len(records) > 1:
        sections = [length for cell, length in zip(cells, lengths) if _is_section(cell.blocks)]
        return len(sections) > 1 and sum(sections) >= PROSE_SHARE * total
    side_headings = len([row for row in records if row[0].blocks[0].type == HEADING])
    if not has_borders and 2 * side_headings > len(records):
        return True  # headings in the margin, as in a curriculum vitae
    prose = 0
    for cell, length in zip(cells, lengths):
        if _is_running_text(cell.blocks, length, has_borders, len(records) == 1):
            prose += length
    return prose > 0 and prose >= PROSE_SHARE * total


def _length(blocks: list[Block]) -> int:
    return sum([len(block.text) for block in blocks if block.type != FIGURE])


def _is_value(blocks: list[Block]) -> bool:
    """Whether a cell holds what any table of data could: one short paragraph or picture."""
    if len(blocks) > 1 or (blocks[0].type != PARAGRAPH and blocks[0].type != FIGURE):
        return False
    length: i64 = 0
    for inline in blocks[0].inlines:
        length += len(inline.text)
    return length < PROSE_LENGTH


def _is_label(blocks: list[Block]) -> bool:
    return _length(blocks) <= LABEL_LENGTH and all(block.type in (PARAGRAPH, HEADING) for block in blocks)


def _is_section(blocks: list[Block]) -> bool:
    """Whether a cell holds a heading with its text."""
    return any(block.type == HEADING for block in blocks) and _has_sentence(blocks)


def _has_sentence(blocks: list[Block]) -> bool:
    return any(block.type in (PARAGRAPH, LIST) and len(block.text) >= SENTENCE_LENGTH for block in blocks)


def _is_running_text(blocks: list[Block], length: int, has_borders: bool, is_only_row: bool) -> bool:
    if not has_borders and any(block.grid is not None and len(block.grid.rows) > 1 for block in blocks):
        return True
    if len(blocks) > 1 or blocks[0].type == LIST:
        has_structure = not has_borders and any(block.type in (HEADING, LIST) for block in blocks)
        return has_structure or (length >= PROSE_LENGTH and _has_sentence(blocks))
    return length >= (PROSE_LENGTH if is_only_row and not has_borders else LONG_PROSE_LENGTH)
