"""What a slide's placeholders inherit from its layout and master (ECMA-376 19.3.1.36): places and bullets."""

from typing import Final, final

from unpress.model.blocks import PAGE_FOOTER, PAGE_HEADER
from unpress.readers.office.common.positions import ShapeBox
from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.ooxml.palette import Palette
from unpress.readers.office.ooxml.shapes import box_of, shapes_in
from unpress.sources.containers.xml_element import MISSING, Element

TITLE: Final = "title"
BODY: Final = "body"
MARGINS: Final = {"dt": PAGE_FOOTER, "ftr": PAGE_FOOTER, "hdr": PAGE_HEADER, "sldNum": PAGE_FOOTER}


def placeholder_of(shape: Element) -> Element:
    return shape.children[0].child("p:nvPr").child("p:ph") if shape.children else MISSING


def role_of(placeholder: Element) -> str:
    """The type of the master's placeholder that this one goes back to."""
    type = placeholder.get("type")
    return TITLE if type in ("title", "ctrTitle") else type if type in MARGINS or type == "sldImg" else BODY


def shape_tree(root: Element) -> list[Element]:
    return shapes_in(root.child("p:cSld").child("p:spTree"))


@final
class Template:
    """A slide layout or a slide master. Only a layout has a `master`."""

    def __init__(self, part: Part, master: "Template | None") -> None:
        self.part = part
        self.master = master
        self.root = part.parts.optional_xml(part.name)
        self.palette = Palette(part, self.root.child("p:clrMap"))
        self.by_index: dict[str, Element] = {}
        self.by_role: dict[str, Element] = {}
        self.decorations: list[Element] = []  # shown on every slide
        self.was_read = False  # whether their text came with an earlier slide
        for shape in shape_tree(self.root):
            placeholder = placeholder_of(shape)
            if placeholder is MISSING:
                self.decorations.append(shape)
            else:
                self.by_index.setdefault(placeholder.get("idx", "0"), shape)
                self.by_role.setdefault(role_of(placeholder), shape)
        self.master_decorations: list[Element] = [] if master is None else master.decorations

    def ancestors(self, placeholder: Element) -> list[Element]:
        """The shapes that a slide's placeholder inherits from, nearest first."""
        role = role_of(placeholder)
        shape = self.by_index.get(placeholder.get("idx", "0"), MISSING)
        if shape is MISSING or role_of(placeholder_of(shape)) != role:
            shape = self.by_role.get(role, MISSING)
        return [shape, self.master.by_role.get(role, MISSING)] if self.master is not None else [shape]

    def box(self, shape: Element, placeholder: Element) -> ShapeBox | None:
        """The box of a slide's shape: its own, or else the one that it inherits."""
        box = box_of(shape)
        if box is not None or placeholder is MISSING:
            return box
        for ancestor in self.ancestors(placeholder):
            if (inherited := box_of(ancestor)) is not None:
                return inherited
        return None

    def list_styles(self, placeholder: Element) -> list[Element]:
        styles = [shape.child("p:txBody").child("a:lstStyle") for shape in self.ancestors(placeholder)]
        if self.master is not None and role_of(placeholder) == BODY:
            styles.append(self.master.root.child("p:txStyles").child("p:bodyStyle"))
        return styles


@final
class Templates:
    def __init__(self) -> None:
        self.layouts: dict[str, Template] = {}
        self.masters: dict[str, Template] = {}

    def layout_of(self, slide: Part) -> Template:
        layout = slide.first("slideLayout")
        if layout.name not in self.layouts:
            master = layout.first("slideMaster")
            if master.name not in self.masters:
                self.masters[master.name] = Template(master, None)
            self.layouts[layout.name] = Template(layout, self.masters[master.name])
        return self.layouts[layout.name]
