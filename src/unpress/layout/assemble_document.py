"""Turns the analysed pages of a document into its blocks. Every decision that needs more than one page is here."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    ABSORBED,
    ASIDE,
    FIGURE_TEXT,
    FINISHED,
    HYPHENATED,
    DraftBlock,
    PageLayout,
)
from unpress.layout.document.body_font import find_body_font
from unpress.layout.document.endnotes import link_endnotes
from unpress.layout.document.footnotes import gather_footnotes, mark_footnotes, remove_duplicate_labels
from unpress.layout.document.headers_footers import mark_headers_footers
from unpress.layout.document.headings.outline import build_outline
from unpress.layout.document.hyphens import Spelling
from unpress.layout.document.joins import (
    join_caption_labels,
    join_continued_notes,
    join_continued_tables,
    join_drafts,
)
from unpress.layout.document.lists import ListBuilder, unmark_lone_asterisks
from unpress.layout.document.margin_notes import place_margin_notes
from unpress.layout.document.slides import is_deck, mark_slide_titles
from unpress.model.blocks import CODE_BLOCK, FOOTNOTE, PAGE_BREAK, Block, is_header_or_footer
from unpress.model.geometry import Location
from unpress.model.inlines import NOTE
from unpress.model.page import Bookmark
from unpress.runtime.budget import Budget

HYPHENATED_SHARE: Final = 0.02  # of wrapped lines; fewer suggest that the document is set without hyphenation
FEWEST_WRAPPED_LINES: Final = 20


def assemble(
    pages: list[PageLayout], bookmarks: list[Bookmark], declared_title: str, page_breaks: bool, budget: Budget
) -> tuple[list[Block], str | None]:
    """The blocks and the title. The drafts in `pages` are changed, and cannot be assembled again."""
    drafts: list[DraftBlock] = []
    for page in pages:
        drafts.extend(page.drafts)
    body = find_body_font(drafts, pages)
    slides = is_deck(pages)
    if slides:
        mark_slide_titles(pages)
    mark_headers_footers(pages, body, budget)
    used_labels: dict[str, Block] = {}
    for page in pages:
        budget.tick()
        mark_footnotes(page, body, used_labels, budget)
        if not slides:
            place_margin_notes(page)
    content = [draft for page in pages for draft in page.drafts if not is_header_or_footer(draft.block)]
    across_pages = not (page_breaks or slides)
    join_caption_labels(content)
    join_continued_notes(content, across_pages)
    content = [draft for draft in content if not draft.traits & ABSORBED]
    title = build_outline(pages, content, bookmarks, declared_title, body, slides, budget)
    join_drafts(content, body, across_pages, budget)
    if not page_breaks:
        join_continued_tables(content, budget)
    unmark_lone_asterisks(content)
    link_endnotes(content, used_labels, budget)
    if used_labels:
        remove_duplicate_labels(content, used_labels)
    _resolve_hyphens(pages, drafts, budget)
    return _blocks(pages, page_breaks, slides, budget), _title_text(title) or declared_title or None


def _title_text(title: DraftBlock | None) -> str:
    if title is None:
        return ""
    return "".join([inline.text for inline in title.block.inlines if not inline.style & NOTE]).strip()


def _resolve_hyphens(pages: list[PageLayout], drafts: list[DraftBlock], budget: Budget) -> None:
    wrapped: i64 = 0
    hyphenated: i64 = 0
    for page in pages:
        wrapped += page.wrapped_lines
        hyphenated += page.hyphenated_lines
    if not any(draft.traits & HYPHENATED for draft in drafts):
        return
    spelling = Spelling()
    texts = [
        draft
        for draft in drafts
        if not draft.traits & (FINISHED | ABSORBED) and draft.block.type != CODE_BLOCK
    ]
    for draft in texts:
        budget.tick()
        spelling.learn(draft.block.inlines)
    spelling.judge(wrapped >= FEWEST_WRAPPED_LINES and float(hyphenated) < HYPHENATED_SHARE * float(wrapped))
    for draft in texts:
        budget.tick()
        if draft.traits & HYPHENATED:
            spelling.resolve(draft.block.inlines)


def _blocks(pages: list[PageLayout], page_breaks: bool, slides: bool, budget: Budget) -> list[Block]:
    builder = ListBuilder()
    previous: i64 = 0
    for page in pages:
        if page_breaks or slides or page.number != previous + 1:
            builder.close()
        if page_breaks and previous:
            builder.blocks.append(
                Block(PAGE_BREAK, locations=[Location(page.number, (0.0, 0.0, page.width, 0.0))])
            )
        previous = page.number
        for draft in gather_footnotes(page.drafts):
            budget.tick()
            block = draft.block
            block.in_figure = draft.traits & FIGURE_TEXT != 0
            if block.type == FOOTNOTE or is_header_or_footer(block) or draft.traits & ASIDE:
                builder.add_aside(block)
            else:
                builder.add(draft)
    builder.close()
    return builder.blocks
