"""The items of one row of a formula as a tree: its scripts, words, spaces and tall brackets."""

import unicodedata
from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from unpress.layout.math.baselines import (
    EXACT_TOLERANCE,
    LARGEST_SCRIPT,
    Baseline,
    Term,
    from_left,
    prescript,
)
from unpress.layout.math.items import (
    ACCENT,
    BAR,
    CLOSING,
    DASH_SIGN,
    FUNCTION,
    LARGE,
    LETTER,
    NO_ITEMS,
    NUMERAL,
    OPENING,
    PHRASE,
    PIECE,
    PUNCTUATION,
    SIGN,
    VARIABLE,
    WORD,
    Item,
    is_bold,
    is_italic,
    is_operator,
    nesting,
)
from unpress.model.boxes import FAR
from unpress.model.math import tree
from unpress.model.math.alphabets import is_styled, unstyled
from unpress.model.math.symbols import OVER_ACCENTS, PRIMES
from unpress.model.math.tree import EMPTY, Node, fenced, leaf, row

DEEPEST: Final = 24  # levels of nesting
CACHED_LETTERS: Final = 256
LONGEST_FENCED: Final = 256  # terms between two brackets
LONGEST_SYMBOL_NAME: Final = 3  # letters; a longer word that stands alone is text
SMALLEST_TYPE: Final = 0.75  # of the body size
# Gaps, in em
THIN_GAP: Final = 0.12
TEXT_GAP: Final = 0.21
THICK_GAP: Final = 0.45  # more than an italic letter's overhang
QUAD_GAP: Final = 0.9
TWO_QUADS_GAP: Final = 1.8
STAGGER: Final = 0.3  # from a base to a superscript that is set after its subscript
SAME_BRACKET_HEIGHT: Final = 0.2
# Unknown glyphs, and what the brackets, + and = of a symbol font with a false map read as
SUSPECT_CHARACTERS: Final = frozenset("\ufffdðÞþ¼")
PARSED: Final = "\ufffc"  # the text of an item that stands for a formula's run
PLAIN_SYMBOLS: Final[list[Node]] = [leaf(tree.SYMBOL, chr(code)) for code in range(128)]
BACKSLASH: Final = 0x5C
NO_TERMS: Final[list[Term]] = []
SPACED_FORMS: Final = {"|": "∣", "‖": "∥", "\\": "∖"}
UNSPACED_FORMS: Final = {"∣": "|", "∥": "‖"}


@final
class RowParser:
    """`is_doubtful` is set when something has no clear place, and stays set until the caller clears it."""

    def __init__(self, body_size: float) -> None:
        self.body_size = body_size
        self.is_doubtful = False
        self.depth: i64 = 0
        self.deepest: i64 = 0  # since the caller last cleared it
        self.in_bold = False  # the text around is bold, so a formula's bold means nothing

    def parse(self, items: list[Item]) -> Node:
        if len(items) == 1 and items[0].kind <= NUMERAL:  # most scripts are one letter or number
            return self._base(items[0], NO_TERMS, 0)
        return self.parse_terms(self.baseline_of(items).terms) if items else EMPTY

    def baseline_of(self, items: list[Item]) -> Baseline:
        """The items, of which there is at least one, as one line."""
        items = from_left(items)
        start = _first_base(items)
        is_smallest = items[start].size < SMALLEST_TYPE * self.body_size  # its scripts have its own size
        line = Baseline(items[start], 2.0 * EXACT_TOLERANCE) if is_smallest else Baseline(items[start])
        if start:
            line.terms.insert(0, prescript(items[:start]))
        for index in range(start + 1, i64(len(items))):
            item, last = items[index], line.terms[-1]
            if line.holds(item):
                line.add_base(item)
            else:
                is_beside = (
                    is_smallest
                    and item.left > last.base.middle()
                    and abs(item.axis - last.base.axis) < item.size
                )
                self.is_doubtful = self.is_doubtful or not (is_beside or line.takes_as_script(item))
                last.add(item)
        return line

    def parse_terms(self, terms: list[Term]) -> Node:
        if self.depth > DEEPEST:
            self.is_doubtful = True
            return EMPTY
        self.depth += 1
        nodes = self._nodes(terms, 0, len(terms))
        self.depth -= 1
        return row(nodes)

    def _nodes(self, terms: list[Term], start: i64, end: i64) -> list[Node]:
        nodes: list[Node] = []
        index = start
        while index < end:
            term = terms[index]
            space = _space_between(terms[index - 1], term) if index > start else ""
            if space:
                nodes.append(leaf(tree.SPACE, space))
            last = _partner(terms, index, end) if term.base.floats and self.depth < DEEPEST else index
            if term.is_prescript:
                node = EMPTY
            elif _opens_binomial(terms, index, end):
                last = index + 1
                below, above = _split_scripts(term, term.base.axis)
                node = fenced("(", Node(tree.ATOP, "", [self.parse(above), self.parse(below)]), ")")
            elif last > index:
                self.depth += 1
                node = fenced(term.base.text, row(self._nodes(terms, index + 1, last)), terms[last].base.text)
                self.depth -= 1
            elif _is_word(term.base):
                last = _last_word(terms, index, end)
                node = self._words(terms, index, last)
            else:
                node = self._base(term.base, terms, index)
            if terms[last].scripts:
                owner = terms[min(last + 1, end - 1) if term.is_prescript else last]
                self._add_scripts(node, terms[last], owner.base.axis, nodes)
            elif node.kind == tree.ROW:
                nodes += node.children
            else:
                nodes.append(node)
            index = last + 1
        return nodes

    def _base(self, item: Item, terms: list[Term], index: i64) -> Node:
        text = item.text
        self.deepest = max(self.deepest, self.depth)
        if item.is_doubtful or item.kind == PIECE or item.depth > 2 * DEEPEST:
            self.is_doubtful = True
        if item.node is not EMPTY:
            return item.node
        if item.kind == FUNCTION:
            return leaf(tree.FUNCTION, text)
        if item.kind == VARIABLE or item.kind == LETTER or item.kind == NUMERAL:
            return self._letters(item)
        if len(text) == 1 and item.kind != BAR and ord(text) < len(PLAIN_SYMBOLS) and ord(text) != BACKSLASH:
            return PLAIN_SYMBOLS[ord(text)]
        if text in SUSPECT_CHARACTERS or (item.kind == ACCENT and text != "˜"):
            self.is_doubtful = True
        if len(text) > 1 and text[-1] in OVER_ACCENTS:
            return self._letters(item)
        gap = min(_gap_before(terms, index), _gap_before(terms, index + 1))
        if text == "⊥" and len(terms) > 1 and not _has_operands(terms, index):
            return leaf(tree.SYMBOL, "⟘")
        is_spaced = gap > (THIN_GAP if text == "\\" else TEXT_GAP)
        return leaf(tree.SYMBOL, (SPACED_FORMS if is_spaced else UNSPACED_FORMS).get(text, text))

    def _letters(self, item: Item) -> Node:
        text, run = item.text, item.run
        style = ""
        if is_bold(run) and not self.in_bold:
            style = tree.BOLD_ITALIC if is_italic(run) else tree.BOLD_ROMAN
        elif item.kind == WORD and not is_italic(run):
            style = tree.ROMAN
        if len(text) == 1 and ord(text) < len(PLAIN_SYMBOLS) and not style:
            return PLAIN_SYMBOLS[ord(text)]
        if text.isascii():
            return leaf(tree.SYMBOL, text, style)
        return _accented(text, style)

    def _words(self, terms: list[Term], first: i64, last: i64) -> Node:
        item = terms[first].base
        before, after = _gap_before(terms, first), _gap_before(terms, last + 1)
        spaced_before = before > TEXT_GAP and not is_operator(terms[first - 1].base)
        spaced_after = after > TEXT_GAP and not is_operator(terms[last + 1].base)
        if any(character in SUSPECT_CHARACTERS for character in item.text):
            self.is_doubtful = True
        is_text = (
            len(item.text) > LONGEST_SYMBOL_NAME
            if len(terms) == 1
            else len(item.text) > 1 and (spaced_before or spaced_after)
        )
        if first == last and item.kind == WORD and (not is_text or (len(terms) == 1 and is_italic(item.run))):
            is_name = len(item.text) > 1 and after > THIN_GAP and not is_operator(terms[last + 1].base)
            return (
                leaf(tree.FUNCTION, item.text) if is_name and not is_italic(item.run) else self._letters(item)
            )
        pieces = [" " if spaced_before and before < QUAD_GAP else ""]
        for index in range(first, last + 1):
            pieces.append(
                (" " if index > first and _gap_before(terms, index) > THIN_GAP else "")
                + terms[index].base.text
            )
        pieces.append(" " if spaced_after and after < QUAD_GAP and not terms[last].scripts else "")
        return leaf(tree.TEXT, "".join(pieces))

    def _add_scripts(self, base: Node, term: Term, axis: float, nodes: list[Node]) -> None:
        below, above = _split_scripts(term, axis)
        lower, upper = self.parse(below), self.parse(above)
        if base.kind == tree.LIMITS and term.base.kind == LARGE:  # an integral's script may lie under it
            sign, under, over = base.children
            if (under is EMPTY or not below) and (over is EMPTY or not above):
                base, lower, upper = sign, lower if below else under, upper if above else over
        if below and above and term.base.kind != LARGE and not term.is_prescript:
            size = term.base.size
            if below[0].left > above[-1].right - THIN_GAP * size and above[0].text not in PRIMES:
                nodes.append(Node(tree.SCRIPTS, "", [base, EMPTY, upper]))
                base = upper = EMPTY
            elif above[0].left > max(below[-1].right - THIN_GAP * size, term.base.right + STAGGER * size):
                nodes.append(Node(tree.SCRIPTS, "", [base, lower, EMPTY]))
                base = lower = EMPTY
        nodes.append(Node(tree.SCRIPTS, "", [base, lower, upper]))


def _opens_binomial(terms: list[Term], index: i64, end: i64) -> bool:
    """In a line of text its brackets may be of the ordinary size, so that its parts look like scripts."""
    term = terms[index]
    if (
        len(term.scripts) < 2
        or term.base.text != "("
        or index + 1 == end
        or terms[index + 1].base.text != ")"
    ):
        return False
    below, above = _split_scripts(term, term.base.axis)
    return len(below) > 0 and len(above) > 0


def _first_base(items: list[Item]) -> i64:
    """The index of the first item that is no prescript."""
    first = items[0]
    for index in range(1, i64(len(items))):
        item = items[index]
        if first.floats or item.floats:
            break
        if first.size < LARGEST_SCRIPT * item.size and item.kind < OPENING:
            return index if abs(item.baseline - first.baseline) > THIN_GAP * first.size else 0
    return 0


def _split_scripts(term: Term, axis: float) -> tuple[list[Item], list[Item]]:
    """The subscript and the superscript. A script's own script goes with the nearer of the two."""
    scripts = term.scripts
    if len(scripts) == 1:
        return (NO_ITEMS, scripts) if _is_raised(scripts[0], term, axis) else (scripts, NO_ITEMS)
    size = 0.0
    for script in scripts:
        size = max(size, script.size)
    below: list[Item] = []
    above: list[Item] = []
    for script in scripts:
        is_above = _is_raised(script, term, axis)
        if script.size < LARGEST_SCRIPT * size and not script.floats and (below or above):
            is_above = _distance(script, above) < _distance(script, below)
        (above if is_above else below).append(script)
    return below, above


def _is_raised(script: Item, term: Term, axis: float) -> bool:
    is_full_size = script.size >= LARGEST_SCRIPT * term.base.size
    return script.axis < axis or (is_full_size and script.text in PRIMES)


def _distance(script: Item, side: list[Item]) -> float:
    if not side:
        return FAR
    return abs(script.axis - side[0].axis) + abs(script.left - side[-1].right)


def _gap_before(terms: list[Term], index: i64) -> float:
    """In em. Zero at either end of the row."""
    if index <= 0 or index >= len(terms):
        return 0.0
    return (terms[index].left - terms[index - 1].right) / max(
        terms[index].base.size, terms[index - 1].base.size
    )


def _has_operands(terms: list[Term], index: i64) -> bool:
    if index == 0 or index + 1 == len(terms):
        return False
    before, after = terms[index - 1].base.kind, terms[index + 1].base.kind
    return (before < OPENING or before == CLOSING) and after <= OPENING


def _is_word(item: Item) -> bool:
    return (item.kind == WORD or item.kind == PHRASE) and item.node is EMPTY


def _last_word(terms: list[Term], index: i64, end: i64) -> i64:
    while index + 1 < end and not terms[index].scripts and _gap_before(terms, index + 1) < QUAD_GAP:
        following = terms[index + 1].base
        joins_words = following.kind == DASH_SIGN and index + 2 < end and _is_word(terms[index + 2].base)
        if not _is_word(following) and not joins_words:
            break
        index += 1
    return index


def _space_between(before: Term, term: Term) -> str:
    first, second = before.base, term.base
    gap = (term.left - before.right) / max(first.size, second.size)
    if gap < THIN_GAP:
        return ""
    if gap > QUAD_GAP:
        return tree.TWO_QUADS if gap > TWO_QUADS_GAP else tree.QUAD
    if (
        first.floats
        or second.floats
        or first.kind in (FUNCTION, LARGE)
        or _is_word(first)
        or _is_word(second)
    ):
        return ""
    if second.kind > SIGN or (first.kind > SIGN and first.kind != CLOSING and first.kind != PUNCTUATION):
        return ""
    if first.text == PARSED or second.text == PARSED:
        return ""
    if gap > THICK_GAP or (first.kind == NUMERAL and second.kind == NUMERAL) or second.text in ("∀", "∃"):
        return tree.WORD
    is_differential = second.text in ("d", "𝑑") and not term.scripts
    return tree.THIN if is_differential and first.kind != PUNCTUATION and first.kind != SIGN else ""


def is_partner(opening: Item, item: Item) -> bool:
    """Whether two tall brackets have one height."""
    tolerance = SAME_BRACKET_HEIGHT * opening.size
    return (
        item.floats
        and OPENING <= item.kind <= BAR
        and abs(item.top - opening.top) < tolerance
        and abs(item.bottom - opening.bottom) < tolerance
    )


def _partner(terms: list[Term], index: i64, end: i64) -> i64:
    """The index of the tall bracket that closes the one at `index`, or else `index`."""
    opening = terms[index].base
    if (opening.kind != OPENING and opening.kind != BAR) or terms[index].scripts:
        return index
    depth: i64 = 0
    for other in range(index + 1, min(end, index + LONGEST_FENCED)):
        item = terms[other].base
        if is_partner(opening, item):
            if depth == 0 and (item.text == opening.text if opening.kind == BAR else item.kind == CLOSING):
                return other
            depth += nesting(item)
            if depth < 0:
                break
    return index


@lru_cache(CACHED_LETTERS)
def _accented(written: str, style: str) -> Node:
    """A letter beyond ASCII, with its own style and accents."""
    text = unicodedata.normalize("NFD", written)
    if text == "h\u0304":
        return leaf(tree.SYMBOL, "ℏ")
    letter = text[0]
    if is_styled(letter):
        letter, style = unstyled(letter)
    marks = [mark for mark in text[1:] if mark in OVER_ACCENTS]
    if len(marks) < len(text) - 1:
        return leaf(tree.SYMBOL, written, style)
    node = leaf(tree.SYMBOL, letter, style)
    for mark in marks[:DEEPEST]:
        node = Node(tree.OVER_ACCENT, mark, [node])
    return node
