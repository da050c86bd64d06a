"""Finds the passage that each bookmark names, and makes it a heading of the bookmark's level."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.characters import comparable
from unpress.layout.headings import is_candidate
from unpress.layout.markers import section_number_end
from unpress.layout.passages import Passage
from unpress.layout.section_names import division_label_end
from unpress.model.blocks import HEADING
from unpress.model.budget import Budget
from unpress.model.page import Bookmark

MOST_TRIES: Final = 200  # passages of one page that may have a prefix of any kind before the title


def _bare(text: str) -> str:
    """Without its number, which either side may leave out."""
    return comparable(text[max(division_label_end(text), section_number_end(text)) :]) or comparable(text)


@final
class Candidates:
    """Passages of one page. One that has a level is spoken for."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.by_wording: dict[str, list[Passage]] | None = None  # each from the bottom, once it is needed

    def find(self, title: str) -> Passage | None:
        for index in range(min(len(self.passages), MOST_TRIES)):
            passage = self.passages[index]
            if not passage.block.level and _ends_with(passage, title):
                return passage
        if not self.passages:
            return None
        if self.by_wording is None:
            self.by_wording = {}
            for passage in reversed(self.passages):
                self.by_wording.setdefault(_bare(passage.text), []).append(passage)
        bare = _bare(title)
        alike = self.by_wording.get(bare) if bare else None
        while alike and alike[-1].block.level:
            alike.pop()
        return alike[-1] if alike and abs(len(alike[-1].text) - len(title)) < 30 else None


def _ends_with(passage: Passage, title: str) -> bool:
    text = passage.text
    if not title or len(text) >= len(title) + 12 or not text.endswith(title):
        return False
    return passage.block.type == HEADING or len(text) <= len(title) + section_number_end(text) + 1


def apply_bookmarks(passages: list[Passage], bookmarks: list[Bookmark], budget: Budget) -> None:
    if not bookmarks:
        return
    headings = {bookmark.page: Candidates() for bookmark in bookmarks}
    others = {page: Candidates() for page in headings}
    for passage in passages:
        if passage.page not in headings:
            continue
        if passage.block.type == HEADING and passage.text:
            headings[passage.page].passages.append(passage)
        elif passage.line_count <= 2 and is_candidate(passage):
            others[passage.page].passages.append(passage)
    found: list[Passage] = []
    for bookmark in bookmarks:
        budget.tick()
        title = bookmark.title.strip()
        match = headings[bookmark.page].find(title) or others[bookmark.page].find(title)
        if match is not None:
            match.block.type = HEADING
            match.block.level = max(1, bookmark.level)
            found.append(match)
    count_from_one(found)


def count_from_one(headings: list[Passage]) -> None:
    """Shift the levels so that the highest is 1."""
    if headings:
        highest: i64 = min([heading.block.level for heading in headings])
        for heading in headings:
            heading.block.level -= highest - 1
