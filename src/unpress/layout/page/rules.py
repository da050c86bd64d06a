"""The index of a page's rules: its strokes as they are drawn, and the whole lines that a reader sees."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.layout.page.sorting import SortedIndex, first_at_least, sort_by
from unpress.model.page import DRAWING, FILL, LINE, Shape

# In points.
SAME_PLACE: Final = 1.2  # strokes this close lie on one line
LARGEST_BREAK: Final = 2.5  # in a broken or dashed line
SEAM: Final = 0.35  # fills this close look like one
DOUBLED: Final = 6.0  # between the strokes of a double rule
SHORTEST_RULE: Final = 5.0
THICKEST_STROKE: Final = 2.0
WIDEST_BAR: Final = 8.0
SHORTEST_BAR: Final = 10.0

MOST_RULES: Final = 3000  # in one direction; more are a drawing's hatching
MOST_BARS: Final = 32  # more belong to a chart or a form
NEAR_WHITE: Final = 0xFCFCFC


@final
@mypyc_attr(acyclic=True)
class Rule:
    """`at` is the y of a horizontal rule or the x of a vertical one; `start` and `end` run along it."""

    def __init__(self, at: float, start: float, end: float, drawn: bool, color: i64 = 0) -> None:
        self.at = at
        self.start = start
        self.end = end
        self.drawn = drawn  # false for the edge of a fill
        self.color = color  # of that fill
        self.closes = False  # the fill ends here


@final
class RuleSet:
    """Parallel rules, sorted by `at`."""

    def __init__(self, rules: list[Rule]) -> None:
        self.rules = by_place(rules)
        self.places = vec[float]([rule.at for rule in self.rules])

    def between(self, low: float, high: float) -> list[Rule]:
        return self.rules[first_at_least(self.places, low) : first_at_least(self.places, high)]

    def crossing(self, low: float, high: float, along: float) -> Rule | None:
        """The first rule from `low` to `high` that passes through `along`."""
        index = first_at_least(self.places, low)
        while index < len(self.places) and self.places[index] <= high:
            rule = self.rules[index]
            if rule.start <= along <= rule.end:
                return rule
            index += 1
        return None

    def inside(self, low: float, high: float, start: float, end: float) -> list[Rule]:
        """The rules from `low` to `high` that overlap the stretch from `start` to `end`."""
        return [rule for rule in self.between(low, high) if rule.end > start and rule.start < end]


@final
class RuleIndex:
    """Each part is built when it is first asked for, because most pages need few of them."""

    def __init__(self, shapes: list[Shape]) -> None:
        self.shapes = shapes
        self._strokes: SortedIndex[Shape] | None = None
        self._bars: list[Shape] | None = None
        self._horizontal: RuleSet | None = None
        self._vertical: RuleSet | None = None

    def strokes(self) -> SortedIndex[Shape]:
        """Thin horizontal strokes as they are drawn, such as underlines, by their tops."""
        if self._strokes is None:
            thin = [it for it in self.shapes if it.kind == LINE and it.bottom - it.top < THICKEST_STROKE]
            self._strokes = SortedIndex(thin, vec[float]([shape.top for shape in thin]))
        return self._strokes

    def bars(self) -> list[Shape]:
        """Narrow vertical shapes, such as the bar beside a quotation."""
        if self._bars is None:
            narrow = [it for it in self.shapes if it.kind != DRAWING and it.right - it.left < WIDEST_BAR]
            bars = [shape for shape in narrow if shape.bottom - shape.top > SHORTEST_BAR]
            self._bars = bars if len(bars) <= MOST_BARS else []
        return self._bars

    def horizontal(self) -> RuleSet:
        """Strokes joined into whole lines, and the edges where shading changes."""
        if self._horizontal is None:
            self._horizontal = _find_rules(self.shapes, True)
        return self._horizontal

    def vertical(self) -> RuleSet:
        if self._vertical is None:
            self._vertical = _find_rules(self.shapes, False)
        return self._vertical


def by_place(rules: list[Rule]) -> list[Rule]:
    return sort_by(rules, vec[float]([rule.at for rule in rules]))


def by_start(rules: list[Rule]) -> list[Rule]:
    return sort_by(rules, vec[float]([rule.start for rule in rules]))


def is_shading(shape: Shape) -> bool:
    return shape.kind == FILL and shape.color & NEAR_WHITE != NEAR_WHITE


def _find_rules(shapes: list[Shape], horizontal: bool) -> RuleSet:
    strokes: list[Rule] = []
    edges: list[Rule] = []
    background: Shape | None = None
    for shape in shapes:
        low, high = (shape.top, shape.bottom) if horizontal else (shape.left, shape.right)
        start, end = (shape.left, shape.right) if horizontal else (shape.top, shape.bottom)
        if shape.kind == LINE:
            if (shape.right - shape.left >= shape.bottom - shape.top) == horizontal:
                strokes.append(Rule((low + high) / 2, start, end, True))
        elif is_shading(shape) and not (background is not None and _vanishes_on(shape, background)):
            background = shape
            edges.append(Rule(low, start, end, False, shape.color))
            edges.append(Rule(high, start, end, False, shape.color))
            edges[-1].closes = True
    for group in _collinear(edges, SEAM):
        opened = _joined([edge for edge in group if not edge.closes], True)
        closed = _joined([edge for edge in group if edge.closes], True)
        _add_visible(opened, closed, strokes)
        _add_visible(closed, opened, strokes)
    rules: list[Rule] = []
    for group in _collinear(strokes, SAME_PLACE):
        for rule in _joined(group, False):
            if rule.end - rule.start >= SHORTEST_RULE:
                rules.append(rule)
    return RuleSet(rules if len(rules) <= MOST_RULES else [])


def _vanishes_on(shape: Shape, background: Shape) -> bool:
    """Whether a fill lies within one of its colour. Word shades a cell, and then each of its lines again."""
    return (
        shape.color == background.color
        and min(shape.left - background.left, background.right - shape.right) >= -SEAM
        and min(shape.top - background.top, background.bottom - shape.bottom) >= -SEAM
    )


def _collinear(rules: list[Rule], tolerance: float) -> list[list[Rule]]:
    """Groups of rules on one line, each sorted along it."""
    groups: list[list[Rule]] = []
    for rule in by_place(rules):
        if not groups or rule.at - groups[-1][0].at > tolerance:
            groups.append([])
        groups[-1].append(rule)
    return [by_start(group) if len(group) > 1 else group for group in groups]


def _joined(group: list[Rule], by_color: bool) -> list[Rule]:
    if len(group) < 2:
        return group
    joined: list[Rule] = []
    for rule in group:
        last = joined[-1] if joined else None
        if last is None or rule.start - last.end > LARGEST_BREAK or (by_color and last.color != rule.color):
            joined.append(rule)
        else:
            last.end = max(last.end, rule.end)
            last.drawn = last.drawn or rule.drawn
    return joined


def _add_visible(edges: list[Rule], opposite: list[Rule], rules: list[Rule]) -> None:
    """Add the stretches of `edges` where no fill of the same colour goes on from the other side."""
    index: i64 = 0
    for edge in edges:
        start = edge.start
        while index < len(opposite) and opposite[index].start < edge.end:
            cover = opposite[index]
            if cover.color == edge.color and cover.end > start:
                if cover.start - start > LARGEST_BREAK:
                    rules.append(Rule(edge.at, start, cover.start, False))
                start = cover.end
            if cover.end > edge.end:
                break
            index += 1
        if edge.end - start > LARGEST_BREAK:
            rules.append(Rule(edge.at, start, edge.end, False))
