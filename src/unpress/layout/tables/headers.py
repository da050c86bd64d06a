"""Which lines head the columns, which columns each heading stands over, and where the header's rows part."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.tables.columns import Columns
from unpress.layout.tables.dividers import Divider
from unpress.layout.tables.painting import follows
from unpress.layout.tables.phrases import Line, Phrase
from unpress.layout.tables.wording import NUMBER, is_year, starts_small

MOST_LINES: Final = 12
WIDEST_HEADING: Final = 24  # columns on each side
ROW_PITCH: Final = 1.65  # em; the lines of one heading are closer


def is_data(line: Line) -> bool:
    """Whether the line has a label and, mostly, figures."""
    if line.phrases[0].first > 0:
        return False
    figures: i64 = 0
    for piece in line.phrases:
        if piece.first > 0 and piece.first == piece.last and piece.kind() == NUMBER:
            if not is_year(piece.text()):
                figures += 1
    return figures > 0 and 3 * figures >= len(line.phrases) - 1


def count_header_lines(lines: list[Line], dividers: list[Divider | None]) -> i64:
    """The lines above the first rule across the table, or else above the first figures; 0 if neither tells."""
    first_data: i64 = -1
    for index in range(min(len(lines), MOST_LINES + 1)):
        divider = dividers[index]
        if index > 0 and divider is not None and divider.is_full():
            if first_data < 0 or not _has_full_line(lines, first_data) or divider.rules[0].drawn:
                return index - 1 if _opens_section(lines, index - 1) else index
        if is_data(lines[index]):
            if first_data >= 0:
                break
            first_data = index
    while first_data > 1 and (
        _is_section(lines[first_data - 1]) or _share_row(lines[first_data - 1], lines[first_data])
    ):
        first_data -= 1
    labelled: i64 = 0
    for line in lines[: max(first_data, 0)]:
        if line.phrases[0].first == 0 and len(line.phrases) > 1 and not starts_small(line.phrases[0].text()):
            labelled += 1
    return max(first_data, 0) if labelled < 2 else 0


def _share_row(upper: Line, lower: Line) -> bool:
    """Whether `upper` is the top of a cell that is centred in the row of `lower`."""
    return (
        upper.phrases[-1].rank > lower.phrases[0].rank or lower.baseline - upper.baseline < 0.8 * lower.size
    )


def _opens_section(lines: list[Line], index: i64) -> bool:
    """Whether a lone label, set off from the headings above it, belongs to the body."""
    if not _is_section(lines[index]) or not _has_full_line(lines, index):
        return False
    return lines[index].top - lines[index - 1].bottom > 0.4 * lines[index].size


def _is_section(line: Line) -> bool:
    return len(line.phrases) == 1 and line.phrases[0].first == 0


def _has_full_line(lines: list[Line], end: i64) -> bool:
    return any(len(line.phrases) > 1 for line in lines[:end])


def widen_headings(lines: list[Line], count: i64, dividers: list[Divider | None], columns: Columns) -> None:
    """Spread each heading of the first `count` lines over the columns that its rule or its centring shows."""
    for index in range(min(count, len(lines) - 1)):
        line = lines[index]
        below = dividers[index + 1]
        if index == count - 1 and (below is None or below.is_full()) and _is_within_columns(line):
            continue
        tiled = _tiles(line, columns)
        for position in range(len(line.phrases)):
            piece = line.phrases[position]
            if piece.first == 0 and (piece.last == 0 or len(line.phrases) > 1):
                continue
            low = line.phrases[position - 1].last + 1 if position > 0 else min(piece.first, 1)
            high = (
                line.phrases[position + 1].first - 1
                if position + 1 < len(line.phrases)
                else columns.count - 1
            )
            if below is not None and _spread_over_rule(piece, line, below, low, high, columns):
                continue
            if _wraps(piece, lines, index + 1):
                continue
            underlined = below is not None and not below.is_full() and below.covers[piece.first] != 0
            if tiled or underlined or piece.last > piece.first or _is_between_columns(piece, columns):
                _spread_evenly(piece, low, high, columns)


def _wraps(piece: Phrase, lines: list[Line], start: i64) -> bool:
    """Whether it is the first line of one column's heading, which is painted just before the second."""
    for line in lines[start : start + 2]:
        for lower in line.phrases:
            if follows(lower, piece) and lower is not line.phrases[0] and lower.first == lower.last:
                if (
                    piece.first <= lower.first <= piece.last
                    and abs(lower.centre() - piece.centre()) < piece.size
                ):
                    piece.first = piece.last = lower.first
                    return True
    return False


def _is_within_columns(line: Line) -> bool:
    return all(piece.first == piece.last for piece in line.phrases)


def _is_between_columns(piece: Phrase, columns: Columns) -> bool:
    """Whether it is nearer to a channel's middle than to its column's."""
    column = piece.first
    offset = abs(piece.centre() - columns.centre(column))
    to_left = piece.centre() - columns.edges[column] if column > 1 else offset
    to_right = columns.edges[column + 1] - piece.centre() if column + 1 < columns.count else offset
    return min(to_left, to_right) < offset


def _tiles(line: Line, columns: Columns) -> bool:
    """Whether several headings stand at equal steps over equal groups of columns."""
    pieces = [piece for piece in line.phrases if piece.first > 0]
    if len(pieces) < 2:
        return False
    step = pieces[1].first - pieces[0].first
    for index in range(2, len(pieces)):
        if pieces[index].first - pieces[index - 1].first != step:
            return False
    return step > 1 and 0 < columns.count - step * len(pieces) <= 2


def _spread_over_rule(
    piece: Phrase, line: Line, below: Divider, low: i64, high: i64, columns: Columns
) -> bool:
    for rule in below.rules:
        if not rule.start < piece.centre() < rule.end:
            continue
        if rule.start < columns.centre(0) and rule.end > columns.centre(columns.count - 1):
            return False
        for other in line.phrases:
            if other is not piece and rule.start < other.centre() < rule.end:
                return False
        while piece.first > low and columns.centre(piece.first - 1) > rule.start:
            piece.first -= 1
        while piece.last < high and columns.centre(piece.last + 1) < rule.end:
            piece.last += 1
        return True
    return False


def _spread_evenly(piece: Phrase, low: i64, high: i64, columns: Columns) -> None:
    """The widest range of free columns that the piece is centred over."""
    best_first = piece.first
    best_last = piece.last
    best = -1e9
    for first in range(max(low, piece.first - WIDEST_HEADING), piece.first + 1):
        for last in range(piece.last, min(high, piece.last + WIDEST_HEADING) + 1):
            width = (columns.rights[last] - columns.lefts[first]) / float(last - first + 1)
            error = abs((columns.lefts[first] + columns.rights[last]) / 2 - piece.centre())
            score = 0.02 * float(last - first) - max(error / max(width, 1.0), 0.2)
            if score > best:
                best = score
                best_first = first
                best_last = last
    piece.first = best_first
    piece.last = best_last


def mark_header_rows(
    lines: list[Line], count: i64, dividers: list[Divider | None], walled: bool, starts: vec[i64]
) -> None:
    """A row starts under a rule, under a heading of other columns, and after a blank."""
    above: dict[int, Phrase] = {}
    for index in range(count):
        line = lines[index]
        new = index == 0 or dividers[index] is not None
        for piece in line.phrases:
            for column in range(piece.first, piece.last + 1):
                upper = above.get(column)
                if upper is not None and not new:
                    regrouped = upper.first != piece.first or upper.last != piece.last
                    apart = piece.baseline - upper.baseline > ROW_PITCH * piece.size
                    new = not walled and (regrouped or apart)
        if new:
            starts[index] = 1
            above = {}
        for piece in line.phrases:
            for column in range(piece.first, piece.last + 1):
                above[column] = piece
