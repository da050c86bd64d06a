"""Scores a candidate: whether it is a table, or code, a list, contents, a chart, a form or columns of text.

The less that rules mark an area out, the more its text must look like a table's.
"""

from typing import Final

from unpress.layout.page.candidates import Score, share
from unpress.layout.page.gutters import has_gutter
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.rules import DOUBLED
from unpress.layout.page.segments import NUMBER, by_baseline
from unpress.layout.tables.areas import ALIGNED, FRAMED, TableArea, TableLine, segments_of
from unpress.layout.tables.features import GridFeatures, TextFeatures, count_chart_marks, has_tick_box
from unpress.layout.tables.table import FoundTable

# The largest shares that a table has, of its segments or cells.
MOST_CODE: Final = 0.5
MOST_MATH: Final = 0.25
MOST_MATH_BETWEEN_RULES: Final = 0.6
MOST_MID_SENTENCE: Final = 0.5
MOST_HYPHENATED: Final = 0.2
MOST_LONG: Final = 0.5  # without a header; half of that in two columns
# The same of its rows.
MOST_ENTRIES: Final = 0.66
MOST_ITEMS: Final = 0.6
MOST_CONTENTS: Final = 0.79
MOST_CROSSED: Final = 0.4
MOST_FORM_LINES: Final = 0.33
MOST_PROSE: Final = 0.49
MOST_JUSTIFIED: Final = 0.6
# The least shares of its cells that line up, and of its places that are filled.
LEAST_ALIGNED_WITH_RULES: Final = 0.5
LEAST_ALIGNED: Final = 0.8
LEAST_EXACTLY_ALIGNED: Final = 0.85
LEAST_DENSITY: Final = 0.4
# Chart marks for each cell, in a grid that is sparse (below a density) or not.
MOST_MARKS: Final = 0.5
MOST_MARKS_IF_SPARSE: Final = 0.083
SPARSE: Final = 0.7
SPARSE_IN_FRAME: Final = 0.5
DENSE_IN_FRAME: Final = 0.8
DENSE: Final = 0.9

MOST_MIXED: Final = 2  # cells, from which a table is doubtful
LINES_PER_WORD: Final = 3  # rows and columns for each word, in a grid of signs that may be a diagram
MANY_CELLS: Final = 40
FEWEST_ROWS: Final = 3  # with several cells, where no rule helps
FEWEST_BOXED_ROWS: Final = 4  # in a frame that lacks sides or column rules
LONGEST_CELL: Final = 25  # lines; an area with few rows and a longer cell lays out a page
INNER_RULE_LENGTH: Final = 0.6  # of the table's width


def score_text(lines: list[TableLine], is_ruled: bool, index: PageIndex) -> Score:
    """For lines that no rule divides, before a grid is built of them."""
    features = TextFeatures(lines)
    score = Score()
    if not index.is_typewritten or 2 * features.numeric < 1.0:
        score.at_most(features.code, MOST_CODE, "code")
    score.at_most(features.math, MOST_MATH_BETWEEN_RULES if is_ruled else MOST_MATH, "formulas")
    score.at_most(features.entries, MOST_ENTRIES, "contents or an index")
    score.at_most(features.items, MOST_ITEMS, "a list")
    score.at_most(features.justified, MOST_JUSTIFIED, "prose")
    return score


def score_place(area: TableArea, index: PageIndex) -> None:
    """Rejects forms, columns of prose and the text around another table, before a grid is built of them."""
    taken = index.search(area.left, area.top, area.right, area.bottom, True)
    area.score.reject_if(
        any(area.left < it.centre() < area.right for it in taken), "it surrounds another table"
    )
    ticked = 0 if area.evidence == FRAMED else len([line for line in area.lines if has_tick_box(line)])
    if ticked > 1:
        area.score.at_most(share(ticked, len(area.lines)), MOST_FORM_LINES, "a form")
    if not area.closed and len(area.lines) >= LONGEST_CELL:
        segments = segments_of(area.lines)
        if 2 * len([segment for segment in segments if segment.is_long]) > len(segments):
            area.score.reject_if(has_gutter(by_baseline(segments), index.budget), "columns of prose")


def score_grid(table: FoundTable | None, area: TableArea, index: PageIndex) -> None:
    score = area.score
    if table is None:
        score.reject_if(True, "no columns")
        return
    features = GridFeatures(table)
    if features.used_columns == 1:
        is_boxed_list = features.cells == table.rows >= FEWEST_BOXED_ROWS and features.tallest <= 2
        score.reject_if(not is_boxed_list or 2 * features.code >= features.cells, "a framed note")
        return
    score.reject_if(table.rows < 2 or features.full_rows < (1 if area.evidence == FRAMED else 2), "one row")
    if features.full_rows < FEWEST_ROWS and not table.headed:
        score.at_most(float(features.tallest), LONGEST_CELL, "a page's layout")
    _score_as_figure(features, area, index)
    if area.evidence != ALIGNED and (features.tallest > 1 or not features.is_numeric()):
        score.reject_if(
            features.is_drawn_by_column() and not _has_inner_rule(table, index), "columns of text"
        )
    score.doubt_from(features.mixed, MOST_MIXED, "cells that hold several values")
    if area.evidence == FRAMED:
        _score_density(features, score)
    elif score.passes():
        _score_unframed(features, area, index)


def _score_as_figure(features: GridFeatures, area: TableArea, index: PageIndex) -> None:
    table = features.table
    in_frame = area.evidence == FRAMED
    is_dense = (
        features.density >= DENSE_IN_FRAME
        if in_frame
        else features.density > DENSE and features.cells > MANY_CELLS
    )
    marks = 0 if is_dense else count_chart_marks(table, area.lines[0].size, index)
    if marks > 1:
        is_sparse = features.density < (SPARSE_IN_FRAME if in_frame else SPARSE)
        area.score.at_most(
            share(marks, features.cells), MOST_MARKS_IF_SPARSE if is_sparse else MOST_MARKS, "a chart"
        )
    if features.density < SPARSE and LINES_PER_WORD * features.words < table.columns + table.rows:
        area.score.at_most(share(features.math + features.symbols, features.cells), MOST_MATH, "a diagram")


def _score_density(features: GridFeatures, score: Score) -> None:
    """A sparse table, such as a blank worksheet, at least has its headings or its labels."""
    table = features.table
    row = max(table.header_rows - 1, 0)
    headings = len([column for column in range(table.columns) if table.at(row, column) is not None])
    columns = features.used_columns
    if headings < max(2, columns - 1):
        score.at_least(features.density if features.full_rows > 1 else 0.0, LEAST_DENSITY, "scattered text")


def _score_unframed(features: GridFeatures, area: TableArea, index: PageIndex) -> None:
    table, score = features.table, area.score
    if features.crossed_rows > 2:
        score.at_most(share(features.crossed_rows, table.rows), MOST_CROSSED, "text across its columns")
    score.at_most(features.contents_share(), MOST_CONTENTS, "contents or an index")
    # Rows of values may have notes between them.
    if table.columns == 2 or features.numbers < features.full_rows - 1:
        score.at_most(share(features.prose_lines, features.full_rows), MOST_PROSE, "prose")
    # One row has too little alignment to show, so the rule under its headings must speak for it.
    is_one_headed_row = table.rows == 2 and table.headed and features.density == 1.0
    if (area.evidence != ALIGNED or is_one_headed_row) and _has_inner_rule(table, index):
        score.at_least(features.aligned_share(False), LEAST_ALIGNED_WITH_RULES, "scattered text")
        _score_density(features, score)
    else:
        _score_unruled(features, score)


def _has_inner_rule(table: FoundTable, index: PageIndex) -> bool:
    left, top, right, bottom = table.box
    rules = index.rules.horizontal().inside(top + DOUBLED, bottom - DOUBLED, left, right)
    return any(rule.end - rule.start > INNER_RULE_LENGTH * (right - left) for rule in rules)


def _score_unruled(features: GridFeatures, score: Score) -> None:
    table, labels = features.table, features.columns[0]
    has_markers = 2 * features.marker_columns() >= table.columns and (table.columns == 2 or not table.headed)
    is_numbered = table.columns == 2 and all(label.kind == NUMBER and label.words == 1 for label in labels)
    score.reject_if(has_markers or (is_numbered and 2 * features.numbers < len(labels)), "a list")
    score.at_most(features.bulleted_share(), MOST_ITEMS, "a list")
    score.at_least(features.aligned_share(False), LEAST_ALIGNED, "scattered text")
    is_numeric = features.is_numeric()
    if not (is_numeric and table.columns > 2 and table.headed):
        score.at_least(float(features.full_rows), FEWEST_ROWS - 0.5, "too few rows")
    if is_numeric:
        return
    score.at_least(features.aligned_share(True), LEAST_EXACTLY_ALIGNED, "prose")
    score.reject_if(2 * features.full_rows < table.rows, "prose")
    score.at_most(share(features.mid_sentence, features.cells), MOST_MID_SENTENCE, "prose")
    score.at_most(share(features.hyphenated, features.cells), MOST_HYPHENATED, "prose")
    repeats_label = table.columns == 2 and len({it.text for it in features.columns[1]}) == 1
    score.reject_if(repeats_label, "labelled lines")
    score.reject_if(features.is_drawn_by_column(), "columns of text")
    if not table.headed:
        most = MOST_LONG if table.columns > 2 else MOST_LONG / 2
        score.at_most(share(features.long, features.cells), most, "definitions")
