"""The items that formulas are built from: the letters, numbers, signs and words that runs are cut into."""

import unicodedata
from typing import Final, final

from mypy_extensions import i32, i64, mypyc_attr

from unpress.layout.text.characters import (
    PERIOD,
    code_at,
    is_digit,
    is_letter,
    skip_digits,
    word_end,
    word_start,
)
from unpress.model.characters import is_unspaced
from unpress.model.math import symbols
from unpress.model.math.alphabets import is_styled
from unpress.model.math.tree import EMPTY, Node
from unpress.model.page import FAKE_BOLD, FAKE_ITALIC, MEASURED, RIGHT_TO_LEFT, Run, Shape

# Item.kind
VARIABLE: Final = 0  # a letter that only formulas use
COMPOUND: Final = 1  # a fraction, root or matrix
LARGE: Final = 2  # a sum, an integral or the like
LETTER: Final = 3  # an italic, bold or Greek letter of a text font, which may be a variable
NUMERAL: Final = 4
SIGN: Final = 5  # an ordinary one, such as ∞
FUNCTION: Final = 6
WORD: Final = 7
OPENING: Final = 8
CLOSING: Final = 9
BAR: Final = 10
RELATION: Final = 11
BINARY: Final = 12
PUNCTUATION: Final = 13
DASH_SIGN: Final = 14
ACCENT: Final = 15
PIECE: Final = 16  # of a tall bracket or root, or of a horizontal brace
PHRASE: Final = 17  # several words, code, or a sign that formulas do not use

# In em above the baseline
AXIS: Final = 0.25  # where a fraction's bar and the middle of a bracket lie
CAP_HEIGHT: Final = 0.7

LONGEST_PRODUCT: Final = 3  # italic letters that may be variables side by side
LONGEST_FUNCTION: Final = 6
FIRST_LETTERLIKE: Final = 0x2100
LONGEST_TOKEN: Final = 64  # characters
NARROW: Final = "iljtfrI.,;:!'|()[]/"
WIDE: Final = "mw=+<>ABCDEFGHJKLMNOPQRSTUVWXYZ"
# In em
MARK_WIDTH: Final = 0.01
NARROW_WIDTH: Final = 0.33
USUAL_WIDTH: Final = 0.5
WIDE_WIDTH: Final = 0.75
ASCII_WIDTHS: Final[list[float]] = [
    NARROW_WIDTH if sign in NARROW else WIDE_WIDTH if sign in WIDE else USUAL_WIDTH
    for sign in map(chr, range(128))
]
PIECES: Final = "⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⎧⎨⎩⎪⎫⎬⎭⌠⌡⎮⎷⏐╭╮╰╯┴┬─"
MORE_FUNCTIONS: Final = (
    "mod argmax argmin sgn tr Tr diag rank lcm sech csch arccot arsinh arcosh artanh erf Re Im"
)
FUNCTIONS: Final = symbols.FUNCTIONS | frozenset(MORE_FUNCTIONS.split())
SIGN_KINDS: Final[dict[str, int]] = {
    **dict.fromkeys([*symbols.ORDINARY_SIGNS, *"/⁄∕!$%°″‴'*#\ufffd"], SIGN),
    **dict.fromkeys("ˆ^˜¯‾ˉ˙¨ˇ˘´˚⏞⏟", ACCENT),
    **dict.fromkeys([*symbols.RELATIONS, symbols.NEGATION, "~"], RELATION),
    **dict.fromkeys(symbols.BINARY_OPERATORS, BINARY),
    **dict.fromkeys(symbols.LARGE_OPERATORS, LARGE),
    **dict.fromkeys(symbols.OPENING_BRACKETS, OPENING),
    **dict.fromkeys(symbols.CLOSING_BRACKETS, CLOSING),
    **dict.fromkeys(symbols.GREEK_LETTERS, LETTER),
    **dict.fromkeys("∂∇ℏℓℜℑℵℶℸ℘", VARIABLE),
    **dict.fromkeys("|‖", BAR),
    **dict.fromkeys(",;.:", PUNCTUATION),
    **dict.fromkeys("-‐–", DASH_SIGN),
    **dict.fromkeys(PIECES, PIECE),
}
ASCII_KINDS: Final[list[int]] = [SIGN_KINDS.get(chr(code), -1) for code in range(128)]
APOSTROPHE: Final = 0x27
NO_ITEMS: Final["list[Item]"] = []
NO_BARS: Final[list[Shape]] = []


@final
@mypyc_attr(acyclic=True)
class Item:
    """Characters of one run, or several items that have been parsed into `node`.

    An item that `floats` has no baseline of its own, and is centred on the axis of its line.
    """

    def __init__(self, kind: i64, text: str, run: Run, left: float, right: float) -> None:
        self.kind = kind
        self.text = text
        self.run = run
        self.left = left
        self.right = right
        self.size = run.size
        self.baseline = run.baseline
        self.axis = run.baseline - AXIS * run.size
        self.top = run.baseline - CAP_HEIGHT * run.size
        self.bottom = run.baseline
        self.floats = False
        self.start: i64 = 0  # in the run's text
        self.end: i64 = 0
        self.word = ""  # the whole word of a LETTER
        self.first: i64 = 0  # the range of its characters' places in paint order
        self.last: i64 = 0
        self.node: Node = EMPTY
        self.parts = NO_ITEMS
        self.bars = NO_BARS
        self.depth: i64 = 0
        self.is_taken = False  # it is a part of another item
        self.is_doubtful = False
        self.formula: i64 = -1  # which of the page's formulas it ends up in

    def middle(self) -> float:
        return 0.5 * (self.left + self.right)

    def float_at(self, axis: float) -> None:
        self.floats = True
        self.axis = axis
        self.baseline = axis + AXIS * self.size

    def is_painted_next_to(self, other: "Item") -> bool:
        return self.first <= other.last + 1 and other.first <= self.last + 1


def combined(kind: i64, text: str, model: Item, parts: list[Item]) -> Item:
    """An item that takes the place of `parts`, and stands on a line as `model` does."""
    item = Item(kind, text, model.run, model.left, model.right)
    item.size, item.baseline, item.axis, item.floats = model.size, model.baseline, model.axis, model.floats
    item.top, item.bottom, item.first, item.last = model.top, model.bottom, model.first, model.last
    item.parts = parts
    for part in parts:
        part.is_taken = True
        item.left, item.right = min(item.left, part.left), max(item.right, part.right)
        item.top, item.bottom = min(item.top, part.top), max(item.bottom, part.bottom)
        item.first, item.last = min(item.first, part.first), max(item.last, part.last)
        item.depth = max(item.depth, part.depth + 1)
        item.is_doubtful = item.is_doubtful or part.is_doubtful
    return item


def is_operator(item: Item) -> bool:
    return item.kind == RELATION or item.kind == BINARY


def nesting(item: Item) -> i64:
    """1 for an opening bracket, -1 for a closing one, and else 0."""
    return i64(item.kind == OPENING) - i64(item.kind == CLOSING)


def is_italic(run: Run) -> bool:
    return run.face.italic or run.flags & FAKE_ITALIC != 0


def is_bold(run: Run) -> bool:
    return run.face.bold or run.flags & FAKE_BOLD != 0


def add_items(run: Run, items: list[Item]) -> None:
    """Cut a run into items. The words between its first and last plain words stay together."""
    text = run.text
    count: i64 = len(run.edges) >> 1
    if run.flags & MEASURED:
        _add_measured(run, items)
    elif run.face.monospace or run.flags & RIGHT_TO_LEFT or (count > 1 and text.count(" ") != count - 1):
        _add(PHRASE, run, 0, len(text), run.left, run.right, items)
    elif count == 1:
        _add_word(run, 0, len(text), 0, items)
    else:
        _add_words(run, count, items)


def _add_words(run: Run, count: i64, items: list[Item]) -> None:
    """The two words at the run's ends are always cut up, since they may touch a formula."""
    text = run.text
    has_prose = not (run.face.math and run.face.italic)
    first: i64 = 0
    start: i64 = 0
    end = word_end(text, 0)
    while first < count and not (has_prose and 0 < first < count - 2 and _is_plain(text, start, end)):
        _add_word(run, start, end, first, items)
        first += 1
        start = end + 1
        end = word_end(text, start)
    if first == count:
        return
    last = count - 2
    end = word_start(text, len(text)) - 1
    while last > first and not _is_plain(text, word_start(text, end), end):
        last -= 1
        end = word_start(text, end) - 1
    _add(
        PHRASE if last > first else WORD,
        run,
        start,
        end,
        run.edges[2 * first],
        run.edges[2 * last + 1],
        items,
    )
    for word in range(last + 1, count):
        start = end + 1
        end = word_end(text, start)
        _add_word(run, start, end, word, items)


def _is_plain(text: str, start: i64, end: i64) -> bool:
    """Whether the word has several letters of text and nothing else, and names no function."""
    for index in range(start, end):
        code = code_at(text, index)
        if not is_letter(code) or code >= FIRST_LETTERLIKE:
            return False
    return end - start > 1 and (end - start > LONGEST_FUNCTION or text[start:end] not in FUNCTIONS)


def _add(kind: i64, run: Run, start: i64, end: i64, left: float, right: float, items: list[Item]) -> Item:
    item = Item(kind, run.text if end - start == len(run.text) else run.text[start:end], run, left, right)
    item.start, item.end = start, end
    item.first = item.last = len(items)
    items.append(item)
    return item


def _add_measured(run: Run, items: list[Item]) -> None:
    kind: i64 = SIGN_KINDS.get(run.text[0], ACCENT)
    item = _add(kind, run, 0, len(run.text), run.left, run.right, items)
    item.top, item.bottom = run.top, run.bottom
    item.float_at(0.5 * (run.top + run.bottom))


def _add_word(run: Run, start: i64, end: i64, word: i64, items: list[Item]) -> None:
    """Only the word's ends are known, so the places of its characters are estimated."""
    text = run.text
    left, right = run.edges[2 * word], run.edges[2 * word + 1]
    if end - start > LONGEST_TOKEN:
        _add(PHRASE, run, start, end, left, right, items)
        return
    unit = -1.0
    position = start
    while position < end:
        kind, following = _next_token(run, position, end)
        edge = right
        if following < end:
            if unit < 0.0:
                unit = (right - left) / _width(text, position, end)
            edge = left + unit * _width(text, position, following)
        if kind == LETTER:
            _add_letters(run, position, following, left, edge, items)
        else:
            item = _add(kind, run, position, following, left, edge, items)
            if kind == WORD and item.text in FUNCTIONS:
                item.kind = FUNCTION
        position, left = following, edge


def _add_letters(run: Run, start: i64, end: i64, left: float, right: float, items: list[Item]) -> None:
    word = run.text[start:end]
    unit = (right - left) / _width(run.text, start, end)
    while start < end:
        following = _after_marks(run.text, start + 1, end)
        edge = right if following == end else left + unit * _width(run.text, start, following)
        _add(LETTER, run, start, following, left, edge, items).word = word
        start, left = following, edge


def _next_token(run: Run, start: i64, end: i64) -> tuple[i64, i64]:
    """The kind and the end of the item that begins at `start`."""
    text = run.text
    code = code_at(text, start)
    following = _after_marks(text, start + 1, end)
    if is_digit(code):
        following = skip_digits(text, following)
        while code_at(text, following) == PERIOD and is_digit(code_at(text, following + 1)):
            following = skip_digits(text, following + 1)
        return NUMERAL, following
    if code < 0x80 and is_letter(code):
        if run.face.math and run.face.italic:
            return VARIABLE, following
        return _letters(run, start, following, end, False)
    if code < 0x80 and code != APOSTROPHE and ASCII_KINDS[code] >= 0:
        return ASCII_KINDS[code], following
    character = text[start]
    if is_styled(character):
        return VARIABLE if character.isalpha() or character.isdigit() else SIGN, following
    kind: i64 = SIGN_KINDS.get(character, -1)
    if character == "'" and following < end and text[following].isalpha():
        return PHRASE, following
    if kind == LETTER and run.face.math:
        return VARIABLE, following
    if kind >= 0 and (kind != LETTER or not _starts_greek_word(text, start, end)):
        return kind, following
    if not character.isalpha():
        return _kind_of_rare_sign(character, run), following
    if run.face.math and run.face.italic:
        return VARIABLE, following
    return _letters(run, start, following, end, kind == LETTER)


def _kind_of_rare_sign(character: str, run: Run) -> i64:
    if unicodedata.combining(character):
        return ACCENT
    if unicodedata.normalize("NFD", character)[1:] == symbols.NEGATION:
        return RELATION
    return SIGN if run.face.math or unicodedata.category(character) == "Sm" else PHRASE


def _letters(run: Run, start: i64, following: i64, end: i64, is_greek: bool) -> tuple[i64, i64]:
    text = run.text
    count: i64 = 1
    while following < end and is_letter(code_at(text, following)):
        if code_at(text, following) >= 0x80 and not _goes_on_word(text[following], is_greek):
            break
        following = _after_marks(text, following + 1, end)
        count += 1
    if is_greek or is_unspaced(ord(text[start])):
        return PHRASE, following
    is_short = (
        count <= LONGEST_PRODUCT if is_italic(run) else count == 1 and is_bold(run) and not _has_words(run)
    )
    return LETTER if is_short and text[start:following] not in FUNCTIONS else WORD, following


def _goes_on_word(character: str, is_greek: bool) -> bool:
    return character.isalpha() and not is_styled(character) and (is_greek or character not in SIGN_KINDS)


def _has_words(run: Run) -> bool:
    return len(run.text) > LONGEST_PRODUCT and any(
        _is_plain(word, 0, len(word)) for word in run.text.split(" ", LONGEST_PRODUCT)
    )


def _starts_greek_word(text: str, start: i64, end: i64) -> bool:
    """Whether a letter is one of Greek prose: the word is long, or has an accent."""
    count: i64 = 0
    while start < end and "\u0370" <= text[start] <= "\u03ff":
        if text[start] in "άέήίόύώ":
            return True
        start += 1
        count += 1
    return count > LONGEST_PRODUCT


def _is_mark(code: i32) -> bool:
    return 0x300 <= code <= 0x36F or 0x20D0 <= code <= 0x20EF


def _after_marks(text: str, position: i64, end: i64) -> i64:
    while position < end and _is_mark(code_at(text, position)):
        position += 1
    return position


def _width(text: str, start: i64, end: i64) -> float:
    """Roughly, in em."""
    width = 0.0
    for index in range(start, end):
        code = code_at(text, index)
        if code < 0x80:
            width += ASCII_WIDTHS[code]
        elif _is_mark(code):
            width += MARK_WIDTH
        else:
            width += WIDE_WIDTH if 0x2190 <= code <= 0x22FF else USUAL_WIDTH  # arrows and operators are wide
    return width
