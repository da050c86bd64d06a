"""Places images (8.9) on the page. Their data is touched only when images are being extracted."""

from typing import Final, final

from unpress.model.page import LINE, Picture
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.graphics.inline_images import is_stencil, read_inline_image, size_of
from unpress.pdf.content.graphics.paths import is_thin
from unpress.pdf.content.plane import bounds, is_axis_aligned
from unpress.pdf.content.resources import Resources, XObject
from unpress.pdf.content.scanner import Scanner
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.syntax.objects import Dictionary
from unpress.runtime.budget import BYTES_PER_NODE
from unpress.runtime.context import Context

MOST_RULE_PIXELS: Final = 4  # Distiller and dvips draw rules as stretched pixels
UNDECODABLE: Final = "an image is damaged, or of a kind that cannot be decoded"


@final
class Pictures:
    def __init__(self, canvas: Canvas, context: Context) -> None:
        self.canvas = canvas
        self.context = context

    def draw(self, image: XObject, resources: Resources, state: GraphicsState) -> None:
        picture = None if image.is_off else self._place(image.stream, state)
        if picture is None:
            return
        picture.identity, picture.image = image.stream.identity, image.stream
        if self.context.wants_images:
            if image.image_name is None:
                image.image_name = self._extract(image.stream, None, resources)
            self._name(picture, image.image_name)

    def draw_inline(self, scanner: Scanner, resources: Resources, state: GraphicsState) -> None:
        image, start, end = read_inline_image(scanner, resources)
        picture = self._place(image, state)
        if picture is not None and self.context.wants_images:
            self._name(picture, self._extract(image, scanner.source.data[start:end], resources))

    def _place(self, image: Dictionary, state: GraphicsState) -> Picture | None:
        if not state.fill_shows():
            return None
        box = bounds((0.0, 0.0, 1.0, 1.0), state.matrix)
        width, height = size_of(image)
        if is_thin(box) and (width * height <= MOST_RULE_PIXELS or is_stencil(image)):
            self.canvas.add_shape(LINE, box, state.clip, state.fill_color, False)
            return None
        is_upright = is_axis_aligned(state.matrix)
        opaque = is_upright and state.paints_opaque(state.fill_alpha) and not _has_mask(image)
        picture = self.canvas.add_picture(box, state.clip, opaque)
        if picture is not None:
            picture.unclipped, picture.pixels = box, float(width * height)
        return picture

    def _extract(self, image: Dictionary, inline_data: bytes | None, resources: Resources) -> str:
        """The image's name, which is empty if it cannot be decoded."""
        from unpress.pdf.images.extraction import extract_image

        extracted = extract_image(image, inline_data, resources.category("ColorSpace"))
        if extracted is None:
            return ""
        count = len(self.context.images)
        name = self.context.add_image(extracted[0], extracted[1], self.canvas.page.number)
        if len(self.context.images) > count:
            self.canvas.keep(len(extracted[0]) // BYTES_PER_NODE)
        return name

    def _name(self, picture: Picture, name: str) -> None:
        picture.name = name
        if not name:
            self.canvas.faults["unreadable_image"] = UNDECODABLE


def _has_mask(image: Dictionary) -> bool:
    """Whether any of it may let the page show through (8.9.6)."""
    return is_stencil(image) or image.has("SMask") or image.has("Mask") or image.integer("SMaskInData") != 0
