"""Tags, the outline and metadata."""

from support.pdfs import PdfBuilder, Reading, text, unicode_string


def marked(mcid, words):
    return f"/P << /MCID {mcid} >> BDC {text(words, y=700 - 20 * mcid)} EMC "


def tagged(elements, leaves, content):
    """`elements` maps a name to its entries, in which {name} refers to another."""
    builder = PdfBuilder()
    references = {name: builder.add() for name in elements}
    for name, entries in elements.items():
        builder.put(references[name], f"<< {entries.format(**references)} >>")
    builder.page(content, entries="/StructParents 7")
    parents = f"/ParentTree << /Kids [<< /Nums [7 [{leaves.format(**references)}]] >>] >>"
    builder.put(
        references["root"], f"<< /Type /StructTreeRoot {parents} {elements['root'].format(**references)} >>"
    )
    return Reading(builder.build(f"/StructTreeRoot {references['root']}")).page


def test_tags_have_standard_roles_and_the_order_of_the_tree():
    elements = {
        "root": "/K {document} /RoleMap << /Chapter /Heading /Heading /H1 /Loop /Loop >>",
        "document": "/S /Document /P {root} /K [{heading} {odd} {body}]",
        "heading": "/S /Chapter /P {document} /K 1",
        "odd": "/S /Loop /P {document} /K 2",
        "body": "/S /P /P {document} /K 0",
    }
    page = tagged(
        elements, "{body} {heading} {odd}", marked(0, "body") + marked(1, "head") + marked(2, "odd")
    )
    ordered = sorted(page.runs, key=lambda run: run.tag.order)
    assert [(run.text, run.tag.role) for run in ordered] == [
        ("head", "H1"),
        ("odd", "NonStruct"),
        ("body", "P"),
    ]
    assert {run.tag.parent for run in page.runs} == {page.runs[0].tag.parent}
    assert (page.runs[0].tag.parent.role, page.runs[0].tag.parent.parent) == ("Document", None)


def test_cells_have_their_spans_and_figures_their_description():
    elements = {
        "root": "/K [{cell} {figure}] /ClassMap << /Tall << /RowSpan 3 >> >>",
        "cell": "/S /TD /P {root} /C /Tall /A [<< /O /Table /ColSpan 2 >> 0]",
        "figure": "/S /Figure /P {root} /Alt (A chart)",
    }
    picture = "/Figure << /MCID 1 >> BDC 50 0 0 50 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI EMC"
    page = tagged(elements, "{cell} {figure}", marked(0, "cell") + picture)
    assert (page.runs[0].tag.row_span, page.runs[0].tag.col_span) == (3, 2)
    assert page.pictures[0].tag.alt == "A chart"


def test_elements_that_are_each_others_parent_give_no_cycle():
    elements = {"root": "", "one": "/S /P /P {two}", "two": "/S /Div /P {one}"}
    tag = tagged(elements, "{one}", marked(0, "a")).runs[0].tag
    assert (tag.role, tag.parent.role, tag.parent.parent) == ("P", "Div", None)


def test_bookmarks_come_in_order_with_their_levels_and_places_and_end_at_a_cycle():
    builder = PdfBuilder()
    first_page, second_page = builder.page(), builder.page()
    first = builder.add()
    child = builder.add(f"<< /Title {unicode_string('Ünter')} /A << /S /GoTo /D (named) >> >>")
    last = builder.add(f"<< /Title (Last) /Dest /old /Next {first} >>")
    builder.put(
        first, f"<< /Title (First) /Dest [{first_page} /XYZ 0 700 null] /First {child} /Next {last} >>"
    )
    catalog = f"""/Outlines << /First {first} >> /Dests << /old [{second_page} /Fit] >>
        /Names << /Dests << /Kids [<< /Names [(named) << /D [{second_page} /FitH 92] >>] >>] >> >>"""
    bookmarks = Reading(builder.build(catalog)).document.bookmarks()
    assert [(mark.title, mark.level, mark.page, mark.top) for mark in bookmarks] == [
        ("First", 1, 1, 92),
        ("Ünter", 2, 2, 700),
        ("Last", 1, 2, -1),
    ]


def test_metadata_comes_from_the_information_dictionary_and_then_from_xmp():
    builder = PdfBuilder()
    builder.page()
    packet = """<rdf:Description xmp:ModifyDate="2021-02-03">
        <dc:title><rdf:Alt><rdf:li>Loses</rdf:li></rdf:Alt></dc:title>
        <dc:creator><rdf:Seq> <rdf:li>R &amp; D</rdf:li> <rdf:li>Sales</rdf:li> </rdf:Seq></dc:creator>"""
    info = builder.add(
        "<< /Title (Caf\\351 \\204 plan) /CreationDate (D:20200102030405+01'30') /ModDate (soon) >>"
    )
    data = builder.build(f"/Lang (en-GB) /Metadata {builder.stream(packet)}", f"/Info {info}")
    assert Reading(data).document.metadata() == {
        "title": "Café — plan",
        "author": "R & D, Sales",
        "created": "2020-01-02T03:04:05+01:30",
        "modified": "2021-02-03",
        "language": "en-GB",
    }
