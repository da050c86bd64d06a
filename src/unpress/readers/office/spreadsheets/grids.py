"""Turns a sheet's cells into paragraphs and tables, with their merges, links and ranges."""

from bisect import bisect_left, bisect_right
from typing import Final, TypeVar, final

from mypy_extensions import i64

from unpress.model.blocks import PARAGRAPH, TABLE, Block, Cell, Grid
from unpress.model.cell_ranges import Area
from unpress.model.geometry import Location
from unpress.model.inlines import Inline
from unpress.model.row_batch import RowBatch, Value, pack_rows
from unpress.readers.office.spreadsheets.regions import Splitter, heads_columns, is_all_text, value_columns
from unpress.readers.office.spreadsheets.rows import SheetRow, first_row_from
from unpress.readers.office.spreadsheets.sheet import MAX_REPAINTED, PACKED_FROM, Sheet

SEARCHES_PER_CELL: Final = 3  # for faint text, a merge and a link
MAX_PROSE_ROWS: Final = 3  # a column of more cells than this is a table
SMALLEST_PACKED: Final = 500  # cells in a table
CELLS_PER_BATCH: Final = 4096

T = TypeVar("T")


@final
class SheetLayout:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.budget = sheet.budget
        self.rows = sheet.sorted_rows()
        self.merges: dict[tuple[int, int], Area] = {}
        self.links: dict[tuple[int, int], str] = {}
        self.searched: i64 = 0  # places, for all the areas
        self.blanked: set[SheetRow] = set()
        self._leave_out_faint_text()
        for area in sheet.merges:
            self._merge(area)
        for row in self.blanked:
            row.drop_blanks()
        if self.blanked:
            self.rows = [row for row in self.rows if row.columns]
        for area, target in sheet.links:
            for row, index in self._cells_in(area):
                self.budget.charge_text(len(target))
                self.budget.hold_blocks(1)
                self.links[(row.number, row.columns[index])] = target
        self.rich_rows = {number for number, _ in [*self.merges, *self.links]}

    def blocks(self) -> list[Block]:
        splitter = Splitter(self.merges, self.sheet.tables, self.budget)
        splitter.split(self.rows)
        blocks: list[Block] = []
        for region in splitter.regions:
            is_short = len(region) == 1 or (len(region) <= MAX_PROSE_ROWS and len(splitter.regions) > 1)
            if is_short and all(_is_prose(row, len(region) == 1 < len(splitter.regions)) for row in region):
                blocks += [self._paragraph(row, index) for row in region for index in range(len(row.texts))]
            else:
                blocks.append(self._table(region))
        return blocks

    def _leave_out_faint_text(self) -> None:
        """Blank the cells that cannot be read, unless a rule or a declared table's style may recolour them."""
        sheet = self.sheet
        repainted = sheet.repainted + sheet.tables
        if len(repainted) > MAX_REPAINTED:
            return
        for (number, column), readable in sheet.faint.items():
            self.budget.tick()
            if not any(area.holds(number, column) for area in repainted):
                for row, index in self._cells_in(Area(number, column, number, column)):
                    row.unpack(self.budget)
                    sheet.omissions.hidden_characters += max(len(row.texts[index]) - len(readable), 1)
                    row.texts[index], row.values[index] = readable, None
                    self.blanked.add(row)

    def _cells_in(self, area: Area) -> list[tuple[SheetRow, int]]:
        cells: list[tuple[SheetRow, int]] = []
        start, end = first_row_from(self.rows, area.top), first_row_from(self.rows, area.bottom + 1)
        for position in range(start, end):
            self.budget.tick()
            row = self.rows[position]
            for index in range(bisect_left(row.columns, area.left), bisect_right(row.columns, area.right)):
                cells.append((row, index))
        # Areas that lie side by side hold no more than a grid. Only those that overlap come to more.
        self.searched += max(len(cells), end - start)
        self.budget.expect_packed_cells(max(self.searched // SEARCHES_PER_CELL - self.budget.cells, 0))
        return cells

    def _merge(self, area: Area) -> None:
        """Record a merged area, and blank every cell in it but the first."""
        cells = self._cells_in(area)
        if not cells:
            return
        first, position = cells[0]
        is_corner = first.number == area.top and first.columns[position] == area.left
        shown = first.texts[position] if is_corner else ""
        covered = cells[1:] if shown else cells
        if covered and self.sheet.omissions.keep_hidden:
            return
        if shown:
            self.merges[(area.top, area.left)] = area
        for row, index in covered:
            row.unpack(self.budget)
            if row.texts[index] != shown:
                self.sheet.omissions.hide(row.texts[index])
            row.texts[index] = ""
            self.blanked.add(row)

    def _location(self, area: Area) -> list[Location]:
        """The location of a new block, which is charged here."""
        self.budget.hold_blocks(1)
        self.budget.hold_nodes(2)  # the location and its range
        return [Location(sheet=self.sheet.name, range=area.reference())]

    def _paragraph(self, row: SheetRow, index: int) -> Block:
        key = (int(row.number), row.columns[index])
        area = self.merges.get(key) or Area(row.number, key[1], row.number, key[1])
        inline = Inline(row.texts[index], 0, self.links.get(key, ""))
        return Block(PARAGRAPH, [inline], locations=self._location(area))

    def _table(self, region: list[SheetRow]) -> Block:
        left: i64 = min([row.columns[0] for row in region])
        right: i64 = max([row.columns[-1] for row in region])
        width = right - left + 1
        self.budget.charge_packed_cells(len(region) * width - sum([len(row.columns) for row in region]))
        is_packed = self.budget.cells >= PACKED_FROM and len(region) * width >= SMALLEST_PACKED
        grid = Grid()
        if self.merges or self.links:
            self._add_extras(grid, region, left, width)
        grid.header_rows = _header_rows(grid, region, left)
        if is_packed:
            grid.batches = self._batches(region, left, width)
        else:
            self.budget.hold_nodes(len(region) * width)
            grid.rows = [_spread(row.texts, row, left, width, "") for row in region]
            grid.values = [_spread(row.values, row, left, width, None) for row in region]
            grid.row_numbers = [row.number + 1 for row in region]
        area = Area(region[0].number, left, region[-1].number, right)
        return Block(TABLE, grid=grid, locations=self._location(area))

    def _batches(self, region: list[SheetRow], left: i64, width: i64) -> list[RowBatch]:
        """Each row lets go of its cells as they are copied, so the sheet is never held twice."""
        batches: list[RowBatch] = []
        step = max(CELLS_PER_BATCH // width, 1)
        for start in range(0, len(region), step):
            self.budget.check()
            texts: list[list[str]] = []
            values: list[list[Value]] = []
            numbers: list[int] = []
            is_held = False
            for row in region[start : start + step]:
                texts.append(_spread(row.texts, row, left, width, ""))
                values.append(_spread(row.values, row, left, width, None))
                numbers.append(row.number + 1)
                is_held = row.batch is not None
                row.release()
            batches.append(pack_rows(texts, values, numbers))
            self.budget.hold_bytes(0 if is_held else batches[-1].size())
        return batches

    def _add_extras(self, grid: Grid, region: list[SheetRow], left: i64, width: i64) -> None:
        free_from = [0] * width  # for each column, the first row that no span covers
        for index, row in enumerate(region):
            for position, column in enumerate(row.columns if row.number in self.rich_rows else []):
                self.budget.tick()
                key = (int(row.number), column)
                area, link = self.merges.get(key), self.links.get(key)
                if area is None and link is None:
                    continue
                cell = Cell()
                if link is not None:
                    cell.blocks = [Block(PARAGRAPH, [Inline(row.texts[position], 0, link)])]
                start = column - left
                if area is not None:
                    end = min(area.right - left + 1, width)
                    if max(free_from[start:end]) <= index:
                        cell.row_span = first_row_from(region, area.bottom + 1) - index
                        cell.col_span = end - start
                        free_from[start:end] = [int(index + cell.row_span)] * (end - start)
                if link is not None or cell.row_span > 1 or cell.col_span > 1:
                    grid.cells[(index, start)] = cell


def _spread(cells: list[T], row: SheetRow, left: i64, width: i64, blank: T) -> list[T]:
    """A row's texts or values, each in its own column of the table."""
    if len(cells) == width:
        return cells
    spread = [blank] * width
    for index, column in enumerate(row.columns):
        spread[column - left] = cells[index]
    return spread


def _is_prose(row: SheetRow, stands_alone: bool) -> bool:
    """Whether the row is one text, or, if it stands alone, texts with gaps between them, such as two titles."""
    columns = row.columns
    if (len(columns) > 1 and not stands_alone) or not is_all_text(row):
        return False
    return all(columns[index - 1] + 1 < columns[index] for index in range(1, len(columns)))


def _is_like(first: SheetRow, second: SheetRow) -> bool:
    """Whether a first row with numbers in it is data like the second, and so no header."""
    if first.columns[0] > second.columns[0] or (first.bold and not second.bold):
        return False
    numeric = value_columns([second])
    return all(first.values[at] is not None for at, column in enumerate(first.columns) if column in numeric)


def _header_rows(grid: Grid, region: list[SheetRow], left: i64) -> i64:
    first = region[0]
    if not heads_columns(first) and (len(region) == 1 or _is_like(first, region[1])):
        return 0
    count: i64 = 1
    for column in first.columns if grid.cells and len(region) > 2 and heads_columns(region[1]) else []:
        cell = grid.cells.get((0, column - left))
        if cell is not None:
            columns = region[1].columns
            below = bisect_left(columns, column + cell.col_span) - bisect_left(columns, column)
            count = max(count, max(cell.row_span, 2 if below > 1 else 1))
    return count if count < len(region) else 1
