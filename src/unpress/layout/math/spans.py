"""Where the formulas of a line begin and end, and how sure it is that they are formulas."""

from typing import Final, final

from mypy_extensions import i64

from unpress.layout.math.baselines import Baseline, Term
from unpress.layout.math.items import (
    BAR,
    BINARY,
    CLOSING,
    DASH_SIGN,
    FUNCTION,
    LARGE,
    LETTER,
    NUMERAL,
    OPENING,
    PHRASE,
    PUNCTUATION,
    RELATION,
    SIGN,
    VARIABLE,
    WORD,
    Item,
    is_italic,
    is_operator,
    nesting,
)
from unpress.model.page import SPACE_AFTER, SPACE_BEFORE

# In em
TIGHTEST_SPACE: Final = 0.11
USUAL_SPACE: Final = 0.28
LEAST_SPACE: Final = 0.17
WIDEST_THIN_GAP: Final = 0.24  # on a page whose spaces are drawn as glyphs
ITALIC_CORRECTION: Final = 0.12  # TeX leaves this much more room after the letters in OVERHANGING
WIDEST_GAP: Final = 0.8  # a wider one may part the cells of a table
WIDEST_STRETCH: Final = 1.5  # on both sides of an operator, or after a comma
SAME_GAP: Final = 0.05

SPACE_SHARE: Final = 0.85  # of the line's word space; a narrower gap is a formula's thin space
OVERHANGING: Final = frozenset("VYFPTWfΓΥ𝑉𝑌𝐹𝑃𝑇𝑊𝑓")
MOST_BRACKETED_WORDS: Final = 6
LONGEST_BRACKETED: Final = 64  # terms
COMMON_WORDS: Final = frozenset(
    """the of and or if is in on to be as at by for we it an are was so no not let has its all any but one two
    then with that when where from than some have thus hence et al de la le un der die das und ist mit""".split()
)
BULLETS: Final = frozenset("•∙◦∘∗⋆⋄▷▶■□")
IMPLICATIONS: Final = frozenset("⇒⇐⇔⟹⟸⟺")  # they stand between clauses as often as between terms
SUFFIXES: Final = frozenset(["th", "st", "nd", "rd", "s"])


@final
class LineScanner:
    """Links each term of a line to the next one, or does not."""

    def __init__(self, line: Baseline, draws_spaces: bool) -> None:
        self.terms = line.terms
        self.size = line.model.size
        self.draws_spaces = draws_spaces  # as glyphs, which TeX does not
        space = _word_space(line)
        self.space = min(SPACE_SHARE * space, space - SAME_GAP)

    def spans(self) -> list[tuple[i64, i64]]:
        """The start and end of each stretch of linked terms, without the text's punctuation at its ends."""
        spans: list[tuple[i64, i64]] = []
        start: i64 = 0
        held_until: i64 = 0
        count: i64 = len(self.terms)
        for index in range(count):
            if self.terms[index].base.kind == OPENING and index >= held_until:
                held_until = self._end_of_held(index, start)
            if index + 1 == count or not (index < held_until or self._links(index)):
                if index > start or self.terms[index].base.kind < WORD or self.terms[index].scripts:
                    spans.append((start, index + 1))
                start = index + 1
        return spans

    def gap(self, index: i64) -> float:
        """Before the term at `index`, in em."""
        if index <= 0 or index >= len(self.terms):
            return 2.0 * WIDEST_STRETCH
        return (self.terms[index].left - self.terms[index - 1].right) / self.size

    def is_spaced(self, index: i64) -> bool:
        """Whether a space of the text comes before the term at `index`."""
        gap = self.gap(index)
        if gap < TIGHTEST_SPACE or gap > WIDEST_GAP:
            return gap > WIDEST_GAP
        before, item = self.terms[index - 1], self.terms[index].base
        if (item.start == 0 and item.run.flags & SPACE_BEFORE) or _ends_in_space(before.base):
            return True
        if self.draws_spaces and item.run is not before.base.run and gap < WIDEST_THIN_GAP:
            return False
        overhangs = not before.scripts and before.base.kind <= LETTER and before.base.text[:1] in OVERHANGING
        return gap > self.space + (ITALIC_CORRECTION if overhangs else 0.0)

    def is_variable(self, index: i64) -> bool:
        term = self.terms[index]
        item = term.base
        if item.kind != LETTER:
            return item.kind < LETTER or (len(term.scripts) > 0 and has_variable_script(term))
        if len(term.scripts) > 0 or len(item.parts) > 0:
            return True
        return (
            item.word not in COMMON_WORDS
            and item.word != "th"
            and (len(item.word) == 1 or self._is_product(index))
        )

    def _is_product(self, index: i64) -> bool:
        """Whether a short italic word has a sign, a digit or a variable against it."""
        first = last = index
        while first > 0 and self._in_one_word(first):
            first -= 1
        while self._in_one_word(last + 1):
            last += 1
        for neighbour, gap in ((first - 1, first), (last + 1, last + 1)):
            if 0 <= neighbour < len(self.terms):
                other = self.terms[neighbour].base
                is_close = not self.is_spaced(gap) and other.run is not self.terms[index].base.run
                if is_operator(other) or (is_close and other.kind <= BAR and other.kind != WORD):
                    return other.kind != CLOSING or neighbour < index or first > 0
        return False

    def _in_one_word(self, index: i64) -> bool:
        if index >= len(self.terms):
            return False
        before, item = self.terms[index - 1].base, self.terms[index].base
        return (
            before.kind == LETTER
            and item.kind == LETTER
            and before.word is item.word
            and before.end == item.start
        )

    def _is_operand(self, index: i64, on_right: bool) -> bool:
        """Whether the term can begin (`on_right`) or end an expression."""
        if index < 0 or index >= len(self.terms):
            return False
        term = self.terms[index]
        kind = term.base.kind
        if kind == NUMERAL or kind == SIGN or kind == BAR or kind == FUNCTION or self.is_variable(index):
            return True
        if kind == WORD:
            neighbour = index + 1 if on_right else index - 1
            is_attached = (
                self.gap(max(index, neighbour)) < TIGHTEST_SPACE and self.terms[neighbour].base.kind <= BAR
            )
            return len(term.scripts) > 0 or is_attached or self._is_between_operators(index)
        return kind == (OPENING if on_right else CLOSING) or is_operator(term.base) or term.is_prescript

    def _is_between_operators(self, index: i64) -> bool:
        if index == 0 or index + 1 >= len(self.terms):
            return False
        before, after = self.terms[index - 1].base, self.terms[index + 1].base
        return is_operator(before) and is_operator(after) and before.text not in IMPLICATIONS

    def _links(self, index: i64) -> bool:
        """Whether the term at `index` and the next are in one formula, if either is in any."""
        first, second = self.terms[index].base, self.terms[index + 1].base
        gap = self.gap(index + 1)
        if first.kind == PHRASE or second.kind == PHRASE or gap > WIDEST_STRETCH:
            return False
        if first.kind == WORD and second.kind == WORD and gap > TIGHTEST_SPACE:
            return False
        if index == 0 and first.text in BULLETS and gap > TIGHTEST_SPACE:
            return False
        if first.kind == DASH_SIGN or second.kind == DASH_SIGN:
            return self._is_minus(index if first.kind == DASH_SIGN else index + 1)
        if first.kind == PUNCTUATION:
            return self._links_punctuation(index)
        if gap < TIGHTEST_SPACE:
            return not self._is_suffix(index + 1)
        if is_operator(second):
            return self._links_operator(index + 1, index)
        if is_operator(first):
            return self._links_operator(index, index + 1)
        if gap > WIDEST_GAP:
            return False
        if second.kind == PUNCTUATION:
            return second.text == ":" or not self.is_spaced(index + 1)
        if first.kind == FUNCTION or first.kind == LARGE:
            return self._is_operand(index + 1, True) or not self.is_spaced(index + 1)
        if second.kind == FUNCTION or second.kind == LARGE or self._opens_modulus(index + 1):
            is_applied = self._is_operand(index + 2, True) and self.gap(index + 2) < WIDEST_GAP
            return (is_applied and self._is_operand(index, False)) or not self.is_spaced(index + 1)
        if not self.is_spaced(index + 1):
            return True
        if first.kind == BAR or second.kind == BAR or first.text == "/" or second.text == "/":
            return self._is_operand(index, False) and self._is_operand(index + 1, True)
        if first.floats or second.floats:
            return (
                first.kind != WORD
                and second.kind != WORD
                and self._is_operand(index, False) | (first.kind == OPENING)
            )
        return self._is_symbol(index) and self._is_symbol(index + 1)

    def _is_suffix(self, index: i64) -> bool:
        """Whether the term is the "th" of "nth"."""
        before, item = self.terms[index - 1].base, self.terms[index].base
        if item.kind == LETTER:
            return before.kind == VARIABLE and before.run.face.italic and item.word == "th"
        return (
            item.kind == WORD
            and item.text in SUFFIXES
            and before.kind <= LETTER
            and self.is_spaced(index + 1)
        )

    def _is_symbol(self, index: i64) -> bool:
        """Whether the term is a variable or sign even with a space on each side."""
        item = self.terms[index].base
        if item.kind == LETTER and not self.terms[index].scripts and item.text in "aAI":
            return not self.is_among_italics(index)
        return (self.is_variable(index) and item.kind != WORD) or (item.kind == SIGN and item.run.face.math)

    def is_among_italics(self, index: i64) -> bool:
        for neighbour in (index - 1, index + 1):
            if 0 <= neighbour < len(self.terms):
                other = self.terms[neighbour].base
                is_word = other.kind == WORD or other.kind == PHRASE or len(other.word) > 1
                if is_word and other.run.face is self.terms[index].base.run.face:
                    return True
        return False

    def _opens_modulus(self, index: i64) -> bool:
        return (
            index + 1 < len(self.terms)
            and self.terms[index].base.text == "("
            and self.terms[index + 1].base.text == "mod"
        )

    def _links_operator(self, operator: i64, other: i64) -> bool:
        on_right = other > operator
        gap, far_gap = self.gap(max(operator, other)), self.gap(operator if on_right else operator + 1)
        is_even = abs(gap - far_gap) < SAME_GAP + (ITALIC_CORRECTION if gap < far_gap and on_right else 0.0)
        if gap > WIDEST_GAP and abs(gap - far_gap) > 2.0 * ITALIC_CORRECTION:
            return False
        if self._is_operand(other, on_right) or self.terms[other].base.kind == PUNCTUATION:
            is_sign = not on_right and far_gap < TIGHTEST_SPACE and self.terms[operator].base.kind == BINARY
            return not (is_sign and self.is_spaced(operator) and self.terms[other].base.kind == NUMERAL)
        item = self.terms[other].base
        is_word = (item.kind == WORD or item.kind == LETTER) and (item.word or item.text) not in COMMON_WORDS
        if self.terms[operator].base.text in IMPLICATIONS:
            return False
        return is_word and is_even and self._is_operand(2 * operator - other, not on_right)

    def _links_punctuation(self, index: i64) -> bool:
        mark = self.terms[index].base
        if not self._is_operand(index + 1, True):
            return self.gap(index + 1) < TIGHTEST_SPACE and self.terms[index + 1].base.kind != WORD
        if mark.text == ":":
            return self.gap(index) > 0.5 * TIGHTEST_SPACE or not self.is_spaced(index + 1)
        if mark.text == "." or not mark.run.face.math:
            return not self.is_spaced(index + 1)
        return self.gap(index + 1) < WIDEST_GAP or mark.is_painted_next_to(self.terms[index + 1].base)

    def _is_minus(self, index: i64) -> bool:
        """Whether a hyphen stands for a minus, as it does where there is no math font."""
        if not self._is_operand(index + 1, True) or index == 0:
            return False
        before, after = self.terms[index - 1].base, self.terms[index + 1].base
        if before.kind == RELATION or before.kind == OPENING:
            return True
        if after.kind == WORD or before.kind == WORD or before.run.face.math or after.run.face.math:
            return False
        return (
            self._is_operand(index - 1, False)
            and abs(self.gap(index) - self.gap(index + 1)) < 2.0 * TIGHTEST_SPACE
        )

    def _end_of_held(self, index: i64, start: i64) -> i64:
        """The index of the partner of a bracket that keeps all within it in one formula; or 0."""
        opening = self.terms[index].base
        is_sure = opening.floats or opening.run.face.math or index > start
        depth: i64 = 0
        words: i64 = 0
        for other in range(index, min(i64(len(self.terms)), index + LONGEST_BRACKETED)):
            item = self.terms[other].base
            depth += nesting(item)
            if item.kind == PHRASE or item.kind == WORD:
                words += 1 + item.text.count(" ")
            if words > (MOST_BRACKETED_WORDS if is_sure else 0) or (
                other > index and self.gap(other) > WIDEST_STRETCH
            ):
                break
            if depth == 0:
                return other
        return 0


def _ends_in_space(item: Item) -> bool:
    return item.end == len(item.run.text) and item.run.flags & SPACE_AFTER != 0


def has_variable_script(term: Term) -> bool:
    """A single raised letter after a word or a number is a footnote's mark."""
    scripts = term.scripts
    if (
        len(scripts) == 1
        and scripts[0].axis < term.base.axis
        and term.base.kind > LETTER
        and term.base.kind != CLOSING
    ):
        if term.base.kind != NUMERAL or len(term.base.text) > 2 or scripts[0].text in "abcdef":
            return False
    for script in scripts:
        if script.kind < LETTER or (
            script.kind == LETTER and is_italic(script.run) != is_italic(term.base.run)
        ):
            return True
    return False


def _word_space(line: Baseline) -> float:
    """The narrowest space between two words of the line's text, in em."""
    space = 2.0 * WIDEST_STRETCH
    terms = line.terms
    for index in range(1, i64(len(terms))):
        before, item = terms[index - 1].base, terms[index].base
        if (
            before.run is item.run
            and (before.kind == WORD or before.kind == PHRASE)
            and (item.kind == WORD or item.kind == PHRASE)
        ):
            gap = (item.left - before.right) / line.model.size
            if gap > TIGHTEST_SPACE:
                space = min(space, gap)
    return USUAL_SPACE if space > WIDEST_STRETCH else max(min(space, 2.0 * USUAL_SPACE), LEAST_SPACE)
