"""For a damaged PDF, a new page tree that lists the engine's pages, so that a renderer numbers them alike."""

from typing import Final

from unpress.pdf.document import PdfDocument
from unpress.pdf.syntax.objects import as_dictionary

CATALOG: Final = 4_000_000  # an object number above those in use; PDFium takes none past 4,194,304
TREE: Final = CATALOG + 1
NO_PAGE: Final = CATALOG + 2


def new_ending(document: PdfDocument) -> bytes:
    """Bytes to append to the file: a catalog, a page tree, and a trailer without a cross-reference table,
    which makes the renderer search the file for its objects.
    """
    file = document.file
    numbers = {as_dictionary(file.load(number)).identity: number for number in file.surveyed().pages}
    kids = " ".join(f"{numbers.get(page.dictionary.identity, NO_PAGE)} 0 R" for page in document.pages)
    ending = (
        "\nendstream\nendobj\n"  # in case the file is cut off within one
        f"{CATALOG} 0 obj << /Type /Catalog /Pages {TREE} 0 R >> endobj\n"
        f"{TREE} 0 obj << /Type /Pages /Count {document.page_count} /Kids [{kids}] >> endobj\n"
        f"trailer << /Root {CATALOG} 0 R >>\nstartxref\n0\n%%EOF\n"
    )
    return ending.encode()
