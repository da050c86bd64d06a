"""Words that are struck out: a thin rule runs through them, from the start of one word to the end of another."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.page.frame import Frame
from unpress.layout.page.lines import Line, measure
from unpress.layout.page.segments import part_of
from unpress.layout.page.sorting import first_at_least
from unpress.model.page import RIGHT_TO_LEFT, STRUCK, Run, Shape

# In em.
HIGHEST_STROKE: Final = 0.45  # above the baseline
LOWEST_STROKE: Final = 0.17
STROKE_OVERHANG: Final = 0.6  # a stroke may cover the space at its end
STROKE_SHORTFALL: Final = 0.15

MOST_STROKES: Final = 16  # at one height


def mark_struck_words(lines: list[Line], frame: Frame) -> None:
    strokes = frame.rules.strokes()
    for line in lines:
        top = line.baseline - HIGHEST_STROKE * line.size
        bottom = line.baseline - LOWEST_STROKE * line.size
        if strokes.has_between(top, bottom) and not line.flags & RIGHT_TO_LEFT:
            for rule in strokes.between(top, bottom, MOST_STROKES):
                if _fits_words(rule, line):
                    _strike(line, rule)


def _fits_words(rule: Shape, line: Line) -> bool:
    """The lines of a chart or a table pass through text by chance, and end elsewhere. A fraction's has text below."""
    starts = ends = False
    for run in line.runs:
        drop = (run.baseline - line.baseline) / line.size
        if drop > STROKE_SHORTFALL and run.left < rule.right and run.right > rule.left:
            return False
        if drop < -STROKE_SHORTFALL or run.face.math:
            continue
        for edge in range(0, i64(len(run.edges)), 2):
            starts = starts or -STROKE_SHORTFALL < (run.edges[edge] - rule.left) / line.size < STROKE_OVERHANG
            ends = (
                ends or -STROKE_SHORTFALL < (rule.right - run.edges[edge + 1]) / line.size < STROKE_OVERHANG
            )
    return starts and ends


def _strike(line: Line, rule: Shape) -> None:
    runs: list[Run] = []
    for run in line.runs:
        words = run.text.split(" ")
        count: i64 = len(words)
        start = (first_at_least(run.edges, rule.left - STROKE_SHORTFALL * line.size) + 1) >> 1
        end = first_at_least(run.edges, rule.right + STROKE_SHORTFALL * line.size) >> 1
        if start >= end or 2 * count != len(run.edges):
            runs.append(run)
            continue
        parts = [part_of(run, words, start, end)]
        parts[0].flags |= STRUCK
        if start > 0:
            parts.insert(0, part_of(run, words, 0, start))
        if end < count:
            parts.append(part_of(run, words, end, count))
        if run is line.main:
            line.main = parts[0]
        runs.extend(parts)
    line.runs = runs
    measure(line)
