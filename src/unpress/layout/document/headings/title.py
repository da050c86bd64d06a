"""Finds a document's title: the largest text at the start of its first page, if no section's heading is as large."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import CENTERED, DraftBlock
from unpress.layout.blocks.measures import PARAGRAPH_WORDS, SAME_SIZE
from unpress.layout.document.body_font import BodyFont
from unpress.layout.document.headings.selection import is_candidate
from unpress.layout.page.tags import HEADING_ROLES
from unpress.layout.text.characters import comparable, count_letters
from unpress.layout.text.markers import NO_MARKER, section_depth
from unpress.layout.text.section_names import division_label_end, is_usual_name
from unpress.model.blocks import HEADING, PARAGRAPH

FRONT_PAGES: Final = 3  # a cover may come before the page that has the declared title
MOST_FRONT_DRAFTS: Final = 60
WORDS_BEFORE_TITLE: Final = 120


def find_title(drafts: list[DraftBlock], declared: str, body: BodyFont) -> DraftBlock | None:
    front = [draft for draft in drafts[:MOST_FRONT_DRAFTS] if draft.page < drafts[0].page + FRONT_PAGES]
    if not front:
        return None
    title = _declared(front, comparable(declared), body) or _largest(front, drafts)
    if title is not None:
        title.block.type = HEADING
        _demote_byline(front[front.index(title) + 1 :], title, drafts[-1].page > title.page)
    return title


def _declared(front: list[DraftBlock], declared: str, body: BodyFont) -> DraftBlock | None:
    best: DraftBlock | None = None
    for draft in front:
        if declared and (draft.block.type == HEADING or (is_candidate(draft) and draft.size > body.size)):
            if (best is None or draft.size > best.size) and comparable(draft.text) == declared:
                best = draft
    return best


def _largest(front: list[DraftBlock], drafts: list[DraftBlock]) -> DraftBlock | None:
    best: DraftBlock | None = None
    words: i64 = 0
    for draft in front:
        if words > WORDS_BEFORE_TITLE or (best is not None and draft.page != best.page):
            break
        if draft.block.type == HEADING and draft.text and (best is None or draft.size > best.size):
            best = draft
        words += draft.words
    if best is None or _is_section(best) or count_letters(best.text) < 2:
        return None
    on_cover = words < PARAGRAPH_WORDS and drafts[-1].page > best.page
    for draft in [] if on_cover else drafts:
        if draft.block.type == HEADING and draft is not best and SAME_SIZE * draft.size > best.size:
            return None
    return best


def _is_section(heading: DraftBlock) -> bool:
    return (
        section_depth(heading.text) > 0 or is_usual_name(heading.text) or division_label_end(heading.text) > 0
    )


def _is_centered_under(draft: DraftBlock, title: DraftBlock) -> bool:
    offset = abs(draft.left + draft.right - title.left - title.right)
    return offset < draft.size and abs(draft.left - title.left) > draft.size


def _opens_text(draft: DraftBlock, title: DraftBlock) -> bool:
    """Whether it is the heading of a section, and not a name whose initial looks like a section's letter."""
    is_name = draft.text[:1].isalpha() and draft.text[1:2] == "."
    return _is_section(draft) and not (is_name and _is_centered_under(draft, title))


def _demote_byline(following: list[DraftBlock], title: DraftBlock, has_more_pages: bool) -> None:
    """Make paragraphs of the authors, subtitle and date under the title."""
    page = [draft for draft in following if draft.page == title.page]
    end: i64 = 0
    while end < len(page) and page[end].words < PARAGRAPH_WORDS and not _opens_text(page[end], title):
        end += 1
    is_cover = (
        end == len(page)
        and has_more_pages
        and not any(draft.marker and not draft.traits & CENTERED for draft in page)
    )
    before_section = end < len(page) and _is_section(page[end])
    before_abstract = before_section and is_usual_name(page[end].text)
    for draft in page[:end]:
        if is_cover or before_abstract or (before_section and _is_centered_under(draft, title)):
            if (
                draft.block.type == HEADING
                and draft.text
                and not draft.block.level
                and draft.role not in HEADING_ROLES
            ):
                draft.block.type = PARAGRAPH
                draft.marker = NO_MARKER
