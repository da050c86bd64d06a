"""Whether a white strip between regions parts columns of text, or only the pieces of rows.

The evidence is the drawing order, whether both sides are prose, and whether one side holds labels or values.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.formulas import plain_words
from unpress.layout.page.candidates import share
from unpress.layout.page.distances import LARGER, NEAR_EDGE, SAME_EDGE
from unpress.layout.page.gutters import split_at_strips
from unpress.layout.page.lines import Line
from unpress.layout.page.regions import Region, has_float, stacked_lines
from unpress.layout.page.segments import PROSE_WORDS
from unpress.layout.page.sorting import SortedIndex, sort_by
from unpress.layout.text.characters import COLON, SHORTEST_WORD, count_letters, last_code
from unpress.layout.text.markers import is_equation_number, is_label, is_page_number
from unpress.model.page import FIELD, RECOGNIZED

FORMULA_ROWS: Final = 4
NARROWEST_COLUMN: Final = 8.0  # em, of prose
MOST: Final = 2 / 3  # the share of a side's lines that says what it is
MOST_ALTERNATIONS: Final = 2  # of drawing, between short columns
BLANK: Final = "______"


def split_columns(regions: list[Region]) -> list[list[Region]]:
    """The columns from left to right; just one if there are none."""
    strips = split_at_strips(regions)
    columns = [strips[0].copy()]
    for index in range(1, i64(len(strips))):
        if _are_columns(strips[index - 1], strips[index]):
            columns.append([])
        columns[-1].extend(strips[index])
    return columns


def _are_columns(left: list[Region], right: list[Region]) -> bool:
    left_lines = stacked_lines(left)
    right_lines = stacked_lines(right)
    if not left_lines or not right_lines:
        return True
    if _is_formula(left_lines) or _is_formula(right_lines):
        return max(len(left_lines), len(right_lines)) > 2 * FORMULA_ROWS
    fewer: i64 = min(len(left_lines), len(right_lines))
    if 2 * _shared_rows(left_lines, right_lines, NEAR_EDGE) <= fewer:
        return True
    if (_is_headed(left_lines) and _is_headed(right_lines)) or _are_parallel(left_lines, right_lines):
        return True
    if _are_labels(left_lines) or _are_values(right_lines):
        return False
    if max(len(left_lines), len(right_lines)) > 2 and not left_lines[0].flags & RECOGNIZED:
        if share(_shared_rows(left_lines, right_lines, SAME_EDGE), fewer) <= MOST:
            return True  # lines of different leadings often come close by chance
    if fewer == 1:
        return has_float(left) or has_float(right)
    if _alternations(left, right) <= max(fewer >> 1, MOST_ALTERNATIONS):
        return True
    return _is_prose(left_lines) and _is_prose(right_lines)


def _are_parallel(left: list[Line], right: list[Line]) -> bool:
    """Whether each side has its own labels and values, or its own blank to sign on, as two signature blocks do."""
    if min(len(left), len(right)) < 2:
        return False
    if _has_blank(left) and _has_blank(right):
        return True
    sides = [[line.text for line in side if ":" in line.text] for side in (left, right)]
    labels = [{text.partition(":")[0] for text in side} for side in sides]
    paired = min([len([text for text in side if ": " in text]) for side in sides])
    return len(labels[0] & labels[1]) > 0 or (paired > 1 and 2 * paired > max(len(left), len(right)))


def _has_blank(lines: list[Line]) -> bool:
    return any("_" in line.text and BLANK in line.text for line in lines)


def _is_formula(lines: list[Line]) -> bool:
    if len(lines) > FORMULA_ROWS:
        return False
    for line in lines:
        if not (is_equation_number(line.text) or (line.math_share > 0.0 and plain_words(line) == 0)):
            return False
    return True


def _is_headed(lines: list[Line]) -> bool:
    """Whether the top line has a size of its own, and is drawn just before the next or both are words."""
    if len(lines) < 2:
        return False
    ordered = sort_by(lines, vec[float]([line.baseline for line in lines]))
    title, text = ordered[0], ordered[1]
    are_words = count_letters(title.text) >= SHORTEST_WORD and count_letters(text.text) >= 2 * SHORTEST_WORD
    is_unit = are_words or text.order == title.order + len(title.runs)
    return is_unit and max(title.size, text.size) > LARGER * min(title.size, text.size)


def _shared_rows(first: list[Line], second: list[Line], tolerance: float) -> i64:
    by_baseline = SortedIndex(first, vec[float]([line.baseline for line in first]))
    shared: i64 = 0
    for line in second:
        reach = tolerance * line.size
        shared += by_baseline.has_between(line.baseline - reach, line.baseline + reach)
    return shared


def _alternations(left: list[Region], right: list[Region]) -> i64:
    """How often drawing goes from one side to the other."""
    stacks = [region for region in left + right if region.block is None]
    boundary = right[0].left
    count: i64 = -1
    side: i64 = 0
    for stack in sort_by(stacks, vec[float]([float(stack.first) for stack in stacks])):
        now: i64 = 1 if stack.left >= boundary else -1
        if now != side:
            count += 1
            side = now
    return count


def _are_labels(lines: list[Line]) -> bool:
    labels: i64 = 0
    for line in lines:
        if last_code(line.text) == COLON or is_label(line.text):
            labels += 1
    return share(labels, len(lines)) >= MOST


def _are_values(lines: list[Line]) -> bool:
    values: i64 = 0
    for line in lines:
        if line.flags & FIELD or (
            line.words <= 2 and (is_page_number(line.text, 0) or not count_letters(line.text))
        ):
            values += 1
    return share(values, len(lines)) >= MOST


def _is_prose(lines: list[Line]) -> bool:
    long: i64 = 0
    for line in lines:
        if line.words >= PROSE_WORDS and line.width() > NARROWEST_COLUMN * line.size:
            long += 1
    return long >= 2 and 2 * long >= len(lines)
