"""Segments: the stretches of a line between wide gaps, each measured and classified once.

Tables, boxes and gutters are found among them. Those that no table takes are then joined into lines of text.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import WIDEST_SPACE
from unpress.layout.page.lines import Line, measure
from unpress.layout.page.sorting import sort_by
from unpress.layout.text.characters import (
    COLON,
    code_at,
    is_digit,
    is_letter,
    last_code,
    last_word_start,
    word_start,
)
from unpress.layout.text.leaders import leader_start
from unpress.layout.text.markers import is_label
from unpress.model.inlines import BOLD
from unpress.model.page import RUN_GAP, SPACE_AFTER, SPACE_BEFORE, Run
from unpress.runtime.budget import Budget

Segment = Line  # one without a wide gap

# Segment.kind
TEXT: Final = 1
NUMBER: Final = 2  # with any sign, brackets, range or short unit
SYMBOL: Final = 3  # no letter or digit: a dash for "none", a tick, an arrow

ROW_TOLERANCE: Final = 0.55  # em between the baselines of one row, superscripts included
INITIAL_SIZE: Final = 1.9  # a letter this many times larger than its neighbour is a drop capital
PROSE_WIDTH: Final = 11.0  # em; a line of prose is at least this wide
PROSE_WORDS: Final = 4
LONGEST_UNIT: Final = 2  # letters after a number


def split_segments(runs: list[Run], budget: Budget) -> list[Segment]:
    """Every run lands in one segment, and both stay in drawing order."""
    segments: list[Segment] = []
    segment: Segment | None = None
    for index in range(i64(len(runs))):
        budget.tick()
        run = runs[index]
        if segment is not None and adjoins(segment, run):
            segment.add(run)
        else:
            segment = Line(run, index)
            segments.append(segment)
    for segment in segments:
        _classify(segment)
    return segments


def adjoins(line: Line, run: Run) -> bool:
    """Whether the run goes on where the line ends, with no wide gap."""
    size = max(line.size, run.size)
    if not -size < run.left - line.right <= RUN_GAP * size:
        return False
    shift = abs(run.baseline - line.baseline)
    return shift <= ROW_TOLERANCE * size and not is_drop_capital(line, run)


def is_drop_capital(line: Line, run: Run) -> bool:
    smaller = min(line.size, run.size)
    return max(line.size, run.size) > INITIAL_SIZE * smaller and abs(run.baseline - line.baseline) > smaller


def segment_of(runs: list[Run]) -> Segment:
    """A new segment of these runs, in this order."""
    segment = Line(runs[0], runs[0].order)
    for index in range(1, i64(len(runs))):
        segment.add(runs[index])
    segment.shuffled = False
    _classify(segment)
    return segment


def _classify(segment: Segment) -> None:
    measure(segment)
    segment.kind = kind_of(segment.text)
    segment.is_long = segment.words >= PROSE_WORDS and segment.width() >= PROSE_WIDTH * segment.size
    segment.is_packed = segment.words > 1 and (_ends_in_numbers(segment.text) or _has_tab(segment.runs))


def kind_of(text: str) -> i64:
    digits: i64 = 0
    letters: i64 = 0
    for index in range(i64(len(text))):
        code = code_at(text, index)
        if is_digit(code):
            digits += 1
        elif is_letter(code):
            letters += 1
            if letters > LONGEST_UNIT or digits == 0:
                return TEXT
    return NUMBER if digits else SYMBOL


def _ends_in_numbers(text: str) -> bool:
    """Whether the text ends in several numbers, or in a leader and a number."""
    last = last_code(text)
    if not (
        is_digit(last) or last == ord("%") or (last == ord(")") and is_digit(code_at(text, len(text) - 2)))
    ):
        return False
    end = last_word_start(text)
    if end == 0 or kind_of(text[end:]) != NUMBER:
        return False
    if leader_start(text, end) < end:
        return True
    start = word_start(text, end - 1)
    return is_digit(code_at(text, start - 2)) and kind_of(text[start : end - 1]) == NUMBER


def _has_tab(runs: list[Run]) -> bool:
    """Whether the style changes after a gap that is too wide for a space, and follows no list marker."""
    for index in range(1, i64(len(runs))):
        before, after = runs[index - 1], runs[index]
        if after.left - before.right > WIDEST_SPACE * after.size and not (
            before.face.math or after.face.math
        ):
            if not (before.face.monospace and after.face.monospace) and not is_label(before.text):
                return True
    return False


def is_field_name(segment: Segment) -> bool:
    """Whether it is a few words that are bold or end in a colon, as the label of a value is."""
    return segment.words <= PROSE_WORDS and (segment.style & BOLD != 0 or last_code(segment.text) == COLON)


def part_of(run: Run, words: list[str], start: i64, end: i64) -> Run:
    """A run of the words from `start` to `end`."""
    if start == 0 and end == len(words):
        return run
    part = run.part(" ".join(words[start:end]), run.edges[2 * start : 2 * end])
    part.flags |= (SPACE_BEFORE if start > 0 else 0) | (SPACE_AFTER if end < len(words) else 0)
    return part


def words_of(run: Run) -> list[str]:
    """The words that `run.edges` bound, or else the whole text."""
    words = run.text.split(" ")
    return words if 2 * len(words) == len(run.edges) else [run.text]


def by_baseline(segments: list[Segment]) -> list[Segment]:
    return sort_by(segments, vec[float]([segment.baseline for segment in segments]))


def by_left(segments: list[Segment]) -> list[Segment]:
    return sort_by(segments, vec[float]([segment.left for segment in segments]))


def are_interleaved(left: list[Segment], right: list[Segment]) -> bool:
    """Whether drawing goes back and forth between two sides, as it does in a table but not in columns of text.

    Each side is sorted from the top. Their first and third quartiles are compared, which a stray title does not move.
    """
    if not left or not right:
        return False
    return _lower_quartile(right) < _upper_quartile(left) and _lower_quartile(left) < _upper_quartile(right)


def _lower_quartile(segments: list[Segment]) -> i64:
    return segments[(len(segments) - 1) >> 2].runs[0].order


def _upper_quartile(segments: list[Segment]) -> i64:
    return segments[len(segments) - 1 - (len(segments) >> 2)].runs[0].order
