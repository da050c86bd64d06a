"""Nests drafts into lists, by the indent and the form of their markers, and gathers those of a quotation."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.blocks.column_measures import DEEP_INDENT
from unpress.layout.blocks.drafts import (
    ASIDE,
    BESIDE_FIGURE,
    CENTERED,
    CONTENTS_ENTRY,
    DRAWN_BULLET,
    FIGURE_TEXT,
    FINISHED,
    FLOATING,
    INDENTED,
    QUOTED,
    DraftBlock,
)
from unpress.layout.blocks.inlines import drop_start
from unpress.layout.text.characters import code_at, first_code, is_digit, is_upper, last_code
from unpress.layout.text.markers import (
    BULLET,
    CHECK_BOX,
    DASH,
    ENUMERATOR,
    NO_MARKER,
    marker_length,
    offers_choices,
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
from unpress.model.boxes import union
from unpress.model.geometry import Location

DEEPEST_LIST: Final = 8
SAME_INDENT: Final = 0.6  # em
ITEM_SLACK: Final = 0.4  # em by which an item's paragraph may start left of its text
FIGURE_GAP: Final = 5.0  # em
MOST_FLOATS: Final = 12  # between two items
ITEM_REACH: Final = 8  # drafts from one item of a list to the next
INITIALS: Final = "AaIi"


@final
class OpenList:
    """`last` is the draft that begins its latest item."""

    def __init__(self, block: Block, form: i64, last: DraftBlock) -> None:
        self.block = block
        self.form = form
        self.last = last
        self.label = ""  # of that item


def _label(draft: DraftBlock) -> str:
    if draft.traits & DRAWN_BULLET:
        return ""
    return draft.first_line[: marker_length(draft.first_line, draft.marker)]


def _form(label: str, kind: i64) -> i64:
    """A number that is the same for markers that can be of one list. It is negative for enumerators."""
    if kind != ENUMERATOR:
        return CHECK_BOX if kind == CHECK_BOX else i64(first_code(label)) << 2
    counter = code_at(label, len(label) - 2)
    alphabet: i64 = 0 if is_digit(counter) or counter == 0 else 1 if is_upper(counter) else 2
    return -1 - alphabet - (i64(last_code(label)) << 2 if counter else 0)


@final
class ListBuilder:
    """Takes drafts in reading order, and adds their blocks to `blocks` or to the item that they belong to."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.open: list[OpenList] = []
        self.quote: Block | None = None  # the latest
        self.floats: list[DraftBlock] = []  # they are the last item's if the list goes on after them
        self.deferred: list[Block] = []  # those, notes, headers and footers, which wait for the end of a list

    def add(self, draft: DraftBlock) -> None:
        if self.open and len(self.floats) < MOST_FLOATS and _is_of_float(draft, len(self.floats) > 0):
            self.floats.append(draft)
            self.deferred.append(draft.block)
            return
        if self.floats:
            self._settle_floats(draft)
        if draft.marker != NO_MARKER and draft.block.type == PARAGRAPH and self._add_item(draft):
            return
        while self.open and not _lies_within(draft, self.open[-1].last):
            self.open.pop()
        if self.open:
            self._add_to_item(draft.block)
            return
        self.close()
        if draft.traits & QUOTED and draft.block.type == PARAGRAPH:
            if not self.blocks or self.blocks[-1] is not self.quote:
                self.quote = Block(QUOTE)
                self.blocks.append(self.quote)
            self.blocks[-1].children.append(draft.block)
            _cover(self.blocks[-1], draft.block.locations)
        else:
            self.blocks.append(draft.block)

    def add_aside(self, block: Block) -> None:
        (self.deferred if self.open else self.blocks).append(block)

    def close(self) -> None:
        if self.open:
            self.open = []
            self.floats = []
        if self.deferred:
            self.blocks.extend(self.deferred)
            self.deferred = []

    def _settle_floats(self, following: DraftBlock) -> None:
        is_item = following.marker != NO_MARKER and following.block.type == PARAGRAPH
        label = _label(following) if is_item else ""
        form = _form(label, following.marker)
        goes_on = is_item and any(
            other.form == form and (form >= 0 or _is_next(other.label, label)) for other in self.open
        )
        last = self.open[-1].last
        if is_item and last.marker == BULLET and form >= 0 and following.page > last.page:
            # A list within the item may begin under the logo of a new page.
            goes_on = goes_on or following.start > last.text_start - ITEM_SLACK * last.size
        if goes_on and _belong_to_item(self.floats, last):
            start: i64 = len(self.deferred)
            for draft in reversed(self.floats):
                while self.deferred[start - 1] is not draft.block:
                    start -= 1
                del self.deferred[start - 1]
                start -= 1
            for draft in self.floats:
                self._add_to_item(draft.block)
            self.floats = []
        else:
            self.close()

    def _add_item(self, draft: DraftBlock) -> bool:
        label = _label(draft)
        form = _form(label, draft.marker)
        if (
            draft.traits & (CONTENTS_ENTRY | ASIDE)
            or self._is_initial(draft, label, form)
            or offers_choices(draft.first_line)
        ):
            return False
        inlines = drop_start(draft.block.inlines, len(label))
        if not inlines:
            return False
        self._open_list_for(draft, label, form)
        text = draft.block
        item = Block(
            LIST_ITEM, label=label if draft.marker in (ENUMERATOR, CHECK_BOX) else "", lines=text.lines
        )
        text.inlines = inlines
        text.lines = None
        self.open[-1].block.children.append(item)
        self.open[-1].last = draft
        self.open[-1].label = label
        self._add_to_item(text)
        return True

    def _is_initial(self, draft: DraftBlock, label: str, form: i64) -> bool:
        """Whether the label is the initial of a name, as in "J. Smith"."""
        if len(label) != 2 or label[1] != "." or not label[0].isalpha():
            return False
        if label[0] in INITIALS and (draft.words > 2 or not draft.traits & CENTERED):
            return False
        return is_upper(first_code(label)) and not any(other.form == form for other in self.open)

    def _open_list_for(self, draft: DraftBlock, label: str, form: i64) -> None:
        while self.open:
            current = self.open[-1]
            relation = self._relation(draft, form, current)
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
        self.open.append(OpenList(block, form, draft))

    def _relation(self, draft: DraftBlock, form: i64, current: OpenList) -> i64:
        """0 if the draft is the list's next item, 1 if it opens a list within it, and -1 if it ends it."""
        last = current.last
        tolerance = SAME_INDENT * draft.size
        shift = draft.start - last.start
        if abs(shift) > tolerance and _have_other_margins(last, draft):
            if form == current.form:
                return 0
            return -1 if any(other.form == form for other in self.open) else 1
        aligned = abs(shift) <= tolerance or abs(draft.text_start - last.text_start) <= 0.5 * tolerance
        if not aligned and (shift > 0.0 or len(self.open) > 1):
            return 1 if shift > 0.0 else -1
        if form == current.form or (form >= 0 and current.form >= 0):
            return 0
        is_outer = any(other.form == form for other in self.open)
        return 1 if aligned and current.form < 0 and not is_outer else -1

    def _add_to_item(self, block: Block) -> None:
        self.open[-1].block.children[-1].children.append(block)
        for current in self.open:
            _cover(current.block, block.locations)
            _cover(current.block.children[-1], block.locations)


def mark_items_beside_figures(drafts: list[DraftBlock]) -> None:
    """Mark the items that a figure on their left has pushed in, whose indent says nothing of their depth."""
    figures = [draft for draft in drafts if draft.block.type == FIGURE and draft.right > draft.left]
    for draft in drafts if figures else []:
        if draft.marker != NO_MARKER:
            for figure in figures:
                if _is_beside(figure, draft) and -1.0 < draft.start - figure.right < FIGURE_GAP * draft.size:
                    draft.traits |= BESIDE_FIGURE


def unmark_lone_asterisks(drafts: list[DraftBlock]) -> None:
    """A paragraph that begins with an asterisk is a note, and keeps it, unless another does nearby."""
    for index in range(i64(len(drafts))):
        draft = drafts[index]
        if draft.marker == DASH and draft.note_label:
            near = drafts[max(index - ITEM_REACH, 0) : index + ITEM_REACH + 1]
            if not any(other is not draft and other.note_label == draft.note_label for other in near):
                draft.marker = NO_MARKER


def _have_other_margins(last: DraftBlock, draft: DraftBlock) -> bool:
    if draft.page != last.page or (draft.traits ^ last.traits) & BESIDE_FIGURE:
        return True
    return draft.column != last.column and draft.top < last.top


def _is_next(previous: str, label: str) -> bool:
    """Whether two enumerators of one form count on by one."""
    before = previous.strip("().")
    after = label.strip("().")
    if before.isdecimal() and after.isdecimal():
        return int(after) == int(before) + 1
    return len(before) == len(after) == 1 and ord(after) == ord(before) + 1 and after not in INITIALS


def _is_of_float(draft: DraftBlock, after_float: bool) -> bool:
    kind = draft.block.type
    if draft.traits & FINISHED:
        return kind == FIGURE or kind == TABLE
    return after_float and (kind == CAPTION or draft.traits & FIGURE_TEXT != 0)


def _belong_to_item(floats: list[DraftBlock], item: DraftBlock) -> bool:
    """Whether floats between two items are part of the first. One with a caption, or an outdented table, is not."""
    for part in floats:
        kind = part.block.type
        if kind == CAPTION or (kind == TABLE and part.left < item.text_start - SAME_INDENT * item.size):
            return False
    return True


def _is_beside(figure: DraftBlock, item: DraftBlock) -> bool:
    return figure.page == item.page and figure.top < item.bottom and figure.bottom > item.top - item.size


def _lies_within(draft: DraftBlock, item: DraftBlock) -> bool:
    """Whether a draft is indented as far as the text of an item with a hanging marker."""
    if draft.block.type not in (PARAGRAPH, CODE_BLOCK, FORMULA) or draft.traits & FLOATING:
        return False
    if draft.page - item.page > 1 or (item.traits & INDENTED and item.line_count > 1):
        return False
    margin = item.text_start - ITEM_SLACK * item.size
    if draft.top < item.top or draft.page != item.page:
        margin += draft.column_left - item.column_left
    return draft.left >= margin and (
        draft.block.type != PARAGRAPH or draft.left < margin + DEEP_INDENT * item.size
    )


def _cover(container: Block, locations: list[Location]) -> None:
    """Grow a container's boxes to hold `locations`. It has one box for each page or column that it is in."""
    for location in locations:
        box = location.box()
        last = container.locations[-1] if container.locations else None
        if last is not None and last.page == location.page and last.has_box() and location.has_box():
            held = last.box()
            if box[3] > held[1] and box[0] < held[2]:
                last.set_box(union(held, box))
                continue
        container.locations.append(Location(location.page, location.bbox))
