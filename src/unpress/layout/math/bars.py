"""What a thin horizontal rule makes: a root, a fraction, or a line over or under some symbols."""

from typing import Final

from unpress.layout.math.baselines import LARGEST_SCRIPT, from_left
from unpress.layout.math.board import Board, left_of, middle_of, right_of, size_of
from unpress.layout.math.items import AXIS, COMPOUND, LETTER, PHRASE, VARIABLE, Item, is_operator
from unpress.layout.math.matrices import alongside
from unpress.layout.math.stacks import MOST_NEIGHBOURS, stack_beside
from unpress.model.math import tree
from unpress.model.math.tree import Node
from unpress.model.page import Shape

# In em
JOINT: Final = 0.35  # between a root sign's tip and its bar
MOST_CLEARANCE: Final = 0.85  # from a fraction's bar to its numerator or denominator
LEAST_CLEARANCE: Final = 0.08  # from the bar up to the numerator's baseline
LEAST_LONE_CLEARANCE: Final = 0.3  # the same for numbers of full size; an underline is nearer
MOST_SLACK: Final = 0.7  # by which a bar is longer than the longer part
MOST_LONE_SLACK: Final = 0.3
FRACTION_OFFSET: Final = 0.3
NEIGHBOUR_GAP: Final = 1.1
BAR_TOLERANCE: Final = 0.15
OVERLINE_CLEARANCE: Final = 0.3
ROW_CELL_GAP: Final = 0.8
TIGHT: Final = 0.25
TIGHT_AT_RIGHT: Final = 0.375  # where an italic letter overhangs
WIDEST_INDEX: Final = 4.0  # of a root

ROOT_REACH: Final = 4.0  # points, from a bar to its root sign
TALLEST_ROOT: Final = 60.0  # points


def parse_bar(bar: Shape, board: Board, may_divide: bool) -> None:
    sign = _root_sign(bar, board)
    if sign is not None:
        _parse_root(sign, bar, board)
        return
    y = 0.5 * (bar.top + bar.bottom)
    above = stack_beside(board, bar.left, bar.right, y, True, MOST_CLEARANCE)
    below = stack_beside(board, bar.left, bar.right, y, False, MOST_CLEARANCE)
    if may_divide and above and below and _is_fraction(bar, above, below, board):
        node = Node(tree.FRACTION, "", [board.parser.parse(above), board.parser.parse(below)])
        model = Item(COMPOUND, "", above[0].run, bar.left, bar.right)
        model.size = max(size_of(above), size_of(below))
        model.first = model.last = above[0].first
        model.float_at(y)
        board.replace(COMPOUND, node, model, above + below).bars = [bar]
    elif (
        may_divide
        and (above or below)
        and (operator := _operator_beside(bar, (above or below)[0].size, board)) is not None
    ):
        operator.is_doubtful = True  # the bar is a fraction's, but its parts are not clear
    elif below and _is_lined(bar, below) and _is_close_under(bar, below):
        _add_line(tree.OVER_ACCENT, bar, below, board)
    elif above and _is_lined(bar, above) and y - above[0].bottom < 2.0 * OVERLINE_CLEARANCE * size_of(above):
        if any(item.kind <= COMPOUND for item in above):
            _add_line(tree.UNDER_ACCENT, bar, above, board)


def _root_sign(bar: Shape, board: Board) -> Item | None:
    for sign in board.find(bar.left - ROOT_REACH, bar.top, bar.left + 1.0, bar.top + TALLEST_ROOT):
        reach = JOINT * sign.size
        if sign.text == "√" and abs(sign.right - bar.left) < reach and abs(sign.top - bar.top) < reach:
            return sign
    return None


def _parse_root(sign: Item, bar: Shape, board: Board) -> None:
    inside = [item for item in alongside(sign, bar.left, bar.right, board) if item.axis > bar.bottom]
    radicand = [item for item in inside if bar.left < item.middle() < bar.right]
    if radicand:
        index = _root_index(sign, size_of(radicand), board)
        line = board.parser.baseline_of(radicand)
        node = Node(tree.ROOT, "", [board.parser.parse_terms(line.terms), board.parser.parse(index)])
        root = board.replace(COMPOUND, node, line.model, [sign, *radicand, *index])
        root.right = max(root.right, bar.right)
        root.bars = [bar]


def _root_index(sign: Item, size: float, board: Board) -> list[Item]:
    """Small items that end in the crook of the sign, with those that touch them on the left."""
    near = board.find(
        sign.left - WIDEST_INDEX * size, sign.top - AXIS * size, sign.right, sign.axis + AXIS * size
    )
    index: list[Item] = []
    edge = sign.left + TIGHT * size
    for item in sorted(near, key=_from_right):
        if item is not sign and item.size < LARGEST_SCRIPT * size and item.right > edge:
            if not index or abs(item.baseline - index[0].baseline) < TIGHT * item.size:
                index.append(item)
                edge = item.left - 0.5 * TIGHT * item.size
    return index


def _from_right(item: Item) -> float:
    return -item.right


def _is_fraction(bar: Shape, above: list[Item], below: list[Item], board: Board) -> bool:
    """A table's rule and an underline also have text on both sides."""
    size = max(size_of(above), size_of(below))
    middle = 0.5 * (bar.left + bar.right)
    slack = bar.right - bar.left - max(right_of(above) - left_of(above), right_of(below) - left_of(below))
    if (
        slack > MOST_SLACK * size
        or max(abs(middle_of(above) - middle), abs(middle_of(below) - middle)) > FRACTION_OFFSET * size
    ):
        return False
    if _neighbour_on_axis(bar, size, board) is not None:
        return True
    clearance = (bar.top - board.parser.baseline_of(above).model.baseline) / size
    board.parser.is_doubtful = False
    is_in_order = any(upper.is_painted_next_to(lower) for upper in above for lower in below[:MOST_NEIGHBOURS])
    if not is_in_order or clearance < LEAST_CLEARANCE or _has_columns(above) or _has_columns(below):
        return False
    if any(item.kind <= LETTER for item in above + below):
        return True
    is_small = size < LARGEST_SCRIPT * board.parser.body_size
    is_clear = is_small or clearance > LEAST_LONE_CLEARANCE
    return is_clear and slack < MOST_LONE_SLACK * size and _is_painted_with(bar, above)


def _neighbour_on_axis(bar: Shape, size: float, board: Board) -> Item | None:
    gap, tolerance = NEIGHBOUR_GAP * size, BAR_TOLERANCE * size + 0.5
    for item in board.find(bar.left - gap, bar.top - tolerance, bar.right + gap, bar.bottom + tolerance):
        if not bar.left < item.middle() < bar.right and item.size > LARGEST_SCRIPT * size:
            return item
    return None


def _operator_beside(bar: Shape, size: float, board: Board) -> Item | None:
    item = _neighbour_on_axis(bar, size, board)
    if item is None or not is_operator(item) or item.size <= LARGEST_SCRIPT * board.parser.body_size:
        return None
    return item if abs(item.run.order - bar.order) < MOST_NEIGHBOURS else None


def _is_close_under(bar: Shape, items: list[Item]) -> bool:
    clearance = (items[0].top - bar.top) / size_of(items)
    return clearance < OVERLINE_CLEARANCE or (
        clearance < 2.0 * OVERLINE_CLEARANCE and _is_painted_with(bar, items)
    )


def _has_columns(items: list[Item]) -> bool:
    """Whether wide gaps part the items, as they do the cells of a table's row."""
    items = from_left(items)
    right = items[0].right
    for item in items:
        if item.left - right > ROW_CELL_GAP * item.size:
            return True
        right = max(right, item.right)
    return False


def _is_lined(bar: Shape, items: list[Item]) -> bool:
    size = size_of(items)
    is_tight = abs(left_of(items) - bar.left) < TIGHT * size
    is_tight = is_tight and abs(right_of(items) - bar.right) < TIGHT_AT_RIGHT * size
    return is_tight and not _has_columns(items) and not any(item.kind == PHRASE for item in items)


def _add_line(kind: int, bar: Shape, items: list[Item], board: Board) -> None:
    is_variable = any(item.kind <= LETTER for item in items)
    if not is_variable and not _is_painted_with(bar, items):
        return
    line = board.parser.baseline_of(items)
    node = Node(kind, "¯", [board.parser.parse_terms(line.terms)])
    lined = board.replace(VARIABLE if is_variable else LETTER, node, line.model, items)
    lined.top, lined.bottom = min(lined.top, bar.top), max(lined.bottom, bar.bottom)
    lined.bars = [bar]


def _is_painted_with(bar: Shape, items: list[Item]) -> bool:
    return any(abs(item.run.order - bar.order) <= 1 for item in items)
