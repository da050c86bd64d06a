"""The pages of an OpenDocument presentation or drawing."""

from typing import Final

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER
from unpress.readers.office.common.paragraphs import flattened, plain_blocks
from unpress.readers.office.common.slides import Deck, Slide
from unpress.readers.office.common.text_style import HIDDEN
from unpress.readers.office.odf.background import OdpBackground
from unpress.readers.office.odf.body import OdfBodyReader
from unpress.readers.office.odf.boxes import exact_box, points_of
from unpress.sources.containers.xml_element import MISSING, Element

MARGINS: Final = {
    "header": PAGE_HEADER,
    "footer": PAGE_FOOTER,
    "date-time": PAGE_FOOTER,
    "page-number": PAGE_FOOTER,
}


def read_slides(
    presentation: Element, masters: Element, body: OdfBodyReader, master_body: OdfBodyReader
) -> Deck:
    pages = presentation.all("draw:page")
    declarations = [one for one in presentation.children if one.tag.endswith("-decl")]
    declared = {one.get("presentation:name"): one.text for one in declarations}
    by_name = {master.get("style:name"): master for master in masters.children}
    unread_masters = dict(by_name)
    layers = masters.child("draw:layer-set").children
    body.hidden_layers = {one.get("draw:name") for one in layers if one.get("draw:display") == "none"}
    master_body.hidden_layers = body.hidden_layers
    deck = Deck(len(pages), body.parts)
    for number in deck.chosen():
        page = pages[number - 1]
        style = body.styles.style("drawing-page", page.get("draw:style-name"))
        if body.omissions.skips(style.text_style.traits & HIDDEN != 0, slide=number):
            continue
        body.text.page_number = master_body.text.page_number = str(number)
        name = page.get("draw:master-page-name")
        master = by_name.get(name, MISSING)
        layout = master_body.styles.element("style:page-layout", master.get("style:page-layout-name"))
        slide = _slide(page, layout, body, OdpBackground(page, body.styles, master, master_body.styles))
        for kind, type in MARGINS.items():
            slide.margins += plain_blocks(declared.pop(page.get(f"presentation:use-{kind}-name"), ""), type)
        for shape in unread_masters.pop(name, MISSING).children:
            is_decoration = shape.tag.startswith("draw:") and not shape.get("presentation:class")
            if is_decoration and shape.all_text().strip():
                slide.margins += flattened(master_body.shape(shape), PAGE_FOOTER)
        deck.add(number, slide)
    return deck


def _is_off_slide(shape: Element, layout: Element) -> bool:
    box = exact_box(shape)
    if box is None:
        return False
    size = layout.child("style:page-layout-properties")
    return box.is_off_slide(points_of(size.get("fo:page-width")), points_of(size.get("fo:page-height")))


def _slide(page: Element, layout: Element, body: OdfBodyReader, background: OdpBackground) -> Slide:
    slide = Slide()
    body.slide = background
    body.read_forms(page)
    notes: list[Element] = []
    shapes: list[Element] = []
    for shape in page.children:
        role = shape.get("presentation:class")
        if shape.local == "annotation":
            slide.comments += body.comment(shape)
        elif shape.tag == "presentation:notes":
            notes = [one for one in shape.children if one.get("presentation:class") not in MARGINS]
        elif role == "title" and not slide.title:
            slide.title = body.shape(shape)
        elif role in MARGINS:
            slide.margins += flattened(body.shape(shape), MARGINS[role])
        elif not body.omissions.keep_hidden and _is_off_slide(shape, layout):
            embedded = len(body.parts.embedded.files)
            body.parts.embedded.unless_hidden(body.shape(shape), True, embedded)
        else:
            shapes.append(shape)
    slide.body = body.shapes(shapes)
    body.slide = None
    slide.notes = body.shapes(notes)
    slide.body += body.notes()
    slide.comments += body.comments()
    return slide
