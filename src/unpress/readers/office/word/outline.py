"""Decides what each paragraph of a word processor's document is: a heading, a list item, code or text."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import CODE_BLOCK, HEADING, PARAGRAPH, Block
from unpress.model.inlines import Inline
from unpress.readers.office.common.flow import BlockFlow, ListMarker
from unpress.readers.office.common.paragraphs import (
    ATOMIC,
    heading_blocks,
    hold_paragraph,
    paragraph_blocks,
    without_code,
)
from unpress.readers.office.common.roles import TITLE, add_paragraph
from unpress.readers.office.word.headings import HeadingFinder
from unpress.runtime.budget import Budget

BODY_TEXT: Final = 9  # as an outline level, which counts from 0
USUAL_SIZE: Final = 20  # in half-points, where nothing states one
TYPED_BULLETS: Final = ("•", "·", "▪", "●", "◦")


def level_of(outline_level: i64) -> i64:
    """The heading level, from 1, for one of Word's outline levels. 0 for body text."""
    return outline_level + 1 if 0 <= outline_level < BODY_TEXT else 0


def _take_typed_bullet(inlines: list[Inline]) -> bool:
    """Whether a paragraph starts with a bullet and a gap, in place of a list. The bullet is then removed."""
    if not inlines or not inlines[0].text.startswith(TYPED_BULLETS) or inlines[0].style & ATOMIC:
        return False
    rest = "".join([inline.text for inline in inlines])[1:]
    if not rest[:1].isspace() or rest.isspace():
        return False
    inlines[0].text = inlines[0].text[1:]
    return True


@final
class Outline:
    def __init__(self, budget: Budget, finds_headings: bool = True) -> None:
        self.budget = budget
        self.finder = HeadingFinder(budget) if finds_headings else None
        self.title: str | None = None

    def add(
        self,
        flow: BlockFlow,
        inlines: list[Inline],
        level: i64,
        role: str,
        marker: ListMarker | None,
        indent: i64,
        size: i64,
    ) -> None:
        """Adds a paragraph to `flow`. `level` is 0 unless its style is a heading's, and `size` is in half-points."""
        if marker is None and not level and not role and _take_typed_bullet(inlines):
            marker = ListMarker("", 0, -1, indent)
        hold_paragraph(self.budget, inlines, marker is not None)
        label = "" if marker is None else marker.label
        if level or role == TITLE:
            without_code(inlines)
            blocks = heading_blocks(inlines, 1 if role == TITLE else level, label)
            if role == TITLE and self.title is None and blocks and blocks[0].type == HEADING:
                self.title = blocks[0].text
            flow.add(blocks)
        elif marker is not None and role != CODE_BLOCK:
            blocks = paragraph_blocks(inlines)
            flow.add_item(marker, blocks)
        else:
            blocks = add_paragraph(flow, inlines, role, indent)
        if self.finder is None or not blocks:
            return
        if blocks[0].type == HEADING:
            self.finder.add_styled(blocks[0].level, size or USUAL_SIZE, role == TITLE)
        elif blocks[0].type == PARAGRAPH:
            may_be_heading = not role and (marker is None or bool(label))
            self.finder.add(blocks[0], size or USUAL_SIZE, label, may_be_heading)

    def with_headings(self, body: list[Block]) -> list[Block]:
        """The main text, with the titles that were made by hand as headings."""
        return body if self.finder is None else self.finder.promote(body)
