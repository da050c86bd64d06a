"""Chooses the pages that a vision model should read, sends them, and takes the answers that hold up."""

from typing import Any, Final

from unpress.layout.analyze_page import layout_of_blocks
from unpress.model.blocks import BY_MODEL, FIGURE, FORMULA, Block
from unpress.model.page import Page
from unpress.vision.job import PixelJob
from unpress.vision.models.agreement import check_agreement, own_text, restore_omissions
from unpress.vision.models.answers import AnswerElement, AnswerReader, parse_elements
from unpress.vision.models.backend import CALLS_AT_ONCE, ask, charge_calls, scale_for_model
from unpress.vision.models.restore_links import restore_links, restore_pictures
from unpress.vision.models.selection import open_backend
from unpress.vision.ocr.scan import is_blank
from unpress.vision.pixels import Pixels
from unpress.vision.scheduling import Deadline, PageFailure, in_parallel
from unpress.vision.triage import has_text_layer

EVERY_PAGE: Final = "every page was asked for"
TEXT_LAYER: Final = "a scan with a text layer"
FORMULAS: Final = "several displayed formulas"
FEWEST_FORMULAS: Final = 3
SOME_UNDECODABLE: Final = "some undecodable characters"
FEWEST_UNDECODABLE: Final = 10


def choose_pages(job: PixelJob) -> dict[int, str]:
    """The index of each page to send, and why."""
    chosen = {}
    for index, info in enumerate(job.infos):
        job.context.budget.check()
        if reason := info.reason or _reason_for(job, index):
            chosen[index] = reason
    charge_calls(len(chosen), job.context.budget)
    return chosen


def send_pages(job: PixelJob, chosen: dict[int, str], pixels: Pixels[Any]) -> None:
    context, budget = job.context, job.context.budget
    pages = {index: job.read_page(job.infos[index].number) for index in chosen}
    if chosen:
        job.advance(0, len(chosen))

    def send(index: int, deadline: Deadline) -> list[AnswerElement] | None:
        page = pages[index]
        image = pixels.render(page.number, scale_for_model, "RGB", deadline)
        if not page.runs and is_blank(image.convert("L")):
            return None
        size = (page.width, page.height)
        return parse_elements(ask(backend, "page", image, page.number, size, own_text(page), deadline))

    with open_backend(context) as backend, in_parallel(send, list(chosen), CALLS_AT_ONCE, budget) as outcomes:
        for index, outcome in outcomes:
            info = job.infos[index]
            try:
                if isinstance(outcome, PageFailure):
                    raise outcome
                if outcome is not None:
                    blocks = _blocks_of(outcome, pages[index], bool(info.reason), job)
                    job.layouts[index] = layout_of_blocks(info.number, info.width, info.height, blocks)
                    info.method, info.reason = "vision", chosen[index]
            except PageFailure as failure:
                context.warn("vision_fallback", f"{failure}; the page was read locally", page=info.number)
            job.advance()


def _reason_for(job: PixelJob, index: int) -> str:
    if job.context.options.hybrid == "all":
        return EVERY_PAGE
    if job.layouts[index].doubt:
        return job.layouts[index].doubt
    if sum(draft.block.type == FORMULA for draft in job.layouts[index].drafts) >= FEWEST_FORMULAS:
        return FORMULAS
    page = job.read_page(job.infos[index].number)
    if has_text_layer(page):
        return TEXT_LAYER
    return SOME_UNDECODABLE if page.undecodable_glyphs >= FEWEST_UNDECODABLE else ""


def _blocks_of(elements: list[AnswerElement], page: Page, lacks_text: bool, job: PixelJob) -> list[Block]:
    budget = job.context.budget
    blocks = AnswerReader(page.number, page.width, page.height, budget).blocks_of(elements)
    if not any(block.text or block.type == FIGURE for block in blocks):
        raise PageFailure("the answer is empty")
    for block in blocks:
        block.origin = BY_MODEL
    if not lacks_text:
        check_agreement(blocks, page)
    restore_omissions(blocks, page, lacks_text, budget)
    restore_links(blocks, page, budget)
    restore_pictures(blocks, page)
    return blocks
