"""A page as it is drawn: what the PDF engine and OCR give, and what layout takes.

Lengths are points from the top left of the page as it is displayed, and y grows downwards.
"""

from typing import Final, NamedTuple, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from unpress.model.geometry import Box
from unpress.model.math.latex import to_latex
from unpress.model.math.tree import Node

# Quarter turns of a run's text, clockwise. Vertical CJK writing is DOWNWARD.
UPRIGHT: Final = 0
DOWNWARD: Final = 1
UPSIDE_DOWN: Final = 2
UPWARD: Final = 3

# A run's box is nominal, in em from its baseline, because the metrics that fonts declare are unreliable.
ASCENT: Final = 0.8
DESCENT: Final = 0.2
# A gap wider than this, in em, ends a run even if it is drawn with spaces.
RUN_GAP: Final = 0.9

# Run.flags
SPACE_BEFORE: Final = 1  # a space glyph was drawn at that end; `text` itself is stripped
SPACE_AFTER: Final = 2
FAKE_BOLD: Final = 4  # stroked or overprinted
FAKE_ITALIC: Final = 8  # sheared
OBLIQUE: Final = 16  # far from any quarter turn; the box bounds the slanted text
ARTIFACT: Final = 32  # the file marks it as no part of the content
RIGHT_TO_LEFT: Final = 64  # holds Hebrew or Arabic letters
RECOGNIZED: Final = 128  # from OCR or a scan's text layer, so font and size are guesses
FIELD: Final = 256  # the value of a form field, or the text of an annotation
STRUCK: Final = 512  # layout has found a rule through it
MEASURED: Final = 1 << 16  # one large sign or accent of a formula; the box is that of its outline


@final
class Typeface:
    """One object for each font, so `is` compares them."""

    def __init__(
        self,
        name: str = "",
        bold: bool = False,
        italic: bool = False,
        monospace: bool = False,
        math: bool = False,
    ) -> None:
        self.name = name  # without a subset prefix
        self.bold = bold
        self.italic = italic
        self.monospace = monospace
        self.math = math


@final
@mypyc_attr(acyclic=True)
class Tag:
    """An element of a tagged PDF's structure. `role` is a standard one, and `order` grows in reading order.

    Each page has its own Tag objects and its own count, also for an element that goes on over several pages.
    """

    def __init__(self, role: str = "", parent: "Tag | None" = None, order: i64 = 0) -> None:
        self.role = role
        self.parent = parent
        self.order = order
        self.alt = ""
        self.actual_text = ""
        self.source = ""  # the MathML or LaTeX that is attached to a formula
        self.row_span: i64 = 1
        self.col_span: i64 = 1


@final
@mypyc_attr(acyclic=True)
class Run:
    """Words in one style on one baseline, left to right as drawn, with single spaces between them.

    `edges` holds the left and right of each word. All coordinates are in the frame where the run is
    upright: the page turned back by `turn`. `to_page` maps a box from there to the page.

    `form_path` holds the ordinal of each operator that called a form on the way to the run's stream, and
    `operator` and `last_operator` are ordinals within that stream.
    """

    def __init__(self, text: str, edges: vec[float], baseline: float, size: float, face: Typeface) -> None:
        self.text = text
        self.edges = edges
        self.left = edges[0]
        self.right = edges[len(edges) - 1]
        self.top = baseline - ASCENT * size
        self.bottom = baseline + DESCENT * size
        self.baseline = baseline
        self.size = size
        self.face = face
        self.turn: i64 = UPRIGHT
        self.flags: i64 = 0
        self.color: i64 = 0  # 0xRRGGBB
        self.link = ""
        self.hidden = ""  # why a reader cannot see it
        self.order: i64 = 0  # paint order, shared with shapes and pictures
        self.tag: Tag | None = None
        self.mcid: i64 = -1
        self.form_path: tuple[int, ...] = ()
        self.operator: i64 = -1
        self.last_operator: i64 = -1
        self.formula: Formula | None = None  # set on a run that stands for a whole formula, as one word

    def box(self) -> Box:
        return (self.left, self.top, self.right, self.bottom)

    def words(self) -> list[str]:
        """One for each pair of edges."""
        return self.text.split(" ", (len(self.edges) >> 1) - 1)

    def part(self, text: str, edges: vec[float]) -> "Run":
        """A run with the same style and origin that holds only some of the text."""
        run = Run(text, edges, self.baseline, self.size, self.face)
        run.top, run.bottom, run.turn, run.flags = self.top, self.bottom, self.turn, self.flags
        run.color, run.link, run.hidden, run.order = self.color, self.link, self.hidden, self.order
        run.tag, run.mcid, run.form_path = self.tag, self.mcid, self.form_path
        run.operator, run.last_operator = self.operator, self.last_operator
        return run


@final
@mypyc_attr(acyclic=True)
class Formula:
    """A parsed formula. `parts` are the runs that drew it."""

    def __init__(self, tree: Node, readable: str, is_latex: bool, parts: list[Run]) -> None:
        self.tree = tree
        self.readable = readable
        self.latex = ""
        self.is_latex = is_latex
        self.parts = parts
        self.is_unfinished = False  # it ends in an operator, so the next line may hold the rest
        self.is_misplaced = False  # the other parts of its display could not be put together with it

    def text(self) -> str:
        """LaTeX if `is_latex`. It is written late, because the parts of a display never need their own."""
        if self.is_latex and not self.latex:
            self.latex = to_latex(self.tree)
        return self.latex if self.is_latex else self.readable


# Shape.kind
LINE: Final = 0  # a horizontal or vertical stroke, a side of a stroked rectangle, or a thin filled rectangle
FILL: Final = 1  # any other filled rectangle
DRAWING: Final = 2  # the bounds of a path with curves or slants


@final
@mypyc_attr(acyclic=True)
class Shape:
    """A visible rule, shaded area or piece of a drawing, cut to its clip."""

    def __init__(
        self, kind: i64, left: float, top: float, right: float, bottom: float, color: i64 = 0, order: i64 = 0
    ) -> None:
        self.kind = kind
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom
        self.color = color
        self.order = order
        self.opaque = False  # every point of the box has exactly `color`
        self.is_outline = False  # a DRAWING that is stroked, not filled
        self.mcid: i64 = -1
        self.form_path: tuple[int, ...] = ()
        self.operator: i64 = -1

    def box(self) -> Box:
        return (self.left, self.top, self.right, self.bottom)


@final
class Picture:
    """A raster image. `name` is empty unless images are being extracted."""

    def __init__(self, left: float, top: float, right: float, bottom: float, order: i64 = 0) -> None:
        self.left = left
        self.top = top
        self.right = right
        self.bottom = bottom
        self.order = order
        self.name = ""
        self.identity = 0  # the same wherever one image is drawn; 0 for an inline image
        self.image: object = None  # its stream, unless it is inline
        self.pixels = 0.0  # how many it has
        self.unclipped: Box = (left, top, right, bottom)
        self.tag: Tag | None = None

    def box(self) -> Box:
        return (self.left, self.top, self.right, self.bottom)


@final
class Page:
    """Each list is in paint order."""

    def __init__(self, number: i64, width: float, height: float) -> None:
        self.number = number
        self.width = width
        self.height = height
        self.runs: list[Run] = []
        self.hidden_runs: list[Run] = []  # empty with `keep_hidden`, which leaves them in `runs`
        self.shapes: list[Shape] = []
        self.pictures: list[Picture] = []
        self.undecodable_glyphs: i64 = 0
        self.weight = 0  # in the nodes that `max_nodes` counts

    def place(self, run: Run) -> Box:
        """The run's box on the page."""
        return to_page(run.box(), run.turn, self.width, self.height)


@final
class Bookmark:
    """An entry of the document's outline. `level` counts from 1; `page` is 0 and `top` negative if unknown."""

    def __init__(self, title: str = "", level: i64 = 1, page: i64 = 0, top: float = -1.0) -> None:
        self.title = title
        self.level = level
        self.page = page
        self.top = top


class Comment(NamedTuple):
    """A reviewer's note or mark. `anchor` is the text that it is attached to."""

    text: str
    author: str
    anchor: str
    box: Box


def to_page(box: Box, turn: i64, width: float, height: float) -> Box:
    """A box in the frame of `turn`, on a page of this displayed size, as a box on the page."""
    left, top, right, bottom = box
    if turn == DOWNWARD:
        return (width - bottom, left, width - top, right)
    if turn == UPSIDE_DOWN:
        return (width - right, height - bottom, width - left, height - top)
    if turn == UPWARD:
        return (top, height - right, bottom, height - left)
    return box


def to_frame(box: Box, turn: i64, width: float, height: float) -> Box:
    """The inverse of `to_page`."""
    if turn & 1:
        return to_page(box, 4 - turn, height, width)
    return to_page(box, turn, width, height)
