"""Finds headings that stand out too little to be sure of one by one, but are many and all set alike.

Italics, a colour, small capitals or a font may be all that marks them. A style is a heading's if nearly all its uses
are short lines that introduce body text.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.blocks.drafts import (
    CONTENTS_ENTRY,
    IN_MARGIN,
    LINKED,
    MONOSPACE,
    NO_NEIGHBOUR,
    ONE_STYLE,
    SMALL_CAPITALS,
    UNDERLINED,
    DraftBlock,
)
from unpress.layout.blocks.measures import MUCH_SMALLER, SAME_SIZE, TITLE_WORDS
from unpress.layout.document.body_font import BodyFont, FontKey, font_key, is_running_text
from unpress.layout.page.distances import NEAR_EDGE
from unpress.layout.text.characters import (
    COMMA,
    count_letters,
    final_mark,
    first_code,
    is_capitals,
    is_full_stop,
    is_letter,
    is_lower,
)
from unpress.layout.text.markers import ENUMERATOR, NO_MARKER, section_number_end
from unpress.layout.text.section_names import is_statement_label
from unpress.model.blocks import HEADING, TABLE

FEWEST_HEADINGS: Final = 2
HEADING_SHARE: Final = 0.6  # of the uses of a style
SECTION_WORDS: Final = 7  # that a heading introduces, at least
LONE_SPACE: Final = 0.7  # em above the only heading of a style
SECTION_REACH: Final = 4  # drafts

Style = tuple[FontKey, int]
CAPITALS: Final = 1  # beside the traits of a Style
LETTERED: Final = 2


@final
class Uses:
    """How many drafts have one style, and those of them that read as headings."""

    def __init__(self) -> None:
        self.count: i64 = 0
        self.titles: list[DraftBlock] = []


def headings_in_series(drafts: list[DraftBlock], body: BodyFont) -> list[DraftBlock]:
    """The paragraphs that are headings by their style. Drafts that are headings already count for theirs."""
    styles: dict[Style, Uses] = {}
    for index in range(i64(len(drafts))):
        draft = drafts[index]
        if (draft.block.type == HEADING or is_running_text(draft)) and not draft.traits & CONTENTS_ENTRY:
            marks = _marks(draft)
            if marks or draft.font != body.font or draft.color != body.color:
                key = (font_key(draft), int(marks))
                uses = styles.get(key) or styles.setdefault(key, Uses())
                uses.count += 1
                if draft.block.type == HEADING or (
                    _is_title(draft, body) and _opens_text(drafts, index, body)
                ):
                    uses.titles.append(draft)
    found: list[DraftBlock] = []
    for uses in styles.values():
        if len(uses.titles) >= HEADING_SHARE * float(uses.count):
            if len({draft.text for draft in uses.titles}) >= FEWEST_HEADINGS or _stands_alone(uses, body):
                found += [draft for draft in uses.titles if draft.block.type != HEADING]
    return found


def _stands_alone(uses: Uses, body: BodyFont) -> bool:
    """Whether the only line in a style has the space above it that a heading has."""
    draft = uses.titles[0]
    if uses.count > 1 or draft.size < body.size:
        return False
    return (
        max(draft.space_below + NEAR_EDGE * draft.size, LONE_SPACE * draft.size)
        < draft.space_above
        < NO_NEIGHBOUR
    )


def _marks(draft: DraftBlock) -> i64:
    marks = draft.traits & (SMALL_CAPITALS | UNDERLINED)
    if draft.text and not marks and is_capitals(draft.text):
        marks = CAPITALS
    is_lettered = draft.marker == ENUMERATOR and is_letter(first_code(draft.text))
    return marks or (LETTERED if is_lettered and section_number_end(draft.text) else 0)


def _is_title(draft: DraftBlock, body: BodyFont) -> bool:
    text = draft.text
    if draft.line_count > 2 or not 0 < draft.words <= TITLE_WORDS or draft.size < MUCH_SMALLER * body.size:
        return False
    if draft.traits & (LINKED | IN_MARGIN) or (draft.traits & MONOSPACE and not body.monospace):
        return False
    if (
        not draft.traits & ONE_STYLE
        or draft.marker not in (NO_MARKER, ENUMERATOR)
        or is_lower(first_code(text))
    ):
        return False
    mark = final_mark(text)
    if mark == COMMA or (is_full_stop(mark) and section_number_end(text) == 0):
        return False
    return 2 * count_letters(text) > len(text) > 2 and "=" not in text and not is_statement_label(text)


def _opens_text(drafts: list[DraftBlock], index: i64, body: BodyFont) -> bool:
    """Whether it stands nearer to what follows than to what precedes, and body text or a table follows soon."""
    draft = drafts[index]
    if draft.space_above + NEAR_EDGE * draft.size < draft.space_below < NO_NEIGHBOUR:
        if index > 0 and drafts[index - 1].block.type != HEADING:
            return False
    words: i64 = 0
    for following in drafts[index + 1 : index + 1 + SECTION_REACH]:
        if following.block.type == TABLE:
            return True
        is_alike = (
            following.font == draft.font
            and following.color == draft.color
            and _marks(following) == _marks(draft)
        )
        if is_alike or following.traits & CONTENTS_ENTRY:
            return False
        if following.size > SAME_SIZE * max(draft.size, body.size):
            return False
        if words == 0 and (is_lower(first_code(following.first_line)) or following.traits & MONOSPACE):
            return False
        if following.font == body.font:
            words += following.words
        if words >= SECTION_WORDS:
            return True
    return False
