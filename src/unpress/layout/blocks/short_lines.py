"""Tells lines that were broken on purpose, as in an address, from a paragraph that wraps in a narrow column.

Geometry alone cannot: the longest of such lines looks full. But wrapped text soon starts a line within a sentence.
"""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.column_measures import (
    FIRST_CASELESS,
    LONG_SHARE,
    Column,
    ends_in_space,
    is_justified,
)
from unpress.layout.blocks.measures import LINE_WORDS, TITLE_WORDS, are_within
from unpress.layout.page.distances import DOUBLE_PITCH, INDENT, LARGER
from unpress.layout.page.lines import Line, first_word_width
from unpress.layout.text.addresses import starts_with_address
from unpress.layout.text.captions import is_caption_start
from unpress.layout.text.characters import (
    code_at,
    first_code,
    is_digit,
    is_full_stop,
    is_lower,
    is_upper,
    last_code,
    last_word_start,
)
from unpress.layout.text.markers import NO_MARKER, marker_kind
from unpress.model.characters import is_unspaced
from unpress.model.page import RIGHT_TO_LEFT

SLASH: Final = 0x2F
LONGEST_FIELD_NAME: Final = 28  # characters
LONGEST_PARTICLE: Final = 3  # letters in a word such as "of" or "und", which ends no line on purpose
LINKING_WORDS: Final = frozenset(
    "& and of the for to with from that into para pour dans avec über oder".split()
)
LONGEST_LINKING_WORD: Final = 4  # letters
LINES_COMPARED: Final = 4  # above and below


def is_short_line(column: Column, start: i64, index: i64) -> bool:
    """Whether the line before `index` ends on purpose. Its paragraph begins at `start`."""
    first, above, line = column.lines[start], column.lines[index - 1], column.lines[index]
    if column.spaces_wraps and _lacks_wrap_space(column, index - 1) and not is_unfinished(above.text):
        if (index - start == 1 or not _lacks_wrap_space(column, index - 2)) and line.text[0] != "(":
            return True
    if index - start == 1 and is_unspaced(last_code(above.text)) and above.words <= TITLE_WORDS:
        is_set_right = min(above.left, line.left) > 0.5 * (column.left + column.right)
        # Such text may wrap anywhere, so it is never ragged.
        return is_set_right or above.width() < line.width() - INDENT * line.size
    if above.words > TITLE_WORDS or not _may_start(line.text) or is_unfinished(above.text):
        return False
    if _has_label(line.text) and _has_label(first.text) and index - start <= 2:
        return True
    if above.words > LINE_WORDS or index - start > 1 or first.drawn_bullet:
        return False
    if column.spaces_wraps and ends_in_space(above) and above.width() > line.width():
        return False
    if marker_kind(first.text) != NO_MARKER or is_caption_start(first.text):
        return False
    is_set_right = above.left > 0.5 * (column.left + column.right)
    if (
        column.is_filled(line.size)
        and above.right + first_word_width(line) + line.size > column.right
        and not is_set_right
    ):
        return False
    return _are_separate_lines(column.lines, index)


def _lacks_wrap_space(column: Column, index: i64) -> bool:
    """A line may also wrap at a dash or within an address, and a justified one loses its space."""
    line = column.lines[index]
    code = last_code(line.text)
    if ends_in_space(line) or line.flags & RIGHT_TO_LEFT or code >= FIRST_CASELESS or code == SLASH:
        return False
    if column.is_filled(line.size) and line.right > column.right - line.size:
        return False
    return len(line.text) - last_word_start(line.text) < LONGEST_FIELD_NAME and not is_justified(
        column.lines, index
    )


def _may_start(text: str) -> bool:
    """Whether it opens with a capital, a number or an address."""
    code = first_code(text)
    return is_upper(code) or is_digit(code) or text.startswith("+") or starts_with_address(text)


def is_unfinished(text: str) -> bool:
    start = last_word_start(text)
    if text.endswith(("-", "–", "—")):
        return True
    if len(text) - start <= LONGEST_LINKING_WORD and text[start:].lower() in LINKING_WORDS:
        return True
    return (
        len(text) - start <= LONGEST_PARTICLE and is_lower(code_at(text, start)) and is_lower(last_code(text))
    )


def _has_label(text: str) -> bool:
    return is_upper(first_code(text)) and text.find(": ", 0, LONGEST_FIELD_NAME) > 0


def _are_separate_lines(lines: list[Line], index: i64) -> bool:
    """Whether the evenly set lines around `index` are all short, and show no sign of being one sentence."""
    start = index - 1
    while start > max(0, index - LINES_COMPARED) and _are_alike(lines[start - 1], lines[start], lines, index):
        start -= 1
    end = index + 1
    while end < min(i64(len(lines)), index + LINES_COMPARED) and _are_alike(
        lines[end - 1], lines[end], lines, index
    ):
        end += 1
    for other in range(start + 1, end):
        if not _may_start(lines[other].text) and is_lower(first_code(lines[other].text)):
            return False
    last = lines[end - 1]
    widest = max([line.width() for line in lines[start:end]])
    for other in range(index, end):
        if lines[other - 1].is_closed or lines[other - 1].width() < LONG_SHARE * widest:
            break
        if is_full_stop(last_code(lines[other].text)):
            return False
    return end - start > 2 or last.words > 1 or not is_upper(first_code(last.text))


def _are_alike(above: Line, line: Line, lines: list[Line], index: i64) -> bool:
    """Whether two lines have the size and the leading of the pair at `index`."""
    model = lines[index]
    pitch = min(model.baseline - lines[index - 1].baseline, DOUBLE_PITCH * model.size)
    if not (are_within(above.size, model.size, LARGER) and are_within(line.size, model.size, LARGER)):
        return False
    return line.baseline - above.baseline < LARGER * pitch
