"""Parses the two-dimensional structures of a page, narrowest first, so that each finds its parts already parsed."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.bars import parse_bar
from unpress.layout.math.baselines import from_left
from unpress.layout.math.board import Board
from unpress.layout.math.items import ACCENT, BINARY, CLOSING, LARGE, SIGN, Item
from unpress.layout.math.matrices import closing_bracket, is_tall_bracket, parse_bracketed, parse_cases
from unpress.layout.math.stacks import (
    is_arrow_over,
    may_have_limits,
    parse_accent,
    parse_brace,
    parse_limits,
    parse_negation,
)
from unpress.layout.page.sorting import sort_by
from unpress.model.math.symbols import NEGATION
from unpress.model.page import Shape

# Structure.kind
BARRED: Final = 0
ACCENTED: Final = 1
BRACED: Final = 2
LIMITED: Final = 3
BRACKETED: Final = 4
CASES: Final = 5
OVERLINED: Final = 6
NEGATED: Final = 7

LAST: Final = 1e6  # points; a width that puts cases after all that they may hold
OVERLINE_DROP: Final = 5.0  # points; the most from a fraction's bar down to its denominator's overline
LIMIT_WIDTH: Final = 1.0  # points added to an operator's, so that a bar or accent in its limit comes first


@final
class Structure:
    def __init__(self, kind: i64, width: float, items: list[Item], bars: list[Shape]) -> None:
        self.kind = kind
        self.width = width
        self.items = items
        self.bars = bars


def parse_structures(board: Board) -> None:
    bars = board.bars
    found = _structures_of_items(board, bars)
    in_braces = {bar for structure in found for bar in structure.bars}
    found += [_ruled(bars, index) for index in range(i64(len(bars))) if bars[index] not in in_braces]
    for structure in sort_by(found, vec[float]([structure.width for structure in found])):
        kind, items = structure.kind, structure.items
        if kind == BARRED or kind == OVERLINED:
            parse_bar(structure.bars[0], board, kind == BARRED)
        elif items[0].is_taken:
            continue
        elif kind == ACCENTED:
            parse_accent(items[0], board)
        elif kind == NEGATED:
            parse_negation(items[0], board)
        elif kind == BRACED:
            parse_brace(items[0], structure.bars, board)
        elif kind == LIMITED:
            parse_limits(items[0], board)
        elif kind == BRACKETED:
            parse_bracketed(items[0], items[1], board)
        else:
            parse_cases(items[0], board)


def _structures_of_items(board: Board, bars: list[Shape]) -> list[Structure]:
    found: list[Structure] = []
    brackets: list[Item] = []
    items = board.items
    for index in range(i64(len(items))):
        item = items[index]
        if item.kind != LARGE and (item.kind < SIGN or item.kind >= BINARY) and item.kind != ACCENT:
            continue
        before, after = items[max(index - 1, 0)], items[min(index + 1, i64(len(items)) - 1)]
        width = item.right - item.left
        if item.kind == ACCENT and item.text in ("⏞", "⏟"):
            board.work.spend(len(bars))
            found.append(
                Structure(BRACED, width - LIMIT_WIDTH, [item], [bar for bar in bars if _is_in(bar, item)])
            )
        elif item.text == NEGATION or (item.text == "/" and item.run.face.math):
            found.append(Structure(NEGATED, 0.0, [item], []))
        elif item.kind == ACCENT or is_arrow_over(item, after) or is_arrow_over(item, before):
            found.append(Structure(ACCENTED, width - item.axis / LAST, [item], []))  # the lower of two first
        elif item.kind == LARGE or may_have_limits(item, before) or may_have_limits(item, after):
            found.append(Structure(LIMITED, width + LIMIT_WIDTH, [item], []))
        elif is_tall_bracket(item):
            brackets.append(item)
    paired: set[Item] = set()
    for bracket in from_left(brackets):
        if bracket not in paired:
            closing = None if bracket.kind == CLOSING else closing_bracket(bracket, paired, board)
            paired.add(bracket)
            if closing is not None:
                paired.add(closing)
                width = closing.right - bracket.left - 2.0 * LIMIT_WIDTH
                found.append(Structure(BRACKETED, width, [bracket, closing], []))
            elif bracket.text in ("{", "}"):
                found.append(Structure(CASES, LAST + bracket.bottom - bracket.top, [bracket], []))
    return found


def _drops_to_twins(bars: list[Shape], index: i64) -> list[float]:
    """How far below the bar lie those of the same length that were painted next to it."""
    bar = bars[index]
    return [
        other.top - bar.top
        for other in bars[max(index - 1, 0) : index + 2]
        if other is not bar and abs(other.left - bar.left) + abs(other.right - bar.right) < LIMIT_WIDTH
    ]


def _ruled(bars: list[Shape], index: i64) -> Structure:
    """A fraction's bar comes after an overline of the same length in its numerator or denominator."""
    bar = bars[index]
    drops = _drops_to_twins(bars, index)
    if any(-OVERLINE_DROP < drop < 0.0 for drop in drops):
        return Structure(OVERLINED, bar.right - bar.left, [], [bar])
    delay = LIMIT_WIDTH if any(drop < OVERLINE_DROP for drop in drops) else 0.0
    return Structure(BARRED, bar.right - bar.left + delay, [], [bar])


def _is_in(bar: Shape, brace: Item) -> bool:
    return (
        brace.left <= bar.left
        and bar.right <= brace.right
        and brace.top <= bar.bottom
        and bar.top <= brace.bottom
    )
