import base64

import pytest
from support.office import (
    PNG,
    codes,
    odf_cell,
    odf_frame,
    odf_list,
    odf_number,
    odf_row,
    odf_table,
    odp,
    ods,
    odt,
    xml,
)

import unpress


def markdown(body, **parts):
    return unpress.convert(odt(body, **parts)).markdown.strip()


def style(name, properties, family="text", attributes=""):
    return f'<style:style style:name="{name}" style:family="{family}" {attributes}>{properties}</style:style>'


def levels(tag):
    return "".join(
        f'<text:{tag} text:level="{n}" style:num-format="1" text:display-levels="{n}" style:num-suffix="."/>'
        for n in (1, 2)
    )


@pytest.mark.parametrize("flat", [False, True])
def test_headings_have_their_level_and_their_outline_number(flat):
    body = '<text:h>A</text:h><text:h text:outline-level="2">B</text:h><text:h text:is-list-header="true">C</text:h>'
    outline = f"<text:outline-style>{levels('outline-level-style')}</text:outline-style>"
    assert markdown(body, styles=outline, flat=flat) == "# 1. A\n\n## 1.1. B\n\n# C"


@pytest.mark.parametrize(
    ("attributes", "number"),
    [("", 1), ('text:continue-numbering="true"', 3), ('text:continue-list="first"', 3)],
)
def test_a_list_restarts_unless_it_continues_another(attributes, number):
    body = odf_list("a", "b", attributes='xml:id="first" text:style-name="L"') + "<text:p>Text</text:p>"
    body += odf_list("c", attributes=f'text:style-name="L" {attributes}')
    definition = f'<text:list-style style:name="L">{levels("list-level-style-number")}</text:list-style>'
    assert markdown(body, automatic=definition) == f"1. a\n2. b\n\nText\n\n{number}. c"


def test_an_item_holds_its_further_paragraphs_and_lists():
    assert (
        markdown(odf_list("<text:p>a</text:p><text:p>more</text:p>" + odf_list("b")))
        == "- a\n\n  more\n  - b"
    )


def test_white_space_collapses_across_spans_and_emphasis_is_inherited():
    styles = style("a", '<style:text-properties fo:font-weight="bold"/>') + style(
        "b", "", attributes='style:parent-style-name="a"'
    )
    assert (
        markdown('<text:p> one \n <text:span text:style-name="b"> two</text:span></text:p>', styles=styles)
        == "one **two**"
    )


def test_hidden_text_and_sections_are_left_out():
    body = (
        '<text:p>a<text:span text:style-name="h">b</text:span></text:p>'
        '<text:section text:display="none"><text:p>c</text:p></text:section>'
    )
    data = odt(body, automatic=style("h", '<style:text-properties text:display="none"/>'))
    assert (unpress.convert(data).markdown, codes(unpress.convert(data))) == ("a\n", ["hidden_text"])
    assert unpress.convert(data, keep_hidden=True).markdown == "ab\n\nc\n"


def test_tracked_deletions_are_left_out_wherever_they_are_kept():
    changes = (
        '<text:changed-region text:id="d"><text:deletion><text:p>old</text:p></text:deletion>'
        "</text:changed-region>"
    )
    text = 'a<text:change-start text:change-id="d"/>old<text:change-end text:change-id="d"/>b'
    assert markdown(f"<text:tracked-changes>{changes}</text:tracked-changes><text:p>{text}</text:p>") == "ab"


def test_notes_links_and_comments_are_read():
    note = (
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note</text:p>"
        "</text:note-body></text:note>"
    )
    comment = (
        '<office:annotation office:name="c"><dc:creator>Editor</dc:creator><text:p>Why?</text:p>'
        "</office:annotation>"
    )
    link = '<text:a xlink:href="https://example.com/">this</text:a>'
    document = unpress.convert(
        odt(f'<text:p>{comment}{link}<office:annotation-end office:name="c"/>{note}</text:p>')
    )
    assert document.markdown == "[this](https://example.com/)[^1]\n\n[^1]: A note\n"
    assert (document.blocks[1].author, document.blocks[1].anchor) == ("Editor", "this")


def test_a_frame_gives_its_formula_or_its_picture():
    formula = '<draw:frame><draw:object xlink:href="./F"/><draw:image xlink:href="preview"/></draw:frame>'
    picture = '<draw:frame><draw:image xlink:href="a.png"/><svg:title>A dot</svg:title></draw:frame>'
    parts = {"F/content.xml": xml("math:math", "<math:msqrt><math:mi>x</math:mi></math:msqrt>"), "a.png": PNG}
    document = unpress.convert(
        odt(f"<text:p>{formula}</text:p><text:p>{picture}</text:p>", parts=parts), image_dir="."
    )
    assert document.markdown == f"$$\\sqrt{{x}}$$\n\n![A dot]({document.images[0].name})\n"


def test_an_object_that_embeds_itself_is_read_once():
    frame = '<text:p>Text<draw:frame><draw:object xlink:href="O"/></draw:frame></text:p>'
    inner = xml("office:document-content", f"<office:body><office:text>{frame}</office:text></office:body>")
    assert markdown(frame, parts={"O/content.xml": inner}) == "Text\n\nText"


def test_a_table_has_its_spans():
    first = odf_row(odf_cell("a", 'table:number-columns-spanned="2"'), "<table:covered-table-cell/>")
    grid = unpress.convert(odt(odf_table(first, odf_row("b", "c")))).blocks[0].grid
    assert (grid.rows, grid.cells[0, 0].col_span) == ([["a", ""], ["b", "c"]], 2)


def test_a_cell_shows_its_saved_text_except_that_the_standard_format_keeps_every_digit():
    row = odf_row(
        odf_number(0.075, "7,5%", kind="percentage"),
        odf_number(1.23456789012, "1.2346"),
        odf_number(1234, "###"),
    )
    grid = unpress.convert(ods(row)).blocks[1].grid
    assert (grid.rows, grid.values) == ([["7,5%", "1.23456789012", "1234"]], [[0.075, 1.23456789012, 1234]])


def test_repeats_of_empty_cells_cost_nothing():
    blank = odf_cell("", 'table:number-columns-repeated="16384"')
    filler = odf_row(blank, attributes='table:number-rows-repeated="1048576"')
    data = ods(odf_row("a", "b", blank, attributes='table:number-rows-repeated="2"'), filler)
    assert (
        unpress.convert(data, limits=unpress.Limits(max_spreadsheet_cells=4)).blocks[1].grid.rows
        == [["a", "b"]] * 2
    )


def test_a_slide_has_its_title_then_its_shapes_by_position_then_its_notes():
    page = (
        odf_frame("Low", "2in")
        + odf_frame("High", "3cm")
        + odf_frame("T", "9cm", 'presentation:class="title"')
    )
    page += f"<presentation:notes>{odf_frame('Say this')}</presentation:notes>"
    hidden = style("h", '<style:drawing-page-properties presentation:visibility="hidden"/>', "drawing-page")
    document = unpress.convert(
        odp(page, f'<draw:page draw:style-name="h">{odf_frame("No")}</draw:page>', automatic=hidden)
    )
    assert (document.markdown, codes(document)) == (
        "## T\n\nHigh\n\nLow\n\n> **Notes:**\n>\n> Say this\n",
        ["hidden_text"],
    )


def test_a_letter_that_is_styled_twice_in_a_formula_has_its_style_once():
    formula = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mi mathvariant="double-struck">ℝ</mi></math>'
    data = odt(f"<text:p><draw:frame><draw:object>{formula}</draw:object></draw:frame></text:p>")
    assert unpress.convert(data).blocks[0].text == r"\mathbb{R}"


def test_a_forms_controls_show_their_values():
    controls = (
        '<form:text form:id="a" form:current-value="Ann"/><form:password form:id="p" form:value="secret"/>'
        '<form:checkbox form:id="b" form:label="Agreed" form:current-state="checked"/>'
        '<form:listbox form:id="c"><form:option form:label="No"/>'
        '<form:option form:label="Yes" form:current-selected="true"/></form:listbox>'
    )
    shown = "".join(f'<text:p>{id}: <draw:control draw:control="{id}"/></text:p>' for id in "abcp")
    document = unpress.convert(odt(f"<office:forms><form:form>{controls}</form:form></office:forms>{shown}"))
    assert (document.markdown, document.warnings) == ("a: Ann\n\nb: ☒ Agreed\n\nc: Yes\n\np:\n", [])


def test_a_check_box_that_came_from_word_shows_its_state():
    box = (
        '<f:fieldmark xmlns:f="urn:field" f:type="vnd.oasis.opendocument.field.FORMCHECKBOX">'
        '<f:param f:name="Checkbox_Checked" f:value="true"/></f:fieldmark>'
    )
    assert unpress.convert(odt(f"<text:p>{box} Agreed</text:p>")).markdown == "☒ Agreed\n"


def test_the_private_codes_of_a_symbol_font_are_their_characters():
    style = '<style:style style:family="text" style:name="S">'
    style += '<style:text-properties style:font-name="Symbol1"/></style:style>'
    data = odt('<text:p>18 <text:span text:style-name="S">\uf06d</text:span>M</text:p>', automatic=style)
    assert unpress.convert(data).markdown == "18 μM\n"


def test_a_flat_file_holds_its_pictures_itself(tmp_path):
    def picture(data):
        image = f'<draw:image draw:mime-type="image/png"><office:binary-data>{data}</office:binary-data></draw:image>'
        return f"<text:p>Map<draw:frame>{image}</draw:frame></text:p>"

    data = odt(picture(base64.b64encode(PNG).decode()) + picture("A"), flat=True)
    document = unpress.convert(data, image_dir=tmp_path, ocr="off")
    assert [(image.data, image.name[-4:]) for image in document.images] == [(PNG, ".png")]
    assert codes(document) == ["unreadable_image"]
