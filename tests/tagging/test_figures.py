import json

import pytest
from support.tagging import Builder, Tagged, picture, prose, show, table

from unpress.model.errors import OptionError


def page_with(content):
    return Builder().page(prose(700) + content + prose(300))


def alts(tagged):
    return [figure.get("/Alt") for figure in tagged.elements("Figure")]


@pytest.mark.parametrize("y", [480, 612])
def test_a_caption_below_or_above_describes_its_figure(y):
    tagged = Tagged(page_with(picture(72, 500) + show("Figure 1: The valleys", 72, y)))
    assert alts(tagged) == ["Figure 1: The valleys"]
    assert tagged.has_identifier()


@pytest.mark.parametrize("caption", ["", "Figure 1", "Fig. 2.3:", "(a) (b) (c)"])
def test_a_figure_with_no_description_gets_no_filler_and_withholds_the_identifier(caption):
    tagged = Tagged(page_with(picture(72, 500) + show(caption, 72, 480)))
    assert alts(tagged) == [None]
    assert [str(finding).split(";")[0] for finding in tagged.report.findings] == [
        "page 1: figure-1-1 has no description"
    ]
    assert not tagged.report.pdfua
    assert not tagged.has_identifier()


def test_panels_over_one_caption_are_one_figure():
    caption = show("Figure 1: The valleys, before and after the flood of that year", 72, 480)
    tagged = Tagged(page_with(picture(72, 500, 150) + picture(240, 500, 150) + caption))
    (figure,) = tagged.elements("Figure")
    assert len(figure.K) == 2
    assert list(figure.A.BBox) == [72, 500, 390, 600]


def test_stacked_figures_each_take_their_own_caption():
    first = picture(72, 560, height=80) + show("Figure 1: North", 72, 545)
    second = picture(72, 440, height=80) + show("Figure 2: South", 72, 425)
    assert alts(Tagged(page_with(first + second))) == ["Figure 1: North", "Figure 2: South"]


def test_a_drawing_is_a_figure_and_a_rule_is_not():
    curves = "".join(f"100 {y} m 150 {y + 60} 200 {y - 20} 300 {y + 40} c S\n" for y in (480, 500, 520))
    tagged = Tagged(page_with(curves + "72 350 400 1 re f\n"))
    assert tagged.outline() == "P Figure P"
    assert tagged.pdf.pages[0].Contents.read_bytes().count(b"/Artifact") == 1


def test_a_picture_in_a_cell_is_a_figure_of_that_cell():
    rows = [["Valley", "Flag", "Goats"], ["North", "", "14"], ["South", "none", "31"]]
    scaled = "q 1 0 0 1.5 0 -300 cm\n" + table(rows, 600) + "Q\n"
    assert "TR(TD TD(Figure) TD)" in Tagged(page_with(scaled + picture(180, 543, 40, 24))).outline()


def test_a_logo_in_the_header_of_every_page_is_decoration():
    builder = Builder()
    for page in range(3):
        builder.page(picture(72, 730, 80, 40) + prose(600 - 50 * page))
    assert Tagged(builder).report.pdfua


def test_a_picture_behind_prose_is_decoration_and_the_report_says_so():
    tagged = Tagged(Builder().page(picture(0, 0, 612, 792) + prose(700, 6)))
    assert tagged.codes == ["pictures_behind_text"]
    assert tagged.report.pdfua


def test_the_user_s_description_wins_over_the_caption():
    builder = page_with(picture(72, 500) + show("Figure 1: The valleys", 72, 480))
    assert alts(Tagged(builder, descriptions={"figure-1-1": "Täler (3) \\ 谷"})) == ["Täler (3) \\ 谷"]


def test_a_figure_that_the_user_calls_decoration_is_an_artifact():
    tagged = Tagged(page_with(picture(72, 500)), descriptions={"figure-1-1": None})
    assert tagged.outline() == "P P"
    assert tagged.has_identifier()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_that_is_filled_in_serves_as_the_descriptions(tmp_path, encoding):
    builder = page_with(picture(72, 500))
    report = json.loads(Tagged(builder).report.to_json())
    report["descriptions"][0]["description"] = "Täler"
    (tmp_path / "report.json").write_text(json.dumps(report, ensure_ascii=False), encoding=encoding)
    assert alts(Tagged(builder, descriptions=tmp_path / "report.json")) == ["Täler"]


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"figure-2-1": "A map"}', "not in this document"), ("[1]", "must hold an object"), ("{", "is not JSON"),
     ('{"figure-1-1": 3}', "must be text"), ('{"descriptions": [{}]}', "needs an id"), ("[" * 100_000, "is not JSON")],
    ids=range(6),
)  # fmt: skip
def test_descriptions_that_do_not_fit_are_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "alt.json").write_text(text)
    with pytest.raises(OptionError, match=message):
        Tagged(page_with(picture(72, 500)), descriptions=tmp_path / "alt.json")


def test_a_vision_backend_describes_only_what_the_user_has_not():
    builder = page_with(picture(72, 540) + picture(72, 350))
    tagged = Tagged(builder, backend="mock", descriptions={"figure-1-1": "A map"})
    assert alts(tagged) == ["A map", "Mock description of a figure on page 1."]
    assert [each.origin for each in tagged.report.descriptions] == ["user", "vision"]
