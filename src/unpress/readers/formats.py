"""One record for each format: ours, and those that other packages register. A reader is imported on first use."""

import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Final

from unpress.model.content import Content
from unpress.model.quick_dataclasses import dataclass
from unpress.runtime.context import Context
from unpress.sources import signatures

ENTRY_POINT_GROUP: Final = "unpress.formats"

Reader = Callable[[bytes, Context], Content]
Signature = bytes | tuple[bytes, ...] | Callable[[bytes], bool]


@dataclass(frozen=True, kw_only=True)
class Format:
    """A kind of input.

    `name` becomes `Document.format`. `extensions` are in lower case, without the dot. `signature` is how the
    file starts, or a function of its bytes. A binary format's signature outranks any name or media type; in a
    text format (`is_text`) it counts only where they say nothing. `reader` turns the bytes into Content. It
    may be given as "module:function", to be imported when it is first needed.
    """

    name: str
    reader: Reader | str
    extensions: tuple[str, ...] = ()
    media_types: tuple[str, ...] = ()
    signature: Signature = ()
    is_text: bool = False

    def has_signature(self, data: bytes) -> bool:
        return self.signature(data) if callable(self.signature) else data.startswith(self.signature)

    def read(self, data: bytes, context: Context) -> Content:
        if not isinstance(self.reader, str):
            return self.reader(data, context)
        module, _, function = self.reader.partition(":")
        reader: Reader = getattr(import_module(module), function)
        return reader(data, context)


def _ours(
    name: str, module: str, extensions: str, types: str = "", signature: Signature = (), is_text: bool = False
) -> Format:
    return Format(
        name=name,
        reader=f"unpress.readers.{module}" + ("" if ":" in module else ":read"),
        extensions=tuple(extensions.split()),
        media_types=tuple(types.split()),
        signature=signature,
        is_text=is_text,
    )


def _opendocument(name: str, extensions: str, body: str) -> Format:
    return _ours(
        name, "office.odf.reader", extensions, signature=partial(signatures.is_flat_opendocument, body)
    )


_text = partial(_ours, is_text=True)
# Excel 2 to 5 could save its records with no container around them.
BARE_WORKBOOK: Final = tuple(map(bytes.fromhex, ("09000400", "09020600", "09040600", "09080800", "09081000")))

# What is inside a ZIP or OLE container has no signature here: sources/containers/identify.py names it.
BUILT_IN: Final = (
    _ours("pdf", "pdf.reader", "pdf", "application/pdf", b"%PDF-"),
    # A tar starts with a file's name, which could pass for a short signature.
    _ours("tar", "archives:read_tar", "tar", "application/x-tar", signatures.is_tar),
    _ours("rtf", "office.rtf.reader", "rtf", "application/rtf text/rtf", signatures.is_rtf),
    _ours("png", "image", "png", "image/png", b"\x89PNG\r\n\x1a\n"),
    _ours("jpg", "image", "jpg jpeg", "image/jpeg", b"\xff\xd8\xff"),
    _ours("tiff", "image", "tif tiff", "image/tiff", (b"II*\0", b"MM\0*", b"II+\0")),
    _ours("gif", "image", "gif", "image/gif", (b"GIF87a", b"GIF89a")),
    _ours("bmp", "image", "bmp", "image/bmp", signatures.is_bitmap),
    _ours("webp", "image", "webp", "image/webp", signatures.is_webp),
    _ours("heic", "image", "heic heif", "image/heic image/heif", signatures.is_heif),
    _ours("docx", "office.docx.reader", "docx docm dotx dotm"),
    _ours("doc", "office.doc.reader", "doc dot", "application/msword"),
    _ours("wordml", "office.docx.word_2003", "", signature=signatures.is_word_xml),
    _ours("ppt", "office.ppt.reader", "ppt pps pot", "application/vnd.ms-powerpoint"),
    _ours("pptx", "office.pptx.reader", "pptx pptm potx potm ppsx ppsm"),
    _ours("xlsx", "office.spreadsheets.xlsx.reader", "xlsx xlsm xltx xltm xlam"),
    _ours("xlsb", "office.spreadsheets.xlsx.reader", "xlsb"),
    _ours("spreadsheetml", "office.spreadsheets.xml_2003", "", signature=signatures.is_excel_xml),
    _ours("xls", "office.spreadsheets.xls.reader", "xls xlt", signature=BARE_WORKBOOK),
    _opendocument("odt", "odt ott odm fodt", "text"),
    _opendocument("ods", "ods ots fods", "spreadsheet"),
    _opendocument("odp", "odp otp fodp", "presentation"),
    _ours("epub", "epub", "epub"),
    _ours("msg", "mail.msg", "msg oft", "application/vnd.ms-outlook"),
    _ours("tnef", "mail.tnef", "tnef", "application/ms-tnef application/vnd.ms-tnef", b"\x78\x9f\x3e\x22"),
    _ours("zip", "archives:read_zip", "zip", "application/zip"),
    _ours("gz", "archives:read_gzip", "gz tgz", "application/gzip", b"\x1f\x8b\x08"),
    _text("html", "html.reader", "html htm xhtml", "text/html application/xhtml+xml", signatures.is_html),
    _text("ipynb", "text.notebook", "ipynb", "application/x-ipynb+json", signatures.is_notebook),
    _text("eml", "mail.reader", "eml mht mhtml mbox", "message/rfc822 application/mbox", signatures.is_mail),
    _text("csv", "text.delimited", "csv", "text/csv application/csv"),
    _text("tsv", "text.delimited", "tsv tab", "text/tab-separated-values"),
    _text("markdown", "text.markdown", "md markdown", "text/markdown text/x-markdown"),
    _text("json", "text.records", "json geojson", "application/json", signatures.is_json),
    _text("jsonl", "text.records", "jsonl ndjson", "application/jsonl application/x-ndjson"),
    _text("xml", "text.records", "xml", "application/xml text/xml", signatures.is_xml),
    _text("text", "text.plain", "txt text log"),
)
FORMATS: Final = {format.name: format for format in BUILT_IN}
BY_EXTENSION: Final = {extension: format for format in BUILT_IN for extension in format.extensions}
BY_MEDIA_TYPE: Final = {media_type: format for format in BUILT_IN for media_type in format.media_types}
BINARY_EXTENSIONS: Final = frozenset(name for name, format in BY_EXTENSION.items() if not format.is_text)


@cache
def registered_formats() -> tuple[Format, ...]:
    """Those of other packages. Listing them takes tens of milliseconds, so they are asked only after ours."""
    from importlib.metadata import entry_points

    formats = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            format = entry.load()
        except (ImportError, AttributeError) as error:
            format = error
        if isinstance(format, Format):
            formats.append(format)
        else:
            warnings.warn(f"{entry.value} gives no unpress.Format, but {format!r:.200}", stacklevel=2)
    return tuple(formats)


def is_known_extension(extension: str) -> bool:
    return extension in BY_EXTENSION or any(extension in each.extensions for each in registered_formats())
