from support.office import CHART_REFERENCE, chart, codes, graphic, line, pptx, shape, slide, title, xml

import unpress


def texts(data, **options):
    return [block.text for block in unpress.convert(data, **options).blocks]


def frame(content):
    return f"<p:graphicFrame>{graphic(content)}</p:graphicFrame>"


def test_the_title_comes_first_and_then_shapes_by_position_inside_groups_too():
    place = '<p:grpSpPr><a:xfrm><a:off x="0" y="3000"/><a:ext cx="9" cy="9"/></a:xfrm></p:grpSpPr>'
    group = f"<p:grpSp><p:nvGrpSpPr/>{place}{shape('d', 0, 900)}{shape('c', 0, 0)}</p:grpSp>"
    assert texts(
        pptx(shape("e", 0, 5000) + group + shape("b", 2000, 990) + shape("a", 0, 1000) + title("T"))
    ) == list("Tabcde")


def test_columns_with_their_own_headings_are_read_one_after_the_other():
    shapes = (
        shape("a", 0, 0)
        + shape("c", 2000, 0)
        + shape("b", 0, 120, height=900)
        + shape("d", 2000, 120, height=900)
    )
    assert texts(pptx(shapes)) == list("abcd")


def test_a_placeholder_takes_its_place_from_the_layout():
    layout = shape("", 0, 5000, 'idx="1"') + shape("", 0, 1000, 'idx="2"')
    assert texts(
        pptx(shape("low", placeholder='idx="1"') + shape("high", placeholder='idx="2"'), layout=layout)
    ) == ["high", "low"]


def test_bullets_are_inherited_nested_and_counted():
    numbered = '<a:buAutoNum type="arabicPeriod" startAt="3"/>'
    body = line("a") + line("b", 'lvl="1"') + line("c", bullet="<a:buNone/>") + line("d", bullet=numbered) * 2
    assert (
        unpress.convert(pptx(shape(body, placeholder='idx="1"'))).markdown
        == "- a\n  - b\n\nc\n\n3. d\n4. d\n"
    )


def test_every_block_has_its_slide_and_pages_selects_slides():
    data = pptx(*[title(name) + shape(line("Point"), placeholder='idx="1"') for name in "ABC"])
    document = unpress.convert(data, pages="2-3", page_breaks=True)
    assert document.markdown == "## B\n\n- Point\n\n---\n\n## C\n\n- Point\n"
    assert [block.locations[0].slide for block in document.blocks] == [2, 2, 3, 3, 3]
    assert document.stats.slides == 3


def test_notes_follow_their_slide_without_its_number():
    notes = slide(
        shape("Say this", placeholder='type="body"') + shape("1", placeholder='type="sldNum"'), root="p:notes"
    )
    data = pptx(title("T"), links={"n": ("notesSlide", "../n.xml")}, parts={"ppt/n.xml": notes})
    assert unpress.convert(data).markdown == "## T\n\n> **Notes:**\n>\n> Say this\n"


def test_a_comment_has_its_author():
    comments = xml("p:cmLst", '<p:cm authorId="0"><p:text>Why?</p:text></p:cm>')
    block = unpress.convert(
        pptx(title("T"), links={"c": ("comments", "../c.xml")}, parts={"ppt/c.xml": comments})
    ).blocks[1]
    assert (block.type, block.author, block.text) == ("comment", "Editor", "Why?")


def test_what_the_audience_cannot_see_is_left_out():
    unseen = shape("b", 0, 200, attributes='hidden="1"') + shape("c", 0, 9500)
    unseen += shape(line("d", run_properties="<a:rPr><a:noFill/></a:rPr>"), 0, 400)
    data = pptx(shape("a", 0, 0) + unseen, slide(shape("e"), 'show="0"'))
    assert (texts(data), codes(unpress.convert(data))) == (["a"], ["hidden_text"] * 2)
    assert sorted(texts(data, keep_hidden=True)) == list("abcde")


def test_footers_and_the_masters_text_come_once_as_footers():
    data = pptx(
        *[title("T") + shape("Foot", placeholder='type="ftr"')] * 2,
        master=shape("Brand", 0, 0) + title("Prompt"),
    )
    assert [block.text for block in unpress.convert(data).blocks if block.type == "page_footer"] == [
        "Foot",
        "Brand",
    ]


def test_a_table_has_its_merges():
    def cell(text, attributes=""):
        return f"<a:tc {attributes}><a:txBody>{line(text)}</a:txBody></a:tc>"

    first = cell("a", 'gridSpan="2" rowSpan="1"') + cell("", 'hMerge="1"')
    grid = (
        unpress.convert(
            pptx(frame(f"<a:tbl><a:tr>{first}</a:tr><a:tr>{cell('b')}{cell('c')}</a:tr></a:tbl>"))
        )
        .blocks[0]
        .grid
    )
    assert (grid.rows, grid.cells[0, 0].col_span) == ([["a", ""], ["b", "c"]], 2)


def test_a_chart_shows_its_values_in_their_format_and_keeps_gaps():
    parts = {"ppt/chart.xml": chart("Share", ["Q1", "Q2"], {"East": [0.075, 0.5], "West": [None, 1]}, "0.0%")}
    caption, table = unpress.convert(
        pptx(frame(CHART_REFERENCE), links={"chart": ("chart", "../chart.xml")}, parts=parts)
    ).blocks
    assert caption.text == "Share"
    assert table.grid.rows == [["", "East", "West"], ["Q1", "7.5%", ""], ["Q2", "50.0%", "100.0%"]]
    assert table.grid.values[1] == [None, 0.075, None]


def test_smartart_is_a_list_in_the_order_of_its_connections_even_with_a_cycle():
    points = '<dgm:pt modelId="0" type="doc"/>' + "".join(
        f'<dgm:pt modelId="{n}"><dgm:t>{line(n)}</dgm:t></dgm:pt>' for n in "cba"
    )
    joins = "".join(
        f'<dgm:cxn srcId="{a}" destId="{b}" srcOrd="{n}"/>' for a, b, n in ["0c1", "0a0", "ab0", "ba0"]
    )
    parts = {
        "ppt/d.xml": xml("dgm:dataModel", f"<dgm:ptLst>{points}</dgm:ptLst><dgm:cxnLst>{joins}</dgm:cxnLst>")
    }
    data = pptx(frame('<dgm:relIds r:dm="d"/>'), links={"d": ("diagramData", "../d.xml")}, parts=parts)
    assert unpress.convert(data).markdown == "- a\n  - b\n- c\n"


def test_a_damaged_slide_costs_only_itself():
    document = unpress.convert(pptx(title("A"), title("B"), parts={"ppt/slides/0.xml": "junk"}))
    assert (document.markdown, codes(document)) == ("## B\n", ["unreadable_part"])
