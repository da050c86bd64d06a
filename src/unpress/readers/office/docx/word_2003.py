"""Word documents that are one XML file: Word 2003 XML, and the flat package that later versions save.

Each is rewritten as the parts of a DOCX file, whose markup descends from Word 2003's, and is then read as one.
"""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

from unpress.model.content import Content
from unpress.readers.office.common.parts import base64_data
from unpress.readers.office.docx import reader
from unpress.readers.office.ooxml.package import properties_2003
from unpress.readers.office.word.numbering import format_of
from unpress.runtime.context import Context
from unpress.sources.containers.namespaces import PREFIXES
from unpress.sources.containers.xml import parse_xml
from unpress.sources.containers.xml_element import Element

WORDML = "{http://schemas.microsoft.com/office/word/2003/wordml}"
ANNOTATION = "{http://schemas.microsoft.com/aml/2001/core}"
PACKAGE = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
URIS = {prefix: uri for uri, prefix in reversed(PREFIXES.items())}
NAMESPACES = "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in URIS.items())
RENAMED = {
    "w:b-cs": "w:bCs",
    "w:i-cs": "w:iCs",
    "w:sz-cs": "w:szCs",
    "w:vmerge": "w:vMerge",
    "w:hmerge": "w:hMerge",
    "w:listPr": "w:numPr",
    "w:ilfo": "w:numId",
    "w:list": "w:num",
    "w:ilst": "w:abstractNumId",
    "w:listDef": "w:abstractNum",
    "w:listStyleLink": "w:numStyleLink",
    "w:listDefId": "w:abstractNumId",
    "w:drop-cap": "w:dropCap",
}
ANNOTATIONS = {  # by type
    "Word.Insertion": "w:ins",
    "Word.Deletion": "w:del",
    "Word.Formatting": "w:rPrChange",
    "Word.Comment.Start": "w:commentRangeStart",
    "Word.Comment.End": "w:commentRangeEnd",
}


def read(data: bytes, context: Context) -> Content:
    root = parse_xml(data, context, "the document")
    if root.tag == PACKAGE + "package":
        return reader.read(_zipped(_flat_parts(root, context)), context)
    content = reader.read(_zipped(Rewriter(context).parts_of(root)), context)
    content.metadata = properties_2003(root)
    return content


def _utf8(markup: str) -> bytes:
    return markup.encode("utf-8", "replace")


def _zipped(parts: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name[:1000]), data)
    return file.getvalue()


def _flat_parts(root: Element, context: Context) -> dict[str, bytes]:
    parts = {}
    for part in root.children:
        name = part.get(PACKAGE + "name").strip("/").replace("\0", "") or "unnamed"
        trees = part.child(PACKAGE + "xmlData").children
        binary = part.child(PACKAGE + "binaryData")
        parts[name] = Rewriter(context).part(trees[0]) if trees else base64_data(binary)
    return parts


def _known(name: str) -> str:
    """The name with a prefix that NAMESPACES declares, or with none if its namespace is not one of them."""
    if name.startswith(WORDML):
        name = "w:" + name.removeprefix(WORDML)
    return RENAMED.get(name) or name.rpartition("}")[2]


class Rewriter:
    """Writes elements out again. What Word 2003 keeps in place, such as a note, moves to a part of its own."""

    def __init__(self, context: Context) -> None:
        self.budget = context.budget
        self.parts: dict[str, bytes] = {}
        self.relationships: list[str] = []
        self.annotations: dict[str, list[str]] = {"footnote": [], "endnote": [], "comment": []}
        self.pictures: dict[str, str] = {}  # the ids of their relationships, by name

    def parts_of(self, root: Element) -> dict[str, bytes]:
        self._add_part("styles", "styles", self._content(root.child(WORDML + "styles")))
        self._add_part("numbering", "numbering", self._content(root.child(WORDML + "lists")))
        self._add_part("settings", "settings", self._content(root.child(WORDML + "docPr")))
        self._add_part("document", "document", self._content(root.child(WORDML + "body")))
        for kind, entries in self.annotations.items():
            self._add_part(kind + "s", kind + "s", "".join(entries))
        relationships = _utf8(f"<Relationships>{''.join(self.relationships)}</Relationships>")
        holders = [name for name in self.parts if name.endswith(".xml") and b" r:id=" in self.parts[name]]
        self.budget.hold_bytes(len(holders) * len(relationships))
        for name in ["word/document.xml", *holders]:
            self.parts[f"word/_rels/{name.removeprefix('word/')}.rels"] = relationships
        return self.parts

    def part(self, root: Element) -> bytes:
        pieces: list[str] = []
        self._write(root, pieces, NAMESPACES)
        return _utf8("".join(pieces))

    def _relate(self, kind: str, target: str, mode: str = "Internal") -> str:
        id = f"r{len(self.relationships)}"
        self.relationships.append(
            f'<Relationship Id="{id}" Type="/{kind}" Target={quoteattr(target)} TargetMode="{mode}"/>'
        )
        return id

    def _add_part(self, name: str, kind: str, content: str) -> str:
        self.parts[f"word/{name}.xml"] = _utf8(f"<w:{kind}{NAMESPACES}>{content}</w:{kind}>")
        return self._relate(kind, f"{name}.xml")

    def _content(self, holder: Element) -> str:
        pieces: list[str] = []
        for child in holder.children:
            self._write(child, pieces)
        return "".join(pieces)

    def _write(self, element: Element, pieces: list[str], declarations: str = "") -> None:
        self.budget.tick()
        tag = _known(element.tag)
        values = {_known(name): value for name, value in element.attributes().items() if "xmlns" not in name}
        if element.tag.startswith((WORDML, ANNOTATION, "v:imagedata")):
            moved = self._moved(tag, element, values)
            if moved is not None:
                pieces.append(moved)
                return
            tag = self._adapted(tag, values)
        attributes = "".join([f" {name}={quoteattr(value)}" for name, value in values.items()])
        pieces.append(f"<{tag}{declarations}{attributes}>{escape(element.text)}")
        for child in element.children:
            self._write(child, pieces)
        pieces.append(f"</{tag}>")

    def _moved(self, tag: str, element: Element, values: dict[str, str]) -> str | None:
        """What stands in place of an element that becomes a part, or an entry in one. None for any other."""
        is_comment = tag == "annotation" and values.get("w:type") == "Word.Comment"
        if is_comment or tag in ("w:footnote", "w:endnote"):
            kind = "comment" if tag == "annotation" else tag[2:]
            content, entries = self._content(element), self.annotations[kind]
            id, author = quoteattr(values.get("id", f"n{len(entries)}")), quoteattr(values.get("author", ""))
            if values.get("w:type", "normal") != "normal" and kind != "comment":  # a separator
                return ""
            entries.append(f"<w:{kind} w:id={id} w:author={author}>{content}</w:{kind}>")
            return f"<w:{kind}Reference w:id={id}/>"
        if tag in ("w:hdr", "w:ftr"):
            kind, pages = "header" if tag == "w:hdr" else "footer", values.get("w:type", "")
            content = self._content(element)
            id = self._add_part(f"{kind}{len(self.parts)}", kind, content)
            return f'<w:{kind}Reference r:id="{id}" w:type="{pages if pages in ("first", "even") else "default"}"/>'
        if tag == "w:binData":
            extension = values.get("w:name", "").rpartition(".")[2]
            name = f"media/{len(self.parts)}.{extension if extension.isalnum() else 'bin'}"
            self.parts["word/" + name] = base64_data(element)
            self.pictures[values.get("w:name", "")] = self._relate("image", name)
            return ""
        return "" if tag == "w:fldData" else None

    def _adapted(self, tag: str, values: dict[str, str]) -> str:
        """Changes the attributes that differ in DOCX, and returns the element's name there."""
        if tag == "w:hlink":
            values["r:id"] = self._relate("hyperlink", values.get("w:dest", ""), "External")
            values["w:anchor"] = values.get("w:bookmark", "")
            return "w:hyperlink"
        if tag == "w:name":  # LibreOffice leaves OpenDocument's escape for a space in a style's name
            values["w:val"] = values.get("w:val", "").replace("_20_", " ")
        if tag == "w:nfc":
            code = values.get("w:val", "")[:4]
            values["w:val"] = format_of(int(code) if code.isdecimal() else 0)
            return "w:numFmt"
        if tag == "v:imagedata" and "src" in values:
            source = values["src"]
            values["r:id"] = self.pictures.get(source) or self._relate("image", source, "External")
        if tag == "annotation":
            values["w:id"] = values.get("id", "")
            return ANNOTATIONS.get(values.get("w:type", ""), tag)
        return tag
