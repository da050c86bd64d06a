"""Text that is there, but covered, off the slide, too small to read or in the colour behind it."""

import pytest
from support.office import (
    cell,
    chart,
    codes,
    docx,
    graphic,
    item,
    level,
    line,
    numbering,
    odf_cell,
    odf_frame,
    odf_list,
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
    style,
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
TINY = '<w:rPr><w:sz w:val="2"/></w:rPr>'
BLACK = '<w:shd w:val="clear" w:fill="000000"/>'
NO_FILL = "<w14:textFill><w14:noFill/></w14:textFill>"


def equation(properties):
    runs = f"<m:r><m:t>x</m:t></m:r><m:r><m:rPr><m:nor/></m:rPr>{properties}<m:t>Secret</m:t></m:r>"
    return f"<m:oMath><m:rad><m:e>{runs}</m:e></m:rad></m:oMath>"


def labelled(level_properties="", mark=""):
    return docx(
        item("a", properties=mark), numbering=numbering(1, level(0, "decimal", "Secret", level_properties))
    )


def by_list_style(properties, more=""):
    levels = f"<a:lstStyle><a:lvl1pPr>{properties}</a:lvl1pPr></a:lstStyle>"
    return shape(levels + line("Secret", run_properties=f"<a:rPr>{more}</a:rPr>"), x=0)


def odf_style(name, family, content):
    return f'<style:style style:name="{name}" style:family="{family}">{content}</style:style>'


def odf_shape(text, fill, y="1cm", more=""):
    return odf_frame(text, y, f'{WIDTH} svg:height="2cm" draw:style-name="{fill}" {more}')


def odf_deck(shapes, ink="#ffffff", page="", master=">", layers=""):
    solid = 'draw:fill="solid" draw:fill-color="#000080"'
    fills = {"none": 'draw:fill="none"', "navy": solid, "glass": f'{solid} draw:opacity="50%"'}
    styles = "".join(
        odf_style(name, "graphic", f"<style:graphic-properties {one}/>") for name, one in fills.items()
    )
    styles += odf_style("dark", "drawing-page", f"<style:drawing-page-properties {solid}/>")
    styles += odf_style(
        "pale",
        "graphic",
        '<style:graphic-properties draw:fill="none"/><style:text-properties fo:color="#ffffff"/>',
    )
    return odp(
        f'<draw:page draw:master-page-name="M" draw:style-name="{page}">{shapes}</draw:page>',
        automatic=styled(f'fo:color="{ink}"') + styles,
        masters=f'{layers}<style:master-page style:name="M" {master}</style:master-page>',
        flat=True,
    )


HIDDEN_SPAN = odf_style("H", "text", '<style:text-properties text:display="none"/>')
UNSEEN = {
    "a later run of an equation": docx(paragraph(equation("<w:rPr><w:vanish/></w:rPr>"))),
    "white in an equation": docx(paragraph(equation('<w:rPr><w:color w:val="FFFFFF"/></w:rPr>'))),
    "tiny in an equation on a slide": deck(shape(f"""<a:p>{equation('<a:rPr sz="100"/>')}</a:p>""")),
    "a tiny label of a list": labelled(TINY),
    "a label like its paragraph's mark": labelled(mark=TINY),
    "ruby in a hidden run": docx(
        paragraph(f"<w:r><w:rPr><w:vanish/></w:rPr><w:ruby><w:rt>{run('Secret')}</w:rt></w:ruby></w:r>")
    ),
    "black on a black highlight": docx(word("000000", '<w:highlight w:val="black"/>')),
    "black in a black cell": docx(table([cell(word("000000"), BLACK), "b"])),
    "no fill in Word": docx(word("000000", NO_FILL + "<w14:textOutline><w14:noFill/></w14:textOutline>")),
    "a hidden VML shape": docx(
        paragraph(
            '<w:r><w:pict><v:shape style="Visibility: hidden"><v:textpath string="Secret"/></v:shape></w:pict></w:r>'
        )
    ),
    "a hidden picture": docx(
        paragraph(
            '<w:r><w:drawing><pic:pic><pic:nvPicPr><pic:cNvPr descr="Secret" hidden="1"/></pic:nvPicPr>'
            "<a:blip/></pic:pic></w:drawing></w:r>"
        )
    ),
    "tiny by a list style": deck(by_list_style('<a:defRPr sz="100"/>')),
    "white by a list style": deck(by_list_style(f"<a:defRPr>{WHITE}</a:defRPr>")),
    "shrunk to fit": deck(shape('<a:bodyPr><a:normAutofit fontScale="1000"/></a:bodyPr>' + line("Secret"))),
    "turned, far off the slide": deck(shape("Secret", x=90_000).replace("<a:xfrm>", '<a:xfrm rot="60">')),
    "off the slide by its layout": pptx(
        shape("Secret", placeholder='idx="1"'), layout=shape("", x=90_000, placeholder='idx="1"')
    ),
    "a tiny title of a chart": pptx(
        "<p:graphicFrame>" + graphic('<c:chart r:id="c"/>') + "</p:graphicFrame>",
        links={"c": ("chart", "../c.xml")},
        parts={"ppt/c.xml": chart("Secret", ["a"], {"b": [1]}).replace("<a:rPr/>", '<a:rPr sz="100"/>')},
    ),
    "hidden ruby in ODT": odt(
        '<text:p><text:ruby-text><text:span text:style-name="H">Secret</text:span></text:ruby-text></text:p>',
        automatic=HIDDEN_SPAN,
    ),
    "a hidden label in ODT": odt(
        odf_list("a", attributes='text:style-name="L"'),
        automatic=HIDDEN_SPAN
        + '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
        'text:style-name="H" style:num-prefix="Secret"/></text:list-style>',
    ),
    "a hiding field in a span": odt(
        '<text:p><text:span><text:hidden-paragraph text:is-hidden="true"/></text:span>Secret</text:p>'
    ),
    "white by ODT's defaults": odt(
        "<text:p>Secret</text:p>",
        styles='<style:default-style style:family="paragraph"><style:text-properties fo:color="#ffffff"/>'
        "</style:default-style>",
    ),
    "clear in ODT": odt(SECRET, automatic=styled('fo:color="#000000" loext:opacity="0%"')),
    "black on black in ODT": odt(
        SECRET, automatic=styled('fo:color="#000000" fo:background-color="#000000"')
    ),
    "white in ODP": odf_deck(odf_shape(SECRET, "none") + odf_shape("a", "navy", "9cm")),
    "white by the style of an ODP shape": odf_deck(odf_shape("Secret", "pale")),
    "navy in a navy ODP shape": odf_deck(odf_shape(SECRET, "navy"), "#000080"),
    "navy on a navy ODP slide": odf_deck(odf_shape(SECRET, "none"), "#000080", "dark"),
    "on a hidden layer": odf_deck(
        odf_shape("Secret", "none", more='draw:layer="L"'),
        layers='<draw:layer-set><draw:layer draw:name="L" draw:display="none"/></draw:layer-set>',
    ),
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
    "as the number of a heading that runs in": labelled(mark="<w:rPr><w:vanish/><w:specVanish/></w:rPr>"),
    "embossed": docx(word(more="<w:emboss/>")),
    "with no fill but an outline": docx(word("000000", NO_FILL + "<w:outline/>")),
    "in a theme's colour on black": docx(
        table([cell(word('000000" w:themeColor="background1'), BLACK), "b"])
    ),
    "where a paragraph takes back its style's shading": docx(
        paragraph(run("Secret", '<w:color w:val="000000"/>'), "S", '<w:shd w:val="nil"/>'),
        styles=style("S", content=f"<w:pPr>{BLACK}</w:pPr>"),
    ),
    "where a run overrules its list style": deck(by_list_style(f"<a:defRPr>{WHITE}</a:defRPr>", NAVY)),
    "in a navy ODP shape": odf_deck(odf_shape(SECRET, "navy")),
    "over a navy ODP shape": odf_deck(odf_shape("a", "navy", "2cm") + odf_shape(SECRET, "none")),
    "in an ODP shape of no known fill": odf_deck(odf_shape(SECRET, "unknown")),
    "in a translucent ODP shape": odf_deck(odf_shape(SECRET, "glass"), "#000080"),
    "on a navy ODP slide": odf_deck(odf_shape(SECRET, "none"), page="dark"),
    "on a navy ODP master": odf_deck(odf_shape(SECRET, "none"), master='draw:style-name="dark">'),
    "over an ODP master's shape": odf_deck(odf_shape(SECRET, "none"), master=">" + odf_shape("", "navy")),
    "in an ODP group": odf_deck(f"<draw:g>{odf_shape('', 'navy')}{odf_shape(SECRET, 'none')}</draw:g>"),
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


def test_an_equation_keeps_the_runs_that_show_and_goes_if_none_does():
    hidden = "<w:rPr><w:vanish/></w:rPr>"
    assert unpress.convert(docx(paragraph(equation(hidden)))).blocks[0].text == r"\sqrt{x}"
    assert not unpress.convert(docx(paragraph(equation(hidden).replace("<m:r>", "<m:r>" + hidden)))).blocks


@pytest.mark.parametrize("case", SEEN)
def test_white_text_stays_where_it_may_show(case):
    assert "Secret" in unpress.convert(SEEN[case]).markdown
