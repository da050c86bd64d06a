"""Whether a grid of text is a table, or a chart, a list, a contents page, code, formulas or columns of text.

The less that rules mark a region out, the more its text must look like a table's.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.sorting import first_at_least
from unpress.layout.tables.phrases import Phrase
from unpress.layout.tables.rules import is_shading
from unpress.layout.tables.sheet import ALIGNED, FRAMED, Region, Sheet
from unpress.layout.tables.table import FoundTable
from unpress.layout.tables.wording import NUMBER, TEXT, is_list_marker
from unpress.model.page import DRAWING, RECOGNIZED

ALIGNMENT: Final = 0.25  # em between edges that line up
LONGEST_CELL: Final = 25  # lines; a frame with few rows and a longer cell lays out a page


@final
class Census:
    """Counts over a table's cells."""

    def __init__(self, table: FoundTable) -> None:
        self.cells: i64 = 0
        self.figures: i64 = 0  # outside the first column
        self.long: i64 = 0
        self.monospace: i64 = 0
        self.math: i64 = 0
        self.full_rows: i64 = 0  # with several cells
        self.tallest: i64 = 0
        self.columns: list[list[Phrase]] = [[] for _ in range(table.columns)]  # each cell's first piece
        for row in range(table.rows):
            cells = table.cells_of(row)
            self.full_rows += 1 if len(cells) > 1 else 0
            for cell in cells:
                piece = cell.pieces[0]
                self.cells += 1
                self.figures += 1 if cell.first > 0 and piece.kind() == NUMBER else 0
                self.long += 1 if piece.is_long() else 0
                self.monospace += 1 if piece.runs[0].face.monospace else 0
                self.math += 1 if piece.kind() != NUMBER and any(run.face.math for run in piece.runs) else 0
                self.tallest = max(self.tallest, len(cell.pieces))
                if cell.first == cell.last and len(cells) > 1:
                    self.columns[cell.first].append(piece)


def objection(table: FoundTable, region: Region, sheet: Sheet) -> str:
    """What the grid is if it is no table, or else the empty string."""
    census = Census(table)
    if table.rows < 2 or census.full_rows == 0:
        return "one row"
    if _is_chart(table, census, region, sheet):
        return "chart"
    if census.tallest > LONGEST_CELL and census.full_rows < 3 and not table.headed:
        return "page layout"
    if region.evidence == FRAMED:
        return "" if census.full_rows > 1 or len(table.cells_of(0)) >= table.columns - 1 else "scattered"
    if census.full_rows < 2:
        return "one row"
    if _is_contents(table, census):
        return "contents"
    inner_rules = len(
        sheet.rulings.level.inside(table.ys[0] + 6, table.box[3] - 6, table.xs[0], table.xs[1] + 1)
    )
    if region.evidence != ALIGNED and inner_rules > 0:
        return "" if _share_aligned(census) >= 0.5 else "scattered"
    return _objection_to_unruled(table, census, sheet)


def _objection_to_unruled(table: FoundTable, census: Census, sheet: Sheet) -> str:
    numeric = 2 * census.figures >= census.cells - len(census.columns[0])
    if _is_list(table, census):
        return "list"
    if 2 * census.monospace > census.cells and not (numeric and _is_typewritten(sheet)):
        return "code"
    if 4 * census.math > census.cells:
        return "formulas"
    if _share_aligned(census) < 0.8 or 5 * census.cells < 2 * table.rows * table.columns:
        return "scattered"
    if census.full_rows < 3 and not (numeric and table.columns > 2 and table.headed):
        return "too small"
    if not numeric and _is_painted_by_column(census):
        return "columns of text"
    if not numeric and (2 * census.long > census.cells or 2 * census.full_rows < table.rows):
        return "prose"
    if table.columns == 2 and not numeric and 4 * census.long > census.cells and not table.headed:
        return "definitions"
    return ""


def _is_chart(table: FoundTable, census: Census, region: Region, sheet: Sheet) -> bool:
    """Curves, slants and bars among the text, where a table has at most icons."""
    left, top, right, bottom = table.box
    size = region.lines[0].size
    marks: i64 = 0
    for shape in sheet.shapes:
        sheet.budget.tick()
        if shape.left < left - size or shape.right > right + size or shape.top < top - size:
            continue
        if shape.bottom > bottom + size:
            continue
        width = shape.right - shape.left
        height = shape.bottom - shape.top
        if shape.kind == DRAWING and min(width, height) > 0.3 * size and max(width, height) > 3 * size:
            marks += 1 if width < 0.97 * (right - left) else 0
        elif is_shading(shape) and max(width, height) > 2 * size and min(width, height) > 0.4 * size:
            marks += 0 if _follows_grid(shape.left, shape.right, shape.top, shape.bottom, table, size) else 1
    density = float(census.cells) / float(table.rows * table.columns)
    if region.evidence == FRAMED:
        return (marks > 0 and density < 0.5) or (2 * marks > census.cells and density < 0.8)
    return marks > 0 and (density < 0.65 or 4 * marks > census.cells)


def _follows_grid(
    left: float, right: float, top: float, bottom: float, table: FoundTable, size: float
) -> bool:
    """Shading fills a row's height, and reaches across the text of its columns or from edge to edge."""
    return (
        _is_near(table.ys, top, size)
        and _is_near(table.ys, bottom, size)
        and (
            right - left > 0.8 * (table.xs[table.columns] - table.xs[0])
            or (_is_near(table.xs, left, 2 * size) and _is_near(table.xs, right, 2 * size))
        )
    )


def _is_near(edges: vec[float], place: float, tolerance: float) -> bool:
    index = first_at_least(edges, place - tolerance)
    return index < len(edges) and edges[index] <= place + tolerance


def _is_contents(table: FoundTable, census: Census) -> bool:
    """Titles, perhaps numbered, each with a page number that is no lower than the one before."""
    pages = census.columns[-1]
    if table.columns > 4 or len(pages) < 2:
        return False
    rising: i64 = 0
    previous = 0
    for piece in pages:
        text = piece.text()
        if len(text) <= 4 and text.isdecimal():
            rising += 1 if int(text) >= previous else 0
            previous = int(text)
        elif not text.strip("ivxl") or text.lower() == "page":
            rising += 1
    titles = [piece for column in census.columns[-3:-1] for piece in column if piece.kind() == TEXT]
    before = [piece for piece in census.columns[-2] if piece.kind() == NUMBER]
    return 10 * rising >= 9 * len(pages) and len(titles) >= 0.8 * len(pages) and 2 * len(before) < len(pages)


def _is_list(table: FoundTable, census: Census) -> bool:
    """Markers or numbers before text, or equation numbers after it."""
    markers: i64 = 0
    for column in census.columns:
        count = len([piece for piece in column if piece.words == 1 and is_list_marker(piece.text())])
        markers += 1 if count > 0.6 * len(column) else 0
    if 2 * markers >= table.columns:
        return True
    counters = [piece for piece in census.columns[0] if piece.kind() == NUMBER and piece.words == 1]
    return (
        table.columns == 2
        and len(counters) > 0.8 * len(census.columns[0])
        and 2 * census.figures < len(counters)
    )


def _is_typewritten(sheet: Sheet) -> bool:
    """Whether monospace is the page's own type, and so no sign of code."""
    return len([phrase for phrase in sheet.phrases if phrase.runs[0].face.monospace]) > 0.95 * len(
        sheet.phrases
    )


def _share_aligned(census: Census) -> float:
    """The share of cells whose left, right or centre lines up with a near cell of their column."""
    aligned: i64 = 0
    total: i64 = 0
    for column in census.columns:
        for index in range(len(column)):
            total += 1
            for other in range(max(index - 3, 0), min(index + 4, len(column))):
                if other != index and _line_up(column[index], column[other]):
                    aligned += 1
                    break
    return float(aligned) / float(max(total, 1))


def _line_up(a: Phrase, b: Phrase) -> bool:
    offset = min(abs(a.left - b.left), abs(a.right - b.right), abs(a.centre() - b.centre()))
    if a.kind() == NUMBER and b.kind() == NUMBER:
        return offset < 3 * ALIGNMENT * a.size
    return offset < (2 if a.runs[0].flags & RECOGNIZED else 1) * ALIGNMENT * a.size


def _is_painted_by_column(census: Census) -> bool:
    """Typesetters draw a table row by row, and an index or a block of authors column by column."""
    for index in range(1, len(census.columns)):
        before = census.columns[index - 1]
        after = census.columns[index]
        if len(before) > 1 and after and before[1].runs[0].order < after[0].runs[0].order:
            if (
                before[len(before) >> 1].runs[0].order < after[0].runs[0].order
                and before[1].top > after[0].top
            ):
                return True
    return False
