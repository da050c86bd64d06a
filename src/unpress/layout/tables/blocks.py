"""Regions that only alignment marks out: lines whose wide gaps lie under one another."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.tables.channels import count_crossed, find_channels
from unpress.layout.tables.growth import MOST_HEADER_LINES, grown
from unpress.layout.tables.phrases import Line
from unpress.layout.tables.sheet import ALIGNED, Region, Sheet
from unpress.layout.tables.wording import is_bullet, is_list_marker, opens_caption

MOST_LONE_LINES: Final = 12  # in a row: the lines of one wrapped cell
LARGEST_BLANK: Final = 2.6  # em between two lines
NARROWEST_GAP: Final = 0.3  # em that the gaps of two lines share


def aligned_regions(lines: list[Line], sheet: Sheet) -> list[Region]:
    regions: list[Region] = []
    floor: i64 = 0
    start: i64 = 0
    while start < len(lines):
        sheet.budget.tick()
        if not _is_row(lines[start]):
            start += 1
            continue
        end = _block_end(lines, start)
        if end - start >= 2:
            channels = find_channels(lines[start:end])
            while end - start > 2 and channels and channels[0].is_crossed_by(lines[start].phrases[0]):
                start += 1
            while end - start > 2 and 2 * count_crossed(lines[end - 1], channels) > len(channels):
                end -= 1
            above = lines[max(floor, start - MOST_HEADER_LINES) : start]
            below = lines[end : end + MOST_LONE_LINES]
            region = grown(Region(lines[start:end], ALIGNED), above, below, channels, sheet)
            regions.append(region)
            while end < len(lines) and lines[end].baseline <= region.lines[-1].baseline:
                end += 1
            floor = end
        start = end
    return regions


def _is_row(line: Line) -> bool:
    """Whether it has a gap other than the one after a list's marker or a caption's label."""
    if line.gaps != 1:
        return line.gaps > 1
    first = line.phrases[0].text()
    if is_bullet(first) or (is_list_marker(first) and line.phrases[1].is_long()):
        return False
    return not opens_caption(first)


def _block_end(lines: list[Line], start: i64) -> i64:
    """The index after the last row that lines up with the rows from `start` on."""
    last = start
    fullest = lines[start]
    rows: i64 = 1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        size = min(line.size, lines[index - 1].size)
        if line.top - lines[index - 1].bottom > LARGEST_BLANK * size or index - last > MOST_LONE_LINES:
            break
        open_gaps = _count_open_gaps(fullest, line)
        if open_gaps == 0 or line.size > 1.35 * fullest.size:
            break
        if _is_row(line):
            if rows > 2 and 2 * open_gaps < fullest.gaps:
                break
            if line.gaps >= fullest.gaps:
                fullest = line
            last = index
            rows += 1
        elif opens_caption(line.opening()) or (open_gaps < fullest.gaps and line.phrases[0].is_long()):
            if 2 * open_gaps <= fullest.gaps or opens_caption(line.opening()):
                break
    return last + 1


def _count_open_gaps(row: Line, line: Line) -> i64:
    """How many of the gaps of `row` are not closed by a phrase of `line`."""
    count: i64 = 0
    position: i64 = 0
    margin = NARROWEST_GAP * row.size
    for index in range(1, len(row.phrases)):
        left = row.phrases[index - 1].right
        right = row.phrases[index].left
        if right - left < 2 * margin:
            continue
        while position < len(line.phrases) and line.phrases[position].right < right - margin:
            position += 1
        if position == len(line.phrases) or line.phrases[position].left > left + margin:
            count += 1
    return count
