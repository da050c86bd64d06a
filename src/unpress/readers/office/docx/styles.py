"""Word's styles (ECMA-376 17.7), each resolved through those it is based on when it is first used."""

import math
import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import BLACK, TRANSPARENT, UNCERTAIN, UNSTATED, WHITE, color_of, look_alike, paints
from unpress.model.inlines import BOLD, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.office.common.roles import heading_level, role_of
from unpress.readers.office.common.text_style import (
    COMPLEX_BOLD,
    COMPLEX_ITALIC,
    COMPLEX_SCRIPT,
    EMPHASIS,
    HIDDEN,
    OUTLINED,
    UNFILLED,
    TextStyle,
)
from unpress.readers.office.ooxml.pictures import POINTS
from unpress.readers.office.word.outline import BODY_TEXT
from unpress.runtime.budget import Budget
from unpress.sources.containers.xml_element import MISSING, Element, value_end

TOGGLES: Final = EMPHASIS | STRIKE | HIDDEN  # 17.7.3: set by two kinds of style, they cancel out
SWITCHES: Final = {
    "w:b": BOLD,
    "w:i": ITALIC,
    "w:strike": STRIKE,
    "w:dstrike": STRIKE,
    "w:vanish": HIDDEN,
    "w:bCs": COMPLEX_BOLD,
    "w:iCs": COMPLEX_ITALIC,
    "w:rtl": COMPLEX_SCRIPT,
    "w:cs": COMPLEX_SCRIPT,
}
OUTLINES: Final = frozenset(
    ["w14:textOutline", "w14:shadow", "w14:glow", "w:outline", "w:shadow", "w:emboss", "w:imprint"]
)
HIGHLIGHTS: Final = {"none": TRANSPARENT, "white": WHITE, "black": BLACK}
MEASURE: Final = re.compile(r"([0-9]{1,6}(?:\.[0-9]+)?)(mm|cm|in|pt|pc|pi)")  # ST_UniversalMeasure
WHOLLY_CLEAR: Final = 100_000  # as w14:alpha, which measures transparency
UNSET: Final = -1


def value_of(properties: Element, tag: str) -> str:
    return properties.child(tag).get("w:val")


def is_on(properties: Element, tag: str) -> bool:
    return properties.child(tag).is_on("w:val")


def left_indent(properties: Element, default: i64) -> i64:
    indent = properties.child("w:ind")
    return default if indent is MISSING else indent.integer("w:left", indent.integer("w:start", default))


def draws_lines(borders: Element) -> bool:
    return any(side.get("w:val") not in ("nil", "none") for side in borders.children)


def shading_in(properties: Element) -> i64:
    return _fill_of(properties.child("w:shd"))


def _fill_of(shading: Element) -> i64:
    if shading is MISSING:
        return UNSTATED
    fill, pattern = shading.get("w:fill", "auto"), shading.get("w:val")
    if pattern == "clear":
        return TRANSPARENT if fill == "auto" else color_of(fill)
    return TRANSPARENT if pattern == "nil" and fill == "auto" else UNCERTAIN


def _is_shaded(shading: Element) -> bool:
    fill = _fill_of(shading)
    return paints(fill) and not look_alike(fill, WHITE)


def _color_in(element: Element) -> i64:
    """The text colour. Libraries write black beside a theme colour, which overrides it, so that is uncertain."""
    color = color_of(element.get("w:val"))
    return UNCERTAIN if color == BLACK and element.get("w:themeColor", "text1") != "text1" else color


def _half_points(size: Element) -> i64:
    """A font size, which is in half-points unless it has a unit (17.18.42)."""
    start = size.locate("w:val")
    if start < 0 or value_end(size.scope.data, start) - start <= 2:  # too short to have a unit
        return size.integer("w:val")
    measure = MEASURE.fullmatch(size.get("w:val"))
    return size.integer("w:val") if measure is None else math.ceil(2 * float(measure[1]) * POINTS[measure[2]])


def _mixed(fill: i64, earlier: i64) -> i64:
    """The fill where shading and a highlight meet: uncertain if they differ."""
    return fill if earlier == UNSTATED or earlier == fill else earlier if fill == UNSTATED else UNCERTAIN


def apply_properties(text_style: TextStyle, properties: Element) -> None:
    for child in properties.children:
        tag = child.tag
        if tag in SWITCHES:
            text_style.set(SWITCHES[tag], child.flag("w:val", True))
        elif tag == "w:rFonts":
            font = child.get("w:ascii")
            if font or child.locate("w:asciiTheme") >= 0:
                text_style.font = font
        elif tag == "w:sz":
            text_style.set_size(_half_points(child))
        elif tag == "w:szCs":
            text_style.set_complex_size(_half_points(child))
        elif tag == "w:color":
            text_style.color = _color_in(child)
        elif tag == "w:vertAlign":
            text_style.set(SUPERSCRIPT, child.get("w:val") == "superscript")
            text_style.set(SUBSCRIPT, child.get("w:val") == "subscript")
        elif tag == "w:shd":
            text_style.fill = _mixed(_fill_of(child), text_style.fill)
        elif tag == "w:highlight":
            text_style.fill = _mixed(HIGHLIGHTS.get(child.get("w:val"), UNCERTAIN), text_style.fill)
        elif tag == "w14:textFill":
            is_clear = child.child("w14:solidFill").find("w14:alpha").integer("w14:val") >= WHOLLY_CLEAR
            text_style.set(UNFILLED, is_clear or child.child("w14:noFill") is not MISSING)
            text_style.color = UNCERTAIN
        elif tag in OUTLINES and child.flag("w:val", True) and child.child("w14:noFill") is MISSING:
            text_style.set(OUTLINED, True)


def with_character_style(paragraph: TextStyle, style: TextStyle) -> TextStyle:
    text_style = style.over(paragraph)
    text_style.traits = (text_style.traits & ~TOGGLES) | ((paragraph.traits ^ style.traits) & TOGGLES)
    text_style.fill = _mixed(style.fill, paragraph.fill)
    return text_style


@final
class DocxStyle:
    def __init__(self, text_style: TextStyle) -> None:
        self.text_style = text_style
        self.shading: i64 = UNSTATED  # of a paragraph, or somewhere in a table
        self.has_borders = False  # of a table
        self.role = ""
        self.outline: i64 = BODY_TEXT
        self.list_id: i64 = 0
        self.list_level: i64 = UNSET
        self.numbered_by = ""  # the style that set `list_id`
        self.indent: i64 = UNSET

    def derive(self, id: str, element: Element) -> "DocxStyle":
        style = DocxStyle(self.text_style.copy())
        apply_properties(style.text_style, element.child("w:rPr"))
        name = value_of(element, "w:name") or id
        properties = element.child("w:pPr")
        style.shading = _mixed(shading_in(properties), self.shading)
        if element.get("w:type") == "table":
            lines = element.descendants("w:tblBorders") + element.descendants("w:tcBorders")
            style.has_borders = self.has_borders or any(draws_lines(borders) for borders in lines)
            if any(_is_shaded(one) for one in element.descendants("w:shd")):
                style.shading = UNCERTAIN
        if name in ("Verbatim Char", "HTML Code", "Code") and element.get("w:type") != "paragraph":
            style.text_style.font = "monospace"
        style.role = role_of(name) or self.role
        level = heading_level(name)
        inherited = BODY_TEXT if name.lower() == "toc heading" else self.outline
        style.outline = level - 1 if level else properties.child("w:outlineLvl").integer("w:val", inherited)
        numbering = properties.child("w:numPr")
        style.list_id = numbering.child("w:numId").integer("w:val", self.list_id)
        style.list_level = numbering.child("w:ilvl").integer("w:val", self.list_level)
        style.numbered_by = self.numbered_by if numbering is MISSING else id
        style.indent = left_indent(properties, self.indent if numbering is MISSING else UNSET)
        return style


@final
class DocxStyles:
    def __init__(self, root: Element, budget: Budget) -> None:
        self.budget = budget
        self.elements: dict[str, Element] = {}
        self.default_id = ""
        for element in root.children:
            if element.tag == "w:style":
                id = element.get("w:styleId")
                self.elements[id] = element
                if not self.default_id and element.flag("w:default") and element.get("w:type") == "paragraph":
                    self.default_id = id
        self.base = DocxStyle(TextStyle())
        defaults = root.child("w:docDefaults")
        apply_properties(self.base.text_style, defaults.child("w:rPrDefault").child("w:rPr"))
        self.base.shading = shading_in(defaults.child("w:pPrDefault").child("w:pPr"))
        self.paragraphs: dict[str, DocxStyle] = {}
        self.others: dict[str, DocxStyle] = {}

    def paragraph(self, id: str) -> DocxStyle:
        id = id or self.default_id
        return self.paragraphs.get(id) or self._resolve(id, self.base, self.paragraphs)

    def other(self, id: str) -> DocxStyle:
        """A character, table or numbering style, which the document's defaults do not enter."""
        return self.others.get(id) or self._resolve(id, DocxStyle(TextStyle()), self.others)

    def _resolve(self, id: str, style: DocxStyle, known: dict[str, DocxStyle]) -> DocxStyle:
        chain: dict[str, Element] = {}
        while id and id not in chain and id not in known:  # a cycle ends where it closes
            self.budget.tick()
            chain[id] = self.elements.get(id, MISSING)
            id = value_of(chain[id], "w:basedOn")
        style = known.get(id, style)
        for id in reversed(list(chain)):
            style = known[id] = style.derive(id, chain[id])
        return style
