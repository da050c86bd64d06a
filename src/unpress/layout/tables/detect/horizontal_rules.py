"""Areas between horizontal rules of one length, as in papers and accounts, or between shaded rows."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.candidates import Score
from unpress.layout.page.distances import CELL_GAP, LARGER, LOOSE_EDGE, SAME_EDGE, WIDE_GAP
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.rules import DOUBLED, Rule, by_place
from unpress.layout.page.segments import TEXT, Segment
from unpress.layout.page.sorting import sort_by
from unpress.layout.tables.areas import RULED, TableArea, TableLine, column_gaps, table_lines
from unpress.layout.tables.classify import score_text
from unpress.layout.tables.detect.extent import with_surroundings
from unpress.layout.tables.wording import opens_caption, opens_note
from unpress.model.boxes import FAR
from unpress.model.geometry import Box
from unpress.model.inlines import BOLD

# In points.
SAME_END: Final = 4.0
SHORTEST_TABLE_RULE: Final = 50.0
# In em.
LARGEST_RULED_BLANK: Final = 4.5
LINE_HEIGHT: Final = 1.3
CELL_PADDING: Final = 1.7  # above and below together
OWN_RULE_REACH: Final = 3.0  # above this table's top, for the top rule of a table beside it
# Shares.
WIDE_SHARE: Final = 0.7  # of the rules' length, for a line of prose
SAME_ROW_HEIGHT: Final = 0.25  # of a row's height
WIDE_SEGMENTS: Final = 0.25  # of those between two rules, from which they are prose
OWN_RULE_LENGTH: Final = 1.5  # of a segment's width, for the rule of its own table
LABELLED_OUTSIDE: Final = 0.6  # of the lines

ROWS_PER_WIDE_LINE: Final = 3  # the fewest, between two rules of a table
MOST_STACKS: Final = 100
LONGEST_HEADER: Final = 5  # lines
LONGEST_SECTION_LABEL: Final = 3  # lines

# What lies between two rules
OTHER_TEXT: Final = 0
MOSTLY_SPACE: Final = 1  # a row only if it is as high as the row before
ONE_CELL: Final = 2
CELLS: Final = 3


def find_stacks(index: PageIndex) -> list[list[Rule]]:
    """Groups of rules with the same ends, each from the top. The widest come first, to take in shorter rules."""
    rules = [rule for rule in index.rules.horizontal().rules if rule.end - rule.start >= SHORTEST_TABLE_RULE]
    stacks = [
        by_place(stack) for group in _with_same_end(rules, True) for stack in _with_same_end(group, False)
    ]
    return sort_by(stacks, vec[float]([stack[0].start - stack[0].end for stack in stacks]))[:MOST_STACKS]


def _with_same_end(rules: list[Rule], at_start: bool) -> list[list[Rule]]:
    groups: list[list[Rule]] = []
    previous = -FAR
    for rule in sort_by(rules, vec[float]([rule.start if at_start else rule.end for rule in rules])):
        end = rule.start if at_start else rule.end
        if not groups or end - previous > SAME_END:
            groups.append([])
        groups[-1].append(rule)
        previous = end
    return [group for group in groups if len(group) > 1]


def stacked_areas(stack: list[Rule], index: PageIndex) -> list[TableArea]:
    """An area for each stretch of bands that hold cells. A band is what lies between two rules of the stack."""
    left = min([rule.start for rule in stack])
    right = max([rule.end for rule in stack])
    areas: list[TableArea] = []
    lines: list[TableLine] = []
    kept: i64 = 0  # lines up to the last band of cells
    top = bottom = stack[0].at
    height, line_count = 0.0, 0  # of the band before
    for position in range(1, 0 if index.is_exhausted() else len(stack)):
        upper, lower = stack[position - 1].at, stack[position].at
        if lower - upper < DOUBLED:
            continue
        segments = index.search(left, upper, right, lower)
        wide = len([segment for segment in segments if segment.width() > WIDE_SHARE * (right - left)])
        is_prose = wide > 2 and wide > WIDE_SEGMENTS * len(segments)
        band = [] if is_prose else table_lines(segments)
        content = OTHER_TEXT if is_prose else _band_content(band, (left, upper, right, lower), index)
        if content == MOSTLY_SPACE:
            is_as_high = abs(lower - upper - height) < SAME_ROW_HEIGHT * height
            is_between_tables = not band and line_count > 1
            content = ONE_CELL if is_as_high and not is_between_tables else OTHER_TEXT
        height, line_count = lower - upper, len(band)
        is_header = kept > 0 and len(band) > 0 and all(line.has_only_headings() for line in band)
        if is_header and _are_pairs(lines, band[0], upper):
            lines, kept = [], 0
        # Where headings follow values, the lone line between them was a title.
        if content == OTHER_TEXT or (is_header and kept < len(lines) and lines[kept - 1].has_values()):
            _add_area(areas, lines[:kept], (left, top, right, bottom), index)
            lines, kept = [], 0
        is_heading = content == ONE_CELL and len(band) > 1
        if content == OTHER_TEXT or (is_heading and not lines):
            continue
        top = top if lines else upper
        lines.extend(band)
        is_total = kept > 0 and len(band) > 0 and band[0].left > (left + right) / 2
        if content == CELLS or is_total:
            kept, bottom = len(lines), lower
    _add_area(areas, lines[:kept], (left, top, right, bottom), index)
    return areas


def _are_pairs(lines: list[TableLine], headings: TableLine, rule: float) -> bool:
    """Whether the lines are labels and values that stand apart above a table with more columns."""
    last = lines[-1]
    if len(lines) < 2 or rule - last.bottom < LOOSE_EDGE * last.size:
        return False
    are_pairs = all(line.gaps < headings.gaps and line.head.kind == TEXT for line in lines)
    return are_pairs and abs(last.left - headings.left) <= last.size


def _band_content(lines: list[TableLine], band: Box, index: PageIndex) -> i64:
    if not lines:
        return MOSTLY_SPACE
    left, top, right, bottom = band
    column_rule = index.rules.vertical().crossing(left + DOUBLED, right - DOUBLED, lines[0].middle)
    size = lines[-1].size
    wide: i64 = 0
    divided: i64 = 0
    edge = top
    blank = bottom - lines[-1].bottom
    for line in lines:
        if max(left - line.left, line.right - right) > WIDE_GAP * line.size:
            return OTHER_TEXT
        if line.gaps <= 1 and opens_caption(line.opening()):
            return OTHER_TEXT
        if line.gaps > 0 or line.head.is_packed:
            divided += 1
        elif line.right - line.left > WIDE_SHARE * (right - left):
            wide += 1
        blank, edge = max(blank, line.top - edge), line.bottom
    if blank > LARGEST_RULED_BLANK * size and column_rule is None:
        return OTHER_TEXT
    is_prose = ROWS_PER_WIDE_LINE * wide > divided and len(lines) > 1
    if is_prose or _ends_in_heading(lines, bottom) or _has_paragraph(lines, right - left):
        return OTHER_TEXT
    if len(lines) > 1 and lines[0].gaps == 1 and lines[1].gaps == 0:
        if lines[1].left < lines[0].head.right and lines[1].right > lines[0].segments[1].left:
            return OTHER_TEXT  # a numbered heading, and the text under it
    if divided > 0 or column_rule is not None or (len(lines) > 1 and _has_clear_gap(lines)):
        return CELLS
    if len(lines) > LONGEST_SECTION_LABEL or opens_note(lines[0].opening()):
        return OTHER_TEXT
    return MOSTLY_SPACE if bottom - top > (LINE_HEIGHT * len(lines) + CELL_PADDING) * size else ONE_CELL


def _has_paragraph(lines: list[TableLine], width: float) -> bool:
    """Whether a blank line sets off some prose, as between two tables of one width."""
    for position in range(1, len(lines) - 1):
        line, following = lines[position], lines[position + 1]
        if (
            line.top - lines[position - 1].bottom > line.size > following.top - line.bottom
            and following.gaps == 0
        ):
            if line.gaps == 0 and line.right - line.left > WIDE_SHARE * width:
                return True
    return False


def _ends_in_heading(lines: list[TableLine], bottom: float) -> bool:
    """Whether the lower rule underlines a heading that a blank line sets off from the text above."""
    last = lines[-1]
    if len(lines) < 2 or last.gaps > 0 or last.head.kind != TEXT:
        return False
    if not last.head.style & BOLD and last.size <= LARGER * lines[-2].size:
        return False
    return bottom - last.bottom <= LOOSE_EDGE * last.size and last.top - lines[-2].bottom > last.size


def _has_clear_gap(lines: list[TableLine]) -> bool:
    return any(
        it.crossings == 0 and it.right - it.left > CELL_GAP * lines[0].size for it in column_gaps(lines)
    )


def _add_area(areas: list[TableArea], lines: list[TableLine], box: Box, index: PageIndex) -> None:
    if not lines:
        return
    left, top, right, bottom = box
    inner = index.rules.horizontal().between(top + DOUBLED, bottom - DOUBLED)
    # The edges of shading count only if it fills its rows, as highlighted words do not.
    has_inner_rule = any(rule.drawn or rule.end - rule.start > WIDE_SHARE * (right - left) for rule in inner)
    score = Score() if has_inner_rule else score_text(lines, True, index)
    area = TableArea(lines, RULED, box, score)
    # Accounts rule only their numbers, and the labels stand outside on the same baselines.
    labelled = len([line for line in lines if _has_label_outside(line, area, index)])
    score.reject_if(labelled >= LABELLED_OUTSIDE * len(lines), "part of a wider table")
    if len(lines) <= LONGEST_HEADER and not any(line.has_values() for line in lines):
        below = table_lines(index.search(left, bottom, right, bottom + LARGEST_RULED_BLANK * lines[0].size))
        is_followed = any(it.has_values() and it.gaps >= max(2, lines[-1].gaps) for it in below[:1])
        score.reject_if(is_followed and below[0].top - bottom > below[0].size, "the header of a longer table")
    earlier = [other for other in areas[-1:] if other.score.passes()]
    areas.append(
        with_surroundings(area, earlier[0].bottom if earlier else -FAR, index) if score.passes() else area
    )


def _has_label_outside(line: TableLine, area: TableArea, index: PageIndex) -> bool:
    for segment in index.search(-FAR, line.top, FAR, line.bottom):
        is_outside = segment.right <= area.left or segment.left >= area.right
        if is_outside and abs(segment.baseline - line.baseline) < SAME_EDGE * line.size:
            is_prose = segment.is_long and segment.text[0].islower()
            if not is_prose and not _has_own_rule(segment, area.top, index):
                return True
    return False


def _has_own_rule(segment: Segment, top: float, index: PageIndex) -> bool:
    """Whether the segment is in another table, which stands beside this one."""
    highest = top - OWN_RULE_REACH * segment.size
    rule = index.rules.horizontal().crossing(highest, segment.middle(), segment.centre())
    shortest = max(2 * SHORTEST_TABLE_RULE, OWN_RULE_LENGTH * segment.width())
    return rule is not None and rule.end - rule.start > shortest
