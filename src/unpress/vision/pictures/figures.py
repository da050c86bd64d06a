"""Renders a PDF's figures: those drawn as vectors for extraction, and all of them for a description."""

from typing import Final

from unpress.model.blocks import FIGURE, Block, box_of_block
from unpress.model.boxes import padded, union
from unpress.model.geometry import Box
from unpress.model.inlines import EXTRACTED
from unpress.pdf.document import PdfDocument
from unpress.runtime.context import Context
from unpress.vision.pictures.places import Place, find_places
from unpress.vision.pictures.sizes import is_figure

DRAWING_SCALE: Final = 200 / 72  # pixels a point
LONGEST_DRAWING: Final = 3000  # pixels
PADDING: Final = 3.0  # points; strokes and letters reach a little past their boxes


def render_figures(document: PdfDocument, blocks: list[Block], context: Context) -> None:
    figures = _figures_in(blocks, context)
    # A figure without a file is a drawing, unless it is an image that could not be decoded.
    damaged = {warning.page for warning in context.warnings if warning.code == "unreadable_image"}
    drawings = [
        (place, box)
        for place, box in figures
        if context.wants_images and not place.image.source and place.location.page not in damaged
    ]
    undescribed = [pair for pair in figures if context.options.describe_images and not pair[0].block.origin]
    if not drawings and not undescribed:
        return
    from unpress.pdf.images.rasters import as_png
    from unpress.vision.rendering import PdfRegions, Region
    from unpress.vision.scheduling import PageFailure

    with PdfRegions(document) as regions:

        def number_of(place: Place, box: Box) -> int:
            return regions.add(Region(place.location.page or 1, box))

        for place, box in drawings:
            page = place.location.page
            try:
                png = as_png(regions.render(number_of(place, box), _scale_for_drawing, "RGB"))
            except PageFailure as failure:
                context.warn("unreadable_image", f"a drawing was not extracted: {failure}", page=page)
                continue
            context.budget.check()
            context.budget.hold_bytes(len(png))
            place.image.source = context.add_image(png, "png", page)
            place.image.style |= EXTRACTED
        if undescribed:
            from unpress.vision.descriptions import describe_places

            describe_places([(number_of(place, box), place) for place, box in undescribed], regions, context)


def _figures_in(blocks: list[Block], context: Context) -> list[tuple[Place, Box]]:
    """Each figure that is no icon, with the box around it and its labels."""
    labels = {before: block for before, block in _neighbours(blocks) if block.in_figure}
    figures = []
    for place in find_places(blocks, context.budget):
        box = place.location.bbox
        if place.block.type == FIGURE and box is not None and is_figure(box[2] - box[0], box[3] - box[1]):
            if place.block in labels:
                box = union(box, box_of_block(labels[place.block]))
            figures.append((place, padded(box, PADDING)))
    return figures


def _neighbours(blocks: list[Block]) -> list[tuple[Block, Block]]:
    pairs = list(zip(blocks, blocks[1:]))
    return pairs + [pair for block in blocks if block.children for pair in _neighbours(block.children)]


def _scale_for_drawing(width: float, height: float, native: float) -> float:
    return min(DRAWING_SCALE, LONGEST_DRAWING / max(width, height))
