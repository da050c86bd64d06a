"""Rewrites a page's runs, with one run for each formula, and the text around it cut off the runs that it shared."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.baselines import Term
from unpress.layout.math.evidence import FormulaSpan
from unpress.layout.math.items import Item
from unpress.model.math.readable import to_text
from unpress.model.math.tree import Node
from unpress.model.page import ARTIFACT, SPACE_AFTER, SPACE_BEFORE, Formula, Page, Run, Shape, Typeface

FORMULA_FACE: Final = Typeface("", math=True)


@final
class ParsedFormula:
    def __init__(self, tree: Node, candidate: FormulaSpan) -> None:
        self.tree = tree
        self.candidate = candidate
        self.run: Run | None = None


def replace_runs(page: Page, items: list[Item], formulas: list[ParsedFormula], as_latex: bool) -> list[Shape]:
    """`items` are all that runs were cut into, in paint order. Returns the bars of the formulas."""
    bars: list[Shape] = []
    for number in range(i64(len(formulas))):
        for term in formulas[number].candidate.terms:
            if not term.is_prescript:
                _claim(term.base, number, bars)
            for script in term.scripts:
                _claim(script, number, bars)
    runs: list[Run] = []
    index: i64 = 0
    for run in page.runs:
        if index == len(items) or items[index].run is not run:
            runs.append(run)
        while index < len(items) and items[index].run is run:
            first = items[index]
            while index < len(items) and items[index].run is run and items[index].formula == first.formula:
                index += 1
            part = _cut(run, first, items[index - 1])
            if first.formula < 0:
                runs.append(part)
            else:
                _add_part(formulas[first.formula], part, as_latex, runs)
    page.runs = runs
    return bars


def _claim(item: Item, number: i64, bars: list[Shape]) -> None:
    item.formula = number
    if item.bars:
        bars += item.bars
    for part in item.parts:
        _claim(part, number, bars)


def _cut(run: Run, first: Item, last: Item) -> Run:
    start, end, text = first.start, last.end, run.text
    if start == 0 and end == len(text):
        return run
    edges = run.edges[2 * text.count(" ", 0, start) : 2 * text.count(" ", 0, end) + 2]
    edges[0], edges[len(edges) - 1] = first.left, last.right
    part = run.part(text[start:end], edges)
    if start > 0:
        part.flags = part.flags & ~SPACE_BEFORE | (SPACE_BEFORE if text[start - 1] == " " else 0)
    if end < len(text):
        part.flags = part.flags & ~SPACE_AFTER | (SPACE_AFTER if text[end] == " " else 0)
    return part


def _add_part(parsed: ParsedFormula, part: Run, as_latex: bool, runs: list[Run]) -> None:
    """The formula's run comes where its first part was painted."""
    run = parsed.run
    if run is None:
        run = parsed.run = _run_of(parsed, part, as_latex)
        runs.append(run)
    if run.formula is not None:
        run.formula.parts.append(part)
    if part.left <= run.left:
        run.flags |= part.flags & SPACE_BEFORE
    if part.right >= run.right:
        run.flags |= part.flags & SPACE_AFTER
    if part.link != run.link:
        run.link = ""


def _run_of(parsed: ParsedFormula, first: Run, as_latex: bool) -> Run:
    candidate = parsed.candidate
    terms = candidate.terms
    right, top, bottom = terms[0].right, terms[0].top, terms[0].bottom
    for term in terms:
        right, top, bottom = max(right, term.right), min(top, term.top), max(bottom, term.bottom)
    text = _characters(terms) if as_latex else to_text(parsed.tree)
    edges = vec[float]([terms[0].left, right])
    run = formula_run(parsed.tree, text, edges, candidate.baseline, candidate.size, first, as_latex)
    run.top, run.bottom = min(run.top, top), max(run.bottom, bottom)
    if run.formula is not None:
        run.formula.is_unfinished = candidate.is_unfinished
    return run


def _characters(terms: list[Term]) -> str:
    """Good enough for layout to judge by, and quicker than the readable text."""
    if len(terms) == 1 and not terms[0].scripts and terms[0].base.text:
        return terms[0].base.text
    pieces: list[str] = []
    for term in terms:
        _add_characters(term.base, pieces)
        for script in term.scripts:
            _add_characters(script, pieces)
    return "".join(pieces)


def _add_characters(item: Item, pieces: list[str]) -> None:
    if item.text:
        pieces.append(item.text)
    else:
        for part in item.parts:
            _add_characters(part, pieces)


def formula_run(
    tree: Node, text: str, edges: vec[float], baseline: float, size: float, first: Run, as_latex: bool
) -> Run:
    """A run for a formula that reads as `text`, with the colour and origin of its first part, and no parts yet."""
    run = Run(text.replace(" ", "") or "?", edges, baseline, size, FORMULA_FACE)
    run.turn, run.flags, run.color, run.link = first.turn, first.flags & ARTIFACT, first.color, first.link
    run.order, run.tag, run.mcid = first.order, first.tag, first.mcid
    run.formula = Formula(tree, text, as_latex, [])
    return run
