"""Puts recognized runs in the order in which a page is typeset, which layout takes as a hint.

An engine may find them row by row, and a number that ends one column would then pass for a label in the next.
"""

from bisect import bisect
from itertools import groupby
from typing import Final

from unpress.model.page import Run

COLUMN_WIDTH: Final = 9.0  # em
FEWEST_COLUMN_LINES: Final = 3
ROW_TOLERANCE: Final = 0.5  # em
DEEPEST_CUT: Final = 12


def in_column_order(runs: list[Run], depth: int = 0) -> list[Run]:
    """The runs share one turn."""
    gutter = _find_gutter(runs) if depth < DEEPEST_CUT else None
    if gutter is None:
        return _in_row_order(runs)
    # What spans the gutter parts the page into sections, and takes the rest of its own row along.
    breaks = sorted((run.top + run.bottom) / 2 for run in runs if run.left < gutter < run.right)

    def part_of(run: Run) -> int:
        return bisect(breaks, run.top) + bisect(breaks, run.bottom) if breaks else run.left >= gutter

    parts = groupby(sorted(runs, key=part_of), key=part_of)
    return [run for _, part in parts for run in in_column_order(list(part), depth + 1)]


def _find_gutter(runs: list[Run]) -> float | None:
    """The place with the most long lines on both sides of it."""
    long = [run for run in runs if run.right - run.left > COLUMN_WIDTH * run.size]
    starts, ends = sorted(run.left for run in long), sorted(run.right for run in long)
    beside = [(min(bisect(ends, start), len(starts) - index), start) for index, start in enumerate(starts)]
    count, start = max(beside, key=lambda pair: pair[0], default=(0, 0.0))
    return (ends[bisect(ends, start) - 1] + start) / 2 if count >= FEWEST_COLUMN_LINES else None


def _in_row_order(runs: list[Run]) -> list[Run]:
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if rows and run.baseline - rows[-1][0].baseline < ROW_TOLERANCE * min(run.size, rows[-1][0].size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [run for row in rows for run in sorted(row, key=lambda run: run.left)]
