"""Which lines are code, displayed formulas or entries of a table of contents, rather than prose."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.code import wrap_sign_length
from unpress.layout.blocks.column_measures import CLOSE_LEADING, DEEP_INDENT, Column
from unpress.layout.blocks.measures import DISPLAY_SIZE
from unpress.layout.blocks.paragraphs import line_marker
from unpress.layout.math.formulas import adopt_parts, is_displayed
from unpress.layout.page.lines import (
    CODE_LINE,
    CONTENTS_LINE,
    FORMULA_LINE,
    PROSE,
    RULE_LINE,
    Line,
    emphasis,
    last_word_gap,
    script,
)
from unpress.layout.page.tags import inner_role
from unpress.layout.text.characters import (
    code_at,
    count_letters,
    first_code,
    is_letter_or_digit,
    last_word,
    last_word_start,
)
from unpress.layout.text.leaders import leader_start, page_reference_start
from unpress.layout.text.markers import BULLET
from unpress.model.characters import is_unspaced
from unpress.model.inlines import BOLD, CODE, SUPERSCRIPT
from unpress.model.page import SPACE_AFTER

# In em.
PAGE_NUMBER_GAP: Final = 0.95
STRETCHED_SPACE: Final = 2.0  # the widest in a justified line
FULL_LINE_SLACK: Final = 1.0
TIGHT_LEADING: Final = 1.35

FEWEST_TYPED_LINES: Final = 3
TYPEWRITTEN_SHARE: Final = 0.9  # of the lines
CODE_SYMBOL_SHARE: Final = 0.012  # of the characters
FEWEST_RULE_SIGNS: Final = 12  # characters
RULE_SIGNS: Final = "._-=·–—─"
CODE_SYMBOLS: Final = "{}[]<>=_/\\#$|*@"


def is_typewritten(lines: list[Line]) -> bool:
    """Whether a page is prose in a monospace font, as scripts and court papers are, and so holds no code."""
    monospace: i64 = 0
    for line in lines:
        if line.style & CODE:
            monospace += 1
    if monospace < FEWEST_TYPED_LINES or float(monospace) < TYPEWRITTEN_SHARE * len(lines):
        return False
    text = "".join([line.text for line in lines])
    symbols = sum([text.count(symbol) for symbol in CODE_SYMBOLS])
    return symbols < CODE_SYMBOL_SHARE * len(text) and 2 * count_letters(text) > len(text)


def assign_roles(column: Column, has_code: bool) -> None:
    previous: Line | None = None
    has_formula = False
    for index in range(i64(len(column.lines))):
        line = column.lines[index]
        if _is_typed_rule(line.text) and not line.style & CODE:
            line.role = RULE_LINE
        elif column.tagged and _has_role(line, "Formula"):
            line.role = FORMULA_LINE
        elif _is_contents_entry(line):
            line.role = CONTENTS_LINE
        elif has_code and _is_code(column, index, previous):
            line.role = CODE_LINE
        elif len(line.runs) > 1 or line.math_share > 0.0:
            if is_displayed(line, column.left) and not _continues_prose(line, previous, column.right):
                line.role = FORMULA_LINE
                has_formula = True
        previous = line
    if has_formula:
        adopt_parts(column.lines, column.left)


def _has_role(line: Line, role: str) -> bool:
    return inner_role(line.runs[0].tag) == role and inner_role(line.main.tag) == role


def _is_typed_rule(text: str) -> bool:
    first = first_code(text)
    if len(text) < FEWEST_RULE_SIGNS or is_letter_or_digit(first) or code_at(text, 2) != first:
        return False
    return text[0] in RULE_SIGNS and not text.strip(text[0] + " ")


def _is_contents_entry(line: Line) -> bool:
    start = page_reference_start(line.text)
    if start < 0 or line.style & CODE:
        return False
    if leader_start(line.text, start) < start:
        return True
    gap = last_word_gap(line) / line.size
    if gap < PAGE_NUMBER_GAP or line.math_share > 0.5:
        return False
    if gap < STRETCHED_SPACE and line.runs[-2].flags & SPACE_AFTER:
        return False
    return (
        len(line.runs[-1].edges) == 2
        and not script(line.runs[-1], line.main)
        and count_letters(line.text) > 2
        and last_word_start(line.text) == start
    )


def _continues_prose(line: Line, previous: Line | None, right: float) -> bool:
    if (
        previous is None
        or previous.role != PROSE
        or line.baseline - previous.baseline > TIGHT_LEADING * line.size
    ):
        return False
    room = right - previous.right
    return line.left < previous.left + DEEP_INDENT * line.size and (
        room < FULL_LINE_SLACK * line.size or (room < line.width() and not previous.is_closed)
    )


def _is_address(text: str) -> bool:
    """Links and e-mail addresses are often set in monospace."""
    last = last_word(text)
    return (" " not in text and "://" in text) or ("@" in last[1:] and last.rpartition(".")[2].isalpha())


def _is_code(column: Column, index: i64, previous: Line | None) -> bool:
    line = column.lines[index]
    if line.drawn_bullet or line.size > DISPLAY_SIZE * column.body_size:
        return False
    if line.style & CODE and script(line.runs[0], line.main) == SUPERSCRIPT and line.runs[0].text.isdecimal():
        return False  # a footnote that holds only an address or a name
    if previous is not None and previous.role == CODE_LINE:
        if line.baseline - previous.baseline < CLOSE_LEADING * line.size and _may_be_code(line):
            return True
    if not line.style & CODE or line.style & BOLD or line_marker(line) == BULLET or _is_address(line.text):
        return False
    is_centered = line.left - column.left > DEEP_INDENT * line.size and column.centers(index)
    return not is_centered and not _continues_prose(line, previous, column.right)


def _may_be_code(line: Line) -> bool:
    """Placeholders and comments in a listing may be set in another font."""
    if line.style & CODE:
        return True
    for run in line.runs:
        is_placeholder = len(run.text) == 1 or run.face.italic or run.face.math
        if not (emphasis(run) & CODE or is_placeholder or is_unspaced(first_code(run.text))):
            return False
    return emphasis(line.runs[0]) & CODE != 0 or wrap_sign_length(line) > 0
