"""Finds the numbers that count lines, in any margin of a manuscript or court paper, or beside a listing.

They count down the page by ones, fives or tens. Unlike the numbers of a list or a table, they also stand beside
empty lines and beside lines that continue a sentence.
"""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.blocks.measures import WRAPPED_WORDS
from unpress.layout.page.distances import LOOSE_EDGE, OVERLAPPING_PITCH
from unpress.layout.page.frame import Frame
from unpress.layout.page.sorting import first_at_least, sort_by
from unpress.layout.text.characters import ends_sentence, first_code, is_lower, last_word, skip_digits
from unpress.layout.text.markers import PAGE_WORDS
from unpress.model.page import Run

STEPS: Final = (1, 5, 10)
LONGEST_LINE_NUMBER: Final = 4  # digits
FEWEST_NUMBERS: Final = 3  # that count by ones
FULL_PAGE: Final = 15  # numbers; with so many in the page's margin, empty lines count as evidence
MOST_SERIES: Final = 12  # of a page that are judged
SIDE_MARGIN: Final = 0.22  # of the page's width
FOOT_HEIGHT: Final = 0.12  # of the page's height
STRAY_PLACES: Final = 3  # runs at each end of the drawing order, where a page number is drawn
SMALLER_TYPE: Final = 0.85  # times the size of the line
WRAPPED_SHARE: Final = 0.25  # of the numbered lines
ON_BASELINE: Final = 0.15  # em; the number of a footnote is raised further


def split_line_numbers(runs: list[Run], frame: Frame) -> tuple[list[list[Run]], list[Run]]:
    """Each series of line numbers from the top, and the other runs. A page number among the text counts as one."""
    numbers = [runs[index] for index in range(i64(len(runs))) if _may_count_lines(runs, index, frame.width)]
    found = [series for series in _series(numbers, frame.width) if _counts_lines(series, runs, frame.width)]
    ends = runs[:STRAY_PLACES] + runs[max(STRAY_PLACES, len(runs) - STRAY_PLACES) :]
    found += [[run] for run in ends if _is_stray(run, runs, frame)]
    if not found:
        return [], runs
    taken = {run for series in found for run in series}
    return found, [run for run in runs if run not in taken]


def _is_stray(number: Run, runs: list[Run], frame: Frame) -> bool:
    """Whether a run is the page's number at its foot, on the row of a line of the body that is drawn apart from it."""
    if number.top < (1.0 - FOOT_HEIGHT) * frame.height or last_word(number.text) != str(frame.page.number):
        return False
    if len(number.edges) > 2 and number.text.rpartition(" ")[0].lower() not in PAGE_WORDS:
        return False
    beside = [
        run for run in runs if run is not number and run.top < number.bottom and run.bottom > number.top
    ]
    return len(beside) > 0 and all(
        run.baseline != number.baseline and (run.size != number.size or run.face is not number.face)
        for run in beside
    )


def _may_count_lines(runs: list[Run], index: i64, width: float) -> bool:
    """Whether a run is a number near a side of the page, or is drawn next to larger text or before code."""
    run = runs[index]
    if not _is_number(run.text):
        return False
    if run.right < SIDE_MARGIN * width or run.left > (1.0 - SIDE_MARGIN) * width:
        return True
    before, after = runs[max(index - 1, 0)], runs[min(index + 1, i64(len(runs)) - 1)]
    if (
        max(before.size, after.size) * SMALLER_TYPE > run.size
        or after.face.monospace
        or before.face.monospace
    ):
        return True
    return run.size < SMALLER_TYPE * runs[len(runs) >> 1].size or run.size < SMALLER_TYPE * runs[0].size


def _is_number(text: str) -> bool:
    return len(text) <= LONGEST_LINE_NUMBER and skip_digits(text, 0) == len(text) and text.isdecimal()


def _series(numbers: list[Run], width: float) -> list[list[Run]]:
    """Numbers that count in even steps, each below the last, and by fives or tens only with that many lines between."""
    if not numbers:
        return []
    waiting: dict[int, list[list[Run]]] = {}  # by the last number
    found: list[list[Run]] = []
    for run in sort_by(numbers, vec[float]([number.baseline for number in numbers])):
        value = int(run.text)
        series = _continued_series(run, value, waiting)
        series.append(run)
        if len(series) == 1:
            found.append(series)
        waiting.setdefault(value, []).append(series)
    found = [series for series in found if len(series) >= FEWEST_NUMBERS or _is_sparse(series, width)]
    return sort_by(found, vec[float]([-float(len(series)) for series in found]))[:MOST_SERIES]


def _is_sparse(series: list[Run], width: float) -> bool:
    """Whether it counts by fives or tens. A page's only number must stand in the margin."""
    first = series[0]
    if len(series) > 1:
        return int(series[1].text) - int(first.text) > 1
    in_margin = first.right < SIDE_MARGIN * width or first.left > (1.0 - SIDE_MARGIN) * width
    return in_margin and int(first.text) > 0 == int(first.text) % STEPS[1]


def _continued_series(run: Run, value: int, waiting: dict[int, list[list[Run]]]) -> list[Run]:
    for step in STEPS:
        if value % step == 0 and value - step in waiting:
            for series in waiting[value - step][-MOST_SERIES:]:
                last = series[-1]
                is_below = last.left < run.right and last.right > run.left and last.size == run.size
                if is_below and run.baseline - last.baseline > OVERLAPPING_PITCH * step * run.size:
                    if int(last.text) == value - step and (
                        len(series) < 2 or int(series[-2].text) == value - 2 * step
                    ):
                        return series
    return []


def _counts_lines(numbers: list[Run], runs: list[Run], width: float) -> bool:
    lines = _lines_beside(numbers, runs)
    if not lines:
        return False
    small = code = wrapped = long = 0
    for index, run in lines.items():
        number = numbers[index]
        if abs(number.baseline - run.baseline) > ON_BASELINE * run.size and len(numbers) < FULL_PAGE:
            continue
        small += number.size < SMALLER_TYPE * run.size
        code += run.face.monospace and not number.face.monospace and run.left > number.left
        long += _is_long(run)
        above = lines.get(index - 1, run)
        is_open = _is_long(above) and not ends_sentence(above.text)
        wrapped += is_open and _is_long(run) and is_lower(first_code(run.text))
    is_small = 2 * small > len(lines)
    in_margin = _is_in_margin(numbers, runs, width)
    if len(numbers) == 1:
        return in_margin and is_small and long == 1
    if _is_sparse(numbers, width):  # the items of an order count by tens, and marks in an exam by fives
        by_fives = len(numbers) >= FEWEST_NUMBERS and int(numbers[1].text) - int(numbers[0].text) == STEPS[1]
        return (is_small and long > 0) or (
            in_margin and (2 * wrapped >= len(numbers) or (by_fives and long > 0))
        )
    if 2 * code > len(lines):  # in a table of codes and names, the names would line up
        starts = [run.left for run in lines.values()]
        return is_small or max(starts) - min(starts) > numbers[0].size
    if in_margin and len(numbers) >= FULL_PAGE and long:
        wrapped += len(numbers) - len(lines)
    return (in_margin or is_small) and wrapped >= WRAPPED_SHARE * len(numbers)


def _is_long(run: Run) -> bool:
    return len(run.edges) > 2 * WRAPPED_WORDS


def _lines_beside(numbers: list[Run], runs: list[Run]) -> dict[int, Run]:
    """The nearest run on each number's row, by the number's index. Empty if other text stands among the numbers."""
    left = min([number.left for number in numbers])
    right = max([number.right for number in numbers])
    baselines = vec[float]([number.baseline for number in numbers])
    lines: dict[int, Run] = {}
    for run in runs:
        row = first_at_least(baselines, run.baseline - LOOSE_EDGE * run.size)
        if row == len(numbers) or run.bottom < numbers[0].top or run is numbers[row]:
            continue
        if run.left < right and run.right > left:
            return {}
        if baselines[row] < run.baseline + LOOSE_EDGE * run.size:
            if row not in lines or _distance(run, left, right) < _distance(lines[row], left, right):
                lines[row] = run
    return lines


def _is_in_margin(numbers: list[Run], runs: list[Run], width: float) -> bool:
    """Whether they are near a side of the page, with no text further out."""
    first, last = numbers[0], numbers[-1]
    beside = [run for run in runs if run.bottom > first.top and run.top < last.bottom]
    if last.right < SIDE_MARGIN * width:
        return all(run.right > last.left for run in beside)
    return last.left > (1.0 - SIDE_MARGIN) * width and all(run.left < last.right for run in beside)


def _distance(run: Run, left: float, right: float) -> float:
    return run.left - right if run.left > left else left - run.right
