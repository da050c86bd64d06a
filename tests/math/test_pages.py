"""Formulas on pages of runs, as word processors and browsers draw them."""

import itertools

import pytest
from support.pages import ITALIC, MATH, Sheet, blocks_of, prose

from unpress.layout.math.finder import CROWDED, UNCLEAR, find_formulas
from unpress.model.limits import Limits
from unpress.model.page import LINE
from unpress.runtime.budget import Budget


def find(sheet, as_latex=True):
    """The page's formulas, and the doubt."""
    doubt = find_formulas(sheet.page, as_latex, lambda markup: None, Budget(Limits()))
    return [run.formula.text() for run in sheet.page.runs if run.formula], doubt


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_a_fraction_is_read_in_whatever_order_it_is_drawn(order):
    sheet = Sheet().paragraph(prose("A")).shape(LINE, 270, 167.3, 295, 167.7)
    parts = [("y =", 250, 170), ("a + b", 270, 163), ("2", 280, 177), ("+ c", 300, 170)]
    for index in order:
        sheet.put(*parts[index], face=MATH)
    assert find(sheet) == ([r"y=\frac{a+b}{2}+c"], "")
    assert sheet.page.shapes == []
    assert [block.type for block in blocks_of(sheet)] == ["paragraph", "formula"]


def test_italic_letters_are_variables_only_on_a_page_with_a_sure_formula():
    statistics = Sheet().line("We took ", ("n", ITALIC), " = 12 plants, of which ", ("k", ITALIC), " grew.")
    assert find(statistics) == ([], "")
    algebra = Sheet().line(
        "If ", ("y", ITALIC), " = 2", ("x", ITALIC), " + 1, then ", ("x", ITALIC), " is small."
    )
    assert find(algebra) == (["y=2x+1", "x"], "")


def test_a_bullet_is_no_operator_and_an_apostrophe_no_prime():
    sheet = Sheet().line(("• x = y", MATH)).line("By ", ("Euler's rule", ITALIC))
    assert find(sheet) == (["x=y"], "")


def test_the_first_sign_of_a_formula_is_no_bullet():
    sheet = Sheet().line(("△ABC", MATH), " is the triangle with these corners.")
    find(sheet)
    assert [(block.type, block.text) for block in blocks_of(sheet)] == [
        ("paragraph", r"\triangle ABC is the triangle with these corners.")
    ]


def test_the_text_around_a_formula_keeps_its_words_and_spaces():
    sheet = Sheet().line("We know that (since 2", ("x", MATH), " = 10), the rest follows.")
    find(sheet)
    assert blocks_of(sheet)[0].text == "We know that (since 2x=10), the rest follows."


def test_a_table_rule_between_two_rows_of_variables_is_no_fraction():
    sheet = Sheet().shape(LINE, 100, 104, 205, 104.4)
    for baseline, letters in ((100, "ab"), (113, "cd")):
        sheet.put(letters[0], 100, baseline, face=MATH)
        sheet.put(letters[1], 200, baseline, face=MATH)
    assert find(sheet) == (list("abcd"), "")
    assert len(sheet.page.shapes) == 1


@pytest.mark.parametrize("sign", ["\ufffd", "¼"])
def test_a_formula_with_an_unknown_sign_keeps_its_characters_and_is_doubted(sign):
    sheet = Sheet().line("So ", (f"x{sign}y+1", MATH), " holds.")
    assert find(sheet) == ([], UNCLEAR)
    assert blocks_of(sheet)[0].text == f"So x{sign}y+1 holds."


def test_a_heap_of_bars_and_letters_is_given_up():
    sheet = Sheet()
    for index in range(1500):
        sheet.put("x", 100 + index % 7, 100 + index / 500, face=MATH)
        sheet.shape(LINE, 100, 104, 110, 104.4)
    assert find(sheet) == ([], CROWDED)
    assert len(sheet.page.runs) == 1500


def test_fractions_nested_without_end_are_doubted():
    sheet = Sheet()
    for level in range(60):
        sheet.shape(LINE, 100 - level, 200.2 + 9 * level, 105 + level, 200.6 + 9 * level)
        sheet.put("x", 100, 208 + 9 * level, face=MATH)
    sheet.page.runs.insert(0, sheet.put("x", 100, 197, face=MATH))
    sheet.page.runs.pop()
    assert find(sheet)[1] == UNCLEAR
