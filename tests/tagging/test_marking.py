import random

import pikepdf
import pypdfium2
import pytest
from pikepdf import Dictionary, Name
from support.tagging import (
    PROSE,
    Builder,
    Tagged,
    glyph_codes,
    marked_texts,
    picture,
    prose,
    show,
    text_width,
)

SURVEY = [72 + text_width("The "), 697, 72 + text_width("The survey"), 709]


@pytest.mark.parametrize(
    "drawing",
    [
        "72 700 Td (The survey ran) Tj",
        "72 700 Td [(T) 0 (he sur) -0.0000001 (vey) ( ran)] TJ",
        "72 700 Td <5468652073757276 65792072616e> Tj",
        "72 712 Td 12 TL (The survey ran) '",
        '72 712 Td 12 TL 0.25 0.125 (The survey ran) "',
        "72 700 Td % a comment (with a string\n (The s\\165rvey\\\n ran) Tj",
    ],
)
def test_any_way_of_showing_text_is_cut_without_moving_a_glyph(drawing):
    builder = Builder()
    tagged = Tagged(builder.page(f"BT /F 10 Tf {drawing} ( on) Tj ET", [builder.link(SURVEY)]))
    assert tagged.texts("Link") == ["survey"]
    assert tagged.texts("P") == ["The survey ran on"]
    assert tagged.looks_as_before()


def test_cuts_at_random_places_lose_no_text_and_change_no_pixel():
    chance = random.Random(9)
    builder, content, links = Builder(), "", []
    for row in range(20):
        words = "".join(f"({word} ){chance.uniform(-60, 30):.3f}" for word in PROSE.split())
        settings = (
            f"{chance.uniform(0, 0.2):.3f} Tc {chance.uniform(0, 1):.3f} Tw {chance.uniform(90, 100):.2f} Tz"
        )
        content += f"BT /F 10 Tf {settings} 72.137 {700 - 14 * row} Td [{words}] TJ ET\n"
        left = chance.uniform(72, 350)
        links.append(builder.link([left, 697 - 14 * row, left + chance.uniform(15, 80), 709 - 14 * row]))
    tagged = Tagged(builder.page(content, links))
    assert all(tagged.texts("Link"))
    assert tagged.texts("Document")[0].replace(" ", "") == PROSE.replace(" ", "") * 20
    assert tagged.looks_as_before()


def test_glyphs_after_a_cut_keep_the_rounding_of_the_whole_instruction():
    def lefts(data):
        text = pypdfium2.PdfDocument(data)[0].get_textpage()
        return [text.get_charbox(index, loose=True)[0] for index in range(text.count_chars())]

    builder = Builder()
    content = f"BT /F 1 Tf 2 0 0 2 0 700 Tm -0.0005 Tc 0.0023 Tw ({PROSE * 6}) Tj ET"
    tagged = Tagged(builder.page(content, [builder.link([200, 698, 240, 704])]))
    assert all(tagged.texts("Link"))
    assert lefts(tagged.data) == pytest.approx(lefts(tagged.original), abs=7e-5, rel=0)


def test_codes_of_two_bytes_are_cut_between_glyphs():
    builder = Builder()
    builder.resources.Font.F = builder.composite_font()
    tagged = Tagged(builder.page(f"BT /F 10 Tf 72 700 Td {glyph_codes(PROSE)} Tj ET", [builder.link(SURVEY)]))
    assert tagged.pdf.pages[0].Annots[0].Contents == "survey"
    assert tagged.looks_as_before()


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_links_find_their_text_on_a_turned_and_cropped_page(turn):
    builder = Builder()
    tagged = Tagged(builder.page(prose(700), [builder.link(SURVEY)], Rotate=turn, CropBox=[30, 50, 580, 770]))
    assert tagged.texts("Link") == ["survey"]


def test_a_form_with_several_blocks_is_marked_within():
    tagged = Tagged(Builder().form("Body", show("Methods", 72, 730, 18) + prose(700)).page("/Body Do"))
    assert tagged.texts("H1") == ["Methods"]
    assert tagged.elements("H1")[0].K[0].Stm.objgen == tagged.pdf.pages[0].Resources.XObject.Body.objgen
    assert tagged.looks_as_before()


def test_each_use_of_a_form_with_text_has_its_own_ids():
    builder = Builder().form("Inner", prose(500)).form("Body", prose(400) + "/Inner Do")
    tagged = Tagged(builder.page("/Body Do 1 0 0 1 0 -200 cm /Body Do").page("1 0 0 1 0 50 cm /Body Do"))
    paragraphs = tagged.elements("P")
    assert len({paragraph.K[0].Stm.objgen for paragraph in paragraphs}) == len(paragraphs) == 6
    assert len({paragraph.K[0].Stm.StructParents for paragraph in paragraphs}) == 6
    assert tagged.looks_as_before()


def test_a_form_of_decoration_is_not_copied():
    builder = Builder().form("Rule", "72 720 400 1 re f")
    for _ in range(3):
        builder.page("/Rule Do " + prose(500))
    forms = Tagged(builder).pdf.pages[0].Resources.XObject
    assert set(forms.keys()) == {"/Rule", "/Picture"}
    assert forms.Rule.read_bytes() == b"72 720 400 1 re f"


def test_a_form_that_is_content_once_and_unseen_once_has_no_ids_where_it_is_an_artifact():
    tagged = Tagged(Builder().form("Body", prose(500)).page("/Body Do 1 0 0 1 0 2000 cm /Body Do"))
    forms = tagged.pdf.pages[0].Resources.XObject
    (copy,) = [form for name, form in forms.items() if name not in ("/Body", "/Picture")]
    assert marked_texts(forms.Body)
    assert not marked_texts(copy)
    assert "/StructParents" not in copy


def test_a_form_finds_its_font_among_the_resources_of_the_page():
    builder = Builder().form("Body", prose(700))
    builder.resources.XObject.Body.Resources = Dictionary(ProcSet=[Name.PDF])
    tagged = Tagged(builder.page("/Body Do", [builder.link(SURVEY)]))
    assert tagged.texts("Link") == ["survey"]
    assert tagged.report.pdfua


def test_a_form_that_draws_itself_is_tagged_once():
    assert Tagged(Builder().form("Loop", prose(700) + "/Loop Do").page("/Loop Do")).outline() == "P"


def test_content_that_is_spread_over_streams_and_shared_by_pages_is_tagged_on_each():
    builder = Builder().page("").page("")
    halves = [builder.pdf.make_stream(half) for half in (b"BT /F 10 Tf 72 400 Td", b"(Shared words.) Tj ET")]
    for page in builder.pdf.pages:
        page.Contents = pikepdf.Array(halves)
    assert Tagged(builder).texts("P") == ["Shared words."] * 2


def test_an_inline_image_keeps_bytes_that_look_like_operators():
    image = b"q 80 0 0 80 72 500 cm BI /W 8 /H 1 /BPC 8 /CS /G ID  EI Q (x EI Q\n"
    tagged = Tagged(Builder().page(image + prose(700).encode()))
    assert tagged.outline() == "P Figure"
    assert tagged.looks_as_before()


@pytest.mark.parametrize(
    ("path", "mark"),
    [
        ("80 510 m 100 530 l S", b"/Figure"),
        ("80 510 m S", b"/Artifact"),
        ("q 1 0 0 1 400 0 cm 80 510 9 9 re f Q", b"/Artifact"),
        ("q 80 510 20 20 re W n 0 0 600 800 re f Q", b"/Figure"),
        ("q 0.7 0.7 -0.7 0.7 100 520 cm 0 0 m 20 20 l S Q", b"/Figure"),
    ],
)
def test_a_path_belongs_to_a_figure_by_where_it_paints(path, mark):
    tagged = Tagged(Builder().page(picture(72, 500) + prose(700) + path))
    last_mark = tagged.pdf.pages[0].Contents.read_bytes().rpartition(b"\n/")[2]
    assert (b"/" + last_mark).startswith(mark)


def test_marks_left_by_an_earlier_structure_go_and_replacement_text_stays():
    stale = (
        "/P <</MCID 0 /ActualText (fine) /Lang (de_DE)>> BDC "
        + show("fine", 72, 730)
        + "EMC EMC /Artifact BMC "
    )
    tagged = Tagged(Builder().page(stale + prose(700) + "/Span <</E (open)>> BDC"))
    assert tagged.artifacts(0) == ""
    assert tagged.texts("P")[0] == "fine"
    assert b"/Span<< /ActualText (fine) /Lang (de-DE) >>BDC" in tagged.pdf.pages[0].Contents.read_bytes()


def test_a_layer_that_is_off_stays_off():
    builder = Builder()
    layer = builder.pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Draft"))
    builder.pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
    builder.resources.Properties = Dictionary(Draft=layer)
    tagged = Tagged(builder.page(prose(700) + "/OC /Draft BDC " + show("Draft", 72, 500) + "EMC"))
    assert tagged.artifacts(0) == "Draft"
    assert tagged.pdf.Root.OCProperties.D.Name == "Default"
    assert tagged.looks_as_before()


def test_covered_words_in_the_middle_of_an_instruction_are_artifacts():
    left, width = 72 + text_width("The code is "), text_width("seven four")
    tagged = Tagged(
        Builder().page(show("The code is seven four until Friday", 72, 700) + f"{left} 697 {width} 12 re f")
    )
    assert tagged.artifacts(0).strip() == "seven four"
