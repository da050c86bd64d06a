"""A PDF's pages, or regions of them, as pixels."""

import math
from collections.abc import Sequence
from typing import Final, NamedTuple

from PIL import Image

from unpress.model.boxes import area, intersection, padded
from unpress.model.geometry import Box
from unpress.pdf.document import PdfDocument
from unpress.pdf.page_tree import are_whole, read_page_tree
from unpress.vision.pdfium import OpenArguments, PageMeasures, Renderer
from unpress.vision.pixels import Mode, Pixels, Sizing, bounded_size, check_pixels, commonest_tone
from unpress.vision.rebuild_page_tree import new_ending
from unpress.vision.scheduling import DamagedPage, Deadline

MASK_MARGIN: Final = 1.0  # points
LARGEST_PAGE_SIDE: Final = 1 << 24  # pixels, of the page that a region is cut from


class Region(NamedTuple):
    """`scale` is its resolution in pixels a point, infinite for vectors. `masks` are erased, in grey images only."""

    page: int
    box: Box
    scale: float = math.inf
    masks: Sequence[Box] = ()


class PdfPixels(Pixels[Renderer]):
    def __init__(self, source: PdfDocument) -> None:
        super().__init__(Renderer, source.file.data, source.context.budget)
        self.source = source
        cipher = source.file.cipher
        password = source.context.options.password if cipher and cipher.password else None
        self.opening = OpenArguments(password, source.page_count, b"", source.file.large_file)
        self.is_checked = False
        self.is_refused = False

    def _render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image.Image:
        page = self._measure(number, deadline)
        size = bounded_size(page.width, page.height, sizing(page.width, page.height, page.scan_scale))
        return self._draw(number, page, size, (0, 0, *size), mode, deadline)

    def _draw(
        self,
        number: int,
        page: PageMeasures,
        size: tuple[int, int],
        page_box: tuple[int, int, int, int],
        mode: Mode,
        deadline: Deadline,
    ) -> Image.Image:
        """`page_box` is the page's left, top, width and height in pixels. What is marked for redaction is blank."""
        rows = self.decoder.call(deadline.check, Renderer.draw, size, mode == "L", page_box)
        image = Image.frombytes(mode, size, rows, "raw", "L" if mode == "L" else "BGR")
        x, y, across, down = *page_box[:2], page_box[2] / page.width, page_box[3] / page.height
        for box in [] if self.source.context.options.keep_hidden else self.source.redactions(number):
            deadline.check()
            in_pixels = (x + box[0] * across, y + box[1] * down, x + box[2] * across, y + box[3] * down)
            left, top, right, bottom = intersection(in_pixels, (0.0, 0.0, float(size[0]), float(size[1])))
            if left < right and top < bottom:
                image.paste("white", (int(left), int(top), math.ceil(right), math.ceil(bottom)))
        return image

    def _measure(self, number: int, deadline: Deadline) -> PageMeasures:
        """Load a page and return its measures. A damaged file gets a new page tree, so that PDFium numbers
        the pages as the engine does.
        """
        if not self.is_checked and not are_whole(read_page_tree(self.source.catalog)):
            self._rebuild_page_tree()
        self.is_checked = True
        while not self.is_refused:
            if measures := self.decoder.call(deadline.check, Renderer.measure, self.opening, number):
                check_pixels(measures.largest_image, self.budget.limits)
                return measures
            self._rebuild_page_tree()
        raise DamagedPage("the file is too damaged for its pages to be rendered")

    def _rebuild_page_tree(self) -> None:
        self.is_refused = bool(self.opening.ending)
        if not self.is_refused:
            self.opening = self.opening._replace(ending=new_ending(self.source))


class PdfRegions(PdfPixels):
    """`render` takes the number that `add` gave. A region looks as it does on the page, with all that covers it."""

    are_pictures = True

    def __init__(self, source: PdfDocument) -> None:
        super().__init__(source)
        self.regions: list[Region] = []

    def add(self, region: Region) -> int:
        self.regions.append(region)
        return len(self.regions) - 1

    def _render(self, number: int, sizing: Sizing, mode: Mode, deadline: Deadline) -> Image.Image:
        region = self.regions[number]
        page = self._measure(region.page, deadline)
        left, top, right, bottom = box = intersection(region.box, (0.0, 0.0, page.width, page.height))
        if not area(box):
            raise DamagedPage("it lies outside the page")
        width, height = right - left, bottom - top
        scale = min(sizing(width, height, region.scale), LARGEST_PAGE_SIDE / max(page.width, page.height))
        size = bounded_size(width, height, scale)
        across, down = size[0] / width, size[1] / height
        origin = (-round(left * across), -round(top * down))
        page_box = (*origin, round(page.width * across), round(page.height * down))
        image = self._draw(region.page, page, size, page_box, mode, deadline)
        for mask in region.masks:
            deadline.check()
            x, y, far, low = intersection(padded(mask, MASK_MARGIN), box)
            if far > x and low > y:
                corner = (int((x - left) * across), int((y - top) * down))
                patch = (*corner, round((far - left) * across), round((low - top) * down))
                image.paste(commonest_tone(image.crop(patch)), patch)
        return image
