"""Finds the white strips that run down through a page.

`find_gaps` gives those between a table's columns, which a few cells may cross. `split_at_gutters` gives those beside
prose, which no table crosses. `Strips` gives those that stay clear between the regions of the reading order.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.layout.page.distances import DOUBLE_PITCH, INDENT, LOOSE_EDGE, SAME_EDGE, WIDEST_SPACE
from unpress.layout.page.regions import Region, from_left
from unpress.layout.page.segments import Segment, are_interleaved
from unpress.layout.text.characters import first_code, is_letter, is_upper
from unpress.model.boxes import FAR
from unpress.runtime.budget import Budget

NARROWEST_GUTTER: Final = 3.0  # points
BINS_PER_EM: Final = 16.0
MOST_BINS: Final = 8000.0
OVERSHOOT: Final = 0.5  # points by which text must pass a gap to cross it
WIDEST_GUTTER: Final = 5.0  # em
RAGGEDNESS: Final = 0.25  # of a paragraph's width, by which the ends of its lines differ
PARAGRAPH_LINES: Final = 3  # the fewest that show a gutter
MOST_OPEN_PARAGRAPHS: Final = 8
MOST_ATTEMPTS: Final = 24  # cuts of a page, and gutters that are tried for one cut
MOST_ROW_CELLS: Final = 32  # that are looked at


@final
class Gap:
    """Free of text from `left` to `right`, but for `crossings` segments that span it."""

    def __init__(self, left: float, right: float, crossings: i64 = 0, ruled: bool = False) -> None:
        self.left = left
        self.right = right
        self.x = (left + right) / 2
        self.crossings = crossings
        self.ruled = ruled

    def is_crossed_by(self, segment: Segment) -> bool:
        spans = segment.left < self.left - OVERSHOOT and segment.right > self.right + OVERSHOOT
        return spans and not segment.is_packed

    def narrow_for(self, segment: Segment) -> bool:
        """Narrow the gap to pass beside the segment. False if too little would be left."""
        if segment.right <= self.left or segment.left >= self.right:
            return True
        before = segment.left - self.left
        after = self.right - segment.right
        if max(before, after) < WIDEST_SPACE * segment.size:
            return False
        self.left, self.right = (self.left, segment.left) if before > after else (segment.right, self.right)
        self.x = (self.left + self.right) / 2
        return True


@final
class Strips:
    """The clear strips between regions. `spans` has the left and right of each stretch that regions cover."""

    def __init__(self) -> None:
        self.spans = vec[float]()

    def count(self) -> i64:
        return (len(self.spans) >> 1) - 1

    def cover(self, regions: list[Region]) -> None:
        """Narrow or close the strips that these regions reach into. They are sorted from the left."""
        spans, merged = self.spans, vec[float]()
        old: i64 = 0
        new: i64 = 0
        while old < len(spans) or new < len(regions):
            if new >= len(regions) or (old < len(spans) and spans[old] <= regions[new].left):
                left, right = spans[old], spans[old + 1]
                old += 2
            else:
                left, right = regions[new].left, regions[new].right
                new += 1
            last = len(merged) - 1
            if last > 0 and left < merged[last] + NARROWEST_GUTTER:
                merged[last] = max(merged[last], right)
            else:
                merged = append(append(merged, left), right)
        self.spans = merged


def split_at_strips(regions: list[Region]) -> list[list[Region]]:
    """The regions of each stretch between clear strips, from the left."""
    regions = from_left(regions)
    strips = Strips()
    strips.cover(regions)
    groups: list[list[Region]] = [[]]
    for region in regions:
        if len(groups) <= strips.count() and region.left >= strips.spans[2 * len(groups)]:
            groups.append([])
        groups[-1].append(region)
    return groups


def find_gaps(segments: list[Segment]) -> list[Gap]:
    """From the left, the valleys in the count of segments over each x that are at most half as high as their sides."""
    left, right, size = FAR, -FAR, FAR
    for segment in segments:
        left, right, size = min(left, segment.left), max(right, segment.right), min(size, segment.size)
    gaps: list[Gap] = []
    if not 0.0 < right - left < FAR:
        return gaps
    step = max((right - left) / MOST_BINS, size / BINS_PER_EM)
    changes = vec[i64]([0] * (int((right - left) / step) + 2))
    for segment in segments:
        if left <= segment.left <= segment.right <= right:
            changes[int((segment.left - left) / step)] += 1
            changes[int((segment.right - left) / step) + 1] -= 1
    height: i64 = 0
    peak: i64 = 0
    floor: i64 = 0  # the lowest count since the peak, and the longest stretch at that count
    start: i64 = 0
    end: i64 = 0
    changed: i64 = 0
    for index in range(len(changes)):
        if changes[index] == 0:
            continue
        if height < floor or (height == floor and index - changed > end - start):
            floor, start, end = height, changed, index
        height += changes[index]
        changed = index
        is_valley = floor < peak and 2 * floor <= min(peak, height) and height > floor
        if is_valley:
            gaps.append(Gap(left + float(start) * step, left + float(end) * step, floor))
        if is_valley or height >= peak:
            peak, floor, start, end = height, height, index, index
    return gaps


def split_at_gutters(segments: list[Segment], budget: Budget) -> list[list[Segment]]:
    """The parts that gutters cut the text into, in reading order. The text and each part are sorted by baseline."""
    parts: list[list[Segment]] = []
    waiting = [segments]
    cuts: i64 = 0
    while waiting:
        part = waiting.pop()
        pieces = _cut_at_gutter(part, budget) if cuts < MOST_ATTEMPTS else []
        if pieces:
            cuts += 1
            waiting.extend(pieces[::-1])
        elif part:
            parts.append(part)
    return parts


def has_gutter(segments: list[Segment], budget: Budget) -> bool:
    return len(_cut_at_gutter(segments, budget)) > 0


@final
class _Paragraph:
    """Long segments of one width under one another. `start` is the index of the first in the text."""

    def __init__(self, segment: Segment, start: i64) -> None:
        self.lines = [segment]
        self.left = segment.left
        self.right = segment.right
        self.start = start

    def take(self, segment: Segment) -> bool:
        last = self.lines[-1]
        if not 0.0 < segment.baseline - last.baseline < DOUBLE_PITCH * segment.size:
            return False
        if abs(segment.left - last.left) > INDENT * segment.size:
            return False
        if abs(segment.right - last.right) > RAGGEDNESS * (self.right - self.left):
            return False
        self.lines.append(segment)
        self.left, self.right = min(self.left, segment.left), max(self.right, segment.right)
        return True


def _cut_at_gutter(segments: list[Segment], budget: Budget) -> list[list[Segment]]:
    """What lies above the first gutter, left of it, right of it and below it. Empty if there is no gutter.

    A gutter is a gap beside a paragraph of prose, with text on its other side that is no part of the same rows.
    """
    paragraphs: list[_Paragraph] = []
    attempts: i64 = 0
    for index in range(i64(len(segments))):
        budget.tick()
        paragraph = _add_line(segments[index], index, paragraphs) if segments[index].is_long else None
        count: i64 = 0 if paragraph is None else len(paragraph.lines)
        # Checking at 3, 4, 8, 16... lines keeps the work linear.
        if paragraph is None or count < PARAGRAPH_LINES or (count > PARAGRAPH_LINES and count & (count - 1)):
            continue
        gap = _gap_beside(paragraph, segments[paragraph.start : index + 1])
        if gap is None:
            continue
        start = _gutter_end(gap, segments, paragraph.start, -1)
        end = _gutter_end(gap, segments, index, 1) + 1
        left = [segment for segment in segments[start:end] if segment.left < gap.x]
        right = [segment for segment in segments[start:end] if segment.left >= gap.x]
        if not (_is_drawn_whole(paragraph) and are_interleaved(left, right)):  # as the cells of rows are
            return [segments[:start], left, right, segments[end:]]
        attempts += 1
        if attempts > MOST_ATTEMPTS:
            break
    return []


def _add_line(segment: Segment, index: i64, paragraphs: list[_Paragraph]) -> _Paragraph:
    count: i64 = len(paragraphs)
    for back in range(min(count, MOST_OPEN_PARAGRAPHS)):
        if paragraphs[count - 1 - back].take(segment):
            return paragraphs[count - 1 - back]
    paragraphs.append(_Paragraph(segment, index))
    return paragraphs[-1]


def _is_drawn_whole(paragraph: _Paragraph) -> bool:
    lines = paragraph.lines
    unbroken = [
        at for at in range(1, len(lines)) if lines[at].runs[0].order == lines[at - 1].runs[-1].order + 1
    ]
    return 2 * len(unbroken) >= len(lines) - 1


def _gap_beside(paragraph: _Paragraph, beside: list[Segment]) -> Gap | None:
    if len(beside) < 2 * len(paragraph.lines) - 1:
        return None
    # The lines of prose mostly open in mid-sentence, and a table's long labels do not.
    openings = [first_code(line.text) for line in paragraph.lines]
    if 2 * len([code for code in openings if is_letter(code) and not is_upper(code)]) < len(openings):
        return None
    widest = WIDEST_GUTTER * paragraph.lines[0].size
    left = [segment for segment in beside if segment.right < paragraph.left]
    if _is_independent(left, paragraph.lines):
        return Gap(max(paragraph.left - widest, max([segment.right for segment in left])), paragraph.left)
    right = [segment for segment in beside if segment.left > paragraph.right]
    if _is_independent(right, paragraph.lines):
        return Gap(paragraph.right, min(paragraph.right + widest, min([segment.left for segment in right])))
    return None


def _is_independent(beside: list[Segment], lines: list[Segment]) -> bool:
    """Whether text beside a paragraph is prose too, or has its own baselines, unlike the other cells of a row."""
    long: i64 = 0
    astray: i64 = 0
    line: i64 = 0
    previous = -FAR
    for segment in beside:
        long += 1 if segment.is_long else 0
        tolerance = SAME_EDGE * segment.size
        while line + 1 < len(lines) and lines[line].baseline < segment.baseline - tolerance:
            line += 1
        if abs(lines[line].baseline - segment.baseline) > tolerance:
            if segment.baseline - previous > LOOSE_EDGE * segment.size:
                astray += 1
                previous = segment.baseline
    return max(long, astray) >= PARAGRAPH_LINES - 1


def _gutter_end(gap: Gap, segments: list[Segment], start: i64, step: i64) -> i64:
    """The index of the last segment that the gap passes, in whole lines, going up (-1) or down (1) from `start`."""
    end = start
    while end + step >= 0 and end + step < len(segments):
        if not gap.narrow_for(segments[end + step]) or _opens_row_across(gap.x, segments, end + step):
            while end != start and abs(segments[end + step].baseline - segments[end].baseline) < SAME_EDGE:
                end -= step
            break
        end += step
    return end


def _opens_row_across(x: float, segments: list[Segment], start: i64) -> bool:
    """Whether this segment opens a row with several short cells on each side of `x`."""
    on_left: i64 = 0
    on_right: i64 = 0
    for index in range(start, min(start + MOST_ROW_CELLS, len(segments))):
        segment = segments[index]
        if segment.baseline - segments[start].baseline > SAME_EDGE:
            break
        if not segment.is_long:
            on_left += 1 if segment.left < x else 0
            on_right += 0 if segment.left < x else 1
    return min(on_left, on_right) >= 2
