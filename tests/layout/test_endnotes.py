from support.pages import Sheet, blocks_of, prose

from unpress.model.inlines import NOTE


def cited(number, *labels):
    sheet = Sheet(number)
    for label in labels:
        sheet.paragraph(prose(f"P{number}{label}"), after=0).line("So it is.").skip(8)
        sheet.put(label, 95, sheet.y - 24, 7)
    return sheet


def listed(sheet, *labels):
    for label in labels:
        sheet.paragraph(f"{label} Book {len(sheet.page.runs)}.")
    return sheet


def links(*sheets):
    blocks = blocks_of(*sheets)
    marks = [inline.text for block in blocks for inline in block.inlines if inline.style & NOTE]
    notes = {block.label: block.children for block in blocks if block.type == "footnote"}
    return [(mark, *(block.text for block in notes[mark])) for mark in marks]


def test_notes_under_their_heading_are_tied_to_their_marks():
    notes = listed(Sheet(2).heading("Notes"), "1.", "2.")
    assert links(cited(1, "1", "2"), notes) == [("1", "Book 1."), ("2", "Book 2.")]


def test_each_chapter_has_its_own_series_of_notes():
    notes = listed(listed(Sheet(3).heading("Notes"), "1.", "2."), "1.")
    assert links(cited(1, "1", "2"), cited(2, "1"), notes) == [
        ("1", "Book 1."),
        ("2", "Book 2."),
        ("p2-1", "Book 3."),
    ]


def test_a_note_keeps_its_later_paragraphs():
    notes = listed(listed(Sheet(2).heading("Notes"), "1.").paragraph("See also."), "2.")
    assert links(cited(1, "1", "2"), notes)[0] == ("1", "Book 1.", "See also.")


def test_roman_notes_need_no_heading():
    assert links(cited(1, "i", "ii"), listed(Sheet(2), "i", "ii")) == [("i", "Book 0."), ("ii", "Book 1.")]


def test_a_numbered_list_under_another_heading_is_no_notes():
    assert links(cited(1, "1", "2"), listed(Sheet(2).heading("Steps"), "1.", "2.")) == []


def test_notes_that_the_marks_do_not_match_stay_a_list():
    assert links(cited(1, "1"), listed(Sheet(2).heading("Notes"), "1.", "2.", "3.")) == []


def test_series_that_start_again_on_one_page_get_labels_of_their_own():
    notes = listed(Sheet(2).heading("Notes"), "1.", "1.", "1.")
    assert links(cited(1, "1", "1", "1"), notes) == [
        ("1", "Book 1."),
        ("p1-1", "Book 2."),
        ("p1-1-2", "Book 3."),
    ]
