"""Whether the size or style changes between two lines, as it does where a heading begins or ends."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.column_measures import (
    LONG_SHARE,
    RAGGED_SHARE,
    Column,
    are_centered,
    ends_in_space,
)
from unpress.layout.blocks.drafts import SHORT_DRAFT
from unpress.layout.blocks.measures import (
    DISPLAY_SIZE,
    MUCH_SMALLER,
    POSTER_SIZE,
    SAME_SIZE,
    SMALLER,
    are_within,
)
from unpress.layout.blocks.short_lines import is_unfinished
from unpress.layout.page.distances import NEAR_EDGE, SAME_EDGE, TITLE_SIZE
from unpress.layout.page.lines import Line, emphasis, second_word_offset
from unpress.layout.text.characters import COMMA, count_letters, first_code, is_full_stop, is_upper, last_code
from unpress.layout.text.markers import BULLET, marker_kind, section_depth
from unpress.model.inlines import BOLD, ITALIC
from unpress.model.page import RECOGNIZED

FITTED_RATIO: Final = 1.4  # between the sizes of the lines of one title


def changes_size(column: Column, above: Line, line: Line) -> bool:
    larger = max(above.size, line.size)
    smaller = min(above.size, line.size)
    if smaller >= (MUCH_SMALLER if line.flags & RECOGNIZED else SMALLER) * larger:
        return False
    if TITLE_SIZE * smaller > larger and (_has_size(above, line.size) or _has_size(line, above.size)):
        return False  # code or small capitals fill most of one line
    if smaller < POSTER_SIZE * column.body_size or larger > FITTED_RATIO * smaller:
        return True
    # The lines of a large title may be fitted to one width, each in its own size.
    alike = above.style == line.style and above.main.color == line.main.color
    return not alike or line.top - above.bottom > NEAR_EDGE * smaller


def _has_size(line: Line, size: float) -> bool:
    for run in line.runs:
        if are_within(run.size, size, SAME_SIZE) and abs(run.baseline - line.baseline) < SAME_EDGE * size:
            return True
    return False


def changes_style(column: Column, start: i64, index: i64) -> bool:
    """Whether bold, italics or a colour ends or begins exactly at the line break before `index`."""
    above = column.lines[index - 1]
    line = column.lines[index]
    before = above.runs[-1]
    after = line.runs[0]
    emphasized = BOLD if index - start > 1 else BOLD | ITALIC
    if above.style & emphasized & ~emphasis(after) & ~line.style and column.lines[start].style & emphasized:
        return before.face is not after.face or count_letters(before.text) < 2
    if above.style & BOLD and above.style != line.style and above.uniform and line.uniform:
        return True
    if line.style & BOLD and not emphasis(before) & BOLD and not above.style & BOLD:
        is_short = line.width() < (1.0 - 2.0 * RAGGED_SHARE) * above.width()
        return above.is_closed or is_short or section_depth(line.text) > 0
    if above.uniform and line.uniform and not before.link and not after.link and index - start <= 2:
        changes_color = above.main.color == before.color != after.color == line.main.color
        return changes_color or _changes_font(above, line)
    return False


def _changes_font(above: Line, line: Line) -> bool:
    """Whether each line has one font of its own. A publisher's bold is often known by nothing but its name."""
    if len(above.runs) > 2 or len(line.runs) > 1 or line.flags & RECOGNIZED:
        return False
    is_new = above.main.face.name != line.main.face.name and above.runs[-1].face is above.main.face
    return (
        is_new
        and is_upper(first_code(line.text))
        and is_upper(first_code(above.main.text))
        and not is_unfinished(above.text)
    )


def _is_set_alike(column: Column, above: Line, line: Line) -> bool:
    is_close = column.extra_space(above, line) < NEAR_EDGE * line.size
    return is_close and above.words > 1 and above.style == line.style and above.size == line.size


def is_one_title(column: Column, start: i64, index: i64) -> bool:
    """Whether a line continues a title. Titles are often broken by hand, so a short line does not end one."""
    above = column.lines[index - 1]
    line = column.lines[index]
    is_large = line.size > DISPLAY_SIZE * column.body_size and not line.flags & RECOGNIZED
    if not (is_large or line.style & BOLD) or index - start >= SHORT_DRAFT or above.style != line.style:
        return False
    if not is_large and start > 0 and _is_set_alike(column, column.lines[start - 1], column.lines[start]):
        return False  # all the text is bold, as on many slides
    is_name = is_large and above.words == 1  # "IV." or "Appendix."
    if section_depth(line.text) or (is_full_stop(last_code(above.text)) and not is_name):
        return False
    if marker_kind(column.lines[start].text) == BULLET:
        return False
    is_open = is_unfinished(above.text) or last_code(above.text) == COMMA
    if not is_large and column.spaces_wraps and not ends_in_space(above) and not is_open:
        return False
    is_centered = are_centered(above, line) and max(above.left, line.left) > column.left + line.size
    if is_large or is_centered:  # under a larger title, such lines are names and dates
        is_largest = start == 0 or column.lines[start - 1].size < DISPLAY_SIZE * line.size
        return is_largest or is_open or column.is_filled(line.size)
    hanging_left = above.left + second_word_offset(above)
    if section_depth(above.text) and abs(line.left - hanging_left) < NEAR_EDGE * line.size:
        return True
    return above.width() > LONG_SHARE * (column.right - column.left) and not above.is_closed
