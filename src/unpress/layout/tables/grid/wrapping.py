"""Whether a piece of text goes on from the one above it in its column, by its words and by drawing order."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import NARROW_GAP, WIDE_GAP
from unpress.layout.page.lines import emphasis, first_word_width
from unpress.layout.page.segments import NUMBER, TEXT, Segment
from unpress.layout.page.sorting import sort_by
from unpress.layout.tables.areas import TableLine, segments_of
from unpress.layout.tables.grid.columns import Columns
from unpress.layout.tables.wording import ends_open, starts_small
from unpress.model.inlines import BOLD

# What `continuity` gives
APART: Final = 0
MAY_CONTINUE: Final = 1
CONTINUES: Final = 2

MOST_STACKED_NUMBERS: Final = 0.25  # for each break; with more, the table is drawn column by column


def is_bold(piece: Segment) -> bool:
    return emphasis(piece.runs[0]) & BOLD != 0


def continuity(upper: Segment, lower: Segment, columns: Columns) -> i64:
    """A line wraps only when it is full, so that the next word would not have fitted."""
    if is_bold(upper) != is_bold(lower) and upper.runs[-1].face is not lower.runs[0].face:
        return APART
    above, below = upper.text, lower.text
    if ends_open(above):
        return CONTINUES
    if upper.kind != TEXT or lower.last != upper.last or above[-1] == ":":
        return APART
    room = columns.rights[upper.last] - columns.lefts[upper.first] - upper.width()
    if room > first_word_width(lower) + (WIDE_GAP if starts_small(below) else NARROW_GAP) * lower.size:
        return MAY_CONTINUE if below[0] == "(" or (below[0].islower() and above[0].isupper()) else APART
    if starts_small(below) and (upper.words > 2 or not above[0].islower()):
        return CONTINUES
    return MAY_CONTINUE if upper.words > 1 or starts_small(below) else APART


def rank_pieces(lines: list[TableLine]) -> None:
    """Set each piece's `rank`."""
    pieces = segments_of(lines)
    for rank, piece in enumerate(
        sort_by(pieces, vec[float]([float(piece.runs[0].order) for piece in pieces]))
    ):
        piece.rank = rank


def is_drawn_next(lower: Segment, upper: Segment) -> bool:
    return lower.rank == upper.rank + 1


def is_drawn_by_cell(lines: list[TableLine], columns: i64) -> bool:
    """Whether the lines of a wrapped cell are drawn together, so that other lines belong to other cells."""
    uppers: list[Segment | None] = [None] * columns
    wraps = breaks = stacked_numbers = 0
    latest: i64 = -1
    for line in lines:
        for piece in line.segments:
            upper = uppers[piece.first]
            uppers[piece.first] = piece
            if upper is None:
                continue
            if not is_drawn_next(piece, upper):
                breaks += 1
            elif upper.kind == NUMBER and piece.kind == NUMBER:
                stacked_numbers += 1
            elif latest > piece.rank or piece is not line.head:
                wraps += 1  # drawing line by line would have put something between the two
        for piece in line.segments:
            latest = max(latest, piece.rank)
    return wraps > 0 and breaks >= columns and stacked_numbers <= MOST_STACKED_NUMBERS * breaks
