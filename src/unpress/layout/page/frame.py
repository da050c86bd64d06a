"""A frame: the coordinates in which some of a page's text is upright, and the way from them back to the page."""

from typing import final

from mypy_extensions import i64

from unpress.layout.page.lines import Line
from unpress.layout.page.rules import RuleIndex
from unpress.layout.text.bidi import logical_text
from unpress.model.geometry import Box, Location, SourceLine, Span
from unpress.model.page import RIGHT_TO_LEFT, UPRIGHT, Page, Run, Shape, to_frame, to_page


@final
class Frame:
    """A page turned so that some of its text is upright. If that reads leftward, lines are also `mirrored`."""

    def __init__(self, page: Page, turn: i64, keep_lines: bool) -> None:
        self.page = page
        self.turn = turn
        self.keep_lines = keep_lines
        self.mirrored = False
        self.shapes = page.shapes if turn == UPRIGHT else [self._turned(shape) for shape in page.shapes]
        self.rules = RuleIndex(self.shapes)
        self.width = page.height if turn & 1 else page.width
        self.height = page.width if turn & 1 else page.height

    def _turned(self, shape: Shape) -> Shape:
        left, top, right, bottom = self.from_page(shape.box())
        return Shape(shape.kind, left, top, right, bottom, shape.color, shape.order)

    def mirror(self, box: Box) -> Box:
        """Between the coordinates of runs and those of lines, in either direction."""
        if self.mirrored:
            return (self.width - box[2], box[1], self.width - box[0], box[3])
        return box

    def from_page(self, box: Box) -> Box:
        return to_frame(box, self.turn, self.page.width, self.page.height)

    def on_page(self, box: Box) -> Box:
        """A box in the coordinates of runs."""
        return to_page(box, self.turn, self.page.width, self.page.height)

    def location(self, box: Box) -> Location:
        location = Location(self.page.number)
        location.set_box(self.on_page(box))
        return location

    def source_lines(self, lines: list[Line]) -> list[SourceLine] | None:
        if not self.keep_lines:
            return None
        return [
            SourceLine(
                self.page.number,
                self.on_page(self.mirror(line.box())),
                [span for run in line.runs for span in self._spans(run)],
            )
            for line in lines
        ]

    def _spans(self, run: Run) -> list[Span]:
        if run.formula is None:
            return [self._span(run)]
        spans = [self._span(part) for part in run.formula.parts]
        for span in spans:
            span.formula = run.formula.text()
        return spans

    def _span(self, run: Run) -> Span:
        leftward = run.flags & RIGHT_TO_LEFT != 0
        words: list[tuple[str, Box]] = []
        edge: i64 = 0
        for word in run.words():
            box = self.on_page((run.edges[edge], run.top, run.edges[edge + 1], run.bottom))
            words.append((logical_text(word) if leftward else word, box))
            edge += 2
        origin = self.on_page((run.left, run.baseline, run.left, run.baseline))
        return Span(
            logical_text(run.text) if leftward else run.text,
            self.on_page(run.box()),
            origin[0] if self.turn & 1 else origin[1],
            run.face.name,
            run.size,
            words[::-1] if leftward else words,
            run.form_path,
            run.operator,
            run.last_operator,
        )
