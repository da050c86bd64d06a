"""Content controls that are bound to data (ECMA-376 17.5.2.6).

Word fills them from the data when it opens the file, so their saved text is stale if a program changed only the data.
"""

import re
from typing import Final

from unpress.readers.office.ooxml.package import Part
from unpress.readers.office.word.fields import check_box
from unpress.sources.containers.xml_element import MISSING, Element, local_name

PROPERTY_STORES: Final = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "docProps/core.xml",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "docProps/app.xml",
}
STEP: Final = re.compile(r"(@?)(?:[\w.-]+:)?([\w.-]+)(?:\[(\d{1,6})\])?")
ISO_DATE: Final = re.compile(r"\d{4}-\d\d-\d\d")


def update_bound_controls(trees: list[Element], main: Part) -> None:
    """Puts the bound values in place of the saved text, where the two differ."""
    stores = DataStores(main)
    waiting = [control for tree in trees for control in tree.descendants("w:sdt")]
    while waiting:
        main.budget.tick()
        element = waiting.pop()
        waiting += element.descendants("w:sdt")
        properties = element.child("w:sdtPr")
        value = stores.value(properties.child("w:dataBinding"))
        text = None if value is None else _shown(value, properties)
        if text is not None:
            main.budget.charge_text(len(text))
            _replace_text(element.child("w:sdtContent"), text)


class DataStores:
    """A package's custom XML parts and its properties, each parsed when a control first names it."""

    def __init__(self, main: Part) -> None:
        self.main = main
        self.names = dict(PROPERTY_STORES)
        self.unlisted = main.related("customXml")
        self.roots: dict[str, Element] = {}

    def _name(self, store: str) -> str | None:
        while store and store not in self.names and self.unlisted:
            item = self.unlisted.pop()
            for attribute, id in item.first("customXmlProps").xml().attributes().items():
                if attribute.endswith("itemID"):
                    self.names[id.upper()] = item.name
        return self.names.get(store)

    def value(self, binding: Element) -> str | None:
        """The text that a binding's path leads to. None if there is none, or the path is more than plain steps."""
        name = self._name(binding.get("w:storeItemID").upper())
        if name is None:
            return None
        if name not in self.roots:
            self.roots[name] = self.main.parts.optional_xml(name)
        found, candidates = MISSING, [self.roots[name]]
        for step in binding.get("w:xpath").strip("/").split("/"):
            match = STEP.fullmatch(step)
            if match is None:
                return None
            if match[1]:
                attributes = found.attributes().items()
                return next((text for key, text in attributes if local_name(key) == match[2]), None)
            self.main.budget.check()
            named = [element for element in candidates if element.local == match[2]]
            position = int(match[3] or 1)
            if not 0 < position <= len(named):
                return None
            found = named[position - 1]
            candidates = found.children
        return None if found.children else found.text


def _shown(value: str, properties: Element) -> str | None:
    """The text that a control shows for a value, or None if its saved content is right."""
    if properties.child("w:picture") is not MISSING or "<pkg:package" in value[:400]:  # or rich text
        return None
    if not value.strip():
        return None if properties.child("w:showingPlcHdr") is not MISSING else ""
    if properties.child("w14:checkbox") is not MISSING:
        return check_box(value.strip() in ("1", "true"))
    date = properties.child("w:date")
    if date is not MISSING and ISO_DATE.match(value):
        return None if date.get("w:fullDate")[:10] == value[:10] else value[:10]
    for choice in properties.descendants("w:listItem"):
        if choice.get("w:value") == value:
            return choice.get("w:displayText") or value
    return value


def _replace_text(content: Element, text: str) -> None:
    saved = content.descendants("w:t")
    if "".join("".join([piece.text for piece in saved]).split()) == "".join(text.split()):
        return
    if not saved and content is not MISSING:
        holder = content.find("w:p") if content.find("w:p") is not MISSING else content
        saved = [Element("w:t", content.scope, content.start, [])]
        holder.children = [*holder.children, Element("w:r", content.scope, content.start, saved)]
    for index, piece in enumerate(saved):
        piece.text = "" if index else text
