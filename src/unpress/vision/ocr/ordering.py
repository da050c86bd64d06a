"""Puts a detector's line boxes in the order in which a page is typeset, which layout takes as a hint.

In the order of rows, a number at the end of one column would pass for the label of a line in the next.
"""

from bisect import bisect
from itertools import groupby
from typing import Final

from unpress.model.geometry import Box

COLUMN_ASPECT: Final = 7.0  # a line of a column is at least this many times as wide as it is high
FEWEST_COLUMN_LINES: Final = 3
DEEPEST_CUT: Final = 12


def in_column_order(boxes: list[Box], depth: int = 0) -> list[Box]:
    gutter = _find_gutter(boxes) if depth < DEEPEST_CUT else None
    if gutter is None:
        return _in_row_order(boxes)
    sides = {box: (_end(box) > gutter) + (_start(box) >= gutter) for box in boxes}  # left, across or right
    breaks = sorted(_middle(box) for box in boxes if sides[box] == 1)
    if not breaks:
        parts = [[box for box in boxes if sides[box] == side] for side in (0, 2)]
    else:
        # What spans the gutter parts the page into sections, and takes the rest of its own row along.
        def section(box: Box) -> int:
            return bisect(breaks, box[1]) + bisect(breaks, box[3])

        parts = [list(part) for _, part in groupby(sorted(boxes, key=section), key=section)]
    return [box for part in parts for box in in_column_order(part, depth + 1)]


def _find_gutter(boxes: list[Box]) -> float | None:
    """The place with the most long lines on both sides of it."""
    long = [box for box in boxes if box[2] - box[0] > COLUMN_ASPECT * (box[3] - box[1])]
    starts, ends = sorted(map(_start, long)), sorted(map(_end, long))
    beside = [(min(bisect(ends, start), len(starts) - index), start) for index, start in enumerate(starts)]
    count, start = max(beside, key=lambda pair: pair[0], default=(0, 0.0))
    return (ends[bisect(ends, start) - 1] + start) / 2 if count >= FEWEST_COLUMN_LINES else None


def _in_row_order(boxes: list[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=_middle):
        if rows and _middle(box) < rows[-1][0][3] and box[1] < _middle(rows[-1][0]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row)]


def _start(box: Box) -> float:
    """A detector's boxes have a margin, which may reach into the gutter."""
    return box[0] + min(box[3] - box[1], box[2] - box[0]) / 4


def _end(box: Box) -> float:
    return box[2] - min(box[3] - box[1], box[2] - box[0]) / 4


def _middle(box: Box) -> float:
    return (box[1] + box[3]) / 2
