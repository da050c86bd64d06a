"""Shapes, forms, inline images, and where in the content each thing comes from."""

import io

import pikepdf
import pytest
from support.pdfs import PdfBuilder, Reading, pdf, text, texts

from unpress.model.page import ARTIFACT, DRAWING, FILL, LINE

FORM = "/Subtype /Form /BBox [0 0 612 792]"


def shapes(content):
    found = Reading(pdf(content, size=(100, 100))).page.shapes
    return [(shape.kind, shape.left, shape.top, shape.right, shape.bottom) for shape in found]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("10 50 m 90 50 l S", [(LINE, 10, 49.5, 90, 50.5)]),
        ("10 50 80 1 re f", [(LINE, 10, 49, 90, 50)]),
        ("10 10 80 30 re f", [(FILL, 10, 60, 90, 90)]),
        ("10 10 m 90 10 l 90 40 l 10 40 l f", [(FILL, 10, 60, 90, 90)]),
        ("10 10 m 90 10 l 89 11 l 11 11 l f", [(LINE, 10, 89, 90, 90)]),
        ("10 10 m 20 40 30 40 40 10 c f", [(DRAWING, 10, 60, 40, 90)]),
        ("0 0 50 100 re W n 10 10 80 30 re f", [(FILL, 10, 60, 50, 90)]),
        ("q 0 0 5 5 re W n Q 2 0 0 2 0 0 cm 5 5 40 15 re f", [(FILL, 10, 60, 90, 90)]),
        ("1 g 10 10 80 30 re f", []),
        ("10 10 80 30 re n", []),
        ("80 0 0 1 10 50 cm BI /W 1 /H 1 /IM true ID \0 EI", [(LINE, 10, 49, 90, 50)]),
    ],
)
def test_a_path_gives_the_shapes_that_show(content, expected):
    assert shapes(content) == expected


@pytest.mark.parametrize("content", ["10 10 80 30 re S", "10 10 80 30 re 11 11 78 28 re f*"])
def test_a_frame_is_four_rules(content):
    assert [shape[0] for shape in shapes(content)] == [LINE] * 4


@pytest.mark.parametrize(
    ("operators", "color"),
    [
        ("1 0 0 rg", 0xFF0000),
        ("0.2 g", 0x333333),
        ("1 0 0 0 k", 0x00FFFF),
        ("/DeviceRGB cs 0 1 0 sc", 0x00FF00),
    ],
)
def test_a_run_has_its_colour(operators, color):
    assert Reading(pdf(f"{operators} {text('a')}")).runs[0].color == color


def test_nested_forms_are_drawn_through_their_matrices_with_their_path():
    builder = PdfBuilder()
    inner = builder.stream(text("deep", 10, 10), f"{FORM} /Matrix [2 0 0 2 0 0]")
    outer = builder.stream(
        "q Q /I Do", f"{FORM} /Matrix [1 0 0 1 100 0] /Resources << /XObject << /I {inner} >> >>"
    )
    builder.page("q /O Do Q", resources=f"/XObject << /O {outer} >>")
    (run,) = Reading(builder).runs
    assert (run.text, run.left, run.baseline, run.size) == ("deep", 120, 772, 24)
    assert (run.form_path, run.operator) == ((1, 2), 3)


def test_a_form_cannot_change_the_state_of_its_caller():
    builder = PdfBuilder()
    form = builder.stream("Q Q EMC 1 0 0 1 50 0 cm q /Artifact BMC", FORM)
    builder.page(f"q /X Do {text('after')} Q", resources=f"/XObject << /X {form} >>")
    assert [(run.left, run.flags) for run in Reading(builder).runs] == [(72, 0)]


@pytest.mark.parametrize(
    "image",
    [
        "/W 16 /H 1 /BPC 8 /CS /G ID  EI (no) Tj  EI \nEI",
        "/W 9 /H 9 /BPC 8 /CS /G /F /DCT ID \xff\xd8 EI \x90\x01(no) Tj\xff\xd9\nEI",
        "/W 4 /H 1 /BPC 8 /CS /G /F /A85 ID 87\nEI cU~>EI",
        "/W 2 /H 1 /BPC 8 /CS [/I /RGB 1 <000000ffffff>] ID ((EI",
    ],
)
def test_the_data_of_an_inline_image_is_never_read_as_content(image):
    reading = Reading(pdf(f"q 50 0 0 50 9 9 cm BI {image} Q {text('after')}"))
    assert (reading.texts, len(reading.page.pictures)) == (["after"], 1)


def test_operators_are_counted_as_pikepdf_counts_them():
    builder = PdfBuilder()
    parts = [
        "q % a comment with (no) Tj\n /P << /MCID 0 /B true >> BDC 1.2.3 w --4 w null true odd BT /F1 9 Tf",
        "72 700 Td (one) Tj [(mo) 5 (re)]TJ ET EMC 9 0 0 9 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q",
        f"[1 2] 0 d 9 9 99 99 re f {text('two', y=600)}",
    ]
    builder.page(entries=f"/Contents [{' '.join(builder.stream(part) for part in parts)}]")
    page = Reading(builder).page
    with pikepdf.open(io.BytesIO(builder.build())) as file:
        operators = [str(instruction.operator) for instruction in pikepdf.parse_content_stream(file.pages[0])]
    first, second = page.runs
    ordinals = [first.operator, first.last_operator, page.shapes[0].operator, second.operator]
    painting = ("Tj", "TJ", "f")
    assert ordinals == [ordinal for ordinal, operator in enumerate(operators) if operator in painting]


def test_a_lone_accent_keeps_the_ordinal_of_its_own_operator():
    runs = Reading(pdf(text("^") + text("next", y=600))).runs
    assert [(run.text, run.operator, run.last_operator) for run in runs] == [("^", 3, 3), ("next", 8, 8)]


def test_runs_shapes_and_pictures_share_one_paint_order():
    page = Reading(pdf(f"9 9 99 99 re f {text('a')} 9 0 0 9 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")).page
    assert page.shapes[0].order < page.runs[0].order < page.pictures[0].order


def test_marked_content_ends_a_run_and_names_it():
    content = (
        "BT /F1 9 Tf 9 9 Td /P <</MCID 4>> BDC (a) Tj /Span BMC (b) Tj EMC EMC /Artifact BMC (c) Tj EMC ET"
    )
    assert [(run.text, run.mcid, run.flags) for run in Reading(pdf(content)).runs] == [
        ("ab", 4, 0),
        ("c", -1, ARTIFACT),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "BT /F1 12 Tf 72 700Td(kept)Tj",
        "Q Q ET EMC Td Tf cm re 1 2 3 BT /F1 12 Tf 9 9 72 700 Td (kept) Tj ET",
        "BT /Missing 12 Tf 72 700 Td (kept) Tj ET",
        "BT /F#31 12 Tf 72 700 Td (\\153e\\\npt) Tj ET",
        "BT /F1 12 Tf 72 700 Td <6b 65 7074> Tj ET ) > } (unclosed",
    ],
)
def test_sloppy_content_is_read_as_viewers_read_it(content):
    assert texts(content) == ["kept"]


def test_text_at_no_finite_place_costs_only_itself():
    overflow = "99999999999999 0 0 99999999999999 0 0 cm " * 40
    reading = Reading(pdf(f"q {overflow} {text('lost')} 0 0 1 1 re B Q {text('kept')}"), keep_hidden=True)
    assert reading.texts == ["kept"]
