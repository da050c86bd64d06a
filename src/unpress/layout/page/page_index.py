"""What the detectors search: the segments, rules and shapes of one frame of a page."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.page.lattices import Lattice
from unpress.layout.page.rules import RuleIndex, is_shading
from unpress.layout.page.segments import Segment, by_baseline
from unpress.layout.page.sorting import first_at_least
from unpress.model.page import DRAWING, Shape
from unpress.runtime.budget import Budget

MOST_SAMPLED: Final = 2000
MONOSPACE_SHARE: Final = 0.95  # of the segments
# Searches end when they have visited this many segments, which only rules within rules lead to.
VISITS_PER_SEGMENT: Final = 64
FREE_VISITS: Final = 100_000


@final
class PageIndex:
    """`segments` are sorted by baseline. `marks` are the curves and shaded areas, or an even sample of them."""

    def __init__(
        self, segments: list[Segment], rules: RuleIndex, lattices: list[Lattice], budget: Budget
    ) -> None:
        self.segments = by_baseline(segments)
        self.baselines = vec[float]([segment.baseline for segment in self.segments])
        self.rules = rules
        marks = [shape for shape in rules.shapes if shape.kind == DRAWING or is_shading(shape)]
        self.marks: list[Shape] = marks[:: 1 + len(marks) // MOST_SAMPLED]
        self.lattices = lattices
        self.budget = budget
        self.visits_left: i64 = VISITS_PER_SEGMENT * len(segments) + FREE_VISITS
        monospace = len([segment for segment in segments if segment.main.face.monospace])
        self.is_typewritten = monospace > MONOSPACE_SHARE * len(segments)  # so monospace is no sign of code

    def free_segments(self) -> list[Segment]:
        return [segment for segment in self.segments if not segment.taken]

    def search(
        self, left: float, top: float, right: float, bottom: float, taken: bool = False
    ) -> list[Segment]:
        """The free (or taken) segments whose middle is at this height and that reach between `left` and `right`."""
        found: list[Segment] = []
        for position in range(first_at_least(self.baselines, top), len(self.baselines)):
            self.budget.tick()
            segment = self.segments[position]
            self.visits_left -= 1
            if segment.top > bottom:
                break
            if segment.right > left and segment.left < right and segment.taken == taken:
                if top <= segment.middle() < bottom:
                    found.append(segment)
        return found

    def is_exhausted(self) -> bool:
        return self.visits_left < 0
