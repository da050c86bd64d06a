"""Picks the runs that may belong to a formula. A page without any pays for one quick pass over its runs."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64, u8

from unpress.layout.math.items import LONGEST_PRODUCT, is_italic
from unpress.layout.text.characters import SPACE, code_at
from unpress.model.page import FIELD, MEASURED, OBLIQUE, RECOGNIZED, Run

UNUSABLE: Final = OBLIQUE | RECOGNIZED | FIELD
TEXT_SIGNS: Final = " .•∗†‡§¶·⋅◦∘○■□✓√★⋆▶®©{}|\\<>−±×↑↓↪"  # text takes these from math fonts too
EQUATION_SIGNS: Final = "=+−<>≤≥≈≠∈→"
SHORT_RUN: Final = 12  # characters
LONG_RUN: Final = 32  # a longer one counts only next to a formula's run
NEIGHBOURS: Final = 2  # runs on each side, in paint order
RUN_BAND_HEIGHT: Final = 4.0  # points
RUN_BANDS: Final = 1024  # those of a taller page share their places
FORMULA_REACH: Final = 1.0  # em above and below a run, within which its formula's other parts lie


def turns_with_formulas(runs: list[Run]) -> list[i64]:
    """The quarter turns in which some run suggests a formula."""
    turns: list[i64] = []
    seen: i64 = 0
    for index in range(i64(len(runs))):
        run = runs[index]
        if (run.face.math or run.face.italic or run.flags & MEASURED) and not seen & (1 << run.turn):
            if _suggests_formula(runs, index):
                turns.append(run.turn)
                seen |= 1 << run.turn
    return turns


def runs_near_formulas(runs: list[Run], turn: i64) -> list[Run]:
    """Those of one quarter turn, in paint order."""
    count: i64 = len(runs)
    is_near = vec[u8]([0] * count)
    bands = vec[u8]([0] * RUN_BANDS)
    for index in range(count):
        run = runs[index]
        if run.turn == turn and _may_hold_symbols(run):
            for other in range(max(index - NEIGHBOURS, 0), min(index + NEIGHBOURS + 1, count)):
                # The next line matters only if a formula may be broken before it.
                if other == index + 1 or abs(runs[other].baseline - run.baseline) < FORMULA_REACH * run.size:
                    is_near[other] = 1
            first = _band(run.top - FORMULA_REACH * run.size)
            for band in range(
                first, min(_band(run.bottom + FORMULA_REACH * run.size) + 1, first + RUN_BANDS)
            ):
                bands[band & (RUN_BANDS - 1)] = 1
    near: list[Run] = []
    for index in range(count):
        run = runs[index]
        if is_near[index] or (len(run.text) <= LONG_RUN and bands[_band(run.baseline) & (RUN_BANDS - 1)]):
            if run.turn == turn and _is_usable(run):
                near.append(run)
    return near


def _band(y: float) -> i64:
    return i64(int(y / RUN_BAND_HEIGHT))


def _is_usable(run: Run) -> bool:
    return not run.flags & UNUSABLE and run.size > 0.0 and run.formula is None


def _may_hold_symbols(run: Run) -> bool:
    if run.face.math or run.flags & MEASURED:
        return True
    length: i64 = len(run.text)
    if is_italic(run):
        return length <= SHORT_RUN or code_at(run.text, 1) == SPACE or code_at(run.text, length - 2) == SPACE
    return length == 1 or (not run.face.monospace and "=" in run.text)


def _suggests_formula(runs: list[Run], index: i64) -> bool:
    run = runs[index]
    text = run.text
    if not _is_usable(run):
        return False
    if run.face.math or run.flags & MEASURED:
        return text.strip(TEXT_SIGNS) != "" or (text == "√" and run.face.math)
    if (
        len(text) > SHORT_RUN
        or run.face.monospace
        or (len(text) > LONGEST_PRODUCT and text.replace(" ", "").isalpha() and text[1] != " ")
    ):
        return False
    for other in range(max(index - 1, 0), min(index + NEIGHBOURS + 1, i64(len(runs)))):
        near = runs[other].text
        for character in near[-SHORT_RUN:] if other < index else near[:SHORT_RUN]:
            if character in EQUATION_SIGNS and not runs[other].face.monospace:
                return True
    return False


def mend_degrees(runs: list[Run]) -> None:
    """TeX draws the degree sign after a number as a small raised ring."""
    for index in range(1, i64(len(runs))):
        ring = runs[index]
        if ring.face.math and ring.text == "∘":
            number = runs[index - 1]
            is_raised = ring.size < number.size and 0.0 < number.baseline - ring.baseline < number.size
            if is_raised and number.text[-1].isdigit() and abs(ring.left - number.right) < 0.5 * number.size:
                ring.text, ring.face = "°", number.face
                ring.size, ring.baseline = number.size, number.baseline
