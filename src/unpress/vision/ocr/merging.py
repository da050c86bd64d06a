"""Joins what OCR read with what was usable on the page as it was drawn: real text, links, rules and figures."""

from itertools import groupby
from typing import Final

from librt.vecs import vec

from unpress.model.boxes import area, holds_middle
from unpress.model.geometry import Box
from unpress.model.page import DRAWING, FIELD, LINE, OBLIQUE, RECOGNIZED, Page, Picture, Run, to_page
from unpress.runtime.budget import Budget
from unpress.vision.ocr.ordering import in_column_order
from unpress.vision.ocr.reading import Reading
from unpress.vision.ocr.skewed_boxes import as_displayed, straighten_run
from unpress.vision.triage import FULL_PAGE

TEXT_COVER: Final = 0.1  # of a picture, above which it is a picture of text and no figure

Cover = tuple[Box, str | None]  # a link's box and target, or the box of real text and None


def merge(reading: Reading, drawn: Page, keep_text: bool, budget: Budget) -> Page:
    """With `keep_text`, real text stays, and the words that OCR read at its place go."""
    page = reading.page
    own = drawn.runs if keep_text else []
    real = [run for run in own if "\ufffd" not in run.text and not run.flags & RECOGNIZED]
    covers: list[Cover] = [(drawn.place(run), None) for run in real if not run.flags & OBLIQUE]
    covers += [(drawn.place(run), run.link) for run in drawn.runs if run.link]
    page.runs = [piece for run in page.runs for piece in _pieces_of(run, reading, covers, budget)]
    page.pictures = [picture for picture in drawn.pictures if _is_figure(picture, page, budget)]
    for run in real:
        straighten_run(run, reading.skew, page)
    printed = [run for run in page.runs + real if not run.flags & FIELD]
    turns = [[run for run in printed if run.turn == turn] for turn in range(4)]
    page.runs = [run for runs in turns for run in in_column_order(runs, budget)]
    page.runs += [run for run in real if run.flags & FIELD]
    for order, run in enumerate(page.runs):
        run.order = order
    # A drawing may be a letter's outline, and drawn rules are more exact than those found in pixels.
    shapes = [shape for shape in drawn.shapes if shape.kind != DRAWING]
    is_ruled = not reading.skew and sum(shape.kind == LINE for shape in shapes) >= len(page.shapes) / 2
    page.shapes = shapes if is_ruled else page.shapes + shapes
    return page


def _pieces_of(run: Run, reading: Reading, covers: list[Cover], budget: Budget) -> list[Run]:
    """The run without its words that stand on real text, cut where a link begins or ends."""
    if not covers:
        return [run]
    page, words = reading.page, run.text.split(" ")

    def link_of(index: int) -> str | None:
        box = (run.edges[2 * index], run.top, run.edges[2 * index + 1], run.bottom)
        box = as_displayed(to_page(box, run.turn, page.width, page.height), reading.skew, page)
        for cover, link in covers:  # real text comes first
            budget.tick()
            if holds_middle(cover, box):
                return link
        return ""

    pieces = []
    for link, grouped in groupby(range(len(words)), key=link_of):
        if link is not None:
            indexes = list(grouped)
            edges = vec[float]([run.edges[2 * index + side] for index in indexes for side in (0, 1)])
            pieces.append(run.part(" ".join(words[index] for index in indexes), edges))
            pieces[-1].link = link
    return pieces


def _is_figure(picture: Picture, page: Page, budget: Budget) -> bool:
    box = picture.box()
    written = 0.0
    for run in page.runs:
        budget.tick()
        if holds_middle(box, page.place(run)):
            written += (run.right - run.left) * run.size
    return written <= (0.0 if area(box) >= FULL_PAGE * page.width * page.height else TEXT_COVER * area(box))
