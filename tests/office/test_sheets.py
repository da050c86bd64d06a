import struct

import pytest
from support.office import (
    SAMPLES,
    STRICT_URIS,
    biff_record,
    biff_string,
    codes,
    line,
    odf_cell,
    odf_row,
    odf_table,
    opendocument,
    sheet_data,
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

HEAD, FIRST, SECOND = ["Name", "Age"], ["Ada", 36], ["Bo", 7]
CLEAN = [["Name", "Age"], ["Ada", "36"], ["Bo", "7"]]


def content(data, **options):
    """The rows of each table and the text of each other block, after the sheet's name."""
    return [
        block.grid.rows if block.grid else block.text for block in unpress.convert(data, **options).blocks[1:]
    ]


def raw(*cells):
    return f"<sheetData><row>{''.join(cells)}</row></sheetData>"


@pytest.mark.parametrize("format", ["xlsx", "xlsb", "xls"])
def test_cells_show_as_displayed_with_their_raw_values_and_places(format):
    document = unpress.convert(SAMPLES[format](2))
    heading, table = document.blocks
    assert table.grid.rows[2] == ["Row 1", "7.5%", "2023-03-16 12:00", "(1.50)", "2 1/4", "1.00E+00", "TRUE"]
    assert table.grid.values[2] == [None, 0.075, "2023-03-16T12:00:00", -1.5, 2.25, 1, True]
    assert (heading.text, table.locations[0].sheet, table.locations[0].range) == ("Sheet1", "Sheet1", "A1:G3")
    assert (document.stats.sheets, document.stats.rows, table.grid.row_numbers) == (1, 3, [1, 2, 3])


def test_the_1904_date_system_is_followed():
    assert content(xlsx([[(1, 1)]], [14], properties='date1904="1"')) == [[["1904-01-02"]]]


def test_a_strict_file_stores_dates_as_text():
    assert content(xlsx(raw('<c t="d" s="1"><v>2024-02-29</v></c>'), ["d mmm yyyy"], uris=STRICT_URIS)) == [
        [["29 Feb 2024"]]
    ]


def test_shared_strings_lose_their_escapes_and_phonetic_guides():
    raised = '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>3</t></r>'
    strings = ["<t>a_x000D_\nb_x005F_x0041_</t>", "<t>東京</t><rPh><t>トウキョウ</t></rPh>", raised]
    cells = [f'<c t="s"><v>{index}</v></c>' for index in range(3)]
    assert content(xlsx(raw(*cells), strings=strings)) == [[["a\nb_x0041_", "東京", "10³"]]]


def test_a_formula_shows_its_saved_result_or_else_itself_with_a_warning():
    data = xlsx(
        raw("<c><f>1+1</f><v>2</v></c>", '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "<c><f>A1*2</f><v/></c>")
    )
    assert (content(data), codes(unpress.convert(data))) == ([[["2", "#DIV/0!", "=A1*2"]]], ["missing_value"])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[], [None, *HEAD], [None, *FIRST], [None, *SECOND]], [CLEAN]),
        ([HEAD, [], FIRST, [], [], SECOND], [CLEAN]),
        ([["Staff"], HEAD, FIRST, SECOND], ["Staff", CLEAN]),
        (
            [["Staff"], ["May"], [], HEAD, FIRST, SECOND, [], ["Source: us"]],
            ["Staff", "May", CLEAN, "Source: us"],
        ),
        ([HEAD, FIRST, SECOND, [], HEAD, FIRST, SECOND], [CLEAN, CLEAN]),
        ([HEAD, FIRST, SECOND, [], ["Again"], HEAD, FIRST, SECOND], [CLEAN, "Again", CLEAN]),
        ([[*row, None, *row] for row in (HEAD, FIRST, SECOND)], [CLEAN, CLEAN]),
        ([HEAD, FIRST, [], ["Children"], SECOND], [[*CLEAN[:2], ["Children", ""], CLEAN[2]]]),
        (
            [[name, None, age] for name, age in (HEAD, FIRST, SECOND)],
            [[[name, "", age] for name, age in CLEAN]],
        ),
        ([["a", "b"], ["c", None], [], ["d", "e"]], [[["a", "b"], ["c", ""], ["d", "e"]]]),
    ],
    ids=[
        "offset",
        "blank rows",
        "title",
        "notes",
        "stacked",
        "titled",
        "side by side",
        "section",
        "spacer",
        "text",
    ],
)
def test_tables_are_told_apart_from_spacing_and_titles(rows, expected):
    assert content(xlsx(rows)) == expected


@pytest.mark.parametrize(("first", "count"), [(["Name", 2023, 2024], 1), (["Ada", 1, 2], 0)])
def test_a_first_row_is_a_header_unless_it_is_like_the_data(first, count):
    assert unpress.convert(xlsx([first, ["Bo", 3, 4]])).blocks[1].grid.header_rows == count


def test_cells_out_of_order_find_their_places():
    rows = (
        '<row r="2"><c r="B2"><v>4</v></c><c r="A2"><v>3</v></c></row><row r="1"><c><v>1</v></c><c>'
        "<v>2</v></c></row>"
    )
    assert content(xlsx(f"<sheetData>{rows}</sheetData>")) == [[["1", "2"], ["3", "4"]]]


def test_declared_sizes_and_far_off_cells_cost_nothing():
    rows = '<row><c><v>1</v></c></row><row r="1048576"><c r="XFC1048576" s="0"/><c r="XFD1048576"><v>2</v></c></row>'
    merge = '<mergeCells><mergeCell ref="A1:XFC1048575"/></mergeCells>'
    data = xlsx(f'<dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData>{merge}')
    assert content(data, limits=unpress.Limits(max_spreadsheet_cells=2)) == [[["1"]], [["2"]]]


URL = "https://example.com/"
LINKS = {"l": ("hyperlink", URL)}
XLS_LINK = struct.pack("<4H20xI", 1, 1, 1, 1, 3) + bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")
XLS_LINK += struct.pack("<I", 2 * len(URL)) + URL.encode("utf-16-le")
FEATURES = (
    '<mergeCells><mergeCell ref="A2:A3"/></mergeCells><hyperlinks><hyperlink ref="B2" r:id="l"/></hyperlinks>'
)
TALL = [HEAD, ["a", "b"], [None, "c"]]


@pytest.mark.parametrize(
    "data",
    [
        xlsx(sheet_data(TALL) + FEATURES, links=LINKS),
        xlsb(
            TALL,
            extra=xlsb_record(176, struct.pack("<4I", 1, 2, 0, 0))
            + xlsb_record(494, struct.pack("<4I", 1, 1, 1, 1) + wide("l")),
            links=LINKS,
        ),
        xls(TALL, extra=biff_record(0xE5, struct.pack("<5H", 1, 1, 2, 0, 0)) + biff_record(0x1B8, XLS_LINK)),
    ],
    ids=["xlsx", "xlsb", "xls"],
)
def test_merges_and_links_reach_their_cells(data):
    cells = unpress.convert(data).blocks[1].grid.cells
    assert (cells[1, 0].row_span, cells[1, 1].blocks[0].inlines[0].link) == (2, URL)


def test_hidden_rows_are_data_but_hidden_sheets_and_values_are_not():
    shown = sheet_data([["a", "b", (5, 1)]]).replace("<row", '<row hidden="1"')
    data = xlsx({"One": shown, "Two": [["secret"]]}, [";;;"], hidden=["Two"])
    assert (content(data), codes(unpress.convert(data))) == ([[["a", "b"]]], ["hidden_text"] * 2)
    assert content(data, keep_hidden=True) == [[["a", "b", "5"]], "Two", "secret"]


def test_text_boxes_and_comments_follow_the_cells():
    box = f"<xdr:twoCellAnchor><xdr:sp><xdr:txBody>{line('Box')}</xdr:txBody></xdr:sp></xdr:twoCellAnchor>"
    note = (
        '<authors><author>Editor</author></authors><commentList><comment ref="A1" authorId="0"><text>'
        "<t>Editor:\nWhy?</t></text></comment></commentList>"
    )
    parts = {"xl/d.xml": xml("xdr:wsDr", box), "xl/c.xml": xml("comments", note)}
    blocks = unpress.convert(
        xlsx([["a"]], links={"d": ("drawing", "d.xml"), "c": ("comments", "c.xml")}, parts=parts)
    ).blocks
    assert [(block.text, block.author, block.anchor) for block in blocks[2:]] == [
        ("Box", "", ""),
        ("Why?", "Editor", "A1"),
    ]


@pytest.mark.parametrize("format", ["xlsx", "xlsb", "xls", "ods"])
def test_a_sheet_is_cut_only_past_the_callers_limits_and_says_so(format):
    data = SAMPLES[format](2)
    rows = content(data)[0]
    exact = unpress.Limits(max_sheet_rows=3, max_sheet_cols=len(rows[0]))
    assert (content(data, limits=exact), unpress.convert(data, limits=exact).warnings) == ([rows], [])
    cut = unpress.convert(data, limits=unpress.Limits(max_sheet_rows=2, max_sheet_cols=2))
    assert (cut.blocks[1].grid.rows, codes(cut)) == (
        [row[:2] for row in rows[:2]],
        ["truncated_rows", "truncated_cols"],
    )


def test_an_xls_string_may_change_its_width_where_it_runs_into_the_next_record():
    strings = biff_record(0xFC, struct.pack("<IIHB", 2, 2, 4, 0) + b"ab")
    strings += biff_record(0x3C, b"\1" + "漢字".encode("utf-16-le") + biff_string("next"))
    cells = b"".join(biff_record(0xFD, struct.pack("<3HI", 0, index, 0, index)) for index in range(2))
    assert content(xls([], extra=cells, extra_globals=strings)) == [[["ab漢字", "next"]]]


def test_xls_packed_numbers_and_formula_results_are_read():
    cells = biff_record(0xBD, struct.pack("<HH" + "Hi" * 2 + "H", 0, 0, 0, -5 << 2 | 2, 0, 0x3FF80000 | 1, 1))
    cells += biff_record(6, struct.pack("<3H6xH", 0, 2, 0, 0xFFFF)) + biff_record(0x207, biff_string("text"))
    cells += biff_record(6, struct.pack("<3HBxB3xH", 0, 3, 0, 2, 7, 0xFFFF))
    assert content(xls([], extra=cells)) == [[["-5", "0.015", "text", "#DIV/0!"]]]


def test_an_xls_sheet_is_found_even_if_its_position_is_wrong():
    data = xls([HEAD, FIRST, SECOND])
    position = data.index(biff_string("Sheet1", "B")) - 6
    assert content(data[:position] + b"\1\0\0\0" + data[position + 4 :]) == [CLEAN]


def test_pairs_right_above_a_wide_header_are_no_part_of_its_table():
    tables = content(xlsx([["Exported:", "today"], HEAD * 2, FIRST * 2]))
    assert tables == [[["Exported:", "today"]], [CLEAN[0] * 2, CLEAN[1] * 2]]


@pytest.mark.parametrize(("page", "codec"), [(1251, "cp1251"), (10007, "mac-cyrillic")])
def test_an_excel_4_file_is_bare_records_in_a_code_page(page, codec):
    label = biff_record(0x204, struct.pack("<4H", 0, 0, 0, 3) + "мир".encode(codec))
    data = (
        biff_record(0x409, struct.pack("<3H", 0, 0x10, 0))
        + biff_record(0x42, struct.pack("<H", page))
        + label
    )
    assert content(data + biff_record(0x0A)) == ["мир"]


def test_word_art_in_an_old_workbook_keeps_its_text():
    text = "Sale\0".encode("utf-16-le")
    table = struct.pack("<HIHIHI", 0x7F, 0, 0x8080, 2, 0xC0C0, len(text)) + b"??" + text
    drawing = struct.pack("<HHI", 0xF, 0xF004, 8 + len(table)) + struct.pack("<HHI", 0x33, 0xF00B, len(table))
    assert "Sale" in unpress.convert(xls([["a"]], extra=biff_record(0xEC, drawing + table))).markdown


def test_a_picture_in_an_old_workbook_stands_in_its_sheet_with_its_description():
    def record(type, data, instance=0, version=0):
        return struct.pack("<HHI", instance << 4 | version, type, len(data)) + data

    text = "A logo\0".encode("utf-16-le")
    store = record(0xF001, record(0xF007, bytes(36) + record(0xF01E, bytes(17) + b"picture", 0x6E0)), 1, 15)
    shape = record(
        0xF004, record(0xF00B, struct.pack("<HIHI", 0x4104, 1, 0xC381, len(text)) + text, 2), 0, 15
    )
    data = xls(
        [["a"]], extra=biff_record(0xEC, shape), extra_globals=biff_record(0xEB, record(0xF000, store, 0, 15))
    )
    document = unpress.convert(data, image_dir="i", ocr="off")
    assert document.markdown.endswith(f"![A logo](i/{document.images[0].name})\n")
    assert (document.images[0].data, document.blocks[-1].locations[0].sheet) == (b"picture", "Sheet1")


def test_the_printed_header_of_an_opendocument_sheet_comes_without_its_fields():
    data = opendocument(
        "spreadsheet",
        odf_table(odf_row("a"), attributes='table:name="Sheet1" table:style-name="T"'),
        automatic='<style:style style:name="T" style:family="table" style:master-page-name="M"/>',
        masters='<style:master-page style:name="M"><style:header><style:region-left>'
        "<text:p>Draft <text:sheet-name>???</text:sheet-name></text:p>"
        "</style:region-left></style:header></style:master-page>",
    )
    assert [block.text for block in unpress.convert(data).blocks if block.type == "page_header"] == ["Draft"]


def raised_font():
    return biff_record(0x31, struct.pack("<5H", 200, 0, 0x7FFF, 400, 1))


RAISED = {
    "xlsx": lambda: xlsx(
        '<sheetData><row><c t="s"><v>0</v></c></row></sheetData>',
        strings=['<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>-6</t></r>'],
    ),
    "xls": lambda: xls(
        [],
        extra=biff_record(0xFD, bytes(10)),
        extra_globals=raised_font()
        + biff_record(0xFC, bytes(8) + struct.pack("<HBH4s2H", 4, 8, 1, b"10-6", 2, 0)),
    ),
    "xls label": lambda: xls(
        [],
        extra=biff_record(0xD6, bytes(6) + biff_string("10-6") + struct.pack("<3H", 1, 2, 0)),
        extra_globals=raised_font(),
    ),
    "xlsb": lambda: zipped(
        unzipped(xlsb([["x"]]))
        | {
            "xl/styles.bin": xlsb_record(43, struct.pack("<4H12x", 200, 0, 400, 1)),
            "xl/strings.bin": xlsb_record(19, b"\1" + wide("10-6") + struct.pack("<I2H", 1, 2, 0)),
        }
    ),
    "ods": lambda: opendocument(
        "spreadsheet",
        odf_table(odf_row(odf_cell('10<text:span text:style-name="up">-6</text:span>'))),
        '<style:style style:name="up" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>',
    ),
}


@pytest.mark.parametrize("kind", RAISED)
def test_an_exponent_stays_raised(kind):
    assert unpress.convert(RAISED[kind]()).blocks[1].text == "10⁻⁶"


@pytest.mark.parametrize(("operator", "link"), [(b"", "https://a.b/"), (b"\x08", "")])
def test_a_hyperlink_formula_in_a_binary_workbook_links_unless_its_target_is_computed(operator, link):
    call = operator + b"\x42\x02\x67\x01"
    old = b"".join(b"\x17" + biff_string(text, "B") for text in ("https://a.b/", "site")) + call
    new = b"".join(b"\x17" + wide(text)[:2] + wide(text)[4:] for text in ("https://a.b/", "site")) + call
    formula = biff_record(6, bytes(12) + b"\xff\xff" + bytes(6) + struct.pack("<H", len(old)) + old)
    books = [
        xls([], extra=formula + biff_record(0x207, biff_string("site"))),
        xlsb([], extra=xlsb_record(8, bytes(8) + wide("site") + struct.pack("<HI", 0, len(new)) + new)),
    ]
    target = f"[site]({link})" if link else "site"
    assert [unpress.convert(book).markdown for book in books] == [f"## Sheet1\n\n{target}\n"] * 2
