"""Follows a page's content, forms included, to learn what each instruction paints and where.

What an operator does to the graphics state or the path is the engine's code. Added here is what the engine has no
use for: the paints that do not show, the first instruction of a path, and pikepdf's objects, which can be edited.
"""

from dataclasses import dataclass, field
from typing import Final

from pikepdf import Dictionary, Object, Stream

from unpress.model.boxes import intersection
from unpress.model.geometry import Box
from unpress.model.page import Page
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.graphics.paths import Path
from unpress.pdf.content.interpreter import apply_special, state_in_form
from unpress.pdf.content.plane import Matrix, bounds, identity, multiply, translated
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.content.text.text_operators import UNPAINTED
from unpress.pdf.content.text.text_state import TextMatrices
from unpress.pdf.fonts.font import Font
from unpress.tagging import objects
from unpress.tagging.content.instructions import Instruction, InstructionList, read_content
from unpress.tagging.content.resources import DocumentResources, named
from unpress.tagging.content.shows import Show
from unpress.tagging.elements import Slot

SHOWING: Final = frozenset((b"Tj", b"TJ", b"'", b'"'))
PAINTING: Final = frozenset(b"S s f F f* B B* b b* n".split())
# Marked content nests properly with each of these pairs (14.6.1).
NESTING: Final = frozenset(b"q Q BT ET BMC BDC EMC".split())
UNIT_SQUARE: Final = (0.0, 0.0, 1.0, 1.0)


@dataclass(eq=False)
class Paint:
    """The instructions from `first` to `last` draw a path, a picture, a `show` of text or a `form`.

    `owners` holds each owner with its first glyph. A form has none if its own paints differ in theirs.
    """

    first: int
    last: int
    box: Box
    is_picture: bool = False
    show: Show | None = None
    form: "TracedStream | None" = None
    owners: list[tuple[int, Slot]] = field(default_factory=list)


@dataclass(eq=False)
class TracedStream:
    """One use of a page's or form's content. `path` is what a Span calls `form_path`."""

    holder: Object
    content: InstructionList
    resources: Object
    page_resources: Object
    path: tuple[int, ...] = ()
    paints: list[Paint] = field(default_factory=list)

    def category(self, key: str) -> Object:
        """Viewers look among the page's resources where a form has none of that kind."""
        return objects.child(self.resources if key in self.resources else self.page_resources, key)

    def all_paints(self) -> list[tuple[tuple[int, ...], Paint]]:
        """In paint order, each with the path of its stream, and with what forms draw in place of the forms."""
        found: list[tuple[tuple[int, ...], Paint]] = []
        waiting = [(self.path, paint) for paint in reversed(self.paints)]
        while waiting:
            path, paint = waiting.pop()
            if paint.form is None:
                found.append((path, paint))
            else:
                waiting += [(paint.form.path, inner) for inner in reversed(paint.form.paints)]
        return found


class Tracer:
    """Traces the pages of one document. `page` is the number of the current one."""

    def __init__(self, resources: DocumentResources) -> None:
        self.resources = resources
        self.budget = resources.budget
        self.page = 0
        self.no_font = resources.library.missing_font
        self.canvas = Canvas(Page(0, 0.0, 0.0), self.budget)  # stays empty; a Path is weighed on it
        self.page_resources: Object = Dictionary()
        self.open_forms: set[tuple[int, int]] = set()
        self.surveyed: set[tuple[int, int]] = set()

    def trace_page(self, page: Object, number: int, matrix: Matrix, box: Box) -> TracedStream:
        self.page = number
        streams = [each for each in objects.items(page, "/Contents") if isinstance(each, Stream)]
        resources = self.page_resources = objects.own_child(page, "/Resources")
        content = read_content(streams, resources, self.resources.view)
        traced = TracedStream(page, content, resources, resources)
        _StreamTracer(self, traced, GraphicsState(matrix, box, self.no_font)).follow()
        return traced

    def trace_form(
        self, form: Object, outer: Object, path: tuple[int, ...], state: GraphicsState
    ) -> TracedStream | None:
        """What the form paints, or None if it is being drawn already."""
        if form.objgen in self.open_forms:
            return None
        self.budget.check_depth(len(self.open_forms) + 1)
        own = form.get("/Resources")
        resources = own if isinstance(own, Dictionary) and len(own) else outer
        traced = TracedStream(
            form, self.resources.form(form, resources), resources, self.page_resources, path
        )
        xobject = self.resources.library.wrap(self.resources.view.view(form))
        self.open_forms.add(form.objgen)
        _StreamTracer(self, traced, state_in_form(xobject, state)).follow()
        self.open_forms.remove(form.objgen)
        return traced

    def survey(self, stream: object, outer: Object) -> None:
        """Note the glyphs in a pattern, a mask or an annotation's appearance, which take no tags."""
        if isinstance(stream, Stream) and stream.objgen not in self.surveyed:
            self.surveyed.add(stream.objgen)
            self.trace_form(stream, outer, (), GraphicsState(identity(), UNIT_SQUARE, self.no_font))


class _StreamTracer:
    """Adds the paints of one stream to `traced`."""

    def __init__(self, tracer: Tracer, traced: TracedStream, state: GraphicsState) -> None:
        self.tracer = tracer
        self.traced = traced
        self.state = state
        self.saved: list[GraphicsState] = []
        self.scanner = tracer.resources.view.scanner(traced.content.data)
        self.fonts: dict[bytes, Font] = {}
        self.matrices = TextMatrices()
        self.path = Path(tracer.canvas)
        self.path_start: int | None = None

    def follow(self) -> None:
        scanner = self.scanner
        for ordinal, instruction in enumerate(self.traced.content.instructions):
            self.tracer.budget.tick()
            state, operator = self.state, instruction.operator
            if not operator:  # a malformed number
                continue
            if operator in NESTING:
                self.path_start = None
            scanner.position = instruction.start
            packed = scanner.next()
            self.matrices.apply(packed, scanner, state)
            if operator in SHOWING:
                self._show(ordinal, operator)
            elif operator in PAINTING:
                self._end_path(ordinal, operator)
            elif self.path.apply(packed, scanner, state):
                self.path_start = ordinal if self.path_start is None else self.path_start
            elif operator in (b"q", b"Q", b"cm"):
                self.state = apply_special(packed, scanner, state, self.saved)
            elif operator == b"Do":
                self._draw_object(ordinal, self._named("/XObject", instruction))
            elif operator == b"BI":
                self._add(Paint(ordinal, ordinal, self._image_box(), is_picture=True))
            elif operator == b"sh":
                self._add(Paint(ordinal, ordinal, state.clip))
            elif operator == b"Tf" and scanner.count:
                state.font, state.font_size = self._font(instruction), scanner.last(1)
            elif operator == b"gs":
                self._set_parameters(self._named("/ExtGState", instruction))
            elif operator in (b"scn", b"SCN"):
                self.tracer.survey(self._named("/Pattern", instruction), self.traced.resources)

    def _add(self, paint: Paint) -> None:
        self.tracer.budget.hold_nodes(1)
        self.traced.paints.append(paint)
        self.path_start = None

    def _image_box(self) -> Box:
        return intersection(bounds(UNIT_SQUARE, self.state.matrix), self.state.clip)

    def _named(self, category: str, instruction: Instruction) -> Object:
        return named(self.traced.category(category), self.traced.content.first_name(instruction)[0])

    def _font(self, instruction: Instruction) -> Font:
        name = self.traced.content.first_name(instruction)[0]
        if name not in self.fonts:
            use = self.tracer.resources.named_font(self.traced.category("/Font"), name, self.tracer.page)
            self.fonts[name] = use.font
        return self.fonts[name]

    def _set_parameters(self, parameters: Object) -> None:
        font = objects.items(parameters, "/Font")
        if font and isinstance(font[0], Dictionary):
            self.state.font = self.tracer.resources.font(font[0], self.tracer.page).font
            self.state.font_size = sum(objects.numbers(parameters, "/Font"), 0.0)
        self.tracer.survey(objects.child(parameters, "/SMask").get("/G"), self.traced.resources)

    def _end_path(self, ordinal: int, operator: bytes) -> None:
        if operator != b"n":
            first = ordinal if self.path_start is None else self.path_start
            self._add(Paint(first, ordinal, intersection(self.path.extent(), self.state.clip)))
        self.path.paint(self.state, fill=False, stroke=False)  # which only clips
        self.path_start = None

    def _draw_object(self, ordinal: int, drawn: Object) -> None:
        objects.remove(drawn, "/StructParent")
        subtype = objects.name(drawn, "/Subtype")
        paint = Paint(ordinal, ordinal, self._image_box(), is_picture=subtype == "Image")
        if subtype == "Form" and isinstance(drawn, Stream):
            path = (*self.traced.path, ordinal)
            paint.form = self.tracer.trace_form(drawn, self.traced.resources, path, self.state)
        self._add(paint)

    def _show(self, ordinal: int, operator: bytes) -> None:
        state = self.state
        use = self.tracer.resources.use_of(state.font, self.tracer.page)
        show = Show(operator, self.scanner, state, multiply(self.matrices.current, state.matrix))
        use.codes.update(show.codes)
        if state.render_mode != UNPAINTED:
            use.painted.update(show.codes)
        x, y = (0.0, show.advance) if state.font.vertical else (show.advance, 0.0)
        self.matrices.current = translated(self.matrices.current, x, y)
        self._add(Paint(ordinal, ordinal, show.box(), show=show))
