"""The colour behind a shape's text, where it is certain: the shape's own plain fill, or the bare background."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import UNCERTAIN, UNSTATED, look_alike
from unpress.readers.office.common.positions import MAX_PAINTED
from unpress.readers.office.ooxml.shapes import is_turned
from unpress.readers.office.ooxml.text import fill_in
from unpress.readers.office.pptx.layouts import Template, placeholder_of, shape_tree
from unpress.sources.containers.xml_element import MISSING, Element

FIRST_BACKGROUND: Final = 1001  # ECMA-376 19.3.1.3: the first of the theme's background fills


@final
class PptxBackground:
    def __init__(self, slide: Element, layout: Template) -> None:
        self.slide = slide
        self.layout = layout
        self.palette = (layout.master or layout).palette
        self.shape = MISSING  # that is being read
        self.color: i64 = UNSTATED
        self.roots = [slide, layout.root, MISSING if layout.master is None else layout.master.root]
        is_animated = slide.child("p:timing").find("p:spTgt") is not MISSING  # so shapes may move or change
        is_crowded = len(layout.decorations) + len(layout.master_decorations) > MAX_PAINTED
        self.is_uncertain = is_animated or is_crowded or any(_remaps_colors(root) for root in self.roots)
        self.painted: list[Element] | None = None

    def move_to(self, shape: Element) -> None:
        self.shape = shape
        self.color = UNSTATED

    def blends_in(self, fill: Element) -> bool:
        if self.color == UNSTATED:
            self.color = self._behind(self.shape)
        return self.color != UNCERTAIN and look_alike(self.palette.color(fill), self.color)

    def _behind(self, shape: Element) -> i64:
        box = self.layout.box(shape, placeholder_of(shape))
        if box is None or shape.tag != "p:sp" or self.is_uncertain:
            return UNCERTAIN
        if self.painted is None:
            shapes = shape_tree(self.slide) + self.layout.decorations + self.layout.master_decorations
            self.painted = [one for one in shapes if self._paints(one)]
        if len(self.painted) > MAX_PAINTED:
            return UNCERTAIN
        for other in self.painted:
            self.layout.part.budget.tick()
            place = self.layout.box(other, placeholder_of(other))
            if other is not shape and (place is None or is_turned(other) or box.overlaps(place)):
                return UNCERTAIN
        if self._paints(shape):
            return self.palette.color(self._fill(shape))
        return UNCERTAIN if is_turned(shape) else self._background()

    def _fill(self, shape: Element) -> Element:
        placeholder = placeholder_of(shape)
        for one in [shape] if placeholder is MISSING else [shape, *self.layout.ancestors(placeholder)]:
            fill = fill_in(one.child("p:spPr"))
            if fill is not MISSING:
                return fill
            reference = one.child("p:style").child("a:fillRef")
            if reference.integer("idx"):
                return reference
        return MISSING

    def _paints(self, shape: Element) -> bool:
        return shape.tag != "p:sp" or self._fill(shape).tag not in ("", "a:noFill")

    def _background(self) -> i64:
        for root in self.roots:
            background = root.child("p:cSld").child("p:bg")
            if background is not MISSING:
                reference = background.child("p:bgRef")
                if reference.integer("idx") == FIRST_BACKGROUND:
                    return self.palette.first_background(reference)
                return self.palette.color(fill_in(background.child("p:bgPr")))
        return UNCERTAIN


def _remaps_colors(root: Element) -> bool:
    return root.child("p:clrMapOvr").child("a:overrideClrMapping") is not MISSING
