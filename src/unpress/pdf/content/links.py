"""Which link, if any, lies over a place on a line of text."""

from typing import final

from unpress.model.budget import Budget
from unpress.model.geometry import Box
from unpress.pdf.content.plane import FAR, Boxes, bounds


@final
class Links:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.boxes = Boxes()
        self.targets: list[str] = []

    def add(self, box: Box, target: str) -> None:
        self.boxes.add(box)
        self.targets.append(target)

    def find(self, along: float, across: float, cos: float, sin: float) -> tuple[str, float, float]:
        """The target at a point in the axes of text with that direction, and the stretch where that holds."""
        target, start, end = "", -FAR, FAR
        for index in range(self.boxes.count):
            self.budget.tick()
            box = self.boxes.get(index)
            left, top, right, bottom = box if cos == 1.0 else bounds(box, (cos, -sin, sin, cos, 0.0, 0.0))
            if not top <= across <= bottom:
                continue
            if right <= along:
                start = max(start, right)
            elif along < left:
                end = min(end, left)
            else:
                target, start, end = self.targets[index], max(start, left), min(end, right)
        return target, start, end
