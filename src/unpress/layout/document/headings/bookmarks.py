"""Finds the draft that each bookmark names, and makes it a heading of the bookmark's level."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import DraftBlock
from unpress.layout.document.headings.selection import is_candidate
from unpress.layout.text.characters import comparable
from unpress.layout.text.markers import section_number_end
from unpress.layout.text.section_names import division_label_end
from unpress.model.blocks import HEADING
from unpress.model.page import Bookmark
from unpress.runtime.budget import Budget

MOST_TRIES: Final = 200  # drafts of one page that may have a prefix of any kind before the title
LONGEST_PREFIX: Final = 12  # characters of any kind before the title
LONGEST_CHAPTER_LABEL: Final = 30  # characters of a label such as "Chapter Twelve"


def _bare(text: str) -> str:
    """Without its number, which either side may leave out."""
    return comparable(text[max(division_label_end(text), section_number_end(text)) :]) or comparable(text)


@final
class Candidates:
    """The drafts of one page that a bookmark may name. One that has a level is already taken."""

    def __init__(self) -> None:
        self.drafts: list[DraftBlock] = []
        self.by_wording: dict[str, list[DraftBlock]] | None = None  # each from the bottom, once it is needed

    def find(self, title: str) -> DraftBlock | None:
        for index in range(min(len(self.drafts), MOST_TRIES)):
            draft = self.drafts[index]
            if not draft.block.level and _ends_with(draft, title):
                return draft
        if not self.drafts:
            return None
        if self.by_wording is None:
            self.by_wording = {}
            for draft in reversed(self.drafts):
                self.by_wording.setdefault(_bare(draft.text), []).append(draft)
        bare = _bare(title)
        alike = self.by_wording.get(bare) if bare else None
        while alike and alike[-1].block.level:
            alike.pop()
        return alike[-1] if alike and abs(len(alike[-1].text) - len(title)) < LONGEST_CHAPTER_LABEL else None


def _ends_with(draft: DraftBlock, title: str) -> bool:
    text = draft.text
    if not title or len(text) >= len(title) + LONGEST_PREFIX or not text.endswith(title):
        return False
    return draft.block.type == HEADING or len(text) <= len(title) + section_number_end(text) + 1


def apply_bookmarks(drafts: list[DraftBlock], bookmarks: list[Bookmark], budget: Budget) -> None:
    if not bookmarks:
        return
    headings = {bookmark.page: Candidates() for bookmark in bookmarks}
    others = {page: Candidates() for page in headings}
    for draft in drafts:
        if draft.page not in headings:
            continue
        if draft.block.type == HEADING and draft.text:
            headings[draft.page].drafts.append(draft)
        elif draft.line_count <= 2 and is_candidate(draft):
            others[draft.page].drafts.append(draft)
    found: list[DraftBlock] = []
    for bookmark in bookmarks:
        budget.tick()
        title = bookmark.title.strip()
        match = headings[bookmark.page].find(title) or others[bookmark.page].find(title)
        if match is not None:
            match.block.type = HEADING
            match.block.level = max(1, bookmark.level)
            found.append(match)
    count_from_one(found)


def count_from_one(headings: list[DraftBlock]) -> None:
    """Shift the levels so that the highest is 1."""
    if headings:
        highest: i64 = min([heading.block.level for heading in headings])
        for heading in headings:
            heading.block.level -= highest - 1
