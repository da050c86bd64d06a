import pytest
from support.pages import BOLD, ITALIC, MATH, MONO, Sheet, blocks_of, prose, texts_of

from unpress.layout.blocks.inlines import joint
from unpress.model import inlines as styles
from unpress.model.page import LINE, RECOGNIZED, RIGHT_TO_LEFT, SPACE_AFTER

FULL = "the boats carry salt and timber toward the old harbour where the"


def pieces(block):
    return [(inline.text, inline.style) for inline in block.inlines]


def test_space_between_lines_parts_paragraphs():
    assert texts_of(Sheet().paragraph(prose("A")).paragraph(prose("B"))) == [prose("A"), prose("B")]


def test_an_indent_parts_paragraphs_even_after_a_full_line():
    sheet = Sheet().line(FULL).line(FULL + ".").line("  The" + FULL[5:]).line("boats rest.")
    assert [text[:3] for text in texts_of(sheet)] == ["the", "The"]


def test_a_hanging_indent_parts_the_entries_of_a_bibliography():
    sheet = Sheet()
    for name in ("Abel", "Baker", "Cole"):
        sheet.paragraph(prose(name), hang=3, after=0)
    assert texts_of(sheet) == [prose(name) for name in ("Abel", "Baker", "Cole")]


def test_double_spaced_lines_are_one_paragraph():
    sheet = Sheet()
    for _ in range(4):
        sheet.line(FULL).skip(12)
    assert len(texts_of(sheet)) == 1


def test_lines_that_stop_short_stay_apart():
    sheet = Sheet().line("Harbour Office").line("12 Quay Street").line("Leith").skip(10).paragraph(prose("A"))
    assert texts_of(sheet) == ["Harbour Office", "12 Quay Street", "Leith", prose("A")]


def test_a_sentence_goes_on_in_the_next_column_past_a_caption():
    sheet = Sheet().line(FULL, size=7).line(FULL, size=7)
    sheet.picture(310, 90, 550, 200)
    sheet.at(215).line("Figure 2: The quay", left=310, size=7).skip(10).line(
        "traders wait.", left=310, size=7
    )
    paragraph, *floats = blocks_of(sheet)
    assert paragraph.text == f"{FULL} {FULL} traders wait."
    assert len(paragraph.locations) == 2
    assert [block.type for block in floats] == ["figure", "caption"]


def open_pages(second=2):
    return Sheet(1).line(FULL).line(FULL), Sheet(second).line("traders wait.")


def test_a_sentence_goes_on_on_the_next_page():
    (block,) = blocks_of(*open_pages())
    assert [location.page for location in block.locations] == [1, 2]


def test_nothing_is_joined_across_missing_pages():
    assert len(blocks_of(*open_pages(5))) == 2


def test_nothing_is_joined_across_page_breaks():
    blocks = blocks_of(*open_pages(), page_breaks=True)
    assert [block.type for block in blocks] == ["paragraph", "page_break", "paragraph"]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("infor-", "mation", "information"),
        ("infor\xad", "mation", "information"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("COVID-", "19", "COVID-19"),
        ("self-", "evident", "self-evident"),
        ("state-of-the-", "art", "state-of-the-art"),
        ("PDF-Do-", "kumente", "PDF-Dokumente"),
        ("https://example.org/a-", "page", "https://example.org/a-page"),
        ("https://example.", "org/page", "https://example.org/page"),
    ],
)
def test_a_line_ends_in_a_hyphen_that_stays_only_if_it_is_real(first, second, joined):
    assert texts_of(Sheet().line(f"{FULL} {first}").line(f"{second} ends.")) == [f"{FULL} {joined} ends."]


def test_a_hyphen_stays_if_the_document_spells_the_word_so():
    sheet = Sheet().line(f"{FULL} sea-").line("going ships.").skip(10).line("Most are sea-going.")
    assert texts_of(sheet)[0].endswith("sea-going ships.")


def test_emphasis_runs_across_lines():
    sheet = Sheet().line(FULL + " ", ("very", BOLD)).line(("old", BOLD), " and ", ("wise", ITALIC), ".")
    assert pieces(blocks_of(sheet)[0]) == [
        (FULL + " ", 0),
        ("very old", styles.BOLD),
        (" and ", 0),
        ("wise", styles.ITALIC),
        (".", 0),
    ]


def test_small_raised_and_lowered_runs_are_scripts():
    sheet = Sheet()
    for text, left, baseline, size in (
        ("H", 50, 100, 10),
        ("2", 55, 102, 7),
        ("O per m", 58.5, 100, 10),
        ("3", 93.5, 96, 7),
    ):
        sheet.put(text, left, baseline, size)
    expected = [("H", 0), ("2", styles.SUBSCRIPT), ("O per m", 0), ("3", styles.SUPERSCRIPT)]
    assert pieces(blocks_of(sheet)[0]) == expected


def test_a_link_covers_just_its_words():
    sheet = Sheet()
    sheet.put("See", 50, 100, flags=SPACE_AFTER)
    sheet.put("the map", 70, 100, link="https://example.org")
    sheet.put("first.", 110, 100)
    assert [inline.text for inline in blocks_of(sheet)[0].inlines if inline.link] == ["the map"]


def test_no_space_is_added_within_chinese():
    sheet = Sheet().line("这是第一行文字" * 6).line("这是第二行 ", ("文字", BOLD), "。")
    assert " " not in texts_of(sheet)[0]


def test_words_in_full_width_latin_letters_stay_apart_at_a_line_break():
    assert joint("ｗａｔｅｒ", "ａｎｄ", False) == " "


def test_hebrew_is_in_logical_order_with_its_numbers_intact():
    sheet = Sheet().line("םויה 12.5% ריחמה", flags=RIGHT_TO_LEFT)
    assert texts_of(sheet) == ["המחיר 12.5% היום"]


@pytest.mark.parametrize("visual", ["(םלוע) םולש", ")םלוע( םולש"])
def test_brackets_in_hebrew_open_before_they_close(visual):
    assert texts_of(Sheet().line(visual, flags=RIGHT_TO_LEFT)) == ["שלום (עולם)"]


def test_a_drop_capital_begins_its_word():
    sheet = Sheet()
    sheet.put("T", 50, 124, 40)
    sheet.line("he " + FULL[4:], left=72).line(FULL, left=72).line(FULL, left=72).line("traders wait.")
    assert [text[:9] for text in texts_of(sheet)] == ["The boats"]


def test_a_listing_keeps_its_indents_and_empty_lines():
    sheet = Sheet().paragraph(prose("A"))
    sheet.line("def f(x):", face=MONO).line("    return x", face=MONO).skip(12).line("f(1)", face=MONO)
    assert texts_of(sheet, type="code") == ["def f(x):\n    return x\n\nf(1)"]


def test_monospace_that_fills_a_line_of_a_sentence_is_inline_code():
    (block,) = blocks_of(Sheet().line(FULL).line("/usr/share/harbour", face=MONO))
    assert pieces(block)[-1] == ("/usr/share/harbour", styles.CODE)


def test_typewritten_prose_is_no_listing():
    (block,) = blocks_of(Sheet().paragraph(prose("A", 80), face=MONO))
    assert (block.type, pieces(block)) == ("paragraph", [(prose("A", 80), 0)])


def test_a_displayed_formula_is_one_block_with_its_number():
    sheet = Sheet().paragraph(prose("A")).at(170)
    sheet.put("y =", 250, 170, face=MATH)
    sheet.put("a + b", 270, 163, face=MATH)
    sheet.put("2", 280, 177)
    sheet.put("(4)", 530, 170)
    assert texts_of(sheet.at(200).paragraph(prose("B")), type="formula") == ["y = a + b 2 (4)"]


def test_contents_entries_lose_their_leaders_and_are_no_headings():
    sheet = Sheet().line("1 Boats . . . . . . . . 3", face=BOLD).line("1.1 Salt.............14")
    assert [(block.type, block.text) for block in blocks_of(sheet)] == [
        ("paragraph", "1 Boats 3"),
        ("paragraph", "1.1 Salt 14"),
    ]


def test_uneven_sizes_and_baselines_from_ocr_do_not_part_a_paragraph():
    sheet = Sheet()
    for row, (size, wobble) in enumerate([(10, 0), (11.2, 0.8), (9.3, -0.7), (10.6, 0.5)]):
        sheet.put(
            FULL[: int(640 / size)].strip(), 50 + wobble, 100 + 13 * row + wobble, size, flags=RECOGNIZED
        )
    assert [block.type for block in blocks_of(sheet)] == ["paragraph"]


def test_a_listing_goes_on_over_a_page_with_its_indent():
    first = Sheet(1).paragraph(prose("A")).line("if salt:", face=MONO)
    second = Sheet(2).line("sell()", left=74, face=MONO).skip(20).paragraph(prose("B"))
    assert texts_of(first, second, type="code") == ["if salt:\n    sell()"]


def test_a_typed_row_of_dots_is_a_rule():
    assert [block.type for block in blocks_of(Sheet().line("." * 40).line("Salt"))] == ["rule", "paragraph"]


def test_a_document_that_breaks_lines_only_at_real_hyphens_keeps_them_all():
    sheet = Sheet().line("Some are sea-going, and some are flat-bottomed.").skip(10)
    sheet.line(f"{FULL} sea-").line(f"going {FULL} flat-").line(f"bottomed {FULL} salt-").line("laden ships.")
    assert texts_of(sheet)[1].endswith("salt-laden ships.")


def test_a_name_that_the_document_writes_as_one_word_loses_its_hyphen():
    sheet = Sheet().line(f"{FULL} Sea-").line("Line ships.").skip(10).line("SeaLine owns them.")
    assert texts_of(sheet)[0].endswith("SeaLine ships.")


def test_a_sentence_goes_on_past_a_page_of_figures():
    first, last = open_pages(3)
    plates = Sheet(2).at(420).line("Figure 1: The quay")
    plates.picture(50, 100, 400, 400)
    assert texts_of(first, plates, last) == [f"{FULL} {FULL} traders wait.", "Figure 1: The quay"]


def test_small_text_that_stands_off_on_a_baseline_of_its_own_is_no_script():
    sheet = Sheet()
    sheet.put("Filing Status", 50, 100, 12)
    sheet.put("Single", 137, 97, 8)
    assert pieces(blocks_of(sheet)[0]) == [("Filing Status Single", 0)]


def test_a_rule_through_words_strikes_them_out():
    sheet = Sheet().line("Pay ten or more twelve pounds").shape(LINE, 70, 97, 125, 97.5)
    assert pieces(blocks_of(sheet)[0]) == [("Pay ", 0), ("ten or more", styles.STRIKE), (" twelve pounds", 0)]


@pytest.mark.parametrize("rule", [(20, 97, 400, 97.5), (70, 101, 125, 101.5)])
def test_a_grid_line_or_an_underline_strikes_nothing(rule):
    sheet = Sheet().line("Pay ten or more twelve pounds").shape(LINE, *rule)
    assert pieces(blocks_of(sheet)[0]) == [("Pay ten or more twelve pounds", 0)]


def test_each_term_of_a_tight_list_of_definitions_begins_a_paragraph():
    sheet = Sheet().paragraph(prose("A"))
    for term, meaning in [("ebb", " the tide going out"), ("flood", " the tide coming in")]:
        sheet.line((term, BOLD), meaning)
    assert texts_of(sheet)[1:] == ["ebb the tide going out", "flood the tide coming in"]


def test_a_centred_line_under_justified_text_is_no_part_of_it():
    row = "the river carries salt and timber toward the old harbour where traders count their goods (a)"
    sheet = Sheet().line(row).line(row).line("Page 5", left=265)
    assert texts_of(sheet)[-1] == "Page 5"


def test_a_caption_that_wraps_under_a_narrow_figure_is_one_block():
    sheet = Sheet().paragraph(prose("A")).skip(20).line("Figure 1: The Old Salt Harbour").line("Office")
    assert texts_of(sheet, type="caption") == ["Figure 1: The Old Salt Harbour Office"]


def test_words_that_are_printed_over_a_line_do_not_join_its_last_word():
    sheet = Sheet()
    sheet.put("boats carry salt and timber", 50, 100)
    sheet.put("harbour.example", 160, 102, color=0x000080)
    assert texts_of(sheet) == ["boats carry salt and timber harbour.example"]


def test_a_break_before_a_short_whole_word_is_no_sign_that_the_document_hyphenates():
    sheet = Sheet().line("Some are sea-going, and some are flat-bottomed.").skip(10)
    sheet.line(f"{FULL} sea-").line(f"going {FULL} flat-").line(f"bottomed {FULL} ready-")
    sheet.line(f"to-sail {FULL} salt-").line("laden ships.")
    assert texts_of(sheet)[1].endswith("salt-laden ships.")


def test_a_number_after_a_stretched_space_makes_no_contents_entry():
    sheet = Sheet().line(f"{FULL} traders")
    sheet.put(FULL, 50, sheet.y, flags=SPACE_AFTER)
    sheet.put("465", 50 + 5 * len(FULL) + 18, sheet.y)
    sheet.skip(12).line("sacks of salt are counted.")
    assert texts_of(sheet) == [f"{FULL} traders {FULL} 465 sacks of salt are counted."]
