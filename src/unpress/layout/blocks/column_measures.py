"""Measures the lines of a column: their leading, and whether one stops short, is indented or continues a sentence."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.layout.blocks.measures import DISPLAY_SIZE, LINE_WORDS, WRAPPED_WORDS, are_within
from unpress.layout.page.distances import LOOSE_EDGE, NEAR_EDGE, OVERLAPPING_PITCH, SAME_EDGE, TITLE_SIZE
from unpress.layout.page.lines import PROSE, UNSPACED_WORD, Line
from unpress.layout.page.sorting import median
from unpress.layout.text.characters import COMMA, HYPHEN, first_code, is_letter, is_lower, is_upper, last_code
from unpress.layout.text.markers import HIRAGANA, KATAKANA
from unpress.model.boxes import FAR
from unpress.model.characters import is_unspaced
from unpress.model.page import RIGHT_TO_LEFT, SPACE_AFTER

# In em.
USUAL_LEADING: Final = 1.25
CLOSE_LEADING: Final = 1.5  # lines further apart are of one paragraph only if a sentence runs across them
WIDEST_LEADING: Final = 2.9
LEAST_FIRST_INDENT: Final = 0.6
DEEP_INDENT: Final = 4.0  # more than that of a first line
DEEPEST_INDENT: Final = 8.0
CENTERING: Final = 0.8
SHORT_MEASURE: Final = 16.0  # the narrowest usual column of prose

RAGGED_SHARE: Final = 0.12  # of the measure, which a ragged line may leave empty for no reason
LONG_SHARE: Final = 0.6  # of the measure, which a line that has wrapped fills at least
FULL_SHARE: Final = 0.93  # the same in scripts without capitals, where length is the only sign
ASCENT_SHARE: Final = 0.75  # of the leading, which belongs to the lower line
FIRST_CASELESS: Final = 0x590  # Hebrew, and most scripts after it, have no capitals
LINES_NEARBY: Final = 3  # above and below


@final
class Column:
    """Lines that are read straight down, their margins, and what is usual on their page. `leading` is in em."""

    def __init__(
        self, lines: list[Line], body_size: float, leading: float, tagged: bool, spaces_wraps: bool
    ) -> None:
        self.lines = lines
        self.body_size = body_size
        self.leading = leading
        self.tagged = tagged
        self.wrapped_size = 0.0  # the least, once it is asked for
        self.spaces_wraps = spaces_wraps
        self.left = lines[0].left
        self.right = lines[0].right
        for line in lines:
            self.left = min(self.left, line.left)
            self.right = max(self.right, line.right)

    def centers(self, index: i64) -> bool:
        """Whether a line is centred between the margins, or over the prose below it."""
        line = self.lines[index]
        if line.left < self.left + line.size:
            return False
        below = self.lines[min(index + 2, i64(len(self.lines)) - 1)]
        if below.words > LINE_WORDS and line.left > below.left + 2.0 * line.size:
            if abs(below.left + below.right - line.left - line.right) < 0.5 * CENTERING * line.size:
                return True
        return abs(self.left + self.right - line.left - line.right) < CENTERING * line.size

    def is_filled(self, size: float) -> bool:
        """Whether a sentence of this size or less wraps at the right margin, which shows that the margin is real."""
        if self.wrapped_size == 0.0:
            self.wrapped_size = FAR
            for index in range(1, i64(len(self.lines))):
                above = self.lines[index - 1]
                if above.size < self.wrapped_size and above.right > self.right - RAGGED_SHARE * above.width():
                    if is_mid_sentence(above, self.lines[index]):
                        self.wrapped_size = above.size
        return self.wrapped_size < TITLE_SIZE * size

    def has_wrapped(self, line: Line) -> bool:
        """Whether a line ends within a sentence, in the space that this page draws where a line wraps."""
        return self.spaces_wraps and ends_in_space(line) and not line.is_closed

    def extra_space(self, above: Line, line: Line) -> float:
        """The space between two lines, beyond what their type needs."""
        needed = self.leading * (above.size + ASCENT_SHARE * (line.size - above.size))
        return line.baseline - above.baseline - needed


def usual_leading(lines: list[Line], body_size: float) -> float:
    """The median distance, in em, between lines of body text that break within a sentence."""
    leadings = vec[float]()
    for index in range(1, i64(len(lines))):
        above = lines[index - 1]
        line = lines[index]
        leading = (line.baseline - above.baseline) / body_size
        if (
            not OVERLAPPING_PITCH < leading < WIDEST_LEADING
            or above.words < WRAPPED_WORDS
            or line.left > above.right
        ):
            continue
        if are_within(line.size, body_size, DISPLAY_SIZE) and not above.is_closed:
            if leading < CLOSE_LEADING or is_mid_sentence(above, line):
                leadings = append(leadings, leading)
    return median(leadings) if len(leadings) else USUAL_LEADING


def draws_wrap_spaces(lines: list[Line]) -> bool:
    """Whether a page draws the space at which a line wraps, and none where a paragraph ends.

    Several word processors do. A line without that space was then ended by hand.
    """
    spaced: i64 = 0
    unspaced: i64 = 0
    has_bare_end = False
    for index in range(1, i64(len(lines))):
        above, line = lines[index - 1], lines[index]
        if ends_in_space(above):
            spaced += not above.is_closed and line.baseline - above.baseline < CLOSE_LEADING * line.size
        elif above.is_closed or above.words < WRAPPED_WORDS:
            has_bare_end = True
        elif is_letter(last_code(above.text)) and is_mid_sentence(above, line):
            unspaced += not is_justified(lines, index - 1)
    return spaced > unspaced and (has_bare_end or not ends_in_space(lines[-1]))


def ends_in_space(line: Line) -> bool:
    return line.runs[-1].flags & SPACE_AFTER != 0 and not line.flags & RIGHT_TO_LEFT


def is_justified(lines: list[Line], index: i64) -> bool:
    """Whether a line nearby ends exactly where this one does."""
    line = lines[index]
    for other in range(max(0, index - LINES_NEARBY), min(index + 1 + LINES_NEARBY, i64(len(lines)))):
        if other != index and abs(lines[other].right - line.right) < SAME_EDGE * line.size:
            return True
    return False


def are_centered(above: Line, line: Line) -> bool:
    return abs(above.left + above.right - line.left - line.right) < line.size


def is_mid_sentence(above: Line, line: Line) -> bool:
    first = first_code(line.text)
    if is_lower(first):
        is_long = above.width() > min(LONG_SHARE * line.width(), SHORT_MEASURE * line.size)
        return (is_long or last_code(above.text) == HYPHEN) and not above.is_closed
    if first < FIRST_CASELESS or not is_letter(first) or is_upper(first) or above.is_closed:
        return False
    is_full = above.width() > max(FULL_SHARE * line.width(), SHORT_MEASURE * line.size)
    return is_full and above.style == line.style


def stops_short(column: Column, start: i64, index: i64, next_word: float) -> bool:
    """Whether a word of this width would have fitted at the end of the line."""
    lines = column.lines
    line = lines[index]
    right = line.right
    for other in range(max(start, index - LINES_NEARBY), min(index + 1 + LINES_NEARBY, i64(len(lines)))):
        if lines[other].role == PROSE and are_within(lines[other].size, line.size, TITLE_SIZE):
            right = max(right, lines[other].right)
    may_be_whole = line.is_closed or right - line.left < SHORT_MEASURE * line.size
    if (index == start and may_be_whole and not column.has_wrapped(line)) or _stops_alone(column, index):
        right = column.right
    room = right - line.right
    if index + 1 < len(lines):
        below = lines[index + 1]
        if line.left > below.left + line.size and are_centered(line, below):
            room *= 2.0  # centred lines have room at both ends
    slack = LOOSE_EDGE * line.size if line.is_closed else max(line.size, RAGGED_SHARE * (right - line.left))
    return room > next_word + slack


def _stops_alone(column: Column, index: i64) -> bool:
    """Whether a line without spaces ends well before the margin, where no line nearby does."""
    lines = column.lines
    line = lines[index]
    room = column.right - line.right
    if room < 2.0 * RAGGED_SHARE * (column.right - column.left) or not is_unspaced(last_code(line.text)):
        return False
    if HIRAGANA <= last_code(line.text) < KATAKANA:
        return False  # a particle or an ending, within a sentence
    for other in range(max(0, index - LINES_NEARBY), min(index + 1 + LINES_NEARBY, i64(len(lines)))):
        if other != index and abs(lines[other].right - line.right) < UNSPACED_WORD * line.size:
            return False
    return column.is_filled(line.size)


def is_indented(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    shift = line.left - above.left
    if abs(shift) < LEAST_FIRST_INDENT * line.size:
        return False
    if index - start > 1 and min(shift, above.right - line.right) > DEEPEST_INDENT * line.size:
        return abs(column.lines[index - 2].right - above.right) < SAME_EDGE * line.size  # if justified
    if abs(shift + line.right - above.right) < NEAR_EDGE * line.size:
        return False
    if index - start == 1:
        return False  # the first line is either indented or hanging
    if shift > 0.0:
        has_ended = above.is_closed or above.right < line.right - line.size
        return has_ended and shift < DEEPEST_INDENT * line.size
    hanging = column.lines[start].left < above.left - LEAST_FIRST_INDENT * line.size
    last = last_code(above.text)
    return above.is_closed or (hanging and not is_letter(last) and last != HYPHEN and last != COMMA)
