"""Which paragraphs are block quotations: those that tags name, that a bar marks, or that are indented on both sides."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.column_measures import DEEPEST_INDENT, SHORT_MEASURE, Column
from unpress.layout.blocks.drafts import CONTENTS_ENTRY, FROM_OCR, QUOTED, DraftBlock
from unpress.layout.blocks.measures import LINE_WORDS, SAME_SIZE, SENTENCE_WORDS, are_within
from unpress.layout.page.distances import LARGER, NEAR_EDGE, SAME_EDGE, WIDE_GAP
from unpress.layout.page.frame import Frame
from unpress.layout.page.lines import Line, first_word_width
from unpress.layout.text.characters import COLON, COMMA, ends_sentence, final_mark, is_letter
from unpress.model.blocks import PARAGRAPH
from unpress.model.inlines import BOLD, ITALIC
from unpress.model.page import SPACE_AFTER

# In em.
SMALLEST_INSET: Final = 0.9
PARAGRAPH_INDENT: Final = 2.1
LARGEST_SPACE: Final = 1.5
BAR_REACH: Final = 2.5

FILLED_SHARE: Final = 0.75  # of the width


def is_quoted(
    draft: DraftBlock, previous: DraftBlock | None, column: Column, start: i64, frame: Frame
) -> bool:
    """`previous` is the draft above it in the column, and `start` the index of its first line."""
    if draft.role == "BlockQuote":
        return True
    inset = (draft.left - column.left) / column.body_size
    if previous is None or not SMALLEST_INSET < inset < DEEPEST_INDENT or not _is_text(draft, column):
        return False
    if previous.traits & QUOTED and _continues_quote(draft, previous, inset):
        return True
    if frame.shapes and _has_bar(draft, column, frame):
        return True
    if draft.line_count < 2 or draft.words < SENTENCE_WORDS or not _leads_in(previous, column):
        return False
    lines = column.lines[start : start + draft.line_count]
    if not _is_prose(lines, draft):
        return False
    right = previous.right if previous.line_count > 1 else column.right
    return _is_indented_at_right(lines, draft, right, draft.left - column.left) or (
        final_mark(previous.last_line) == COLON and _is_smaller_or_italic(draft, previous)
    )


def _is_text(draft: DraftBlock, column: Column) -> bool:
    if draft.block.type != PARAGRAPH or draft.marker or draft.traits & (CONTENTS_ENTRY | FROM_OCR):
        return False
    return draft.size < LARGER * column.body_size and not draft.style & BOLD


def _continues_quote(draft: DraftBlock, quoted: DraftBlock, inset: float) -> bool:
    """Whether it is a further paragraph of the quotation above, or the line that names its source."""
    size = quoted.size
    if not are_within(draft.size, size, SAME_SIZE) or draft.font != quoted.font:
        return False
    if draft.right > quoted.right + (inset - SMALLEST_INSET) * size:
        return False
    if abs(draft.left - quoted.left) < NEAR_EDGE * size:
        return draft.space_above < LARGEST_SPACE * size
    return draft.line_count == 1 and draft.left > quoted.left and draft.space_above < NEAR_EDGE * size


def _leads_in(previous: DraftBlock, column: Column) -> bool:
    """Whether `previous` is prose at the margin. What is indented under a heading, term or item is no quotation."""
    deepest = (NEAR_EDGE if previous.line_count > 1 else PARAGRAPH_INDENT) * previous.size
    if not _is_text(previous, column) or previous.left - column.left > deepest:
        return False
    mark = final_mark(previous.last_line)
    if mark == COLON:
        return previous.words > 2
    is_open = mark == COMMA or (is_letter(mark) and previous.line_count > 1)
    return previous.words >= LINE_WORDS and (is_open or ends_sentence(previous.last_line))


def _is_prose(lines: list[Line], draft: DraftBlock) -> bool:
    """Whether the lines after the first share a left edge, and those before the last are full."""
    width = draft.right - draft.left
    for index in range(i64(len(lines))):
        if lines[index].left - draft.left > (NEAR_EDGE if index else PARAGRAPH_INDENT) * draft.size:
            return False
        if index + 1 < len(lines) and lines[index].width() < FILLED_SHARE * width:
            return False
    return width > SHORT_MEASURE * draft.size and not any(_has_tab(line) for line in lines)


def _has_tab(line: Line) -> bool:
    """Whether it has a wide gap that is no stretched space."""
    for index in range(1, i64(len(line.runs))):
        before = line.runs[index - 1]
        if line.runs[index].left - before.right > WIDE_GAP * line.size and not before.flags & SPACE_AFTER:
            return True
    return False


def _is_indented_at_right(lines: list[Line], draft: DraftBlock, right: float, inset: float) -> bool:
    """Whether the right margin is indented. Ragged lines stop short anyway, so one must have had room for a word."""
    room = right - draft.right
    if abs(room - inset) < SAME_EDGE * draft.size:
        return True
    if not FILLED_SHARE * inset < room < inset + DEEPEST_INDENT * draft.size:
        return False
    for index in range(1, i64(len(lines))):
        if lines[index - 1].right + first_word_width(lines[index]) + NEAR_EDGE * draft.size < right:
            return True
    return False


def _is_smaller_or_italic(draft: DraftBlock, previous: DraftBlock) -> bool:
    return SAME_SIZE * draft.size < previous.size or draft.style & ~previous.style & ITALIC != 0


def _has_bar(draft: DraftBlock, column: Column, frame: Frame) -> bool:
    """Whether a bar stands on its left that is neither a change bar outside the column nor the side of a box."""
    for bar in frame.rules.bars():
        left, top, right, bottom = frame.mirror(bar.box())
        if left > column.left - 1.0 and 0.0 < draft.left - right < BAR_REACH * draft.size:
            if top < draft.top + NEAR_EDGE * draft.size and bottom > draft.bottom - NEAR_EDGE * draft.size:
                return not frame.rules.strokes().has_between(top - 2.0, bottom + 2.0)
    return False
