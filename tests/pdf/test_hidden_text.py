"""Text that a reader cannot see is left out, and in doubt it is kept."""

import pytest
from support.pdfs import PdfBuilder, Reading, pdf, text

import unpress
from unpress.model.page import RECOGNIZED

WORDS = text("in question")
BOX = "60 690 200 30 re f"
IMAGE = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
SCAN = f"q 612 0 0 792 0 0 cm {IMAGE} Q"


def read(content, beside=True, **options):
    builder = PdfBuilder()
    on, off = builder.add("<< /Type /OCG >>"), builder.add("<< /Type /OCG >>")
    resets = builder.stream(
        f"/Solid gs {WORDS}", "/Subtype /Form /BBox [0 0 612 792] /Group << /S /Transparency >>"
    )
    builder.page(
        f"q {content} Q " + (text("Ordinary text that fills the rest of the page", y=100) if beside else ""),
        resources=f"""/ExtGState << /Clear << /ca 0 >> /Faint << /ca 0.3 >> /Solid << /ca 1 >>
            /Invert << /BM /Difference >> /Normal << /BM /Normal >>
            >> /XObject << /Group {resets} >>
            /ColorSpace << /Ink [/Separation /Gold /DeviceRGB null] >>
            /Properties << /On {on} /Off {off} /Either << /Type /OCMD /OCGs [{on} {off}] >>
                /Both << /Type /OCMD /VE [/And {on} {off}] >> >>""",
    )
    return Reading(builder.build(f"/OCProperties << /OCGs [{on} {off}] /D << /OFF [{off}] >> >>"), **options)


HIDDEN = {
    f"3 Tr {WORDS}": "invisible",
    f"{SCAN} 3 Tr {WORDS}": "invisible",
    f"/Clear gs {WORDS}": "transparent",
    "/Clear gs /Group Do": "transparent",
    f"1 g {WORDS}": "in the colour of its background",
    f"/Invert gs /Normal gs 1 g {WORDS}": "in the colour of its background",
    f"0.99 0.99 1 rg {WORDS}": "in the colour of its background",
    f"0 0 1 rg {BOX} {WORDS}": "in the colour of its background",
    f"{BOX} 1 g {BOX} {WORDS}": "in the colour of its background",
    f"{WORDS} {BOX}": "painted over",
    text("in question", x=700): "off the page",
    f"0 0 50 50 re W n {WORDS}": "clipped away",
    text("in question", size=0.5): "tiny",
    f"1 Tz {WORDS}": "tiny",
    f"/OC /Off BDC /P BMC {WORDS} EMC EMC": "in a layer that is off",
    f"/OC /Both BDC {WORDS} EMC": "in a layer that is off",
}


@pytest.mark.parametrize(("content", "reason"), HIDDEN.items())
def test_hidden_text_is_left_out_with_a_warning(content, reason):
    reading = read(content)
    assert "in question" not in reading.texts
    assert [(run.text, run.hidden) for run in reading.page.hidden_runs] == [("in question", reason)]
    assert reading.warnings == [("hidden_text", 1)]


@pytest.mark.parametrize("content", HIDDEN)
def test_keep_hidden_keeps_it_without_a_warning(content):
    reading = read(content, keep_hidden=True)
    assert (reading.texts[0], reading.page.hidden_runs, reading.warnings) == ("in question", [], [])


@pytest.mark.parametrize(
    "content",
    [
        f"{BOX} 1 g {WORDS}",
        f"{SCAN} 1 g {WORDS}",
        f"/Shading sh 1 g {WORDS}",
        f"30 w 60 705 m 260 705 l S 1 g {WORDS}",
        f"60 690 m 160 760 260 760 260 690 c f 1 g {WORDS}",
        f"/Ink cs 1 scn {BOX} 0 g {WORDS}",
        f"/Faint gs {BOX} /Solid gs {WORDS}",
        f"60 690 200 30 re 65 694 190 22 re f* {WORDS}",
        f"60 690 14 30 re f {WORDS}",
        f"1 g 2 Tr {WORDS}",
        f"1 g /Invert gs {WORDS}",
        f"/Faint gs {WORDS}",
        f"{WORDS} /Faint gs {BOX}",
        f"{WORDS} 60 690 200 14 re f",
        f"7 Tr {WORDS}",
        f"0 0 100 792 re W n {WORDS}",
        text("in question", size=3),
        f"/OC /On BDC {WORDS} EMC",
        f"/OC /Either BDC {WORDS} EMC",
    ],
)
def test_text_that_may_show_is_kept(content):
    reading = read(content)
    assert (reading.texts[0], reading.warnings) == ("in question", [])


@pytest.mark.parametrize(
    "content",
    [f"{SCAN} 3 Tr {WORDS}", f"3 Tr {WORDS} {SCAN}", f"1 g {WORDS} {SCAN}", f"{SCAN} /Clear gs {WORDS}"],
)
def test_the_text_layer_of_a_scan_is_kept_and_flagged(content):
    assert [(run.text, run.flags) for run in read(content, beside=False).runs] == [
        ("in question", RECOGNIZED)
    ]


def test_invisible_text_on_a_blank_page_is_no_text_layer():
    assert read(f"3 Tr {WORDS}", beside=False).texts == []


CODE = text("The code is seven four until Friday", font="F4", size=10)  # six points a character
OVER_TWO_WORDS = "143 697 62 12"


def shown(content, annotation="", **options):
    data = pdf(content, entries=f"/Annots [<< {annotation} >>]" if annotation else "")
    return " ".join(Reading(data, **options).texts)


@pytest.mark.parametrize(
    "content",
    [
        f"{CODE} {OVER_TWO_WORDS} re f",
        f"{CODE} 1 g {OVER_TWO_WORDS} re f",
        f"{CODE} 143 697 20 12 re 163 697 42 12 re f",
        f"{CODE} 145 697 m 203 697 l 205 697 205 697 205 699 c 205 709 l 143 709 l 143 699 l f",
        f"{CODE} 12 w 143 703 m 205 703 l S",
        f"{OVER_TWO_WORDS} re f {CODE}",
        f"{SCAN} q 3 Tr {CODE} Q {OVER_TWO_WORDS} re f",
        f"0 1 -1 0 792 0 cm {CODE} {OVER_TWO_WORDS} re f",
        f"70 690 72 30 re 206 690 99 30 re f 1 g {CODE}",
    ],
    ids=[
        "black",
        "white",
        "two boxes",
        "rounded",
        "marker",
        "black highlight",
        "on a scan",
        "turned",
        "white on a gap",
    ],
)
def test_only_the_unseen_words_of_a_line_are_left_out(content):
    assert shown(content) == "The code is until Friday"
    assert shown(content, keep_hidden=True) == "The code is seven four until Friday"


@pytest.mark.parametrize(
    "kind", ["/Redact", "/Square /IC [0]", "/Highlight /C [0 0 0]"], ids=["redaction", "square", "highlight"]
)
def test_an_annotation_hides_the_words_under_it(kind):
    assert shown(CODE, f"/Subtype {kind} /Rect [143 697 205 709]") == "The code is until Friday"


@pytest.mark.parametrize("kind", ["/Square", "/Square /IC [0] /CA 0.4", "/Highlight /C [1 1 0]"])
def test_an_annotation_that_lets_words_show_hides_none(kind):
    assert "seven four" in shown(CODE, f"/Subtype {kind} /Rect [143 697 205 709]")


def test_words_beyond_the_clip_or_the_page_are_left_out_and_a_cut_one_stays():
    assert shown(f"0 0 150 792 re W n {CODE}") == "The code is seven"
    assert shown(f"1 0 0 1 462 0 cm {CODE}") == "The code is seven"


def test_the_covered_part_of_a_word_is_left_out():
    assert shown(text("card 4444555566667777", font="F4", size=10) + "102 697 72 12 re f") == "card 7777"


def test_covered_words_are_in_no_output_nor_in_the_address_of_a_link():
    link = "/Annots [<< /Subtype /Link /Rect [70 695 300 712] /A << /URI (https://example.org/seven) >> >>]"
    document = unpress.convert(pdf(f"{CODE} {OVER_TWO_WORDS} re f", entries=link), layout=True)
    assert "until Friday" in document.markdown
    assert "seven" not in document.markdown + document.to_json()


@pytest.mark.parametrize(
    ("group", "configuration", "is_shown"),
    [
        ("/Usage << /View << /ViewState /ON >> >>", "/OFF [{0}] /AS [<< {1} /Category [/View] >>]", True),
        ("/Usage << /View << /ViewState /OFF >> >>", "/AS [<< {1} /Category [/View] >>]", False),
        ("/Usage << /View << /ViewState /OFF >> >>", "", True),
        ("/Usage << /Zoom << /min 4 >> >>", "/AS [<< {1} /Category [/Zoom] >>]", False),
        ("/Intent /Design", "/OFF [{0}]", True),
        ("/Intent /Design", "/OFF [{0}] /Intent /All", False),
        ("/Intent [/Design /View]", "/OFF [{0}]", False),
    ],
)
def test_a_layer_follows_its_usage_and_its_intent(group, configuration, is_shown):
    builder = PdfBuilder()
    layer = builder.add(f"<< /Type /OCG {group} >>")
    builder.page(f"/OC /L BDC {WORDS} EMC", resources=f"/Properties << /L {layer} >>")
    default = configuration.format(layer, f"/Event /View /OCGs [{layer}]")
    reading = Reading(builder.build(f"/OCProperties << /OCGs [{layer}] /D << {default} >> >>"))
    assert reading.texts == ["in question"] * is_shown


def test_text_that_shows_as_the_shape_of_a_soft_mask_is_read():
    builder = PdfBuilder()
    mask = builder.stream(
        f"{BOX} 1 g {WORDS}", "/Subtype /Form /BBox [0 0 612 792] /Group << /S /Transparency >>"
    )
    builder.page(f"/M gs {BOX}", resources=f"/ExtGState << /M << /SMask << /S /Luminosity /G {mask} >> >> >>")
    reading = Reading(builder)
    assert (reading.texts, len(reading.page.shapes), reading.warnings) == (["in question"], 1, [])


def test_an_image_in_a_soft_mask_covers_nothing_on_the_page():
    builder = PdfBuilder()
    mask = builder.stream(
        f"{PATCH.format(IMAGE)} {text('Heading', y=600)}",
        "/Subtype /Form /BBox [0 0 612 792] /Group << /S /Transparency >>",
    )
    resources = f"/ExtGState << /M << /SMask << /S /Luminosity /G {mask} >> >> >>"
    builder.page(f"{CODE} /M gs 72 590 200 30 re f", resources=resources)
    reading = Reading(builder)
    assert (reading.texts, reading.warnings) == ([*Reading(pdf(CODE)).texts, "Heading"], [])


@pytest.mark.parametrize("elsewhere", ["", f"/Span <</ActualText (fi)>> BDC {text('x', y=300)} EMC"])
def test_words_that_are_drawn_on_a_highlight_in_the_middle_of_a_line_stay(elsewhere):
    line = f"{text('Pay by ', 72)} 1 1 0 rg 110 696 60 15 re f 0 g {text('Friday noon', 111)} {elsewhere}"
    document = unpress.convert(pdf(line))
    assert document.markdown.startswith("Pay by Friday noon") and not document.warnings


PATCH = "q 62 0 0 12 143 697 cm {} Q"


def test_words_under_an_opaque_image_are_left_out():
    document = unpress.convert(pdf(CODE + PATCH.format(IMAGE)), ocr="off")
    assert document.to_text().split() == "The code is until Friday".split()
    assert [warning.code for warning in document.warnings] == ["hidden_text"]


@pytest.mark.parametrize(
    "content",
    [
        PATCH.format(IMAGE) + " " + CODE,
        CODE + PATCH.format("BI /W 1 /H 1 /IM true ID x EI"),
        CODE + PATCH.format(f"/Faint gs {IMAGE}"),
        CODE + f"q 62 9 -9 62 143 660 cm {IMAGE} Q",
    ],
    ids=["behind", "stencil", "translucent", "slanted"],
)
def test_words_that_may_show_by_an_image_are_kept(content):
    assert " ".join(read(content, beside=False).texts) == "The code is seven four until Friday"
