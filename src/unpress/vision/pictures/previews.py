"""A first look at a PDF's images, decoded as they are stored. It takes a fraction of the time of rendering them."""

from functools import lru_cache
from typing import Final

from PIL.Image import Image

from unpress.model.boxes import area
from unpress.model.pictures import UNCROPPED, UNKNOWN_SIZE, EmbeddedPicture, PagePicture
from unpress.pdf.document import PdfDocument
from unpress.pdf.images.wrapping import wrap_image
from unpress.pdf.syntax.objects import Dictionary
from unpress.vision.pictures.files import PictureFiles
from unpress.vision.pictures.recognition import fewest_characters, is_in_letterhead, shown_size
from unpress.vision.scheduling import PageFailure, off_the_clock
from unpress.vision.text_detection import estimate_text, is_on_paper, scale_for_detection

LEAST_SHOWN: Final = 0.5  # of an image's area; a smaller part may be enlarged, and show more than a preview
DOUBTFUL_SHARE: Final = 0.75  # of the characters that a rendered picture needs


class Previews(PictureFiles):
    """Each answer is False where a preview cannot tell."""

    def __init__(self, document: PdfDocument) -> None:
        super().__init__(document.context.budget)
        self.read_page = lru_cache(maxsize=1)(document.read_page)
        self.count = 0

    def shows_no_text(self, placed: PagePicture) -> bool:
        pictures = self.read_page(placed.page).pictures
        picture = next((each for each in pictures if each.box() == placed.box), None)
        if picture is None or not isinstance(picture.image, Dictionary) or picture.image.has("Mask"):
            return False
        if area(placed.box) < LEAST_SHOWN * area(picture.unclipped):
            return False
        mask = picture.image.child("SMask")
        previews = map(self._preview, [picture.image] if mask.is_empty() else [picture.image, mask])
        return all(preview is not None and _has_little_text(preview, placed) for preview in previews)

    def shows_no_paper(self, number: int) -> bool:
        """Whether the page is one image, and that is no scanned sheet."""
        pictures = self.read_page(number).pictures
        image = pictures[0].image if len(pictures) == 1 else None
        preview = self._preview(image) if isinstance(image, Dictionary) else None
        return preview is not None and not is_on_paper(preview)

    def _preview(self, image: Dictionary) -> Image | None:
        self.count += 1
        data = wrap_image(image) if self.count <= self.budget.limits.max_ocr_pages else b""
        if not data:
            return None
        number = self.add(EmbeddedPicture("", bytes, UNKNOWN_SIZE, UNCROPPED), data, is_new=True)
        try:
            with off_the_clock(self.budget):
                return self.render(number, scale_for_detection, "L")
        except PageFailure:
            return None
        finally:
            self.release(number)


def _has_little_text(preview: Image, placed: PagePicture) -> bool:
    estimate = estimate_text(preview)
    fewest = fewest_characters(preview, estimate, shown_size(placed), is_in_letterhead(placed))
    return estimate.characters < DOUBTFUL_SHARE * fewest
