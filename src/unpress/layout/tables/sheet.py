"""One frame of a page, indexed from top to bottom, and the regions of it that may be tables."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from unpress.layout.sorting import first_at_least
from unpress.layout.tables.phrases import Line, Phrase, by_baseline
from unpress.layout.tables.rules import MOST_RULES, Rule, find_rulings, is_shading
from unpress.layout.tables.wording import is_typed_rule
from unpress.model.budget import Budget
from unpress.model.geometry import Box
from unpress.model.page import DRAWING, Shape

MOST_MARKS: Final = 2000
FAR: Final = 1e9  # beyond any page

# Region.evidence: what marks it out
ALIGNED: Final = 0  # only white space
RULED: Final = 1  # level rules or shaded rows
FRAMED: Final = 2  # rules that cross


@final
class Region:
    def __init__(self, lines: list[Line], evidence: i64) -> None:
        self.lines = lines
        self.evidence = evidence
        self.closed = False  # by rules at its sides
        self.left = lines[0].left
        self.right = lines[0].right
        self.top = lines[0].top
        self.bottom = lines[-1].bottom
        for line in lines:
            self.left = min(self.left, line.left)
            self.right = max(self.right, line.right)

    def include(self, left: float, top: float, right: float, bottom: float) -> None:
        self.left = min(self.left, left)
        self.top = min(self.top, top)
        self.right = max(self.right, right)
        self.bottom = max(self.bottom, bottom)


@final
class Sheet:
    """`phrases` is sorted by baseline. Lines of dashes are in `typed_rules` instead, and among the rulings."""

    def __init__(self, phrases: list[Phrase], shapes: list[Shape], budget: Budget) -> None:
        self.shapes = shapes
        self.known_marks: list[Shape] | None = None
        self.monospace: i64 = -1  # the count of such phrases, once it is needed
        self.forms: list[Box] = []  # the numbered lines that have been taken
        self.budget = budget
        self.phrases: list[Phrase] = []
        self.typed_rules: list[Phrase] = []
        for phrase in by_baseline(phrases):
            if (
                len(phrase.runs) == 1
                and is_typed_rule(phrase.runs[0].text)
                and len(self.typed_rules) < MOST_RULES
            ):
                self.typed_rules.append(phrase)
            else:
                self.phrases.append(phrase)
        self.baselines = vec[float]([phrase.baseline for phrase in self.phrases])
        typed = [Rule(phrase.middle(), phrase.left, phrase.right, True) for phrase in self.typed_rules]
        self.rulings = find_rulings(shapes, typed, budget)

    def is_typewritten(self) -> bool:
        """Whether monospace is the page's own type, and so no sign of code."""
        if self.monospace < 0:
            self.monospace = len([phrase for phrase in self.phrases if phrase.runs[0].face.monospace])
        return 20 * self.monospace > 19 * len(self.phrases)

    def marks(self) -> list[Shape]:
        """The drawings and shaded areas, or an even sample of them."""
        if self.known_marks is None:
            marks = [shape for shape in self.shapes if shape.kind == DRAWING or is_shading(shape)]
            self.known_marks = marks[:: 1 + len(marks) // MOST_MARKS]
        return self.known_marks

    def crosses_form(self, region: Region) -> bool:
        for left, top, right, bottom in self.forms:
            self.budget.tick()
            if (
                region.top < (top + bottom) / 2 < region.bottom
                and region.left < right
                and region.right > left
            ):
                return True
        return False

    def free_phrases(self) -> list[Phrase]:
        return [phrase for phrase in self.phrases if not phrase.taken]

    def touching(self, left: float, top: float, right: float, bottom: float) -> list[Phrase]:
        """The free phrases at this height that overlap the stretch from `left` to `right`."""
        found: list[Phrase] = []
        for index in range(first_at_least(self.baselines, top), len(self.baselines)):
            self.budget.tick()
            phrase = self.phrases[index]
            if phrase.top > bottom:
                break
            if not phrase.taken and phrase.right > left and phrase.left < right:
                if top <= phrase.middle() < bottom:
                    found.append(phrase)
        return found
