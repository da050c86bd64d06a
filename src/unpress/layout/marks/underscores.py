"""Replaces the short rules that TeX draws for underscores with the character."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.sorting import SortedIndex, first_at_least, sort_by
from unpress.model.page import LINE, UPRIGHT, Page, Run, Shape

# In points.
LONGEST_RULE: Final = 10.0
THICKEST_RULE: Final = 0.9
# In em.
SHORTEST_UNDERSCORE: Final = 0.25
LONGEST_UNDERSCORE: Final = 0.65
HIGHEST_UNDERSCORE: Final = 0.08  # above the baseline
LOWEST_UNDERSCORE: Final = 0.2  # below it
KERN: Final = 0.13  # to the letter or underscore beside it

MOST_UNDERSCORES: Final = 24


def read_underscores(runs: list[Run], page: Page) -> list[Run]:
    """The runs, with the underscores in their text. The rules are taken off the page."""
    shapes = page.shapes
    rules = [shapes[index] for index in range(i64(len(shapes))) if _is_short_rule(shapes, index)]
    if not rules:
        return runs
    by_top = SortedIndex(rules, vec[float]([rule.top for rule in rules]))
    nearby: dict[Run, list[Shape]] = {}
    for run in runs:
        top, bottom = (
            run.baseline - HIGHEST_UNDERSCORE * run.size,
            run.baseline + LOWEST_UNDERSCORE * run.size,
        )
        near = by_top.between(top, bottom, MOST_UNDERSCORES + 1)
        if near and len(near) <= MOST_UNDERSCORES and run.turn == UPRIGHT:
            nearby[run] = near
    underlines = {rule for run, near in nearby.items() for rule in near if _underlines(rule, run)}
    used: set[Shape] = set()
    mended: dict[Run, Run] = {}
    for run, near in nearby.items():
        if not run.face.math and underlines.isdisjoint(near):
            if found := _underscores(run, [rule for rule in near if rule not in used]):
                used.update(found)
                mended[run] = _with_underscores(run, found)
    if not used:
        return runs
    page.shapes = [shape for shape in shapes if shape not in used]
    return [mended.get(run, run) for run in runs]


def _underlines(rule: Shape, run: Run) -> bool:
    return first_at_least(run.edges, 0.5 * (rule.left + rule.right)) & 1 == 1


def _is_short_rule(shapes: list[Shape], index: i64) -> bool:
    """The last piece of an underline is none."""
    shape = shapes[index]
    width, height = shape.right - shape.left, shape.bottom - shape.top
    if shape.kind != LINE or not height < THICKEST_RULE < width < LONGEST_RULE:
        return False
    for other in shapes[max(index - 1, 0) : index + 2]:
        is_joined = other.left < shape.right + THICKEST_RULE and other.right > shape.left - THICKEST_RULE
        is_level = abs(other.top - shape.top) < THICKEST_RULE
        if is_joined and is_level and other.right - other.left >= LONGEST_RULE:
            return False
    return True


def _underscores(run: Run, rules: list[Shape]) -> list[Shape]:
    """Those that touch a word of the run, or one that does, from the left."""
    reach = KERN * run.size
    found: list[Shape] = []
    rules = sort_by(rules, vec[float]([rule.left for rule in rules]))
    start: i64 = 0
    while start < len(rules):
        end = start + 1
        while end < len(rules) and rules[end].left - rules[end - 1].right < reach:
            end += 1
        left, right = rules[start].left, rules[end - 1].right
        edge = first_at_least(run.edges, left + reach)
        touches = (edge > 0 and left - run.edges[edge - 1] < reach) or (
            edge < len(run.edges) and run.edges[edge] - right < reach
        )
        if touches and SHORTEST_UNDERSCORE < (rules[start].right - left) / run.size < LONGEST_UNDERSCORE:
            found += rules[start:end]
        start = end
    return found


def _with_underscores(run: Run, rules: list[Shape]) -> Run:
    words = run.words()
    texts = words + ["_"] * len(rules)
    lefts = [run.edges[2 * index] for index in range(len(words))] + [rule.left for rule in rules]
    rights = [run.edges[2 * index + 1] for index in range(len(words))] + [rule.right for rule in rules]
    text = ""
    edges: list[float] = []
    previous: i64 = 0
    for index in sort_by(list(range(len(texts))), vec[float](lefts)):
        if edges and max(index, previous) >= len(words) and lefts[index] - edges[-1] < KERN * run.size:
            text += texts[index]
            edges[-1] = rights[index]
        else:
            text += " " + texts[index] if text else texts[index]
            edges += [lefts[index], rights[index]]
        previous = index
    return run.part(text, vec[float](edges))
