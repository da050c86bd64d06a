"""Rich Text Format."""

import pytest
from support.legacy import RTF_PICTURE, rtf, rtf_field, rtf_row, sample_rtf
from support.office import PNG, codes, xlsx
from support.ole import ole_file

import unpress


def markdown(body, **options):
    return unpress.convert(rtf(body), **options).markdown.rstrip("\n")


def test_the_sample_gives_each_kind_of_block_in_its_place():
    document = unpress.convert(sample_rtf(), file_name="saved-as.doc")
    assert (document.format, document.title, codes(document)) == ("rtf", "Tides", ["hidden_text"])
    assert [(block.type, block.text) for block in document.blocks] == [
        ("page_header", "Top"),
        ("heading", "Tides"),
        ("paragraph", "The sea rises at Cádiz 🌊潮[1]"),
        ("comment", "A comment"),
        ("paragraph", r"a linkA chart\frac{1}{x}"),
        ("paragraph", "A box"),
        ("list", "1. Ebb\n(a) Flood"),
        ("table", "Port\tRange\nBrest\t7\t1"),
        ("footnote", "1 A note"),
    ]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"{\f3 \'c4\'e0} \'e9", "Да é"),
        ("{\\f4 \\'83\r\n\\'5c\\'83A}", "ソア"),
        (r"\ansicpg1250\f9 \'b9", "ą"),
        (r"\u8364\'80 {\uc2\u26085\'93\'fa}\u233?!", "€ 日é!"),
        (r"\uc0\u1044 \u1072 x", "Даx"),
        (r"\u1044\u1072\b x", "Да**x**"),
        (r"18 {\f2 m}M", "18 μM"),
        (r"a\~b\_c\-d\emdash\{e\}", "a\xa0b-cd—{e}"),
        (r"{\upr{?}{\*\ud{\u1044?}}}", "Д"),
        ("one\\\ntwo", "one\n\ntwo"),
    ],
)
def test_characters_are_decoded_by_their_font_or_their_number(body, text):
    assert markdown(body) == text


def test_formatting_ends_with_its_group_and_a_heading_drops_its_styles_emphasis():
    assert (
        markdown(r"{\s1\b\i Head\par}a{\b b\b0 c}{\i d\plain e}x{\super 2}")
        == "# Head\n\na**b**c*d*ex<sup>2</sup>"
    )


def test_unknown_destinations_and_their_binary_data_are_passed_over():
    assert markdown(r"a{\*\future x{\pict\bin3 }}}}}b{\xe entry}{\*\bkmkstart name}c") == "abc"


def test_a_list_is_counted_from_its_table_and_not_from_the_saved_labels():
    items = "".join(rf"{{\listtext 9.\tab}}\ls{number} x\par" for number in (1, 1, 2))
    assert [item.label for item in unpress.convert(rtf(items)).blocks[0].children] == ["1.", "2.", "5."]


def test_an_old_list_has_the_labels_that_its_writer_saved():
    body = r"{\pntext 3.\tab}{\*\pn\pnlvlbody}a\par{\pntext\f2\'b7\tab}b\par\pard c"
    assert markdown(body) == "3. a\n\n- b\n\nc"


def test_cells_merge_across_and_down():
    top = rtf_row("Both", "", "Side", cells=[r"\clmgf\cellx900", r"\clmrg\cellx1800", r"\clvmgf\cellx2700"])
    bottom = rtf_row("a", "b", "", cells=[r"\cellx900", r"\cellx1800", r"\clvmrg\cellx2700"])
    grid = unpress.convert(rtf(top + bottom)).blocks[0].grid
    assert grid.rows == [["Both", "", "Side"], ["a", "b", ""]]
    assert (grid.cells[0, 0].col_span, grid.cells[0, 2].row_span) == (2, 2)


def test_a_nested_tables_fallback_is_not_read_twice():
    inner = r"\itap2 x\nestcell y\nestcell{\*\nesttableprops\trowd\nestrow}{\nonesttables x y\par}\itap1"
    assert unpress.convert(rtf(rtf_row("a", inner))).blocks[0].text == "a\tx\ty"


def test_fields_give_their_results_or_draw_their_own():
    box = rtf_field(r"FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}", "")
    choice = rtf_field(r"FORMDROPDOWN {\*\formfield{\fftype2\ffres1{\*\ffl No}{\*\ffl Yes}}}", "")
    assert (
        markdown(box + choice + rtf_field(r'HYPERLINK "https://a.example/"', "a"))
        == "☒Yes[a](https://a.example/)"
    )


def test_a_number_that_no_file_saves_is_a_loss():
    assert codes(unpress.convert(rtf(rtf_field("AUTONUMLGL", "") + "Clause"))) == ["unsupported_content"]


def test_hidden_white_and_deleted_text_is_left_out():
    body = r"Seen{\v hidden}{\cf1 white}{\deleted old\par}{\cf1\highlight2 shown}"
    assert (markdown(body), codes(unpress.convert(rtf(body)))) == ("Seen shown", ["hidden_text"])
    assert markdown(body, keep_hidden=True) == "Seenhiddenwhiteshown"


def test_a_note_whose_mark_is_hidden_is_left_out_with_it():
    document = unpress.convert(rtf(r"Seen{\v{\footnote Secret}}"))
    assert (document.markdown.strip(), codes(document)) == ("Seen", ["hidden_text"])


def test_an_endnote_has_a_roman_label_and_a_comment_its_anchor():
    comment = r"{\*\atrfstart 4}this{\*\atrfend 4}{\*\atnauthor Ann}{\*\annotation{\*\atnref 4}Why?}"
    blocks = unpress.convert(rtf(comment + r"{\footnote\ftnalt End}")).blocks
    assert [(block.text, block.author, block.anchor) for block in blocks] == [
        ("this[i]", "", ""),
        ("Why?", "Ann", "this"),
        ("i End", "", ""),
    ]


def test_a_first_pages_header_shows_only_while_it_is_switched_on():
    header = r"{\headerf First\par}Text"
    assert (markdown(header), markdown(r"\titlepg" + header)) == ("Text", "First\n\nText")


def test_a_picture_is_extracted_once_and_its_fallback_is_not():
    body = RTF_PICTURE + r"{\nonshppict{\pict\wmetafile8 0100}}"
    document = unpress.convert(rtf(body), image_dir="images")
    assert ([image.data for image in document.images], document.stats.images) == ([PNG], 1)


def test_an_embedded_workbook_follows_the_text():
    native = ole_file({"Package": xlsx([["Inner"]])})
    data = bytes.fromhex("0105000002000000") + bytes(12) + len(native).to_bytes(4, "little") + native
    body = rf"Text{{\object{{\*\objclass Excel.Sheet.12}}{{\*\objdata {data.hex()}}}{{\result}}}}"
    assert markdown(body) == "Text\n\n## Embedded file: object 1\n\n#### Sheet1\n\nInner"


def test_a_brace_too_many_loses_nothing_and_a_cut_is_a_loss():
    assert markdown(r"one\par}two\par") == "one\n\ntwo"
    document = unpress.convert(rtf(r"{\b begun")[:-1])
    assert ("begun" in document.markdown, codes(document)) == (True, ["truncated_file"])


def test_what_outlook_made_of_html_is_read_as_that_html():
    data = rb"{\rtf1\ansi\fromhtml1{\*\htmltag <h1>}Head{\*\htmltag </h1>}\htmlrtf junk\htmlrtf0}"
    assert unpress.convert(data).markdown == "# Head\n"


@pytest.mark.parametrize(
    "body", ["{" * 100_000, r"{\footnote " * 9_999, r"\itap999999 x\par", r"{\info" + "{" * 999]
)
def test_deep_nesting_is_refused(body):
    with pytest.raises(unpress.LimitError, match="max_nesting_depth"):
        unpress.convert(rtf(body))
