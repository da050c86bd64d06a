"""Links, form fields, and annotations that show text."""

import pytest
from support.pdfs import PdfBuilder, Reading, text, unicode_string

from unpress.model.page import FIELD

ADDRESS = "https://example.com/"
WIDGET = "/Subtype /Widget /Rect [200 695 400 715]"


def read(*annotations, content="", builder=None, form="", **options):
    builder = builder or PdfBuilder()
    listed = " ".join(builder.add(f"<< {entries} >>") for entries in annotations)
    builder.page(content, entries=f"/Annots [{listed}]")
    return Reading(builder.build(f"/AcroForm << {form} >>"), **options)


def appearance(builder, words):
    entries = f"/Subtype /Form /BBox [0 0 200 20] /Resources << /Font << {builder.fonts} >> >>"
    return f"/AP << /N {builder.stream(text(words, 2, 5), entries)} >>"


def linked(words, left, right, more=""):
    """Each character is 6 points wide, from 100 on."""
    link = f"/Subtype /Link /Rect [{left} 697 {right} 710] /A << /S /URI /URI ({ADDRESS}) >> {more}"
    return [(run.text, run.link) for run in read(link, content=text(words, 100, 700, 10, "F4")).runs]


@pytest.mark.parametrize(("left", "right"), [(124, 172), (122, 174), (131, 165), (112, 184)])
def test_a_link_takes_whole_words_even_if_its_box_is_a_little_off(left, right):
    assert linked("see the plan today", left, right) == [("see", ""), ("the plan", ADDRESS), ("today", "")]


def test_a_link_leaves_out_the_punctuation_beside_it():
    assert linked("(plan).", 106, 130) == [("(", ""), ("plan", ADDRESS), (").", "")]


def test_quadrilaterals_narrow_a_link():
    points = "/QuadPoints [124 710 142 710 124 697 142 697]"
    assert linked("one two six", 100, 166, points) == [("one", ""), ("two", ADDRESS), ("six", "")]


def test_a_link_within_the_document_leaves_the_line_whole():
    reading = read("/Subtype /Link /Rect [70 690 95 715] /Dest (here)", content=text("see the plan"))
    assert [(run.text, run.link) for run in reading.runs] == [("see the plan", "")]


def test_a_fields_appearance_is_read_at_its_place_and_is_no_page_content():
    builder = PdfBuilder()
    (run,) = read(f"{WIDGET} /FT /Tx /V (1234.5) {appearance(builder, '$1,234.50')}", builder=builder).runs
    assert (run.text, run.left, run.baseline) == ("$1,234.50", 202, 92)
    assert (run.flags, run.operator, run.last_operator, run.form_path) == (FIELD, -1, -1, ())


def test_a_stale_appearance_gives_way_to_the_value():
    builder = PdfBuilder()
    field = f"{WIDGET} /FT /Tx /V (new) {appearance(builder, 'old')}"
    assert read(field, builder=builder, form="/NeedAppearances true").texts == ["new"]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (f"/FT /Tx /V {unicode_string('Zoë Ж')}", ["Zoë Ж"]),
        ("/Parent << /FT /Tx /V (inherited) >>", ["inherited"]),
        ("/FT /Tx /Ff 4096 /V (one\\rtwo)", ["one", "two"]),
        ("/FT /Tx /Ff 8192 /V (password)", []),
        ("/FT /Tx", []),
        ("/FT /Ch /V (de) /Opt [[(fr) (France)] [(de) (Germany)]]", ["Germany"]),
        ("/FT /Btn /AS /Yes", ["☒"]),
        ("/FT /Btn /AS /Off", ["☐"]),
        ("/FT /Btn /V /Yes", ["☒"]),
        ("/Parent << /FT /Btn /Ff 32768 /V /B >> /AP << /N << /A null >> >>", ["☐"]),
        ("/FT /Btn /Ff 65536", []),
    ],
)
def test_a_field_without_an_appearance_shows_its_value(entries, expected):
    assert read(f"{WIDGET} {entries}").texts == expected


def test_free_text_shows_and_a_sticky_note_does_not():
    box = "/Rect [100 600 300 650]"
    assert read(
        f"/Subtype /FreeText {box} /Contents (typed)", f"/Subtype /Text {box} /Contents (note)"
    ).texts == ["typed"]


def test_a_hidden_field_is_hidden_text():
    reading = read(f"{WIDGET} /FT /Tx /V (secret) /F 2")
    assert (reading.texts, reading.warnings) == ([], [("hidden_text", 1)])
