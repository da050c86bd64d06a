"""OpenDocument's styles, each resolved through its parents when it is first used."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.model.inlines import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.office.colors import is_white
from unpress.readers.office.paragraphs import is_monospace
from unpress.readers.office.roles import heading_level, role_of
from unpress.sources.xml_element import MISSING, Element

# Traits beyond the styles of an inline
HIDDEN: Final = 1 << 16
TINY: Final = 1 << 17
WHITE: Final = 1 << 18
SHADED: Final = 1 << 19
AUTOMATIC_COLOR: Final = 1 << 20  # which overrules any other
VISIBLE_STYLES: Final = HIDDEN - 1
TINY_SIZE: Final = re.compile(r"(?:0*\.[0-9]+|0|1(?:\.0*)?)pt|[0-8](?:\.[0-9]*)?%")


def is_filled(properties: Element) -> bool:
    """Whether they put anything but white behind the text."""
    color = properties.get("fo:background-color", "transparent")
    return (
        (color != "transparent" and not is_white(color))
        or properties.get("draw:fill", "none") != "none"
        or bool(properties.child("style:background-image").get("xlink:href"))
        or bool(properties.child("style:background-image").children)
    )


@final
class Style:
    """`decided` has the traits that were set, whether on or off."""

    def __init__(self) -> None:
        self.traits: i64 = 0
        self.decided: i64 = 0
        self.role = ""
        self.outline: i64 = 0
        self.list_style = ""
        self.data_style = ""
        self.leaves_outline = False  # an empty list style takes a heading out of the numbering

    def over(self, traits: i64) -> i64:
        return (traits & ~self.decided) | self.traits

    def derive(self, name: str, element: Element) -> "Style":
        style = Style()
        style.traits, style.decided = self.traits, self.decided
        style._apply(element)
        name = element.get("style:display-name") or name.replace("_20_", " ")
        level = heading_level(name)
        style.role = role_of(name) or ("" if name == "Subtitle" else self.role)
        if level or role_of(name):  # the block's type stands for this emphasis
            style.traits &= ~(BOLD | ITALIC)
        has_level = element.locate("style:default-outline-level") >= 0
        style.outline = element.integer("style:default-outline-level") if has_level else level or self.outline
        style.list_style = element.get("style:list-style-name", self.list_style)
        style.data_style = element.get("style:data-style-name", self.data_style)
        has_list = element.locate("style:list-style-name") >= 0
        style.leaves_outline = not style.list_style if has_list else self.leaves_outline and not has_level
        return style

    def _apply(self, element: Element) -> None:
        for name, value in element.child("style:text-properties").attributes().items():
            if name == "fo:font-weight":
                self._set(BOLD, value in ("bold", "600", "700", "800", "900"))
            elif name == "fo:font-style":
                self._set(ITALIC, value != "normal")
            elif name == "style:text-line-through-style":
                self._set(STRIKE, value != "none")
            elif name == "style:text-position":
                shift = value.partition(" ")[0].strip("0.%")
                self._set(SUBSCRIPT, shift.startswith(("sub", "-")))
                self._set(SUPERSCRIPT, bool(shift) and not shift.startswith(("sub", "-")))
            elif name == "style:font-name" or name == "fo:font-family":
                self._set(CODE, is_monospace(value.rstrip("0123456789")))
            elif name == "fo:font-size":
                self._set(TINY, TINY_SIZE.fullmatch(value) is not None)
            elif name == "fo:color":
                self._set(WHITE, is_white(value))
                self._set(
                    AUTOMATIC_COLOR,
                    element.child("style:text-properties").flag("style:use-window-font-color"),
                )
            elif name == "style:use-window-font-color":
                self._set(AUTOMATIC_COLOR, value == "true")
            elif (name == "style:text-outline" and value == "true") or (
                name == "fo:text-shadow" and value != "none"
            ):
                self._set(SHADED, True)
            elif name == "text:display":
                self._set(HIDDEN, value == "none")
        if any(is_filled(properties) for properties in element.children):
            self._set(SHADED, True)
        if element.child("style:table-properties").get("table:display") == "false":
            self._set(HIDDEN, True)
        if element.child("style:drawing-page-properties").get("presentation:visibility") == "hidden":
            self._set(HIDDEN, True)

    def _set(self, trait: i64, on: bool) -> None:
        self.decided |= trait
        self.traits = self.traits | trait if on else self.traits & ~trait


@final
class Styles:
    """The automatic styles of styles.xml and of content.xml may share names, so each file gets its own."""

    def __init__(self, holders: list[Element], budget: Budget) -> None:
        self.budget = budget
        self.elements: dict[tuple[str, str], Element] = {}  # by family, or by tag where there is none
        self.outline = MISSING
        for holder in holders:
            for element in holder.children:
                family = element.get("style:family") if element.tag == "style:style" else element.tag
                self.elements[(family, element.get("style:name"))] = element
                if element.tag == "text:outline-style":
                    self.outline = element
        self.known: dict[tuple[str, str], Style] = {}

    def element(self, family: str, name: str) -> Element:
        return self.elements.get((family, name), MISSING)

    def style(self, family: str, name: str) -> Style:
        style = self.known.get((family, name))
        if style is not None:
            return style
        chain = {name: self.element(family, name)}
        parent = chain[name].get("style:parent-style-name")
        while parent and parent not in chain and (family, parent) not in self.known:
            self.budget.tick()
            chain[parent] = self.element(family, parent)
            parent = chain[parent].get("style:parent-style-name")
        style = self.known.get((family, parent)) or Style()
        self.budget.hold_nodes(3 * len(chain))
        for name in reversed(list(chain)):
            style = self.known[(family, name)] = style.derive(name, chain[name])
        return style
