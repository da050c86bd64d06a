"""Formulas for which a tagged file carries MathML or LaTeX. That is used only if it shows what the glyphs do."""

import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.math.replacing import formula_run
from unpress.model.math import tree
from unpress.model.math.readable import to_text
from unpress.model.math.source import shown_characters, unwrapped
from unpress.model.math.symbols import BINARY_OPERATORS, RELATIONS
from unpress.model.math.tree import Node, leaf
from unpress.model.page import MEASURED, SPACE_AFTER, SPACE_BEFORE, UPRIGHT, Page, Run, Tag
from unpress.model.symbol_fonts import UNKNOWN
from unpress.runtime.budget import Budget

MathmlReader = Callable[[str], Node | None]

DEEPEST_TAG: Final = 16  # below its formula's
WHOLE_SIGNS: Final = "+<>≤≥"
PARTIAL_SIGNS: Final = "−="  # they are also drawn as parts of arrows and other signs
LINE_RETURN: Final = 0.25  # of the page's width, from the end of a line back to the start of the next
BAR_MARGIN: Final = 0.3  # em around a formula's glyphs, within which its bars lie


def use_sources(page: Page, read_mathml: MathmlReader, as_latex: bool, budget: Budget) -> None:
    """Put one run in the place of those of each such formula."""
    groups: dict[Tag, list[Run]] = {}
    last: Tag | None = None
    owner: Tag | None = None
    for run in page.runs:
        if run.tag is not last:
            last, owner = run.tag, _formula_tag(run.tag)
        if owner is not None and run.turn == UPRIGHT:
            groups.setdefault(owner, []).append(run)
    if not groups:
        return
    replacements: dict[Run, Run | None] = {}
    for tag, runs in groups.items():
        budget.check()
        node = _agreeing_tree(tag, runs, read_mathml, as_latex)
        if node is not None:
            replacements.update(dict.fromkeys(runs))
            replacements[runs[0]] = _run_for(node, runs, page, as_latex)
    page.runs = [new for run in page.runs if (new := replacements.get(run, run)) is not None]


def _formula_tag(tag: Tag | None) -> Tag | None:
    """The formula with a source that the element is a part of. Its number is no part of it."""
    for _ in range(DEEPEST_TAG):
        if tag is None or tag.role == "Lbl":
            break
        if tag.role == "Formula":
            return tag if tag.source or tag.alt else None
        tag = tag.parent
    return None


def _agreeing_tree(tag: Tag, runs: list[Run], read_mathml: MathmlReader, as_latex: bool) -> Node | None:
    drawn = "".join([run.text for run in runs])
    if tag.source.startswith("<"):
        node = read_mathml(tag.source)
        if node is not None and _agrees(_leaf_text(node), drawn):
            return node
    latex = unwrapped(tag.source) or unwrapped(tag.alt) or (tag.alt if "\\" in tag.alt else "")
    shown = shown_characters(latex) if latex and as_latex else None
    return leaf(tree.SOURCE, latex) if shown is not None and _agrees(shown, drawn) else None


def _leaf_text(node: Node) -> str:
    return "".join([_leaf_text(child) for child in node.children]) if node.children else node.text


def _agrees(shown: str, drawn: str) -> bool:
    """Whether both have the same letters, digits and commonest signs. An unknown glyph may be any one."""
    stated, seen = _counted(shown), _counted(drawn)
    unstated = [character for character in seen - stated if character not in PARTIAL_SIGNS]
    return len(stated) > 0 and not unstated and (stated - seen).total() <= drawn.count(UNKNOWN)


def _counted(text: str) -> Counter[str]:
    plain = unicodedata.normalize("NFKD", text).replace("-", "−").replace("∆", "Δ")
    return Counter(
        [
            each
            for each in plain
            if each in WHOLE_SIGNS + PARTIAL_SIGNS or (each.isalnum() and unicodedata.category(each) != "Lm")
        ]
    )


def _run_for(node: Node, runs: list[Run], page: Page, as_latex: bool) -> Run:
    """It stands where the formula's first line does, and the bars there leave the page."""
    first_line = runs[: _first_line_end(runs, page)]
    size = max([run.size for run in first_line if not run.flags & MEASURED] or [runs[0].size])
    main = [run for run in first_line if run.size == size and not run.flags & MEASURED] or runs[:1]
    model = next((run for run in main if "=" in run.text), main[0])
    edges = vec[float]([min([run.left for run in first_line]), max([run.right for run in first_line])])
    text = "".join([run.text for run in runs]) if node.kind == tree.SOURCE else to_text(node)
    new = formula_run(node, text, edges, model.baseline, size, runs[0], as_latex)
    new.top, new.bottom = min([run.top for run in first_line]), max([run.bottom for run in first_line])
    new.flags |= runs[0].flags & SPACE_BEFORE | runs[-1].flags & SPACE_AFTER
    if new.formula is not None:
        new.formula.parts = runs
        new.formula.is_unfinished = runs[-1].text[-1] in RELATIONS or runs[-1].text[-1] in BINARY_OPERATORS
    margin = BAR_MARGIN * size
    page.shapes = [
        shape
        for shape in page.shapes
        if shape.left < new.left - margin
        or shape.right > new.right + margin
        or not new.top - margin < shape.top < new.bottom
    ]
    return new


def _first_line_end(runs: list[Run], page: Page) -> i64:
    """A formula in a sentence may be broken, and go on at the left of the next line."""
    for index in range(1, i64(len(runs))):
        if runs[index].right < runs[0].left and runs[index].top > runs[index - 1].baseline:
            if runs[index - 1].right - runs[index].left > LINE_RETURN * page.width:
                return index
    return len(runs)
