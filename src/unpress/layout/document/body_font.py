"""Finds the font of a document's body text, which headings and notes are compared with."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    FLOATING,
    IN_FOOTNOTE,
    IN_MARGIN,
    INDENTED,
    MONOSPACE,
    OPENS_COLUMN,
    DraftBlock,
    PageLayout,
)
from unpress.layout.blocks.measures import DISPLAY_SIZE, SENTENCE_WORDS, USUAL_BODY
from unpress.model.blocks import PARAGRAPH
from unpress.model.inlines import BOLD, ITALIC

SAMPLE: Final = 500  # drafts, spread over the document
LARGER_PROSE_SHARE: Final = 0.3  # notes and references may outweigh the body, but are smaller
SMALLEST_BODY: Final = 9.0  # points
LARGEST_SIZE: Final = 500.0  # points
PARAGRAPH_WEIGHT: Final = 3  # of a word in a paragraph, against one in a single line
INDENTED_SHARE: Final = 0.6  # of the paragraphs
FAMILY_LETTERS: Final = 5  # at the start of a font's name

FontKey = tuple[str, int, int]  # name, size and colour


@final
class BodyFont:
    def __init__(self, size: float, font: str, style: i64, color: i64) -> None:
        self.size = size
        self.font = font
        self.family = font_family(font)
        self.style = style
        self.color = color
        self.monospace = False
        self.indents = False  # most paragraphs begin with an indent


def font_family(font: str) -> str:
    return font.partition("-")[0].partition(",")[0][:FAMILY_LETTERS].lower()


def is_running_text(draft: DraftBlock) -> bool:
    return draft.block.type == PARAGRAPH and not draft.traits & (FLOATING | IN_FOOTNOTE)


def find_body_font(drafts: list[DraftBlock], pages: list[PageLayout]) -> BodyFont:
    weights: dict[int, int] = {}
    prose: dict[int, int] = {}
    sample = [draft for draft in drafts[:: 1 + len(drafts) // SAMPLE] if is_running_text(draft)]
    sample = [draft for draft in sample if not draft.traits & IN_MARGIN] or sample
    for draft in sample:
        key = size_key(draft)
        weights[key] = weights.get(key, 0) + draft.words * (PARAGRAPH_WEIGHT if draft.line_count > 1 else 1)
        if draft.words >= 2 * SENTENCE_WORDS and draft.line_count > 2:
            prose[key] = prose.get(key, 0) + PARAGRAPH_WEIGHT * draft.words
    if not weights:
        return BodyFont(USUAL_BODY, "", 0, 0)
    most = max(weights.values())
    body = max(
        [key for key in weights if weights[key] == most or prose.get(key, 0) > LARGER_PROSE_SHARE * most]
    )
    usual = _commonest_font([draft for draft in sample if size_key(draft) == body])
    if not prose:  # what there is may be only the titles of tables
        sizes = sorted([page.text_size for page in pages if page.text_size > 0.0])
        if sizes and DISPLAY_SIZE * sizes[len(sizes) // 2] < usual.size:
            return BodyFont(max(sizes[len(sizes) // 2], min(usual.size, SMALLEST_BODY)), usual.font, 0, 0)
    return usual


def font_key(draft: DraftBlock) -> FontKey:
    return (draft.font, size_key(draft), int(draft.color))


def size_key(draft: DraftBlock) -> int:
    """Its size in half points."""
    return int(min(draft.size, LARGEST_SIZE) * 2.0 + 0.5)


def _commonest_font(drafts: list[DraftBlock]) -> BodyFont:
    words: dict[tuple[str, int, int], int] = {}
    best = drafts[0]
    most = 0
    for draft in drafts:
        key = (draft.font, int(draft.style), int(draft.color))
        count = words.get(key, 0) + draft.words
        words[key] = count
        if count > most:
            best = draft
            most = count
    body = BodyFont(best.size, best.font, best.style & (BOLD | ITALIC), best.color)
    prose = [draft for draft in drafts if draft.line_count > 2 and not draft.traits & OPENS_COLUMN]
    body.monospace = best.traits & MONOSPACE != 0
    indented = len([draft for draft in prose if draft.traits & INDENTED])
    body.indents = indented > INDENTED_SHARE * len(prose)
    return body
