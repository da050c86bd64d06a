"""Joins a paragraph, a listing or a table that goes on in the next column, on the next page or after a float."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.body_type import BodyType
from unpress.layout.captions import is_caption_label
from unpress.layout.characters import (
    HYPHEN,
    ends_sentence,
    first_code,
    is_digit,
    is_lower,
    last_code,
)
from unpress.layout.inline_text import append_text
from unpress.layout.listings import USUAL_PITCH
from unpress.layout.markers import NO_MARKER
from unpress.layout.passages import (
    ABSORBED,
    ASIDE,
    CONTENTS_ENTRY,
    ENDS_FULL,
    FIGURE_TEXT,
    FINISHED,
    FROM_OCR,
    HYPHENATED,
    IN_FOOTNOTE,
    IN_MARGIN,
    INDENTED,
    OPENS_COLUMN,
    STYLED_START,
    Passage,
)
from unpress.layout.tables.continuation import join_tables
from unpress.model.blocks import CAPTION, CODE_BLOCK, FIGURE, FOOTNOTE, PARAGRAPH, TABLE
from unpress.model.budget import Budget
from unpress.model.inlines import BOLD, Inline

MOST_BETWEEN: Final = 24  # passages of floats and notes that a paragraph may run past
DEEPEST_INDENT: Final = 40.0  # characters
FEWEST_WORDS: Final = 5


def merge_into(passage: Passage, following: Passage) -> None:
    block = passage.block
    if block.type == CODE_BLOCK:
        block.inlines.append(Inline("\n" + _indented_listing(following, passage)))
    else:
        append_text(block.inlines, following.block.inlines)
    block.locations.extend(following.block.locations)
    if block.lines is not None and following.block.lines is not None:
        block.lines.extend(following.block.lines)
    passage.traits |= following.traits & HYPHENATED
    following.traits |= ABSORBED


def _indented_listing(piece: Passage, first: Passage) -> str:
    """Each piece of a listing was measured from its own left, and the pages' margins may differ."""
    text = piece.block.inlines[0].text
    shift = min(piece.left - first.left, _indent(piece) - _indent(first))
    cells = shift / (USUAL_PITCH * piece.size) + 0.5
    if not 1.0 <= cells < DEEPEST_INDENT:
        return text
    return "\n".join([" " * int(cells) + line if line else line for line in text.split("\n")])


def join_passages(passages: list[Passage], body: BodyType, across_pages: bool, budget: Budget) -> None:
    """Marks each passage that goes into an earlier one as ABSORBED."""
    head: Passage | None = None  # the first piece of the last paragraph
    tail: Passage | None = None  # and its latest piece
    between: i64 = 0
    page: i64 = 0
    for passage in passages:
        budget.tick()
        if passage.traits & ABSORBED:
            continue
        if passage.page - page > (1 if across_pages else 0):
            head = tail = None
        page = passage.page
        if head is not None and tail is not None:
            interrupted = between > 0 or passage.traits & OPENS_COLUMN != 0 or passage.page != tail.page
            if interrupted and _continues(tail, passage, body.indents):
                merge_into(head, passage)
                tail = passage
                between = 0
                continue
            if between < MOST_BETWEEN and _floats_beside(passage, tail, body, interrupted):
                between += 1
                continue
        head = tail = (
            passage if passage.block.type in (PARAGRAPH, CODE_BLOCK) and not _is_float(passage) else None
        )
        between = 0


def join_continued_notes(passages: list[Passage], across_pages: bool) -> None:
    """A footnote that stops within a sentence goes on at the foot of the next column."""
    note: Passage | None = None
    for passage in passages:
        if passage.block.type == FOOTNOTE and not passage.traits & FINISHED:
            note = passage if _is_open(passage) else None
        elif note is not None and passage.page - note.page > (1 if across_pages else 0):
            note = None
        elif (
            note is not None
            and passage.block.type == PARAGRAPH
            and abs(passage.size - note.size) < 0.02 * note.size
        ):
            if passage.top > 0.5 * note.top and not passage.traits & (ASIDE | FIGURE_TEXT | IN_MARGIN):
                merge_into(note, passage)
                note = None


def join_caption_labels(passages: list[Passage]) -> None:
    """A caption's title may stand below its label, or in a box beside it."""
    for index in range(1, i64(len(passages))):
        label = passages[index - 1]
        title = passages[index]
        if (
            label.block.type == CAPTION
            and title.text
            and title.block.type == PARAGRAPH
            and title.page == label.page
        ):
            near = -3.0 * label.size < title.top - label.bottom < 1.2 * label.size
            if near and is_caption_label(label.text) and not title.traits & (ASIDE | FIGURE_TEXT):
                merge_into(label, title)


def join_continued_tables(passages: list[Passage], budget: Budget) -> None:
    """A table that opens a page may go on from the one that ended the page before."""
    table: Passage | None = None
    last_page: i64 = 0
    for passage in passages:
        budget.tick()
        kind = passage.block.type
        if kind == FOOTNOTE or passage.traits & (ASIDE | ABSORBED):
            continue
        if kind != TABLE or not _is_float(passage):
            table = None
        elif table is not None and passage.page == last_page + 1 and join_tables(table.block, passage.block):
            passage.traits |= ABSORBED
        else:
            table = passage
        last_page = passage.page


def _is_float(passage: Passage) -> bool:
    kind = passage.block.type
    if passage.traits & FINISHED:
        return kind in (FIGURE, TABLE) and passage.right > passage.left
    return kind in (CAPTION, FOOTNOTE) or passage.traits & (ASIDE | FIGURE_TEXT | IN_FOOTNOTE) != 0


def _floats_beside(passage: Passage, tail: Passage, body: BodyType, interrupted: bool) -> bool:
    kind = passage.block.type
    if _is_float(passage) or kind == FIGURE:
        return True
    if kind == CODE_BLOCK:  # a listing may be a figure
        return interrupted and tail.block.type == PARAGRAPH and _is_open(tail)
    return kind == PARAGRAPH and 0.0 < passage.size < 0.93 * min(tail.size, body.size)


def _is_open(passage: Passage) -> bool:
    return passage.traits & ENDS_FULL != 0 and not ends_sentence(passage.last_line)


def _continues(tail: Passage, passage: Passage, indents: bool) -> bool:
    """`indents` is whether the document marks a new paragraph with an indent."""
    if passage.block.type != tail.block.type or (tail.traits | passage.traits) & (
        FINISHED | ASIDE | FIGURE_TEXT
    ):
        return False
    if abs(tail.size - passage.size) > (0.12 if tail.traits & FROM_OCR else 0.05) * tail.size:
        return False
    if tail.block.type == CODE_BLOCK:
        return passage.page != tail.page
    if passage.marker != NO_MARKER or (tail.traits | passage.traits) & CONTENTS_ENTRY:
        return False
    if ends_sentence(tail.last_line):
        flush = (
            passage.line_count > 1
            and not passage.traits & (INDENTED | STYLED_START)
            and _indent(passage) < passage.size
        )
        return indents and flush and tail.traits & ENDS_FULL != 0 and tail.line_count > 1 and not tail.marker
    first = first_code(passage.first_line)
    if is_lower(first) and (last_code(tail.last_line) == HYPHEN or tail.traits & ENDS_FULL):
        return tail.words >= FEWEST_WORDS or last_code(tail.last_line) == HYPHEN
    if not tail.traits & ENDS_FULL or passage.traits & INDENTED or (tail.style ^ passage.style) & BOLD:
        return False
    last = last_code(tail.last_line)
    is_prose = tail.words >= 2 * FEWEST_WORDS and (passage.line_count > 1 or ends_sentence(passage.last_line))
    return is_prose and not is_digit(last)  # which may be the mark of a note, after a full stop


def _indent(passage: Passage) -> float:
    return passage.left - passage.column_left
