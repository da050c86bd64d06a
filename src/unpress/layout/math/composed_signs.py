"""Signs that are drawn as several glyphs: long arrows, negations, dots, tall brackets and horizontal braces."""

import unicodedata
from typing import Final

from librt.vecs import vec

from unpress.layout.math.baselines import AXIS_REACH
from unpress.layout.math.items import (
    ACCENT,
    BAR,
    BINARY,
    FUNCTION,
    LARGE,
    LETTER,
    PIECE,
    RELATION,
    SIGN,
    SIGN_KINDS,
    VARIABLE,
    Item,
    combined,
)
from unpress.layout.page.sorting import sort_by
from unpress.model.math.symbols import NEGATION


def _pairs(listing: str) -> dict[str, str]:
    return {entry[:-1]: entry[-1] for entry in listing.split()}


JOINED: Final = _pairs(
    "↦→↦ ↦−⟼ ⟼→⟼ ↦⟶⟼ −→⟶ −⟶⟶ ←−⟵ ⟵−⟵ ←→⟷ ⟵→⟷ =⇒⟹ =⟹⟹ ⇐=⟸ ⇐⇒⟺ ⟸⇒⟺ ↪→↪ ←↩↩ ▷◁⋈ ∈/∉ :=≔ =:≕ ∶=≔"
)
OVERLAID: Final = _pairs("∼=≅ |=⊨ ∣=⊨ ⇀↽⇌ .=≐ /∈∉ /=≠ =/≠ ℏhℏ ℏℎℏ")
MULTIPLE_INTEGRALS: Final = {"∫": "∬", "∬": "∭"}
TWO_WORD_FUNCTIONS: Final = {
    "lim inf": "liminf",
    "lim sup": "limsup",
    "arg max": "arg max",
    "arg min": "arg min",
}
# The sign that a stack of pieces makes, by the pieces that tell it. The first match counts.
STACKS: Final = _pairs("⎡⎣[ ⎤⎦] ⎡⌈ ⎤⌉ ⎣⌊ ⎦⌋ ⎛( ⎝( ⎞) ⎠) ⎨{ ⎬} ⎧{ ⎫} ⌠∫ ⎷√ √√ ∥‖")
STACKED_SIGNS: Final = "|∣‖∥⟦⟧√()[]{}"  # the pieces of these may have the text of the whole
BARS: Final = "|∣‖∥"
BOTTOM_PIECES: Final = "⎝⎠⎣⎦⎩⎭⌡⎷"
BRACES: Final = ("⏞", "⏟")
BRACE_PIECES: Final = "╭╮╰╯┴┬─"
DOTS: Final = 3  # of an ellipsis
MOST_PIECES: Final = 256  # of one sign
# In em
TOUCH: Final = 0.06
PIECE_OVERLAP: Final = 0.006
LEAST_OVERLAP: Final = 0.1
INTEGRAL_GAP: Final = 0.15
DOT_GAP: Final = 0.45


def compose_signs(items: list[Item]) -> list[Item]:
    """The items, in paint order, with each composed sign as one."""
    result: list[Item] = []
    pieces: list[Item] = []
    for item in items:
        if (item.kind == PIECE and item.text not in BRACE_PIECES) or (
            item.floats and item.text in STACKED_SIGNS
        ):
            pieces.append(item)
            continue
        while result and _may_join(result[-1], item):
            joined = _joined(result[-1], item)
            if joined is None:
                break
            result.pop()
            item = joined
        result.append(item)
        if (
            len(result) > 2
            and item.kind >= BINARY
            and result[-2].kind == item.kind
            and item.text in (".", "⋅", "·")
        ):
            _join_dots(result)
    if not pieces:
        return result
    result += _stack_pieces(pieces)
    return sort_by(result, vec[float]([float(item.first) for item in result]))


def _may_join(before: Item, item: Item) -> bool:
    """A quick test that most neighbours fail."""
    if before.kind == VARIABLE:
        return item.kind <= LETTER and item.left < before.middle()  # the bar of ℏ may be a glyph of its own
    if before.kind == FUNCTION or before.kind == LARGE:
        return item.kind == before.kind
    return _is_sign(before) and _is_sign(item)


def _is_sign(item: Item) -> bool:
    return item.kind == SIGN or BAR <= item.kind <= PIECE


def _joined(before: Item, item: Item) -> Item | None:
    if len(before.parts) + len(item.parts) > MOST_PIECES:
        return None
    if before.kind == PIECE:
        return _joined_brace(before, item) if item.kind == PIECE else None
    gap = (item.left - before.right) / item.size
    if (
        gap > DOT_GAP
        or item.right < before.left - item.size
        or abs(item.axis - before.axis) > AXIS_REACH * item.size
    ):
        return None
    if (
        before.text in BRACES
        and item.text in ("⏞", "⏟", "⎴", "⎵")
        and gap < TOUCH
        and abs(item.run.baseline - before.run.baseline) < item.size
    ):
        return combined(ACCENT, before.text, before, [*(before.parts or [before]), item])
    if before.kind == FUNCTION:
        name = TWO_WORD_FUNCTIONS.get(before.text + " " + item.text)
        return combined(FUNCTION, name, item, [before, item]) if name else None
    if before.kind == RELATION and before.text == NEGATION and item.left < before.middle():
        return combined(RELATION, unicodedata.normalize("NFC", item.text + NEGATION), item, [before, item])
    if item.text == "∫" and before.text in MULTIPLE_INTEGRALS and gap < INTEGRAL_GAP:
        return combined(LARGE, MULTIPLE_INTEGRALS[before.text], item, [before, item])
    if gap >= TOUCH or len(before.text) != 1 or len(item.text) != 1:
        return None
    sign = JOINED.get(before.text + item.text)
    if sign is None and gap < -LEAST_OVERLAP:
        sign = OVERLAID.get(before.text + item.text)
    if sign is None:
        return None
    model = before if before.baseline > item.baseline else item
    return combined(SIGN_KINDS[sign], sign, model, (before.parts or [before]) + (item.parts or [item]))


def _joined_brace(before: Item, item: Item) -> Item | None:
    """The brace keeps the text of its first tip until its last one comes."""
    if abs(item.run.baseline - before.run.baseline) > TOUCH * item.size:
        return None
    sign = {"╭╮": "⏞", "╰╯": "⏟"}.get(before.text + item.text)
    return combined(
        ACCENT if sign else PIECE, sign or before.text, before, (before.parts or [before]) + [item]
    )


def _join_dots(items: list[Item]) -> None:
    """If the last three items are the dots of an ellipsis, make them one."""
    first, second, third = items[-DOTS], items[-2], items[-1]
    if not first.text == second.text == third.text:
        return
    across, down = (third.left - second.left) / third.size, (third.baseline - second.baseline) / third.size
    is_even = abs(third.left - 2.0 * second.left + first.left) < LEAST_OVERLAP * third.size
    if not is_even or not -TOUCH < across < 2.0 * DOT_GAP or not -TOUCH < down < 0.5:
        return
    if down < TOUCH:
        sign = "…" if third.text == "." else "⋯"
    else:
        sign = "⋮" if across < TOUCH else "⋱"
    items[-DOTS:] = [combined(SIGN, sign, third, [first, second, third])]


def _stack_pieces(pieces: list[Item]) -> list[Item]:
    pieces = sort_by(pieces, vec[float]([piece.left for piece in pieces]))
    signs: list[Item] = []
    start = 0
    for end in range(1, len(pieces) + 1):
        if end == len(pieces) or pieces[end].left - pieces[start].left > TOUCH * pieces[start].size:
            column = pieces[start:end]
            _stack_column(sort_by(column, vec[float]([piece.top for piece in column])), signs)
            start = end
    return signs


def _stack_column(column: list[Item], signs: list[Item]) -> None:
    start = 0
    bottom = column[0].bottom
    for end in range(1, len(column) + 1):
        last = column[end - 1]
        reach = TOUCH if last.floats else DOT_GAP  # without an outline, its height is a guess
        if last.kind != PIECE and last.text not in BARS:
            reach = -PIECE_OVERLAP  # whole brackets of two lines may touch, but only pieces overlap
        if end < len(column) and column[end].top < bottom + reach * last.size:
            if last.text not in BOTTOM_PIECES or column[end].top < bottom - DOT_GAP * last.size:
                bottom = max(bottom, column[end].bottom)
                continue
        signs.append(_stacked(column[start:end]))
        start = end
        bottom = column[end].bottom if end < len(column) else bottom


def _stacked(pieces: list[Item]) -> Item:
    if len(pieces) == 1 and pieces[0].kind != PIECE:
        return pieces[0]
    drawn = {piece.text for piece in pieces}
    signs = [sign for telling, sign in STACKS.items() if drawn.issuperset(telling)]
    sign = signs[0] if signs else pieces[0].text if pieces[0].text in STACKED_SIGNS else "|"
    item = combined(SIGN_KINDS.get(sign, BAR), sign, pieces[0], pieces)
    item.float_at(0.5 * (item.top + item.bottom))
    return item
