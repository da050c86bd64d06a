"""Opens a PDF, repairing or decrypting it if need be, and gives its pages, outline and metadata."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.errors import DamagedFileError
from unpress.model.geometry import Box
from unpress.model.page import Bookmark, Page
from unpress.pdf.annotations import redacted_boxes
from unpress.pdf.metadata import read_metadata
from unpress.pdf.outline import read_outline
from unpress.pdf.page_reader import PageReader
from unpress.pdf.page_tree import PageNode, are_whole, read_page_tree
from unpress.pdf.syntax.file import PdfFile
from unpress.pdf.syntax.objects import EMPTY, Dictionary, as_dictionary
from unpress.pdf.syntax.trees import read_tree
from unpress.runtime.context import Context

LONGEST_PREFIX: Final = 1 << 20  # of junk before the header
SHORTEST_OBJECT: Final = 16


@final
class PdfDocument:
    def __init__(
        self, file: PdfFile, catalog: Dictionary, info: Dictionary, pages: list[PageNode], context: Context
    ) -> None:
        self.file = file
        self.catalog = catalog
        self.info = info
        self.pages = pages
        self.page_count = len(pages)
        self.context = context
        self.reader = PageReader(file, catalog, context)

    def read_page(self, number: i64) -> Page:
        """`number` counts from 1. The result does not depend on which pages were read before."""
        if not 1 <= number <= self.page_count:
            raise ValueError(f"no page {number} in {self.page_count}")
        page = self.reader.read(self.pages[number - 1], number)
        _warn_of_repairs(self.file, self.context)
        return page

    def redactions(self, number: i64) -> list[Box]:
        """The areas of a page that are marked for redaction, for a renderer, which does not read the page."""
        node = self.pages[number - 1]
        matrix = node.geometry()[0]
        return [box for each in node.dictionary.children("Annots") for box in redacted_boxes(each, matrix)]

    def metadata(self) -> dict[str, str]:
        return read_metadata(self.info, self.catalog)

    def bookmarks(self) -> list[Bookmark]:
        return read_outline(self.catalog, self.pages)

    def embedded_files(self) -> list[Dictionary]:
        """The file specifications (7.11.3) of the document, then those of the pages that were read."""
        tree = read_tree(self.catalog.child("Names").child("EmbeddedFiles"), "Names")
        named = [as_dictionary(self.file.resolve(value)) for value in tree.values()]
        pages = [self.pages[number - 1].dictionary for number in sorted(self.reader.pages_with_files)]
        return named + [
            each.child("FS") for page in pages for each in page.children("Annots") if each.has("FS")
        ]


def open_pdf(data: bytes, context: Context) -> PdfDocument:
    """`data` is empty if the file is to be read in parts, from `context.large_file`."""
    # Offsets count from the header, whatever stands before it (7.5.2).
    header = data.find(b"%PDF-", 0, LONGEST_PREFIX)
    file = PdfFile(data[header:] if header > 0 else data, context.budget, context.large_file)
    is_cut_off = _is_cut_off(file.tail())
    trailers = [] if is_cut_off else file.read_trailers()
    _unlock(file, _entry(trailers[:1], "Encrypt"), trailers, context)
    catalog = _entry(trailers, "Root")
    pages = read_page_tree(catalog) if trailers else []
    if not are_whole(pages):
        from unpress.pdf.salvage import find_encryption, find_pages

        trailers = file.rebuild()
        if file.cipher is None and _unlock(file, find_encryption(file, trailers), trailers, context):
            trailers = file.rebuild()
        catalog, pages = find_pages(file, _entry(trailers, "Root"))
    if not pages:
        cause = (
            "is cut off, and none of its pages survives"
            if is_cut_off
            else "has no page, or is too damaged to find one"
        )
        raise DamagedFileError(f"the PDF {cause}")
    _warn_of_repairs(file, context)
    _warn_of_unread_parts(catalog, context)
    return PdfDocument(file, catalog, _entry(trailers, "Info"), pages, context)


def _unlock(file: PdfFile, encryption: Dictionary, trailers: list[Dictionary], context: Context) -> bool:
    if encryption.is_empty():
        return False
    from unpress.pdf.decryption import cipher_for

    firsts = [first for trailer in trailers for first in trailer.array("ID")[:1] if isinstance(first, bytes)]
    file.unlock(cipher_for(encryption, firsts[0] if firsts else b"", context.options.password))
    return True


def _entry(trailers: list[Dictionary], key: str) -> Dictionary:
    for trailer in trailers:
        entry = trailer.child(key)
        if not entry.is_empty():
            return entry
    return EMPTY


def _is_cut_off(data: bytes) -> bool:
    """Whether objects go on after the last trailer, if there is one. Other junk at the end is no loss."""
    end = data.rfind(b"%%EOF")
    if len(data) - end < SHORTEST_OBJECT and end >= 0:
        return False
    end = max(end, data.rfind(b"startxref", max(end, 0)), data.rfind(b"trailer", max(end, 0)))
    return end < 0 or data.find(b" obj", end) >= 0


def _warn_of_unread_parts(catalog: Dictionary, context: Context) -> None:
    """A static XFA form has ordinary fields and pages too. A dynamic one's page is only a notice (12.7.8)."""
    form = catalog.child("AcroForm")
    if form.has("XFA") and (catalog.flag("NeedsRendering") or form.get("Fields") == []):
        context.warn(
            "unsupported_content", "the XFA form was left out; print it to PDF in Adobe Reader first"
        )
    if catalog.has("Collection") and context.options.pages is not None:
        context.warn("unsupported_content", "the files in this portfolio were left out, as pages were chosen")


def _warn_of_repairs(file: PdfFile, context: Context) -> None:
    """Warn if the file was repaired since the last call."""
    if not file.is_repaired:
        return
    file.is_repaired = False
    if _is_cut_off(file.tail()):
        context.warn("truncated_file", "the file is cut off; the pages that survive were read")
    else:
        context.warn("repaired_file", "the file's index of objects is wrong, so they were found by a search")
