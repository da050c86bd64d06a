"""Finds what a drawing in a run shows, in DrawingML or in the older VML."""

from operator import attrgetter
from typing import final

from unpress.model.blocks import Block
from unpress.model.geometry import Box
from unpress.model.inlines import Inline
from unpress.model.pictures import UNKNOWN_SIZE, Size
from unpress.readers.office.common.paragraphs import held, plain_blocks
from unpress.readers.office.ooxml.package import Part, alternative
from unpress.readers.office.ooxml.pictures import crop_of, size_of, vml_crop_of, vml_size_of
from unpress.sources.containers.xml_element import MISSING, Element


@final
class Floating:
    """Content that is written after its paragraph: a text box that is still to be read, or finished blocks."""

    def __init__(self, box: Element, blocks: list[Block], offset: Element, hidden: bool) -> None:
        self.box = box
        self.blocks = blocks
        self.place = (int(offset.integer("y")), int(offset.integer("x")))  # in a group, top and left
        self.hidden = hidden


@final
class Drawing:
    def __init__(self, part: Part, element: Element, in_hidden_run: bool) -> None:
        self.part = part
        self.in_hidden_run = in_hidden_run
        self.images: list[Inline] = []
        self.floating: list[Floating] = []
        self.description = ""
        self.link = ""
        self.hidden = False
        self.offset = MISSING  # of the shape that is being read
        self.size: Size = UNKNOWN_SIZE  # of the whole drawing, so no picture in it is larger
        self._walk(element)
        if len(self.floating) > 1:
            self.floating = sorted(self.floating, key=attrgetter("place"))

    def _walk(self, holder: Element) -> None:
        hidden = self.hidden
        for child in holder.children:
            self.part.budget.tick()
            tag = child.tag
            if tag == "w:txbxContent":
                self.floating.append(Floating(child, [], self.offset, self.hidden or self.in_hidden_run))
            elif tag == "wp:docPr" or tag.endswith(":cNvPr"):
                self.description = child.get("descr").strip() or child.get("title") or self.description
                self.link = self.part.link(child.child("a:hlinkClick").get("r:id")) or self.link
                self.hidden = self.hidden or child.flag("hidden")
            elif tag == "pic:nvPicPr":  # what it says holds for the picture that follows it
                self._walk(child)
                self.hidden = self.hidden or child.child("pic:cNvPr").flag("hidden")
            elif tag == "a:off":
                self.offset = child
            elif tag == "wp:extent":
                self.size = size_of(child)
            elif tag == "a:blip":
                self._image(child.get("r:embed") or child.get("r:link"), crop_of(holder))
            elif tag == "a:graphicData" and not _holds_word_shapes(child):
                self._graphic(child)
            elif tag == "mc:AlternateContent":
                self._walk(alternative(child))
            elif tag.startswith(("v:", "o:")):
                self._vml(child)
            elif tag == "w:control" or tag == "w14:contentPart":
                self.part.omissions.unsupported("a form control" if tag == "w:control" else "handwriting")
            else:
                self._walk(child)
        self.hidden = hidden

    def _image(self, id: str, crop: Box) -> None:
        if not self.hidden or self.part.omissions.keep_hidden:
            self.images.append(self.part.image(id, self.description, self.size, crop))
            self.images[-1].link = self.link
        else:
            self.part.omissions.hide(self.description)
        self.description = ""

    def _graphic(self, data: Element) -> None:
        from unpress.readers.office.ooxml.shapes import ShapeReader

        blocks = ShapeReader(self.part).graphic(data, self.description)
        self.floating.append(Floating(MISSING, blocks, self.offset, self.hidden or self.in_hidden_run))

    def _vml(self, element: Element) -> None:
        tag = element.tag
        if tag == "v:imagedata":
            self.description = self.description or element.get("o:title")
            if element.get("r:id"):
                self._image(element.get("r:id"), vml_crop_of(element))
        elif tag == "v:textpath":  # WordArt and watermarks
            blocks = held(plain_blocks(element.get("string")), self.part.budget)
            self.floating.append(Floating(MISSING, blocks, MISSING, self.hidden or self.in_hidden_run))
        elif tag == "o:OLEObject":
            if not (self.in_hidden_run or self.hidden) or self.part.omissions.keep_hidden:
                equation = self.part.embed(element.get("r:id"), element.get("ProgID"))
                previews = [self.part.parts.embedded.note_preview(image) for image in self.images]
                self.images = previews if equation is None else [equation]
        elif tag != "v:shapetype":
            hidden = self.hidden
            self.description = element.get("alt") or self.description
            if element.child("v:imagedata") is not MISSING:
                self.size = vml_size_of(element)
            self.hidden = hidden or "visibility:hidden" in element.get("style").replace(" ", "").lower()
            self._walk(element)
            self.hidden = hidden


def _holds_word_shapes(data: Element) -> bool:
    return all(child.tag.startswith(("pic:", "wps:", "wpg:", "wpc:", "wp:")) for child in data.children)
