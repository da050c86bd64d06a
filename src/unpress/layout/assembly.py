"""The pages of a document to its blocks, by the decisions that need more than one page."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.body_type import find_body_type
from unpress.layout.endnotes import link_endnotes
from unpress.layout.footnotes import disown_labels, gather_footnotes, mark_footnotes
from unpress.layout.furniture import mark_furniture
from unpress.layout.hyphens import Spelling
from unpress.layout.joins import (
    join_caption_labels,
    join_continued_notes,
    join_continued_tables,
    join_passages,
)
from unpress.layout.lists import ListBuilder
from unpress.layout.outline import build_outline
from unpress.layout.passages import ABSORBED, ASIDE, FINISHED, HYPHENATED, PageLayout, Passage
from unpress.model.blocks import CODE_BLOCK, FOOTNOTE, PAGE_BREAK, PAGE_FOOTER, PAGE_HEADER, Block
from unpress.model.budget import Budget
from unpress.model.geometry import Location
from unpress.model.inlines import NOTE
from unpress.model.page import Bookmark

HYPHENATED_SHARE: Final = 0.02  # of wrapped lines; fewer suggest that the document is set without hyphenation
FEWEST_WRAPPED_LINES: Final = 20


def assemble(
    pages: list[PageLayout], bookmarks: list[Bookmark], declared_title: str, page_breaks: bool, budget: Budget
) -> tuple[list[Block], str | None]:
    """The blocks and the title. It uses up `pages`."""
    passages: list[Passage] = []
    for page in pages:
        passages.extend(page.passages)
    body = find_body_type(passages, pages)
    mark_furniture(pages, body, budget)
    used_labels: dict[str, Block] = {}
    for page in pages:
        budget.tick()
        mark_footnotes(page, body, used_labels, budget)
    content = [passage for passage in passages if not _is_furniture(passage.block)]
    join_caption_labels(content)
    join_continued_notes(content, not page_breaks)
    content = [passage for passage in content if not passage.traits & ABSORBED]
    title = build_outline(pages, content, bookmarks, declared_title, body, budget)
    join_passages(content, body, not page_breaks, budget)
    if not page_breaks:
        join_continued_tables(content, budget)
    link_endnotes(content, used_labels, budget)
    if used_labels:
        disown_labels(content, used_labels)
    _mend_hyphens(pages, passages, budget)
    return _blocks(pages, page_breaks, budget), _title_text(title) or declared_title or None


def _is_furniture(block: Block) -> bool:
    return block.type == PAGE_HEADER or block.type == PAGE_FOOTER


def _title_text(title: Passage | None) -> str:
    if title is None:
        return ""
    return "".join([inline.text for inline in title.block.inlines if not inline.style & NOTE]).strip()


def _mend_hyphens(pages: list[PageLayout], passages: list[Passage], budget: Budget) -> None:
    wrapped: i64 = 0
    hyphenated: i64 = 0
    for page in pages:
        wrapped += page.wrapped_lines
        hyphenated += page.hyphenated_lines
    if not any(passage.traits & HYPHENATED for passage in passages):
        return
    spelling = Spelling()
    texts = [
        passage
        for passage in passages
        if not passage.traits & (FINISHED | ABSORBED) and passage.block.type != CODE_BLOCK
    ]
    for passage in texts:
        budget.tick()
        spelling.learn(passage.block.inlines)
    spelling.judge(wrapped >= FEWEST_WRAPPED_LINES and float(hyphenated) < HYPHENATED_SHARE * float(wrapped))
    for passage in texts:
        budget.tick()
        if passage.traits & HYPHENATED:
            spelling.mend(passage.block.inlines)


def _blocks(pages: list[PageLayout], page_breaks: bool, budget: Budget) -> list[Block]:
    builder = ListBuilder()
    previous: i64 = 0
    for page in pages:
        if page_breaks or page.number != previous + 1:
            builder.close()
        if page_breaks and previous:
            builder.blocks.append(
                Block(PAGE_BREAK, locations=[Location(page.number, (0.0, 0.0, page.width, 0.0))])
            )
        previous = page.number
        for passage in gather_footnotes(page.passages):
            budget.tick()
            block = passage.block
            if block.type == FOOTNOTE or _is_furniture(block) or passage.traits & ASIDE:
                builder.add_aside(block)
            else:
                builder.add(passage)
    builder.close()
    return builder.blocks
