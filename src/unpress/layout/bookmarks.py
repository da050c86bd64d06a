"""Finds the passage that each bookmark names, and makes it a heading of the bookmark's level."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.characters import comparable
from unpress.layout.headings import is_candidate
from unpress.layout.markers import section_number_end
from unpress.layout.passages import Passage
from unpress.layout.section_names import division_label_end
from unpress.model.blocks import HEADING
from unpress.model.budget import Budget
from unpress.model.page import Bookmark

MOST_TRIES: Final = 200  # passages of one page


def _bare(text: str) -> str:
    """Without its number, which either side may leave out."""
    return comparable(text[max(division_label_end(text), section_number_end(text)) :]) or comparable(text)


def apply_bookmarks(passages: list[Passage], bookmarks: list[Bookmark], budget: Budget) -> None:
    if not bookmarks:
        return
    headings: dict[int, list[Passage]] = {}
    others: dict[int, list[Passage]] = {}
    for passage in passages:
        if passage.block.type == HEADING and passage.text:
            headings.setdefault(passage.page, []).append(passage)
        elif passage.line_count <= 2 and is_candidate(passage):
            others.setdefault(passage.page, []).append(passage)
    found: list[Passage] = []
    for bookmark in bookmarks:
        budget.tick()
        match = _find(bookmark, headings.get(bookmark.page)) or _find(bookmark, others.get(bookmark.page))
        if match is not None:
            match.block.type = HEADING
            match.block.level = max(1, bookmark.level)
            found.append(match)
    count_from_one(found)


def _find(bookmark: Bookmark, passages: list[Passage] | None) -> Passage | None:
    if passages is None:
        return None
    title = bookmark.title.strip()
    waiting = [passage for passage in passages[:MOST_TRIES] if not passage.block.level]
    for passage in waiting:
        if title and passage.text.endswith(title) and len(passage.text) < len(title) + 12:
            if (
                passage.block.type == HEADING
                or len(passage.text) <= len(title) + section_number_end(passage.text) + 1
            ):
                return passage
    bare = _bare(title)
    for passage in waiting:
        if bare and abs(len(passage.text) - len(title)) < 30 and _bare(passage.text) == bare:
            return passage
    return None


def count_from_one(headings: list[Passage]) -> None:
    """Shift the levels so that the highest is 1."""
    if headings:
        highest: i64 = min([heading.block.level for heading in headings])
        for heading in headings:
            heading.block.level -= highest - 1
