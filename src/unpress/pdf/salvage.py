"""The pages of a damaged file: by its page tree, else by its page objects, else by its bare content streams."""

import re
from typing import Final

from unpress.pdf.page_tree import PageNode, are_whole, read_page_tree, stray_page
from unpress.pdf.syntax.file import PdfFile
from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary, Source, as_dictionary, scan_dictionary

SHOWS_TEXT: Final = re.compile(rb"\) ?(?:Tj|\] ?TJ)")
ANY_PAPER: Final = b"[0 0 850 850]"  # holds A4 and Letter, either way up


def find_encryption(file: PdfFile, trailers: list[Dictionary]) -> Dictionary:
    """The encryption dictionary. One that no trailer names counts only if the main trailer is lost."""
    for trailer in trailers:
        if trailer.has("Root"):
            return trailer.child("Encrypt")
    strays = file.surveyed().encryption
    return as_dictionary(file.load(strays[-1]) if strays else None)


def find_pages(file: PdfFile, catalog: Dictionary) -> tuple[Dictionary, list[PageNode]]:
    """The catalog and the pages. Without their tree, pages come in the order of the file."""
    survey = file.surveyed()
    if catalog.child("Pages").is_empty() and survey.catalogs:
        catalog = as_dictionary(file.load(survey.catalogs[-1]))
    pages = read_page_tree(catalog)
    if are_whole(pages):
        return catalog, pages
    strays = [as_dictionary(file.load(number)) for number in dict.fromkeys(survey.pages)]
    strays = [page for page in strays if page.is_name("Type", "Page")]
    reached = [page for page in pages if not page.dictionary.is_empty()]
    if reached and len(reached) >= len(strays):
        return catalog, pages
    # After an update, a stream that no page uses may be one that was deleted.
    if not strays or b"%%EOF" not in file.data:
        strays += _pages_for_orphans(file, strays, survey.plain_streams)
    return catalog, [stray_page(page) for page in strays]


def _pages_for_orphans(file: PdfFile, pages: list[Dictionary], streams: list[int]) -> list[Dictionary]:
    """pdfTeX writes page objects long after their content, so a cut takes them first."""
    used = {stream.identity for page in pages for stream in page.children("Contents")}
    made = []
    for number in dict.fromkeys(streams):
        stream = as_dictionary(file.load(number))
        if stream.identity not in used and SHOWS_TEXT.search(decode(stream)):
            entries = b"/MediaBox %b /Contents %d 0 R" % (ANY_PAPER, number)
            made.append(scan_dictionary(Source(entries, file, -stream.identity - 1), 0)[0])
    return made
