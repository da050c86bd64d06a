"""Several lines within tall brackets: a matrix, a binomial, or cases."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.baselines import LARGEST_SCRIPT, Baseline, Term, from_left, split_lines
from unpress.layout.math.board import Board, size_of
from unpress.layout.math.items import (
    BAR,
    CLOSING,
    COMPOUND,
    DASH_SIGN,
    FUNCTION,
    OPENING,
    RELATION,
    Item,
    nesting,
)
from unpress.layout.math.rows import is_partner
from unpress.layout.page.sorting import sort_by
from unpress.layout.text.markers import is_equation_number
from unpress.model.math import tree
from unpress.model.math.tree import EMPTY, Node, fenced

# In em
LEAST_HEIGHT: Final = 0.9  # of a bracket around two lines of small type
LEAST_CASES_HEIGHT: Final = 1.7
SHORTFALL: Final = 0.4
WIDEST_MATRIX: Final = 60.0
LEAST_LEADING: Final = 0.7
BINOMIAL_LEADING: Final = 1.26  # a matrix's rows are closer
COLUMN_GAP: Final = 0.7
NARROW_COLUMN_GAP: Final = 0.28  # where no operator explains it


def is_tall_bracket(item: Item) -> bool:
    return item.floats and OPENING <= item.kind <= BAR and item.bottom - item.top > LEAST_HEIGHT * item.size


def closing_bracket(opening: Item, paired: set[Item], board: Board) -> Item | None:
    """The nearest bracket of the same height that closes this one, and is not yet in `paired`."""
    reach = 0.5 * opening.size
    near = board.find(
        opening.right,
        opening.axis - reach,
        opening.right + WIDEST_MATRIX * opening.size,
        opening.axis + reach,
    )
    depth: i64 = 0
    for item in from_left([item for item in near if is_partner(opening, item) and item not in paired]):
        if depth == 0 and (item.text == opening.text if opening.kind == BAR else item.kind == CLOSING):
            return item
        depth += nesting(item)
    return None


def parse_bracketed(opening: Item, closing: Item, board: Board) -> None:
    if not opening.is_taken and not closing.is_taken:
        inside = alongside(opening, opening.right, closing.left, board)
        inside = [item for item in inside if opening.right < item.middle() < closing.left]
        _parse_lines(inside, [opening, closing], opening.text, closing.text, board)


def parse_cases(brace: Item, board: Board) -> None:
    """A brace with no partner has the lines that were painted next to it, on its open side."""
    if brace.is_taken or brace.bottom - brace.top < LEAST_CASES_HEIGHT * brace.size:
        return
    opens = brace.kind == OPENING
    reach = WIDEST_MATRIX * brace.size
    left, right = (brace.right, brace.right + reach) if opens else (brace.left - reach, brace.left)
    near = alongside(brace, left, right, board)
    near = sort_by(near, vec[float]([float(abs(item.first - brace.first)) for item in near]))
    inside: list[Item] = []
    last = brace
    for item in near:
        if not item.is_painted_next_to(last) or _starts_number(item):
            if inside and (item.first > brace.first) == (last.first > brace.first):
                break
        else:
            inside.append(item)
            last = item
    _parse_lines(_without_trailer(inside, brace), [brace], "{" if opens else "", "" if opens else "}", board)


def alongside(bracket: Item, left: float, right: float, board: Board) -> list[Item]:
    """The items as high as a bracket or root sign. It may fall short of their last scripts."""
    reach = SHORTFALL * bracket.size
    near = board.find(left, bracket.top - reach, right, bracket.bottom + reach)
    within = [item for item in near if bracket.top < item.axis < bracket.bottom and item is not bracket]
    if not within:
        return within
    last = max([item.last for item in within])
    beyond = [
        item
        for item in near
        if not bracket.top < item.axis < bracket.bottom and item.size < LARGEST_SCRIPT * bracket.size
    ]
    return within + [item for item in beyond if bracket.first < item.first <= last + len(beyond)]


def _starts_number(item: Item) -> bool:
    return item.start == 0 and is_equation_number(item.run.text)


def _without_trailer(items: list[Item], brace: Item) -> list[Item]:
    """Without what follows the cases on the formula's own line, such as a full stop."""
    off_axis = [item for item in items if abs(item.axis - brace.axis) > NARROW_COLUMN_GAP * brace.size]
    if not off_axis or brace.kind != OPENING:
        return items
    edge = max([item.right for item in off_axis])
    on_axis = [item for item in items if abs(item.axis - brace.axis) <= NARROW_COLUMN_GAP * brace.size]
    has_middle_line = any(item.left < edge and item.size >= off_axis[0].size for item in on_axis)
    return items if has_middle_line else [item for item in items if item.left < edge]


def _parse_lines(inside: list[Item], brackets: list[Item], opening: str, closing: str, board: Board) -> None:
    if len(inside) < 2:
        return
    lines = split_lines(inside, WIDEST_MATRIX, board.work)
    lines = sort_by(lines, vec[float]([line.model.axis for line in lines]))
    size = size_of(inside)
    edges = _column_edges(lines, size)
    if len(lines) == 1 and not (opening in ("(", "[") and closing != "" and _is_row_vector(lines[0], edges)):
        return
    if len(lines) > 1 and lines[-1].model.axis - lines[0].model.axis < LEAST_LEADING * size:
        return
    cells = [_cells(line, edges, board) for line in lines]
    leading = lines[-1].model.axis - lines[0].model.axis
    for index in range(1, len(lines)):
        if lines[index].model.axis - lines[index - 1].model.axis < LEAST_LEADING * size:
            board.parser.is_doubtful = True
    is_binomial = opening == "(" and len(lines) == 2 and not edges
    if is_binomial and (leading > BINOMIAL_LEADING * size or size < LARGEST_SCRIPT * board.parser.body_size):
        content = Node(tree.ATOP, "", [cells[0][0], cells[1][0]])
    else:
        content = tree.table(cells)
    board.replace(COMPOUND, fenced(opening, content, closing), brackets[0], brackets + inside)


def _is_row_vector(line: Baseline, edges: list[float]) -> bool:
    """Whether one line has only wide gaps between its columns, with no comma or operator before them."""
    terms = line.terms
    for index in range(1, len(terms)):
        before = terms[index - 1]
        if terms[index].left in edges and (
            _is_spaced(before) or terms[index].left - before.right < COLUMN_GAP * line.model.size
        ):
            return False
    return len(edges) > 0


def _column_edges(lines: list[Baseline], size: float) -> list[float]:
    """Where each column but the first begins: after a gap that runs through all lines."""
    terms = [term for line in lines for term in line.terms]
    terms = sort_by(terms, vec[float]([term.left for term in terms]))
    edges: list[float] = []
    rightmost = terms[0]
    for term in terms:
        gap = (term.left - rightmost.right) / size
        if gap > COLUMN_GAP or (
            gap > NARROW_COLUMN_GAP and not _is_spaced(term) and not _is_spaced(rightmost)
        ):
            edges.append(term.left)
        if term.right > rightmost.right:
            rightmost = term
    return edges


def _is_spaced(term: Term) -> bool:
    kind = term.base.kind
    return RELATION <= kind <= DASH_SIGN or FUNCTION <= kind < OPENING


def _cells(line: Baseline, edges: list[float], board: Board) -> list[Node]:
    board.work.spend(len(edges))
    columns: list[list[Term]] = [[] for _ in range(len(edges) + 1)]
    column = 0
    for term in line.terms:
        while column < len(edges) and term.left >= edges[column]:
            column += 1
        columns[column].append(term)
    return [board.parser.parse_terms(terms) if terms else EMPTY for terms in columns[: column + 1]]
