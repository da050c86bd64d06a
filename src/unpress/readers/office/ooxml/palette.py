"""Plain DrawingML colours (ECMA-376 20.1.2.3), through a theme. A tint, a gradient or the like gives none."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.colors import BLACK, UNCERTAIN, WHITE, color_of
from unpress.readers.office.ooxml.package import Part
from unpress.sources.containers.xml_element import MISSING, Element

PRESETS: Final = {"white": WHITE, "black": BLACK}


@final
class Palette:
    def __init__(self, master: Part, mapping: Element) -> None:
        self.master = master
        self.mapping = mapping  # from a role, such as bg1, to the theme's name for its colour
        self.theme: Element | None = None

    def color(self, fill: Element) -> i64:
        return self._color_in(fill) if fill.tag == "a:solidFill" else UNCERTAIN

    def first_background(self, reference: Element) -> i64:
        fills = self._elements().child("a:fmtScheme").child("a:bgFillStyleLst").children
        if not fills or fills[0].tag != "a:solidFill":
            return UNCERTAIN
        color = fills[0].child("a:schemeClr")
        return self._color_in(reference if color.get("val") == "phClr" and not color.children else fills[0])

    def _elements(self) -> Element:
        if self.theme is None:
            root = self.master.parts.optional_xml(self.master.first("theme").name)
            self.theme = root.child("a:themeElements")
        return self.theme

    def named(self, name: str) -> i64:
        return _plain(self._elements().child("a:clrScheme").child("a:" + name))

    def _color_in(self, holder: Element) -> i64:
        color = holder.children[0] if holder.children else MISSING
        if color.tag == "a:schemeClr" and not color.children:
            return self.named(self.mapping.get(color.get("val"), color.get("val")))
        return _plain(holder)


def _plain(holder: Element) -> i64:
    color = holder.children[0] if holder.children else MISSING
    if color.children:
        return UNCERTAIN
    if color.tag == "a:prstClr":
        return PRESETS.get(color.get("val"), UNCERTAIN)
    return color_of(color.get("val") if color.tag == "a:srgbClr" else color.get("lastClr"))
