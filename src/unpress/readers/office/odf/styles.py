"""OpenDocument's styles, each resolved through its parents when it is first used."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import TRANSPARENT, UNCERTAIN, UNSTATED, color_of
from unpress.model.inlines import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.office.common.paragraphs import is_monospace
from unpress.readers.office.common.roles import heading_level, role_of
from unpress.readers.office.common.text_style import (
    HIDDEN,
    OUTLINED,
    TINY,
    UNFILLED,
    VISIBLE_STYLES,
    TextStyle,
)
from unpress.readers.office.odf.boxes import points_of
from unpress.runtime.budget import Budget
from unpress.sources.containers.xml_element import MISSING, Element

EFFECTS: Final = ("style:text-outline", "fo:text-shadow", "style:font-relief")
BORDERS: Final = ("fo:border", "fo:border-top", "fo:border-bottom", "fo:border-left")
DRAWN: Final = frozenset(
    [
        "style:graphic-properties",
        "loext:graphic-properties",
        "style:drawing-page-properties",
        "style:page-layout-properties",
    ]
)
TINY_SIZE: Final = re.compile(r"(?:0*\.[0-9]+|0|1(?:\.0*)?)pt|[0-8](?:\.[0-9]*)?%")
MAX_SIZE: Final = 1e4  # half-points


def _background(color: str) -> i64:
    return TRANSPARENT if color == "transparent" else color_of(color)


def apply_properties(text_style: TextStyle, properties: Element) -> None:
    for name, value in properties.attributes().items():
        _apply_property(text_style, properties, name, value)


def _apply_property(text_style: TextStyle, properties: Element, name: str, value: str) -> None:
    if name == "fo:font-weight":
        text_style.set(BOLD, value in ("bold", "600", "700", "800", "900"))
    elif name == "fo:font-style":
        text_style.set(ITALIC, value != "normal")
    elif name == "style:text-line-through-style":
        text_style.set(STRIKE, value != "none")
    elif name == "style:text-position":
        shift = value.partition(" ")[0].strip("0.%")
        text_style.set(SUBSCRIPT, shift.startswith(("sub", "-")))
        text_style.set(SUPERSCRIPT, bool(shift) and not shift.startswith(("sub", "-")))
    elif name == "style:font-name" or name == "fo:font-family":
        text_style.font = value.strip("'") if " " in value else value.rstrip("0123456789")  # as in "Symbol1"
        text_style.set(CODE, is_monospace(value.rstrip("0123456789")))
    elif name == "fo:font-size":
        text_style.set(TINY, TINY_SIZE.fullmatch(value) is not None)
        scale = float(text_style.size) / 100 if value.endswith("%") else 2.0
        text_style.size = round(min(points_of(value) * scale, MAX_SIZE))
    elif name == "fo:color":
        text_style.color = UNCERTAIN if properties.flag("style:use-window-font-color") else color_of(value)
        text_style.set(UNFILLED, properties.get("loext:opacity") == "0%" and text_style.color != UNCERTAIN)
    elif name == "style:use-window-font-color" and value == "true":
        text_style.color = UNCERTAIN
        text_style.set(UNFILLED, False)
    elif name == "fo:background-color":
        text_style.fill = _background(value)
    elif name in EFFECTS and value != "none" and value != "false":
        text_style.set(OUTLINED, True)
    elif name == "text:display":
        text_style.set(HIDDEN, value == "none")


@final
class OdfStyle:
    def __init__(self, text_style: TextStyle) -> None:
        self.text_style = text_style
        self.has_borders = False  # of a cell
        self.role = ""
        self.outline: i64 = 0
        self.list_style = ""
        self.data_style = ""
        self.leaves_outline = False  # an empty list style takes a heading out of the numbering
        self.background: i64 = UNSTATED
        self.fill_kind = ""
        self.fill_color: i64 = UNCERTAIN
        self.is_doubtful = False  # a picture, transparency, a shadow or a condition changes what shows

    def fill(self) -> i64:
        """The colour of the area: a paragraph, a cell, a shape or a page."""
        if self.is_doubtful or self.fill_kind not in ("", "none", "solid"):
            return UNCERTAIN
        if self.fill_kind == "solid":
            return self.fill_color
        return TRANSPARENT if self.fill_kind and self.background == UNSTATED else self.background

    def legibility(self) -> TextStyle:
        """The colour and size that the text of a shape or cell inherits, without the emphasis."""
        return TextStyle(self.text_style.traits & ~(VISIBLE_STYLES | HIDDEN), 0, "", self.text_style.color)

    def derive(self, name: str, element: Element) -> "OdfStyle":
        style = OdfStyle(self.text_style.copy())
        style.background, style.is_doubtful = self.background, self.is_doubtful
        style.fill_kind, style.fill_color = self.fill_kind, self.fill_color
        style.apply(element)
        name = element.get("style:display-name") or name.replace("_20_", " ")
        level = heading_level(name)
        style.role = role_of(name) or self.role
        if level or role_of(name):  # the block's type stands for this emphasis
            style.text_style.traits &= ~(BOLD | ITALIC)
        has_level = element.locate("style:default-outline-level") >= 0
        style.outline = element.integer("style:default-outline-level") if has_level else level or self.outline
        style.list_style = element.get("style:list-style-name", self.list_style)
        style.data_style = element.get("style:data-style-name", self.data_style)
        has_list = element.locate("style:list-style-name") >= 0
        style.leaves_outline = not style.list_style if has_list else self.leaves_outline and not has_level
        return style

    def apply(self, element: Element) -> None:
        for properties in element.children:
            if properties.tag == "style:text-properties":
                apply_properties(self.text_style, properties)
            else:
                self._apply_area(properties)

    def _apply_area(self, properties: Element) -> None:
        if color := properties.get("fo:background-color"):
            self.background = _background(color)
        image = properties.child("style:background-image")
        if properties.tag == "style:map" or image.children or image.get("xlink:href"):
            self.is_doubtful = True
        if properties.tag == "style:table-cell-properties":
            self.has_borders = any(properties.get(side, "none") != "none" for side in BORDERS)
        elif properties.tag == "style:table-properties":
            self.text_style.set(HIDDEN, properties.get("table:display") == "false")
        elif properties.tag in DRAWN:
            self._apply_drawn(properties)

    def _apply_drawn(self, properties: Element) -> None:
        self.fill_kind = properties.get("draw:fill", self.fill_kind)
        if color := properties.get("draw:fill-color"):
            self.fill_color = color_of(color)
        is_clear = properties.get("draw:opacity", "100%") != "100%" or properties.get("draw:opacity-name")
        if is_clear or properties.get("draw:shadow") == "visible":
            self.is_doubtful = True
        if properties.get("presentation:visibility") == "hidden":
            self.text_style.set(HIDDEN, True)


@final
class OdfStyles:
    """The automatic styles of styles.xml and of content.xml may share names, so each file gets its own."""

    def __init__(self, holders: list[Element], budget: Budget) -> None:
        self.budget = budget
        self.elements: dict[tuple[str, str], Element] = {}  # by family, or by tag where there is none
        self.outline = MISSING
        defaults = MISSING  # the text properties of paragraphs
        for holder in holders:
            for element in holder.children:
                family = element.get("style:family") if element.tag == "style:style" else element.tag
                self.elements[(family, element.get("style:name"))] = element
                if element.tag == "text:outline-style":
                    self.outline = element
                elif element.tag == "style:default-style" and element.get("style:family") == "paragraph":
                    defaults = element.child("style:text-properties")
        self.paragraph_base = OdfStyle(TextStyle())
        for name in ("fo:color", "fo:font-size", "text:display"):
            if value := defaults.get(name):
                _apply_property(self.paragraph_base.text_style, defaults, name, value)
        self.known: dict[tuple[str, str], OdfStyle] = {}

    def element(self, family: str, name: str) -> Element:
        return self.elements.get((family, name), MISSING)

    def style(self, family: str, name: str) -> OdfStyle:
        style = self.known.get((family, name))
        if style is not None:
            return style
        chain = {name: self.element(family, name)}
        parent = chain[name].get("style:parent-style-name")
        while parent and parent not in chain and (family, parent) not in self.known:
            self.budget.tick()
            chain[parent] = self.element(family, parent)
            parent = chain[parent].get("style:parent-style-name")
        base = self.paragraph_base if family == "paragraph" else OdfStyle(TextStyle())
        style = self.known.get((family, parent), base)
        for name in reversed(list(chain)):
            style = self.known[(family, name)] = style.derive(name, chain[name])
        return style
