"""Finds the lines around a table that say what it is: its caption, its title and its units."""

import re
from typing import Final

from unpress.model.blocks import CAPTION, PARAGRAPH, TABLE, Block, text_block

MOST_TITLE_LINES: Final = 4  # a company, a statement's name, its period and its units
LONGEST_TITLE: Final = 160  # characters
LONGEST_LEAD_IN: Final = 250
LOOK_AHEAD: Final = MOST_TITLE_LINES + 3  # blocks, to the next table and what follows it
FIRST_SENTENCE: Final = re.compile(r"(?s).{20,160}?(?=\.\s)|.{1,160}(?=\s)|.{1,160}")
NOTE_STARTS: Final = ("(", "[", "Note")
TABLE_LABEL: Final = re.compile(
    r"(?i)(?:tab(?:\.|le|elle|el|ella|leau|la|ela)|cuadro|таблица|表) ?[A-Z]?[-.]?[\dIVX]"
)
FIGURE_LABEL: Final = re.compile(r"(?i)fig|abb|chart|illustr|рис|图|図")
UNITS: Final = re.compile(
    r"(?i)\(.*\)\.?$|[(\[]?(?:all )?(?:amounts|figures|values|numbers|dollars|units?|in)\b.*"
    r"(?:thousand|million|billion|000|percent|%)"
)
SENTENCE_ENDS: Final = (".", "!", "?", "。", ",", ";", "”", '"')


def with_captions(blocks: list[Block]) -> list[list[Block]]:
    """Each block alone, but a table together with its titles above and its caption above or below."""
    groups: list[list[Block]] = []
    for index, block in enumerate(blocks):
        if block.type == TABLE:
            free = 0
            while free < min(len(groups), MOST_TITLE_LINES) and _is_lone_text(groups[-1 - free]):
                free += 1
            count = _count_titles(blocks[index - free : index])
            groups[len(groups) - count :] = [blocks[index - count : index + 1]]
        elif (
            groups
            and groups[-1][-1].type == TABLE
            and _closes(groups[-1], blocks[index : index + LOOK_AHEAD])
        ):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def shortened(titles: list[Block]) -> list[Block]:
    """The titles, with each long one cut after its first sentence."""
    starts: list[Block] = []
    for title in titles:
        start = FIRST_SENTENCE.match(title.text.strip())
        if start is None or _length(title) <= LONGEST_TITLE:
            starts.append(title)
        else:
            starts.append(text_block(PARAGRAPH, start[0].rstrip() + "…"))
    return starts


def worth(title: Block) -> int:
    """A rank, for when not all titles can be repeated: the units matter most, and then the caption."""
    return 2 if UNITS.match(title.text) else 1 if _is_caption(title) else 0


def _is_lone_text(group: list[Block]) -> bool:
    return len(group) == 1 and group[0].type in (PARAGRAPH, CAPTION)


def _count_titles(above: list[Block]) -> int:
    """How many of these, from the last, belong to the table: all from its caption on, or else the short lines."""
    count = 0
    for block in above[::-1]:
        if _is_caption(block):
            return len(above) - above.index(block)
        if not _is_note(block):
            break
    while count < len(above) and _is_title(above[-1 - count]):
        count += 1
    return count


def _is_note(block: Block) -> bool:
    """Whether the block may stand between a caption and its table."""
    return _is_title(block) or (block.type == PARAGRAPH and block.text.lstrip().startswith(NOTE_STARTS))


def _is_caption(block: Block) -> bool:
    if block.type == CAPTION:
        return not FIGURE_LABEL.match(block.text)
    return block.type == PARAGRAPH and _length(block) <= LONGEST_TITLE and bool(TABLE_LABEL.match(block.text))


def _length(block: Block) -> int:
    return sum([len(inline.text) for inline in block.inlines])


def _is_title(block: Block) -> bool:
    """Whether the block is a short line that is no sentence, gives units, or leads in with a colon."""
    if block.type != PARAGRAPH or not 0 < _length(block) <= LONGEST_LEAD_IN:
        return False
    text = block.text.strip()
    if len(text) > LONGEST_TITLE:
        return text.endswith(":")
    return not text.endswith(SENTENCE_ENDS) or bool(UNITS.match(text))


def _closes(group: list[Block], following: list[Block]) -> bool:
    """Whether the first of the following blocks is the caption of the table above, and not of the next."""
    if not _is_caption(following[0]) or any(_is_caption(block) for block in group):
        return False
    for index in range(1, len(following) - 1):
        if following[index].type == TABLE:
            return _is_caption(following[index + 1])
        if not _is_note(following[index]):
            return True
    return following[-1].type != TABLE
