"""Where one paragraph ends and the next begins, in lines that are read straight down.

From the strongest, the evidence is: a line's role and place, a change of size, space, tags, a list marker, an open
sentence, a change of style, a line that stops short, and an indent.
"""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.column_measures import (
    CLOSE_LEADING,
    LEAST_FIRST_INDENT,
    RAGGED_SHARE,
    SHORT_MEASURE,
    WIDEST_LEADING,
    Column,
    ends_in_space,
    is_indented,
    is_mid_sentence,
    stops_short,
)
from unpress.layout.blocks.font_changes import changes_size, changes_style, is_one_title
from unpress.layout.blocks.measures import LINE_WORDS, MUCH_SMALLER, WRAPPED_WORDS
from unpress.layout.blocks.short_lines import is_short_line
from unpress.layout.math.formulas import continues_display, ends_within_formula, extra_height
from unpress.layout.page.distances import DOUBLE_PITCH, LOOSE_EDGE, NEAR_EDGE, SAME_EDGE
from unpress.layout.page.lines import (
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
from unpress.layout.page.tags import are_two_divisions, in_one_element, is_one_heading, list_item
from unpress.layout.text.addresses import starts_with_address
from unpress.layout.text.captions import is_caption_start
from unpress.layout.text.characters import SEMICOLON, code_at, final_mark, first_code, is_lower
from unpress.layout.text.markers import (
    BULLET,
    DASH,
    ENUMERATOR,
    NO_MARKER,
    is_equation_number,
    marker_kind,
    section_depth,
    section_number_end,
    typed_marker_length,
)
from unpress.model.characters import is_unspaced
from unpress.model.inlines import SUPERSCRIPT
from unpress.model.page import RECOGNIZED, RIGHT_TO_LEFT

# In em.
PARAGRAPH_SPACE: Final = 0.22  # beyond the usual leading
SLIGHT_SPACE: Final = 0.12  # the same, after a line that stops short
CERTAIN_SPACE: Final = 0.6  # beyond the usual leading, even within a sentence
TITLE_LEADING: Final = 1.55
CODE_LEADING: Final = 2.9  # so one empty line stays in a listing
ENTRY_ROOM: Final = 3.0

MARKER_TAB: Final = 0.9  # from a marker to its text
WRAPPED_ENTRY: Final = 0.65  # of the column's width, for the first line of a contents entry


def line_marker(line: Line) -> i64:
    """The kind of list marker that a line begins with. A letter in a font of its own may be a bullet."""
    if line.runs[0].formula is not None:
        return NO_MARKER
    if len(line.runs) > 1 and len(line.runs[0].text) == 1 and line.runs[0].face is not line.runs[1].face:
        sign, text = line.runs[0], line.runs[1]
        if sign.text == "o":  # Word's second level
            return BULLET if line.words > 1 and not sign.face.italic else NO_MARKER
        if "Symbol" in sign.face.name and sign.text.isalpha() and sign.size < MUCH_SMALLER * text.size:
            return BULLET
    return marker_kind(line.text) if len(line.text) > 2 else NO_MARKER


def paragraph_end(column: Column, start: i64) -> i64:
    """Past the last line of the paragraph that begins at `start`."""
    end = start + 1
    while end < len(column.lines) and not _breaks(column, start, end):
        end += 1
    return end


def _breaks(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    if above.role != PROSE or line.role != PROSE:
        return _breaks_role(column, start, index)
    if line.drawn_bullet:
        return True
    if not _lies_under(above, line):  # unless tabs have pushed its start so far right that it wraps at once
        is_next = 0.0 < line.baseline - above.baseline < CLOSE_LEADING * line.size
        is_full = above.right + first_word_width(line) + line.size > column.right
        return not (is_next and is_full and column.has_wrapped(above))
    if column.tagged and is_one_heading(above.runs[-1].tag, line.runs[0].tag):
        return False
    if ends_within_formula(above):
        return False
    mid_sentence = is_mid_sentence(above, line)
    if changes_size(column, above, line) and not (mid_sentence and line.flags & RECOGNIZED):
        return True
    if _is_spaced_apart(column, start, index, mid_sentence):
        return True
    if column.tagged and not in_one_element(above, line):
        return True
    if _starts_item(column, start, index) or _starts_entry(column, start, index):
        return True
    if mid_sentence:  # though a name such as "dpkg" may begin the text below a heading
        if _leaves_item(column, start, index) or (
            above.words <= WRAPPED_WORDS
            and starts_with_address(line.text)
            and is_short_line(column, start, index)
        ):
            return True
        is_set_off = changes_style(column, start, index) or _is_set_off(column, start, index)
        is_set_off = (
            is_set_off or not is_lower(first_code(line.text)) or _is_set_under_item(column.lines[start], line)
        )
        return is_set_off and stops_short(column, start, index - 1, first_word_width(line))
    if changes_style(column, start, index) or (column.tagged and are_two_divisions(above, line)):
        return True
    if is_one_title(column, start, index):
        return False
    if is_short_line(column, start, index) or _is_set_under_item(column.lines[start], line):
        return True
    if column.tagged and (above.words >= LINE_WORDS or list_item(line.main.tag) is not None):
        return False  # one element, and no line break within it
    if stops_short(column, start, index - 1, first_word_width(line)):
        return not (index - start == 1 and _ends_caption(above, line))
    return is_indented(column, start, index)


def _ends_caption(above: Line, line: Line) -> bool:
    """A caption wraps at the width of its figure, which says nothing of the column's."""
    if above.is_closed or line.words >= WRAPPED_WORDS or ":" in line.text:
        return False
    return is_caption_start(above.text)


def _leaves_item(column: Column, start: i64, index: i64) -> bool:
    """Whether a line starts further out than the marker of the item above, which had room for its first word."""
    first, above, line = column.lines[start], column.lines[index - 1], column.lines[index]
    if first.left - line.left < LEAST_FIRST_INDENT * line.size or not (
        first.drawn_bullet or line_marker(first) != NO_MARKER
    ):
        return False
    return above.right + first_word_width(line) + RAGGED_SHARE * (column.right - column.left) < column.right


def _is_set_off(column: Column, start: i64, index: i64) -> bool:
    """Whether a line has a little more space above it than usual."""
    above, line = column.lines[index - 1], column.lines[index]
    if above.math_share > 0.0 or line.math_share > 0.0 or line.flags & RECOGNIZED:
        return False
    if index - start >= 2:
        return (
            line.baseline - 2.0 * above.baseline + column.lines[index - 2].baseline > SLIGHT_SPACE * line.size
        )
    return column.extra_space(above, line) > SLIGHT_SPACE * line.size


def _is_set_under_item(first: Line, line: Line) -> bool:
    """Whether a line starts further in than the text of the item that `first` begins, as no wrapped line does."""
    if len(first.runs) < 2 or len(first.runs[0].text) > 1 or first.flags & RIGHT_TO_LEFT:
        return False
    is_further_in = line.left - first.runs[1].left > NEAR_EDGE * line.size
    return is_further_in and line_marker(first) == BULLET


def _lies_under(above: Line, line: Line) -> bool:
    if (
        line.baseline < above.baseline
        or line.left > above.right + line.size
        or line.right < above.left - line.size
    ):
        return False
    return not (above.words == 1 and is_equation_number(above.text))


def _breaks_role(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    if above.role != line.role:
        return not (
            above.role == PROSE and line.role == CONTENTS_LINE and _is_wrapped_entry(column, start, index)
        )
    drop = (line.baseline - above.baseline) / max(above.size, line.size)
    if line.role == CODE_LINE:
        return drop > CODE_LEADING
    return line.role != FORMULA_LINE or not continues_display(above, line)


def _is_wrapped_entry(column: Column, start: i64, index: i64) -> bool:
    """Whether the lines before one with a page number are the start of the same contents entry."""
    first = column.lines[start]
    above = column.lines[index - 1]
    line = column.lines[index]
    if index - start > 2 or section_depth(line.text):
        return False
    if column.extra_space(above, line) > PARAGRAPH_SPACE * line.size:
        return False
    hangs = section_depth(first.text) > 0 and line.left > first.left + line.size
    return hangs or above.right - column.left > WRAPPED_ENTRY * (column.right - column.left)


def _is_spaced_apart(column: Column, start: i64, index: i64, mid_sentence: bool) -> bool:
    lines = column.lines
    above = lines[index - 1]
    line = lines[index]
    size = max(above.size, line.size)
    drop = line.baseline - above.baseline - extra_height(above, line)
    tall = above.math_share > 0.0 or line.math_share > 0.0 or line.flags & RECOGNIZED != 0
    allowance = (CERTAIN_SPACE if mid_sentence else 2.0 * PARAGRAPH_SPACE if tall else PARAGRAPH_SPACE) * size
    if index - start >= 2:
        return drop > (above.baseline - lines[start].baseline) / float(index - start - 1) + allowance
    if is_one_title(column, start, index):
        has_wrapped = ends_in_space(above) or above.right > column.right - size
        widest = DOUBLE_PITCH if has_wrapped and size > column.body_size else TITLE_LEADING
        allowance = max(allowance, (widest - column.leading) * size)
    if drop <= column.leading * size + allowance:
        return False
    # The paragraph may have a wider leading of its own, which the next line shows.
    if drop > WIDEST_LEADING * size or above.is_closed:
        return True
    if mid_sentence and above.right > column.right - 2.0 * size and above.width() > SHORT_MEASURE * size:
        return False
    if index + 1 == len(lines):
        return True
    is_even = abs(lines[index + 1].baseline - line.baseline - drop) < SAME_EDGE * size
    return not (is_even and mid_sentence and above.words >= WRAPPED_WORDS)


def _starts_item(column: Column, start: i64, index: i64) -> bool:
    above = column.lines[index - 1]
    line = column.lines[index]
    kind = line_marker(line)
    if kind != NO_MARKER and kind != ENUMERATOR and kind != DASH:
        return True
    raised = len(line.runs) > 1 and script(line.runs[0], line.main) == SUPERSCRIPT
    first = column.lines[start]
    if kind == NO_MARKER and not raised:
        if typed_marker_length(line.text) and typed_marker_length(first.text):
            return abs(line.left - first.left) < LOOSE_EDGE * line.size
        if index - start <= 2 and section_depth(line.text) > 1 and section_depth(first.text):
            return not is_lower(code_at(line.text, section_number_end(line.text) + 1))
        return above.is_closed and (section_depth(line.text) > 1 or is_caption_start(line.text))
    if above.is_closed or final_mark(above.text) == SEMICOLON:
        return True
    if raised:
        return script(first.runs[0], first.main) == SUPERSCRIPT
    if _has_tab_after_marker(line):
        return True
    if line_marker(first) == kind:
        if line.left - first.left < max(LOOSE_EDGE * line.size, second_word_offset(first) - line.size):
            return True
    return stops_short(column, start, index - 1, first_word_width(line) + line.size)


def _has_tab_after_marker(line: Line) -> bool:
    """Whether its first gap is wide and the next is not, as in justified text it would be."""
    runs = line.runs[::-1] if line.flags & RIGHT_TO_LEFT else line.runs
    for before, run in zip(runs[:2], runs[1:]):
        if max(run.left - before.right, before.left - run.right) > MARKER_TAB * line.size:
            return len(before.edges) == 2 and (len(run.edges) > 2 or is_unspaced(first_code(run.text)))
    return False


def _starts_entry(column: Column, start: i64, index: i64) -> bool:
    """Whether a line opens with a term in the same font as the paragraph's first, as in a list of definitions."""
    first = column.lines[start]
    line = column.lines[index]
    above = column.lines[index - 1]
    face = line.runs[0].face
    if line.uniform or face is not first.runs[0].face or face is above.runs[-1].face:
        return False
    if abs(line.left - first.left) > SAME_EDGE * line.size or not emphasis(line.runs[0]) & ~first.style:
        return False
    if face.bold and above.is_closed:
        return True
    return stops_short(column, start, index - 1, first_word_width(line) + ENTRY_ROOM * line.size)
