"""The title and the headings of a document, with their levels."""

from mypy_extensions import i64

from unpress.layout.body_type import BodyType
from unpress.layout.bookmarks import apply_bookmarks, count_from_one
from unpress.layout.heading_levels import assign_levels
from unpress.layout.headings import mark_headings
from unpress.layout.joins import merge_into
from unpress.layout.markers import is_page_number
from unpress.layout.passages import ABSORBED, FINISHED, Passage
from unpress.layout.section_names import division_label_end
from unpress.layout.title import find_title
from unpress.model.blocks import HEADING
from unpress.model.budget import Budget
from unpress.model.inlines import BOLD, CODE, ITALIC
from unpress.model.page import Bookmark


def build_outline(
    passages: list[Passage], bookmarks: list[Bookmark], declared_title: str, body: BodyType, budget: Budget
) -> Passage | None:
    """Retypes the headings among `passages`, and gives the title."""
    mark_headings(passages, body, budget)
    _join_chapter_labels(passages)
    passages = [passage for passage in passages if not passage.traits & (ABSORBED | FINISHED)]
    apply_bookmarks(passages, bookmarks, budget)
    title = find_title(passages, declared_title, body)
    headings = [passage for passage in passages if passage.block.type == HEADING and passage is not title]
    declared = [heading for heading in headings if heading.block.level]
    count_from_one(declared if declared else _take_tagged_levels(headings))
    assign_levels(headings, 1 if title is None else 2)
    if title is not None:
        title.block.level = 1
        headings.append(title)
    for heading in headings:
        for inline in heading.block.inlines:
            inline.style &= ~(BOLD | (heading.style & (ITALIC | CODE)))
    return title


def _join_chapter_labels(passages: list[Passage]) -> None:
    """ "Chapter 3" on a line of its own is part of the heading below it."""
    for index in range(1, i64(len(passages))):
        label = passages[index - 1]
        heading = passages[index]
        if heading.block.type != HEADING or label.page != heading.page or label.words > 3 or not label.text:
            continue
        if label.traits & ABSORBED or heading.traits & FINISHED or heading.top < label.top:
            continue
        is_number = label.block.type == HEADING and is_page_number(label.text, 0)
        if is_number or (
            division_label_end(label.text) == len(label.text) and heading.size >= 0.8 * label.size
        ):
            merge_into(label, heading)
            label.block.type = HEADING
            label.text = f"{label.text} {heading.text}"
            label.size = heading.size
            label.style = heading.style
            label.role = heading.role


def _take_tagged_levels(headings: list[Passage]) -> list[Passage]:
    """Tags that give every heading one level say nothing of levels."""
    tagged = [heading for heading in headings if len(heading.role) == 2 and heading.role[1].isdigit()]
    if len({heading.role for heading in tagged}) < 2:
        return []
    for heading in tagged:
        heading.block.level = int(heading.role[1])
    return tagged
