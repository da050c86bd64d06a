import pytest
from support.pages import BOLD, ITALIC, MONO, ROMAN, Sheet, blocks_of, lay_out, prose, texts_of

from unpress.model.page import LINE, RECOGNIZED, Bookmark, Tag, Typeface


def outline(*sheets, **options):
    return [(block.level, block.text) for block in blocks_of(*sheets, **options) if block.type == "heading"]


def sections(*headings, sheet=None):
    sheet = sheet or Sheet(height=1400)
    for text, size, face in headings:
        sheet.heading(text, size, face).paragraph(prose(text[-1].upper()))
    return sheet


def test_levels_follow_the_size_and_weight_of_the_type():
    sheet = sections(
        ("Boats", 16, BOLD),
        ("Sails", 12, BOLD),
        ("Ropes", 10, BOLD),
        ("Trade", 16, BOLD),
        ("Salt", 12, BOLD),
        ("Prices", 10, BOLD),
    )
    assert [level for level, _ in outline(sheet)] == [1, 2, 3, 1, 2, 3]


def test_numbered_headings_need_no_type_of_their_own():
    sheet = sections(("6 Testing", 10, ROMAN), ("6.1 Scope", 10, ROMAN), ("6.8 Out of Tolerance", 10, ROMAN))
    assert outline(sheet) == [(1, "6 Testing"), (2, "6.1 Scope"), (2, "6.8 Out of Tolerance")]


def test_a_usual_name_is_a_heading_in_the_body_font():
    assert outline(sections(("References", 10, ROMAN))) == [(1, "References")]


@pytest.mark.parametrize(
    ("text", "face"),
    [
        ("Figure 3: Boats in the harbour", BOLD),
        ("Table 2 Prices of salt", BOLD),
        ("• Salt and timber", BOLD),
        ("Do not leave the boats untied when the evening tide comes in.", BOLD),
        ("1. Buy salt", ROMAN),
        ("Yours sincerely,", ITALIC),
    ],
)
def test_captions_items_and_sentences_are_no_headings(text, face):
    assert outline(sections((text, 10, face), sheet=Sheet().paragraph(prose("A")))) == []


def test_the_title_is_the_top_level_and_its_authors_are_no_headings():
    sheet = Sheet().heading("Salt Routes", 20).heading("Ada Okafor", 12)
    blocks, title = lay_out(sections(("Abstract", 12, BOLD), ("1 Boats", 12, BOLD), sheet=sheet))
    assert title == "Salt Routes"
    assert [(block.level, block.text) for block in blocks if block.level] == [
        (1, "Salt Routes"),
        (2, "Abstract"),
        (2, "1 Boats"),
    ]


def test_a_heading_over_two_lines_is_one_heading():
    sheet = (
        Sheet().line("The Routes of Salt", size=18).line("and Timber", size=18).skip(8).paragraph(prose("A"))
    )
    assert outline(sheet) == [(1, "The Routes of Salt and Timber")]


def test_a_chapter_label_joins_its_title():
    sheet = Sheet().heading("Chapter 3", 16).heading("Boats", 22).paragraph(prose("A"))
    assert outline(sheet) == [(1, "Chapter 3 Boats")]


def test_bookmarks_find_plain_headings_and_give_their_levels():
    sheet = sections(("Boats", 10, ROMAN), ("2 Sails", 10, ROMAN))
    bookmarks = [Bookmark("Boats", 1, 1), Bookmark("Sails", 2, 1), Bookmark("Missing", 1, 1)]
    assert outline(sheet, bookmarks=bookmarks) == [(1, "Boats"), (2, "2 Sails")]


def test_tags_find_plain_headings_and_give_their_levels():
    sheet = Sheet()
    for order, (role, text) in enumerate([("H1", "Boats"), ("H2", "Sails"), ("H1", "Trade")]):
        sheet.line(text, tag=Tag(role, None, 2 * order)).paragraph(
            prose(text), tag=Tag("P", None, 2 * order + 1)
        )
    assert outline(sheet) == [(1, "Boats"), (2, "Sails"), (1, "Trade")]


def tagged_sections(*headings):
    sheet = Sheet()
    for order, (role, text, size) in enumerate(headings):
        sheet.heading(text, size, BOLD, tag=Tag(role, None, 2 * order))
        sheet.paragraph(prose(text), tag=Tag("P", None, 2 * order + 1))
    return sheet


def test_tags_that_name_headings_are_believed_about_paragraphs():
    sheet = tagged_sections(("H1", "Boats", 14), ("P", "Mind the Gap", 14), ("H1", "Trade", 14))
    assert outline(sheet) == [(1, "Boats"), (1, "Trade")]


def test_a_title_may_be_tagged_as_a_paragraph():
    sheet = tagged_sections(("P", "The Sea", 24), ("H1", "Boats", 14), ("H1", "Trade", 14))
    assert outline(sheet) == [(1, "The Sea"), (2, "Boats"), (2, "Trade")]


def test_tags_that_name_no_heading_leave_them_to_the_type():
    assert outline(tagged_sections(("P", "Boats", 14), ("P", "Trade", 14))) == [(1, "Boats"), (1, "Trade")]


@pytest.mark.parametrize(("size", "expected"), [(12, []), (20, [(1, "Harbour College")])])
def test_a_paragraph_by_its_tag_at_the_top_of_a_page_is_a_heading_only_in_a_titles_size(size, expected):
    sheet = Sheet()
    sheet.put("Harbour College", 72, 40, size=size, face=BOLD, tag=Tag("P", None, 0))
    assert outline(sheet.paragraph(prose("A"), tag=Tag("P", None, 1))) == expected


def test_a_line_just_above_the_title_is_no_heading():
    sheet = Sheet().heading("Notes on", 20, BOLD).heading("The Northern Sea", 26, BOLD).paragraph(prose("A"))
    assert outline(sheet) == [(1, "The Northern Sea")]


def test_a_heading_is_not_also_bold():
    assert blocks_of(sections(("Boats", 14, BOLD)))[0].inlines[0].style == 0


def test_a_slightly_taller_line_from_ocr_is_no_heading():
    sheet = Sheet().paragraph(prose("A"), flags=RECOGNIZED)
    sheet.heading("Signed at Leith", 11.5, ROMAN, flags=RECOGNIZED).paragraph(prose("B"), flags=RECOGNIZED)
    sheet.heading("Cargo", 16, ROMAN, flags=RECOGNIZED).paragraph(prose("C"), flags=RECOGNIZED)
    assert [text for _, text in outline(sheet)] == ["Cargo"]


def test_a_list_of_contents_without_page_numbers_has_no_headings():
    sheet = Sheet().line("4.1 Boats and their sails").line("4.1.1 Ropes").line("4.2 Trade in salt and timber")
    assert outline(sheet.skip(12).paragraph(prose("A"))) == []


def test_the_titles_of_slides_share_a_level_whatever_their_size():
    slides = [Sheet(number, 800, 600).at(60) for number in (2, 3, 4)]
    for slide, name, size in zip(slides, ["Boats", "Sails and ropes", "Trade"], [30, 20, 26]):
        slide.heading(name, size).paragraph(prose(name))
    assert [level for level, _ in outline(*slides)] == [1, 1, 1]


def test_an_underlined_line_in_the_body_font_is_a_heading():
    sheet = Sheet().paragraph(prose("A")).heading("Salt routes", 10, ROMAN)
    sheet.shape(LINE, 50, sheet.y - 13, 105, sheet.y - 12.5).paragraph(prose("B"))
    assert outline(sheet) == [(1, "Salt routes")]


def test_centred_authors_are_no_headings_even_without_an_abstract():
    sheet = Sheet().heading("Salt Routes", 20, ROMAN, left=245).heading("A. Clerk", 12, ROMAN, left=276)
    sheet.heading("May 2020", 12, ROMAN, left=276).heading("1 Boats").paragraph(prose("A", 80))
    kinds = [block.type for block in blocks_of(sheet)]
    assert kinds == ["heading", "paragraph", "paragraph", "heading", "paragraph"]


def test_an_item_is_no_heading_for_a_subsection_that_has_its_number():
    sheet = Sheet().paragraph(prose("A")).skip(8).line("2. Sails").skip(3).line("hoist(1)", face=MONO)
    assert [text for _, text in outline(sheet.heading("2.1 Terms").paragraph(prose("B")))] == ["2.1 Terms"]


@pytest.mark.parametrize(
    "style", [{"face": ITALIC}, {"color": 0x1F4E9E}, {"face": Typeface("AdvTT3713a231")}]
)
def test_lines_that_are_set_alike_and_each_open_a_section_are_headings(style):
    sheet = Sheet().paragraph(prose("Z"))
    for title in ("Clay and glaze", "Use of fuel"):
        sheet.line(title, **style).paragraph(prose(title[0]))
    assert texts_of(sheet, type="heading") == ["Clay and glaze", "Use of fuel"]


def test_capitals_of_two_sizes_have_the_size_of_the_larger():
    sheet = Sheet().paragraph(prose("Z"))
    for number in ("I.", "II."):
        initial = sheet.put(f"{number} M", 50, sheet.y)
        sheet.put("ATERIALS", initial.right, sheet.y, 7.5)
        sheet.skip(14).paragraph(prose("A"))
    assert texts_of(sheet, type="heading") == ["I. MATERIALS", "II. MATERIALS"]


def test_of_two_headings_in_one_size_the_coloured_is_the_higher():
    sheet = Sheet()
    for title, color in (("Boats", 0x76B900), ("Sails", 0), ("Ropes", 0), ("Trade", 0x76B900), ("Salt", 0)):
        sheet.heading(title, 10, color=color).paragraph(prose(title))
    assert [block.level for block in blocks_of(sheet) if block.type == "heading"] == [1, 2, 2, 1, 2]


def test_a_full_line_in_a_font_of_its_own_is_parted_from_the_text_below():
    titles = [" ".join([name] * 16) for name in ("Clay", "Fuel")]
    sheet = Sheet().paragraph(prose("Z"))
    for title in titles:
        sheet.line(title, face=Typeface("AdvTT3713a231")).paragraph(prose(title[0]), width=400)
    assert texts_of(sheet)[1::2] == titles


def test_a_step_of_a_list_in_another_font_is_no_heading():
    sheet = Sheet()
    for name, task in (("A", "sails"), ("B", "ropes")):
        sheet.paragraph(prose(name)).line("1. Open the locker.").skip(14)
        sheet.line(f"2. Check the {task} below.", face=Typeface("Sans")).skip(2)
    assert texts_of(sheet.paragraph(prose("C")), type="heading") == []


def test_a_centred_section_label_is_no_part_of_the_heading_at_the_margin_below_it():
    sheet = Sheet().paragraph(prose("A")).heading("Section 1", left=265).heading("Company name")
    assert texts_of(sheet.paragraph(prose("B")))[1:3] == ["Section 1", "Company name"]


def test_a_section_label_is_no_part_of_a_heading_with_a_label_of_its_own():
    sheet = Sheet().paragraph(prose("A")).heading("Section 4").heading("Part B Imports")
    assert texts_of(sheet.paragraph(prose("B")))[1:3] == ["Section 4", "Part B Imports"]


def test_a_numbered_heading_stays_one_though_it_counts_on_from_the_list_above_it():
    sheet = Sheet().heading("1. Sails", size=11, face=Typeface("Sans")).paragraph(prose("A"))
    sheet.paragraph("1. " + prose("B"), hang=3)
    sheet.heading("2. Ropes", size=11, face=Typeface("Sans")).paragraph(prose("C"))
    assert texts_of(sheet, type="heading") == ["1. Sails", "2. Ropes"]


def test_a_numbered_heading_goes_on_in_a_line_that_hangs_under_its_words():
    sheet = Sheet().paragraph(prose("A", 80)).heading("3.3 Duties on board:", 10, BOLD).skip(-2)
    sheet.line("Who keeps the watch?", left=70, face=BOLD).skip(2).paragraph(prose("B", 80))
    assert texts_of(sheet, type="heading") == ["3.3 Duties on board: Who keeps the watch?"]


def test_numbered_lines_in_a_style_of_their_own_are_headings_though_they_end_in_a_stop():
    titles = ["2.1. Trim the sails of all the boats.", "2.2. Count the salt in all the holds."]
    sheet = Sheet().paragraph(prose("A", 80))
    for title in titles:
        sheet.line(title, face=ITALIC).skip(2).paragraph(prose(title[5], 80))
    assert texts_of(sheet, type="heading") == titles


def test_a_section_does_not_stand_under_a_numbered_step_in_smaller_type():
    steps = [("1. Hoist", 10, BOLD), ("2. Trim", 10, BOLD)]
    sheet = sections(("1 Boats", 14, BOLD), *steps, ("1.1 Sails", 12, BOLD), ("2 Trade", 14, BOLD))
    assert (2, "1.1 Sails") in outline(sheet)
