"""Finds a place in the reading order, and a label, for what has only a box: a field, an annotation, a picture."""

import re
from math import inf
from typing import Final

from unpress.model.boxes import area, distance, intersection, padded, share_within
from unpress.model.geometry import Box
from unpress.runtime.budget import Budget
from unpress.tagging.captions import has_word
from unpress.tagging.elements import PagePlan, Slot

# In points.
LEFT_REACH: Final = 200.0
RIGHT_REACH: Final = 24.0
HEIGHT_ABOVE: Final = 14.0
SLACK: Final = 3.0

MOSTLY: Final = 0.5  # of a box's area, for it to lie in another
BLANK: Final = re.compile(r"(?:\s*[._…]){3,}")


def nearest_slot(box: Box, plan: PagePlan, budget: Budget) -> Slot:
    """The end of the cell or figure that it lies in, or else the nearest line."""
    budget.check()
    for anchor in plan.anchors:
        if share_within(box, anchor.box) > MOSTLY:
            return anchor
    lines = [slot for slot in plan.lines if slot.takes_followers]
    return min(lines + plan.anchors, key=lambda slot: distance(slot.box, box), default=plan.end)


def field_label(
    box: Box, is_button: bool, fields: list[Box], plan: PagePlan, budget: Budget
) -> tuple[Slot | None, str]:
    """The printed words that name a field: to its left or above it, or to the right of a tick box.

    Words that lie beyond another of the page's `fields` name that one.
    """
    budget.check()
    distances = {
        slot: _label_distance(slot.box, box, is_button) for slot in plan.lines if slot.takes_followers
    }
    for slot in sorted([slot for slot, away in distances.items() if away < inf], key=distances.__getitem__):
        budget.check()
        spans_field = slot.box[0] < box[0] < slot.box[2] and _is_beside(slot.box, box)
        text = _words_before(slot, box, plan) if spans_field else BLANK.sub(" ", slot.text)
        if has_word(text) and (spans_field or not _has_field_between(slot.box, box, fields)):
            return slot, text.strip(" :")
    return None, ""


def _has_field_between(label: Box, field: Box, fields: list[Box]) -> bool:
    if _is_beside(label, field):
        between = (min(label[2], field[2]), label[1], max(label[0], field[0]), label[3])
    else:
        between = (max(label[0], field[0]), label[3], min(label[2], field[2]), field[1])
    return any(
        other != field and area(intersection(padded(other, -SLACK / 2.0), between)) > 0.0 for other in fields
    )


def _is_beside(label: Box, field: Box) -> bool:
    return field[1] - SLACK <= (label[1] + label[3]) / 2.0 <= field[3] + SLACK


def _label_distance(label: Box, field: Box, is_button: bool) -> float:
    """The distance from a field to a possible label; infinite if it cannot be one."""
    if _is_beside(label, field):
        if label[0] < field[0]:
            gap = max(0.0, field[0] - label[2])
            reach = 2.0 * RIGHT_REACH if is_button else LEFT_REACH
            return gap + RIGHT_REACH * is_button if gap < reach else inf
        gap = max(0.0, label[0] - field[2])
        return gap if is_button and gap < RIGHT_REACH else inf
    rise = field[1] - label[3]
    if -SLACK <= rise <= HEIGHT_ABOVE and label[0] < field[2] and label[2] > field[0] + SLACK:
        return 2.0 * RIGHT_REACH * is_button + 4.0 * max(rise, 0.0) + abs(label[0] - field[0]) / 2.0
    return inf


def _words_before(slot: Slot, field: Box, plan: PagePlan) -> str:
    """In a line such as "Name ____ Date ____", the words between the field and the blank before its own."""
    words = [word for word in plan.words() if word.slot is slot]
    phrases = BLANK.split(" ".join([word.text for word in words if word.box[0] < field[0] - SLACK]))
    return next((phrase for phrase in reversed(phrases) if phrase.strip()), "")
