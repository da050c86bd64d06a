"""Lets tables take in text that is turned within them, as narrow columns' headings and tall cells' labels are."""

from typing import Final

from librt.vecs import vec

from unpress.layout.page.distances import LINE_PITCH, LOOSE_EDGE
from unpress.layout.page.frame import Frame
from unpress.layout.page.segments import Segment, segment_of
from unpress.model.boxes import nowhere, union
from unpress.model.geometry import Box
from unpress.model.page import ASCENT, DESCENT, OBLIQUE, Run, to_page

MOST_RUNS: Final = 200  # more turned text than this is a page of its own
LONGEST_TURNED_LINE: Final = 60  # characters in a line
FEWEST_SLANTED: Final = 3  # in a row; fewer are a stamp, and copies of one text a watermark


def upright_stand_ins(turned: list[Run], frame: Frame) -> dict[Segment, list[Run]]:
    """An upright segment for each turned label, and the label's runs.

    It stands at the label's foot if that is one of a row of headings, and else at its middle.
    """
    labels: list[list[Run]] = []
    for run in turned if len(turned) <= MOST_RUNS else []:
        if len(run.text) <= LONGEST_TURNED_LINE and run.formula is None:
            if not labels or not _continues(labels[-1][-1], run):
                labels.append([])
            labels[-1].append(run)
    boxes = [_box(label, frame) for label in labels]
    stand_ins: dict[Segment, list[Run]] = {}
    for label, (left, top, right, bottom) in zip(labels, boxes):
        size = label[0].size
        row = [other[0].text for other, box in zip(labels, boxes) if abs(box[3] - bottom) < LOOSE_EDGE * size]
        if label[0].flags & OBLIQUE:
            if len(row) < FEWEST_SLANTED or len(set(row)) == 1:
                continue
            right = left + size
        foot = bottom if len(row) > 1 else (top + bottom + size) / 2
        stand_ins[segment_of([_upright(label, left, right, foot, frame)])] = label
    return stand_ins


def _continues(last: Run, run: Run) -> bool:
    if run.turn != last.turn or (run.flags | last.flags) & OBLIQUE:
        return False
    step = (run.baseline - last.baseline) / run.size
    if abs(step) < LOOSE_EDGE:
        return abs(run.left - last.right) < run.size
    return 0.0 < step < LINE_PITCH and run.left < last.right and run.right > last.left


def _box(label: list[Run], frame: Frame) -> Box:
    box = nowhere()
    for run in label:
        box = union(box, run.box())
    return frame.from_page(to_page(box, label[0].turn, frame.page.width, frame.page.height))


def _upright(label: list[Run], left: float, right: float, foot: float, frame: Frame) -> Run:
    text = " ".join([run.text for run in label])
    words = text.count(" ") + 1
    edges = [left + (right - left) * ((edge + 1) // 2) / words for edge in range(2 * words)]
    run = label[0].part(text, vec[float](edges))
    run.baseline = foot - DESCENT * run.size
    run.top, run.bottom = run.baseline - ASCENT * run.size, foot
    run.turn = frame.turn
    run.flags &= ~OBLIQUE
    run.last_operator = label[-1].last_operator
    return run
