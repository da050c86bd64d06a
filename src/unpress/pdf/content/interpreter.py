"""Runs content streams (8.2): sends each operator to the state, the path, the text or the marks.

Tagging follows streams with the same pieces: `apply_special`, `state_in_form`, `Path` and `TextMatrices`.
"""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import intersection
from unpress.model.page import DRAWING
from unpress.pdf.content import operators as op
from unpress.pdf.content.canvas import Canvas
from unpress.pdf.content.graphics.colors import DIRECT, GUESSED, UNKNOWN_COLOR, read_color
from unpress.pdf.content.graphics.paths import Path
from unpress.pdf.content.graphics.pictures import Pictures
from unpress.pdf.content.marks import Marks
from unpress.pdf.content.plane import bounds, is_axis_aligned, multiply
from unpress.pdf.content.resources import ResourceCache, Resources, XObject
from unpress.pdf.content.scanner import Scanner
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.content.text.run_builder import RunBuilder
from unpress.pdf.content.text.text_operators import TextOperators
from unpress.pdf.content.text.text_placement import LAYER_OFF
from unpress.pdf.syntax.objects import EMPTY, Source, as_dictionary
from unpress.pdf.syntax.store import Store
from unpress.runtime.budget import BYTES_PER_NODE

MOST_SAVED_STATES: Final = 2048
NEARLY_OPAQUE: Final = 0.999  # for a blended group, whose own stream may reset the blending
ORDINALS_PER_NODE: Final = 8  # of a form path, which all that the form paints keeps


@final
class Stage:
    """The canvas, resources and builders that all the streams of one page share."""

    def __init__(
        self,
        store: Store,
        library: ResourceCache,
        resources: Resources,
        builder: RunBuilder,
        marks: Marks,
        pictures: Pictures,
    ) -> None:
        self.store: Final = store
        self.library: Final = library
        self.resources: Final = resources
        self.canvas: Final[Canvas] = builder.canvas
        self.builder: Final = builder
        self.marks: Final = marks
        self.pictures: Final = pictures
        self.path: Final = Path(builder.canvas)
        self.text_operators: Final = TextOperators(builder.canvas, builder)
        self.open_forms: list[int] = []

    def draw_form(self, form: XObject, outer: GraphicsState, resources: Resources, ordinal: i64) -> None:
        """A form that calls itself is drawn once (8.10)."""
        if form.stream.identity in self.open_forms:
            return
        canvas = self.canvas
        self.open_forms.append(form.stream.identity)
        canvas.budget.check_depth(len(self.open_forms))
        state = state_in_form(form, outer)
        self.builder.finish()
        form_path, mark = canvas.form_path, canvas.mark
        if not canvas.in_annotation:
            canvas.form_path = form_path + (int(ordinal),)
        if form.is_off:
            self.marks.hide(LAYER_OFF)
        own = resources if form.resources.is_empty() else self.library.resources(form.resources)
        content = form.read_content()
        weight = i64(len(content)) // BYTES_PER_NODE
        canvas.weigh(weight + len(self.open_forms) // ORDINALS_PER_NODE)
        Interpreter(self, content, own, state, form.tags_key).run()
        canvas.weigh(-weight)
        if form.stream.is_damaged:
            canvas.faults["unreadable_page"] = "part of the page's content is damaged"
        canvas.form_path, canvas.mark = form_path, mark
        self.open_forms.pop()

    def draw_mask_text(self, mask: XObject, state: GraphicsState, resources: Resources, ordinal: i64) -> None:
        """Add only the text of a soft mask. Paint shows through it, as in a heading filled with a gradient."""
        self.builder.finish()
        canvas, page = self.canvas, self.canvas.page
        runs, shapes, pictures = len(page.runs), len(page.shapes), len(page.pictures)
        backgrounds, covers = len(canvas.backgrounds), len(canvas.opaque_pictures)
        self.draw_form(mask, state, resources, ordinal)
        del page.shapes[shapes:], page.pictures[pictures:]
        del canvas.backgrounds[backgrounds:], canvas.opaque_pictures[covers:]
        for run in page.runs[runs:]:
            run.color = GUESSED


@final
class Interpreter:
    """Runs one stream. An operator with too few operands is skipped, as it is in viewers."""

    def __init__(
        self, stage: Stage, content: bytes, resources: Resources, state: GraphicsState, tags_key: i64
    ) -> None:
        self.stage: Final = stage
        self.scanner: Final = Scanner(Source(content, stage.store, 0))
        self.resources: Final = resources
        self.state = state
        self.saved: Final[list[GraphicsState]] = []
        self.tags_key = tags_key
        self.mark_depth: i64 = len(stage.marks.outer)

    def run(self) -> None:
        scanner, canvas, path = self.scanner, self.stage.canvas, self.stage.path
        while True:
            operator = scanner.next()
            if operator == op.END_OF_STREAM:
                break
            canvas.budget.tick()
            if not canvas.in_annotation:
                canvas.operator = scanner.ordinal
            if operator >> 8 == op.SHOW >> 8:
                self._do_text(operator)
            elif not path.apply(operator, scanner, self.state) and not self._do_state(operator):
                self._do_other(operator)
        self.stage.marks.end_down_to(self.mark_depth)
        self.stage.builder.finish()

    def _do_text(self, operator: i64) -> None:
        scanner, state, text_operators = self.scanner, self.state, self.stage.text_operators
        if operator == op.SHOW_SPACED or operator == op.SHOW:
            text_operators.show(state, scanner)
        elif operator != op.FONT:
            text_operators.matrices.apply(operator, scanner, state)
        elif scanner.count:
            state.font = self.stage.library.font(self.resources, self.stage.resources, scanner.name)
            state.font_size = scanner.last(1)

    def _do_state(self, operator: i64) -> bool:
        scanner, state = self.scanner, self.state
        if operator == op.BEGIN_TEXT:
            self.stage.text_operators.matrices.apply(operator, scanner, state)
        elif operator == op.SAVE or operator == op.RESTORE or operator == op.TRANSFORM:
            self.state = apply_special(operator, scanner, state, self.saved)
        elif operator == op.FILL_GRAY or operator == op.FILL_RGB or operator == op.FILL_CMYK:
            state.fill_space, state.fill_color = DIRECT, read_color(scanner, DIRECT)
        elif operator == op.STROKE_GRAY or operator == op.STROKE_RGB or operator == op.STROKE_CMYK:
            state.stroke_space, state.stroke_color = DIRECT, read_color(scanner, DIRECT)
        elif operator == op.FILL_COLOR or operator == op.FILL_ANY_COLOR:
            state.fill_color = read_color(scanner, state.fill_space)
            if scanner.name_count and self.resources.pattern_shows_text(scanner.name):
                self.stage.canvas.faults["unsupported_content"] = "text inside a tiling pattern was left out"
        elif operator == op.STROKE_COLOR or operator == op.STROKE_ANY_COLOR:
            state.stroke_color = read_color(scanner, state.stroke_space)
        elif operator == op.FILL_SPACE:
            state.fill_space, state.fill_color = self.resources.space(scanner.name), 0
        elif operator == op.STROKE_SPACE:
            state.stroke_space, state.stroke_color = self.resources.space(scanner.name), 0
        elif operator == op.LINE_WIDTH:
            if scanner.count:
                state.line_width = scanner.last(1)
        elif operator == op.SET_STATE:
            change = self.stage.library.state_change(self.resources, scanner.name)
            if change.mask_with_text is not None:
                mask = self.stage.library.wrap(change.mask_with_text)
                self.stage.draw_mask_text(mask, state, self.resources, scanner.ordinal)
            change.apply(state)
        else:
            return operator == op.END_TEXT
        return True

    def _do_other(self, operator: i64) -> None:
        scanner, state, stage = self.scanner, self.state, self.stage
        if operator == op.BEGIN_MARK_PROPERTIES and scanner.name_count >= 2:
            properties = as_dictionary(self.resources.get("Properties", scanner.name))
            stage.marks.begin(scanner.previous_name, properties, self.tags_key)
        elif operator == op.BEGIN_MARK_PROPERTIES or operator == op.BEGIN_MARK:
            stage.marks.begin(
                scanner.name, scanner.dictionary if scanner.name_count else EMPTY, self.tags_key
            )
        elif operator == op.END_MARK:
            if len(stage.marks.outer) > self.mark_depth:
                stage.marks.end()
        elif operator == op.NEXT_LINE_SHOW or operator == op.SPACE_NEXT_LINE_SHOW:
            stage.text_operators.matrices.apply(operator, scanner, state)
            stage.text_operators.show(state, scanner)
        elif operator == op.DRAW_OBJECT:
            if scanner.name_count:
                self._draw_object(stage.library.xobject(self.resources, stage.resources, scanner.name))
        elif operator == op.INLINE_IMAGE:
            stage.pictures.draw_inline(scanner, self.resources, state)
        elif operator == op.SHADE and state.fill_shows():
            stage.canvas.add_shape(DRAWING, state.clip, state.clip, UNKNOWN_COLOR, False)
        elif len(scanner.codes):
            stage.canvas.faults["unreadable_page"] = "text under an unknown operator was left out"

    def _draw_object(self, xobject: XObject | None) -> None:
        stage = self.stage
        if xobject is None:
            return
        if xobject.is_form:
            matrices = stage.text_operators.matrices
            line, current = matrices.line, matrices.current
            stage.draw_form(xobject, self.state, self.resources, self.scanner.ordinal)
            matrices.line, matrices.current = line, current
        elif xobject.is_image:
            stage.pictures.draw(xobject, self.resources, self.state)
        elif xobject.stream.is_empty():
            stage.canvas.faults["unreadable_page"] = "an image or form that the page draws is missing"


def apply_special(
    operator: i64, scanner: Scanner, state: GraphicsState, saved: list[GraphicsState]
) -> GraphicsState:
    """The current state after one of the special graphics state operators (8.4.4): q, Q or cm."""
    if operator == op.SAVE:
        if len(saved) == MOST_SAVED_STATES:  # some producers never restore
            del saved[: MOST_SAVED_STATES // 2]
        saved.append(state.copy())
    elif operator == op.RESTORE:
        return saved.pop() if saved else state
    elif scanner.count >= 6:
        state.matrix = multiply(scanner.matrix(), state.matrix)
    return state


def state_in_form(form: XObject, outer: GraphicsState) -> GraphicsState:
    """The state in which a form's content starts (8.10.1)."""
    state = outer.copy()
    state.matrix = multiply(form.matrix, outer.matrix)
    state.clip = intersection(outer.clip, bounds(form.box, state.matrix))
    state.clip_is_exact = outer.clip_is_exact and is_axis_aligned(state.matrix)
    if form.is_group:
        state.group_alpha *= state.fill_alpha * (NEARLY_OPAQUE if state.blending else 1.0)
        state.fill_alpha = state.stroke_alpha = 1.0
    return state
