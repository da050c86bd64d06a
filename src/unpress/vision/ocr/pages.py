"""Runs OCR over a document's pages, and lays out what it read."""

from typing import Any, Final

from unpress.layout.analyze_page import analyze_page
from unpress.layout.blocks.drafts import FROM_OCR
from unpress.model.blocks import BY_OCR
from unpress.vision.job import PixelJob
from unpress.vision.ocr.choice import Engines, MissingEngine
from unpress.vision.ocr.merging import merge
from unpress.vision.ocr.reading import Reading, read_image
from unpress.vision.ocr.scan import is_blank, scale_for_ocr
from unpress.vision.ocr.skewed_boxes import as_displayed, move_boxes
from unpress.vision.pixels import Pixels
from unpress.vision.scheduling import DamagedPage, Deadline, PageFailure, in_parallel, off_the_clock
from unpress.vision.triage import OUTLINES

FORCED: Final = "OCR was forced"
BLANK: Final = "blank"
DRAWING: Final = "a drawing with no text"


def recognize_pages(job: PixelJob, indexes: list[int], pixels: Pixels[Any]) -> None:
    options, budget = job.context.options, job.context.budget
    job.advance(0, len(indexes))
    engines, missing = None, ""
    with off_the_clock(budget):
        try:
            engines = Engines(options)
        except MissingEngine as error:
            if options.ocr == "force":
                raise
            missing = error.detail

    def read(index: int, deadline: Deadline) -> Reading | None:
        info = job.infos[index]
        image = pixels.render(info.number, scale_for_ocr, "L", deadline)
        if engines is not None:
            return read_image(image, info.number, info.width, info.height, engines, deadline)
        if is_blank(image):
            return None
        raise PageFailure(missing)

    with in_parallel(read, indexes, options.workers or 1, budget) as outcomes:
        for index, outcome in outcomes:
            if isinstance(outcome, DamagedPage):
                job.give_up(index, "unreadable_page", str(outcome))
            elif isinstance(outcome, PageFailure):
                job.give_up(index, "needs_ocr" if missing else "ocr_failed", missing or str(outcome))
            else:
                _take(job, index, outcome)
            job.advance()


def _take(job: PixelJob, index: int, reading: Reading | None) -> None:
    info, context = job.infos[index], job.context
    drawn = job.read_page(info.number)
    if reading is None or (not reading.page.runs and info.reason == OUTLINES):
        cause = BLANK if reading is None else DRAWING
        info.method, info.reason = ("text", "") if drawn.runs else ("none", cause)
        return
    if not reading.page.runs:
        job.give_up(index, "ocr_failed", reading.loss)
        return
    page = merge(reading, drawn, context.options.ocr != "force", context.budget)
    job.layouts[index] = analyze_page(page, context.budget, context.options.layout)
    for draft in job.layouts[index].drafts:
        if draft.traits & FROM_OCR or draft.block.grid is not None:
            draft.block.origin = BY_OCR
    if reading.skew:
        blocks = [draft.block for draft in job.layouts[index].drafts]
        move_boxes(blocks, lambda box: as_displayed(box, reading.skew, page))
    info.method, info.reason = "ocr", f"{info.reason or FORCED}; read by {reading.engine}"
    if reading.loss:
        context.warn("ocr_failed", reading.loss, page=info.number)
    elif reading.doubt:
        context.warn("doubtful_ocr", reading.doubt, page=info.number)
