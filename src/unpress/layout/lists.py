"""Nests passages into lists, by the indent and the form of their markers, and gathers those of a quotation."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.characters import (
    code_at,
    first_code,
    is_digit,
    is_upper,
    last_code,
)
from unpress.layout.inline_text import drop_start
from unpress.layout.markers import CHECK_BOX, ENUMERATOR, NO_MARKER, marker_length, offers_choices
from unpress.layout.passages import (
    ASIDE,
    BESIDE_FIGURE,
    CONTENTS_ENTRY,
    DRAWN_BULLET,
    FIGURE_TEXT,
    FINISHED,
    INDENTED,
    QUOTED,
    Passage,
)
from unpress.model.blocks import (
    CAPTION,
    CODE_BLOCK,
    FIGURE,
    FORMULA,
    LIST,
    LIST_ITEM,
    PARAGRAPH,
    QUOTE,
    TABLE,
    Block,
)
from unpress.model.geometry import Location, union

DEEPEST_LIST: Final = 8
SAME_INDENT: Final = 0.6  # em
FIGURE_GAP: Final = 5.0  # em
MOST_FLOATS: Final = 12  # between two items
INITIALS: Final = "AaIi"


@final
class OpenList:
    """`last` is the passage that begins its latest item."""

    def __init__(self, block: Block, form: i64, last: Passage) -> None:
        self.block = block
        self.form = form
        self.last = last
        self.label = ""  # of that item


def _label(passage: Passage) -> str:
    if passage.traits & DRAWN_BULLET:
        return ""
    return passage.first_line[: marker_length(passage.first_line, passage.marker)]


def _form(label: str, kind: i64) -> i64:
    """One number for the markers that can be of one list."""
    if kind != ENUMERATOR:
        return CHECK_BOX if kind == CHECK_BOX else i64(first_code(label)) << 2
    counter = code_at(label, len(label) - 2)
    alphabet: i64 = 0 if is_digit(counter) or counter == 0 else 1 if is_upper(counter) else 2
    return -1 - alphabet - (i64(last_code(label)) << 2 if counter else 0)


@final
class ListBuilder:
    """Takes passages in reading order, and adds their blocks to `blocks` or to the item that they belong to."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.open: list[OpenList] = []
        self.quote: Block | None = None  # the latest
        self.floats: list[Passage] = []  # they are the last item's if the list goes on after them
        self.deferred: list[Block] = []  # those, notes and furniture, which wait for the end of a list

    def add(self, passage: Passage) -> None:
        if self.open and len(self.floats) < MOST_FLOATS and _is_of_float(passage, len(self.floats) > 0):
            self.floats.append(passage)
            self.deferred.append(passage.block)
            return
        if self.floats:
            self._settle_floats(passage)
        if passage.marker != NO_MARKER and passage.block.type == PARAGRAPH and self._add_item(passage):
            return
        while self.open and not _lies_within(passage, self.open[-1].last):
            self.open.pop()
        if self.open:
            self._add_to_item(passage.block)
            return
        self.close()
        if passage.traits & QUOTED and passage.block.type == PARAGRAPH:
            if not self.blocks or self.blocks[-1] is not self.quote:
                self.quote = Block(QUOTE)
                self.blocks.append(self.quote)
            self.blocks[-1].children.append(passage.block)
            _cover(self.blocks[-1], passage.block.locations)
        else:
            self.blocks.append(passage.block)

    def add_aside(self, block: Block) -> None:
        (self.deferred if self.open else self.blocks).append(block)

    def close(self) -> None:
        if self.open:
            self.open = []
            self.floats = []
        if self.deferred:
            self.blocks.extend(self.deferred)
            self.deferred = []

    def _settle_floats(self, following: Passage) -> None:
        is_item = following.marker != NO_MARKER and following.block.type == PARAGRAPH
        label = _label(following) if is_item else ""
        form = _form(label, following.marker)
        goes_on = is_item and any(
            other.form == form and (form >= 0 or _is_next(other.label, label)) for other in self.open
        )
        if goes_on and _belong_to_item(self.floats, self.open[-1].last, following):
            start: i64 = len(self.deferred)
            for passage in reversed(self.floats):
                while self.deferred[start - 1] is not passage.block:
                    start -= 1
                del self.deferred[start - 1]
                start -= 1
            for passage in self.floats:
                self._add_to_item(passage.block)
            self.floats = []
        else:
            self.close()

    def _add_item(self, passage: Passage) -> bool:
        label = _label(passage)
        form = _form(label, passage.marker)
        if (
            passage.traits & (CONTENTS_ENTRY | ASIDE)
            or self._is_initial(label, form)
            or offers_choices(passage.first_line)
        ):
            return False
        inlines = drop_start(passage.block.inlines, len(label))
        if not inlines:
            return False
        self._open_list_for(passage, label, form)
        text = passage.block
        item = Block(
            LIST_ITEM, label=label if passage.marker in (ENUMERATOR, CHECK_BOX) else "", lines=text.lines
        )
        text.inlines = inlines
        text.lines = None
        self.open[-1].block.children.append(item)
        self.open[-1].last = passage
        self.open[-1].label = label
        self._add_to_item(text)
        return True

    def _is_initial(self, label: str, form: i64) -> bool:
        """ "J. Smith" begins no list."""
        if len(label) != 2 or label[1] != "." or not label[0].isalpha() or label[0] in INITIALS:
            return False
        return is_upper(first_code(label)) and not any(other.form == form for other in self.open)

    def _open_list_for(self, passage: Passage, label: str, form: i64) -> None:
        while self.open:
            current = self.open[-1]
            relation = self._relation(passage, form, current)
            if relation == 0 or (relation > 0 and form == current.form and _is_next(current.label, label)):
                return
            if relation > 0:
                if len(self.open) >= DEEPEST_LIST:
                    return
                break
            self.open.pop()
        block = Block(LIST)
        if self.open:
            self.open[-1].block.children[-1].children.append(block)
        else:
            self.close()
            self.blocks.append(block)
        self.open.append(OpenList(block, form, passage))

    def _relation(self, passage: Passage, form: i64, current: OpenList) -> i64:
        """0 if the passage is the list's next item, 1 if it opens a list within it, and -1 if it ends it."""
        last = current.last
        tolerance = SAME_INDENT * passage.size
        shift = passage.start - last.start
        if abs(shift) > tolerance and _have_other_margins(last, passage):
            if form == current.form:
                return 0
            return -1 if any(other.form == form for other in self.open) else 1
        aligned = abs(shift) <= tolerance or abs(passage.text_start - last.text_start) <= 0.5 * tolerance
        if not aligned:
            return (
                1
                if shift > 0.0
                else 0
                if (form == current.form or min(form, current.form) >= 0) and len(self.open) == 1
                else -1
            )
        if form == current.form or (form >= 0 and current.form >= 0):
            return 0
        is_outer = any(other.form == form for other in self.open)
        return 1 if current.form < 0 and not is_outer else -1

    def _add_to_item(self, block: Block) -> None:
        self.open[-1].block.children[-1].children.append(block)
        for current in self.open:
            _cover(current.block, block.locations)
            _cover(current.block.children[-1], block.locations)


def mark_items_beside_figures(passages: list[Passage]) -> None:
    """`passages` are those of one frame."""
    figures = [
        passage for passage in passages if passage.block.type == FIGURE and passage.right > passage.left
    ]
    for passage in passages if figures else []:
        if passage.marker != NO_MARKER:
            for figure in figures:
                if (
                    _is_beside(figure, passage)
                    and -1.0 < passage.start - figure.right < FIGURE_GAP * passage.size
                ):
                    passage.traits |= BESIDE_FIGURE


def _have_other_margins(last: Passage, passage: Passage) -> bool:
    if passage.page != last.page or (passage.traits ^ last.traits) & BESIDE_FIGURE:
        return True
    return passage.column != last.column and passage.top < last.top


def _is_next(previous: str, label: str) -> bool:
    """Whether two enumerators of one form count on by one."""
    before = previous.strip("().")
    after = label.strip("().")
    if before.isdecimal() and after.isdecimal():
        return int(after) == int(before) + 1
    return len(before) == len(after) == 1 and ord(after) == ord(before) + 1 and after not in INITIALS


def _is_of_float(passage: Passage, after_float: bool) -> bool:
    kind = passage.block.type
    if passage.traits & FINISHED:
        return kind == FIGURE or kind == TABLE
    return after_float and (kind == CAPTION or passage.traits & FIGURE_TEXT != 0)


def _belong_to_item(floats: list[Passage], item: Passage, following: Passage) -> bool:
    """What has a caption stands by itself unless the items run beside it, and so does a table that is not set in."""
    if all(
        _is_beside(part, item) or _is_beside(part, following) for part in floats if part.traits & FINISHED
    ):
        return True
    for part in floats:
        kind = part.block.type
        if kind == CAPTION or (kind == TABLE and part.left < item.text_start - 0.8 * item.size):
            return False
    return True


def _is_beside(figure: Passage, item: Passage) -> bool:
    return figure.page == item.page and figure.top < item.bottom and figure.bottom > item.top - item.size


def _lies_within(passage: Passage, item: Passage) -> bool:
    """Whether a passage is set in as far as the text of an item, whose marker hangs outside."""
    if passage.block.type not in (PARAGRAPH, CODE_BLOCK, FORMULA) or passage.traits & (
        FINISHED | ASIDE | FIGURE_TEXT
    ):
        return False
    if passage.page - item.page > 1 or (item.traits & INDENTED and item.line_count > 1):
        return False
    margin = item.text_start - 0.4 * item.size
    if passage.top < item.top or passage.page != item.page:
        margin += passage.column_left - item.column_left
    return passage.left >= margin and (
        passage.block.type != PARAGRAPH or passage.left < margin + 4.0 * item.size
    )


def _cover(container: Block, locations: list[Location]) -> None:
    """A container has one box for each page or column that it is in."""
    for location in locations:
        box = location.bbox
        last = container.locations[-1] if container.locations else None
        held = last.bbox if last is not None and last.page == location.page else None
        if (
            last is not None
            and held is not None
            and box is not None
            and box[3] > held[1]
            and box[0] < held[2]
        ):
            last.bbox = union(held, box)
        else:
            container.locations.append(Location(location.page, box))
