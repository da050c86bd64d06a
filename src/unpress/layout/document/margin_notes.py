"""Moves each note in a page's side margin next to the paragraph that it stands beside."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import FLOATING, MARGIN_NOTE, DraftBlock, PageLayout
from unpress.layout.blocks.measures import are_within
from unpress.layout.page.distances import LARGER
from unpress.model.blocks import FOOTNOTE, PAGE_FOOTER, PAGE_HEADER

NOTE_WIDTH: Final = 0.5  # of the text's, at most
TEXT_WIDTH: Final = 0.4  # of the page's, at least
COLUMN_FILL: Final = 0.5  # of the text's height; a fuller margin is a column
SPACE_BETWEEN_NOTES: Final = 1.5  # em between two notes; a sidebar's headings and lines stand closer
MOST_DRAFTS: Final = 300  # on a page


def place_margin_notes(page: PageLayout) -> None:
    """A note on the left goes before its paragraph, as a side heading does. One on the right follows it."""
    if len(page.drafts) > MOST_DRAFTS:
        return
    left, right = page.width, 0.0
    for draft in page.drafts:
        if draft.line_count > 1 and draft.right - draft.left > TEXT_WIDTH * page.width and _is_in_flow(draft):
            left, right = min(left, draft.left), max(right, draft.right)
    if left >= right:
        return
    outside = [
        draft for draft in page.drafts if (draft.right < left or draft.left > right) and _is_in_flow(draft)
    ]
    if not outside:
        return
    text = [draft for draft in page.drafts if _is_in_flow(draft) and draft not in outside]
    for is_left in (True, False):
        notes = sorted(
            [note for note in outside if (note.right < left) == is_left], key=lambda note: note.top
        )
        if notes and _are_notes(notes, text, right - left):
            for note in notes if is_left else notes[::-1]:
                page.drafts.remove(note)
                page.drafts.insert(page.drafts.index(_beside(note, text)) + (0 if is_left else 1), note)
                note.traits |= MARGIN_NOTE


def _is_in_flow(draft: DraftBlock) -> bool:
    if draft.traits & FLOATING:
        return False
    return draft.block.type not in (PAGE_HEADER, PAGE_FOOTER, FOOTNOTE)


def _are_notes(notes: list[DraftBlock], text: list[DraftBlock], width: float) -> bool:
    """Whether they are narrow, alike, far apart, and beside the text."""
    top, bottom = min([draft.top for draft in text]), max([draft.bottom for draft in text])
    filled = 0.0
    for index in range(i64(len(notes))):
        note, above = notes[index], notes[max(index - 1, 0)]
        if note.right - note.left > NOTE_WIDTH * width or note.bottom < top or note.top > bottom:
            return False
        if not are_within(note.size, above.size, LARGER):
            return False
        if index > 0 and note.top - above.bottom < SPACE_BETWEEN_NOTES * note.size:
            return False
        filled += note.bottom - note.top
    return filled < COLUMN_FILL * (bottom - top)


def _beside(note: DraftBlock, text: list[DraftBlock]) -> DraftBlock:
    """The paragraph that is nearest to the note's first line."""
    line = note.top + 0.5 * note.size
    return min(text, key=lambda draft: max(draft.top - line, line - draft.bottom))
