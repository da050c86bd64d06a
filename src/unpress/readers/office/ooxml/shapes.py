"""A tree of DrawingML shapes in reading order. Slides, sheets and charts differ only in the prefix."""

from typing import Final, final

from unpress.model.blocks import FIGURE, Block
from unpress.model.pictures import UNKNOWN_SIZE
from unpress.readers.office.common.paragraphs import paragraph_blocks
from unpress.readers.office.common.parts import described_figure
from unpress.readers.office.common.positions import PlacedShape, ShapeBox, in_reading_order
from unpress.readers.office.ooxml.charts import chart_blocks
from unpress.readers.office.ooxml.diagrams import diagram_blocks
from unpress.readers.office.ooxml.package import Part, alternative
from unpress.readers.office.ooxml.pictures import crop_of, size_of
from unpress.readers.office.ooxml.text import TextReader, click_link
from unpress.sources.containers.xml_element import MISSING, Element

SHAPES: Final = frozenset(["sp", "cxnSp", "pic", "grpSp", "graphicFrame", "txSp"])


def own(element: Element, local: str) -> Element:
    """The child with this name in the element's own namespace."""
    return element.child(element.tag[: len(element.tag) - len(element.local)] + local)


def drawing_properties(shape: Element) -> Element:
    """Its cNvPr, with the name, the description and the link."""
    return own(shape.children[0], "cNvPr") if shape.children else MISSING


def description_of(properties: Element) -> str:
    return properties.get("descr").strip() or properties.get("title")


def box_of(shape: Element) -> ShapeBox | None:
    for child in shape.children:
        transform = child if child.tag.endswith(":xfrm") else child.child("a:xfrm")
        offset = transform.child("a:off")
        if offset is not MISSING:
            size = transform.child("a:ext")
            left, top = float(offset.integer("x")), float(offset.integer("y"))
            return ShapeBox(left, top, float(size.integer("cx")), float(size.integer("cy")))
    return None


def is_turned(shape: Element) -> bool:
    return any(child.child("a:xfrm").integer("rot") != 0 for child in shape.children)


def shapes_in(holder: Element) -> list[Element]:
    shapes: list[Element] = []
    for child in holder.children:
        if child.tag == "mc:AlternateContent":
            shapes += shapes_in(alternative(child))
        elif child.local in SHAPES or child.local == "contentPart":
            shapes.append(child)
    return shapes


@final
class ShapeReader:
    def __init__(self, part: Part, in_chart: bool = False) -> None:
        self.part = part
        self.omissions = part.omissions
        self.text = TextReader(part)
        self.in_chart = in_chart
        self.is_scaled = False

    def group(self, group: Element) -> list[Block]:
        was_scaled = self.is_scaled
        transform = own(group, "grpSpPr").child("a:xfrm")
        size, inner_size = size_of(transform.child("a:ext")), size_of(transform.child("a:chExt"))
        self.is_scaled = was_scaled or size != inner_size
        placed = [PlacedShape(box_of(shape), self.shape(shape, [])) for shape in shapes_in(group)]
        self.is_scaled = was_scaled
        return in_reading_order(placed)

    def shape(self, shape: Element, inherited: list[Element]) -> list[Block]:
        self.part.budget.tick()
        self.part.budget.hold_blocks(1)
        properties = drawing_properties(shape)
        embedded = len(self.part.parts.embedded.files)
        blocks = self._content(shape, properties, inherited)
        # A form control's shape is marked hidden only because the control is drawn in its place.
        is_hidden = properties.flag("hidden") and properties.find("a14:compatExt") is MISSING
        return self.part.parts.embedded.unless_hidden(blocks, is_hidden, embedded)

    def _content(self, shape: Element, properties: Element, inherited: list[Element]) -> list[Block]:
        kind = shape.local
        if kind == "grpSp":
            return described_figure(description_of(properties)) + self.group(shape)
        if kind == "graphicFrame":
            return self.graphic(shape.child("a:graphic").child("a:graphicData"), description_of(properties))
        if kind == "contentPart":
            self.omissions.unsupported("handwriting")
            return []
        link = click_link(properties, self.part)
        if kind == "pic":
            return self.picture(shape, description_of(properties), link)
        body = own(shape, "txBody")
        if shape.tag == "a:sp":
            body = shape.child("a:txSp").child("a:txBody")
        blocks = self.text.body(body, inherited, link)
        if not blocks and own(shape, "spPr").child("a:blipFill") is not MISSING:
            return self.picture(own(shape, "spPr"), description_of(properties), link)
        return blocks or described_figure(description_of(properties))

    def picture(self, holder: Element, description: str, link: str) -> list[Block]:
        blip = holder.find("a:blip")
        # A group scales its shapes from coordinates of its own.
        size = UNKNOWN_SIZE if self.is_scaled else size_of(holder.find("a:xfrm").child("a:ext"))
        fill = holder.child("a:blipFill") if holder.local == "spPr" else own(holder, "blipFill")
        image = self.part.image(blip.get("r:embed") or blip.get("r:link"), description, size, crop_of(fill))
        image.link = link
        return [Block(FIGURE, [image])]

    def graphic(self, data: Element, description: str) -> list[Block]:
        """What an a:graphicData holds."""
        blocks: list[Block] = []
        for child in data.children:
            tag = child.tag
            if tag == "a:tbl":
                blocks += self.text.table(child)
            elif tag in ("c:chart", "cx:chart") and not self.in_chart:
                blocks += described_figure(description) + self._chart(self.part.follow(child.get("r:id")))
            elif tag == "dgm:relIds":
                blocks += described_figure(description) + diagram_blocks(self.part.follow(child.get("r:dm")))
            elif tag == "lc:lockedCanvas":
                blocks += self.group(child)
            else:
                holder = child if tag == "p:oleObj" else child.find("p:oleObj")
                equation = self.part.embed(holder.get("r:id"), holder.get("progId") or child.local)
                if equation is not None:
                    blocks += paragraph_blocks([equation])
                elif child.find("a:blip") is not MISSING:
                    blocks += self.picture(child, description, "")
                    self.part.parts.embedded.note_preview(blocks[-1].inlines[0])
        return blocks

    def _chart(self, chart: Part) -> list[Block]:
        blocks = chart_blocks(chart)
        for drawing in chart.related("chartUserShapes"):
            for anchor in drawing.xml().children:
                blocks += ShapeReader(drawing, True).group(anchor)
        return blocks
