import pytest
from support.web import PNG, chapter, codes, epub

import unpress


def test_chapters_come_in_the_order_of_the_spine_with_their_hrefs_decoded():
    files = {"a.xhtml": chapter("<p>Last</p>"), "text/é b.xhtml": chapter("<h1>First</h1>")}
    document = unpress.convert(epub(files, ["text/%C3%A9%20b.xhtml", "text/../a.xhtml#top"]))
    assert document.markdown.strip() == "# First\n\nLast"
    assert [block.locations[0].part for block in document.blocks] == ["book/text/é b.xhtml", "book/a.xhtml"]


def test_a_missing_chapter_costs_only_itself():
    document = unpress.convert(epub({"a.xhtml": chapter("Text")}, ["gone.xhtml", "a.xhtml"]))
    assert document.markdown.strip() == "Text"
    assert [(w.code, w.part, w.lost) for w in document.warnings] == [
        ("unreadable_part", "book/gone.xhtml", True)
    ]


def test_a_book_with_no_chapter_left_is_damaged():
    with pytest.raises(unpress.DamagedFileError):
        unpress.convert(epub({}, ["gone.xhtml"]))


def test_metadata_is_read_and_the_title_opens_a_book_that_has_no_title_page():
    metadata = (
        "<dc:title>Tides</dc:title><dc:creator>A</dc:creator><dc:creator>B</dc:creator>"
        "<dc:language>en</dc:language><dc:date>2020-01-02</dc:date>"
    )
    document = unpress.convert(epub({"a.xhtml": chapter("Text")}, metadata=metadata))
    assert document.metadata == {
        "title": "Tides",
        "author": "A, B",
        "language": "en",
        "published": "2020-01-02",
    }
    assert document.markdown.strip() == "# Tides\n\nText"


def test_footnotes_are_found_across_chapters_and_their_labels_stay_apart():
    files = {
        "a.xhtml": chapter('<p>Ebb<a href="notes.xhtml#n">1</a></p>'),
        "b.xhtml": chapter(
            '<p>Flow<a epub:type="noteref" href="#n">1</a></p>'
            '<aside epub:type="footnote" id="n" hidden="">Coming in</aside>'
        ),
        "notes.xhtml": chapter(
            '<ol><li epub:type="endnote" id="n"><a href="a.xhtml">1</a>. Going out</li></ol>'
        ),
    }
    assert (
        unpress.convert(epub(files)).markdown.strip()
        == "Ebb[^2]\n\nFlow[^1]\n\n[^1]: Coming in\n\n[^2]: Going out"
    )


def test_a_chapter_is_read_by_the_rules_of_xml():
    body = '<script src="a.js"/><p><b/>a <![CDATA[b < c]]> <a href="b.xhtml">d</a></p><footer>e</footer>'
    assert unpress.convert(epub({"a.xhtml": chapter(body)})).markdown.strip() == "a b < c d\n\ne"


def test_a_books_own_style_sheet_can_hide_text():
    text = chapter('a<p class="x">secret</p>', '<link rel="stylesheet" href="s.css"/>')
    document = unpress.convert(epub({"a.xhtml": text, "s.css": ".x { display: none }"}))
    assert (document.markdown.strip(), codes(document)) == ("a", ["hidden_text"])


def test_images_are_extracted_from_the_book():
    book = epub({"text/a.xhtml": chapter('<img alt="Dot" src="../a%20b.png"/>'), "a b.png": PNG})
    assert unpress.convert(book).markdown.strip() == "![Dot]()"
    assert [image.data for image in unpress.convert(book, image_dir="figs").images] == [PNG]


def test_a_book_under_drm_is_refused_by_name():
    encryption = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'
    with pytest.raises(unpress.UnpressError, match="DRM"):
        unpress.convert(epub({"a.xhtml": b"\x8f\x01\xff", "META-INF/encryption.xml": encryption}))
