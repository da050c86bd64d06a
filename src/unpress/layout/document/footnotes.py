"""Footnotes: small type at the foot of a column that begins with a number or sign, and the marks that cite them."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    ABSORBED,
    ASIDE,
    CITED,
    FINISHED,
    IN_FOOTNOTE,
    IN_MARGIN,
    DraftBlock,
    PageLayout,
)
from unpress.layout.blocks.inlines import drop_start
from unpress.layout.blocks.measures import SAME_SIZE, SMALLER, are_within
from unpress.layout.document.body_font import BodyFont, is_running_text
from unpress.layout.text.characters import SHORTEST_WORD, SPACE, code_at, is_digit, skip_digits
from unpress.model.blocks import FOOTNOTE, FORMULA, PAGE_FOOTER, PAGE_HEADER, PARAGRAPH, Block
from unpress.model.inlines import CODE, NOTE, SUPERSCRIPT, Inline
from unpress.runtime.budget import Budget

CLOSING_MARKS: Final = '.,;:?!)”’"'
SPACE_ABOVE_NOTE: Final = 1.0  # em above a note that is as large as the body
HIGHEST_NOTE: Final = 0.3  # of the page's height
NOTE_DEPTH: Final = 0.8  # of the page's height
NOTE_SPACE: Final = 0.7  # em, at most, between the paragraphs of a note
WITHOUT_MARKS: Final = (PAGE_FOOTER, PAGE_HEADER, FORMULA)


def mark_footnotes(page: PageLayout, body: BodyFont, used_labels: dict[str, Block], budget: Budget) -> None:
    """Link a page's notes to their marks. `used_labels` holds the notes so far, since numbers may start again."""
    notes = _notes_at_foot(page, body)
    if not notes:
        return
    marks = _raised_marks(page, notes, body)
    _add_flat_marks(page, notes, marks, budget)
    for note in notes:
        budget.tick()
        mark = marks.pop(note.note_label, None)
        is_note = mark is not None or note.block.inlines[0].style & SUPERSCRIPT != 0
        if is_note and make_note(note, note.note_label) and mark is not None:
            cite(note, mark, page.number, used_labels)
            note.traits |= CITED
    _mark_later_paragraphs(page.drafts)


def make_note(note: DraftBlock, label: str) -> bool:
    """Make a draft a footnote with this label. False if it has no other text."""
    if note.block.type != FOOTNOTE:
        skipped = len(label) + 1 if note.first_line.startswith(label + ". ") else len(label)
        inlines = drop_start(note.block.inlines, skipped)
        if not inlines:
            return False
        note.block.type = FOOTNOTE
        note.block.inlines = inlines
    note.block.label = label
    return True


def cite(note: DraftBlock, mark: Inline, page: i64, used_labels: dict[str, Block]) -> None:
    mark.text = note.block.label = _unique(note.block.label, page, used_labels)
    used_labels[mark.text] = note.block
    mark.style = NOTE
    mark.link = ""


def remove_duplicate_labels(drafts: list[DraftBlock], used_labels: dict[str, Block]) -> None:
    """Move an uncited note's label into its text if a cited note has that label, so that the two are not confused."""
    for draft in drafts:
        note = draft.block
        if (
            note.type == FOOTNOTE
            and used_labels.get(note.label, note) is not note
            and not draft.traits & FINISHED
        ):
            note.inlines.insert(0, Inline(note.label + " "))
            note.label = ""


def follows_word(before: str) -> bool:
    """Whether a raised number after this text is surely no exponent."""
    ending = before[-SHORTEST_WORD:]
    return ending.isalpha() or not ending[-1:].isalnum()


def gather_footnotes(drafts: list[DraftBlock]) -> list[DraftBlock]:
    """What is left of a page after joining, with its cited notes moved to the end of its text."""
    ordered: list[DraftBlock] = []
    cited: list[DraftBlock] = []
    note: Block | None = None
    for draft in drafts:
        block = draft.block
        if draft.traits & ABSORBED:
            continue
        if draft.traits & IN_FOOTNOTE and note is not None:
            note.children.append(block)
            note.locations.extend(block.locations)
            continue
        if block.type == FOOTNOTE and not draft.traits & FINISHED:
            note = block
            note.children = [
                Block(PARAGRAPH, note.inlines, locations=note.locations.copy(), lines=note.lines)
            ]
            note.inlines = []
            note.lines = None
        (cited if draft.traits & CITED else ordered).append(draft)
    if not cited:
        return ordered
    end: i64 = len(ordered)
    while end > 0 and (
        ordered[end - 1].traits & (IN_MARGIN | ASIDE) or ordered[end - 1].block.type == PAGE_FOOTER
    ):
        end -= 1
    return ordered[:end] + cited + ordered[end:]


def _mark_later_paragraphs(drafts: list[DraftBlock]) -> None:
    note: DraftBlock | None = None
    for draft in drafts:
        if draft.traits & CITED:
            note = draft
        elif note is not None and draft.column == note.column and draft.block.type == PARAGRAPH:
            alike = (
                are_within(draft.size, note.size, SAME_SIZE) and draft.space_above < NOTE_SPACE * note.size
            )
            if alike and not draft.note_label:
                draft.traits |= IN_FOOTNOTE
            else:
                note = None


def _unique(label: str, page: i64, used_labels: dict[str, Block]) -> str:
    if label in used_labels or not label.isalnum():
        label = f"p{page}-{label if label.isalnum() else len(used_labels) + 1}"
    return f"{label}-{len(used_labels)}" if label in used_labels else label


def _notes_at_foot(page: PageLayout, body: BodyFont) -> list[DraftBlock]:
    notes: list[DraftBlock] = []
    column: i64 = -1
    at_foot = False
    for draft in reversed(page.drafts):
        if draft.traits & FINISHED or draft.block.type in (PAGE_FOOTER, PAGE_HEADER):
            continue
        if draft.column != column:
            column = draft.column
            at_foot = True
        small = draft.size < SMALLER * body.size
        if draft.note_label and at_foot and is_running_text(draft):
            set_apart = (
                draft.space_above > SPACE_ABOVE_NOTE * body.size and draft.bottom > NOTE_DEPTH * page.height
            )
            is_raised = draft.block.inlines[0].style & SUPERSCRIPT != 0
            if draft.top > HIGHEST_NOTE * page.height and (small or is_raised or set_apart):
                notes.append(draft)
                continue
        at_foot = at_foot and (small or draft.words <= 2)
    notes.reverse()
    return notes


def _raised_marks(page: PageLayout, notes: list[DraftBlock], body: BodyFont) -> dict[str, Inline]:
    """The superscripts of the page's text. One that may be an exponent cites only a note in small type."""
    marks: dict[str, Inline] = {}
    doubtful: dict[str, Inline] = {}
    is_small = {note.note_label: note.size < SMALLER * body.size for note in notes}
    for draft in page.drafts:
        if draft.traits & (FINISHED | ABSORBED) or draft.block.type in WITHOUT_MARKS:
            continue
        inlines = draft.block.inlines
        for index in range(1, i64(len(inlines))):
            inline = inlines[index]
            if inline.style & SUPERSCRIPT and inline.text in is_small:
                after_word = follows_word(inlines[index - 1].text)
                if after_word or is_small[inline.text]:
                    (marks if after_word else doubtful).setdefault(inline.text, inline)
    doubtful.update(marks)
    return doubtful


def _add_flat_marks(
    page: PageLayout, notes: list[DraftBlock], marks: dict[str, Inline], budget: Budget
) -> None:
    """Add the marks that stand on the baseline just after punctuation: a font's superior digits, or those from OCR."""
    sizes = {note.note_label: note.size for note in notes if note.note_label not in marks}
    for draft in page.drafts if sizes else []:
        if not is_running_text(draft):
            continue
        pieces: list[Inline] = []
        lead = ""
        for inline in draft.block.inlines:
            budget.tick()
            text = lead + inline.text
            written: i64 = len(lead)
            start = _next_flat_mark(text, written)
            while start >= 0 and not inline.style & (CODE | NOTE):
                end = skip_digits(text, start)
                label = text[start:end]
                if label not in marks and draft.size > sizes.get(label, draft.size):
                    marks[label] = Inline(label, inline.style, inline.link)
                    pieces += [Inline(text[written:start], inline.style, inline.link), marks[label]]
                    written = end
                start = _next_flat_mark(text, end)
            inline.text = text[written:]
            pieces.append(inline)
            lead = text[-2:]
        draft.block.inlines = [piece for piece in pieces if piece.text]


def _next_flat_mark(text: str, start: i64) -> i64:
    for index in range(max(start, 2), i64(len(text))):
        if is_digit(code_at(text, index)) and text[index - 1] in CLOSING_MARKS:
            before = code_at(text, index - 2)
            if (
                not is_digit(before)
                and before != SPACE
                and code_at(text, skip_digits(text, index)) in (0, SPACE)
            ):
                return index
    return -1
