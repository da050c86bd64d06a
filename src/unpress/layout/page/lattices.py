"""Lattices: groups of horizontal and vertical rules that touch, as those of a table or a box do."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.rules import DOUBLED, Rule, RuleIndex
from unpress.layout.page.sorting import first_at_least, sort_by
from unpress.model.boxes import FAR
from unpress.model.geometry import Box
from unpress.runtime.budget import Budget

REACH: Final = 3.2  # points by which a rule may stop short of the one that it meets
SIDE_COVER: Final = 0.8  # the share of its height that a lattice's side covers


@final
class Lattice:
    """`inner` holds the vertical rules between its sides. It is `closed` if both sides are drawn."""

    def __init__(self, horizontal: list[Rule], vertical: list[Rule]) -> None:
        self.horizontal = horizontal
        self.vertical = vertical
        self.left, self.right = _extent(horizontal, FAR, -FAR)
        self.top, self.bottom = _extent(vertical, horizontal[0].at, horizontal[-1].at)
        self.inner: list[Rule] = []
        sides = inner = 0.0
        for rule in vertical:
            if self.left + DOUBLED < rule.at < self.right - DOUBLED:
                self.inner.append(rule)
                inner += rule.end - rule.start
            elif rule.drawn:
                sides += rule.end - rule.start
        height = max(self.bottom - self.top, 1.0)
        self.closed = sides >= 2 * SIDE_COVER * height
        self.inner_cover = inner / height  # the length of the inner rules, in heights of the lattice
        self.rows: i64 = 0
        previous = self.top
        for place in [rule.at for rule in horizontal] + [self.bottom]:
            if place - previous > DOUBLED:
                self.rows += 1
                previous = place

    def box(self) -> Box:
        return (self.left, self.top, self.right, self.bottom)


def _extent(rules: list[Rule], start: float, end: float) -> tuple[float, float]:
    """The stretch from `start` to `end`, grown to hold the rules."""
    for rule in rules:
        start, end = min(start, rule.start), max(end, rule.end)
    return start, end


def find_lattices(rules: RuleIndex, budget: Budget) -> list[Lattice]:
    """The widest come first, so that a table takes in what is drawn inside its cells."""
    if len(rules.shapes) == 0 or not rules.vertical().rules:
        return []
    horizontal = rules.horizontal()
    parents = vec[i64]([i64(index) for index in range(len(horizontal.rules))])  # a union-find forest
    anchors: list[tuple[Rule, i64]] = []
    for vertical in rules.vertical().rules:
        budget.tick()
        anchor: i64 = -1
        start = first_at_least(horizontal.places, vertical.start - REACH)
        for index in range(start, first_at_least(horizontal.places, vertical.end + REACH)):
            rule = horizontal.rules[index]
            if rule.start - REACH <= vertical.at <= rule.end + REACH:
                anchor = _root(parents, index) if anchor < 0 else anchor
                parents[_root(parents, index)] = anchor
        if anchor >= 0:
            anchors.append((vertical, anchor))
    groups: dict[int, list[Rule]] = {}
    crossings: dict[int, list[Rule]] = {}
    for index in range(len(parents)):
        groups.setdefault(_root(parents, index), []).append(horizontal.rules[index])
    for vertical, anchor in anchors:
        crossings.setdefault(_root(parents, anchor), []).append(vertical)
    lattices = [Lattice(group, crossings[root]) for root, group in groups.items() if root in crossings]
    return sort_by(lattices, vec[float]([lattice.left - lattice.right for lattice in lattices]))


def _root(parents: vec[i64], index: i64) -> i64:
    while parents[index] != index:
        parents[index] = parents[parents[index]]
        index = parents[index]
    return index
