"""Word's styles (ECMA-376 17.7), each resolved through those it is based on when it is first used."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.model.inlines import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.readers.office.colors import is_white
from unpress.readers.office.paragraphs import is_monospace
from unpress.readers.office.roles import heading_level, role_of
from unpress.sources.xml_element import MISSING, Element

# Traits of a run beyond the styles of an inline
HIDDEN: Final = 1 << 16
TINY: Final = 1 << 17
WHITE: Final = 1 << 18
SHADED: Final = 1 << 19
VISIBLE_STYLES: Final = BOLD | ITALIC | STRIKE | SUPERSCRIPT | SUBSCRIPT | CODE
TOGGLES: Final = BOLD | ITALIC | STRIKE | HIDDEN  # 17.7.3: set by two kinds of style, they cancel out
SWITCHES: Final = {"w:b": BOLD, "w:i": ITALIC, "w:strike": STRIKE, "w:dstrike": STRIKE, "w:vanish": HIDDEN}
OUTLINES: Final = frozenset(
    ["w14:textOutline", "w14:textFill", "w14:shadow", "w14:glow", "w:outline", "w:shadow"]
)
TINY_SIZE: Final = 2  # half-points
BODY_TEXT: Final = 9  # as an outline level
UNSET: Final = -1


def value_of(properties: Element, tag: str) -> str:
    return properties.child(tag).get("w:val")


def is_on(properties: Element, tag: str) -> bool:
    switch = properties.child(tag)
    return switch is not MISSING and switch.flag("w:val", True)


def left_indent(properties: Element, default: i64) -> i64:
    indent = properties.child("w:ind")
    return default if indent is MISSING else indent.integer("w:left", indent.integer("w:start", default))


def is_shading(shading: Element) -> bool:
    if shading is MISSING:
        return False
    fill = shading.get("w:fill", "auto")
    return (fill != "auto" and not is_white(fill)) or shading.get("w:val") not in ("clear", "nil")


def _shows_white(property: Element) -> bool:
    """Whether the run property makes white letters stand out from the paper."""
    if property.tag == "w:highlight":
        return property.get("w:val") not in ("none", "white")
    return property.tag in OUTLINES or (property.tag == "w:shd" and is_shading(property))


@final
class Look:
    """Run properties. `decided` has the traits that were set, whether on or off."""

    def __init__(self, traits: i64 = 0, decided: i64 = 0, font: str = "") -> None:
        self.traits = traits
        self.decided = decided
        self.font = font

    def copy(self) -> "Look":
        return Look(self.traits, self.decided, self.font)

    def apply(self, properties: Element) -> None:
        for child in properties.children:
            tag = child.tag
            if tag in SWITCHES:
                self._set(SWITCHES[tag], child.flag("w:val", True))
            elif tag == "w:rFonts":
                font = child.get("w:ascii")
                if font or child.locate("w:asciiTheme") >= 0:
                    self.font = font
            elif tag == "w:sz":
                self._set(TINY, 0 < child.integer("w:val") <= TINY_SIZE)
            elif tag == "w:color":
                self._set(WHITE, is_white(child.get("w:val")))
            elif tag == "w:vertAlign":
                self._set(SUPERSCRIPT, child.get("w:val") == "superscript")
                self._set(SUBSCRIPT, child.get("w:val") == "subscript")
            elif _shows_white(child):
                self._set(SHADED, True)

    def _set(self, trait: i64, on: bool) -> None:
        self.decided |= trait
        self.traits = self.traits | trait if on else self.traits & ~trait

    def with_character_style(self, style: "Look") -> "Look":
        others = style.decided & ~TOGGLES
        traits = ((self.traits ^ (style.traits & TOGGLES)) & ~others) | (style.traits & others)
        return Look(traits, 0, style.font or self.font)


@final
class Style:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.role = ""
        self.outline: i64 = BODY_TEXT
        self.list_id: i64 = 0
        self.list_level: i64 = UNSET
        self.numbered_by = ""  # the style that set `list_id`
        self.indent: i64 = UNSET

    def derive(self, id: str, element: Element) -> "Style":
        style = Style(self.look.copy())
        style.look.apply(element.child("w:rPr"))
        name = value_of(element, "w:name") or id
        properties = element.child("w:pPr")
        if is_shading(properties.child("w:shd")) or (
            element.get("w:type") == "table" and any(is_shading(one) for one in element.descendants("w:shd"))
        ):
            style.look.traits |= SHADED
        if name in ("Verbatim Char", "HTML Code", "Code"):
            style.look.font = "monospace"
        style.role = role_of(name) or ("" if name.lower() == "subtitle" else self.role)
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
class Styles:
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
        self.base = Style(Look())
        self.base.look.apply(root.child("w:docDefaults").child("w:rPrDefault").child("w:rPr"))
        self.paragraphs: dict[str, Style] = {}
        self.others: dict[str, Style] = {}
        self.monospace: dict[str, bool] = {}

    def paragraph(self, id: str) -> Style:
        id = id or self.default_id
        return self.paragraphs.get(id) or self._resolve(id, self.base, self.paragraphs)

    def other(self, id: str) -> Style:
        """A character, table or numbering style, which the document's defaults do not enter."""
        return self.others.get(id) or self._resolve(id, Style(Look()), self.others)

    def is_monospace(self, font: str) -> bool:
        if font not in self.monospace:
            self.monospace[font] = is_monospace(font)
        return self.monospace[font]

    def _resolve(self, id: str, style: Style, known: dict[str, Style]) -> Style:
        chain: dict[str, Element] = {}
        while id and id not in chain and id not in known:  # a cycle ends where it closes
            self.budget.tick()
            chain[id] = self.elements.get(id, MISSING)
            id = value_of(chain[id], "w:basedOn")
        style = known.get(id, style)
        self.budget.hold_nodes(3 * len(chain))
        for id in reversed(list(chain)):
            style = known[id] = style.derive(id, chain[id])
        return style
