"""Files that break the specification, and that viewers show all the same."""

import pytest
from support.pdfs import PAGES, PdfBuilder, Reading, pdf, text, texts


@pytest.mark.parametrize(
    "content",
    [
        "BT /F1 12 Tf 72 700 Td [(Hello ) 0.0 Tc (world)] TJ ET",
        "/P <</MCID 0 BDC " + text("Hello world"),
        "BI /W 1 /H 1 EI " + text("Hello world"),
    ],
    ids=["an operator in an array", "an unclosed dictionary", "an inline image without data"],
)
def test_a_slip_in_the_content_costs_no_text(content):
    assert texts(content) == ["Hello world"]


@pytest.mark.parametrize("resources", ["null", "<< >>"])
def test_a_page_with_blank_resources_inherits_them(resources):
    builder = PdfBuilder()
    form = builder.stream(text("inherited"), "/Subtype /Form")
    page = builder.add(f"<< /Type /Page /Resources {resources} /Contents {builder.stream('/X Do')} >>")
    builder.put(PAGES, f"<< /Type /Pages /Kids [{page}] /Resources << /XObject << /X {form} >> >> >>")
    assert Reading(builder).texts == ["inherited"]


def test_plain_content_that_is_labelled_as_compressed_is_read():
    builder = PdfBuilder()
    builder.page(entries="/Contents " + builder.stream(text("plain"), "/Filter /FlateDecode"))
    assert Reading(builder).texts == ["plain"]


def test_a_composite_font_with_a_simple_encoding_and_no_descendant_is_simple():
    font = "/U << /Subtype /Type0 /BaseFont /Arial /Encoding /WinAnsiEncoding >>"
    assert Reading(pdf(text("simple", font="U"), fonts=font)).texts == ["simple"]
