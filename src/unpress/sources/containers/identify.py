"""Tells which document a ZIP or OLE container holds, from its bytes alone, and decrypts it if need be."""

import re
from typing import Final

from unpress.model.errors import DamagedFileError, UnsupportedFormatError
from unpress.runtime.context import Context
from unpress.sources.containers.ole import SIGNATURE, open_compound
from unpress.sources.containers.xml import parse_xml
from unpress.sources.containers.zip import Archive

USUAL_PARTS: Final = {
    "word/document.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsb",
}
USUAL_TARGET: Final = re.compile(rb'/officeDocument" Target="/?(\w+/\w+\.\w+)"')
OOXML_ROOTS: Final = {"w:document": "docx", "p:presentation": "pptx", "x:workbook": "xlsx"}
CONTENT_TYPES: Final = "[Content_Types].xml"
MANIFEST: Final = "META-INF/manifest.xml"
OPENDOCUMENT: Final = "application/vnd.oasis.opendocument."
OPENDOCUMENT_KINDS: Final = {"text": "odt", "spreadsheet": "ods", "presentation": "odp", "graphics": "odp"}
OPENDOCUMENT_BODIES: Final = {"office:text": "odt", "office:spreadsheet": "ods", "office:presentation": "odp"}
OTHER_ZIP_FORMATS: Final = {
    "visio/document.xml": "a Visio drawing",
    "FixedDocumentSequence.fdseq": "an XPS document",
    "FixedDocSeq.fdseq": "an XPS document",
    "Index/Document.iwa": "an Apple iWork document",
}
OLE_STREAMS: Final = {
    "worddocument": "doc",
    "powerpoint document": "ppt",
    "__properties_version1.0": "msg",
    "workbook": "xls",
    "book": "xls",
}


def open_container(data: bytes, context: Context) -> tuple[str, bytes]:
    """The format and the bytes to read. The budget is put back afterwards, since the reader opens them again."""
    budget = context.budget
    spent = budget.archive_entries, budget.archive_size, budget.nodes
    try:
        return _open_compound(data, context) if data.startswith(SIGNATURE) else _open_zip(data, context)
    finally:
        budget.archive_entries, budget.archive_size, budget.nodes = spent


def main_part(archive: Archive, context: Context) -> str:
    """The name of an OOXML package's main part, or an empty string. A damaged package may still have the usual one."""
    target = _related_main_part(archive, context)
    if archive.has(target):
        return target
    return next((name for name in USUAL_PARTS if archive.has(name)), target)


def _related_main_part(archive: Archive, context: Context) -> str:
    try:
        data = archive.read("_rels/.rels")
        usual = USUAL_TARGET.search(data)  # as Office writes it, which spares the parse
        if usual:
            return usual[1].decode()
        relationships = parse_xml(data, context, "_rels/.rels").children
    except DamagedFileError:
        return ""
    for relationship in relationships:
        if relationship.get("Type").endswith("/officeDocument"):
            return relationship.get("Target").removeprefix("./").lstrip("/")
    return ""


def _open_compound(data: bytes, context: Context) -> tuple[str, bytes]:
    compound = open_compound(data, context)
    streams = compound.entries
    if "encryptedpackage" in streams:
        from unpress.sources.containers.encryption import decrypt_package

        return _open_zip(decrypt_package(compound, context), context)
    for stream, format in OLE_STREAMS.items():
        if stream in streams:
            return format, data
    raise UnsupportedFormatError("this OLE container holds no document that unpress reads; export it as PDF")


def _open_zip(data: bytes, context: Context) -> tuple[str, bytes]:
    archive = Archive(data, context)
    if archive.has(MANIFEST) and b"encryption-data" in archive.read(MANIFEST):
        from unpress.sources.containers.odf_encryption import decrypt_opendocument

        data = decrypt_opendocument(archive, parse_xml(archive.read(MANIFEST), context, MANIFEST), context)
        context.budget.archive_entries -= len(archive.entries)
        archive = Archive(data, context)
    format = _ooxml_format(archive, context) or _format_by_media_type(archive, context)
    if format:
        return format, data
    for name, description in OTHER_ZIP_FORMATS.items():
        if archive.has(name):
            raise UnsupportedFormatError(f"this is {description}; export it as PDF")
    if not archive.intact and (archive.has(CONTENT_TYPES) or archive.has("_rels/.rels")):
        raise DamagedFileError("the file is cut off or damaged, and no document survives in it")
    if archive.has(CONTENT_TYPES) and archive.has("_rels/.rels"):
        raise UnsupportedFormatError("this package holds no document that unpress reads; export it as PDF")
    return "zip", data


def _ooxml_format(archive: Archive, context: Context) -> str | None:
    name = main_part(archive, context)
    if not name or name in USUAL_PARTS:
        return USUAL_PARTS.get(name)
    if name.endswith(".bin"):
        return "xlsb"
    return OOXML_ROOTS.get(parse_xml(archive.read(name), context, name).tag)


def _format_by_media_type(archive: Archive, context: Context) -> str | None:
    media_type = archive.read("mimetype")[:100].decode("latin-1").strip() if archive.has("mimetype") else ""
    if media_type.startswith(OPENDOCUMENT):
        kind = media_type.removeprefix(OPENDOCUMENT).partition("-")[0]
        if kind not in OPENDOCUMENT_KINDS:
            raise UnsupportedFormatError(f"this is an OpenDocument {kind!r} file; export it as PDF")
        return OPENDOCUMENT_KINDS[kind]
    if media_type.startswith("application/vnd.sun.xml."):
        raise UnsupportedFormatError("this is an OpenOffice.org 1 file; save it as ODT, ODS or ODP")
    if media_type == "application/epub+zip" or archive.has("META-INF/container.xml"):
        return "epub"
    if archive.has("content.xml"):
        root = parse_xml(archive.read("content.xml"), context, "content.xml")
        for body in root.child("office:body").children:
            if body.tag in OPENDOCUMENT_BODIES:
                return OPENDOCUMENT_BODIES[body.tag]
    return None
