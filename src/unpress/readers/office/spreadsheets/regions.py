"""Decides where one table on a sheet ends and the next begins.

Blank rows and columns only propose a cut. It is made when what follows has a header or row labels of its
own, so spacing inside a table leaves it whole. Lone cells above a header are titles, and stand apart.
"""

from bisect import bisect_left, bisect_right
from typing import Final, final

from mypy_extensions import i64

from unpress.model.cell_ranges import Area
from unpress.readers.office.spreadsheets.rows import LISTS_PER_ROW, SheetRow
from unpress.runtime.budget import Budget

FAR_ROWS: Final = 50  # no table has this many blank rows inside it
FAR_COLUMNS: Final = 10
NEAR_ROWS: Final = 2  # blank rows that rows of plain text may have between them
MAX_LABEL_ROWS: Final = 4  # lone cells that may stand between two parts of a table
SAMPLE_ROWS: Final = 8  # that are looked at to judge a table
MAX_ROUNDS: Final = 3  # of cutting at rows and then at columns


def is_all_text(row: SheetRow) -> bool:
    for value in row.values:
        if value is not None:
            return False
    return True


def _is_label(row: SheetRow) -> bool:
    """Whether the row is one cell of text."""
    return len(row.columns) == 1 and is_all_text(row)


def _count_labels(rows: list[SheetRow]) -> int:
    """How many such rows come first."""
    count = 0
    while count < len(rows) and _is_label(rows[count]):
        count += 1
    return count


def heads_columns(row: SheetRow) -> bool:
    """Whether the row holds only text, or text and a rising run of years or dates."""
    values = [value for value in row.values if value is not None]
    years = [value for value in values if isinstance(value, int) and 1900 <= value <= 2100]
    dates = [value for value in values if isinstance(value, str)]
    if len(years) == len(values) > 1:
        return all(abs(years[index] - years[index - 1]) in (1, 5, 10) for index in range(1, len(years)))
    return not values or (len(dates) == len(values) > 2 and dates == sorted(set(dates)))


def value_columns(rows: list[SheetRow]) -> set[int]:
    return {row.columns[index] for row in rows for index, value in enumerate(row.values) if value is not None}


@final
class Splitter:
    def __init__(self, merges: dict[tuple[int, int], Area], tables: list[Area], budget: Budget) -> None:
        self.merges = merges  # by their top left cell
        self.merged_rows = {top for top, _ in merges}
        self.budget = budget
        self.table_tops = {(int(area.top), int(area.left)): area for area in tables}
        self.regions: list[list[SheetRow]] = []

    def split(self, rows: list[SheetRow], round: int = 1) -> None:
        """Add the tables and titles among these rows to `regions`, cutting at rows and at columns in turn."""
        for band in self._bands(rows):
            preamble = self._preamble_length(band)
            if preamble:
                self.split(band[:preamble], MAX_ROUNDS)
            band = self._without_titles(band[preamble:] if preamble else band)
            parts = self._side_by_side(band)
            if len(parts) == 1 or round == MAX_ROUNDS:
                self.regions += parts
            else:
                for part in parts:
                    self.split(part, round + 1)

    def _area(self, row: SheetRow, index: int) -> Area | None:
        return self.merges.get((row.number, row.columns[index])) if self.merges else None

    def _declared(self, row: SheetRow) -> Area | None:
        return self.table_tops.get((row.number, row.columns[0])) if self.table_tops else None

    def _bands(self, rows: list[SheetRow]) -> list[list[SheetRow]]:
        """The rows, cut wherever a blank row is followed by another table."""
        bands: list[list[SheetRow]] = []
        reach: i64 = -1  # the last row that the band's cells, merges or declared table cover
        columns: set[int] = set()
        known = 0  # how many of the band's rows `columns` holds
        for index, row in enumerate(rows):
            self.budget.tick()
            declared = self._declared(row)
            starts = not bands or (declared is not None and row.number > reach)
            if not starts and row.number > reach + 1:
                for earlier in bands[-1][known:]:
                    columns.update(earlier.columns)
                known = len(bands[-1])
                following = rows[index : index + MAX_LABEL_ROWS + SAMPLE_ROWS]
                starts = not self._continues(bands[-1], columns, following, row.number - reach - 1)
            if starts:
                bands.append([])
                columns, known = set(), 0
            bands[-1].append(row)
            reach = max(reach, row.number if declared is None else declared.bottom)
            for position in range(len(row.columns) if self.merges and row.number in self.merged_rows else 0):
                area = self._area(row, position)
                reach = reach if area is None else max(reach, area.bottom)
        return bands

    def _continues(
        self, band: list[SheetRow], columns: set[int], following: list[SheetRow], gap: i64
    ) -> bool:
        """Whether the rows after `gap` blank ones still belong to the table above."""
        if gap >= FAR_ROWS:
            return False
        labels = _count_labels(following)
        if len(columns) == 1:
            is_list = len(band) > 1 or not is_all_text(following[0]) or labels > MAX_LABEL_ROWS
            alike = all(row.columns == band[0].columns for row in following[:2])
            return is_list and alike and gap <= NEAR_ROWS
        if labels > MAX_LABEL_ROWS or labels == len(following):
            return False
        row = following[labels]
        outside = len([column for column in row.columns if column not in columns])
        if outside * 2 >= len(row.columns) or row.number - following[0].number >= FAR_ROWS:
            return False
        if self._declared(row) is not None:
            return False
        wide = [earlier for earlier in band[:SAMPLE_ROWS] if len(earlier.columns) > 1]
        if not heads_columns(row):
            return bool(wide)
        if row.bold or outside or not wide or gap > NEAR_ROWS:
            return False
        above = value_columns(band[-SAMPLE_ROWS:])
        below = value_columns(following[labels + 1 : labels + 3]) if len(wide) > 1 else set()
        if any(column in above or column in below for column in row.columns):
            return False  # a word where the column has numbers
        if len(wide) == 1:
            return len(row.columns) == len(wide[0].columns) and not value_columns(following)
        return not labels and (wide[0].bold or row.columns == wide[0].columns or bool(above))

    def _preamble_length(self, band: list[SheetRow]) -> int:
        """The number of rows such as "Exported: | today" that stand right above a much wider header."""
        for index, row in enumerate(band[:SAMPLE_ROWS]):
            if len(row.columns) > 2:
                is_header = len(row.columns) > 3 and heads_columns(row) and index + 1 < len(band)
                has_pairs = any(len(above.columns) == 2 for above in band[:index])
                stands_out = is_header and (row.bold or not is_all_text(band[index + 1]))
                return index if stands_out and has_pairs else 0
            if row.columns[-1] > band[0].columns[0] + 1 or self._area(row, len(row.columns) - 1) is not None:
                break
        return 0

    def _without_titles(self, band: list[SheetRow]) -> list[SheetRow]:
        count = _count_labels(band)
        if count == len(band):
            return band
        while count and not self._is_title(band[count - 1], band[count]):
            count -= 1
        self.regions += [[row] for row in band[:count]]
        return band[count:] if count else band

    def _is_title(self, row: SheetRow, below: SheetRow) -> bool:
        """Whether a lone cell is a title. One further right heads its column or its group of columns instead."""
        area = self._area(row, 0)
        if area is not None and area.bottom >= below.number:
            return False
        if row.number + 1 < below.number or _is_label(below):
            return True
        if area is not None:
            return row.columns[0] <= below.columns[0]
        if len(below.columns) == 1:
            return row.columns[0] != below.columns[0]
        return heads_columns(below) or (row.columns[0] <= below.columns[0] and below.bold)

    def _side_by_side(self, band: list[SheetRow]) -> list[list[SheetRow]]:
        runs = self._column_runs(band)
        if len(runs) == 1:
            return [band]
        starts = [run[0] for run in runs]
        pieces = self._cut(band, starts)
        cuts = [starts[0]]
        for index in range(1, len(runs)):
            far = runs[index][0] - runs[index - 1][1] > FAR_COLUMNS
            if far or self._stands_apart(pieces[index - 1], pieces[index], runs[index - 1][1] > cuts[-1]):
                cuts.append(starts[index])
        return [band] if len(cuts) == 1 else self._cut(band, cuts)

    def _column_runs(self, band: list[SheetRow]) -> list[list[int]]:
        """The first and last column of each stretch that has no blank column."""
        used: set[int] = set()
        previous: list[int] = []
        for row in band:
            self.budget.tick()
            if row.columns != previous:
                used.update(row.columns)
                previous = row.columns
        ends = {column: column for column in used}
        for row in [row for row in band if row.number in self.merged_rows] if self.merges else []:
            for position, column in enumerate(row.columns):
                area = self._area(row, position)
                if area is not None and area.right - column <= FAR_COLUMNS * 10:
                    ends[column] = max(ends[column], int(area.right))
        runs: list[list[int]] = []
        for column in sorted(ends):
            if runs and column <= runs[-1][1] + 1:
                runs[-1][1] = max(runs[-1][1], ends[column])
            else:
                runs.append([column, ends[column]])
        return runs

    def _stands_apart(self, left: list[SheetRow], right: list[SheetRow], left_is_wide: bool) -> bool:
        """Whether the cells on the two sides of blank columns are separate tables."""
        if any(self._declared(row) is not None for row in left[:SAMPLE_ROWS] + right[:SAMPLE_ROWS]):
            return True
        first_column = min([row.columns[0] for row in right])
        left_values, right_values = value_columns(left[:SAMPLE_ROWS]), value_columns(right[:SAMPLE_ROWS])
        has_labels = first_column not in right_values
        if not left_is_wide or not any(len(row.columns) > 1 for row in right):
            return left_is_wide and has_labels and len(right) == 1 and right[0].number != left[0].number
        same_rows = left[0].number == right[0].number and left[-1].number == right[-1].number
        if has_labels:
            return bool(left_values and right_values) or not same_rows
        return left[0].columns[0] in left_values and not same_rows

    def _cut(self, band: list[SheetRow], starts: list[int]) -> list[list[SheetRow]]:
        pieces: list[list[SheetRow]] = [[] for _ in starts]
        for row in band:
            begin = 0
            while begin < len(row.columns):
                self.budget.tick()
                piece = bisect_right(starts, row.columns[begin]) - 1
                is_last = piece + 1 == len(starts)
                end = len(row.columns) if is_last else bisect_left(row.columns, starts[piece + 1])
                part = row.part(begin, end)
                if part.batch is not None and pieces[piece] and pieces[piece][-1].columns == part.columns:
                    part.columns = pieces[piece][-1].columns
                else:
                    self.budget.hold_nodes(LISTS_PER_ROW + end - begin)
                self.budget.hold_nodes(1)
                pieces[piece].append(part)
                begin = end
        return pieces
