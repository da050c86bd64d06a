"""What the tags of Word's and Excel's exports do and do not say."""

import pytest
from support.pages import BOLD, Sheet, blocks_of, prose, texts_of

from unpress.model.page import Tag


def test_a_large_bold_title_in_the_top_margin_is_one_even_if_tagged_as_a_paragraph():
    sheet = Sheet()
    sheet.put("Closures by county", 230, 45, 13.6, BOLD, tag=Tag("P", None, 0))
    sheet.put("Summary by date", 230, 62, 10, BOLD, tag=Tag("P", None, 1))
    sheet.at(90)
    sheet.paragraph(prose("first", 120), tag=Tag("P", None, 2))
    assert texts_of(sheet, type="heading")[:1] == ["Closures by county"]


@pytest.mark.parametrize(
    ("alt", "expected"),
    [
        ("http://intranet/logo%20big.GIF", ""),
        ("C:\\My files\\a.png", ""),
        ("The icon of a .png", "The icon of a .png"),
    ],
)
def test_a_picture_s_path_is_no_description(alt, expected):
    sheet = Sheet()
    sheet.paragraph(prose("first"))
    sheet.picture(50, 300, 350, 500)
    tag = sheet.page.pictures[0].tag = Tag("Figure")
    tag.alt = alt
    assert [block.text for block in blocks_of(sheet) if block.type == "figure"] == [expected]
