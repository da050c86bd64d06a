"""Sorts items into lines, and within a line into terms: a base on the baseline with the scripts that follow it."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.layout.math.items import BAR, CLOSING, LARGE, NO_ITEMS, OPENING, SIGN, Item
from unpress.layout.math.work import Work
from unpress.layout.page.sorting import sort_by
from unpress.model.math.symbols import PRIMES

LARGEST_SCRIPT: Final = 0.9  # of the base's size; anything smaller may be a script
SIMILAR_SIZE: Final = 0.8  # a web page's formulas may be this much larger than its text
# In em
BASELINE_TOLERANCE: Final = 0.17
EXACT_TOLERANCE: Final = 0.03
AXIS_TOLERANCE: Final = 0.18
MOST_OVERLAP: Final = 0.7
SCRIPT_GAP: Final = 0.5
SCRIPT_REACH: Final = 0.45  # from the box of a term to the axis of its next script
PRESCRIPT_GAP: Final = 0.15
AXIS_REACH: Final = 0.6  # between the axes of a sign and its prescript, or of the pieces of one sign
FARTHEST_SCRIPT: Final = 1.6  # in the script's own em, from its line's box

LINE_BAND_HEIGHT: Final = 16.0  # points
LINE_BANDS: Final = 64  # those of a taller page share their places
RECENT: Final = 1024  # places in paint order, shared likewise
LONGEST_PRESCRIPT: Final = 4  # items
MISFIT: Final = 100.0
AS_SCRIPT: Final = 0.2  # what it costs to take an item as a script
OUT_OF_ORDER: Final = 0.5  # what it costs if an item was not painted right after its line


@final
@mypyc_attr(acyclic=True)
class Term:
    """If `is_prescript`, the base is only the first of the scripts, which belong to the next term."""

    def __init__(self, base: Item) -> None:
        self.base = base
        self.scripts = NO_ITEMS
        self.left = base.left
        self.right = base.right
        self.top = base.top
        self.bottom = base.bottom
        self.last = base.last
        self.is_prescript = False

    def add(self, script: Item) -> None:
        if self.scripts:
            self.scripts.append(script)
        else:
            self.scripts = [script]
        self.right = max(self.right, script.right)
        self.top = min(self.top, script.top)
        self.bottom = max(self.bottom, script.bottom)
        self.last = max(self.last, script.last)

    def items(self) -> list[Item]:
        return self.scripts if self.is_prescript else [self.base, *self.scripts]


@final
@mypyc_attr(acyclic=True)
class Baseline:
    """The terms of one line. `model` is the item that gives it its size and place."""

    def __init__(self, first: Item, tolerance: float = BASELINE_TOLERANCE) -> None:
        self.tolerance = tolerance
        self.model = first
        self.terms = [Term(first)]
        self.is_absorbed = False

    def items(self) -> list[Item]:
        return [item for term in self.terms for item in term.items()]

    def holds(self, item: Item) -> bool:
        """Whether the item stands on this baseline."""
        model = self.model
        size = max(model.size, item.size)
        if item.floats or model.floats:
            return abs(item.axis - model.axis) < AXIS_TOLERANCE * size
        offset = abs(item.baseline - model.baseline)
        if item.size >= LARGEST_SCRIPT * model.size and model.size >= LARGEST_SCRIPT * item.size:
            return offset < self.tolerance * size
        if OPENING <= item.kind <= BAR and abs(item.axis - model.axis) < 2.0 * EXACT_TOLERANCE * size:
            return True  # a script's bracket may be of the full size
        last = self.terms[-1]
        if last.scripts and item.size <= last.scripts[-1].size:
            if item.left < last.right + PRESCRIPT_GAP * size:
                return False  # a script's script may come back to the baseline
        is_similar = min(item.size, model.size) > SIMILAR_SIZE * size
        return offset < (2.0 if is_similar else 1.0) * EXACT_TOLERANCE * size

    def takes_as_script(self, item: Item) -> bool:
        last = self.terms[-1]
        size = self.model.size
        if (
            item.size >= LARGEST_SCRIPT * size
            and not item.floats
            and not (item.kind == SIGN and item.text in PRIMES)
        ):
            return False
        reach = (2.0 if last.base.kind == LARGE else 1.0) * SCRIPT_REACH * size
        return (
            last.left < item.left < last.right + SCRIPT_GAP * size
            and last.top - reach < item.axis < last.bottom + reach
        )

    def add_base(self, item: Item) -> None:
        last = self.terms[-1]
        if item.kind == SIGN and item.text in PRIMES and last.base.text not in PRIMES:
            last.add(item)
            return
        if last.scripts and not last.is_prescript:
            self._detach_prescripts(last, item)
        self.terms.append(Term(item))
        if not item.floats and (
            self.model.floats
            or (self.model.size < LARGEST_SCRIPT * item.size and not OPENING <= item.kind <= BAR)
        ):
            self.model = item

    def _detach_prescripts(self, last: Term, item: Item) -> None:
        gap = last.scripts[0].left - last.base.right
        takes_none = last.base.kind > SIGN and last.base.kind != CLOSING
        if takes_none and item.kind < OPENING and gap > PRESCRIPT_GAP * item.size > item.left - last.right:
            self.terms[-1] = Term(last.base)
            self.terms.append(prescript(last.scripts))


NO_LINES: Final[list[Baseline]] = []


def prescript(scripts: list[Item]) -> Term:
    term = Term(scripts[0])
    term.is_prescript = True
    for script in scripts:
        term.add(script)
    return term


def from_left(items: list[Item]) -> list[Item]:
    return items if len(items) == 1 else sort_by(items, vec[float]([item.left for item in items]))


def split_lines(items: list[Item], widest_gap: float, work: Work) -> list[Baseline]:
    """The lines that items stand on. A gap of more than `widest_gap` em ends one."""
    lines: list[Baseline] = []
    bands: list[list[Baseline]] = [NO_LINES] * LINE_BANDS
    latest: list[Baseline | None] = [None] * RECENT  # the line of an item, by its place in paint order
    for item in from_left(items):
        best = latest[(item.first - 1) & (RECENT - 1)]
        if best is None or best.is_absorbed or _misfit(best, item, widest_gap) >= OUT_OF_ORDER:
            near = _lines_near(item, bands, widest_gap, work)
            best = _best_fit(near, item, widest_gap)
            if best is None:
                best = latest[item.last & (RECENT - 1)] = Baseline(item)
                _adopt_prescripts(best, near)
                lines.append(best)
                _enter(best, item, bands)
                continue
        latest[item.last & (RECENT - 1)] = best
        if not best.holds(item):
            best.terms[-1].add(item)
        else:
            best.add_base(item)
            if item.floats:
                _enter(best, item, bands)
    return [line for line in lines if not line.is_absorbed]


def _enter(line: Baseline, item: Item, bands: list[list[Baseline]]) -> None:
    first = _band(item.top)
    for band in range(first, min(_band(item.bottom) + 1, first + LINE_BANDS)):
        members = bands[band & (LINE_BANDS - 1)]
        if members is NO_LINES:
            bands[band & (LINE_BANDS - 1)] = [line]
        elif not members or members[-1] is not line:
            members.append(line)


def _band(y: float) -> i64:
    return i64(int(y / LINE_BAND_HEIGHT))


def _lines_near(item: Item, bands: list[list[Baseline]], widest_gap: float, work: Work) -> list[Baseline]:
    """Those that have ended further left are forgotten on the way."""
    near: list[Baseline] = []
    first = _band(item.axis - FARTHEST_SCRIPT * item.size)
    for band in range(first, min(_band(item.axis + FARTHEST_SCRIPT * item.size) + 1, first + LINE_BANDS)):
        members = bands[band & (LINE_BANDS - 1)]
        index: i64 = len(members) - 1
        while index >= 0:
            line = members[index]
            if line.is_absorbed or line.terms[-1].right + 2.0 * widest_gap * line.model.size < item.left:
                members.pop(index)
            else:
                near.append(line)
            index -= 1
    work.spend(len(near))
    return near


def _best_fit(lines: list[Baseline], item: Item, widest_gap: float) -> Baseline | None:
    best: Baseline | None = None
    least = MISFIT
    for line in lines:
        misfit = _misfit(line, item, widest_gap)
        if misfit < least:
            best, least = line, misfit
    return best


def _misfit(line: Baseline, item: Item, widest_gap: float) -> float:
    last = line.terms[-1]
    size = max(line.model.size, item.size)
    gap = (item.left - last.right) / size
    if gap > widest_gap:
        return MISFIT
    offset = abs(item.axis - line.model.axis) / size
    out_of_order = 0.0 if abs(item.first - last.last) <= 1 else OUT_OF_ORDER
    if gap > -MOST_OVERLAP and line.holds(item):
        return offset + out_of_order + 0.5 * max(gap, 0.0)
    return AS_SCRIPT + 0.5 * offset + out_of_order if line.takes_as_script(item) else MISFIT


def _adopt_prescripts(line: Baseline, near: list[Baseline]) -> None:
    first = line.model
    scripts: list[Item] = []
    for other in near:
        if other.model.size < LARGEST_SCRIPT * first.size and len(other.terms) <= LONGEST_PRESCRIPT:
            touches = abs(first.left - other.terms[-1].right) < PRESCRIPT_GAP * first.size
            if (
                touches
                and not other.is_absorbed
                and abs(other.model.axis - first.axis) < AXIS_REACH * first.size
            ):
                other.is_absorbed = True
                scripts += other.items()
    if scripts:
        line.terms.insert(0, prescript(from_left(scripts)))
