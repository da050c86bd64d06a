"""Cells that are tiny or in the colour of their fill, in each format of workbook."""

import struct

import pytest
from support.office import (
    biff_record,
    codes,
    odf_cell,
    odf_number,
    odf_row,
    ods,
    relationships,
    unzipped,
    wide,
    xls,
    xlsb,
    xlsb_record,
    xlsx,
    xml,
    zipped,
)

import unpress

WHITE = '<color rgb="FFFFFFFF"/>'
SECRET = '<c r="B1" s="1" t="inlineStr"><is><t>Secret</t></is></c>'
NUMBER = '<c r="B1" s="1"><v>{}</v></c>'
RICH = '<c r="B1" s="1" t="s"><v>0</v></c>'


def solid(color):
    return f'<patternFill patternType="solid"><fgColor {color}/></patternFill>'


def book(
    font=WHITE,
    fill='<patternFill patternType="none"/>',
    cell=SECRET,
    after="",
    code="General",
    colors="",
    **more,
):
    styles = (
        f'<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts><fonts><font/><font>{font}</font></fonts>'
        f'<fills><fill/><fill>{fill}</fill></fills><cellXfs><xf/><xf numFmtId="164" fontId="1" fillId="1"/></cellXfs>'
        f"<colors><indexedColors>{colors}</indexedColors></colors>"
    )
    parts = {"xl/styles.xml": xml("styleSheet", styles)} | more.pop("parts", {})
    return xlsx(
        f'<sheetData><row><c t="str"><v>Shown</v></c>{cell}</row></sheetData>{after}', parts=parts, **more
    )


def themed(light):
    scheme = f'<a:clrScheme><a:lt1><a:srgbClr val="{light}"/></a:lt1></a:clrScheme>'
    parts = {
        "xl/theme.xml": xml("a:theme", f"<a:themeElements>{scheme}</a:themeElements>"),
        "xl/_rels/workbook.xml.rels": relationships(
            {"s0": ("worksheet", "s0.xml"), "t": ("theme", "theme.xml")}
        ),
    }
    return book('<color theme="0"/>', parts=parts)


def binary(fill=0, extra=b"", rich=False):
    """XLSB, with a white font and a red one."""
    color = {
        name: struct.pack("<BBH3Bx", 5, 0, 0, *rgb)
        for name, rgb in {"white": [255] * 3, "red": [255, 0, 0]}.items()
    }
    styles = [xlsb_record(43, struct.pack("<H10x", 220) + one) for one in color.values()]
    styles += [
        xlsb_record(45, struct.pack("<I", fill) + color["red"]),
        xlsb_record(617),
        xlsb_record(47, bytes(16)),
    ]
    parts = unzipped(xlsb([["Secret"]], extra=extra)) | {"xl/styles.bin": b"".join(styles)}
    if rich:
        parts["xl/strings.bin"] = xlsb_record(19, b"\1" + wide("a Secret") + struct.pack("<IHH", 1, 2, 1))
    return zipped(parts)


def legacy(pattern=0, extra=b"", more=b"", rows=(["Secret"],)):
    """XLS, with a white font and a red one."""
    fonts = b"".join(biff_record(0x31, struct.pack("<4H8x", 200, 0, ink, 400)) for ink in (9, 10))
    format = biff_record(0xE0, struct.pack("<14xIH", pattern << 26, 10))
    return xls(rows, extra=extra, extra_globals=fonts + format + more)


def legacy_rich():
    strings = biff_record(
        0xFC, bytes(8) + struct.pack("<HBH", 8, 8, 1) + b"a Secret" + struct.pack("<HH", 2, 1)
    )
    return legacy(extra=biff_record(0xFD, bytes(10)), more=strings, rows=[])


def open_book(cell=None, fill="transparent", more="", after=""):
    styles = (
        '<number:number-style style:name="N"><style:text-properties fo:color="#ff0000"/></number:number-style>'
        f'<style:style style:name="W" style:family="table-cell" {more}><style:text-properties fo:color="#ffffff"/>'
        f'<style:table-cell-properties fo:background-color="{fill}"/></style:style>'
        '<style:style style:name="R" style:family="text"><style:text-properties fo:color="#ff0000"/></style:style>'
    )
    return ods(odf_row("Shown", cell or odf_cell("Secret", 'table:style-name="W"')), after, automatic=styles)


def open_condition(range):
    format = f'<calcext:conditional-format calcext:target-range-address="{range}"/>'
    return open_book(after=f"<calcext:conditional-formats>{format}</calcext:conditional-formats>")


UNSEEN = {
    "white": book(),
    "white by the theme": themed("FFFFFF"),
    "white by the palette": book('<color indexed="9"/>'),
    "tiny": book('<sz val="1"/>'),
    "in the colour of its fill": book('<color theme="4" tint="0.4"/>', solid('theme="4" tint="0.4"')),
    "black on black": book('<color theme="1"/>', solid('rgb="FF000000"')),
    "beside a condition": book(after='<conditionalFormatting sqref="A1 C1:D9"/>'),
    "a white run": book("", cell=RICH, strings=[f"<r><t>a</t></r><r><rPr>{WHITE}</rPr><t>Secret</t></r>"]),
    "a formula with no result": book(cell='<c r="B1" s="1"><f>"Secret"</f></c>'),
    "the same, in a format that shows nothing": book(
        "", cell='<c r="B1" s="1"><f>"Secret"</f></c>', code=";;;"
    ),
    "in XLSB": binary(),
    "in XLS": legacy(),
    "in ODS": open_book(),
    "beside a condition in ODS": open_condition("'a.b c'.C1:'a.b c'.D9 Sheet1.A1"),
}
SEEN = {
    "on a fill": book(fill=solid('rgb="FF000080"')),
    "on a gradient": book(fill="<gradientFill/>"),
    "on another tint": book('<color theme="4" tint="0.4"/>', solid('theme="4" tint="-0.4"')),
    "automatic on black": book("", solid('rgb="FF000000"')),
    "where the theme's light is dark": themed("202020"),
    "where the palette is changed": book('<color indexed="1"/>', colors='<rgbColor rgb="FF000080"/>' * 2),
    "small": book('<sz val="1.5"/>'),
    "in a format with a colour": book(code="[Red]@"),
    "under a condition": book(after='<conditionalFormatting sqref="A9 B1:B2"/>'),
    "under a condition on a column": book(after='<conditionalFormatting sqref="B:B"/>'),
    "under a later kind of condition": book(
        after="<extLst><e:conditionalFormatting><m:sqref>B1</m:sqref></e:conditionalFormatting></extLst>"
    ),
    "in a table": book(links={"t": ("table", "t.xml")}, parts={"xl/t.xml": xml("table", "", 'ref="A1:B2"')}),
    "near a pivot table": book(links={"p": ("pivotTable", "p.xml")}),
    "on a picture": book(after="<picture/>"),
    "a red run in a white cell": book(
        cell=RICH, strings=['<r><rPr><color rgb="FFFF0000"/></rPr><t>Secret</t></r>']
    ),
    "on a fill in XLSB": binary(fill=1),
    "under a condition in XLSB": binary(extra=xlsb_record(461, struct.pack("<8xI16x", 1))),
    "a red run in XLSB": binary(rich=True),
    "on a fill in XLS": legacy(pattern=1),
    "under a condition in XLS": legacy(extra=biff_record(0x1B0, bytes(12))),
    "only nearly white in XLS": legacy(
        more=biff_record(0x87D, struct.pack("<18x5HI8x", 1, 13, 20, 2, 0, 0xE0E0E0))
    ),
    "a red run in XLS": legacy_rich(),
    "on a fill in ODS": open_book(fill="#000080"),
    "in an ODS format with a colour": open_book(more='style:data-style-name="N"'),
    "under a condition in ODS": open_condition("Sheet1.B1:Sheet1.B1"),
    "a red span in ODS": open_book(
        odf_cell('<text:span text:style-name="R">Secret</text:span>', 'table:style-name="W"')
    ),
}


@pytest.mark.parametrize("case", UNSEEN)
def test_a_cell_that_cannot_be_read_is_left_out_and_counted(case):
    document = unpress.convert(UNSEEN[case])
    assert "Secret" not in document.to_json()
    assert "hidden_text" in codes(document)
    assert "Secret" in unpress.convert(UNSEEN[case], keep_hidden=True).markdown


@pytest.mark.parametrize("case", SEEN)
def test_a_cell_stays_where_it_may_show(case):
    assert "Secret" in unpress.convert(SEEN[case]).markdown


@pytest.mark.parametrize(
    "data",
    [book(cell=NUMBER.format(7.125)), open_book(odf_number(7.125, "7.13", 'table:style-name="W"'))],
    ids=["xlsx", "ods"],
)
def test_a_white_figure_leaves_no_raw_value_behind(data):
    document = unpress.convert(data)
    assert "Shown" in document.markdown
    assert "7.1" not in document.to_json()
