"""Makes the pieces of a line agree with the columns: one piece for each cell, and none over a wall."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.tables.columns import SAME_WALL, Columns
from unpress.layout.tables.phrases import Line, Phrase
from unpress.layout.tables.pieces import part_of
from unpress.layout.tables.rules import RuleSet
from unpress.layout.tables.wording import NUMBER

# In em
TAB_STOP: Final = 0.04  # from a column's left edge to a word that was set there
CELL_GAP: Final = 0.8


def fit_line(line: Line, columns: Columns, plumbs: RuleSet) -> Line:
    pieces: list[Phrase] = []
    for piece in line.phrases:
        if piece.last == piece.first:
            _append(pieces, piece)
            continue
        for part in _cut_at_tab_stops(piece, columns) if len(line.phrases) > 1 else [piece]:
            columns.place(part)
            _confine(part, columns, plumbs)
            _append(pieces, part)
    line.phrases = pieces
    return line


def _append(pieces: list[Phrase], piece: Phrase) -> None:
    if pieces and piece.first <= pieces[-1].last:
        before = pieces[-1]
        apart = abs(piece.left - before.right) > CELL_GAP * piece.size
        if apart and before.first < piece.first:
            before.last = piece.first - 1
        elif apart and piece.last > before.last:
            piece.first = before.last + 1
        else:
            for run in piece.runs:
                before.add(run)
            before.last = max(before.last, piece.last)
            return
    pieces.append(piece)


def _cut_at_tab_stops(piece: Phrase, columns: Columns) -> list[Phrase]:
    """A word that starts exactly where a column's text does is that column's, however close the one before."""
    parts: list[Phrase] = []
    column = piece.first + 1
    for run in piece.runs:
        words = run.text.split(" ")
        count: i64 = len(words)
        if 2 * count != len(run.edges):
            return [piece]
        start: i64 = 0
        is_new = not parts
        for index in range(count + 1):
            while (
                index < count and column < piece.last and columns.lefts[column] < run.edges[2 * index] - 1.0
            ):
                column += 1
            if index == count or abs(run.edges[2 * index] - columns.lefts[column]) < TAB_STOP * piece.size:
                if index > start and is_new:
                    parts.append(Phrase(part_of(run, words, start, index)))
                elif index > start:
                    parts[-1].add(part_of(run, words, start, index))
                start = index
                is_new = True
    return parts if len(parts) > 1 else [piece]


def _confine(piece: Phrase, columns: Columns, plumbs: RuleSet) -> None:
    """Text that is too long for its cell runs over the wall: words to the right, and figures to the left."""
    for column in range(piece.first, piece.last):
        channel = columns.channels[column]
        wall = plumbs.crossing(channel.left - SAME_WALL, channel.right + SAME_WALL, piece.middle())
        if (
            channel.ruled
            and wall is not None
            and wall.drawn
            and wall.start < piece.top + 1
            and wall.end > piece.baseline
        ):
            if piece.kind() == NUMBER and piece.centre() > channel.x:
                piece.first = column + 1
            else:
                piece.last = column
                return
