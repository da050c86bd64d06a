"""A line of text: its runs, and the measures that later stages weigh."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.layout.page.distances import LARGER, WIDE_GAP
from unpress.layout.page.sorting import sort_by
from unpress.layout.text.bidi import logical_text
from unpress.layout.text.characters import (
    COMMA,
    code_at,
    ends_sentence,
    first_code,
    is_letter_or_digit,
    last_code,
)
from unpress.layout.text.markers import LONGEST_LABEL, is_label
from unpress.model.characters import is_unspaced
from unpress.model.geometry import Box
from unpress.model.inlines import BOLD, CODE, ITALIC, STRIKE, SUBSCRIPT, SUPERSCRIPT
from unpress.model.page import (
    FAKE_BOLD,
    FAKE_ITALIC,
    RECOGNIZED,
    RIGHT_TO_LEFT,
    SPACE_AFTER,
    SPACE_BEFORE,
    STRUCK,
    Run,
)

# In em.
WORD_GAP: Final = 0.14  # a wider gap between runs is a space
UNSPACED_WORD_GAP: Final = 0.6  # the same between Chinese or Japanese characters
DRAWN_SPACE_GAP: Final = 0.04  # a space glyph counts unless the next run is drawn over it
SCRIPT_SIZE: Final = 0.88
SUPERSCRIPT_RISE: Final = 0.17
SUBSCRIPT_DROP: Final = 0.07
MIDDLE: Final = 0.3  # from the baseline up to the middle of the letters
UNSPACED_WORD: Final = 2.0  # the width that counts as a word where there are no spaces

STACKED_SHIFT: Final = 0.4  # from the baseline, for the parts of a fraction
STACKED_OVERLAP: Final = 0.3  # of those parts

MATH_WEIGHT: Final = 0.2  # of a formula's width, in choosing a line's main run
MOST_SPACE_GROWTH: Final = 1.5  # times the smaller of two sizes, for the size of the space between them
MOST_UNSPACED_WORDS: Final = 100  # that a line counts as
NEARLY_ALL: Final = 0.9  # of a line's width
ALL_STYLES: Final = BOLD | ITALIC | STRIKE | CODE | SUPERSCRIPT | SUBSCRIPT

# Line.role
PROSE: Final = 0
CODE_LINE: Final = 1
FORMULA_LINE: Final = 2
CONTENTS_LINE: Final = 3
RULE_LINE: Final = 4  # a row of dots or dashes


@final
@mypyc_attr(acyclic=True)
class Line:
    """`runs` are left to right, and `text` is in logical order. `main` is the run that sets size and baseline.

    On a page that reads from right to left, `left` and `right` are mirrored, so that lines always start at `left`.
    """

    def __init__(self, run: Run, order: i64) -> None:
        self.runs = [run]
        self.main = run
        self.order = order
        self.left = run.left
        self.right = run.right
        self.top = run.top
        self.bottom = run.bottom
        self.baseline = run.baseline
        self.size = run.size
        self.flags: i64 = run.flags
        self.shuffled = False  # its runs were not drawn from left to right
        self.drawn_bullet = False
        self.box_number: i64 = 0  # of the card or sidebar that it is in, from 1
        self.role: i64 = PROSE
        # `measure` sets the rest.
        self.text = run.text
        self.words: i64 = 0
        self.style: i64 = 0  # the emphasis that nearly all of it has
        self.uniform = True  # one style and one link throughout
        self.math_share = 0.0
        self.is_closed = False  # it ends a sentence
        # These hold only while it is a segment: see segments.py.
        self.kind: i64 = 0
        self.is_long = False  # it could be a line of prose
        self.is_packed = False  # it may be several cells with no wide gap between them
        self.taken = False  # by a table
        self.first: i64 = 0  # the columns that it covers there
        self.last: i64 = 0
        self.rank: i64 = 0  # in drawing order, among the pieces of that table

    def add(self, run: Run) -> None:
        if run.right <= self.left + 0.5 * run.size and run.left < self.left:
            self.shuffled = True
        self.runs.append(run)
        self.left = min(self.left, run.left)
        self.right = max(self.right, run.right)
        self.top = min(self.top, run.top)
        self.bottom = max(self.bottom, run.bottom)
        self.flags |= run.flags
        stacked = (
            run.size < LARGER * self.size and abs(run.baseline - self.baseline) > STACKED_SHIFT * self.size
        )
        if _weight(run) > _weight(self.main) and not stacked:
            self.main = run
            self.baseline = run.baseline
            self.size = run.size

    def absorb(self, other: "Line") -> None:
        """Take the runs of another piece of the same row. The line must be measured again."""
        left = min(self.left, other.left)
        right = max(self.right, other.right)
        if other.runs[0].left < self.runs[-1].left:
            self.shuffled = True
        for run in other.runs:
            self.add(run)
        self.left = left
        self.right = right
        self.order = min(self.order, other.order)

    def box(self) -> Box:
        return (self.left, self.top, self.right, self.bottom)

    def width(self) -> float:
        return self.right - self.left

    def centre(self) -> float:
        return (self.left + self.right) / 2

    def middle(self) -> float:
        return self.baseline - MIDDLE * self.size

    def lines_up_with(self, other: "Line", tolerance: float) -> bool:
        """Whether their lefts, rights or centres are within `tolerance` em."""
        offset = min(abs(self.left - other.left), abs(self.right - other.right))
        return min(offset, abs(self.centre() - other.centre())) < tolerance * self.size


def _weight(run: Run) -> float:
    weight = (run.right - run.left) * run.size * run.size
    return MATH_WEIGHT * weight if run.face.math else weight


def emphasis(run: Run) -> i64:
    face = run.face
    style: i64 = 0
    if face.bold or run.flags & FAKE_BOLD:
        style |= BOLD
    if (face.italic or run.flags & FAKE_ITALIC) and not face.math:
        style |= ITALIC
    if face.monospace and not run.flags & RECOGNIZED and not is_unspaced(first_code(run.text)):
        style |= CODE
    return style | STRIKE if run.flags & STRUCK else style


def script(run: Run, base: Run) -> i64:
    if run.size > SCRIPT_SIZE * base.size or run.flags & RECOGNIZED:
        return 0
    rise = base.baseline - run.baseline
    if rise > SUPERSCRIPT_RISE * base.size:
        return SUPERSCRIPT
    return SUBSCRIPT if rise < -SUBSCRIPT_DROP * base.size else 0


def is_spaced(before: Run, after: Run) -> bool:
    """Whether a space lies between two neighbours in a line."""
    size = min(before.size, after.size)
    gap = after.left - before.right
    drawn = before.flags & SPACE_AFTER != 0 or after.flags & SPACE_BEFORE != 0
    first = first_code(after.text)
    if is_unspaced(last_code(before.text)) and is_unspaced(first):
        return gap > (0.5 * UNSPACED_WORD_GAP if drawn else UNSPACED_WORD_GAP) * size
    if drawn:
        return gap > DRAWN_SPACE_GAP * size or gap < -size
    if gap < -STACKED_OVERLAP * size:  # stacked, as the parts of a fraction are
        overprints = gap < -size and len(before.edges) > 2 and before.color != after.color
        return overprints or abs(after.baseline - before.baseline) > size
    if (first == ord(".") or first == COMMA or first == ord(")")) and not is_letter_or_digit(
        code_at(after.text, 1)
    ):
        return gap > 2.0 * WORD_GAP * max(before.size, after.size)  # a slanted letter is given room
    return gap > WORD_GAP * min(MOST_SPACE_GROWTH * size, max(before.size, after.size))


def measure(line: Line) -> None:
    """Set the text, and the counts and shares, from the runs."""
    if len(line.runs) == 1:
        line.words = len(line.main.edges) >> 1
        line.style = emphasis(line.main)
        line.math_share = 1.0 if line.main.face.math else 0.0
        line.uniform = line.main.formula is None
    else:
        if line.shuffled:
            line.runs = sort_by(line.runs, vec[float]([run.left for run in line.runs]))
            line.shuffled = False
        _measure_text(line)
        _measure_styles(line)
    if line.flags & RIGHT_TO_LEFT:
        line.text = logical_text(line.text if len(line.runs) > 1 else line.main.text)
    elif is_unspaced(first_code(line.main.text)) or is_unspaced(last_code(line.main.text)):
        line.words = max(line.words, min(i64(len(line.text)) >> 1, MOST_UNSPACED_WORDS))
    last = line.runs[-1]
    has_mark = len(line.runs) > 1 and script(last, line.main) == SUPERSCRIPT
    line.is_closed = ends_sentence(line.runs[-2].text if has_mark else line.text)


def _measure_text(line: Line) -> None:
    pieces: list[str] = []
    words: i64 = 1
    previous: Run | None = None
    for run in line.runs:
        if previous is not None and is_spaced(previous, run):
            pieces.append(" ")
            words += 1
        pieces.append(run.text)
        words += (len(run.edges) >> 1) - 1
        previous = run
    line.text = "".join(pieces)
    line.words = words


def _measure_styles(line: Line) -> None:
    main_style = emphasis(line.main)
    link = line.main.link
    number = line.runs[0] if main_style and is_label(line.runs[0].text) else None  # it may be in plain type
    total = bold = italic = code = math = formulas = 0.0
    uniform = True
    for run in line.runs:
        style = emphasis(run)
        shifted = script(run, line.main)
        if style != main_style or shifted or run.link != link or run.formula is not None:
            uniform = False
        width = run.right - run.left
        if run.face.math:
            math += width
        if run.formula is not None:
            formulas += width
        if shifted or run.formula is not None or (run is number and style != main_style):
            continue
        total += width
        if style & BOLD or (main_style & BOLD and (style & CODE or run.face.math)):
            bold += width  # fonts for code and mathematics often have no bold
        if style & ITALIC:
            italic += width
        if style & CODE:
            code += width
    enough = NEARLY_ALL * total
    line.style = (
        (BOLD if bold > enough else 0) | (ITALIC if italic > enough else 0) | (CODE if code > enough else 0)
    )
    line.uniform = uniform and not main_style & STRIKE
    line.math_share = math / (total + formulas) if total + formulas > 0.0 else 0.0


def first_word_width(line: Line) -> float:
    if is_unspaced(first_code(line.text)):
        return UNSPACED_WORD * line.size
    if line.flags & RIGHT_TO_LEFT:
        edges = line.runs[-1].edges
        return edges[len(edges) - 1] - edges[len(edges) - 2]
    start = line.runs[0].left
    previous: Run | None = None
    for run in line.runs:
        if previous is not None and is_spaced(previous, run):
            return previous.right - start
        if len(run.edges) > 2:
            return run.edges[1] - start
        previous = run
    return line.width()


def second_word_offset(line: Line) -> float:
    """How far from the start of the line its second word begins."""
    first = line.runs[0]
    if line.flags & RIGHT_TO_LEFT or (len(first.edges) == 2 and len(first.text) > LONGEST_LABEL):
        return WIDE_GAP * line.size
    if len(first.edges) > 2:
        return first.edges[2] - first.left
    return line.runs[1].left - first.left if len(line.runs) > 1 else line.size


def last_word_gap(line: Line) -> float:
    """The gap before the line's last run."""
    if len(line.runs) < 2:
        return 0.0
    if line.flags & RIGHT_TO_LEFT:
        return line.runs[1].left - line.runs[0].right
    return line.runs[-1].left - line.runs[-2].right
