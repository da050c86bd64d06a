"""An Open Packaging Conventions file (ECMA-376 part 2): its parts, their relationships, and its properties."""

from typing import Final, final

from unpress.model.errors import DamagedFileError
from unpress.model.geometry import Box
from unpress.model.inlines import Inline
from unpress.model.pictures import Size
from unpress.readers.office.common.paragraphs import external_link
from unpress.readers.office.common.parts import Parts, linked_image, resolve
from unpress.runtime.context import Context
from unpress.sources.containers.identify import main_part
from unpress.sources.containers.xml import parse_xml
from unpress.sources.containers.xml_element import MISSING, Element
from unpress.sources.containers.zip import Archive

CORE_PROPERTIES: Final = {
    "title": "title",
    "creator": "author",
    "subject": "subject",
    "description": "description",
    "keywords": "keywords",
    "language": "language",
    "created": "created",
    "modified": "modified",
}
PROPERTIES_2003: Final = {
    "o:Title": "title",
    "o:Author": "author",
    "o:Subject": "subject",
    "o:Keywords": "keywords",
    "o:Description": "description",
    "o:Created": "created",
    "o:LastSaved": "modified",
}
# The extensions whose markup we read, by the prefixes that Office always gives them.
UNDERSTOOD: Final = frozenset(["wps", "wpg", "wpc", "wp14", "w14", "w15", "w16se", "a14", "p14", "v"])


@final
class Part:
    """A part by its name. Its relationships are read when one is first asked for."""

    def __init__(self, parts: Parts, name: str) -> None:
        self.parts = parts
        self.name = name
        self.omissions = parts.omissions
        self.budget = parts.budget
        self.by_id: dict[str, Element] | None = None
        self.by_kind: dict[str, list[Element]] | None = None

    def relationships(self) -> dict[str, Element]:
        if self.by_id is None:
            folder, slash, file = self.name.rpartition("/")
            root = self.parts.optional_xml(f"{folder}{slash}_rels/{file}.rels")
            self.by_id = {element.get("Id"): element for element in root.children}
        return self.by_id

    def xml(self) -> Element:
        return self.parts.xml(self.name) if self.name else MISSING

    def required_xml(self, tag: str, what: str) -> Element:
        """The root of a main part, without which the file cannot be read."""
        root = parse_xml(self.parts.require(self.name), self.parts.context, self.name)
        if root.tag != tag:
            raise DamagedFileError(f"{self.name} holds no {what}")
        return root

    def link(self, id: str) -> str:
        """The address outside the package that a relationship leads to, or an empty string."""
        relationship = self.relationships().get(id, MISSING) if id else MISSING
        if relationship.get("TargetMode") != "External":
            return ""
        target = relationship.get("Target")
        self.budget.charge_text(len(target))
        self.budget.hold_text(target)  # any number of runs may repeat it
        return external_link(target)

    def follow(self, id: str) -> "Part":
        """The part that a relationship leads to. If there is none, a part with no name, and a warning."""
        part = self._target(self.relationships().get(id, MISSING))
        if not part.name:
            self.omissions.note("unreadable_part", f"a part that {self.name} refers to is missing")
        return part

    def related(self, kind: str) -> "list[Part]":
        """The related parts of a kind: the last word of the relationship's type, the same in Strict files."""
        self.budget.tick()
        if self.by_kind is None:
            self.by_kind = {}
            for relationship in self.relationships().values():
                type = relationship.get("Type")
                self.by_kind.setdefault(type[type.rfind("/") + 1 :], []).append(relationship)
        return [self._target(one) for one in self.by_kind[kind]] if kind in self.by_kind else []

    def first(self, kind: str, usual_name: str = "") -> "Part":
        """The first related part of a kind, else the one with the usual name, else a part with no name."""
        related = self.related(kind)
        if related:
            return related[0]
        return Part(self.parts, usual_name if usual_name and self.parts.has(usual_name) else "")

    def image(self, id: str, description: str, size: Size, crop: Box) -> Inline:
        address = self.link(id)
        if address:
            return linked_image(address, description)
        is_needed = bool(id) and self.parts.wants_images
        part = self.follow(id) if is_needed else self._target(self.relationships().get(id, MISSING))
        return self.parts.image(part.name, description, size, crop)

    def embed(self, id: str, program: str) -> Inline | None:
        """Takes the object that a relationship leads to as an embedded file. Returns it if it is an equation."""
        return self.parts.embed(self._target(self.relationships().get(id, MISSING)).name, program)

    def content_type(self) -> str:
        """The part's media type (part 2, 7.2.3): by its name, or else by its extension."""
        if self.parts.content_types is None:
            self.parts.content_types = {
                (one.get("PartName") or one.get("Extension")).lower(): one.get("ContentType").lower()
                for one in self.parts.optional_xml("[Content_Types].xml").children
            }
        types, name = self.parts.content_types, self.name.lower()
        return types.get("/" + name) or types.get(name.rpartition(".")[2], "")

    def _target(self, relationship: Element) -> "Part":
        target = relationship.get("Target")
        if not target or relationship.get("TargetMode") == "External":
            return Part(self.parts, "")
        return Part(self.parts, resolve(self.parts, self.name.rpartition("/")[0], target))


def open_package(data: bytes, context: Context) -> Part:
    """The main part."""
    archive = Archive(data, context)
    return Part(Parts(archive, context), main_part(archive, context) or "the main part")


def read_properties(parts: Parts) -> dict[str, str]:
    name = "docProps/core.xml"
    if not parts.has(name):
        name = Part(parts, "").first("core-properties").name
    found = {element.local: element.text.strip() for element in parts.optional_xml(name).children}
    metadata = {key: found[local] for local, key in CORE_PROPERTIES.items() if found.get(local)}
    for element in parts.optional_xml("docProps/app.xml").children:
        if element.tag.endswith("Application"):
            metadata["creator"] = element.text
    return metadata


def properties_2003(root: Element) -> dict[str, str]:
    """The metadata of a document in the XML format of Word or Excel 2003."""
    properties = root.child("o:DocumentProperties").children
    return {PROPERTIES_2003[one.tag]: one.text for one in properties if one.tag in PROPERTIES_2003}


def alternative(content: Element) -> Element:
    """The one branch of an mc:AlternateContent to read."""
    for branch in content.children:
        needs = branch.get("Requires").split()
        if all(prefix in UNDERSTOOD or prefix.startswith("cx") for prefix in needs):
            return branch
    return content.children[0] if content.children else MISSING
