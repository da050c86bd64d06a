import pikepdf
from pikepdf import Dictionary, Name
from support.tagging import Builder, Tagged, prose, show, text_width


def test_a_link_holds_its_text_and_its_annotation_and_keeps_its_target():
    builder = Builder()
    tagged = Tagged(builder.page(prose(700), [builder.link([72, 697, 72 + text_width("The survey"), 709])]))
    page = tagged.pdf.pages[0]
    assert tagged.elements("Link")[0].K[-1].Obj.objgen == page.Annots[0].objgen
    assert (page.Annots[0].Contents, page.Annots[0].A.URI, page.Tabs) == (
        "The survey",
        "https://example.com/",
        "/S",
    )


def test_links_within_one_word_each_get_their_own_characters():
    builder = Builder()
    edges = [72 + text_width(opening) for opening in ("See [", "See [1", "See [1,", "See [1,2")]
    links = [builder.link([left, 697, right, 709]) for left, right in (edges[:2], edges[2:])]
    tagged = Tagged(builder.page(show("See [1,2] for more.", 72, 700), links))
    assert tagged.texts("Link") == ["1", "2"]
    assert tagged.texts("P") == ["See [ 1 , 2 ] for more."]


def test_a_link_over_no_text_is_described_by_its_address():
    builder = Builder()
    tagged = Tagged(builder.page(prose(700), [builder.link([72, 300, 100, 320])]))
    assert tagged.pdf.pages[0].Annots[0].Contents == "https://example.com/"


def test_a_link_with_no_text_and_no_address_waits_for_a_person():
    builder = Builder()
    builder.page(prose(700), [builder.annotation("Link", [72, 300, 100, 320], Dest="top")])
    assert Tagged(builder).codes == ["missing_description"]
    assert (
        Tagged(builder, descriptions={"link-1-1": "To the top"}).pdf.pages[0].Annots[0].Contents
        == "To the top"
    )


def test_a_link_that_pages_share_becomes_one_for_each():
    builder = Builder()
    link = builder.link([72, 300, 100, 320])
    tagged = Tagged(builder.page(prose(700), [link]).page(prose(500), [link]))
    assert len({page.Annots[0].StructParent for page in tagged.pdf.pages}) == 2


def test_fields_are_named_by_their_labels_and_keep_their_values():
    builder = Builder()
    fields = [
        builder.field("f1", [130, 696, 250, 710], V="Ada"),
        builder.field("f2", [72, 630, 250, 646]),
        builder.field("c1", [72, 598, 82, 608], "Btn"),
        builder.field("f3", [130, 546, 250, 560], TU="The author's own words"),
    ]
    labels = (
        show("Name:", 72, 700) + show("Street", 72, 650) + show("I agree", 88, 600) + show("Town", 72, 550)
    )
    tagged = Tagged(builder.page(labels, fields))
    kept = tagged.pdf.Root.AcroForm.Fields
    assert [field.TU for field in kept] == ["Name", "Street", "I agree", "The author's own words"]
    assert kept[0].V == "Ada"
    assert tagged.report.elements["Form"] == 4


def test_each_blank_in_a_line_is_named_by_the_words_before_it():
    builder = Builder()
    line = "Name ____________ Date of birth ____________"
    lefts = [72 + text_width(line[:end]) for end in (5, line.rindex(" ") + 1)]
    fields = [builder.field(f"f{left:.0f}", [left, 697, left + 60, 710]) for left in lefts]
    tagged = Tagged(builder.page(show(line, 72, 700), fields))
    assert [field.TU for field in tagged.pdf.Root.AcroForm.Fields] == ["Name", "Date of birth"]


def test_the_choices_of_a_radio_group_are_described_one_by_one():
    builder = Builder()
    group = builder.pdf.make_indirect(Dictionary(FT=Name.Btn, T="answer", Ff=1 << 15))
    group.Kids = [builder.annotation("Widget", [72, y - 2, 82, y + 8], Parent=group) for y in (700, 660)]
    builder.pdf.Root.AcroForm = Dictionary(Fields=[group])
    tagged = Tagged(builder.page(show("Yes", 88, 700) + show("No", 88, 660), list(group.Kids)))
    assert [form.Alt for form in tagged.elements("Form")] == ["Yes", "No"]


def test_a_field_with_no_label_is_reported_and_not_named_after_its_key():
    builder = Builder()
    tagged = Tagged(builder.page(prose(700), [builder.field("f1_01[0]", [300, 300, 400, 320])]))
    assert "/TU" not in tagged.pdf.Root.AcroForm.Fields[0]
    assert tagged.codes == ["missing_description"]


def test_a_highlight_is_described_by_its_text_without_gaining_a_comment():
    builder = Builder()
    highlight = builder.annotation("Highlight", [72, 697, 72 + text_width("The survey"), 709])
    tagged = Tagged(builder.page(prose(700), [highlight]))
    assert tagged.elements("Annot")[0].Alt == "The survey"
    assert "/Contents" not in tagged.pdf.pages[0].Annots[0]


def test_bookmarks_survive():
    builder = Builder().page(prose(700)).page(prose(500))
    with builder.pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("Second", 1))
    pdf = Tagged(builder).pdf
    assert pdf.Root.Outlines.First.Dest[0].objgen == pdf.pages[1].objgen


def test_words_beyond_another_field_do_not_name_a_field():
    builder = Builder()
    fields = [builder.field("a", [130, 696, 200, 710]), builder.field("b", [210, 696, 280, 710])]
    tagged = Tagged(builder.page(show("Name", 72, 700), fields))
    assert [each.description for each in tagged.report.descriptions] == ["Name", ""]
    assert tagged.codes == ["guessed_labels", "missing_description"]


def test_a_guessed_field_name_withholds_the_identifier_until_it_is_confirmed():
    builder = Builder()
    builder.page(show("Name", 72, 700), [builder.field("a", [130, 696, 200, 710])])
    guessed = Tagged(builder)
    assert (guessed.codes, guessed.has_identifier()) == (["guessed_labels"], False)
    confirmed = {each.id: each.description for each in guessed.report.descriptions}
    assert Tagged(builder, descriptions=confirmed).has_identifier()
