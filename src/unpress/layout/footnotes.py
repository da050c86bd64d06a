"""Footnotes: small type at the foot of a column that begins with a number or sign, and the marks that cite them."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.body_type import BodyType, is_running_text
from unpress.layout.inline_text import drop_start
from unpress.layout.passages import ABSORBED, CONTENTS_ENTRY, FINISHED, PageLayout, Passage
from unpress.model.blocks import FOOTNOTE, FORMULA, PAGE_FOOTER, PAGE_HEADER, PARAGRAPH, Block
from unpress.model.inlines import NOTE, SUPERSCRIPT, Inline

NOTE_SIZE: Final = 0.95  # times the body size
HIGHEST_NOTE: Final = 0.3  # of the page's height


def mark_footnotes(page: PageLayout, body: BodyType, used_labels: set[str]) -> None:
    """`used_labels` are those of the cited notes so far, because numbers may start again in each chapter."""
    notes = _notes_at_foot(page, body)
    if not notes:
        return
    marks = _raised_marks(page, notes)
    for note in notes:
        label = note.note_label
        mark = marks.pop(label, None)
        if mark is None and not note.block.inlines[0].style & SUPERSCRIPT:
            continue
        skipped = len(label) + 1 if note.first_line.startswith(label + ". ") else len(label)
        inlines = drop_start(note.block.inlines, skipped)
        if not inlines:
            continue
        if mark is not None:
            label = _unique(label, page.number, used_labels)
            mark.text = label
            mark.style = NOTE
            mark.link = ""
        note.block.type = FOOTNOTE
        note.block.inlines = inlines
        note.block.label = label


def nest_footnote(block: Block) -> None:
    """A footnote holds its text as a paragraph."""
    block.children = [Block(PARAGRAPH, block.inlines, locations=block.locations.copy(), lines=block.lines)]
    block.inlines = []
    block.lines = None


def _unique(label: str, page: i64, used_labels: set[str]) -> str:
    if label in used_labels or not label.isalnum():
        label = f"p{page}-{label if label.isalnum() else len(used_labels) + 1}"
    used_labels.add(label)
    return label


def _notes_at_foot(page: PageLayout, body: BodyType) -> list[Passage]:
    notes: list[Passage] = []
    column: i64 = -1
    at_foot = False
    for passage in reversed(page.passages):
        if passage.traits & FINISHED or passage.block.type in (PAGE_FOOTER, PAGE_HEADER):
            continue
        if passage.column != column:
            column = passage.column
            at_foot = True
        small = passage.size < NOTE_SIZE * body.size
        if (
            passage.note_label
            and at_foot
            and is_running_text(passage)
            and not passage.traits & CONTENTS_ENTRY
        ):
            if passage.top > HIGHEST_NOTE * page.height and (
                small or passage.block.inlines[0].style & SUPERSCRIPT
            ):
                notes.append(passage)
                continue
        at_foot = at_foot and (small or passage.words <= 2)
    notes.reverse()
    return notes


def _raised_marks(page: PageLayout, notes: list[Passage]) -> dict[str, Inline]:
    """The superscripts of the page's text. One after a word wins over one that may be an exponent."""
    marks: dict[str, Inline] = {}
    doubtful: dict[str, Inline] = {}
    labels = {note.note_label for note in notes}
    for passage in page.passages:
        if passage.traits & (FINISHED | ABSORBED) or passage.block.type in (
            PAGE_FOOTER,
            PAGE_HEADER,
            FORMULA,
        ):
            continue
        inlines = passage.block.inlines
        for index in range(1, i64(len(inlines))):
            inline = inlines[index]
            if inline.style & SUPERSCRIPT and inline.text in labels:
                ending = inlines[index - 1].text[-3:]
                after_word = ending.isalpha() or not ending[-1:].isalnum()
                (marks if after_word else doubtful).setdefault(inline.text, inline)
    doubtful.update(marks)
    return doubtful
