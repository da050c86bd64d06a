"""Gives each path and picture of a page to a figure or formula, or else calls it decoration."""

from typing import Final

from unpress.model.boxes import area, distance, padded, share_within, union
from unpress.model.geometry import Box
from unpress.runtime.budget import Budget
from unpress.tagging.content.tracing import Paint
from unpress.tagging.elements import DECORATION, PagePlan, Slot, add_slot
from unpress.tagging.figures import Figures
from unpress.tagging.labels import nearest_slot
from unpress.tagging.report import TagReport

# In points.
SMALLEST_PICTURE: Final = 20.0
SEAM: Final = 1.0  # between the strips or tiles of one picture
FIGURE_MARGIN: Final = 3.0

INSIDE: Final = 0.6  # of a paint's area


def assign_drawings(
    paints: list[Paint], page: int, plan: PagePlan, figures: Figures, report: TagReport, budget: Budget
) -> None:
    smallest_first = sorted(plan.drawings, key=lambda slot: area(slot.box))
    frames = [(padded(slot.box, FIGURE_MARGIN), slot) for slot in smallest_first]
    for paint in paints:
        paint.owners = [(0, _owner_of(paint, frames, budget))]
    loose = [paint for paint in paints if paint.is_picture and paint.owners[0][1] is DECORATION]
    backgrounds = 0
    for box, pieces in _whole_pictures([paint for paint in loose if area(paint.box) > 0.0]):
        if min(box[2] - box[0], box[3] - box[1]) < SMALLEST_PICTURE:
            continue
        budget.check()
        if any(share_within(line.box, box) > INSIDE for line in plan.lines):
            backgrounds += 1
            continue
        slot = add_slot(figures.add(page, box).element, box)
        nearest_slot(box, plan, budget).followers.append(slot.element)
        for piece in pieces:
            piece.owners = [(0, slot)]
    if backgrounds:
        detail = f"pictures behind text were taken for decoration ({backgrounds})"
        report.add("pictures_behind_text", detail, page)


def _owner_of(paint: Paint, frames: list[tuple[Box, Slot]], budget: Budget) -> Slot:
    for frame, slot in frames:
        budget.tick()
        if share_within(paint.box, frame) > INSIDE:
            return slot
    return DECORATION


def _whole_pictures(pieces: list[Paint]) -> list[tuple[Box, list[Paint]]]:
    """The box and the pieces of each picture. Its strips or tiles are drawn one after another."""
    pictures: list[tuple[Box, list[Paint]]] = []
    for piece in pieces:
        box, earlier = pictures[-1] if pictures else (piece.box, [])
        if earlier and distance(box, piece.box) <= SEAM and _line_up(earlier[-1].box, piece.box):
            earlier.append(piece)
            pictures[-1] = (union(box, piece.box), earlier)
        else:
            pictures.append((piece.box, [piece]))
    return pictures


def _line_up(a: Box, b: Box) -> bool:
    same_width = abs(a[0] - b[0]) <= SEAM and abs(a[2] - b[2]) <= SEAM
    return same_width or (abs(a[1] - b[1]) <= SEAM and abs(a[3] - b[3]) <= SEAM)
