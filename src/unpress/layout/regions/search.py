"""Searches the runs of one frame for tables and boxes, and leaves the segments that are running text."""

from typing import Final

from mypy_extensions import i64

from unpress.layout.page.candidates import Selection
from unpress.layout.page.distances import LOOSE_EDGE, SAME_EDGE
from unpress.layout.page.frame import Frame
from unpress.layout.page.lattices import find_lattices
from unpress.layout.page.page_index import PageIndex
from unpress.layout.page.rules import MOST_RULES, RuleIndex
from unpress.layout.page.segments import NUMBER, Segment, split_segments
from unpress.layout.regions.boxes import find_boxes
from unpress.layout.tables.detect.tagged import tagged_tables
from unpress.layout.tables.finder import TableFinder
from unpress.layout.tables.table import FoundTable
from unpress.layout.tables.turned import upright_stand_ins
from unpress.layout.tables.wording import is_list_marker
from unpress.layout.text.characters import first_code
from unpress.model.boxes import FAR
from unpress.model.geometry import Box
from unpress.model.page import LINE, Run, Shape
from unpress.runtime.budget import Budget

TALLEST_ROW: Final = 20.0  # em
FEWEST_STROKES: Final = 4  # of a frame
SHORTEST_TYPED_RULE: Final = 8  # characters


def search_frame(
    runs: list[Run], others: list[list[Run]], frame: Frame, selection: Selection, budget: Budget
) -> tuple[list[FoundTable], list[Box], list[Segment]]:
    """The tables, the boxes, and the segments outside tables in drawing order.

    `others` are the runs of other frames. Those that a table takes as turned labels leave their lists.
    """
    rules, lattices = frame.rules, find_lattices(frame.rules, budget)
    tables, runs = tagged_tables(runs, lattices, selection, budget)
    segments = split_segments(runs, budget)
    shows_cells = _shows_cells(segments)
    has_outlines = len(frame.shapes) >= FEWEST_STROKES or any(shape.kind != LINE for shape in frame.shapes)
    if not has_outlines and not shows_cells:
        return tables, [], segments
    typed = [segment for segment in segments if _is_typed_rule(segment.text)][:MOST_RULES]
    text = segments
    if typed:
        strokes = [Shape(LINE, rule.left, rule.middle(), rule.right, rule.middle()) for rule in typed]
        rules, left_out = RuleIndex(frame.shapes + strokes), set(typed)
        lattices = find_lattices(rules, budget)
        text = [segment for segment in segments if segment not in left_out]
    stand_ins = upright_stand_ins([run for group in others for run in group], frame) if frame.shapes else {}
    index = PageIndex(text + list(stand_ins) if stand_ins else text, rules, lattices, budget)
    finder = TableFinder(index, selection)
    finder.search_rules()
    boxes = find_boxes(index, frame.width * frame.height, selection) if frame.shapes else []
    for part in _split_by_box(index.free_segments(), len(boxes)) if shows_cells else []:
        finder.search_alignment(part)
    if not finder.tables:
        return tables, boxes, segments
    for rule in typed:
        budget.tick()
        rule.taken = any(_is_rule_of(rule, table) for table in finder.tables)
    taken = {run for stand_in, label in stand_ins.items() if stand_in.taken for run in label}
    for group in others if taken else []:
        group[:] = [run for run in group if run not in taken]
    return tables + finder.tables, boxes, [segment for segment in segments if not segment.taken]


def _split_by_box(segments: list[Segment], boxes: int) -> list[list[Segment]]:
    """The segments of each box, and the others. A box of one line stays with those, as it may be a cell."""
    parts: list[list[Segment]] = [[] for _ in range(boxes + 1)]
    for segment in segments if boxes else []:
        parts[segment.box_number].append(segment)
    apart = [part for part in parts[1:] if part and part[-1].top > part[0].baseline]
    numbers = {part[0].box_number for part in apart}
    return [
        [segment for segment in segments if segment.box_number not in numbers] if apart else segments,
        *apart,
    ]


def _shows_cells(segments: list[Segment]) -> bool:
    """Whether two signs of cells lie near each other: a lone number, or a step sideways that follows no marker.

    Running text, lists, and headers and footers show none, or only signs that are far apart.
    """
    sign = -FAR  # the baseline of the last one
    for index in range(1, i64(len(segments))):
        before, segment = segments[index - 1], segments[index]
        steps_aside = (
            segment.baseline < before.baseline + LOOSE_EDGE * segment.size or segment.left > before.right
        )
        if steps_aside and segment.is_long:
            steps_aside = not is_list_marker(before.text)
        if steps_aside or segment.is_packed or segment.kind == NUMBER:
            if SAME_EDGE * segment.size < abs(segment.baseline - sign) < TALLEST_ROW * segment.size:
                return True
            sign = segment.baseline
    return False


def _is_typed_rule(text: str) -> bool:
    first = first_code(text)
    is_stroke = first == ord("-") or first == ord("=") or first == ord("_") or 0x2500 <= first <= 0x2550
    return is_stroke and len(text) >= SHORTEST_TYPED_RULE and not text.strip("-=_─━═+ ")


def _is_rule_of(rule: Segment, table: FoundTable) -> bool:
    left, top, right, bottom = table.box
    return left < rule.centre() < right and top - rule.size < rule.middle() < bottom + rule.size
