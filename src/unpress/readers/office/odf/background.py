"""What lies behind text: on a slide, a shape's own plain fill or the bare background; on a page, any shape."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import TRANSPARENT, UNCERTAIN, UNSTATED, WHITE, paints
from unpress.readers.office.common.positions import MAX_PAINTED, ShapeBox
from unpress.readers.office.odf.boxes import exact_box
from unpress.readers.office.odf.styles import OdfStyle, OdfStyles
from unpress.sources.containers.xml_element import MISSING, Element

BOXES: Final = ("draw:frame", "draw:rect", "draw:custom-shape", "draw:ellipse")


def style_of(shape: Element, styles: OdfStyles) -> OdfStyle:
    name = shape.get("presentation:style-name")
    return styles.style("presentation" if name else "graphic", name or shape.get("draw:style-name"))


def has_floating_shape(holder: Element) -> bool:
    """Whether a shape floats, and so could lie behind white letters."""
    for child in holder.children:
        if child.tag.startswith("draw:") and child.tag != "draw:a":
            if child.get("text:anchor-type") != "as-char":
                return True
        elif child.children and has_floating_shape(child):
            return True
    return False


def _fill_of(shape: Element, styles: OdfStyles) -> i64:
    """A shape's plain fill. That of Fontwork is uncertain, since it colours the letters."""
    if shape.tag not in BOXES or shape.child("draw:enhanced-geometry").flag("draw:text-path"):
        return UNCERTAIN
    if shape.tag == "draw:frame" and shape.child("draw:text-box") is MISSING:
        return UNCERTAIN
    fill = style_of(shape, styles).fill()
    return UNCERTAIN if fill == UNSTATED else fill


@final
class OdpBackground:
    def __init__(self, page: Element, styles: OdfStyles, master: Element, master_styles: OdfStyles) -> None:
        self.page = page
        self.styles = styles
        self.master = master
        self.master_styles = master_styles
        own = styles.style("drawing-page", page.get("draw:style-name")).fill()
        common = master_styles.style("drawing-page", master.get("draw:style-name")).fill()
        if paints(common) and not paints(own):
            own = common if own == UNSTATED else UNCERTAIN
        self.background: i64 = own if paints(own) else WHITE
        self.painted: list[tuple[Element, ShapeBox | None]] | None = None

    def color_behind(self, shape: Element) -> i64:
        """The colour behind a shape's text, provided that no other shape overlaps it."""
        fill = _fill_of(shape, self.styles)
        return self.background if fill == TRANSPARENT else fill

    def is_alone(self, shape: Element) -> bool:
        """Whether it is certain that no other shape paints where this one lies."""
        box = exact_box(shape)
        if box is None or len(self.page.children) + len(self.master.children) > MAX_PAINTED:
            return False
        if self.painted is None:
            self.painted = self._painted()
        return all(one is shape or not (at is None or box.overlaps(at)) for one, at in self.painted)

    def _painted(self) -> list[tuple[Element, ShapeBox | None]]:
        painted: list[tuple[Element, ShapeBox | None]] = []
        for holder, styles in ((self.page, self.styles), (self.master, self.master_styles)):
            for one in holder.children:
                if one.tag.startswith(("draw:", "dr3d:")):
                    if _fill_of(one, styles) != TRANSPARENT:
                        painted.append((one, exact_box(one)))
                elif _animates_shapes(one):  # which may move or recolour any of them
                    painted.append((one, None))
        return painted


def _animates_shapes(element: Element) -> bool:
    """Whether it holds an animation other than the slide's transition."""
    if element.tag == "presentation:animations" or element.get("presentation:preset-class"):
        return True
    return any(_animates_shapes(child) for child in element.children)
