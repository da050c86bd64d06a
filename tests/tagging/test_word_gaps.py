from support.tagging import PROSE, Builder, Tagged, prose, text_width


def without_spaces(text, y, x=72):
    return f"BT /F 10 Tf {x} {y} Td [({')-300('.join(text.split())})] TJ ET\n"


def spoken(tagged):
    return [str(span.ActualText) for span in tagged.elements("Span")]


def test_lines_with_gaps_for_spaces_get_their_words_as_replacement_text():
    tagged = Tagged(Builder().page(without_spaces(PROSE, 700) + without_spaces("and its towns.", 688)))
    assert spoken(tagged) == [PROSE + " ", "and its towns."]


def test_lines_with_spaces_get_none():
    assert spoken(Tagged(Builder().page(prose(700)))) == []


def test_a_broken_word_gets_a_soft_hyphen():
    lines = without_spaces(PROSE + " and moun-", 700) + without_spaces("tains, and all the mountains.", 688)
    assert spoken(Tagged(Builder().page(lines)))[0] == PROSE + " and moun\xad"


def test_the_words_are_divided_about_a_link():
    builder = Builder()
    link = builder.link([72 + text_width("See "), 697, 72 + text_width("See the map"), 709])
    tagged = Tagged(builder.page(without_spaces("See the map for more.", 700), [link]))
    assert tagged.outline() == "P(Span Link(Span) Span)"
    assert spoken(tagged) == ["See ", "the map", " for more."]


def test_a_label_is_not_said_twice():
    items = "".join(
        without_spaces(f"{number}. Count the herds", 654 - 14 * number, 90) for number in (1, 2, 3)
    )
    assert spoken(Tagged(Builder().page(prose(700) + items))) == ["Count the herds"] * 3


def test_a_link_over_two_lines_is_not_replaced_by_the_words_of_one():
    builder = Builder()
    link = builder.link([72, 685, 500, 709])
    tagged = Tagged(builder.page(without_spaces(PROSE, 700) + without_spaces("and its towns.", 688), [link]))
    assert spoken(tagged) == []
    assert tagged.pdf.pages[0].Annots[0].Contents == PROSE + " and its towns."
