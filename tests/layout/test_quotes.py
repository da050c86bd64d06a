import pytest
from support.pages import BOLD, ITALIC, Sheet, blocks_of, prose

from unpress.model.page import FILL, LINE, SPACE_AFTER, Tag


def kinds(sheet):
    return [block.type for block in blocks_of(sheet)]


def opening(ending="."):
    return Sheet().paragraph(prose("A", 80)[:-1] + ending)


def test_paragraphs_set_in_on_both_sides_are_one_quotation():
    sheet = opening().paragraph(prose("B"), left=90, width=420).paragraph("So it is.", left=90)
    _, quote, _ = blocks_of(sheet.paragraph(prose("C")))
    assert (quote.type, [block.text for block in quote.children]) == ("quote", [prose("B"), "So it is."])
    assert quote.locations[0].bbox[0] == 90


def test_text_set_in_on_the_left_alone_is_no_quotation():
    assert kinds(opening().paragraph(prose("B", 80), left=90, width=460)) == ["paragraph"] * 2


@pytest.mark.parametrize(("ending", "kind"), [(":", "quote"), (".", "paragraph")])
def test_italics_set_in_after_a_colon_are_a_quotation(ending, kind):
    assert kinds(opening(ending).paragraph(prose("B", 80), left=90, width=460, face=ITALIC))[1] == kind


def test_an_abstract_under_its_heading_is_no_quotation():
    sheet = opening().heading("Abstract", 10, BOLD).paragraph(prose("B"), left=90, width=420)
    assert kinds(sheet) == ["paragraph", "heading", "paragraph"]


@pytest.mark.parametrize(("boxed", "kind"), [(False, "quote"), (True, "paragraph")])
def test_a_bar_marks_a_quotation_unless_it_is_the_side_of_a_box(boxed, kind):
    sheet = opening()
    top = sheet.y - 10
    sheet.shape(FILL, 50, top, 53, top + 14).line("So it is.", left=65)
    if boxed:
        sheet.shape(LINE, 50, top, 550, top)
    assert kinds(sheet)[1] == kind


def test_tags_name_a_quotation_however_it_is_set():
    sheet = Sheet().paragraph(prose("A"), tag=Tag("P"))
    assert kinds(sheet.line("So it is.", tag=Tag("P", Tag("BlockQuote"), 1))) == ["paragraph", "quote"]


@pytest.mark.parametrize(("flags", "kind"), [(SPACE_AFTER, "quote"), (0, "paragraph")])
def test_a_quotation_may_have_stretched_spaces_but_no_tabs(flags, kind):
    sheet = opening().paragraph(prose("B", 24)[:-1], left=90, width=420, after=0)
    sheet.page.runs.pop()
    sheet.put("stone walks under quiet bridges while many", 90, sheet.y - 12, flags=flags)
    sheet.put("small boats carry salt and timber toward", 316, sheet.y - 12)
    assert kinds(sheet.line("the old harbour.", left=90).skip(8).paragraph(prose("C")))[1] == kind


def test_a_sentence_may_run_into_a_quotation():
    assert kinds(opening("").skip(6).paragraph(prose("B"), left=90, width=420))[1] == "quote"
