"""Which table or figures each caption belongs to."""

import re
from collections.abc import Callable
from typing import Final

from unpress.model.blocks import CAPTION, FIGURE, PARAGRAPH, TABLE, Block, box_of_block, is_header_or_footer
from unpress.model.boxes import distance, padded, share_within, union
from unpress.runtime.budget import Budget

NAMES_A_TABLE: Final = re.compile(r"tab|таб|cuadro|quadro|bảng|表|표|جدول|טבלה", re.IGNORECASE)
NAMES_A_LISTING: Final = re.compile(r"listing|algorithm", re.IGNORECASE)
NAME_AND_NUMBER: Final = re.compile(
    r"\s*[^\W\d]+\.?\s*(?:[A-Z]?[-.]?\d+(?:[-.–]\d+)*[a-z]?|[IVX]+\b|[A-Z]\b)"
)
WORD: Final = re.compile(r"[^\W\d_]{2}|[\u3400-\ud7a3]")  # one ideograph or syllable is a word
PANEL_LETTER: Final = re.compile(r"\(?\w\)")
REACH: Final = 48.0  # points between a caption and its figure, or between two panels
LABEL_REACH: Final = 30.0  # points around a figure
LABEL_INSIDE: Final = 0.9  # of a longer label's area, which lies within that reach
LONGEST_LABEL: Final = 60  # characters, as of "(a) Before training"
MOST_NEIGHBOURS: Final = 64


class Captions:
    """`of_tables` also says whether the caption comes first. The panels of one figure share a caption."""

    def __init__(self, blocks: list[Block], is_running: Callable[[Block], bool], budget: Budget) -> None:
        self.of_figures: dict[Block, Block] = {}
        self.of_tables: dict[Block, tuple[Block, bool]] = {}
        self.in_tables: set[Block] = set()
        placed = [block for block in blocks if block.locations and not is_header_or_footer(block)]
        content = [block for block in placed if not is_running(block)]
        for index, block in enumerate(content):
            budget.tick()
            if block.type == CAPTION and not NAMES_A_LISTING.match(block.text) and not _is_of_panel(block):
                before = content[max(0, index - MOST_NEIGHBOURS) : index][::-1]
                after = content[index + 1 : index + 1 + MOST_NEIGHBOURS]
                if NAMES_A_TABLE.match(block.text) and self._give_to_table(block, before[:1], after[:1]):
                    continue
                self._give_to_figures(block, before, after)

    def _give_to_table(self, caption: Block, before: list[Block], after: list[Block]) -> bool:
        tables = [each for each in after + before if each.type == TABLE and each not in self.of_tables]
        nearest = min(tables, key=lambda table: _gap(caption, table), default=None)
        if nearest is None or _gap(caption, nearest) > REACH:
            return False
        self.of_tables[nearest] = (caption, nearest in after)
        self.in_tables.add(caption)
        return True

    def _give_to_figures(self, caption: Block, before: list[Block], after: list[Block]) -> None:
        sides = [panels for side in (before, after) if (panels := self._panels(caption, side))]
        for panel in min(sides, key=lambda panels: _gap(caption, panels[0]), default=[]):
            self.of_figures[panel] = caption

    def _panels(self, caption: Block, neighbours: list[Block]) -> list[Block]:
        """The unbroken series of figures next to the caption, nearest first. Only labels may stand between them."""
        page = caption.locations[0].page
        reached = box_of_block(caption)
        figures = [each for each in neighbours if each.type == FIGURE and each.locations[0].page == page]
        panels: list[Block] = []
        for block in neighbours:
            if block.locations[0].page != page or block in self.of_figures:
                break
            if block.type != FIGURE and not _is_label(block, figures):
                break
            if distance(reached, box_of_block(block)) > (2.0 * REACH if panels else REACH):
                if block.type == FIGURE:
                    break
                continue
            reached = union(reached, box_of_block(block))
            panels += [block] if block.type == FIGURE else []
        return panels


def describes(caption: str) -> bool:
    """Whether the caption says more than a bare "Figure 3"."""
    opening = NAME_AND_NUMBER.match(caption)
    return has_word(caption[opening.end() if opening else 0 :])


def has_word(text: str) -> bool:
    return WORD.search(text) is not None


def _is_of_panel(block: Block) -> bool:
    return block.type == CAPTION and PANEL_LETTER.match(block.text) is not None


def _is_label(block: Block, figures: list[Block]) -> bool:
    if block.type != PARAGRAPH:
        return _is_of_panel(block)
    if len(block.text) <= LONGEST_LABEL:
        return True
    reaches = (padded(box_of_block(figure), LABEL_REACH) for figure in figures)
    return any(share_within(box_of_block(block), reach) > LABEL_INSIDE for reach in reaches)


def _gap(caption: Block, block: Block) -> float:
    page = caption.locations[0].page
    boxes = [place.bbox for place in block.locations if place.page == page and place.bbox]
    return min([distance(box_of_block(caption), box) for box in boxes], default=float("inf"))
