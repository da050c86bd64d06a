"""Plain DrawingML colours (ECMA-376 20.1.2.3), through a theme. A tint, a gradient or the like gives none."""

from typing import final

from unpress.readers.ooxml.package import Part
from unpress.sources.xml_element import MISSING, Element


@final
class Palette:
    def __init__(self, master: Part, mapping: Element) -> None:
        self.master = master
        self.mapping = mapping  # from a role, such as bg1, to the theme's name for its colour
        self.theme: Element | None = None

    def color(self, fill: Element) -> str:
        """RRGGBB, or an empty string."""
        return self._color_in(fill) if fill.tag == "a:solidFill" else ""

    def first_background(self, reference: Element) -> str:
        fills = self._elements().child("a:fmtScheme").child("a:bgFillStyleLst").children
        if not fills or fills[0].tag != "a:solidFill":
            return ""
        color = fills[0].child("a:schemeClr")
        return self._color_in(reference if color.get("val") == "phClr" and not color.children else fills[0])

    def _elements(self) -> Element:
        if self.theme is None:
            self.theme = self.master.parts.optional_xml(self.master.first("theme").name).child(
                "a:themeElements"
            )
        return self.theme

    def _color_in(self, holder: Element) -> str:
        color = holder.children[0] if holder.children else MISSING
        if color.tag == "a:schemeClr" and not color.children:
            name = self.mapping.get(color.get("val"), color.get("val"))
            entries = self._elements().child("a:clrScheme").child("a:" + name).children
            color = entries[0] if entries else MISSING
        if color.children:
            return ""
        return color.get("val") if color.tag == "a:srgbClr" else color.get("lastClr")
