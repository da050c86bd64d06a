"""EPUB 2 and 3: the chapters of the spine in order, each read as HTML, with one set of footnotes."""

import posixpath
import re
from typing import Final
from urllib.parse import unquote

from unpress.model.blocks import HEADING, Block, text_block
from unpress.model.content import Content
from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.model.geometry import Location
from unpress.readers.html.convert.notes import Notes
from unpress.readers.html.css.rules import Sheet, linked_sheets
from unpress.readers.html.css.stylesheet import Stylesheets
from unpress.readers.html.origin import Origin
from unpress.readers.html.reader import read_markup, utf8_markup
from unpress.runtime.budget import TEXT_COPIES
from unpress.runtime.context import Context
from unpress.sources.containers.xml import parse_xml
from unpress.sources.containers.xml_element import Element
from unpress.sources.containers.zip import Archive

CONTAINER: Final = "META-INF/container.xml"
ENCRYPTION: Final = "META-INF/encryption.xml"
MARKUP_TYPES: Final = ("html", "xml", "oeb1-document")
DUBLIN_CORE: Final = {
    "title": "title",
    "creator": "author",
    "subject": "keywords",
    "description": "description",
    "language": "language",
    "date": "published",
    "publisher": "publisher",
    "identifier": "identifier",
}
OPENING_BLOCKS: Final = 8
LISTED: Final = ("author", "keywords")
TAG: Final = re.compile(r"</?[a-z][^<>]*>")


def read(data: bytes, context: Context) -> Content:
    archive = Archive(data, context)
    path = _package_path(archive, context)
    elements = _read_elements(archive, path, context)
    book = Book(archive, context)
    blocks: list[Block] = []
    for name, media_type in _spine(elements, path):
        blocks += book.chapter(name, media_type)
    if not blocks and book.is_locked:
        raise UnsupportedFormatError("the book is protected by DRM")
    if not book.chapters_read:
        raise DamagedFileError("the book has no readable chapter")
    metadata = _metadata(elements)
    title = metadata.get("title", "")
    if title and not any(title.casefold() in block.text.casefold() for block in blocks[:OPENING_BLOCKS]):
        blocks.insert(0, text_block(HEADING, title, 1))  # the title page is a picture, or there is none
    return Content(blocks, title, metadata)


def _read_elements(archive: Archive, path: str, context: Context) -> list[Element]:
    """All the elements of an XML file in order, to be told by local name: books get their namespaces wrong."""
    found, waiting = [], [parse_xml(archive.read(path), context, path)]
    while waiting:
        found.append(waiting.pop())
        waiting += reversed(found[-1].children)
    return found


def _resolve(base: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), href.partition("#")[0]))


def _package_path(archive: Archive, context: Context) -> str:
    paths = [name for name in archive.names() if name.lower().endswith(".opf")]
    if archive.has(CONTAINER):
        roots = [each for each in _read_elements(archive, CONTAINER, context) if each.local == "rootfile"]
        paths = [unquote(root.get("full-path")) for root in roots] + paths
    for path in paths:
        if archive.has(path):
            return path
    raise DamagedFileError("the book has no package document, which lists its chapters")


def _spine(elements: list[Element], path: str) -> list[tuple[str, str]]:
    """Each chapter's path, still percent-encoded, and media type. An id that the manifest lacks stands for itself."""
    items = {element.get("id"): element for element in elements if element.local == "item"}
    order = [element.get("idref") for element in elements if element.local == "itemref"]
    order = order or [name for name, item in items.items() if "html" in item.get("media-type")]
    chapters = []
    for name in order:
        item = items.get(name)
        if item is not None and "html" not in item.get("media-type"):
            item = items.get(item.get("fallback"), item)
        chapters.append((_resolve(path, item.get("href")), item.get("media-type")) if item else (name, ""))
    return list(dict.fromkeys(chapters))


def _metadata(elements: list[Element]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for element in elements:
        is_modified = element.get("property") == "dcterms:modified"
        key = "modified" if is_modified else DUBLIN_CORE.get(element.local.lower())
        if key and element.text.strip():
            values.setdefault(key, []).append(TAG.sub(" ", element.text).strip())  # descriptions hold HTML
    return {key: ", ".join(texts) if key in LISTED else texts[0] for key, texts in values.items()}


class Book:
    def __init__(self, archive: Archive, context: Context) -> None:
        self.archive = archive
        self.context = context
        self.notes = Notes()
        self.sheets: dict[str, Sheet] = {}
        self.styles = Stylesheets(context.budget)
        self.encrypted: set[str] = set()
        self.is_locked = False
        self.chapters_read = 0
        if archive.has(ENCRYPTION):
            elements = _read_elements(archive, ENCRYPTION, context)
            self.encrypted = {unquote(element.get("URI")) for element in elements} - {""}

    def _entry(self, path: str) -> str:
        """Hrefs are URLs, though some books write a name with "%" as it is."""
        return path if not self.archive.has(unquote(path)) and self.archive.has(path) else unquote(path)

    def _load(self, path: str) -> bytes | None:
        try:
            return self.archive.read(self._entry(path))
        except DamagedFileError:
            return None

    def chapter(self, path: str, media_type: str) -> list[Block]:
        context, name = self.context, self._entry(path)
        if name in self.encrypted:
            self.is_locked = True
            context.warn("unreadable_part", "the chapter is protected by DRM", part=name)
            return []
        data = self._load(path)
        if data is None:
            context.warn("unreadable_part", "the chapter is missing or damaged", part=name)
            return []
        self.chapters_read += 1
        if media_type and not media_type.endswith(MARKUP_TYPES):
            context.warn("unsupported_content", f"the chapter is {media_type}, not text", part=name)
            return []

        def find_image(href: str) -> tuple[bytes, str] | None:
            image = self._load(_resolve(path, href))
            return (image, href.rpartition(".")[2]) if image else None

        context.charset = None
        text = utf8_markup(data, context)
        css: dict[str, Sheet] = {}
        for href in linked_sheets(text):
            self._gather_sheets(_resolve(path, href), css)
        origin = Origin(context, part=path, notes=self.notes, find_image=find_image)
        blocks = read_markup(text, origin, is_xml=True, css=list(css.values()), shared=self.styles).blocks
        for block in blocks:
            block.locations = [Location(part=name)]
        return blocks

    def _gather_sheets(self, path: str, found: dict[str, Sheet]) -> None:
        """Adds a style sheet to `found`, after those that it imports."""
        if path not in found:
            sheet = self._sheet(path)
            for imported in [_resolve(path, href) for href in sheet.imports]:
                self.context.budget.tick()
                found.setdefault(imported, self._sheet(imported))
            found[path] = sheet

    def _sheet(self, path: str) -> Sheet:
        if path not in self.sheets:
            data = self._load(path) or b""
            self.context.budget.hold_bytes(TEXT_COPIES * len(data))
            self.sheets[path] = Sheet(data.decode("utf-8-sig", "replace"), self.context.budget)
        return self.sheets[path]
