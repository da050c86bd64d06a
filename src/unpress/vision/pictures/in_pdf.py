"""Reads, extracts and describes a PDF's pictures and figures, once its blocks are assembled."""

from collections import Counter
from functools import reduce
from typing import Final

from unpress.model.blocks import FIGURE, Block, box_of_block
from unpress.model.boxes import area, shared_area, union
from unpress.model.content import PageInfo
from unpress.model.geometry import Box, Location
from unpress.model.inlines import Inline
from unpress.model.pictures import PagePicture
from unpress.pdf.document import PdfDocument
from unpress.runtime.context import Context
from unpress.vision.pictures.places import Place, find_places, with_texts
from unpress.vision.pictures.unread import OCR_IS_OFF, warn_of_unread

FEWEST_REPEATS: Final = 2  # pages, for a picture in the margin to be a running header
SAME_FIGURE: Final = 0.5  # of a picture's area


def read_pdf_pictures(
    document: PdfDocument, infos: list[PageInfo], blocks: list[Block], context: Context
) -> list[Block]:
    """The blocks, with the text of each picture in its place."""
    # A scan was read whole, or has its own warning.
    pictures = _without_repeats([each for info in infos if info.method == "text" for each in info.pictures])
    for info in infos:
        info.pictures = []
    if context.options.ocr == "off":
        unread = [Location(each.page, each.box) for each in pictures if not each.is_background]
        warn_of_unread([(location, OCR_IS_OFF) for location in unread], context)
        return blocks
    if pictures and context.options.ocr != "force":
        from unpress.vision.pictures.previews import Previews

        with Previews(document) as previews:
            distinct = {picture.key: picture for picture in pictures}
            plain = {key for key, picture in distinct.items() if previews.shows_no_text(picture)}
        pictures = [picture for picture in pictures if picture.key not in plain]
    if not pictures:
        return blocks
    from unpress.vision.pictures.recognition import PictureReader, is_in_letterhead, shown_size
    from unpress.vision.rendering import PdfRegions, Region

    numbers: dict[str, int] = {}
    with PdfRegions(document) as regions:
        reader = PictureReader(regions, context)
        for picture in pictures:
            if picture.key not in numbers:
                number = regions.add(Region(picture.page, picture.box, picture.scale, picture.masks))
                numbers[picture.key] = number
                reader.judge(number, shown_size(picture), is_in_letterhead(picture))
        reader.read()
    found = [reader.blocks_of(numbers[each.key], Location(each.page, each.box), True) for each in pictures]
    reader.warn()
    return _with_texts([(picture, text) for picture, text in zip(pictures, found) if text], blocks, context)


def _without_repeats(pictures: list[PagePicture]) -> list[PagePicture]:
    """Without running headers and footers, and with a repeated background only where it first shows."""
    counts = Counter(picture.key for picture in pictures if picture.is_in_margin)
    backgrounds: set[str] = set()
    kept = []
    for picture in pictures:
        if picture.is_in_margin and counts[picture.key] >= FEWEST_REPEATS:
            continue
        if not (picture.is_background and picture.key in backgrounds):
            kept.append(picture)
        if picture.is_background:
            backgrounds.add(picture.key)
    return kept


def _with_texts(
    texts: list[tuple[PagePicture, list[Block]]], blocks: list[Block], context: Context
) -> list[Block]:
    """Each text follows the figure that layout made of its picture, or else goes by its position."""
    if not texts:
        return blocks
    figures: dict[int | None, list[Place]] = {}
    for place in find_places(blocks, context.budget):
        if place.block.type == FIGURE:
            figures.setdefault(place.location.page, []).append(place)
    after: dict[Inline, list[Block]] = {}
    loose: list[tuple[int, Box, list[Block]]] = []
    for picture, text in texts:
        context.budget.check()
        places = [] if picture.is_background else figures.get(picture.page, [])
        shares = {place: shared_area(box_of_block(place.block), picture.box) for place in places}
        figure = max(shares, key=shares.__getitem__, default=None)
        if figure is not None and shares[figure] >= SAME_FIGURE * area(picture.box):
            after.setdefault(figure.image, []).extend(text)
        else:
            loose.append((picture.page, reduce(union, map(box_of_block, text)), text))
    return _by_position(with_texts(blocks, after, context.budget), loose)


def _by_position(blocks: list[Block], loose: list[tuple[int, Box, list[Block]]]) -> list[Block]:
    """Each text, given with its page and box, goes before the first block below it, or else ends that page."""
    waiting = sorted(loose, key=lambda entry: (-entry[0], -entry[1][1]))
    result: list[Block] = []
    for block in blocks:
        page = (block.locations[0].page if block.locations else None) or 0
        while waiting and waiting[-1][0] <= page:
            left, top, right, _ = box_of_block(block)
            own_page, box, _ = waiting[-1]
            if own_page == page and not (top >= box[1] and left < box[2] and box[0] < right):
                break
            result += waiting.pop()[2]
        result.append(block)
    return result + [block for _, _, text in reversed(waiting) for block in text]
