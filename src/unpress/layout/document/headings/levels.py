"""The level of each heading, consistent over the document.

Bookmarks and tags give levels outright. Otherwise headings that look alike share a level: one below the headings
that they usually stand under. Numbers say which stands under which, and so does the size of the type.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import FROM_OCR, UNDERLINED, DraftBlock
from unpress.layout.blocks.measures import SAME_SIZE, SAME_SIZE_IN_SCAN, are_within
from unpress.layout.document.body_font import BodyFont
from unpress.layout.text.characters import is_capitals
from unpress.layout.text.markers import section_depth, section_number_end, skip_roman
from unpress.layout.text.section_names import division_label_end, is_part, is_usual_name
from unpress.model.inlines import BOLD, ITALIC

DEEPEST_LEVEL: Final = 6
BOLD_WEIGHT: Final = 4
MOST_KINDS: Final = 64
# HeadingStyle.depth, beside the depth of a decimal number
UNNUMBERED: Final = 0
PART: Final = -2
CHAPTER: Final = -1


@final
class HeadingStyle:
    """Headings that are set and numbered alike. `votes` counts the levels that its headings have been given."""

    def __init__(self, heading: DraftBlock, depth: i64, body: BodyFont) -> None:
        self.size = heading.size
        self.style: i64 = heading.style & (BOLD | ITALIC)
        self.capitals = is_capitals(heading.text)
        self.marked = heading.color != body.color or heading.traits & UNDERLINED != 0
        self.tolerance = SAME_SIZE_IN_SCAN if heading.traits & FROM_OCR else SAME_SIZE
        self.depth = depth
        self.count: i64 = 0
        self.last = heading
        self.votes = [0] * (DEEPEST_LEVEL + 1)
        self.level: i64 = 0

    def has_size_of(self, other: "HeadingStyle") -> bool:
        return are_within(self.size, other.size, self.tolerance)

    def weight(self) -> i64:
        """Bold counts for more than capitals, and italics for less than none."""
        weight: i64 = (BOLD_WEIGHT if self.style & BOLD else 0) - (1 if self.style & ITALIC else 0)
        return weight + 2 if self.capitals and self.depth <= UNNUMBERED else weight

    def outranks(self, other: "HeadingStyle") -> bool:
        both_numbered = self.depth != UNNUMBERED and other.depth != UNNUMBERED
        if both_numbered and self.depth < other.depth and SAME_SIZE * self.size >= other.size:
            return True
        if both_numbered and self.depth > 1 and other.depth > 1:
            return self.depth < other.depth
        if not self.has_size_of(other):
            return self.size > other.size
        if self.weight() != other.weight():
            return self.weight() > other.weight()
        if self.marked != other.marked:
            return self.marked
        return self.depth > 1 and other.depth == UNNUMBERED

    def take_majority(self) -> None:
        most = max(self.votes)
        if most > 0:
            self.level = self.votes.index(most)


def _depth(text: str) -> i64:
    if division_label_end(text):
        return PART if is_part(text) else CHAPTER
    depth = section_depth(text)
    if depth == 1 and not text[0].isdigit():
        end = section_number_end(text)
        return CHAPTER if skip_roman(text, 0) == end - 1 and text[0] != "L" else 1
    return depth


def _kind_of(heading: DraftBlock, kinds: list[HeadingStyle], body: BodyFont) -> HeadingStyle:
    new = HeadingStyle(heading, _depth(heading.text), body)
    for kind in kinds:
        if kind.depth == new.depth and kind.has_size_of(new):
            if kind.depth > UNNUMBERED or (
                kind.style == new.style and kind.capitals == new.capitals and kind.marked == new.marked
            ):
                return kind
    if len(kinds) == MOST_KINDS:
        return kinds[-1]
    kinds.append(new)
    return new


def assign_levels(headings: list[DraftBlock], top: i64, shifted: bool, body: BodyFont) -> None:
    """Set each heading's level. `top` is the highest to give.

    Levels from bookmarks and tags stay, or are `shifted` down by one.
    """
    kinds: list[HeadingStyle] = []
    members = [_kind_of(heading, kinds, body) for heading in headings]
    for heading, kind in zip(headings, members):
        kind.count += 1
        kind.last = heading
        if heading.block.level:
            heading.block.level = min(heading.block.level + (1 if shifted else 0), DEEPEST_LEVEL)
            kind.votes[heading.block.level] += 1
    for kind in kinds:
        kind.take_majority()
    declared = any(kind.level for kind in kinds)
    _vote_by_nesting(headings, members, kinds, top)
    numbered = [kind for kind in kinds if kind.depth != UNNUMBERED]
    for kind in numbered:
        kind.take_majority()
    if not declared:
        _keep_depths_apart(numbered)
    for kind in kinds:
        kind.level = kind.level or _level_of_numbered_style(kind, numbered)
    _vote_by_nesting(headings, members, kinds, top)
    for kind in kinds:
        kind.take_majority()
    _settle(headings, members, top)


def _settle(headings: list[DraftBlock], members: list[HeadingStyle], top: i64) -> None:
    """Give each heading its kind's level. One without a number goes just below its parent, so it skips no level."""
    parents: list[tuple[int, HeadingStyle, DraftBlock]] = []  # with the level that each was meant to have
    for heading, kind in zip(headings, members):
        level = heading.block.level or kind.level
        is_free = not heading.block.level and kind.depth == UNNUMBERED
        while parents and parents[-1][0] >= level:
            parent = parents[-1][1]
            if is_free and parent.depth == UNNUMBERED and parent.count > 1 and parent.outranks(kind):
                if parent.has_size_of(kind) or parents[-1][2].page == heading.page:
                    break
            parents.pop()
        heading.block.level = level
        if is_free:
            heading.block.level = min(parents[-1][2].block.level + 1, DEEPEST_LEVEL) if parents else top
        parents.append((level, kind, heading))


def _keep_depths_apart(numbered: list[HeadingStyle]) -> None:
    """Put each depth of numbering below the one before. An extract may begin at 5.2, which is still below 6."""
    for depth in range(2, i64(DEEPEST_LEVEL)):
        above = [
            kind.level
            for kind in numbered
            if kind.depth == depth - 1 or (depth == 2 and kind.depth == CHAPTER)
        ]
        for kind in numbered:
            if above and kind.depth == depth:
                kind.level = max(kind.level, min(min(above) + 1, DEEPEST_LEVEL))


def _level_of_numbered_style(kind: HeadingStyle, numbered: list[HeadingStyle]) -> i64:
    """The level of numbered headings in the same font, or 0. A preface is set like a chapter, but has no number."""
    for other in numbered:
        if other.count > 1 and other.depth < 2 and other.has_size_of(kind) and other.style == kind.style:
            return other.level
    return 0


def _vote_by_nesting(
    headings: list[DraftBlock], members: list[HeadingStyle], kinds: list[HeadingStyle], top: i64
) -> None:
    for kind in kinds:
        kind.votes = [0] * (DEEPEST_LEVEL + 1)
    open_headings: list[DraftBlock] = []
    open_kinds: list[HeadingStyle] = []
    open_levels: list[int] = []
    for heading, kind in zip(headings, members):
        while open_kinds and not _stands_under(heading, kind, open_headings[-1], open_kinds[-1]):
            open_headings.pop()
            open_kinds.pop()
            open_levels.pop()
        level: i64 = heading.block.level or kind.level
        if not level:
            level = min(open_levels[-1] + 1 if open_levels else top, DEEPEST_LEVEL)
            kind.votes[level] += 1
        # A lone line of large type, as on a cover, does not push all that follows down a level.
        on_cover = heading.page == headings[0].page < headings[-1].page - 1
        is_lone = kind.count == 1 and kind.depth == UNNUMBERED and not heading.block.level
        if not (on_cover and is_lone) or is_usual_name(heading.text):
            open_headings.append(heading)
            open_kinds.append(kind)
            open_levels.append(level)


def _stands_under(
    heading: DraftBlock, kind: HeadingStyle, parent: DraftBlock, parent_kind: HeadingStyle
) -> bool:
    if not parent_kind.outranks(kind):
        return False
    if parent_kind.depth != UNNUMBERED or kind.depth == UNNUMBERED or kind.depth > 1:
        return True
    if heading.page == parent.page:
        return True
    # Chapters do not stand under the front matter, however large its headings are.
    return parent_kind.last.page >= heading.page and (kind.depth == 1 or not is_usual_name(parent.text))
