"""Builds a draft block from each paragraph of a column: its text, its font and its position."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.code import listing_text
from unpress.layout.blocks.column_measures import LEAST_FIRST_INDENT, Column, stops_short
from unpress.layout.blocks.drafts import (
    CENTERED,
    CONTENTS_ENTRY,
    DRAWN_BULLET,
    ENDS_FULL,
    FROM_FIELD,
    FROM_OCR,
    HYPHENATED,
    IN_MARGIN,
    INDENTED,
    LINKED,
    MARKED_ARTIFACT,
    MONOSPACE,
    ONE_STYLE,
    OPENS_COLUMN,
    QUOTED,
    SHORT_DRAFT,
    SHORT_DRAFT_WORDS,
    SMALL_CAPITALS,
    STYLED_START,
    UNDERLINED,
    DraftBlock,
)
from unpress.layout.blocks.inlines import styled_text
from unpress.layout.blocks.measures import SENTENCE_WORDS
from unpress.layout.blocks.paragraphs import line_marker, paragraph_end
from unpress.layout.blocks.printed_lines import printed_lines
from unpress.layout.blocks.quotes import is_quoted
from unpress.layout.math.formulas import formula_block
from unpress.layout.page.distances import LOOSE_EDGE, NEAR_EDGE
from unpress.layout.page.frame import Frame
from unpress.layout.page.lines import (
    CODE_LINE,
    CONTENTS_LINE,
    FORMULA_LINE,
    RULE_LINE,
    SCRIPT_SIZE,
    Line,
    emphasis,
    is_spaced,
    script,
    second_word_offset,
)
from unpress.layout.page.tags import block_role
from unpress.layout.text.captions import is_caption_start, labels_subfigures
from unpress.layout.text.characters import (
    HYPHEN,
    PERIOD,
    SOFT_HYPHEN,
    SPACE,
    code_at,
    first_code,
    is_digit,
    is_upper,
    last_code,
    skip_digits,
)
from unpress.layout.text.leaders import has_leader, without_leaders, without_page_leader
from unpress.layout.text.markers import BULLET, CHECK_BOX, LONGEST_NUMBER, NO_MARKER
from unpress.model.blocks import CAPTION, CODE_BLOCK, PARAGRAPH, RULE, Block
from unpress.model.inlines import CODE, MATH, SUPERSCRIPT, Inline
from unpress.model.page import ARTIFACT, FIELD, RECOGNIZED, RIGHT_TO_LEFT
from unpress.runtime.budget import Budget

MOST_RULES_IN_ROW: Final = 8
LINK_BLUE: Final = 0x0000FF
SMALLEST_CAPITAL: Final = 0.65  # times the size of a full one
FIELD_GAP: Final = 2.5  # em between the parts of a running header
PAGE_EDGE: Final = 0.075  # of the page's height
# In em: what might have followed a last line.
SHORT_WORD: Final = 1.0
LONG_WORD: Final = 5.0
NOTE_SIGNS: Final = ("*", "∗", "†", "‡")


def build_blocks(column: Column, number: i64, styles: i64, frame: Frame, budget: Budget) -> list[DraftBlock]:
    """The drafts of column `number`. `styles` are those that their inlines may have."""
    drafts: list[DraftBlock] = []
    lines = column.lines
    start: i64 = 0
    while start < len(lines):
        budget.tick()
        end = paragraph_end(column, start)
        draft = build_block(lines[start:end], styles, frame)
        draft.column = number
        draft.column_left = column.left
        draft.traits |= _placement(column, start, end)
        if column.tagged:
            draft.role = "Artifact" if draft.traits & MARKED_ARTIFACT else block_role(lines[start].main.tag)
            if draft.role == "Caption" and draft.block.type == PARAGRAPH:
                draft.block.type = CAPTION
        if start > 0:
            draft.space_above = column.extra_space(lines[start - 1], lines[start])
            drafts[-1].space_below = draft.space_above
        if is_quoted(draft, drafts[-1] if drafts else None, column, start, frame):
            draft.traits |= QUOTED
        drafts.append(draft)
        start = end
    return drafts


def build_block(lines: list[Line], styles: i64, frame: Frame) -> DraftBlock:
    first = lines[0]
    draft = DraftBlock(_block(lines, styles, frame))
    _measure(draft, lines)
    location = frame.location(frame.mirror((draft.left, draft.top, draft.right, draft.bottom)))
    location.printed_lines = printed_lines(lines, location.box(), frame)
    draft.block.locations.append(location)
    draft.block.lines = frame.source_lines(lines)
    draft.page = frame.page.number
    if draft.bottom < PAGE_EDGE * frame.height or draft.top > (1.0 - PAGE_EDGE) * frame.height:
        draft.traits |= IN_MARGIN
    draft.first_line = first.text
    draft.last_line = lines[-1].text
    if len(lines) <= SHORT_DRAFT and draft.words <= SHORT_DRAFT_WORDS:
        draft.text = first.text if len(lines) == 1 else " ".join([line.text for line in lines])
        if any(_has_field_gap(line) for line in lines):
            draft.fields = " ".join([_with_tabs(line) for line in lines])
    if len(lines) == 1 and first.words <= SENTENCE_WORDS and frame.shapes and _is_underlined(first, frame):
        draft.traits |= UNDERLINED
    if draft.text and _has_small_capitals(first):
        draft.traits |= SMALL_CAPITALS
        draft.size = max([run.size for run in first.runs])
    draft.start = draft.text_start = first.left
    if draft.block.type == PARAGRAPH:
        draft.marker = line_marker(first)
        draft.note_label = "" if draft.marker in (BULLET, CHECK_BOX) else _note_label(first)
        if draft.marker != NO_MARKER:
            draft.text_start += second_word_offset(first)
        elif first.drawn_bullet:
            draft.marker = BULLET
            draft.traits |= DRAWN_BULLET
            draft.start -= first.size
    return draft


def _block(lines: list[Line], styles: i64, frame: Frame) -> Block:
    role = lines[-1].role
    if role == CODE_LINE:
        return Block(CODE_BLOCK, [Inline(listing_text(lines))])
    if role == FORMULA_LINE:
        return formula_block(lines)
    if role == RULE_LINE:
        return Block(RULE)
    inlines = styled_text(lines, styles)
    if role == CONTENTS_LINE:
        inlines = without_page_leader(inlines)
    if len(lines) <= SHORT_DRAFT and has_leader(lines[-1].text):
        for inline in inlines:
            inline.text = inline.text if inline.style & (CODE | MATH) else without_leaders(inline.text)
    text = lines[0].text
    is_caption = is_caption_start(text) or (len(lines) == 1 and labels_subfigures(text))
    return Block(CAPTION if is_caption and role != CONTENTS_LINE else PARAGRAPH, inlines)


def _measure(draft: DraftBlock, lines: list[Line]) -> None:
    first = lines[0]
    main = first
    left, top, right, bottom = first.left, first.top, first.right, first.bottom
    style = first.style
    flags: i64 = 0
    words: i64 = 0
    one_style = True
    sizes = 0.0
    for line in lines:
        left = min(left, line.left)
        top = min(top, line.top)
        right = max(right, line.right)
        bottom = max(bottom, line.bottom)
        style &= line.style
        flags |= line.flags
        words += line.words
        sizes += line.size
        one_style = one_style and line.style == first.style and line.runs[-1].color == line.main.color
        if line.main.right - line.main.left > main.main.right - main.main.left:
            main = line
    draft.left, draft.top, draft.right, draft.bottom = left, top, right, bottom
    draft.line_count = len(lines)
    draft.words = words
    draft.size = sizes / len(lines) if flags & RECOGNIZED else main.size
    draft.font = main.main.face.name
    draft.color = 0 if main.main.link else main.main.color
    draft.style = style
    draft.traits = (
        (ONE_STYLE if one_style else 0)
        | (MARKED_ARTIFACT if first.main.flags & ARTIFACT else 0)
        | (STYLED_START if emphasis(first.runs[0]) else 0)
        | (LINKED if first.uniform and (first.main.link or first.main.color == LINK_BLUE) else 0)
        | (MONOSPACE if main.main.face.monospace else 0)
        | (HYPHENATED if count_hyphenated(lines) else 0)
        | (FROM_OCR if flags & RECOGNIZED else 0)
        | (FROM_FIELD if flags & FIELD else 0)
        | (CONTENTS_ENTRY if lines[-1].role == CONTENTS_LINE else 0)
    )


def _has_field_gap(line: Line) -> bool:
    for index in range(1, i64(len(line.runs))):
        if line.runs[index].left - line.runs[index - 1].right > FIELD_GAP * line.size:
            return not line.flags & RIGHT_TO_LEFT
    return False


def _with_tabs(line: Line) -> str:
    text = line.runs[0].text
    for before, run in zip(line.runs, line.runs[1:]):
        is_wide = run.left - before.right > FIELD_GAP * line.size
        text += ("\t" if is_wide else " " if is_spaced(before, run) else "") + run.text
    return text


def _has_small_capitals(line: Line) -> bool:
    """Whether its words are drawn in capitals of two sizes, as they are where the font has no small ones."""
    for index in range(1, i64(len(line.runs))):
        initial, rest = line.runs[index - 1], line.runs[index]
        is_smaller = SMALLEST_CAPITAL * initial.size < rest.size < SCRIPT_SIZE * initial.size
        if is_smaller and not script(rest, initial):
            is_one_word = initial.face is rest.face and not is_spaced(initial, rest)
            if not is_one_word or not is_upper(last_code(initial.text)):
                return False
            return all(run.size != initial.size or run.text == run.text.upper() for run in line.runs)
    return False


def _is_underlined(line: Line, frame: Frame) -> bool:
    if line.main.link or line.main.color == LINK_BLUE:
        return False
    left, _, right, _ = frame.mirror(line.box())
    lowest = line.baseline + NEAR_EDGE * line.size
    for rule in frame.rules.strokes().between(line.baseline, lowest, MOST_RULES_IN_ROW):
        ends_alike = abs(rule.right - right) < LOOSE_EDGE * line.size
        if ends_alike and left - line.size < rule.left < 0.5 * (left + right):
            return rule.left < left + second_word_offset(line) + LOOSE_EDGE * line.size
    return False


def _placement(column: Column, start: i64, end: i64) -> i64:
    first = column.lines[start]
    last = column.lines[end - 1]
    traits: i64 = OPENS_COLUMN if start == 0 else 0
    margin = column.lines[start + 1].left if end - start > 1 else column.left
    if first.left - margin > LEAST_FIRST_INDENT * first.size:
        traits |= INDENTED
    if column.centers(start):
        traits |= CENTERED
    word = SHORT_WORD if last.is_closed else LONG_WORD
    if last.words > 2 and not stops_short(column, start, end - 1, word * last.size):
        traits |= ENDS_FULL
    return traits


def _note_label(line: Line) -> str:
    if line.words < 2 and len(line.runs) < 2:
        return ""
    first = line.runs[0]
    if (
        len(first.text) <= LONGEST_NUMBER
        and script(first, line.main) == SUPERSCRIPT
        and first.text not in "-–—»›"
    ):
        return first.text
    if is_digit(first_code(line.text)):
        end = skip_digits(line.text, 0)
        following = code_at(line.text, end)
        stands_alone = following == SPACE or (following == PERIOD and code_at(line.text, end + 1) == SPACE)
        return line.text[:end] if end <= LONGEST_NUMBER and (stands_alone or is_upper(following)) else ""
    return line.text[0] if line.text.startswith(NOTE_SIGNS) else ""


def count_hyphenated(lines: list[Line]) -> i64:
    count: i64 = 0
    for line in lines:
        code = last_code(line.text)
        if code == HYPHEN or code == SOFT_HYPHEN or code == ord("‐"):
            count += 1
    return count
