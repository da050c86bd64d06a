"""A PDF's pages as pixels, by PDFium. It is not thread-safe, so every call holds one lock."""

import ctypes
import math
from contextlib import suppress
from typing import Any, Final, Self

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from unpress.model.errors import LimitError
from unpress.pdf.document import PdfDocument
from unpress.pdf.pdfium_lock import PDFIUM_LOCK
from unpress.vision.pixels import Mode, Sizing, bounded_size
from unpress.vision.relisting import has_whole_tree, relisted
from unpress.vision.scheduling import DamagedPage, Deadline

SCAN_COVER: Final = 0.5  # of the page, for an image to set its resolution
WHITE: Final = (255, 255, 255, 255)


class PdfPixels:
    """Opens the file when the first page is asked for."""

    def __init__(self, source: PdfDocument) -> None:
        self.source = source
        self.budget = source.context.budget
        self.document: Any = None
        self.is_refused = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        if self.document is not None:
            with PDFIUM_LOCK:
                self.document.close()

    def render(
        self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline | None = None
    ) -> Image.Image:
        with PDFIUM_LOCK:
            if self.document is None and not self.is_refused:
                self.document = self._open()
                self.is_refused = self.document is None
            if self.is_refused:
                raise DamagedPage("the file is too damaged for its pages to be rendered")
            try:
                page = self.document[number - 1]
                try:
                    width, height = page.get_size()
                    if not width * height > 0:
                        raise DamagedPage("the page has no area")
                    size = bounded_size(width, height, sizing(width, height, self._scan_scale(page)))
                    return _draw(page, size, mode, deadline or Deadline(self.budget))
                finally:
                    page.close()
            except pypdfium2.PdfiumError as error:
                raise DamagedPage(f"the page cannot be rendered ({error})") from None

    def _open(self) -> Any:
        """A number must mean the same page to PDFium as to the engine, which may have found pages by a search."""
        document = self._load(self.source.file.data) if has_whole_tree(self.source) else None
        return document or self._load(relisted(self.source))

    def _load(self, data: bytes) -> Any:
        with suppress(pypdfium2.PdfiumError):
            document = pypdfium2.PdfDocument(data)
            if len(document) == self.source.page_count:
                return document
            document.close()
        return None

    def _scan_scale(self, page: Any) -> float:
        """The resolution of the sharpest image that fills the page. Refuses a giant one before it is decoded."""
        scales = []
        for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            pixels = math.prod(image.get_px_size())
            if pixels > self.budget.limits.max_image_pixels:
                raise LimitError("max_image_pixels", self.budget.limits.max_image_pixels)
            left, bottom, right, top = image.get_bounds()
            area = (right - left) * (top - bottom)
            if image.level == 0 and pixels and area >= SCAN_COVER * math.prod(page.get_size()):
                scales.append(math.sqrt(pixels / area))
        # With several, the page is layered: a coarse background under a sharp mask, or under drawn text.
        return max(scales) if scales and raw.FPDFPage_CountObjects(page) == len(scales) else math.inf


def _draw(page: Any, size: tuple[int, int], mode: Mode, deadline: Deadline) -> Image.Image:
    """Render in steps, so that a page of endless drawing ends at its deadline."""

    def should_pause(_: object) -> bool:
        return deadline.is_cancelled() or not deadline.seconds_left()

    pause = raw.IFSDK_PAUSE(version=1)
    pause.NeedToPauseNow = type(pause.NeedToPauseNow)(should_pause)
    bitmap = pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_Gray if mode == "L" else raw.FPDFBitmap_BGR)
    try:
        bitmap.fill_rect(WHITE, 0, 0, *size)
        flags = raw.FPDF_ANNOT | raw.FPDF_RENDER_LIMITEDIMAGECACHE
        status = raw.FPDF_RenderPageBitmap_Start(bitmap, page, 0, 0, *size, 0, flags, ctypes.byref(pause))
        while status == raw.FPDF_RENDER_TOBECONTINUED:
            deadline.check()
            status = raw.FPDF_RenderPage_Continue(page, ctypes.byref(pause))
        if status != raw.FPDF_RENDER_DONE:
            raise DamagedPage("the page cannot be rendered")
        return Image.frombytes(mode, size, bitmap.buffer, "raw", "L" if mode == "L" else "BGR", bitmap.stride)
    finally:
        raw.FPDF_RenderPage_Close(page)
        bitmap.close()
