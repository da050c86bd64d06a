"""Text that is there, but covered, off the slide, too small to read or in the colour behind it."""

import pytest
from support.office import (
    cell,
    codes,
    docx,
    graphic,
    line,
    odf_cell,
    odf_frame,
    odf_row,
    odf_table,
    odp,
    ods,
    odt,
    paragraph,
    pptx,
    relationships,
    run,
    shape,
    sheet_data,
    table,
    xlsx,
    xml,
)

import unpress

THEME = xml(
    "a:theme",
    '<a:themeElements><a:clrScheme><a:lt1><a:sysClr val="window" lastClr="FFFFFF"/></a:lt1></a:clrScheme>'
    '<a:fmtScheme><a:bgFillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:bgFillStyleLst>'
    "</a:fmtScheme></a:themeElements>",
)
WHITE = '<a:solidFill><a:schemeClr val="bg1"/></a:solidFill>'
NAVY = '<a:solidFill><a:srgbClr val="000080"/></a:solidFill>'


def word(color="FFFFFF", more=""):
    return paragraph(run("Secret", f'<w:color w:val="{color}"/>{more}'))


def text_box(fill=WHITE, size=1800, box=""):
    return filled(shape(line("Secret", run_properties=f'<a:rPr sz="{size}">{fill}</a:rPr>'), x=0), box)


def filled(box, fill):
    return box.replace("</p:spPr>", fill + "</p:spPr>")


def deck(shapes, master=""):
    background = '<p:cSld><p:bg><p:bgRef idx="1001"><a:schemeClr val="bg1"/></p:bgRef></p:bg>'
    tree = f'{background}<p:spTree>{master}</p:spTree></p:cSld><p:clrMap bg1="lt1"/>'
    parts = {
        "ppt/master.xml": xml("p:sldMaster", tree),
        "ppt/_rels/master.xml.rels": relationships({"t": ("theme", "theme.xml")}),
        "ppt/theme.xml": THEME,
    }
    return pptx(shapes, parts=parts)


def styled(properties, more=""):
    return (
        f'<style:style style:name="S" style:family="paragraph">{more}'
        f"<style:text-properties {properties}/></style:style>"
        '<style:style style:name="C" style:family="table-cell">'
        '<style:table-cell-properties fo:background-color="#000080"/></style:style>'
    )


SECRET = '<text:p text:style-name="S">Secret</text:p>'
ODF_WHITE = styled('fo:color="#ffffff"')
WIDTH = 'svg:width="5cm"'
SPAN = 'table:number-columns-spanned="2"'
COVERED = "<table:covered-table-cell><text:p>Secret</text:p></table:covered-table-cell>"
UNSEEN = {
    "under a merged cell in ODT": odt(odf_table(odf_row(odf_cell("a", SPAN), COVERED))),
    "under an empty merged cell in ODS": ods(odf_row(odf_cell("", SPAN), COVERED), odf_row("a")),
    "under an empty merged cell in XLSX": xlsx(
        sheet_data([[None, "Secret"], ["a"]]) + '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'
    ),
    "under a merged cell on a slide": pptx(
        "<p:graphicFrame>"
        + graphic(
            f'<a:tbl><a:tr><a:tc gridSpan="2"><a:txBody>{line("a")}</a:txBody></a:tc>'
            f'<a:tc hMerge="1"><a:txBody>{line("Secret")}</a:txBody></a:tc></a:tr></a:tbl>'
        )
        + "</p:graphicFrame>"
    ),
    "off an ODP slide": odp(
        f'<draw:page draw:master-page-name="M">{odf_frame("Secret", "30cm", WIDTH)}</draw:page>',
        automatic='<style:page-layout style:name="L">'
        '<style:page-layout-properties fo:page-width="28cm" fo:page-height="21cm"/></style:page-layout>',
        masters='<style:master-page style:name="M" style:page-layout-name="L"/>',
        flat=True,
    ),
    "nearly white in Word": docx(word("FEFEFD")),
    "white on a white highlight": docx(word(more='<w:highlight w:val="white"/>')),
    "white on a white page": docx('<w:background w:color="FFFFFF"/>' + word()),
    "white in a plain cell": docx(table([cell(word()), "b"])),
    "white on a white slide": deck(text_box()),
    "white far from a dark shape": deck(filled(shape("", x=5000), NAVY) + text_box()),
    "navy in a navy box": deck(text_box(NAVY, box=NAVY)),
    "tiny on a slide": deck(text_box(NAVY, 100)),
    "white in ODT": odt(SECRET, automatic=ODF_WHITE),
    "white in a plain ODT cell": odt(
        odf_table(odf_row(f"<table:table-cell>{SECRET}</table:table-cell>", "b")), automatic=ODF_WHITE
    ),
    "tiny in ODT": odt(SECRET, automatic=styled('fo:font-size="1pt"')),
    "tiny in ODP": odp(odf_frame(SECRET), automatic=styled('fo:font-size="0.5pt"')),
}
SEEN = {
    "in a shaded cell": docx(table([cell(word(), '<w:shd w:val="clear" w:fill="000080"/>'), "b"])),
    "in a table with a shaded style": docx(
        table([cell(word()), "b"]).replace("<w:tbl>", '<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr>'),
        styles='<w:style w:type="table" w:styleId="T"><w:tblStylePr><w:tcPr><w:shd w:val="clear" w:fill="000080"/>'
        "</w:tcPr></w:tblStylePr></w:style>",
    ),
    "on a dark page": docx('<w:background w:color="000080"/>' + word()),
    "in a dark box": deck(text_box(box=NAVY)),
    "over a dark shape": deck(filled(shape("", x=10), NAVY) + text_box()),
    "over the master's shape": deck(text_box(), master=filled(shape("", x=10), NAVY)),
    "on a shaded paragraph": odt(
        SECRET,
        automatic=styled('fo:color="#ffffff"', '<style:paragraph-properties fo:background-color="#000080"/>'),
    ),
    "in a shaded ODT cell": odt(
        odf_table(odf_row(f'<table:table-cell table:style-name="C">{SECRET}</table:table-cell>', "b")),
        automatic=ODF_WHITE,
    ),
    "near a floating shape": odt(odf_frame("Box") + SECRET, automatic=ODF_WHITE),
    "in the automatic colour": odt(
        SECRET, automatic=styled('fo:color="#ffffff" style:use-window-font-color="true"')
    ),
}


@pytest.mark.parametrize("case", UNSEEN)
def test_unreadable_text_is_left_out_and_counted(case):
    document = unpress.convert(UNSEEN[case])
    assert "Secret" not in document.markdown
    assert "hidden_text" in codes(document)
    assert "Secret" in unpress.convert(UNSEEN[case], keep_hidden=True).markdown


@pytest.mark.parametrize("case", SEEN)
def test_white_text_stays_where_it_may_show(case):
    assert "Secret" in unpress.convert(SEEN[case]).markdown
