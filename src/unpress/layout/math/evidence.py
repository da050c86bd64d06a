"""Whether a stretch of a line is a formula. Quantities, units, chemical formulas and footnote marks are not."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.math.baselines import Term
from unpress.layout.math.items import (
    BAR,
    BINARY,
    CLOSING,
    DASH_SIGN,
    FUNCTION,
    LETTER,
    NUMERAL,
    OPENING,
    PUNCTUATION,
    RELATION,
    SIGN,
    WORD,
    Item,
    is_italic,
    nesting,
)
from unpress.layout.math.spans import LEAST_SPACE, LineScanner, has_variable_script
from unpress.layout.page.distances import SAME_EDGE
from unpress.layout.text.characters import SHORTEST_WORD
from unpress.model.math.symbols import GREEK_LETTERS
from unpress.model.math.tree import LIMITS

# FormulaSpan.certainty
NO_FORMULA: Final = 0
LONE_LETTER: Final = 1  # a formula if the page's other formulas take their variables from its font
LIKELY: Final = 2  # a formula if the page has a sure one
SURE: Final = 3

QUANTITY_SIGNS: Final = "±∓−+×·⋅∗*†‡∘◦°%.,/<>≤≥∼≈↑↓→•⋆★′″✓"  # ordinary text has them with numbers
UNIT_PREFIXES: Final = frozenset("μµ𝜇")
GREEK_CAPITALS: Final = frozenset("ΓΔ∆ΘΛΞΠΣΦΨΩ")  # TeX takes them from the upright text font
UNITS: Final = frozenset("Ω\u2126")


@final
class FormulaSpan:
    def __init__(self, terms: list[Term], certainty: i64, model: Item) -> None:
        self.terms = terms
        self.certainty = certainty
        self.size = model.size
        self.baseline = model.baseline
        self.is_unfinished = False  # it ends its line with an operator
        self.in_bold = False


def trimmed(terms: list[Term], start: i64, end: i64, is_continued: bool) -> tuple[i64, i64]:
    """The span without the sentence's punctuation, and without brackets at its ends that open or close in the text."""
    balance: i64 = 0
    for index in range(start, end):
        balance += _nesting(terms[index])
    goes_on = end == len(terms) and ends_in_operator(terms)
    while start < end:
        first, last = terms[start].base, terms[end - 1].base
        if (last.kind == PUNCTUATION and not goes_on) or last.kind == DASH_SIGN:
            end -= 1
        elif first.kind == PUNCTUATION or first.kind == DASH_SIGN:
            start += 1
        elif (
            balance > 0 and first.kind == OPENING and first.text in "([" and not first.floats and not goes_on
        ):
            start += 1
            balance -= 1
        elif (
            balance < 0
            and last.kind == CLOSING
            and last.text in ")]"
            and not last.floats
            and not is_continued
        ):
            end -= 1
            balance += 1
        else:
            break
    return start, end


def _nesting(term: Term) -> i64:
    return 0 if term.is_prescript else nesting(term.base)


def ends_in_operator(terms: list[Term]) -> bool:
    """A colon is one if it has a space before it."""
    last = terms[-1].base
    is_spaced_colon = (
        last.text == ":" and len(terms) > 1 and last.left - terms[-2].right > LEAST_SPACE * last.size
    )
    return last.kind == RELATION or last.kind == BINARY or (is_spaced_colon and terms[-2].base.kind != WORD)


def certainty_of(scanner: LineScanner, start: i64, end: i64) -> i64:
    terms = scanner.terms
    variables: i64 = 0  # letters of text fonts
    relations: i64 = 0  # with something on both sides
    operators: i64 = 0
    math_signs: i64 = 0  # from a math font
    rare_signs: i64 = 0  # those that quantities do not use
    has_scripts = False
    for index in range(start, end):
        term = terms[index]
        item = term.base
        has_scripts = has_scripts or len(term.scripts) > 0
        if term.is_prescript or _is_unit(terms, index, start, end):
            continue
        if item.kind < LETTER or (item.kind == RELATION and item.node.kind == LIMITS):
            return SURE
        if term.scripts and has_variable_script(term):
            if any(script.kind < LETTER for script in term.scripts):
                return SURE
            variables += 1
        elif item.kind == LETTER:
            variables += i64(scanner.is_variable(index))
        elif item.kind != NUMERAL and item.kind != WORD:
            relations += i64(item.kind == RELATION and start < index < end - 1)
            operators += i64(
                item.kind in (BINARY, RELATION, FUNCTION, BAR) or (item.kind == OPENING and index > start)
            )
            math_signs += i64(item.run.face.math)
            rare_signs += i64(
                item.run.face.math and item.text not in QUANTITY_SIGNS and item.text not in "()[]{}|="
            )
    if variables == 0:
        return _certainty_of_numbers(terms[start:end], operators, rare_signs)
    if operators and (
        rare_signs or (relations and (math_signs or (variables > 1 and (has_scripts or operators > 1))))
    ):
        return SURE
    if operators or math_signs or (has_scripts and _is_italic_or_single(scanner, start, end)):
        return LIKELY
    if not _may_stand_alone(scanner, start, end):
        return NO_FORMULA
    return LIKELY if terms[start].base.text in GREEK_LETTERS else LONE_LETTER


def _is_italic_or_single(scanner: LineScanner, start: i64, end: i64) -> bool:
    """A short italic word with a raised number has a footnote."""
    return len(scanner.terms[end - 1].base.word) <= 1 or not scanner.is_among_italics(start)


def _certainty_of_numbers(terms: list[Term], operators: i64, rare_signs: i64) -> i64:
    """Without a variable, it takes a rare sign, a calculation, or a tuple with a math font's commas."""
    items = [term.base for term in terms]
    if len(items) <= 2 or not any(
        item.kind in (NUMERAL, SIGN, FUNCTION) or item.word != "" for item in items
    ):
        return NO_FORMULA
    if rare_signs or (
        operators > 1 and any(item.text == "=" for item in items[1:-1]) and not _is_quantity(items)
    ):
        return LIKELY
    is_tuple = items[0].kind == OPENING and items[-1].kind == CLOSING
    has_math_commas = any(item.text in (",", ";", "{") and item.run.face.math for item in items)
    return LIKELY if is_tuple and has_math_commas else NO_FORMULA


def _is_quantity(items: list[Item]) -> bool:
    """Whether it is like "Mean = −0.9 ± 0.1", with a word and no function."""
    return any(item.kind == WORD for item in items) and all(item.kind != FUNCTION for item in items)


def _is_unit(terms: list[Term], index: i64, start: i64, end: i64) -> bool:
    """Whether the term is the μ of "μm", or the Ω of "5 kΩ"."""
    text = terms[index].base.text
    if not text or terms[index].scripts:
        return False
    if text in UNIT_PREFIXES and index + 1 < len(terms):
        following = terms[index + 1].base
        touches = following.left - terms[index].right < SAME_EDGE * following.size
        return touches and following.kind == WORD and len(following.text) <= SHORTEST_WORD
    if text in UNITS and index == end - 1 and index > 0:
        before = terms[index - 1].base
        return before.kind == NUMERAL or before.text in ("k", "M", "m")
    return False


def _may_stand_alone(scanner: LineScanner, start: i64, end: i64) -> bool:
    """Not if it is an initial, a list's label, a bold letter or an italic sentence's "a"."""
    for index in range(start, end):
        item = scanner.terms[index].base
        if item.kind == WORD or (item.kind == OPENING and end - start == len("(a)")):
            return False
        if item.kind == LETTER:
            text = item.run.text
            if item.text in GREEK_CAPITALS:
                continue
            if not is_italic(item.run) or text[item.end : item.end + 1] in (".", ")", "’", "'", "-"):
                return False
            if item.start > 0 and text[item.start - 1] in ".’'-":
                return False
            if item.text in "aAI" and scanner.is_among_italics(index):
                return False
    return True
