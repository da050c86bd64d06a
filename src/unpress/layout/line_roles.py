"""Which lines are code, displayed formulas or entries of a table of contents, rather than prose."""

from typing import Final

from librt.strings import isalpha
from mypy_extensions import i64

from unpress.layout.characters import (
    PERIOD,
    SPACE,
    code_at,
    count_letters,
    ends_sentence,
    first_code,
    is_unspaced,
    last_word_start,
)
from unpress.layout.lines import CODE_LINE, CONTENTS_LINE, FORMULA_LINE, PROSE, Line, emphasis, last_word_gap
from unpress.layout.markers import BULLET, NO_MARKER, is_equation_number, is_page_number, marker_kind
from unpress.model.inlines import CODE

# In em.
PAGE_NUMBER_GAP: Final = 1.4
DISPLAY_INDENT: Final = 1.9
FULL_LINE_SLACK: Final = 1.0
TIGHT_LEADING: Final = 1.35
FRAGMENT_DISTANCE: Final = 1.3

FEWEST_LEADER_DOTS: Final = 3
DISPLAY_MATH_SHARE: Final = 0.25
MOST_WORDS_IN_FORMULA: Final = 2
TYPEWRITTEN_SHARE: Final = 0.9
CODE_SYMBOL_SHARE: Final = 0.012
CODE_SYMBOLS: Final = "{}[]<>=_/\\#$|*@"


def is_typewritten(lines: list[Line]) -> bool:
    """Whether a page is prose in a monospace font, as scripts and court papers are, and so holds no code."""
    monospace: i64 = 0
    for line in lines:
        if line.style & CODE:
            monospace += 1
    if monospace < 3 or float(monospace) < TYPEWRITTEN_SHARE * len(lines):
        return False
    text = "".join([line.text for line in lines])
    symbols = sum([text.count(symbol) for symbol in CODE_SYMBOLS])
    return symbols < CODE_SYMBOL_SHARE * len(text) and 2 * count_letters(text) > len(text)


def assign_roles(lines: list[Line], left: float, right: float, has_code: bool) -> None:
    """`left` and `right` are the margins of the column."""
    previous: Line | None = None
    for line in lines:
        if _is_contents_entry(line):
            line.role = CONTENTS_LINE
        elif has_code and _is_code(line, previous, right):
            line.role = CODE_LINE
        elif _is_formula(line, previous, left, right):
            line.role = FORMULA_LINE
        previous = line
    for index in range(1, i64(len(lines))):
        _adopt_fragment(lines[index - 1], lines[index])
    for index in range(i64(len(lines)) - 1, 0, -1):
        _adopt_fragment(lines[index], lines[index - 1])


def leader_start(text: str, end: i64) -> i64:
    """Where the dots that lead up to `end` begin; `end` if there are none."""
    start = end
    dots: i64 = 0
    while start > 0:
        code = code_at(text, start - 1)
        if code == PERIOD or code == 0xB7 or code == 0x2024 or code == 0x5F:
            dots += 1
        elif code == 0x2026:
            dots += 3
        elif code != SPACE:
            break
        start -= 1
    return start if dots >= FEWEST_LEADER_DOTS else end


def page_reference_start(text: str) -> i64:
    """Where the page number that ends `text` begins, or -1."""
    end: i64 = len(text)
    start = end
    while start > 0 and end - start < 8:
        code = code_at(text, start - 1)
        if code in (SPACE, PERIOD, 0x2026, 0xB7, 0x5F):
            break
        start -= 1
    return start if start > 0 and is_page_number(text, start) else -1


def _is_contents_entry(line: Line) -> bool:
    start = page_reference_start(line.text)
    if start < 0 or line.style & CODE:
        return False
    if leader_start(line.text, start) < start:
        return True
    if last_word_gap(line) < PAGE_NUMBER_GAP * line.size or line.math_share > 0.5:
        return False
    return (
        len(line.runs[-1].edges) == 2 and count_letters(line.text) > 2 and last_word_start(line.text) == start
    )


def _continues_prose(line: Line, previous: Line | None, right: float) -> bool:
    if (
        previous is None
        or previous.role != PROSE
        or line.baseline - previous.baseline > TIGHT_LEADING * line.size
    ):
        return False
    room = right - previous.right
    return line.left < previous.left + 3.0 * line.size and (
        room < FULL_LINE_SLACK * line.size or (room < line.width() and not ends_sentence(previous.text))
    )


def _is_code(line: Line, previous: Line | None, right: float) -> bool:
    if line.drawn_bullet:
        return False
    if line.style & CODE:
        return marker_kind(line.text) != BULLET and not _continues_prose(line, previous, right)
    if not emphasis(line.runs[0]) & CODE:
        return False
    # Placeholders and comments in a listing may be set in another font.
    for run in line.runs:
        if not (
            emphasis(run) & CODE or run.face.italic or run.face.math or is_unspaced(first_code(run.text))
        ):
            return False
    return (
        previous is not None
        and previous.role == CODE_LINE
        and line.baseline - previous.baseline < 1.5 * line.size
    )


def _plain_words(line: Line) -> i64:
    """Words of four letters or more outside the mathematical fonts, which leaves out "sin" and "max"."""
    words: i64 = 0
    for run in line.runs:
        if run.face.math:
            continue
        letters: i64 = 0
        for index in range(i64(len(run.text))):
            letters = letters + 1 if isalpha(code_at(run.text, index)) else 0
            if letters == 4:
                words += 1
    return words


def _is_formula(line: Line, previous: Line | None, left: float, right: float) -> bool:
    numbered = (
        len(line.runs) > 1 and is_equation_number(line.runs[-1].text) and last_word_gap(line) > line.size
    )
    if not numbered and (line.math_share <= 0.0 or line.left - left < DISPLAY_INDENT * line.size):
        return False
    if numbered:
        return line.math_share > 0.0 or "=" in line.text
    if line.math_share < DISPLAY_MATH_SHARE and "=" not in line.text:
        return False
    if line.drawn_bullet or (marker_kind(line.text) != NO_MARKER and line.words > 1):
        return False
    return _plain_words(line) <= MOST_WORDS_IN_FORMULA and not _continues_prose(line, previous, right)


def _adopt_fragment(formula: Line, line: Line) -> None:
    """A numerator, a limit or a row of a matrix may have no mathematical font of its own."""
    if formula.role != FORMULA_LINE or line.role != PROSE:
        return
    if abs(line.baseline - formula.baseline) < FRAGMENT_DISTANCE * formula.size:
        if line.left > formula.left - 3.0 * line.size and _plain_words(line) == 0:
            line.role = FORMULA_LINE
