"""The measures of a candidate that `classify` weighs: those of its text, and those of its grid."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.candidates import share
from unpress.layout.page.distances import LOOSE_EDGE, NEAR_EDGE, OVERLAPPING_PITCH, SAME_EDGE, WIDE_GAP
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.rules import SAME_PLACE
from unpress.layout.page.segments import NUMBER, PROSE_WORDS, SYMBOL, TEXT, Segment
from unpress.layout.page.sorting import first_at_least
from unpress.layout.tables.areas import TableLine
from unpress.layout.tables.table import FoundCell, FoundTable
from unpress.layout.tables.wording import is_bullet, is_list_marker, is_year
from unpress.layout.text.characters import COMMA, HYPHEN, code_at, first_code, is_lower, last_code, last_word
from unpress.layout.text.leaders import leader_start, page_reference_start
from unpress.layout.text.markers import is_equation_number, is_page_number
from unpress.model.page import DRAWING, RECOGNIZED, Shape

# In em.
EXACT_ALIGNMENT: Final = 0.06  # closer than the words of justified lines come by chance
DECIMAL_ALIGNMENT: Final = 0.75  # numbers may be aligned on the point
NARROWEST_WORD: Final = 1.6
SHORTEST_CURVE: Final = 3.0  # icons are smaller
SHORTEST_CHART_BAR: Final = 2.0

ALIGNMENT_REACH: Final = 3  # cells above and below
ENTRY_CELLS: Final = 3  # of a contents entry: its number, title and page
OPERATOR_WEIGHT: Final = 3  # in segments with math, for an operator or bracket that stands alone
BARS_PER_CURVE: Final = 4
BACKGROUND_WIDTH: Final = 0.97  # of the table's
MARKER_SHARE: Final = 0.6  # of the cells in a column of list markers
TICK_BOXES: Final = "☐☑☒"


@final
class TextFeatures:
    """Shares of the segments (`code`, `math`) and of the lines with several parts (the rest)."""

    def __init__(self, lines: list[TableLine]) -> None:
        segments = code = math = numbers = rows = items = entries = numeric = justified = 0
        for line in lines:
            for segment in line.segments:
                segments += 1
                code += 1 if segment.runs[0].face.monospace else 0
                if segment.math_share > 0.0 and segment.kind != NUMBER:
                    math += OPERATOR_WEIGHT if segment.kind == SYMBOL else 1
                numbers += 1 if segment.kind == NUMBER and not is_equation_number(segment.text) else 0
            if _leads_to_page(line):
                entries += 1
            elif line.gaps > 0:
                rows += 1
                items += 1 if line.gaps == 1 and is_list_marker(line.head.text) else 0
                numeric += 1 if line.segments[-1].kind == NUMBER else 0
                justified += 1 if _is_justified(line, lines[0]) else 0
        self.code = share(code, segments)
        self.math = share(math - numbers, segments)  # equations have few numbers that stand alone
        self.entries = share(entries - 1, rows + entries)
        self.items = share(items, rows + entries)
        self.numeric = share(numeric, rows)
        self.justified = share(justified, rows)


def _is_justified(line: TableLine, first: TableLine) -> bool:
    """Whether it goes on within a sentence, fills the first line's width, and has one gap between all its words."""
    slack = SAME_EDGE * line.size
    if line.gaps < 2 or not is_lower(first_code(line.head.text)) or abs(line.right - first.right) > slack:
        return False
    edges = [edge for segment in line.segments for run in segment.runs for edge in run.edges]
    gaps = [edges[index] - edges[index - 1] for index in range(2, len(edges), 2)]
    return max(gaps) - min(gaps) < slack


def _leads_to_page(line: TableLine) -> bool:
    """Whether it ends in a leader and a page number, as in contents, or in a comma and one, as in an index."""
    text = line.segments[-1].text
    if len(line.segments) > 1 and line.segments[-1].words == 1:
        text = f"{line.segments[-2].text} {text}"
    start = page_reference_start(text)
    return start > 0 and (leader_start(text, start) < start or code_at(text, start - 2) == COMMA)


@final
class GridFeatures:
    """Counts of the cells that are of some kind, judged by their first piece."""

    def __init__(self, table: FoundTable) -> None:
        self.table = table
        self.cells: i64 = 0
        self.numbers: i64 = 0  # outside the first column
        self.symbols: i64 = 0
        self.math: i64 = 0
        self.code: i64 = 0
        self.words: i64 = 0  # with more than a letter or two
        self.long: i64 = 0
        self.mid_sentence: i64 = 0
        self.hyphenated: i64 = 0  # that end in half a word
        self.mixed = 0  # of the body, with several numbers or with texts beside each other
        self.prose_lines: i64 = 0  # in long cells that are alone across the columns
        self.full_rows: i64 = 0  # with several cells
        self.crossed_rows: i64 = 0  # of the body, with text across columns beside other text
        self.tallest: i64 = 0  # the most lines in a cell
        self.columns: list[list[Segment]] = [[] for _ in range(table.columns)]  # of the full rows
        for row in range(table.rows):
            cells = table.cells_of(row)
            for cell in cells:
                self._count(cell, len(cells) == 1)
            if len(cells) > 1:
                self.full_rows += 1
                if row >= table.header_rows and any(cell.last > cell.first for cell in cells):
                    self.crossed_rows += 1
        self.used_columns = table.columns - table.blank_columns
        self.density = share(self.cells, table.rows * self.used_columns)

    def _count(self, cell: FoundCell, is_alone: bool) -> None:
        piece = cell.pieces[0]
        self.cells += 1
        self.numbers += 1 if cell.first > 0 and piece.kind == NUMBER else 0
        self.symbols += 1 if piece.kind == SYMBOL else 0
        self.math += 1 if piece.kind != NUMBER and piece.math_share > 0.0 else 0
        self.code += 1 if piece.runs[0].face.monospace else 0
        self.long += 1 if piece.is_long else 0
        self.tallest = max(self.tallest, len(cell.pieces))
        if cell.row >= self.table.header_rows and _is_mixed(cell.pieces):
            self.mixed += 1
        if piece.kind == TEXT:
            self.words += 1 if piece.width() > NARROWEST_WORD * piece.size else 0
            self.mid_sentence += 1 if piece.words >= PROSE_WORDS and is_lower(first_code(piece.text)) else 0
            self.hyphenated += 1 if last_code(cell.pieces[-1].text) == HYPHEN else 0
        if cell.last > cell.first:
            self.prose_lines += len(cell.pieces) if is_alone and piece.is_long else 0
        elif not is_alone:
            self.columns[cell.first].append(piece)

    def is_numeric(self) -> bool:
        return 2 * self.numbers >= self.cells - len(self.columns[0])

    def aligned_share(self, exactly: bool) -> float:
        """The share of cells whose left, right or centre lines up with a near cell of their column."""
        aligned = total = 0
        for column in self.columns:
            for index in range(len(column)):
                total += 1
                for other in range(
                    max(index - ALIGNMENT_REACH, 0), min(index + ALIGNMENT_REACH + 1, len(column))
                ):
                    if other != index and _line_up(column[index], column[other], exactly):
                        aligned += 1
                        break
        return share(aligned, total)

    def marker_columns(self) -> i64:
        """How many columns hold list markers, or equation numbers if they are the last."""
        count: i64 = 0
        for column in self.columns:
            markers = [piece for piece in column if is_list_marker(piece.text)]
            if column is self.columns[-1]:
                markers = [piece for piece in markers if piece.kind != SYMBOL and not self.table.headed]
            count += 1 if len(markers) > MARKER_SHARE * len(column) else 0
        return count

    def bulleted_share(self) -> float:
        """The share of the first column's cells that are a bullet or begin with one."""
        return share(
            len([piece for piece in self.columns[0] if is_bullet(piece.text[0])]), len(self.columns[0])
        )

    def is_drawn_by_column(self) -> bool:
        """Typesetters draw a table row by row, and an index or a block of authors column by column."""
        for index in range(1, len(self.columns)):
            before, after = self.columns[index - 1], self.columns[index]
            if len(before) > 1 and after and before[1].top > after[0].top:
                if max(before[1].rank, before[len(before) >> 1].rank) < after[0].rank:
                    return True
        return False

    def contents_share(self) -> float:
        """The share of rows that are a title, perhaps numbered, and a page number no lower than the one before."""
        entries = rows = previous = 0
        for row in range(self.table.rows):
            cells = [cell for cell in self.table.cells_of(row) if cell.pieces[0].kind != SYMBOL]
            rows += 1 if len(cells) > 1 else 0
            if not 2 <= len(cells) <= ENTRY_CELLS or cells[-2].pieces[0].kind != TEXT:
                continue
            text = cells[-1].pieces[-1].text
            page = last_word(text)
            if (is_page_number(page, 0) and not is_year(page)) or page.lower() == "page":
                number = int(page) if page.isdecimal() else previous
                entries += 1 if number >= previous else -1
                previous = number
            elif row == 0 and self.table.headed:
                return 0.0
        return share(entries, rows)


def _is_mixed(pieces: list[Segment]) -> bool:
    for index in range(1, len(pieces)):
        upper, lower = pieces[index - 1], pieces[index]
        if upper.kind == lower.kind == NUMBER and lower.text[0] not in "([":
            return True
        if abs(lower.baseline - upper.baseline) < OVERLAPPING_PITCH * lower.size and upper.kind == lower.kind:
            return True
    return False


def _line_up(first: Segment, second: Segment, exactly: bool) -> bool:
    if first.kind == NUMBER and second.kind == NUMBER:
        return first.lines_up_with(second, DECIMAL_ALIGNMENT)
    tolerance = LOOSE_EDGE if first.flags & RECOGNIZED else EXACT_ALIGNMENT if exactly else NEAR_EDGE
    return first.lines_up_with(second, tolerance)


def has_tick_box(line: TableLine) -> bool:
    """Whether a tick box stands just before its label, rather than in a cell of its own."""
    for index, box in enumerate(line.segments):
        if box.text[0] in TICK_BOXES:
            label = line.segments[index + 1] if box.words == 1 and index + 1 < len(line.segments) else box
            if label.kind == TEXT and label.left - box.right < WIDE_GAP * label.size:
                return True
    return False


def count_chart_marks(table: FoundTable, size: float, index: PageIndex) -> i64:
    """The curves and bars among the table's text, counted in bars. A real table has at most icons and shading."""
    left, top, right, bottom = table.box
    marks: i64 = 0
    for shape in index.marks:
        index.budget.tick()
        width = min(shape.right, right) - max(shape.left, left)
        height = min(shape.bottom, bottom) - max(shape.top, top)
        if min(width, height) < NEAR_EDGE * size or width > BACKGROUND_WIDTH * (right - left):
            continue
        if shape.kind == DRAWING:
            marks += BARS_PER_CURVE if max(width, height) > SHORTEST_CURVE * size else 0
        elif max(width, height) > SHORTEST_CHART_BAR * size and not _shades_cell(shape, table, size):
            marks += 1
    return marks


def _shades_cell(shape: Shape, table: FoundTable, size: float) -> bool:
    """Shading lies behind a cell's text, or fills an empty cell's height. A bar stands beside its label."""
    if _is_near(table.ys, shape.top, SAME_PLACE) and _is_near(table.ys, shape.bottom, SAME_PLACE):
        return True
    row = _slot(table.ys, (shape.top + shape.bottom) / 2)
    cell = table.at(row, _slot(table.xs, (shape.left + shape.right) / 2))
    if cell is None:
        return _is_near(table.ys, shape.top, size) and _is_near(table.ys, shape.bottom, size)
    return shape.left < cell.pieces[0].centre() < shape.right


def _slot(edges: vec[float], place: float) -> i64:
    return max(0, min(first_at_least(edges, place), len(edges) - 1) - 1)


def _is_near(edges: vec[float], place: float, tolerance: float) -> bool:
    return first_at_least(edges, place - tolerance) < first_at_least(edges, place + tolerance)
