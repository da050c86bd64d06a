"""The title and the headings of a document, with their levels."""

from mypy_extensions import i64

from unpress.layout.blocks.drafts import ABSORBED, CENTERED, FINISHED, SLIDE_TITLE, DraftBlock, PageLayout
from unpress.layout.blocks.measures import MUCH_SMALLER, WRAPPED_WORDS
from unpress.layout.document.body_font import BodyFont
from unpress.layout.document.headings.bookmarks import apply_bookmarks, count_from_one
from unpress.layout.document.headings.levels import assign_levels
from unpress.layout.document.headings.selection import mark_headings
from unpress.layout.document.headings.title import find_title
from unpress.layout.document.joins import merge_into
from unpress.layout.page.tags import HEADING_ROLES
from unpress.layout.text.markers import is_page_number
from unpress.layout.text.section_names import division_label_end, is_chapter_word
from unpress.model.blocks import HEADING, PARAGRAPH
from unpress.model.inlines import BOLD, CODE, ITALIC
from unpress.model.page import Bookmark
from unpress.runtime.budget import Budget


def build_outline(
    pages: list[PageLayout],
    drafts: list[DraftBlock],
    bookmarks: list[Bookmark],
    declared_title: str,
    body: BodyFont,
    slides: bool,
    budget: Budget,
) -> DraftBlock | None:
    """Make headings of some of `drafts`, with their levels, and return the title."""
    mark_headings(drafts, body, slides, budget)
    _join_chapter_labels(drafts)
    drafts = [draft for draft in drafts if not draft.traits & (ABSORBED | FINISHED)]
    apply_bookmarks(drafts, bookmarks, budget)
    declared = "" if declared_title.endswith("…") else declared_title  # opening words, and no title
    title = find_title(drafts, declared, body) if pages and pages[0].number == 1 else None
    if title is not None:
        _demote_lead_in(drafts, title)
    headings = [draft for draft in drafts if draft.block.type == HEADING and draft is not title]
    shifted = title is not None
    if any(_tagged_level(heading) for heading in headings):
        shifted = title is not None and not _tagged_level(title)
        for heading in headings:
            heading.block.level = _tagged_level(heading)
    else:
        if slides:
            _set_slide_levels(headings, 0 if title is None else title.page)
        count_from_one([heading for heading in headings if heading.block.level])
    assign_levels(headings, 1 if title is None else 2, shifted, body)
    if title is not None:
        title.block.level = 1
        headings.append(title)
    for heading in headings:
        for inline in heading.block.inlines:
            inline.style &= ~(BOLD | (heading.style & (ITALIC | CODE)))
    return title


def _demote_lead_in(drafts: list[DraftBlock], title: DraftBlock) -> None:
    """Make a paragraph of a guessed heading just above the title, since it has no section of its own."""
    index = drafts.index(title)
    above = drafts[max(index - 1, 0)]
    is_guessed = above.block.type == HEADING and not above.block.level and above.role not in HEADING_ROLES
    if index > 0 and is_guessed and above.page == title.page:
        above.block.type = PARAGRAPH


def _join_chapter_labels(drafts: list[DraftBlock]) -> None:
    """A label such as "Chapter 3" on a line of its own, or on two, is part of the heading below it."""
    label: DraftBlock | None = None
    for draft in drafts:
        if label is None or not _labels(label, draft):
            label = draft if draft.words < WRAPPED_WORDS and draft.text else None
            continue
        merge_into(label, draft)
        label.block.type = HEADING
        label.text = f"{label.text} {draft.text}"
        label.size = draft.size
        label.style = draft.style
        label.role = draft.role


def _labels(label: DraftBlock, heading: DraftBlock) -> bool:
    if label.page != heading.page or heading.top < label.top or heading.size < MUCH_SMALLER * label.size:
        return False
    if is_chapter_word(label.text):
        return heading.words == 1 and heading.size > label.size and heading.block.type in (HEADING, PARAGRAPH)
    is_number = label.size >= heading.size and is_page_number(label.text.rstrip("."), 0)
    if heading.block.type != HEADING or not (is_number or division_label_end(label.text) == len(label.text)):
        return False
    is_centered_apart = label.traits & ~heading.traits & CENTERED != 0 and heading.right < label.right
    return not is_centered_apart and not division_label_end(heading.text)


def _tagged_level(heading: DraftBlock) -> int:
    return int(heading.role[1]) if heading.role in ("H1", "H2", "H3", "H4", "H5", "H6") else 0


def _set_slide_levels(headings: list[DraftBlock], title_page: i64) -> None:
    """Level 1 for a slide's title or first heading, and 2 for the rest. Titles shrink to fit, whatever their rank."""
    page = title_page
    for heading in headings:
        is_title = heading.traits & SLIDE_TITLE != 0 or heading.page != page
        heading.block.level = heading.block.level or (1 if is_title else 2)
        page = heading.page
