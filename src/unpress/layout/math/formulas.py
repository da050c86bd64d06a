"""Which lines of a column are displayed formulas, and which of them make one formula together."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.inlines import styled_text
from unpress.layout.math.baselines import EXACT_TOLERANCE
from unpress.layout.math.displays import NUMBER_GAP, display_tree
from unpress.layout.math.rows import QUAD_GAP
from unpress.layout.page.lines import FORMULA_LINE, PROSE, Line
from unpress.layout.text.characters import (
    COLON,
    COMMA,
    HYPHEN,
    PERIOD,
    SHORTEST_WORD,
    SPACE,
    code_at,
    is_letter,
    word_end,
)
from unpress.layout.text.markers import NO_MARKER, is_equation_number, marker_kind
from unpress.model.blocks import FORMULA, Block
from unpress.model.characters import is_unspaced
from unpress.model.inlines import SUBSCRIPT, SUPERSCRIPT, Inline
from unpress.model.math.latex import to_latex
from unpress.model.math.readable import to_text
from unpress.model.math.symbols import BINARY_OPERATORS, FUNCTIONS, RELATIONS
from unpress.model.page import ASCENT, DESCENT

# In em
DISPLAY_INDENT: Final = 1.9
CENTRED_INDENT: Final = 4.0  # beyond any indented text
LEAST_INDENT: Final = 0.3
TALL_LINE: Final = 1.9
ROW_GAP: Final = 0.62  # between the boxes of two rows of one formula
ALIGNED_ROW_GAP: Final = 1.6  # the same, if something else shows that they belong together

MATH_SHARE: Final = 0.25  # of a line's width
MOSTLY_MATH: Final = 0.6
MOST_PLAIN_WORDS: Final = 2
MOST_RELATIONS: Final = 4  # of a line, that are compared with those of the next


def plain_words(line: Line) -> i64:
    """How many words of three letters or more the line has outside its formulas, up to a few."""
    words: i64 = 0
    for run in line.runs:
        if run.formula is None and words <= MOST_PLAIN_WORDS:
            words += _count_words(run.text)
    return words


def _count_words(text: str) -> i64:
    words: i64 = 0
    start: i64 = 0
    while start < len(text) and words <= MOST_PLAIN_WORDS:
        end = start
        while is_letter(code_at(text, end)) and code_at(text, end) < 0x10000:
            end += 1
        if end - start >= SHORTEST_WORD and is_unspaced(code_at(text, start)):
            words += MOST_PLAIN_WORDS + 1
        elif end - start >= SHORTEST_WORD and code_at(text, end) in (SPACE, 0, COMMA, HYPHEN, PERIOD, COLON):
            words += i64(text[start:end] not in FUNCTIONS)
        start = word_end(text, end) + 1
    return words


def is_displayed(line: Line, left: float) -> bool:
    """Whether a line that continues no sentence is a formula. `left` is the margin of its column."""
    gap = _number_gap(line)
    if gap > NUMBER_GAP and (
        "=" in line.text or (line.math_share > 0.0 and plain_words(line) <= MOST_PLAIN_WORDS)
    ):
        return gap > 1.0 or plain_words(line) <= MOST_PLAIN_WORDS
    if not _has_formula(line) or line.drawn_bullet:
        return False
    if line.runs[0].formula is None and line.words > 1 and marker_kind(line.text) != NO_MARKER:
        return (
            is_equation_number(line.runs[0].text)
            and line.runs[1].left - line.runs[0].right > DISPLAY_INDENT * line.size
        )
    indent = (line.left - left) / line.size
    if indent > DISPLAY_INDENT:
        if plain_words(line) > MOST_PLAIN_WORDS:
            return indent > CENTRED_INDENT and _is_set_wide(line)
        ends_in_word = line.runs[-1].formula is None and plain_words(line) > 0
        return (line.math_share > MATH_SHARE or "=" in line.text) and (
            indent > CENTRED_INDENT or not ends_in_word
        )
    if line.math_share < MOSTLY_MATH or plain_words(line) > 0:
        return False
    return line.bottom - line.top > TALL_LINE * line.size or any(
        character in RELATIONS for character in line.text
    )


def _is_set_wide(line: Line) -> bool:
    """Whether a line with several words has a tall formula, or a quad after its first, as no sentence does."""
    first = line.runs[0]
    if line.bottom - line.top > TALL_LINE * line.size:
        return line.math_share > MATH_SHARE and "=" in line.text
    return first.formula is not None and line.runs[1].left - first.right > QUAD_GAP * line.size


def _has_formula(line: Line) -> bool:
    return line.math_share > 0.0 and any(run.formula is not None for run in line.runs)


def _number_gap(line: Line) -> float:
    """The gap in em before an equation's number that ends the line; or 0."""
    if not line.text.endswith(")") or not is_equation_number(line.text.rpartition(" ")[2]):
        return 0.0
    for index in range(i64(len(line.runs)) - 1, 0, -1):
        if line.runs[index].text.startswith("("):
            return (line.runs[index].left - line.runs[index - 1].right) / line.size
    return 0.0


def adopt_parts(lines: list[Line], left: float) -> None:
    """Mark the rows and numbers of a display that do not look like one by themselves."""
    for index in range(1, i64(len(lines))):
        above, line = lines[index - 1], lines[index]
        if line.role == FORMULA_LINE and above.role == PROSE and ends_within_formula(above):
            line.role = PROSE if line.left < above.left + line.size else FORMULA_LINE
        _adopt(above, line, left)
    for index in range(i64(len(lines)) - 1, 0, -1):
        _adopt(lines[index], lines[index - 1], left)


def _adopt(formula: Line, line: Line, left: float) -> None:
    if formula.role != FORMULA_LINE or line.role != PROSE or plain_words(line) > 0 or line.text.isdigit():
        return
    gap = (max(line.top, formula.top) - min(line.bottom, formula.bottom)) / max(formula.size, line.size)
    is_item = line.words > 1 and line.runs[0].formula is None and marker_kind(line.text) != NO_MARKER
    is_close = gap < ROW_GAP and line.left > left + LEAST_INDENT * line.size and not is_item
    if is_close or (gap < ALIGNED_ROW_GAP and (line.text[0] in RELATIONS or _are_aligned(formula, line))):
        line.role = FORMULA_LINE


def ends_within_formula(line: Line) -> bool:
    """Whether a formula in the text is broken after this line."""
    formula = line.runs[-1].formula
    return formula is not None and formula.is_unfinished


def extra_height(above: Line, line: Line) -> float:
    """The points by which tall formulas may have pushed two lines of a paragraph apart."""
    depth = above.bottom - above.baseline - DESCENT * above.size if _has_formula(above) else 0.0
    height = line.baseline - line.top - ASCENT * line.size if _has_formula(line) else 0.0
    return max(depth, 0.0) + max(height, 0.0)


def continues_display(above: Line, line: Line) -> bool:
    """Whether two lines of displays are rows of one formula. Each numbered row is a formula of its own."""
    gap = (line.top - above.bottom) / max(above.size, line.size)
    if gap < 0.0 and (is_equation_number(above.text) or is_equation_number(line.text)):
        return True
    if gap > ALIGNED_ROW_GAP:
        return False
    if _is_numbered(above):  # a number may stand beside the middle of several rows
        return not _is_numbered(line) and (line.text[0] in RELATIONS or line.text[0] in BINARY_OPERATORS)
    is_chained = (
        line.text[0] in RELATIONS or above.text[-1] in RELATIONS or above.text[-1] in BINARY_OPERATORS
    )
    if gap < ROW_GAP or is_chained or line.text[0] in "+×⋅":
        return True
    is_centred = abs(line.left + line.right - above.left - above.right) < 2.0 * EXACT_TOLERANCE * line.size
    starts_alike = abs(line.left - above.left) < EXACT_TOLERANCE * line.size
    return _are_aligned(above, line) or starts_alike or (not is_centred and line.text[0] == "−")


def _is_numbered(line: Line) -> bool:
    return _number_gap(line) > NUMBER_GAP or (
        len(line.runs) > 1 and line.runs[0].formula is None and is_equation_number(line.runs[0].text)
    )


def _are_aligned(first: Line, second: Line) -> bool:
    places = _relation_places(first)
    return any(
        abs(place - other) < EXACT_TOLERANCE * first.size
        for other in _relation_places(second)
        for place in places
    )


def _relation_places(line: Line) -> list[float]:
    """The lefts of the first few relations."""
    places: list[float] = []
    for run in line.runs:
        for part in [run] if run.formula is None else run.formula.parts:
            for index, word in enumerate(part.words()):
                if word in RELATIONS and len(places) < MOST_RELATIONS:
                    places.append(part.edges[2 * index])
    return places


def formula_block(lines: list[Line]) -> Block:
    """Without a parsed formula, as on a scanned page, it holds the lines' own text."""
    formulas = [run.formula for line in lines for run in line.runs if run.formula is not None]
    node = display_tree([line.runs for line in lines]) if formulas else None
    if node is None:
        for formula in formulas:
            formula.is_misplaced = True
        return Block(FORMULA, styled_text(lines, SUPERSCRIPT | SUBSCRIPT))
    if formulas[0].is_latex:
        return Block(FORMULA, [Inline(to_latex(node))], language="latex")
    return Block(FORMULA, [Inline(to_text(node))])
