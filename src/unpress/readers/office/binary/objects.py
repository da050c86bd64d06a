"""Finds what an OLE object holds ([MS-OLEDS]): a document, a packaged file, a chart or an equation."""

from functools import partial

from unpress.model.errors import DamagedFileError
from unpress.model.inlines import Inline
from unpress.readers.attachments import Attachment
from unpress.readers.office.binary.numbers import u16, u32
from unpress.readers.office.common.paragraphs import equation_inline
from unpress.runtime.context import Context
from unpress.sources.code_pages import WESTERN
from unpress.sources.containers.ole import SIGNATURE, Storage, open_compound

PACKAGED_FILE = 2  # how the data of Windows' Packager starts
OPENDOCUMENT_CHART = b"application/vnd.oasis.opendocument.chart"  # as LibreOffice embeds one
FILE_STREAMS = ("package", "package_stream", "embeddedodf")  # each is a whole ZIP package


def unwrap_file(data: bytes, name: str, stem: str, context: Context) -> Attachment | Inline | None:
    """None if it holds nothing that we read. `stem` names a file that has no name of its own."""
    if not data.startswith(SIGNATURE):
        is_file = data.startswith((b"PK", b"%PDF", b"{\\rtf"))
        return Attachment(name or stem, "", data) if is_file else packaged_file(data, stem)
    try:
        return unwrap_storage(open_compound(data, context), stem, context)
    except DamagedFileError:
        return None


def unwrap_storage(storage: Storage, stem: str, context: Context) -> Attachment | Inline | None:
    names = storage.entries
    if "equation native" in names:
        from unpress.readers.office.binary.equations import latex_of_equation

        latex = latex_of_equation(storage.read("Equation Native"), context)
        return None if latex is None else equation_inline(latex)
    for name in FILE_STREAMS:
        if name in names:
            package = storage.read(name)
            if OPENDOCUMENT_CHART in package[:128]:
                from unpress.readers.office.odf.objects import read_chart

                return Attachment(stem + " (chart)", "", b"", partial(read_chart, package))
            return Attachment(stem, "", package)
    if "worddocument" in names:
        from unpress.readers.office.doc.reader import read_document

        return Attachment(stem + ".doc", "", b"", partial(read_document, storage))
    if "powerpoint document" in names:
        from unpress.readers.office.ppt.reader import read_presentation

        return Attachment(stem + ".ppt", "", b"", partial(read_presentation, storage))
    if "workbook" in names or "book" in names:
        from unpress.readers.office.binary.graphs import is_graph, read_graph

        records = storage.read("Workbook") or storage.read("Book")
        if is_graph(records):
            return Attachment(stem + " (chart)", "", b"", partial(read_graph, records))
        return Attachment(stem + ".xls", "", records)
    if (contents := storage.read("CONTENTS")).startswith(b"%PDF"):
        return Attachment(stem + ".pdf", "", contents)
    return packaged_file(storage.read("\x01Ole10Native")[4:], stem)


def packaged_file(data: bytes, stem: str) -> Attachment | None:
    """The file in a Packager object: a label, two paths, and then the bytes."""
    label, _, rest = data[2:].partition(b"\0")
    path, _, rest = rest.partition(b"\0")
    start = 8 + u32(rest, 4)
    size = u32(rest, start)
    if u16(data, 0) != PACKAGED_FILE or not 0 < size <= len(rest) - start - 4:
        return None
    name = (path or label).decode(WESTERN, "replace").rpartition("\\")[2]
    return Attachment(name or stem, "", rest[start + 4 : start + 4 + size])
