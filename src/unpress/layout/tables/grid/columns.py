"""Where an area's columns part, from its vertical rules and white gaps, and which columns each piece covers."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.distances import NARROW_GAP, WIDE_GAP, WIDEST_SPACE
from unpress.layout.page.gutters import Gap, find_gaps
from unpress.layout.page.rules import Rule, RuleSet
from unpress.layout.page.segments import NUMBER, TEXT, Segment
from unpress.layout.page.sorting import first_at_least, sort_by
from unpress.layout.tables.areas import FRAMED, TableArea, TableLine, column_gaps
from unpress.layout.tables.wording import is_list_marker, is_value

SAME_RULE: Final = 3.5  # points between the strokes of a double rule
RULE_COVER: Final = 0.3  # the share of the height that a column rule covers
AGREEMENT: Final = 0.6  # the share of lines that must show a gap between column rules
COLUMN_OVERHANG: Final = 0.3  # em by which a piece may pass the edge of its column
FEWEST_PIECES: Final = 4  # of a column that has no line in common with its neighbour
MOST_PASSES: Final = 3
NARROWEST_BLANK: Final = 1.5  # em; an empty column that is narrower is only spacing
MOST_RULES_WITH_BLANKS: Final = 24  # with more, empty columns are a chart's grid or boxes for single letters


@final
class Columns:
    """`gaps[i]` parts column i from the next. `lefts` and `rights` bound the text that is in one column."""

    def __init__(self, gaps: list[Gap], lines: list[TableLine], area: TableArea, verticals: RuleSet) -> None:
        self.gaps = gaps
        self.verticals = verticals
        self.count: i64 = len(gaps) + 1
        self.blank: i64 = 0  # columns that are left to be filled in
        self.ruled_gaps: i64 = len([gap for gap in gaps if gap.ruled])
        self.places = vec[float]([gap.x for gap in gaps])
        self.edges = vec[float]([area.left] + [gap.x for gap in gaps] + [area.right])
        self.lefts = self.edges[1:]
        self.rights = self.edges[: self.count]
        self.filled = vec[i64]([0] * self.count)  # lines with a piece in that column alone
        self.paired = vec[i64]([0] * self.count)  # lines with such pieces in it and in the next
        for line in lines:
            previous: i64 = -2
            for piece in line.segments:
                self.place(piece)
                if piece.first == piece.last:
                    self._count(piece, previous)
                    previous = piece.first

    def place(self, piece: Segment) -> None:
        """Set the piece's `first` and `last` column."""
        first = last = first_at_least(self.places, piece.centre())
        left, right = piece.left + COLUMN_OVERHANG * piece.size, piece.right - COLUMN_OVERHANG * piece.size
        if first > 0 and left < self.gaps[first - 1].left:
            first = min(first_at_least(self.places, left), first - 1)
            first += 0 if left < self.gaps[first].left else 1
        if last < self.count - 1 and right > self.gaps[last].right:
            last = max(first_at_least(self.places, right), last + 1)
            last -= 0 if right > self.gaps[last - 1].right else 1
        piece.first, piece.last = first, last

    def _count(self, piece: Segment, previous: i64) -> None:
        column = piece.first
        is_first = self.filled[column] == 0
        self.lefts[column] = piece.left if is_first else min(self.lefts[column], piece.left)
        self.rights[column] = piece.right if is_first else max(self.rights[column], piece.right)
        self.filled[column] += 1 if previous != column else 0
        if previous == column - 1:
            self.paired[previous] += 1

    def add_blanks(self, count: i64) -> None:
        """A column without text reaches from edge to edge."""
        self.blank = count
        for column in range(self.count):
            if self.filled[column] == 0:
                self.lefts[column] = self.edges[column]
                self.rights[column] = self.edges[column + 1]

    def centre(self, column: i64) -> float:
        return (self.lefts[column] + self.rights[column]) / 2

    def rule_after(self, column: i64, y: float) -> Rule | None:
        gap = self.gaps[column]
        return self.verticals.crossing(gap.left - SAME_RULE, gap.right + SAME_RULE, y)

    def are_ruled(self) -> bool:
        return 2 * self.ruled_gaps > len(self.gaps) or self.count == 1


def find_columns(
    lines: list[TableLine], area: TableArea, verticals: RuleSet, row_rules: list[Rule]
) -> Columns:
    """Also places each piece."""
    rules = _column_rules(area, verticals)
    blanks: list[int] = []
    if rules:
        used = _used_columns(rules, lines)
        blanks = _blank_columns(rules, used, area, row_rules)
        used.update(blanks)
        rules = _between(rules, used)
    gaps = _with_others(rules, column_gaps(lines), SAME_RULE)
    values = [piece for line in lines for piece in line.segments if is_value(piece)]
    if len(values) > 2 * len(lines):  # headings may hide a narrow gap between columns of numbers
        gaps = _with_others(gaps, [gap for gap in find_gaps(values) if gap.crossings == 0], 0.0)
    columns = Columns(gaps, lines, area, verticals)
    for _ in range(MOST_PASSES if len(gaps) > len(rules) else 0):
        kept = _supported_gaps(columns, lines, area.evidence == FRAMED and len(rules) > 0)
        if len(kept) == len(columns.gaps):
            break
        columns = Columns(kept, lines, area, verticals)
    if blanks:
        columns.add_blanks(len(blanks))
    return columns


def _with_others(gaps: list[Gap], others: list[Gap], reach: float) -> list[Gap]:
    """`gaps`, and those of `others` that are further than `reach` from all of them, from the left."""
    rights = vec[float]([gap.right for gap in gaps])
    merged = list(gaps)
    for gap in others:
        index = first_at_least(rights, gap.left - reach)
        if index == len(gaps) or gaps[index].left > gap.right + reach:
            merged.append(gap)
    return sort_by(merged, vec[float]([gap.x for gap in merged]))


def _column_rules(area: TableArea, verticals: RuleSet) -> list[Gap]:
    """Vertical rules that run through much of the area."""
    rules = verticals.between(area.left + SAME_RULE, area.right - SAME_RULE)
    gaps: list[Gap] = []
    start: i64 = 0
    length = 0.0
    for index in range(len(rules)):
        length += min(rules[index].end, area.bottom) - max(rules[index].start, area.top)
        if index + 1 == len(rules) or rules[index + 1].at - rules[index].at > SAME_RULE:
            if length >= RULE_COVER * (area.bottom - area.top):
                gaps.append(Gap(rules[start].at, rules[index].at, 0, True))
            start, length = index + 1, 0.0
    return gaps


def _used_columns(gaps: list[Gap], lines: list[TableLine]) -> set[int]:
    places = vec[float]([gap.x for gap in gaps])
    return {first_at_least(places, piece.centre()) for line in lines for piece in line.segments}


def _blank_columns(gaps: list[Gap], used: set[int], area: TableArea, row_rules: list[Rule]) -> list[int]:
    """The columns of a closed frame that are left to be filled in: most row rules cross them, and they have room."""
    blanks: list[int] = []
    for column in range(len(gaps) + 1 if area.closed and len(gaps) <= MOST_RULES_WITH_BLANKS else 0):
        left = gaps[column - 1].right if column > 0 else area.left
        right = gaps[column].left if column < len(gaps) else area.right
        if column not in used and right - left > NARROWEST_BLANK * area.lines[-1].size:
            crossing = [
                rule for rule in row_rules if rule.drawn and rule.start < (left + right) / 2 < rule.end
            ]
            if len(crossing) > AGREEMENT * len(row_rules):
                blanks.append(column)
    return blanks


def _between(gaps: list[Gap], columns: set[int]) -> list[Gap]:
    """One gap between each two of these columns."""
    kept: list[Gap] = []
    for index in range(len(gaps)):
        if index in columns:
            kept.append(gaps[index])
        elif kept:
            kept[-1].right = gaps[index].right
    return kept if len(gaps) in columns else kept[:-1]


@final
class _Support:
    """Counts of the lines that have pieces on both sides of one gap."""

    def __init__(self) -> None:
        self.spaced: i64 = 0  # wider than a space; a short rule in the gap counts double
        self.wide: i64 = 0
        self.before_numbers: i64 = 0  # of the wide ones
        self.after_markers: i64 = 0

    def add(self, before: Segment, after: Segment, may_be_justified: bool, verticals: RuleSet) -> None:
        gap = (after.left - before.right) / after.size
        if verticals.crossing(before.right, after.left, after.middle()) is not None:
            self.spaced += 2
        elif may_be_justified and after.text[0].islower():
            return
        elif gap > (NARROW_GAP if before.kind == NUMBER else WIDEST_SPACE) or (
            before.kind == NUMBER and after.kind == TEXT
        ):
            self.spaced += 1
        if gap > WIDE_GAP:
            self.wide += 1
            self.before_numbers += 1 if after.kind == NUMBER else 0
        self.after_markers += 1 if after.kind == TEXT and is_list_marker(before.text) else 0


def _supported_gaps(columns: Columns, lines: list[TableLine], in_grid: bool) -> list[Gap]:
    """The gaps without those inside a cell, and those beside a stray piece such as an off-centre heading."""
    supports = [_Support() for _ in columns.gaps]
    for line in lines:
        for index in range(1, len(line.segments)):
            before, after = line.segments[index - 1], line.segments[index]
            if before.last + 1 == after.first:
                is_crossed = in_grid and columns.gaps[before.last].crossings > 0
                supports[before.last].add(before, after, is_crossed, columns.verticals)
    kept: list[Gap] = []
    holds = True
    for index in range(columns.count - 1):
        gap, support, paired = columns.gaps[index], supports[index], columns.paired[index]
        fewer = min(columns.filled[index], columns.filled[index + 1])
        more = max(columns.filled[index], columns.filled[index + 1])
        if gap.ruled:
            holds = True
        elif paired == 0 or fewer <= gap.crossings or (fewer == 1 and support.wide == 0):
            holds = not _is_stray(columns, index, not holds, in_grid)
        elif in_grid:
            usual = fewer if 2 * support.before_numbers > paired > 2 else more
            doubts = max(support.after_markers, gap.crossings)
            holds = float(support.spaced) >= max(2.0, AGREEMENT * float(usual)) and 2 * doubts < paired
        else:
            holds = support.spaced > 0 and (support.spaced > gap.crossings or paired > 1)
        if holds:
            kept.append(gap)
    return kept


def _is_stray(columns: Columns, index: i64, is_left_joined: bool, in_grid: bool) -> bool:
    """Whether the gap only parts a column from a piece or two that belong to it."""
    left, right, gap = columns.filled[index], columns.filled[index + 1], columns.gaps[index]
    if columns.paired[index] > 0:
        return min(left, right) == columns.paired[index] and (in_grid or max(left, right) > 2)
    if min(left, right) >= FEWEST_PIECES:
        return in_grid or gap.right - gap.left < SAME_RULE
    if right < left and index + 2 < columns.count and columns.paired[index + 1] == 0:
        beyond = columns.gaps[index + 1]
        return beyond.ruled or gap.right - gap.left <= beyond.right - beyond.left
    return not (left < right and is_left_joined)
