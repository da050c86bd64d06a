"""Reads again, from their pixels, the pages whose own text will not do: by a vision model, else by OCR.

Nothing heavy is imported unless pixels are needed.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final

from unpress.layout.blocks.drafts import PageLayout
from unpress.model.content import PageInfo
from unpress.model.errors import DamagedFileError, LimitError, OcrError
from unpress.pdf.document import PdfDocument
from unpress.runtime.context import Context
from unpress.vision import triage
from unpress.vision.job import PixelJob
from unpress.vision.pictures.unread import OCR_IS_OFF

if TYPE_CHECKING:
    from unpress.vision.pixels import Pixels

THUMBNAIL_SIDE: Final = 256  # pixels
FEWEST_WITH_COVER: Final = 8  # pages


def reread_pdf(
    document: PdfDocument, layouts: list[PageLayout], infos: list[PageInfo], context: Context
) -> None:
    """Replace layouts, and set each info's method and reason. `info.reason` comes from `judge_page`."""
    job = PixelJob(document.read_page, layouts, infos, context)
    if context.options.ocr == "off" and context.options.hybrid == "off":
        _leave_unread(job, [index for index, info in enumerate(infos) if info.reason])
        _refuse_empty_result(job)
        return
    if context.options.hybrid == "off" and _lone_scans(job):
        from unpress.vision.pictures.previews import Previews

        with Previews(document) as previews:
            _set_illustrations_aside(job, previews.shows_no_paper)
        if not any(info.reason for info in infos):
            return
    from unpress.vision.rendering import PdfPixels

    with PdfPixels(document) as pixels:
        reread(job, pixels)


def shows_paper(pixels: "Pixels[Any]", number: int) -> bool:
    """Whether a page looks like a scanned sheet. True if it cannot be drawn, so that OCR reports it."""
    from unpress.vision.scheduling import PageFailure, off_the_clock
    from unpress.vision.text_detection import is_on_paper

    try:
        with off_the_clock(pixels.budget):
            return is_on_paper(pixels.render(number, lambda *size: THUMBNAIL_SIDE / max(size[:2]), "L"))
    except PageFailure:
        return True


def _set_illustrations_aside(job: PixelJob, is_no_sheet: Callable[[int], bool]) -> None:
    """In a document that is mostly real text, leave covers, photographs and logos to be read as pictures."""
    for info in _lone_scans(job):
        is_cover = info.number == 1 and len(job.infos) >= FEWEST_WITH_COVER
        if (
            is_cover
            or triage.picture_cover(job.read_page(info.number)) < triage.SMALLEST_STAMPED_SCAN
            or is_no_sheet(info.number)
        ):
            info.reason = ""


def _lone_scans(job: PixelJob) -> list[PageInfo]:
    """The pages that are only an image, if at least half of the document has text of its own."""
    unread = [info for info in job.infos if info.reason and info.method != "vision"]
    if job.context.options.ocr != "auto" or 2 * len(unread) > len(job.infos):
        return []
    return [info for info in unread if info.reason in (triage.SCAN, triage.STAMPED_SCAN)]


def reread(job: PixelJob, pixels: "Pixels[Any]") -> None:
    options = job.context.options
    waiting = [index for index, info in enumerate(job.infos) if info.reason or options.ocr == "force"]
    if options.hybrid != "off":
        from unpress.vision.models.pages import choose_pages, send_pages

        chosen = choose_pages(job)
        _check_ocr_count(job, [index for index in waiting if index not in chosen])
        send_pages(job, chosen, pixels)
        waiting = [index for index in waiting if job.infos[index].method != "vision"]
    if _lone_scans(job):
        _set_illustrations_aside(job, lambda number: not shows_paper(pixels, number))
        waiting = [index for index in waiting if job.infos[index].reason]
    if options.ocr == "off":
        _leave_unread(job, waiting)
    elif waiting:
        _check_ocr_count(job, waiting)
        job.context.budget.ocr_pages += len(waiting)
        from unpress.vision.ocr.pages import recognize_pages

        recognize_pages(job, waiting, pixels)
    _refuse_empty_result(job)
    _withdraw_warnings(job)


def _check_ocr_count(job: PixelJob, indexes: list[int]) -> None:
    options = job.context.options
    if options.ocr != "off" and job.context.budget.ocr_pages + len(indexes) > options.limits.max_ocr_pages:
        raise LimitError("max_ocr_pages", options.limits.max_ocr_pages)


def _leave_unread(job: PixelJob, indexes: list[int]) -> None:
    for index in indexes:
        job.give_up(index, "needs_ocr", OCR_IS_OFF)


def _withdraw_warnings(job: PixelJob) -> None:
    """Remove `undecodable_text` for the pages that were read from their pixels, since nothing is lost there."""
    context = job.context
    read = {info.number for info in job.infos if info.method in ("ocr", "vision")}
    part = context.attachment or None
    for warning in list(context.warnings):
        if warning.code == "undecodable_text" and warning.page in read and warning.part == part:
            del context.warnings[warning]


def _refuse_empty_result(job: PixelJob) -> None:
    """Raise if scans were left unread and the document gave no other text or image."""
    if not job.losses or job.context.images:
        return
    for index, info in enumerate(job.infos):
        if info.method in ("ocr", "vision"):
            return
        page = job.read_page(info.number)
        runs = [run for run in page.runs if run.text.strip("\ufffd ")]
        if any(index not in job.losses or not triage.is_header_or_overlay(run, page) for run in runs):
            return
    code, cause = next(iter(job.losses.values()))
    if code == "unreadable_page":
        raise DamagedFileError(cause)
    raise OcrError(f"no page has usable text, and {cause}")
