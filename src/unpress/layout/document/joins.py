"""Joins a paragraph, a listing or a table that continues in the next column, on the next page or after a float."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.code import USUAL_PITCH
from unpress.layout.blocks.column_measures import USUAL_LEADING
from unpress.layout.blocks.drafts import (
    ABSORBED,
    ASIDE,
    CONTENTS_ENTRY,
    ENDS_FULL,
    FIGURE_TEXT,
    FINISHED,
    FLOATING,
    FROM_OCR,
    HYPHENATED,
    IN_FOOTNOTE,
    IN_MARGIN,
    INDENTED,
    MARGIN_NOTE,
    OPENS_COLUMN,
    STYLED_START,
    DraftBlock,
)
from unpress.layout.blocks.inlines import append_text
from unpress.layout.blocks.measures import SAME_SIZE, SAME_SIZE_IN_SCAN, SMALLER, are_within
from unpress.layout.document.body_font import BodyFont
from unpress.layout.document.table_joins import join_tables
from unpress.layout.page.distances import LOOSE_EDGE
from unpress.layout.text.captions import is_caption_label
from unpress.layout.text.characters import HYPHEN, ends_sentence, first_code, is_digit, is_lower, last_code
from unpress.layout.text.markers import NO_MARKER
from unpress.model.blocks import CAPTION, CODE_BLOCK, FIGURE, FOOTNOTE, PARAGRAPH, TABLE
from unpress.model.inlines import BOLD, Inline
from unpress.runtime.budget import Budget

MOST_BETWEEN: Final = 24  # drafts of floats and notes that a paragraph may run past
DEEPEST_CODE_INDENT: Final = 40.0  # characters
FEWEST_WORDS: Final = 5
CAPTION_OVERLAP: Final = 3.0  # em by which a title beside its label may start higher
INLINE_PICTURE: Final = 6.0  # em, at the widest


def merge_into(draft: DraftBlock, following: DraftBlock) -> None:
    block = draft.block
    if block.type == CODE_BLOCK:
        block.inlines.append(Inline("\n" + _indented_listing(following, draft)))
    else:
        append_text(block.inlines, following.block.inlines)
    block.locations.extend(following.block.locations)
    if block.lines is not None and following.block.lines is not None:
        block.lines.extend(following.block.lines)
    draft.traits |= following.traits & HYPHENATED
    following.traits |= ABSORBED


def _indented_listing(piece: DraftBlock, first: DraftBlock) -> str:
    """The text of a listing's later piece, indented to match the first, since each was measured from its own left."""
    text = piece.block.inlines[0].text
    shift = min(piece.left - first.left, _indent(piece) - _indent(first))
    cells = shift / (USUAL_PITCH * piece.size) + 0.5
    if not 1.0 <= cells < DEEPEST_CODE_INDENT:
        return text
    return "\n".join([" " * int(cells) + line if line else line for line in text.split("\n")])


def join_drafts(drafts: list[DraftBlock], body: BodyFont, across_pages: bool, budget: Budget) -> None:
    """Join the pieces of each paragraph and listing. The later ones are marked ABSORBED."""
    head: DraftBlock | None = None  # the first piece of the last paragraph
    tail: DraftBlock | None = None  # and its latest piece
    between: i64 = 0
    page: i64 = 0
    for draft in drafts:
        budget.tick()
        if draft.traits & ABSORBED:
            continue
        if draft.page - page > (1 if across_pages else 0):
            head = tail = None
        page = draft.page
        if head is not None and tail is not None:
            interrupted = between > 0 or draft.traits & OPENS_COLUMN != 0 or draft.page != tail.page
            if interrupted and _continues(tail, draft, body.indents):
                merge_into(head, draft)
                tail = draft
                between = 0
                continue
            if between < MOST_BETWEEN and _floats_beside(draft, tail, body, interrupted):
                between += 1
                continue
        head = tail = draft if draft.block.type in (PARAGRAPH, CODE_BLOCK) and not _is_float(draft) else None
        between = 0


def join_continued_notes(drafts: list[DraftBlock], across_pages: bool) -> None:
    """A footnote that stops within a sentence goes on at the foot of the next column."""
    note: DraftBlock | None = None
    for draft in drafts:
        if draft.block.type == FOOTNOTE and not draft.traits & FINISHED:
            note = draft if _is_open(draft) else None
        elif note is not None and draft.page - note.page > (1 if across_pages else 0):
            note = None
        elif (
            note is not None
            and draft.block.type == PARAGRAPH
            and are_within(draft.size, note.size, SAME_SIZE)
        ):
            if draft.top > 0.5 * note.top and not draft.traits & (ASIDE | FIGURE_TEXT | IN_MARGIN):
                merge_into(note, draft)
                note = None


def join_caption_labels(drafts: list[DraftBlock]) -> None:
    """A caption's title may stand below its label, or in a box beside it."""
    for index in range(1, i64(len(drafts))):
        label = drafts[index - 1]
        title = drafts[index]
        if (
            label.block.type == CAPTION
            and title.text
            and title.block.type == PARAGRAPH
            and title.page == label.page
        ):
            near = -CAPTION_OVERLAP * label.size < title.top - label.bottom < USUAL_LEADING * label.size
            if near and is_caption_label(label.text) and not title.traits & (ASIDE | FIGURE_TEXT):
                merge_into(label, title)


def join_continued_tables(drafts: list[DraftBlock], budget: Budget) -> None:
    """A table that opens a page may go on from the one that ended the page before."""
    table: DraftBlock | None = None
    last_page: i64 = 0
    for draft in drafts:
        budget.tick()
        kind = draft.block.type
        if kind == FOOTNOTE or draft.traits & (ASIDE | ABSORBED):
            continue
        if kind != TABLE or not _is_float(draft):
            table = None
        elif table is not None and draft.page == last_page + 1 and join_tables(table.block, draft.block):
            draft.traits |= ABSORBED
        else:
            table = draft
        last_page = draft.page


def _is_float(draft: DraftBlock) -> bool:
    kind = draft.block.type
    if draft.traits & FINISHED:
        return kind in (FIGURE, TABLE) and draft.right > draft.left
    return (
        kind in (CAPTION, FOOTNOTE) or draft.traits & (ASIDE | FIGURE_TEXT | IN_FOOTNOTE | MARGIN_NOTE) != 0
    )


def _floats_beside(draft: DraftBlock, tail: DraftBlock, body: BodyFont, interrupted: bool) -> bool:
    kind = draft.block.type
    if _is_float(draft) or kind == FIGURE:
        return True
    if kind == CODE_BLOCK:  # a listing may be a figure
        is_next = draft.page == tail.page and draft.top > tail.top
        return interrupted and not is_next and tail.block.type == PARAGRAPH and _is_open(tail)
    return kind == PARAGRAPH and 0.0 < draft.size < SMALLER * min(tail.size, body.size)


def _is_open(draft: DraftBlock) -> bool:
    return draft.traits & ENDS_FULL != 0 and not ends_sentence(draft.last_line)


def _continues(tail: DraftBlock, draft: DraftBlock, indents: bool) -> bool:
    """Whether `draft` continues `tail`. `indents` is whether the document marks a new paragraph with an indent."""
    if draft.block.type != tail.block.type or (tail.traits | draft.traits) & (FLOATING | MARGIN_NOTE):
        return False
    if not are_within(tail.size, draft.size, SAME_SIZE_IN_SCAN if tail.traits & FROM_OCR else 1.0 / SMALLER):
        return False
    if tail.block.type == CODE_BLOCK:
        return draft.page != tail.page
    if draft.marker != NO_MARKER or (tail.traits | draft.traits) & CONTENTS_ENTRY:
        return False
    if ends_sentence(tail.last_line):
        flush = (
            draft.line_count > 1
            and not draft.traits & (INDENTED | STYLED_START)
            and _indent(draft) < draft.size
        )
        return indents and flush and tail.traits & ENDS_FULL != 0 and tail.line_count > 1 and not tail.marker
    first = first_code(draft.first_line)
    if (
        is_lower(first)
        and draft.page == tail.page
        and abs(draft.top + draft.size - tail.bottom) < LOOSE_EDGE * draft.size
    ):
        return 0.0 < draft.left - tail.right < INLINE_PICTURE * draft.size
    if is_lower(first) and (last_code(tail.last_line) == HYPHEN or tail.traits & ENDS_FULL):
        return tail.words >= FEWEST_WORDS or last_code(tail.last_line) == HYPHEN
    if not tail.traits & ENDS_FULL or draft.traits & INDENTED or (tail.style ^ draft.style) & BOLD:
        return False
    last = last_code(tail.last_line)
    is_prose = tail.words >= 2 * FEWEST_WORDS and (draft.line_count > 1 or ends_sentence(draft.last_line))
    return is_prose and not is_digit(last)  # which may be the mark of a note, after a full stop


def _indent(draft: DraftBlock) -> float:
    return draft.left - draft.column_left
