"""Equations of Equation Editor 3 and of MathType (MTEF versions 3 and 5) as LaTeX, by way of MathML."""

from xml.sax.saxutils import escape

from unpress.model.symbol_fonts import symbol_character
from unpress.readers.math.mathml import mathml_to_latex
from unpress.readers.office.binary.numbers import u16
from unpress.runtime.context import Context
from unpress.sources.containers.xml import parse_xml

EQUATION_EDITOR, MATH_TYPE = 3, 5  # the versions
HEADER_SIZE = 5
END, LINE, CHARACTER, TEMPLATE, PILE, MATRIX, ACCENT, RULER, FONT, SIZE = range(10)
COLOR, COLOR_DEFINITION, FONT_DEFINITION, PREFERENCES, ENCODING = range(15, 20)  # only in version 5
FIRST_SIZED = 100  # records from here on start with their size
# The options of a record
IS_EMPTY, HAS_ACCENTS, HAS_RULER, HAS_SPACING, IS_NUDGED = 1, 2, 2, 4, 8
HAS_NEW_ACCENTS, HAS_BYTE_CODE, HAS_WIDE_CODE, LACKS_UNICODE = 1, 4, 0x10, 0x20  # of a character in version 5
# Typefaces
TEXT, FUNCTION, SPACE = 1, 2, 24
SYMBOL_FACES = (4, 5, 6)  # lower-case Greek, upper-case Greek and signs
# Templates, by their numbers in version 3
FENCES = ["⟨⟩", "()", "{}", "[]", "||", "‖‖", "⌊⌋", "⌈⌉", "[[", "]]", "][", "[)", "(]"]
LEFT_ONLY, RIGHT_ONLY = 1, 2  # as a fence's variation
ROOT, FRACTION, SCRIPTS, UNDERBAR, OVERBAR = range(13, 18)
ARROWS = {18: "←", 19: "→", 20: "↔"}
OVERBRACE, UNDERBRACE, LIMIT, SLASH, PRESCRIPTS = 27, 28, 39, 41, 44
OPERATORS = dict(zip([*range(21, 27), *range(29, 39), 42, 43], "∫∬∭∮∯∰∑∑∏∏∐∐⋃⋃⋂⋂??"))
OPERATOR_LETTERS = str.maketrans("ΣΠ", "∑∏")
OVER_SIGNS = {OVERBAR: "‾", 47: "→", 48: "⌒", 49: "˜", 50: "ˆ"}
OLD_SELECTORS = {  # by their numbers in version 5
    8: 3,  # brackets
    10: ROOT,
    11: FRACTION,
    12: UNDERBAR,
    13: OVERBAR,
    14: 19,  # an arrow
    **dict(zip(range(16, 23), [29, 31, 33, 35, 37, 42, 43])),  # in OPERATORS
    23: LIMIT,
    **dict.fromkeys([27, 28, 29], SCRIPTS),
    **dict(zip(range(31, 35), [47, 49, 50, 48])),  # in OVER_SIGNS
}
INTERVAL = 51  # whose variation names its two brackets
BARS = range(0xEC07, 0xEC09)  # private codes
SPACES = (0xEB, 0xEF)  # pages of private codes
ACCENTS = {2: "˙", 3: "¨", 4: "⃛", 8: "˜", 9: "ˆ", 11: "→", 12: "←", 13: "↔", 17: "¯"}
PRIMES = {5: "′", 6: "″", 18: "‴"}
EMPTY = "<mrow/>"
UPRIGHT = '<mi mathvariant="normal">'


def latex_of_equation(stream: bytes, context: Context) -> str | None:
    """None if the stream is damaged, or is of another version."""
    data = stream[u16(stream, 0) :]
    if not data or data[0] not in (EQUATION_EDITOR, MATH_TYPE):
        return None
    try:
        markup = "".join(EquationParser(data, context).objects(0))
    except IndexError:
        return None
    markup = f'<math xmlns="http://www.w3.org/1998/Math/MathML">{markup}</math>'
    root = parse_xml(markup.encode("utf-8", "replace"), context, "an equation")
    return mathml_to_latex(root, context.budget)


class EquationParser:
    """Gives each object as one MathML element. Reading past the end raises IndexError."""

    def __init__(self, data: bytes, context: Context) -> None:
        self.data = data
        self.is_new = data[0] == MATH_TYPE
        # Version 5's header goes on with its maker's name and a byte of options.
        self.position = data.find(b"\0", HEADER_SIZE) + 2 if self.is_new else HEADER_SIZE
        self.budget = context.budget

    def _byte(self) -> int:
        self.position += 1
        return self.data[self.position - 1]

    def objects(self, depth: int) -> list[str]:
        """The objects up to the next END record."""
        self.budget.check_depth(depth)
        found: list[str] = []
        while depth or self.position < len(self.data):
            self.budget.tick()
            self.budget.hold_nodes(1)
            options, type = (0, self._byte()) if self.is_new else divmod(self._byte(), 16)
            if type == END:
                break
            if self.is_new and type <= ACCENT:
                options = self._byte()
            if type <= ACCENT and options & IS_NUDGED and (self._byte(), self._byte()) == (128, 128):
                self.position += 4
            if type == CHARACTER:
                _add_character(found, self._character(options, depth))
            elif type == TEMPLATE:
                selector, variation = self._selector()
                base = found.pop() if selector == SCRIPTS and found else EMPTY
                found.append(_template(selector, variation, self.objects(depth + 1), base))
            elif type in (LINE, PILE, MATRIX):
                found.append(self._container(type, options, depth))
            elif type == ACCENT:
                found.append(str(self._byte()))
            else:
                self._skip(type)
        return found

    def _number(self) -> int:
        """One byte, or two after a byte of 255."""
        first = self._byte()
        return first if first < 255 else self._byte() | self._byte() << 8

    def _selector(self) -> tuple[int, int]:
        selector, variation = self._byte(), self._byte()
        if self.is_new and variation & 0x80:
            variation = variation & 0x7F | self._byte() << 8
        self.position += 1  # its alignment
        return _in_version_3(selector, variation) if self.is_new else (selector, variation)

    def _skip(self, type: int) -> None:
        """Passes over a record that only says how things look."""
        size, has_name = 0, type in (FONT_DEFINITION, ENCODING)
        if type == RULER:
            size = 3 * self._byte()
        elif type == FONT:
            size, has_name = 2, not self.is_new
        elif type == SIZE:
            size = {100: 3, 101: 2}.get(self._byte(), 1)
        elif self.is_new and type in (COLOR, FONT_DEFINITION):
            self._number()
        elif type == COLOR_DEFINITION:
            options = self._byte()
            size, has_name = 8 if options & 1 else 6, options & 4 != 0
        elif type == PREFERENCES:
            self._skip_preferences()
        elif type >= FIRST_SIZED:
            size = self._number()
        self.position += size
        while has_name and self._byte():
            pass

    def _skip_preferences(self) -> None:
        """Options, two lists of lengths that each end in the nibble 15, and a list of styles."""
        self.position += 1
        for _ in range(2):
            left = self._byte()
            while left > 0:
                left -= divmod(self._byte(), 16).count(15)
        for _ in range(self._byte()):
            if self._number():
                self.position += 1

    def _container(self, type: int, options: int, depth: int) -> str:
        columns = 1
        if type == MATRIX:
            self.position += 3
            rows, columns = self._byte(), max(self._byte(), 1)
            self.position += (rows + 4) // 4 + (columns + 4) // 4  # two bits for each partition line
        elif type == PILE or options & HAS_SPACING:
            self.position += 2
        if type != MATRIX and options & HAS_RULER:
            self.position += self.data[self.position] == RULER  # not every writer gives its type
            self._skip(RULER)
        items = [] if type == LINE and options & IS_EMPTY else self.objects(depth + 1)
        if type == LINE or len(items) < 2:
            return _element("mrow", *items) if items else EMPTY
        cells = [_element("mtd", item) for item in items]
        lines = [_element("mtr", *cells[start : start + columns]) for start in range(0, len(cells), columns)]
        return _element("mtable", *lines)

    def _character(self, options: int, depth: int) -> str:
        face = (self._number() if self.is_new else self._byte()) - 128
        code = 0xFFFD if self.is_new and options & LACKS_UNICODE else self._byte() | self._byte() << 8
        if self.is_new:
            self.position += (1 if options & HAS_BYTE_CODE else 0) + (2 if options & HAS_WIDE_CODE else 0)
        sign = _sign(face, code)
        if sign.isdigit() or sign == ".":
            element = _element("mn", sign)
        elif sign.isalpha():
            element = f"{UPRIGHT}{sign}</mi>" if face in (TEXT, FUNCTION) else _element("mi", sign)
        else:
            element = "" if sign.isspace() else _element("mo", sign)
        has_accents = options & (HAS_NEW_ACCENTS if self.is_new else HAS_ACCENTS)
        for accent in self.objects(depth + 1) if has_accents else []:
            kind = int(accent) if accent.isdigit() else 0
            if kind in PRIMES:
                element = _element("msup", element or EMPTY, _element("mo", PRIMES[kind]))
            elif kind in ACCENTS:
                element = f'<mover accent="true">{element or EMPTY}<mo>{ACCENTS[kind]}</mo></mover>'
        return element


def _sign(face: int, code: int) -> str:
    if face == SPACE or code < 32 or code >> 8 in SPACES:
        return " "
    if face in SYMBOL_FACES and code < 128 and chr(code).isalpha():  # as early versions saved Greek
        return symbol_character(code, "symbol")
    return "|" if code in BARS else "\ufffd" if 0xD800 <= code < 0xF900 else escape(chr(code))


def _in_version_3(selector: int, variation: int) -> tuple[int, int]:
    """A version 5 template's selector and variation in version 3. The selector is -1 if we know no layout for it."""
    if selector < 8:
        return selector, variation & 3
    if selector == 9:
        return INTERVAL, variation
    if selector == 11 and variation & 2:
        return SLASH, 0
    if selector == 15:  # one to three integrals, perhaps with a loop
        return 20 + max(variation & 3, 1) + (3 if variation & 0xC else 0), 0
    if selector in (24, 25):
        return OVERBRACE if variation & 1 else UNDERBRACE, 0
    old = OLD_SELECTORS.get(selector, -1)
    return PRESCRIPTS if old == SCRIPTS and variation & 1 else old, 0


def _add_character(found: list[str], element: str) -> None:
    """Digits join into a number, and upright letters into a name."""
    for start, end in (("<mn>", "</mn>"), (UPRIGHT, "</mi>")):
        if found and element.startswith(start) and found[-1].startswith(start) and len(found[-1]) < 99:
            found[-1] = found[-1].removesuffix(end) + element.removeprefix(start)
            return
    if element:
        found.append(element)


def _element(tag: str, *children: str) -> str:
    return f"<{tag}>{''.join(children)}</{tag}>"


def _scripted(base: str, below: str, above: str, tags: tuple[str, str, str]) -> str:
    """`tags` are for a script below, one above, and both."""
    if below == EMPTY:
        return base if above == EMPTY else _element(tags[1], base, above)
    return _element(tags[0], base, below) if above == EMPTY else _element(tags[2], base, below, above)


def _template(selector: int, variation: int, slots: list[str], base: str) -> str:
    """The slots are in the template's order. Its own signs, such as a fence's brackets, come after them."""
    first, second, third = [*slots, EMPTY, EMPTY, EMPTY][:3]
    beside, around = ("msub", "msup", "msubsup"), ("munder", "mover", "munderover")
    if selector == INTERVAL:
        left, right = "()[]"[variation & 3], "()[]"[variation >> 4 & 3]
        return _element("mrow", _element("mo", left), first, _element("mo", right))
    if 0 <= selector < len(FENCES):
        left, right = FENCES[selector][0], FENCES[selector][1]
        opening = "" if variation == RIGHT_ONLY else _element("mo", left)
        return _element("mrow", opening, first, "" if variation == LEFT_ONLY else _element("mo", right))
    if selector == ROOT:
        return _element("msqrt", first) if second == EMPTY else _element("mroot", first, second)
    if selector == FRACTION:
        return _element("mfrac", first, second)
    if selector == SLASH:
        return _element("mrow", first, "<mo>/</mo>", second)
    if selector in (SCRIPTS, PRESCRIPTS):
        return _scripted(base, first, second, beside)
    if selector in OPERATORS:
        has_own_sign = OPERATORS[selector] == "?" and len(slots) > 3
        sign = slots[3].translate(OPERATOR_LETTERS) if has_own_sign else _element("mo", OPERATORS[selector])
        return _element("mrow", _scripted(sign, second, third, beside), first)
    if selector == LIMIT:
        return _scripted(first, second, third, around)
    if selector in OVER_SIGNS:
        return _element("mover", first, _element("mo", OVER_SIGNS[selector]))
    if selector == UNDERBAR:
        return _element("munder", first, "<mo>_</mo>")
    if selector in ARROWS:
        label = second if second.startswith("<mrow") else EMPTY
        below, above = (first, EMPTY) if variation else (label, first)
        arrow = slots[-1] if slots and slots[-1].startswith("<mo>") else _element("mo", ARROWS[selector])
        return _scripted(arrow, below, above, around)
    if selector in (OVERBRACE, UNDERBRACE):
        tag, sign = ("mover", "⏞") if selector == OVERBRACE else ("munder", "⏟")
        return _element(tag, _element(tag, first, _element("mo", sign)), second)
    return _element("mrow", *slots)
