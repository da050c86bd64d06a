"""The values of form fields (12.7), and text set in an annotation's box where no appearance draws it."""

import re
from typing import Final, final

from mypy_extensions import i64

from unpress.model.boxes import is_void, nowhere
from unpress.model.page import Typeface
from unpress.pdf.content.interpreter import Stage
from unpress.pdf.content.plane import as_box, bounds
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.content.text.text_placement import MIDDLE, TextPlacement
from unpress.pdf.fonts.glyph import is_usable, make_glyph
from unpress.pdf.syntax.objects import EMPTY, Dictionary
from unpress.pdf.syntax.text_strings import as_line, as_text

# Field flags
MULTILINE: Final = 1 << 12
PASSWORD: Final = 1 << 13
PUSH_BUTTON: Final = 1 << 16
COMBO: Final = 1 << 17
COMB: Final = 1 << 24

TICKED: Final = "☒"
UNTICKED: Final = "☐"
DEEPEST_FIELD: Final = 32
FONT_SIZE: Final = rb"(?<![\d.])(\d{1,3}(?:\.\d{0,6})?)\s{1,4}Tf"
RIGHT_TO_LEFT_LETTER: Final = "[\u0590-\u08ff]"
USUAL_SIZE: Final = 9.0
SMALLEST_SIZE: Final = 4.0
PADDING: Final = 1.0
USUAL_WIDTH: Final = 0.5  # of a character, in em
LEADING: Final = 1.15
PLAIN_FACE: Final = Typeface("Helvetica")


@final
class FormField:
    """A widget, with the fields above it, from which it inherits."""

    def __init__(self, widget: Dictionary, form: Dictionary, parents: dict[int, Dictionary]) -> None:
        self.parents = parents  # by number, because a parent lists all its kids and is slow to read
        self.widget = widget
        self.form = form

    def inherited(self, key: str) -> Dictionary:
        """The widget or the nearest field above it that has the entry, or else the form."""
        field = self.widget
        fields_left: i64 = DEEPEST_FIELD
        while fields_left and field is not EMPTY:
            if field.has(key):
                return field
            field = self._parent(field)
            fields_left -= 1
        return self.form

    def _parent(self, field: Dictionary) -> Dictionary:
        number = field.reference("Parent")
        parent = self.parents.get(number) if number >= 0 else None
        if parent is None:
            parent = self.parents[number] = field.child("Parent")
        return parent

    def _is(self, kind: str) -> bool:
        return self.inherited("FT").is_name("FT", kind)

    def _has_flag(self, flag: i64) -> bool:
        return self.inherited("Ff").integer("Ff") & flag != 0

    def is_tick_box(self) -> bool:
        return self._is("Btn") and not self._has_flag(PUSH_BUTTON)

    def is_multiline(self) -> bool:
        return self._has_flag(MULTILINE)

    def needs_value(self) -> bool:
        """A comb's appearance sets each character apart, and a list's shows the choices not made as well."""
        return self._has_flag(COMB) or (self._is("Ch") and not self._has_flag(COMBO))

    def tick(self) -> str:
        state = self.widget.name("AS")
        if not state:
            state = self.inherited("V").name("V")
            appearances = self.widget.child("AP").child("N")
            if appearances.stream_start < 0 and not appearances.is_empty() and not appearances.has(state):
                state = ""
        return TICKED if state and state != "Off" else UNTICKED

    def value(self) -> str:
        holder = self.inherited("V")
        if not holder.has("V") or self._has_flag(PASSWORD):
            return ""
        if self._is("Tx"):
            return as_text(holder.get("V")).strip()
        if not self._is("Ch"):
            return ""
        store = holder.source.store
        labels = {
            as_line(store.resolve(option[0])): as_line(store.resolve(option[1]))
            for option in self.inherited("Opt").array("Opt")
            if isinstance(option, list) and len(option) == 2
        }
        chosen = [as_line(choice) for choice in holder.array("V")]
        return ", ".join([labels.get(choice, choice) for choice in chosen])


def write_text(
    text: str, annotation: Dictionary, style: bytes, wraps: bool, stage: Stage, state: GraphicsState
) -> None:
    """Set text in an annotation's box, at even widths. What would not fit is squeezed in, not lost."""
    box = as_box(annotation.numbers("Rect"), nowhere())
    if is_void(box) or not text.strip():
        return
    stage.canvas.weigh(len(text))
    left, top, right, bottom = bounds(box, state.matrix)
    stated = re.search(FONT_SIZE, style) if style else None
    size = max(min((float(stated[1]) if stated else 0.0) or USUAL_SIZE, bottom - top), SMALLEST_SIZE)
    room = max(right - left - 2.0 * PADDING, USUAL_WIDTH * size)
    lines = _wrapped(text, int(min(room / (USUAL_WIDTH * size), 1e6))) if wraps else [" ".join(text.split())]
    pitch = min(LEADING * size, max((bottom - top) / float(len(lines)), 0.75 * size))
    middle = top + 0.5 * pitch + PADDING if wraps else 0.5 * (top + bottom)
    builder = stage.builder
    for line in lines:
        placement = TextPlacement(PLAIN_FACE)
        placement.size = placement.em = size
        placement.baseline = middle + MIDDLE * size
        placement.mark = stage.canvas.mark
        builder.begin(placement)
        step = min(USUAL_WIDTH * size * (2.0 if len(line) == 1 else 1.0), room / float(max(len(line), 1)))
        pen = left + PADDING
        for character in _in_visual_order(line):
            stage.canvas.budget.tick()
            if is_usable(character):
                builder.add(make_glyph(character, 0.0), pen, pen + step)
                pen += step
        builder.finish()
        middle += pitch


def _wrapped(text: str, width: int) -> list[str]:
    lines: list[str] = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and len(line) + len(word) >= width:
                lines.append(line)
                line = ""
            line = f"{line} {word}" if line else word
        lines.append(line)
    return lines


def _in_visual_order(line: str) -> str:
    if len(line) < 2 or line.isascii() or not re.search(RIGHT_TO_LEFT_LETTER, line):
        return line
    from bidi import get_display

    return str(get_display(line))
