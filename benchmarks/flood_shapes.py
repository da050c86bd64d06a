"""Inputs that repeat one thing until they meet a limit: each name has an extension, and a builder from a count."""

import base64
import sys
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support import office, web
from support.pdfs import PdfBuilder, text

SENTENCE = "The sea rises and falls twice in a lunar day, by more at Brest than at Kiel. "
PROSE = SENTENCE * 13
WIDE = "😀"  # one of these makes Python keep four bytes for each character of its string
KIB = 1024


def pdf_pages(content, count):
    builder = PdfBuilder()
    contents = f"/Contents {builder.stream(content, compress=True)}"
    for _ in range(count):
        builder.page(entries=contents)
    return builder.build()


def pdf_with_image(count):
    builder = PdfBuilder()
    image = builder.stream(bytes(count * KIB), "/Subtype /Image /Width 9 /Height 9 /Filter /DCTDecode")
    builder.page(text(SENTENCE) + "99 0 0 99 0 0 cm /I Do", resources=f"/XObject << /I {image} >>")
    return builder.build()


def docx_with_media(count):
    parts = office.unzipped(office.docx(office.paragraph(SENTENCE))) | {
        "word/media/a.mp4": bytes(count * KIB)
    }
    return office.zipped(parts, zipfile.ZIP_STORED)


def mail_with_attachment(count):
    line = base64.b64encode(bytes(57)) + b"\n"
    return web.mail(attachments=[("a.bin", "application/octet-stream", bytes(57))]).replace(
        line, line * 13 * count
    )


def numbered_rows(count, columns):
    return ([str(row * columns + column) for column in range(columns)] for row in range(count))


def xlsx_of_numbers(count):
    rows = ("".join(f"<c><v>{value}</v></c>" for value in row) for row in numbered_rows(count, 20))
    return office.xlsx("<sheetData>" + "".join(f"<row>{row}</row>" for row in rows) + "</sheetData>")


def csv_of_numbers(count, columns):
    return "".join(",".join(row) + "\n" for row in numbered_rows(count, columns)).encode()


def ods_of_repeats(count):
    cell = office.odf_cell("a", 'table:number-columns-repeated="1000"')
    return office.ods(office.odf_row(cell, attributes=f'table:number-rows-repeated="{count}"'))


PAGE_OF_PROSE = "".join(text(SENTENCE, y=740 - 14 * line, size=10) for line in range(48))
SHAPES = {
    "pdf-image": ("pdf", pdf_with_image),
    "pdf-blank-stream": ("pdf", lambda count: pdf_pages(text("a") + " " * KIB * count, 1)),
    "pdf-shared-stream": ("pdf", lambda count: pdf_pages(text("a") + " " * 64 * KIB, count)),
    "pdf-prose": ("pdf", lambda count: pdf_pages(PAGE_OF_PROSE, count)),
    "pdf-short-pages": ("pdf", lambda count: pdf_pages(text("a"), count)),
    "pdf-shapes": ("pdf", lambda count: pdf_pages(text("a") + "9 9 50 50 re f " * count, 1)),
    "pdf-words": (
        "pdf",
        lambda count: pdf_pages(
            "".join(text("ab", n * 7919 % 60000 / 100, n * 104729 % 78000 / 100, 1) for n in range(count)), 1
        ),
    ),
    "docx-media": ("docx", docx_with_media),
    "docx-blanks": ("docx", lambda count: office.docx(office.paragraph("a") + " " * KIB * count)),
    "docx-paragraphs": ("docx", lambda count: office.docx(office.paragraph("ab") * count)),
    "docx-prose": (
        "docx",
        lambda count: office.docx(office.paragraph(WIDE) + office.paragraph(PROSE) * count),
    ),
    "pptx-slides": ("pptx", lambda count: office.pptx(*[office.shape(SENTENCE)] * count)),
    "xlsx-numbers": ("xlsx", xlsx_of_numbers),
    "odt-paragraphs": ("odt", lambda count: office.odt("<text:p>ab</text:p>" * count)),
    "ods-repeats": ("ods", ods_of_repeats),
    "csv-wide": ("csv", lambda count: csv_of_numbers(count, 20)),
    "csv-narrow": ("csv", lambda count: csv_of_numbers(count, 2)),
    "csv-prose": ("csv", lambda count: (f"{WIDE};a\n" + f"{PROSE};a\n" * count).encode()),
    "text-prose": ("txt", lambda count: (f"{PROSE}\n\n" * count).encode()),
    "text-wide-line": ("txt", lambda count: (WIDE + PROSE * count).encode()),
    "text-lines": ("txt", lambda count: b"ab\n" * count),
    "text-blanks": ("txt", lambda count: WIDE.encode() + b" " * KIB * count),
    "html-paragraphs": ("html", lambda count: b"<p>ab" * count),
    "html-prose": ("html", lambda count: (WIDE + f"<p>{PROSE}" * count).encode()),
    "html-script": ("html", lambda count: f"<p>{WIDE}<script>{' ' * KIB * count}</script>".encode()),
    "html-spans": ("html", lambda count: b"<table>" + b"<tr><td colspan=1000>a" * count),
    "epub-chapters": (
        "epub",
        lambda count: web.epub({f"{n}.xhtml": web.chapter(PROSE * 9) for n in range(count)}),
    ),
    "markdown-items": ("md", lambda count: b"- ab\n" * count),
    "markdown-prose": ("md", lambda count: (WIDE + f"{PROSE}\n\n" * count).encode()),
    "mail-attachment": ("eml", mail_with_attachment),
    "notebook-cells": ("ipynb", lambda count: web.notebook(*[web.code_cell("a")] * count)),
    "notebook-image": (
        "ipynb",
        lambda count: web.notebook(web.code_cell(WIDE, web.display({"image/png": "A" * KIB * count}))),
    ),
}
