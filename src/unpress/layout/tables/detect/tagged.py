"""Tables that a tagged PDF declares.

Tags give the rows and cells. A cell with no text leaves no run, so a row that lacks some is placed under the
complete ones by position. A table is left to geometry if its tags disagree with the page, or show less of it.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.candidates import Candidate, Score, Selection
from unpress.layout.page.distances import DOUBLE_PITCH
from unpress.layout.page.lattices import Lattice
from unpress.layout.page.segments import TEXT, Segment, segment_of
from unpress.layout.page.sorting import first_at_least, sort_by
from unpress.layout.tables.grid.header_rows import settle_header
from unpress.layout.tables.grid.pieces import without_leaders
from unpress.layout.tables.table import SPARSEST, FoundCell, FoundTable
from unpress.layout.tables.wording import opens_caption, opens_note
from unpress.model.boxes import holds_middle
from unpress.model.page import ARTIFACT, FIELD, Run, Tag
from unpress.runtime.budget import Budget

MOST_UNTAGGED: Final = 500  # artifacts or values that are looked at
DEEPEST_CONTENT: Final = 12  # tags between a run and its cell
TALLEST_CELL: Final = 30.0  # em; a table with taller cells and few rows only lays out the page

TaggedCell = tuple[Tag, Segment]
TaggedRow = list[TaggedCell]


def tagged_tables(
    runs: list[Run], lattices: list[Lattice], selection: Selection, budget: Budget
) -> tuple[list[FoundTable], list[Run]]:
    """The tables, and the runs that are in none of them."""
    contents: dict[Tag, list[Run]] = {}
    for run in runs:
        tag = None if run.tag is None else _cell_tag(run.tag)
        if tag is not None:
            budget.tick()
            contents.setdefault(tag, []).append(run)
    if not contents:
        return [], runs
    untagged = [run for run in runs if run.flags & (ARTIFACT | FIELD)][:MOST_UNTAGGED]
    tables: list[FoundTable] = []
    taken: set[Run] = set()
    for rows in _gather_tables(contents):
        table = _build(rows, budget) if len(rows) > 1 else None
        if table is None:
            continue
        score = Score()
        score.reject_if(_is_fully_ruled(table, lattices), "its rules show more than its tags")
        score.reject_if(_has_untagged_cells(table, untagged), "some cells lack tags")
        if selection.offer(Candidate("table", table.box, [], score)):
            budget.charge_cells(table.rows * table.columns)
            tables.append(table)
            taken.update([run for row in rows for tag, _ in row for run in contents[tag]])
    return tables, [run for run in runs if run not in taken]


def _cell_tag(tag: Tag | None) -> Tag | None:
    for _ in range(DEEPEST_CONTENT):
        if tag is None or (len(tag.role) == 2 and (tag.role == "TD" or tag.role == "TH")):
            return tag
        tag = tag.parent
    return None


def _gather_tables(contents: dict[Tag, list[Run]]) -> list[list[TaggedRow]]:
    tables: dict[Tag, list[TaggedRow]] = {}
    for tag in sort_by(list(contents), vec[float]([float(tag.order) for tag in contents])):
        row = tag.parent
        table = row.parent if row is not None and row.role == "TR" else None
        if table is not None and table.role != "Table":
            table = table.parent  # past THead, TBody or TFoot
        if table is not None:
            rows = tables.setdefault(table, [])
            if not rows or rows[-1][0][0].parent is not row:
                rows.append([])
            rows[-1].append((tag, segment_of(without_leaders(contents[tag]) or contents[tag])))
    return [_without_title_and_notes(rows) for rows in tables.values()]


def _without_title_and_notes(rows: list[TaggedRow]) -> list[TaggedRow]:
    """Excel tags a whole sheet as one table, and other programs put the caption and notes in rows."""
    start: i64 = 0
    end: i64 = len(rows)
    while start < end and (_is_lone_text(rows[start]) or _is_caption(rows[start])):
        start += 1
    while end > start and len(rows[end - 1]) == 1:
        piece = rows[end - 1][0][1]
        if not (opens_note(piece.text) or (piece.is_long and _is_lone_text(rows[end - 1]))):
            break
        end -= 1
    return rows[start:end]


def _is_lone_text(row: TaggedRow) -> bool:
    return len(row) == 1 and row[0][0].col_span == 1 and row[0][1].kind == TEXT


def _is_caption(row: TaggedRow) -> bool:
    return len(row) == 1 and opens_caption(row[0][1].text)


def _build(rows: list[TaggedRow], budget: Budget) -> FoundTable | None:
    """None if the tags make no grid, or one that the page does not show."""
    pieces = [piece for row in rows for _, piece in row]
    width = max([sum([_span(tag) for tag, _ in row]) if len(row) > 1 else 1 for row in rows])
    if width < 2 or len(rows) * width > SPARSEST * len(pieces):
        return None
    if len(rows) <= 2 and any(piece.bottom - piece.top > TALLEST_CELL * piece.size for piece in pieces):
        return None
    xs = _place_columns(rows, width, pieces)
    ys = [min([piece.top for _, piece in row]) for row in rows] + [max([piece.bottom for piece in pieces])]
    if len(xs) == 0 or ys != sorted(ys):
        return None
    table = FoundTable(xs, vec[float](ys))
    for index in range(len(rows)):
        budget.tick()
        for tag, piece in rows[index]:
            if not table.is_free(index, piece.first, piece.last):
                return None
            cell = FoundCell(index, piece)
            cell.last_row = min(index + max(1, tag.row_span), table.rows) - 1
            cell.header = tag.role == "TH"
            table.put(cell)
    while table.header_rows < len(rows) - 1 and _is_header(rows[table.header_rows]):
        table.header_rows += 1
    settle_header(table, table.header_rows > 0)
    return table


def _is_fully_ruled(table: FoundTable, lattices: list[Lattice]) -> bool:
    """Rules show the empty cells and rows that tags do not, and the same edges on every page."""
    for lattice in lattices:
        if lattice.closed and holds_middle(lattice.box(), table.box):
            return len(lattice.horizontal) > table.rows and len(lattice.vertical) > table.columns
    return False


def _has_untagged_cells(table: FoundTable, untagged: list[Run]) -> bool:
    """A header that a later page repeats is an artifact, and a field's value is drawn by its annotation."""
    left, top, right, bottom = table.box
    headings: i64 = 0
    for run in untagged:
        if run.right > left and run.flags & FIELD and top < run.baseline < bottom:
            return True
        if run.right > left and run.left < right and 0 < top - run.baseline < DOUBLE_PITCH * run.size:
            headings += 1
    return headings >= table.columns


def _span(tag: Tag) -> i64:
    return max(1, min(tag.col_span, SPARSEST))


def _place_columns(rows: list[TaggedRow], width: i64, pieces: list[Segment]) -> vec[float]:
    """Set each piece's columns, and return their edges; none if the cells of a column are not under each other."""
    left = min([piece.left for piece in pieces])
    right = max([piece.right for piece in pieces])
    starts = vec[float]([right] * (width + 1))  # of the text right of each edge
    ends = vec[float]([left] * (width + 1))  # of the text left of it
    unplaced: TaggedRow = []
    busy_until = vec[i64]([0] * width)
    for index in range(len(rows)):
        if not _place_by_order(rows[index], index, busy_until):
            unplaced.extend(rows[index])
            continue
        for _, piece in rows[index]:
            starts[piece.first] = min(starts[piece.first], piece.left)
            ends[piece.last + 1] = max(ends[piece.last + 1], piece.right)
    edges = vec[float]([left] * width + [right])
    for column in range(1, width):
        if len(unplaced) == len(pieces) or ends[column] > starts[column] + pieces[0].size:
            return vec[float]()
        edges[column] = max(edges[column - 1], (ends[column] + starts[column]) / 2)
    for tag, piece in unplaced:
        span = min(_span(tag), width)
        column = first_at_least(edges, piece.centre() if span == 1 else piece.left) - 1
        piece.first = max(0, min(column, width - span))
        piece.last = piece.first + span - 1
    return edges


def _place_by_order(row: TaggedRow, index: i64, busy_until: vec[i64]) -> bool:
    """False if the row's cells do not fill the columns that no cell from above reaches into."""
    width: i64 = len(busy_until)
    if len([until for until in busy_until if until <= index]) != sum(
        [min(_span(tag), width) for tag, _ in row]
    ):
        return False
    column: i64 = 0
    for tag, piece in row:
        while column < width - 1 and busy_until[column] > index:
            column += 1
        piece.first = min(column, width - 1)
        piece.last = min(column + _span(tag), width) - 1
        while column <= piece.last:
            busy_until[column] = index + max(1, tag.row_span)
            column += 1
    return True


def _is_header(row: TaggedRow) -> bool:
    parent = row[0][0].parent
    if parent is not None and parent.parent is not None and parent.parent.role == "THead":
        return True
    return all(tag.role == "TH" for tag, _ in row) and (len(row) > 1 or row[0][1].last > 0)
