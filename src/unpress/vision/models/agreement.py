"""Compares a model's answer with the page's own text: rejects invented text, and restores omitted text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from typing import Final

from unpress.model.blocks import (
    FIGURE,
    FORMULA,
    PAGE_FOOTER,
    PAGE_HEADER,
    PARAGRAPH,
    Block,
    box_of_block,
    text_block,
)
from unpress.model.boxes import shared_area, union
from unpress.model.geometry import Location
from unpress.model.inlines import MATH
from unpress.model.page import FIELD, RIGHT_TO_LEFT, Page, Run
from unpress.runtime.budget import Budget
from unpress.vision.models.placing import insert_by_position
from unpress.vision.scheduling import PageFailure
from unpress.vision.triage import has_text_layer, is_header_or_overlay, picture_cover

LEAST_RECALL: Final = 0.8
LEAST_RECALL_OF_LAYER: Final = 0.5  # a scan's text layer has errors of its own
LEAST_PRECISION: Final = 0.85
PICTURED: Final = 0.05  # of the page; such pictures may hold words that its text does not
FEWEST_SHARED: Final = 0.5  # of a run's words, for it to count as read

HEADER_MARGIN: Final = 0.08  # of the page's height
MOST_HEADER_RUNS: Final = 4
STRETCH_GAP: Final = 2.0  # em between baselines
LINE_STEP: Final = 0.5  # em, by which the baseline moves for a new line
WORD_GAP: Final = 0.1  # em

TOKEN: Final = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\d+|[^\W\d_\u3040-\u30ff\u3400-\u9fff]{2,}")
NUMBER: Final = re.compile(r"\d+(?:[.,]\d+)*")
LINE_END_HYPHEN: Final = re.compile(r"(?<=\w)[-\u00ad\u2010]\n(?=\w)")


def own_text(page: Page) -> str:
    """The page's text in paint order, a line for each baseline."""
    pieces: list[str] = []
    previous: Run | None = None
    for run in page.runs:
        if previous is not None:
            if abs(run.baseline - previous.baseline) > LINE_STEP * run.size:
                pieces.append("\n")
            elif abs(run.left - previous.right) > WORD_GAP * run.size or run.size != previous.size:
                pieces.append(" ")
        pieces.append(_logical(run))
        previous = run
    return "".join(pieces)


def check_agreement(blocks: list[Block], page: Page) -> None:
    """For a page with usable text. Raises PageFailure if the answer is not a reading of it."""
    own = own_text(page)
    known = _tokens(own) | _tokens(LINE_END_HYPHEN.sub("", own))
    said = _tokens(_all_text(blocks))
    body = [run for run in page.runs if not is_header_or_overlay(run, page)] or page.runs
    expected = _tokens(" ".join(_logical(run) for run in body if not run.face.math))
    least = LEAST_RECALL_OF_LAYER if has_text_layer(page) else LEAST_RECALL
    if (expected & said).total() < least * expected.total():
        raise PageFailure("the answer lacks much of the page's own text")
    if has_text_layer(page) or page.undecodable_glyphs or picture_cover(page) > PICTURED:
        return
    copied = " ".join(text for block in blocks for text in _prose_of(block))
    prose = _tokens(copied)
    invented = [token for token in prose.elements() if token not in known]
    if len(invented) > (1 - LEAST_PRECISION) * prose.total():
        raise PageFailure("the answer has much text that is not on the page")
    digits = unicodedata.normalize("NFKC", "".join(own.split()))  # a change of style may cut a number
    if any(number not in digits for number in set(NUMBER.findall(unicodedata.normalize("NFKC", copied)))):
        raise PageFailure("the answer has a number that is not on the page")


def restore_omissions(blocks: list[Block], page: Page, is_scan: bool, budget: Budget) -> None:
    """Add, at its place, each stretch of the page's own text that the answer lacks."""
    if has_text_layer(page):
        return
    said = f" {' '.join(_tokens(_all_text(blocks)))} "
    formulas = [box_of_block(block) for block in blocks if block.type == FORMULA]
    stretches: list[list[Run]] = [[]]
    for run in page.runs:
        budget.tick()
        if _is_missed(run, said) and not any(shared_area(page.place(run), box) for box in formulas):
            if stretches[-1] and abs(run.baseline - stretches[-1][-1].baseline) > STRETCH_GAP * run.size:
                stretches.append([])
            stretches[-1].append(run)
        elif stretches[-1]:
            stretches.append([])
    for runs in filter(None, stretches):
        budget.check()
        kind = PARAGRAPH if is_scan or len(runs) > MOST_HEADER_RUNS else _kind_of(runs[0], page)
        block = text_block(kind, " ".join(map(_logical, runs)))
        block.locations = [Location(page.number, reduce(union, (page.place(run) for run in runs)))]
        insert_by_position(blocks, block)


def _is_missed(run: Run, said: str) -> bool:
    """Whether the answer lacks most of a run's words. Parts of words match, since a line's end may cut them."""
    tokens = _tokens(_logical(run))
    found = sum((f" {token} " if token.isdecimal() else token) in said for token in tokens)
    return not run.face.math and "\ufffd" not in run.text and found < FEWEST_SHARED * len(tokens)


def _kind_of(run: Run, page: Page) -> str:
    if run.flags & FIELD or not is_header_or_overlay(run, page):
        return PARAGRAPH
    if run.baseline < HEADER_MARGIN * page.height:
        return PAGE_HEADER
    return PAGE_FOOTER if run.baseline > (1 - HEADER_MARGIN) * page.height else PARAGRAPH


def _logical(run: Run) -> str:
    if not run.flags & RIGHT_TO_LEFT:
        return run.text
    from bidi import get_display

    return str(get_display(run.text))


def _tokens(text: str) -> Counter[str]:
    return Counter(TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()))


def _all_text(blocks: list[Block]) -> str:
    return " ".join(block.text for block in blocks).replace("\\", " ")


def _prose_of(block: Block) -> Iterator[str]:
    """The texts that should be copies of the page's: not LaTeX, a figure's description or a list's numbering."""
    if block.type in (FIGURE, FORMULA):
        return
    yield from (inline.text for inline in block.inlines if not inline.style & MATH)
    cells = block.grid.cells.values() if block.grid is not None else ()
    for child in [*block.children, *(content for cell in cells for content in cell.blocks or ())]:
        yield from _prose_of(child)
