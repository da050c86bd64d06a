"""What stands directly over or under something: accents, horizontal braces, and the limits of operators."""

import unicodedata
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.baselines import LARGEST_SCRIPT, from_left
from unpress.layout.math.board import Board, left_of, right_of
from unpress.layout.math.items import ACCENT, COMPOUND, FUNCTION, LARGE, RELATION, VARIABLE, WORD, Item
from unpress.layout.page.sorting import sort_by
from unpress.model.math import tree
from unpress.model.math.symbols import NEGATION, OVER_ACCENTS
from unpress.model.math.tree import EMPTY, Node, leaf
from unpress.model.page import Shape

SEARCH_HEIGHT: Final = 48.0  # points
# In em
OVERHANG: Final = 0.3
SURE_OVERLAP: Final = 0.2  # by which an item that was painted apart must share the height of the others
SCRIPT_CLEARANCE: Final = 0.4  # between a subscript and the superscript over it
ACCENT_HEIGHT: Final = 0.55  # of a text font's accent above its baseline
ACCENT_CLEARANCE: Final = 0.45
BRACE_CLEARANCE: Final = 0.9
LIMIT_CLEARANCE: Final = 0.6
LIMIT_OVERLAP: Final = 0.2
LIMIT_REACH: Final = 12.0  # to either side
LIMIT_HEIGHT: Final = 1.5
LIMIT_SPREAD: Final = 0.75  # between the axes of the items of one line
LIMIT_GAP: Final = 0.5
OFF_CENTRE: Final = 0.2
NARROW_ACCENT: Final = 0.8
MOST_NEIGHBOURS: Final = 64
MOST_ROUNDS: Final = 3  # of gathering a row
RECENT_PARTS: Final = 8  # of an operator, which a further limit may be painted next to
OVERLAPPING_ITEMS: Final = 3  # the last ones of a row, of which any may reach furthest
MOST_LIMIT_LINES: Final = 4
# Relations that are accents when they stand over something
ARROWS: Final = {"→": "→", "⟶": "→", "←": "←", "⟵": "←", "↔": "↔", "⟷": "↔", "~": "˜"}
SPACING_ACCENTS: Final = {"¯": "\u0304", "‾": "\u0304"}  # as a glyph, it is the short bar


def stack_beside(
    board: Board, left: float, right: float, y: float, upward: bool, clearance: float
) -> list[Item]:
    """The row that lies between `left` and `right`, at most `clearance` em from `y`, with its nearest item first."""
    near = board.find(left, y - SEARCH_HEIGHT if upward else y, right, y if upward else y + SEARCH_HEIGHT)
    near = [item for item in near if min(item.right, right) - max(item.left, left) > _overhang(item)]
    if not near:
        return near
    near = sort_by(near, vec[float]([-item.bottom if upward else item.top for item in near]))
    first = near[0]
    distance = y - first.bottom if upward else first.top - y
    if distance > clearance * max(first.size, board.parser.body_size) or not _is_within(first, left, right):
        return []
    found = [first]
    top, bottom = first.top, first.bottom
    waiting = near[1:]
    for _ in range(MOST_ROUNDS):  # an item may touch only one that comes later
        rest: list[Item] = []
        for item in waiting:
            overlap = min(item.bottom, bottom) - max(item.top, top)
            if overlap > SURE_OVERLAP * min(item.size, found[-1].size) or _is_painted_on(
                item, overlap, found, board
            ):
                if not _is_within(item, left, right):
                    return []
                found.append(item)
                top, bottom = min(top, item.top), max(bottom, item.bottom)
            else:
                rest.append(item)
        waiting = rest
    return found


def _is_painted_on(item: Item, overlap: float, found: list[Item], board: Board) -> bool:
    """Whether an item that hardly shares the height of the others was painted next to one, with no bar between."""
    is_script = item.size < LARGEST_SCRIPT * board.parser.body_size
    if overlap > (-SCRIPT_CLEARANCE * item.size if is_script else 0.0):
        for other in found[-MOST_NEIGHBOURS:]:
            if item.is_painted_next_to(other):
                return not board.has_bar(
                    item.middle(), min(item.axis, other.axis) + 1.0, max(item.axis, other.axis) - 1.0
                )
    return False


def _overhang(item: Item) -> float:
    return min(OVERHANG * item.size, 0.5 * (item.right - item.left))


def _is_within(item: Item, left: float, right: float) -> bool:
    return item.left > left - OVERHANG * item.size and item.right < right + OVERHANG * item.size


def parse_accent(accent: Item, board: Board) -> None:
    """An accent, or an arrow, over one or more symbols."""
    mark = ARROWS.get(accent.text) or SPACING_ACCENTS.get(accent.text, accent.text)
    y = (
        accent.axis
        if accent.floats or accent.kind == RELATION
        else accent.baseline - ACCENT_HEIGHT * accent.size
    )
    under = board.find(accent.left, y, accent.right, y + accent.size)
    under = [item for item in under if item is not accent and item.top - y < ACCENT_CLEARANCE * item.size]
    if not under or mark not in OVER_ACCENTS:
        return
    covered = [item for item in under if accent.left < item.middle() < accent.right]
    if accent.right - accent.left < NARROW_ACCENT * accent.size or not covered:
        covered = sort_by(under, vec[float]([abs(item.middle() - accent.middle()) for item in under]))[:1]
    line = board.parser.baseline_of(covered)
    node = Node(tree.OVER_ACCENT, mark, [board.parser.parse_terms(line.terms)])
    accented = board.replace(VARIABLE, node, line.model, [accent, *covered])
    accented.left, accented.right = left_of(covered), right_of(covered)
    accented.top, accented.bottom = min(y, line.model.top), max([item.bottom for item in covered])


def parse_negation(stroke: Item, board: Board) -> None:
    """A stroke through a relation that was not painted next to it."""
    reach = OVERHANG * stroke.size
    for item in board.find(stroke.middle(), stroke.axis - reach, stroke.middle(), stroke.axis + reach):
        if item.kind == RELATION and item is not stroke and len(item.text) == 1:
            negated = leaf(tree.SYMBOL, unicodedata.normalize("NFC", item.text + NEGATION))
            board.replace(RELATION, negated, item, [stroke, item])
            return


def parse_brace(brace: Item, bars: list[Shape], board: Board) -> None:
    """A horizontal brace, with its label. `bars` are its straight parts."""
    is_under = brace.text == "⏟"
    brace.is_taken = True
    content = stack_beside(board, brace.left, brace.right, brace.axis, is_under, BRACE_CLEARANCE)
    if not content:
        brace.is_taken = False
        return
    line = board.parser.baseline_of(content)
    kind = tree.UNDER_ACCENT if is_under else tree.OVER_ACCENT
    node = Node(kind, brace.text, [board.parser.parse_terms(line.terms)])
    parts = [brace, *content]
    label = _limit(brace, not is_under, line.model.size, board, parts)
    if label is not EMPTY:
        node = Node(tree.LIMITS, "", [node, label, EMPTY] if is_under else [node, EMPTY, label])
    board.replace(COMPOUND, node, line.model, parts).bars = bars


def may_have_limits(item: Item, neighbour: Item) -> bool:
    """Whether a name or a relation has a smaller item, painted next to it, that may be over or under it."""
    if item.kind != FUNCTION and item.kind != RELATION and (item.kind != WORD or neighbour.axis < item.axis):
        return False
    if (
        neighbour.size >= LARGEST_SCRIPT * item.size
        or abs(neighbour.axis - item.axis) < 2.0 * LIMIT_OVERLAP * item.size
    ):
        return False
    if neighbour.first < item.first:
        return item.left < neighbour.right < item.right + LIMIT_REACH * item.size
    return item.left - LIMIT_REACH * item.size < neighbour.left < item.right - LIMIT_OVERLAP * item.size


def is_arrow_over(item: Item, neighbour: Item) -> bool:
    if item.kind != RELATION or not item.left < neighbour.middle() < item.right:
        return False
    return (
        0.5 * ACCENT_CLEARANCE < (neighbour.baseline - item.baseline) / item.size < 1.0
        and item.text in ARROWS
    )


def parse_limits(operator: Item, board: Board) -> None:
    parts = [operator]
    if operator.kind == RELATION:  # its outline is much lower than a capital
        operator.top = operator.axis - LIMIT_OVERLAP * operator.size
    below = _limit(operator, False, operator.size, board, parts)
    above = _limit(operator, True, operator.size, board, parts)
    if len(parts) > 1:
        base = leaf(tree.SYMBOL if operator.kind in (LARGE, RELATION) else tree.FUNCTION, operator.text)
        kind = FUNCTION if operator.kind == WORD else operator.kind
        limited = board.replace(kind, Node(tree.LIMITS, "", [base, below, above]), operator, parts)
        reach = OFF_CENTRE * operator.size
        beside = board.find(
            limited.left + reach, operator.axis - reach, limited.right - reach, operator.axis + reach
        )
        if len(beside) > 1:  # the limits were set to take no room
            limited.left, limited.right = operator.left, operator.right


def _limit(operator: Item, upward: bool, size: float, board: Board, parts: list[Item]) -> Node:
    """The lines of small items that are centred over or under the operator. They are added to `parts`."""
    lines: list[list[Node]] = []
    y = operator.top if upward else operator.bottom
    while len(lines) < MOST_LIMIT_LINES:
        items = _limit_line(operator, y, upward, size, board, parts)
        is_in_order = any(
            item.is_painted_next_to(part) for item in items for part in parts[-RECENT_PARTS:] + parts[:1]
        )
        if not items or (not is_in_order and (len(lines) > 0 or not _awaits_limits(operator, board))):
            break
        parts += items
        lines.insert(0 if upward else len(lines), [board.parser.parse(items)])
        y = min([item.top for item in items]) if upward else max([item.bottom for item in items])
    return EMPTY if not lines else lines[0][0] if len(lines) == 1 else tree.table(lines, tree.SUBSTACK)


def _awaits_limits(operator: Item, board: Board) -> bool:
    """Whether it is a large operator with no scripts beside it, so that its limits may have been painted apart."""
    beside = board.find(
        operator.right, operator.top, operator.right + LIMIT_GAP * operator.size, operator.bottom
    )
    return operator.kind == LARGE and not any(
        item.size < LARGEST_SCRIPT * board.parser.body_size for item in beside
    )


def _limit_line(
    operator: Item, y: float, upward: bool, size: float, board: Board, parts: list[Item]
) -> list[Item]:
    taken = set(parts)
    middle, reach = operator.middle(), LIMIT_REACH * size
    top, bottom = (y - LIMIT_HEIGHT * size, y) if upward else (y, y + LIMIT_HEIGHT * size)
    near = [
        item
        for item in board.find(middle - reach, top, middle + reach, bottom)
        if (item.size < LARGEST_SCRIPT * size or (item.floats and item.kind != ACCENT))
        and _clearance(item, y, upward) > -2.0 * LIMIT_OVERLAP * size
        and item not in taken
    ]
    central = [
        item
        for item in near
        if item.left < operator.right and item.right > operator.left and item.size < LARGEST_SCRIPT * size
    ]
    if not central:
        return central
    central = sort_by(central, vec[float]([_clearance(item, y, upward) - item.size for item in central]))
    anchor = central[0]
    if not -LIMIT_OVERLAP * size < _clearance(anchor, y, upward) < LIMIT_CLEARANCE * size:
        return []
    edge = anchor.bottom if upward else anchor.top + LIMIT_OVERLAP * anchor.size
    if operator.kind != ACCENT and board.has_bar(middle, min(edge, y), max(edge, y)):
        return []
    near = [item for item in near if abs(item.axis - anchor.axis) < LIMIT_SPREAD * anchor.size]
    return _centred_chain(from_left(near), anchor, middle, anchor.size)


def _clearance(item: Item, y: float, upward: bool) -> float:
    return y - item.bottom if upward else item.top - y


def _reach(items: list[Item], start: i64, end: i64) -> float:
    """The right of the items from `start` to `end`, which are sorted from the left."""
    return right_of(items[max(start, end - OVERLAPPING_ITEMS) : end])


def _centred_chain(items: list[Item], anchor: Item, middle: float, size: float) -> list[Item]:
    """The longest unbroken stretch of the items that holds `anchor` and is centred on `middle`."""
    place = items.index(anchor)
    start, end = place, place + 1
    while start > 0 and items[start].left - _reach(items, 0, start) < LIMIT_GAP * size:
        start -= 1
    while end < len(items) and items[end].left - _reach(items, 0, end) < LIMIT_GAP * size:
        end += 1
    while start <= place < end:
        offset = 0.5 * (items[start].left + max(items[start].right, _reach(items, start, end))) - middle
        if abs(offset) < OFF_CENTRE * size:
            return items[start:end]
        if offset > 0.0:
            end -= 1
        else:
            start += 1
    return []
