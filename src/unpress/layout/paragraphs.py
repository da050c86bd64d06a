"""Where one paragraph ends and the next begins, in lines that are read straight down.

The evidence is the space between lines, a change of type, a list marker, a line that stops short, an indent, and tags.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.layout.captions import is_caption_start
from unpress.layout.characters import (
    HYPHEN,
    code_at,
    ends_sentence,
    final_mark,
    first_code,
    is_full_stop,
    is_letter,
    is_lower,
    is_upper,
    last_code,
)
from unpress.layout.lines import (
    CODE_LINE,
    CONTENTS_LINE,
    FORMULA_LINE,
    PROSE,
    Line,
    emphasis,
    first_word_width,
    script,
    second_word_offset,
)
from unpress.layout.markers import (
    BULLET,
    DASH,
    ENUMERATOR,
    NO_MARKER,
    is_equation_number,
    is_label,
    marker_kind,
    section_depth,
    section_number_end,
)
from unpress.layout.section_names import division_label_end
from unpress.layout.sorting import median
from unpress.layout.tags import block_element, is_one_heading
from unpress.model.inlines import BOLD, ITALIC, SUPERSCRIPT
from unpress.model.page import RECOGNIZED

# In em.
USUAL_LEADING: Final = 1.25
WIDEST_LEADING: Final = 2.9
PARAGRAPH_SPACE: Final = 0.22  # beyond the usual leading
CERTAIN_SPACE: Final = 0.6  # beyond the usual leading, even within a sentence
CODE_SPACE: Final = 2.9  # from baseline to baseline, so one empty line stays in a listing
FORMULA_SPACE: Final = 2.6
INDENT: Final = 0.6
CENTERING: Final = 0.8
SHORT_MEASURE: Final = 16.0

SIZE_CHANGE: Final = 0.06
OCR_SIZE_CHANGE: Final = 0.28
DISPLAY_SIZE: Final = 1.15  # times the body size
FIRST_CASELESS: Final = 0x590  # Hebrew, and most scripts after it, have no capitals
WRAPPED_WORDS: Final = 4


@final
class Column:
    """The margins of some lines, and what is usual on their page. `leading` is in em."""

    def __init__(self, lines: list[Line], body_size: float, leading: float, tagged: bool) -> None:
        self.lines = lines
        self.body_size = body_size
        self.leading = leading
        self.tagged = tagged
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
        if below.words > 2 * WRAPPED_WORDS and line.left > below.left + 2.0 * line.size:
            if abs(below.left + below.right - line.left - line.right) < 0.5 * CENTERING * line.size:
                return True
        return abs(self.left + self.right - line.left - line.right) < CENTERING * line.size

    def extra_space(self, above: Line, line: Line) -> float:
        """The space between two lines, beyond what their type needs."""
        return line.baseline - above.baseline - self.leading * (0.25 * above.size + 0.75 * line.size)


def usual_leading(lines: list[Line], body_size: float) -> float:
    """The median distance, in em, between lines of body text that break within a sentence."""
    leadings = vec[float]()
    for index in range(1, i64(len(lines))):
        above = lines[index - 1]
        line = lines[index]
        if (
            above.words >= WRAPPED_WORDS
            and abs(line.size - body_size) < 0.15 * body_size
            and line.left < above.right
        ):
            leading = (line.baseline - above.baseline) / body_size
            if 0.8 < leading < WIDEST_LEADING and (leading < 1.5 or _is_mid_sentence(above, line)):
                if not ends_sentence(above.text):
                    leadings = append(leadings, leading)
    return median(leadings) if len(leadings) else USUAL_LEADING


def line_marker(line: Line) -> i64:
    if len(line.runs) > 1 and line.runs[0].text == "o" and line.runs[0].face is not line.runs[1].face:
        return BULLET if line.words > 1 and not line.runs[0].face.italic else NO_MARKER  # Word's second level
    return marker_kind(line.text) if line.words > 1 or len(line.text) > 2 else NO_MARKER


def paragraph_end(column: Column, start: i64) -> i64:
    """Past the last line of the paragraph that begins at `start`."""
    end = start + 1
    while end < len(column.lines) and not _breaks(column, start, end):
        end += 1
    return end


def _breaks(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    drop = line.baseline - above.baseline
    if above.role != PROSE or line.role != PROSE:
        return _breaks_role(column, start, index)
    if line.drawn_bullet or drop < 0.0:
        return True
    if line.left > above.right + line.size or line.right < above.left - line.size:
        return True
    if above.words == 1 and is_equation_number(above.text) and above.left > line.left + line.size:
        return True
    if column.tagged and is_one_heading(above.runs[-1].tag, line.runs[0].tag):
        return False
    mid_sentence = _is_mid_sentence(above, line)
    if _changes_size(above, line) and not _is_one_title(column, above, line):
        if not (mid_sentence and line.flags & RECOGNIZED):
            return True
    if _is_spaced_apart(column, start, index, mid_sentence):
        return True
    if column.tagged and block_element(above.runs[-1].tag) is not block_element(line.runs[0].tag):
        return True
    if _starts_item(column, start, index):
        return True
    if mid_sentence:
        return False
    if _changes_style(column, start, index):
        return True
    if _is_display(column, start, index):
        return False
    if column.tagged and above.width() > 0.75 * line.width() and above.words >= 2 * WRAPPED_WORDS:
        return False  # one element, and no line break within it
    return stops_short(column, start, index - 1, first_word_width(line)) or _is_indented(column, start, index)


def _breaks_role(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    drop = (line.baseline - above.baseline) / max(above.size, line.size)
    if above.role == PROSE and line.role == CONTENTS_LINE:  # an entry may wrap before its page number
        if (
            index - start > 2
            or _changes_size(above, line)
            or column.extra_space(above, line) > 0.2 * line.size
        ):
            return True
        if section_depth(line.text) or division_label_end(line.text):
            return True
        hangs = (
            section_depth(column.lines[start].text) > 0 and line.left > column.lines[start].left + line.size
        )
        return not hangs and column.right - above.right > 0.35 * (column.right - column.left)
    if above.role != line.role:
        return True
    if line.role == CODE_LINE:
        return drop > CODE_SPACE
    if line.role != FORMULA_LINE or drop > FORMULA_SPACE:
        return True
    return drop > USUAL_LEADING and is_equation_number(above.runs[-1].text)


def _changes_size(above: Line, line: Line) -> bool:
    tolerance = OCR_SIZE_CHANGE if line.flags & RECOGNIZED else SIZE_CHANGE
    larger = max(above.size, line.size)
    if abs(above.size - line.size) <= tolerance * larger:
        return False
    # Code or small capitals may fill most of a line.
    return (
        not (_has_size(above, line.size) or _has_size(line, above.size))
        or min(above.size, line.size) < 0.75 * larger
    )


def _is_one_title(column: Column, above: Line, line: Line) -> bool:
    """The lines of a large title may be fitted to one width, each in its own size."""
    smaller = min(above.size, line.size)
    if smaller < 2.0 * column.body_size or max(above.size, line.size) > 1.4 * smaller:
        return False
    return (
        above.style == line.style
        and above.main.color == line.main.color
        and line.top - above.bottom < 0.3 * smaller
    )


def _has_size(line: Line, size: float) -> bool:
    for run in line.runs:
        if abs(run.size - size) < 0.02 * size and abs(run.baseline - line.baseline) < 0.1 * size:
            return True
    return False


def _is_mid_sentence(above: Line, line: Line) -> bool:
    first = first_code(line.text)
    if is_lower(first):
        is_long = above.width() > min(0.6 * line.width(), SHORT_MEASURE * line.size)
        return (is_long or last_code(above.text) == HYPHEN) and not ends_sentence(above.text)
    if first < FIRST_CASELESS or not is_letter(first) or is_upper(first) or ends_sentence(above.text):
        return False
    return above.width() > max(0.93 * line.width(), SHORT_MEASURE * line.size) and above.style == line.style


def _is_spaced_apart(column: Column, start: i64, index: i64, mid_sentence: bool) -> bool:
    lines = column.lines
    above = lines[index - 1]
    line = lines[index]
    size = max(above.size, line.size)
    drop = line.baseline - above.baseline
    tall = above.math_share > 0.0 or line.math_share > 0.0 or line.flags & RECOGNIZED != 0
    allowance = (CERTAIN_SPACE if mid_sentence else 2.0 * PARAGRAPH_SPACE if tall else PARAGRAPH_SPACE) * size
    if index - start >= 2:
        return drop > (above.baseline - lines[start].baseline) / float(index - start - 1) + allowance
    if _is_display(column, start, index):
        allowance = max(allowance, (1.55 - column.leading) * size)
    if drop <= column.leading * size + allowance:
        return False
    # The paragraph may have a wider leading of its own, which the next line shows.
    if drop > WIDEST_LEADING * size or ends_sentence(above.text):
        return True
    if mid_sentence and above.right > column.right - 2.0 * size and above.width() > SHORT_MEASURE * size:
        return False
    if index + 1 == len(lines):
        return True
    below = lines[index + 1]
    even = abs(below.baseline - line.baseline - drop) < 0.1 * size
    return not (even and above.words >= WRAPPED_WORDS and (mid_sentence or _is_mid_sentence(line, below)))


def _starts_item(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    kind = line_marker(line)
    if kind != NO_MARKER and kind != ENUMERATOR and kind != DASH:
        return True
    raised = len(line.runs) > 1 and script(line.runs[0], line.main) == SUPERSCRIPT
    first = column.lines[start]
    if kind == NO_MARKER and not raised:
        if section_depth(line.text) > 1 and section_depth(first.text) and index - start <= 2:
            return not is_lower(code_at(line.text, section_number_end(line.text) + 1))
        return ends_sentence(above.text) and (section_depth(line.text) > 1 or is_caption_start(line.text))
    if ends_sentence(above.text) or final_mark(above.text) == 0x3B:
        return True
    if raised:
        return script(first.runs[0], first.main) == SUPERSCRIPT
    if line_marker(first) == kind and line.left < first.left + max(
        0.5 * line.size, second_word_offset(first) - line.size
    ):
        return True
    return stops_short(column, start, index - 1, first_word_width(line) + line.size)


def _changes_style(column: Column, start: i64, index: i64) -> bool:
    """A heading is set in a style of its own, which ends where its line does."""
    above = column.lines[index - 1]
    line = column.lines[index]
    before = above.runs[-1]
    after = line.runs[0]
    emphasized = BOLD if index - start > 1 else BOLD | ITALIC
    if above.style & emphasized & ~emphasis(after) & ~line.style and column.lines[start].style & emphasized:
        return True
    if above.style & BOLD and above.style != line.style and above.uniform and line.uniform:
        return True
    if line.style & BOLD and not emphasis(before) & BOLD and not above.style & BOLD:
        return ends_sentence(above.text) or line.width() < 0.8 * above.width() or section_depth(line.text) > 0
    if above.uniform and line.uniform and not before.link and not after.link and index - start <= 2:
        return before.color != after.color
    return False


def _is_display(column: Column, start: i64, index: i64) -> bool:
    """Whether both lines are of one title, whose lines are broken by hand and so stop anywhere."""
    above = column.lines[index - 1]
    line = column.lines[index]
    if index - start > 3 or above.style != line.style or section_depth(line.text):
        return False
    if is_full_stop(last_code(above.text)) and not is_label(above.text):
        return False
    if line.size > DISPLAY_SIZE * column.body_size and not line.flags & RECOGNIZED:
        return True
    if not line.style & BOLD:
        return False
    centered = abs(above.left + above.right - line.left - line.right) < line.size
    hangs = (
        section_depth(above.text) > 0
        and abs(line.left - above.left - second_word_offset(above)) < 0.2 * line.size
    )
    return (
        centered
        or hangs
        or (above.width() > 0.6 * (column.right - column.left) and not ends_sentence(above.text))
    )


def stops_short(column: Column, start: i64, index: i64, next_word: float) -> bool:
    """Whether a word of this width would have fitted at the end of the line."""
    lines = column.lines
    line = lines[index]
    right = line.right
    for other in range(max(start, index - 3), min(index + 4, i64(len(lines)))):
        if lines[other].role == PROSE and abs(lines[other].size - line.size) < 0.3 * line.size:
            right = max(right, lines[other].right)
    if index == start and (right - line.left < SHORT_MEASURE * line.size or ends_sentence(line.text)):
        right = column.right
    room = right - line.right
    if index + 1 < len(lines):
        below = lines[index + 1]
        if (
            line.left > below.left + line.size
            and abs(line.left + line.right - below.left - below.right) < line.size
        ):
            room *= 2.0  # centred lines have room at both ends
    slack = 0.5 * line.size if ends_sentence(line.text) else max(line.size, 0.12 * (right - line.left))
    return room > next_word + slack


def _is_indented(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    shift = line.left - above.left
    if abs(shift) < INDENT * line.size or abs(shift + line.right - above.right) < 0.3 * line.size:
        return False
    if index - start == 1:
        return False  # the first line is either indented or hanging
    if shift > 0.0:
        return shift < 8.0 * line.size and (ends_sentence(above.text) or above.right < line.right - line.size)
    hanging = column.lines[start].left < above.left - INDENT * line.size
    last = last_code(above.text)
    return ends_sentence(above.text) or (hanging and not is_letter(last) and last != HYPHEN and last != 0x2C)
