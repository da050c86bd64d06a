"""Finds the formulas of a page, and puts one run in the place of each. Layout then treats it as a word."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.baselines import Baseline, split_lines
from unpress.layout.math.board import Board
from unpress.layout.math.composed_signs import compose_signs
from unpress.layout.math.evidence import (
    LIKELY,
    LONE_LETTER,
    NO_FORMULA,
    SURE,
    FormulaSpan,
    certainty_of,
    ends_in_operator,
    trimmed,
)
from unpress.layout.math.items import BAR, LETTER, PHRASE, WORD, Item, add_items, is_bold
from unpress.layout.math.replacing import ParsedFormula, replace_runs
from unpress.layout.math.screening import mend_degrees, runs_near_formulas, turns_with_formulas
from unpress.layout.math.shapes import drawn_signs, find_bars
from unpress.layout.math.spans import WIDEST_STRETCH, LineScanner
from unpress.layout.math.structures import parse_structures
from unpress.layout.math.tagged import MathmlReader, use_sources
from unpress.layout.math.work import TooCrowdedError, Work
from unpress.layout.page.sorting import median, sort_by
from unpress.model.page import SPACE_AFTER, Page, Run
from unpress.runtime.budget import Budget

FEW_RUN_WORDS: Final = 2  # a run with more shows the size of the text
UNCLEAR: Final = "a formula could not be parsed, and is given as its characters"
CROWDED: Final = "the page is too crowded to parse its formulas"


def find_formulas(page: Page, as_latex: bool, read_mathml: MathmlReader, budget: Budget) -> str:
    """Changes the page's runs, and takes the formulas' bars from its shapes. Returns the doubt, if there is one."""
    use_sources(page, read_mathml, as_latex, budget)
    mend_degrees(page.runs)
    doubt = ""
    for turn in turns_with_formulas(page.runs):
        doubt = _find_among(runs_near_formulas(page.runs, turn), turn, page, as_latex, budget) or doubt
    return doubt


def doubt_of_displays(page: Page) -> str:
    """The doubt that layout has left, once it has built the page's blocks."""
    for run in page.runs:
        if run.formula is not None and run.formula.is_misplaced:
            return UNCLEAR
    return ""


def _find_among(runs: list[Run], turn: i64, page: Page, as_latex: bool, budget: Budget) -> str:
    if not runs:
        return ""
    items: list[Item] = []
    for run in runs:
        budget.tick()
        add_items(run, items)
    bars = find_bars(page, turn)
    work = Work(budget, len(items) + len(bars))
    try:
        board = Board(compose_signs(items) + drawn_signs(page, runs), list(bars), _body_size(runs), work)
        parse_structures(board)
        lines = split_lines(board.free_items(), WIDEST_STRETCH, work)
    except TooCrowdedError:
        return CROWDED
    draws_spaces = any(run.flags & SPACE_AFTER for run in runs)
    formulas: list[ParsedFormula] = []
    doubt = ""
    for candidate in _accepted(_candidates(lines, draws_spaces, budget)):
        budget.tick()
        board.parser.is_doubtful, board.parser.in_bold = False, candidate.in_bold
        node = board.parser.parse_terms(candidate.terms)
        if board.parser.is_doubtful:
            doubt = UNCLEAR
        else:
            formulas.append(ParsedFormula(node, candidate))
    if formulas:
        used = {bars.get(bar, bar) for bar in replace_runs(page, items, formulas, as_latex)}
        page.shapes = [shape for shape in page.shapes if shape not in used]
    return doubt


def _body_size(runs: list[Run]) -> float:
    return median(
        vec[float]([run.size for run in runs if len(run.edges) > 2 * FEW_RUN_WORDS] or [runs[0].size])
    )


def _candidates(lines: list[Baseline], draws_spaces: bool, budget: Budget) -> list[FormulaSpan]:
    """In paint order, in which a formula that is broken at a line's end goes on with the next line."""
    found: list[FormulaSpan] = []
    is_continued = False
    for line in sort_by(lines, vec[float]([float(line.terms[0].base.first) for line in lines])):
        scanner = LineScanner(line, draws_spaces)
        terms = line.terms
        has_text = any(term.base.kind == PHRASE or term.base.kind == WORD for term in terms)
        continues, is_continued = is_continued, False
        for whole_start, whole_end in scanner.spans():
            budget.tick()
            start, end = trimmed(terms, whole_start, whole_end, continues and whole_start == 0)
            certainty = certainty_of(scanner, start, end) if start < end else NO_FORMULA
            if continues and start == 0 < end and terms[0].base.kind <= BAR and terms[0].base.kind != WORD:
                certainty = max(certainty, found[-1].certainty)
            if certainty != NO_FORMULA:
                candidate = FormulaSpan(terms[start:end], certainty, line.model)
                candidate.is_unfinished = end == len(terms) and ends_in_operator(terms)
                is_continued = candidate.is_unfinished and (has_text or continues)
                candidate.in_bold = _is_in_bold_text(line, start, end)
                found.append(candidate)
    return found


def _is_in_bold_text(line: Baseline, start: i64, end: i64) -> bool:
    terms = line.terms
    before, after = start > 0, end < len(terms)
    if (before and not is_bold(terms[start - 1].base.run)) or (after and not is_bold(terms[end].base.run)):
        return False
    return before or after


def _accepted(candidates: list[FormulaSpan]) -> list[FormulaSpan]:
    if not any(candidate.certainty == SURE for candidate in candidates):
        return []
    fonts = {
        term.base.run.face
        for candidate in candidates
        if candidate.certainty >= LIKELY
        for term in candidate.terms
        if term.base.kind == LETTER
    }
    return [
        candidate
        for candidate in candidates
        if candidate.certainty > LONE_LETTER or any(term.base.run.face in fonts for term in candidate.terms)
    ]
