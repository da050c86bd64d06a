"""Where on a page's reading order something belongs that has only a box: a field, an annotation, a picture."""

import re
from typing import Final

from unpress.model.budget import Budget
from unpress.model.geometry import Box
from unpress.tagging.boxes import distance, share_within
from unpress.tagging.elements import PagePlan, Slot

# In points.
LEFT_REACH: Final = 200.0
RIGHT_REACH: Final = 24.0
HEIGHT_ABOVE: Final = 14.0
SLACK: Final = 3.0

BLANK: Final = re.compile(r"(?:\s*[._…]){3,}")


def nearest_slot(box: Box, plan: PagePlan, budget: Budget) -> Slot:
    """The end of the cell or figure that it lies in, or else the nearest line."""
    budget.check()
    for anchor in plan.anchors:
        if share_within(box, anchor.box) > 0.5:
            return anchor
    lines = [slot for slot in plan.lines if slot.takes_followers]
    return min(lines + plan.anchors, key=lambda slot: distance(slot.box, box), default=plan.end)


def field_label(box: Box, is_button: bool, plan: PagePlan, budget: Budget) -> tuple[Slot | None, str]:
    """The printed words that name a field: to its left or above it, or to the right of a tick box."""
    budget.check()
    best: tuple[float, Slot | None, str] = (float("inf"), None, "")
    for slot in plan.lines:
        effort = _effort(slot.box, box, is_button)
        if effort < best[0] and slot.takes_followers:
            text = _words_before(slot, box, plan) if slot.box[0] < box[0] < slot.box[2] else ""
            text = text or BLANK.sub(" ", slot.text)
            if any(character.isalnum() for character in text):
                best = (effort, slot, text.strip(" :"))
    return best[1], best[2]


def _effort(label: Box, field: Box, is_button: bool) -> float:
    """How far a reader looks to find the label; infinite if it cannot be one."""
    middle = (label[1] + label[3]) / 2.0
    if field[1] - SLACK <= middle <= field[3] + SLACK:
        if label[0] < field[0]:
            gap = max(0.0, field[0] - label[2])
            return gap + (RIGHT_REACH if is_button else 0.0) if gap < LEFT_REACH else float("inf")
        gap = max(0.0, label[0] - field[2])
        return gap if is_button and gap < RIGHT_REACH else float("inf")
    rise = field[1] - label[3]
    if -SLACK <= rise <= HEIGHT_ABOVE and label[0] < field[2] and label[2] > field[0] + SLACK:
        return 2.0 * RIGHT_REACH * is_button + 4.0 * max(rise, 0.0) + abs(label[0] - field[0]) / 2.0
    return float("inf")


def _words_before(slot: Slot, field: Box, plan: PagePlan) -> str:
    """In a line such as "Name ____ Date ____", the words between the field and the blank before its own."""
    if not field[1] - SLACK <= (slot.box[1] + slot.box[3]) / 2.0:
        return ""
    words = [word for source in plan.sources for word in source.words if word.slot is slot]
    phrases = BLANK.split(" ".join([word.text for word in words if word.box[0] < field[0] - SLACK]))
    return next((phrase for phrase in reversed(phrases) if phrase.strip()), "")
