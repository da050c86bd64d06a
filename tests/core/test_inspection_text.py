"""Whatever a document says, the inspection page shows it and does not obey it."""

import random

from selectolax.lexbor import LexborHTMLParser
from support.pdfs import PdfBuilder, text, unicode_string

from unpress.inspection.view import inspect_pdf
from unpress.model.options import Options

SIZES = ((700, 12), (600, 6), (500, 6))
PIECES = [
    *"</title> </pre> </div> <script> </script> <!-- --> <![CDATA[ &lt; &#60; \" ' ` < > = /".split(),
    *[
        "<img src=x onerror=a>",
        '" onclick="a',
        "<a href=javascript:a>",
        "\x1b",
        "\x07",
        "\u202e",
        "\U000e0041",
    ],
]


def inspected(said):
    """A page with `said` as its file name, title, heading, body, hidden text, link, note and field."""
    builder, string = PdfBuilder(), unicode_string(f"start{said}end")
    shown = [
        f"/Span <</ActualText {string}>> BDC {text('w' * 60, x=9, y=y, size=size)} EMC " for y, size in SIZES
    ]
    annotations = [
        f"/Subtype /Link /Rect [0 590 600 615] /A << /URI {unicode_string('https://a.b/' + said)} >>",
        f"/Subtype /Text /Rect [9 9 29 29] /T {string} /Contents {string}",
        f"/Subtype /Widget /FT /Tx /Rect [72 300 572 320] /V {string}",
    ]
    references = " ".join(builder.add(f"<< {entries} >>") for entries in annotations)
    builder.page(f"{shown[0]}{shown[1]} 1 g {shown[2]}", entries=f"/Annots [{references}]")
    data = builder.build(trailer=f"/Info << /Title {string} >>")
    return inspect_pdf(data, f"{said}.pdf", Options(ocr="off"))


def outline(page):
    return {(node.tag, *sorted(node.attributes)) for node in LexborHTMLParser(page).css("*")}


def test_text_in_any_place_adds_no_element_or_attribute_to_the_inspection_page():
    harmless, generator = inspected("word"), random.Random(5)
    assert harmless.count("startwordend") >= 6
    for _ in range(10):
        page = inspected("".join(generator.sample(PIECES, 4)))
        tree = LexborHTMLParser(page)
        assert page.count("start") >= 6
        assert outline(page) <= outline(harmless)
        assert (len(tree.css("script")), len(tree.css("img"))) == (1, 1)
        assert not {"\x1b", "\x07", "\U000e0041"} & set(page)
