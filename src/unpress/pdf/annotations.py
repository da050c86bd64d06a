"""A page's annotations (12.5): its links, and those that put text on the page or cover it."""

from typing import Final, final

from unpress.model.boxes import about, area, contains, grown, is_void, nowhere
from unpress.model.colors import BLACK
from unpress.model.geometry import Box
from unpress.model.page import FIELD, FILL, Shape
from unpress.pdf.content.canvas import Mark
from unpress.pdf.content.interpreter import Stage
from unpress.pdf.content.plane import Matrix, as_box, bounds, multiply
from unpress.pdf.content.resources import XObject
from unpress.pdf.content.state import GraphicsState
from unpress.pdf.content.text.links import Links
from unpress.pdf.content.text.text_placement import LAYER_OFF, NOT_SHOWN
from unpress.pdf.fields import FormField, write_text
from unpress.pdf.syntax.objects import Dictionary
from unpress.pdf.syntax.text_strings import as_text
from unpress.pdf.syntax.tokens import key_of, keys_of

HIDDEN_FLAGS: Final = 2 | 32  # Hidden and NoView
FILE_KEY: Final = int(key_of("FileAttachment"))
LINK_KEY: Final = int(key_of("Link"))
# Icons, pop-up windows, and marks on the page's own text
WORDLESS_KEYS: Final = keys_of("Text", "Popup", "Sound", "Ink", "Underline", "StrikeOut", "Squiggly")
TEXT_MARKUP: Final = ("Highlight", "Underline", "Squiggly", "StrikeOut")
# Those whose /Contents is a reviewer's note, and not text on the page or a description
COMMENT_KEYS: Final = keys_of(*TEXT_MARKUP, "Text", "Caret", "Ink", "Square", "Circle", "Line", "Polygon")
# Boxes that people lay over text. A field's fill does not count, since viewers only tint the page with it.
COVERING_KEYS: Final = keys_of("Square", "FreeText")
DARKEST_HIGHLIGHT: Final = 0.1  # of full intensity in each channel; text under a darker one cannot be read
LONGEST_BLANK: Final = 512  # bytes
QUAD_SLACK: Final = 2.0  # points


@final
class Annotations:
    def __init__(
        self, page: Dictionary, form: Dictionary, matrix: Matrix, links: Links, base_uri: str
    ) -> None:
        """Add the page's links to `links`. Those within the document have no place in the output."""
        self.form = form
        self.form_resources = form.child("DR")
        self.parents: dict[int, Dictionary] = {}
        self.drawn: list[Dictionary] = []
        self.comments: list[Dictionary] = []
        self.has_files = False
        for annotation in page.children("Annots"):
            kind = annotation.name_key("Subtype")
            if kind in COMMENT_KEYS and not _is_plain_cover(annotation):
                self.comments.append(annotation)
            if kind == FILE_KEY:
                self.has_files = True
            elif kind == LINK_KEY:
                _add_link(annotation, matrix, links, base_uri)
            elif kind not in WORDLESS_KEYS:
                self.drawn.append(annotation)

    def draw(self, stage: Stage, state: GraphicsState) -> None:
        canvas = stage.canvas
        canvas.in_annotation = True
        canvas.operator = -1
        for annotation in self.drawn:
            canvas.budget.tick()
            hidden = NOT_SHOWN if annotation.integer("F") & HIDDEN_FLAGS else ""
            if stage.library.layers.is_off(annotation.child("OC")):
                hidden = LAYER_OFF
            canvas.mark = Mark(-1, None, FIELD, hidden)
            canvas.may_cover = annotation.name_key("Subtype") in COVERING_KEYS and _is_opaque(annotation)
            if boxes := redacted_boxes(annotation, state.matrix):
                for box in boxes:
                    order = canvas.next_order(1)
                    canvas.redactions.append(Shape(FILL, box[0], box[1], box[2], box[3], BLACK, order))
            elif _is_plain_cover(annotation):
                canvas.may_cover = True
                for box in marked_boxes(annotation, state.matrix):
                    canvas.add_shape(FILL, box, canvas.box, BLACK, True)
            elif annotation.is_name("Subtype", "Widget"):
                self._draw_widget(annotation, stage, state)
            elif not self._draw_appearance(annotation, stage, state):
                if annotation.is_name("Subtype", "FreeText"):
                    text = as_text(annotation.get("Contents"))
                    write_text(text, annotation, annotation.string("DA"), True, stage, state)

    def _draw_widget(self, widget: Dictionary, stage: Stage, state: GraphicsState) -> None:
        """An appearance shows the value as it is formatted, so it comes first unless it is out of date."""
        field = FormField(widget, self.form, self.parents)
        if field.is_tick_box():
            write_text(field.tick(), widget, b"", False, stage, state)
            return
        value = field.value()
        count = len(stage.canvas.page.runs)
        if not value or not (self.form.flag("NeedAppearances") or field.needs_value()):
            self._draw_appearance(widget, stage, state)
        if value and len(stage.canvas.page.runs) == count:
            write_text(value, widget, field.inherited("DA").string("DA"), field.is_multiline(), stage, state)

    def _draw_appearance(self, annotation: Dictionary, stage: Stage, state: GraphicsState) -> bool:
        """Draw its normal appearance (12.5.5). Returns whether it has one."""
        stream = annotation.child("AP").child("N")
        if stream.stream_start < 0:
            stream = stream.child(annotation.name("AS"))
        if stream.stream_start < 0:
            return False
        form = stage.library.wrap(stream)
        target = as_box(annotation.numbers("Rect"), nowhere())
        if area(target) > 0.0 and (stage.canvas.may_cover or _may_show_text(form)):
            placed = state.copy()
            source = bounds(form.box, form.matrix) if stream.has("BBox") else (0.0, 0.0, 0.0, 0.0)
            placed.matrix = multiply(_fitting(source, target), state.matrix)
            resources = (
                stage.resources
                if self.form_resources.is_empty()
                else stage.library.resources(self.form_resources)
            )
            stage.draw_form(form, placed, resources, -1)
        return True


def _is_opaque(annotation: Dictionary) -> bool:
    return annotation.number("CA", 1.0) >= 1.0


def _is_plain_cover(annotation: Dictionary) -> bool:
    """Whether it is a black highlight, or a filled rectangle that has no appearance to draw."""
    if annotation.is_name("Subtype", "Square"):
        return _is_opaque(annotation) and len(annotation.numbers("IC")) > 0 and not annotation.has("AP")
    if not annotation.is_name("Subtype", "Highlight") or not _is_opaque(annotation):
        return False
    color = annotation.numbers("C")
    return 0 < len(color) <= 3 and all(channel <= DARKEST_HIGHLIGHT for channel in color)


def _may_show_text(form: XObject) -> bool:
    """Whether the appearance is worth interpreting. Most are empty boxes, with short streams."""
    if form.stream.integer("Length") > LONGEST_BLANK:
        return True
    content = form.read_content()
    return b"(" in content or b"<" in content or b"Do" in content


def _fitting(source: Box, target: Box) -> Matrix:
    width, height = source[2] - source[0], source[3] - source[1]
    x_scale = (target[2] - target[0]) / width if width > 0.0 else 1.0
    y_scale = (target[3] - target[1]) / height if height > 0.0 else 1.0
    return (x_scale, 0.0, 0.0, y_scale, target[0] - source[0] * x_scale, target[1] - source[1] * y_scale)


def _add_link(link: Dictionary, matrix: Matrix, links: Links, base_uri: str) -> None:
    address = link.child("A").string("URI")
    if not address or link.integer("F") & HIDDEN_FLAGS:
        return
    is_utf16 = address.startswith(b"\xfe\xff")
    target = (as_text(address) if is_utf16 else address.decode("utf-8", "replace")).strip("\0 \r\n\t")
    if target.startswith("www."):  # viewers supply the scheme
        target = "http://" + target
    if base_uri:
        target = _resolved(base_uri, target)
    for box in marked_boxes(link, matrix):
        links.add(box, target)


def _resolved(base_uri: str, target: str) -> str:
    """A relative address is resolved against the catalog's /Base (12.6.4.8)."""
    from urllib.parse import urljoin

    try:
        return urljoin(base_uri, target)
    except ValueError:
        return target


def marked_boxes(annotation: Dictionary, matrix: Matrix) -> list[Box]:
    """The boxes on the displayed page that the annotation applies to: one for each line, or else its own."""
    box = as_box(annotation.numbers("Rect"), nowhere())
    if is_void(box):
        return []
    return [bounds(piece, matrix) for piece in _quadrilaterals(annotation, box) or [box]]


def redacted_boxes(annotation: Dictionary, matrix: Matrix) -> list[Box]:
    """The areas that it marks for removal (12.5.6.23), if it is of that kind."""
    return marked_boxes(annotation, matrix) if annotation.is_name("Subtype", "Redact") else []


def _quadrilaterals(annotation: Dictionary, box: Box) -> list[Box]:
    """The boxes of its /QuadPoints, which count only if they lie within its own (12.5.6.5)."""
    points = annotation.numbers("QuadPoints")
    pieces: list[Box] = []
    for start in range(0, len(points) - 7, 8):
        pieces.append(about([points[at] for at in range(start, start + 8)]))
        if not contains(grown(box, QUAD_SLACK, QUAD_SLACK), pieces[-1]):
            return []
    return pieces
