"""Cuts a line's segments into pieces that each belong to one cell.

A cut falls at a rule, at a gap wider than a space, and between two numbers. Dot leaders go. A currency
sign, a bullet or a percent sign that stands apart joins what it belongs to.
"""

from typing import Final

from mypy_extensions import i32, i64

from unpress.layout.page.distances import (
    CELL_GAP,
    INDENT,
    LOOSE_EDGE,
    NARROW_GAP,
    NEAR_EDGE,
    SAME_EDGE,
    TOUCHING,
    WIDE_GAP,
    WIDEST_SPACE,
)
from unpress.layout.page.lines import MIDDLE
from unpress.layout.page.rules import Rule, RuleSet
from unpress.layout.page.segments import NUMBER, TEXT, Segment, kind_of, part_of, segment_of, words_of
from unpress.layout.tables.areas import TableLine
from unpress.layout.tables.wording import DASHES, is_bullet
from unpress.layout.text.characters import (
    PERIOD,
    SPACE,
    code_at,
    first_code,
    first_word,
    is_digit,
    is_letter,
    last_word,
    skip_digits,
)
from unpress.model.page import RIGHT_TO_LEFT, Run

CURRENCY_SIGNS: Final = "$€£¥₹₩₽₺₪¢"
LONGEST_CURRENCY: Final = 3  # characters, as in "US$"
DIGIT_GROUP: Final = 3  # digits, as in "12 345"
ELLIPSIS: Final = 0x2026
FEWEST_DOTS: Final = 4  # of a leader; three are an ellipsis
SHORTEST_LEADER: Final = "." * FEWEST_DOTS
SHORTEST_COLUMN_RULE: Final = 0.9  # em; shorter strokes are parts of signs
MOST_NUMBER_WORDS: Final = 8  # words


def cut_line(line: TableLine, verticals: RuleSet) -> TableLine | None:
    """None if the line is all leaders. A segment that needs no cut is its own piece."""
    groups: list[list[Run]] = []
    right = size = 0.0
    for run in without_leaders([run for segment in line.segments for run in segment.runs]):
        for part in _cut_run(run, verticals) if _may_be_cut(run, verticals) else [run]:
            if groups and not _is_cut_before(part, groups[-1][-1], right, max(size, part.size), verticals):
                groups[-1].append(part)
                right, size = max(right, part.right), max(size, part.size)
            else:
                groups.append([part])
                right, size = part.right, part.size
    pieces: list[Segment] = []
    index: i64 = 0
    for group in groups:
        while index + 1 < len(line.segments) and line.segments[index + 1].left <= group[0].left:
            index += 1
        whole = line.segments[index]
        piece = whole if whole.runs == group else segment_of(group)
        if pieces and _belong_together(pieces[-1], piece, verticals):
            piece = segment_of(pieces.pop().runs + group)
        pieces.append(piece)
    return TableLine(pieces) if pieces else None


def without_leaders(runs: list[Run]) -> list[Run]:
    """The dots of a leader may be one word, many words or many runs, and may touch their label."""
    if not _may_have_leader(runs):
        return runs
    kept: list[Run] = []
    dots: list[Run] = []
    for word in _split_at_dots(runs):
        is_dots = word.text == "." or not word.text.strip(".·…․‥")
        if dots and (not is_dots or word.left - dots[-1].right > WIDE_GAP * word.size):
            _keep_unless_leader(dots, kept)
            dots = []
        if is_dots:
            dots.append(word)
        else:
            kept.append(_without_dots(word) if word.text.endswith(SHORTEST_LEADER) else word)
    _keep_unless_leader(dots, kept)
    return kept


def _split_at_dots(runs: list[Run]) -> list[Run]:
    """The runs, with those that have dots cut into their words."""
    parts: list[Run] = []
    for run in runs:
        if len(run.edges) > 2 and _has_dots(run.text):
            words = words_of(run)
            parts += [part_of(run, words, index, index + 1) for index in range(len(words))]
        else:
            parts.append(run)
    return parts


def _may_have_leader(runs: list[Run]) -> bool:
    for run in runs:
        if _has_dots(run.text):
            return True
    return False


def _has_dots(text: str) -> bool:
    """Whether a dot stands next to another, or is a word of its own."""
    previous: i32 = SPACE
    for index in range(i64(len(text))):
        code = code_at(text, index)
        if (code == PERIOD and (previous == PERIOD or previous == SPACE)) or code == ELLIPSIS:
            return True
        previous = code
    return False


def _keep_unless_leader(dots: list[Run], kept: list[Run]) -> None:
    if len(dots) < FEWEST_DOTS - 1 and sum([len(run.text.replace("…", "..")) for run in dots]) < FEWEST_DOTS:
        kept.extend(dots)


def _without_dots(word: Run) -> Run:
    """A dot is about half a letter wide."""
    text = word.text.rstrip(".")
    dots = (len(word.text) - len(text)) * (1.0 if word.face.monospace else 0.5)
    edges = word.edges[:]
    edges[len(edges) - 1] = word.left + (word.right - word.left) * len(text) / (len(text) + dots)
    return word.part(text, edges)


def _may_be_cut(run: Run, verticals: RuleSet) -> bool:
    """Spares most runs the split into words."""
    if len(run.edges) == 2:
        return False
    for edge in range(2, i64(len(run.edges)), 2):
        if _is_set_apart(run.edges[edge - 1], run.edges[edge], run.size, run, verticals):
            return True
    return _has_digit(run.text)


def _has_digit(text: str) -> bool:
    return any(is_digit(code_at(text, index)) for index in range(i64(len(text))))


def _cut_run(run: Run, verticals: RuleSet) -> list[Run]:
    words = words_of(run)
    parts: list[Run] = []
    start: i64 = 0
    for index in range(1, i64(len(words))):
        left, right = run.edges[2 * index - 1], run.edges[2 * index]
        if _is_set_apart(left, right, run.size, run, verticals) or _are_two_numbers(
            words[index - 1], words[index], (right - left) / run.size, run
        ):
            parts.append(part_of(run, words, start, index))
            start = index
    parts.append(part_of(run, words, start, len(words)))
    return parts


def _is_cut_before(run: Run, last: Run, right: float, size: float, verticals: RuleSet) -> bool:
    if run.left - right > CELL_GAP * size:
        return True
    # A drawn rule through the end of a run shows that it is too long for its cell.
    start = max(last.left + LOOSE_EDGE * size, last.right - size)
    rule = _column_rule(start, last.right, run, verticals) if run.left - last.right > -size else None
    if rule is not None and rule.drawn and run.left > rule.at:
        return True
    if _is_set_apart(right, run.left, size, run, verticals):
        return True
    if is_letter(first_code(run.text)):
        return False
    before, after = last_word(last.text), first_word(run.text)
    return _are_two_numbers(before, after, (run.left - right) / size, run)


def _column_rule(left: float, right: float, run: Run, verticals: RuleSet) -> Rule | None:
    rule = verticals.crossing(left, right, run.baseline - MIDDLE * run.size)
    return rule if rule is not None and rule.end - rule.start > SHORTEST_COLUMN_RULE * run.size else None


def _is_set_apart(left: float, right: float, size: float, run: Run, verticals: RuleSet) -> bool:
    """Whether the gap from `left` to `right` is wide, or has a rule."""
    gap = (right - left) / size
    if gap > (CELL_GAP if run.face.monospace else WIDEST_SPACE):
        return True
    overruns = gap < -NEAR_EDGE  # text that is too long for its cell lies over the next one's
    rule = _column_rule(
        right - size if overruns else left - SAME_EDGE * size, right + SAME_EDGE * size, run, verticals
    )
    return rule is not None and (rule.drawn or gap > NARROW_GAP)


def _are_two_numbers(before: str, after: str, gap: float, run: Run) -> bool:
    """Whether two words that are `gap` em apart are numbers of their own, and not the parts of one."""
    if gap < TOUCHING or kind_of(after) != NUMBER or kind_of(before) != NUMBER:
        return False
    if after[0] in "([±" or before[-1] in ",;:-–":
        return False
    is_digit_group = skip_digits(after, 0) == DIGIT_GROUP and before[-1].isdigit()
    if is_digit_group and len(before.lstrip("-−+(<>$€£")) <= DIGIT_GROUP and "." not in before:
        return gap > NARROW_GAP and not run.face.monospace
    return True


def _belong_together(left: Segment, right: Segment, verticals: RuleSet) -> bool:
    gap = (right.left - left.right) / right.size
    if left.kind != NUMBER and len(left.text) <= LONGEST_CURRENCY and left.text[-1] in CURRENCY_SIGNS:
        joins = right.kind == NUMBER or right.text in DASHES
    elif is_bullet(left.text):
        joins = right.kind == TEXT and gap < INDENT and not right.flags & RIGHT_TO_LEFT
    else:
        is_number = left.kind == NUMBER and left.words <= MOST_NUMBER_WORDS
        joins = is_number and gap < WIDE_GAP and right.text in ("%", ")", ")%", "%)")
    rule = verticals.crossing(left.right, right.left, right.middle()) if joins else None
    return joins and (rule is None or not rule.drawn)
