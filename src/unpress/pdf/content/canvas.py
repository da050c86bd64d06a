"""Collects what is painted on one page, in order, with where in the content each thing comes from."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from unpress.model.boxes import intersection, is_void, nowhere, touches, union
from unpress.model.colors import WHITE
from unpress.model.errors import LimitError
from unpress.model.geometry import Box
from unpress.model.page import DRAWING, LINE, Page, Picture, Shape, Tag
from unpress.pdf.content.graphics.colors import UNKNOWN_COLOR
from unpress.runtime.budget import NODES_PER_BLOCK, Budget

NODES_PER_CHARGE: Final = 4096
# In nodes, with what layout builds from it. A shape or a picture counts as a block.
RUN_WEIGHT: Final = 16
CHARACTERS_PER_NODE: Final = 2
# The same, for what is kept of a page until the conversion ends
LASTING_RUN_WEIGHT: Final = 2
LASTING_CHARACTERS_PER_NODE: Final = 10


@final
@mypyc_attr(acyclic=True)
class Mark:
    """What the open sequences of marked content (14.6) say about the things in them."""

    def __init__(self, mcid: i64, tag: Tag | None, flags: i64, hidden: str) -> None:
        self.mcid = mcid
        self.tag = tag
        self.flags = flags  # for runs
        self.hidden = hidden


UNMARKED: Final = Mark(-1, None, 0, "")


@final
class Canvas:
    def __init__(self, page: Page, budget: Budget) -> None:
        self.page: Final = page
        self.budget: Final = budget
        self.box: Box = (0.0, 0.0, page.width, page.height)
        self.mark: Mark = UNMARKED
        self.form_path: tuple[int, ...] = ()
        self.operator: i64 = -1
        self.in_annotation = False
        self.may_cover = True  # False while a field is drawn, whose fill only tints the page in a viewer
        self.backgrounds: list[Shape] = []  # all that text could stand on, white shapes and pictures too
        self.opaque_pictures: list[Shape] = []
        self.redactions: list[Shape] = []  # the areas that annotations mark for removal
        self.replaced_orders: set[int] = set()  # of the shapes and pictures that replacement text stands for
        self.colored: Box = nowhere()  # bounds the backgrounds that are not white
        self.order: i64 = 0
        # A run has one place in the paint order, so none may go on across an opaque fill such as a highlight.
        self.fill_orders: list[int] = [0]
        self.uncharged: i64 = 0
        self.kept: i64 = 0
        self.comparisons_left: i64 = 0
        self.text_length: i64 = 0
        self.longest_text: int = budget.limits.max_output_size
        self.faults: dict[str, str] = {}  # a warning's code and its detail

    def weigh(self, nodes: i64) -> None:
        self.uncharged += nodes
        if self.uncharged >= NODES_PER_CHARGE:
            self.budget.hold_nodes(self.uncharged)
            self.uncharged = 0

    def keep(self, nodes: i64) -> None:
        """Weigh what outlasts the page."""
        self.weigh(nodes)
        self.kept += nodes

    def lasting_weight(self) -> i64:
        runs: i64 = len(self.page.runs) + len(self.page.hidden_runs)
        return self.kept + LASTING_RUN_WEIGHT * runs + self.text_length // LASTING_CHARACTERS_PER_NODE

    def next_order(self, weight: i64) -> i64:
        self.weigh(weight)
        self.order += 1
        return self.order

    def may_compare(self, count: i64) -> bool:
        """Call before one painted thing is tried against `count` others. False once the allowance is spent."""
        self.budget.ticks += count >> 4
        self.budget.tick()
        self.comparisons_left -= count
        return self.comparisons_left >= 0

    def count_text(self, length: i64) -> None:
        """Forms and long mappings multiply text, so one page could hold more than the whole output may."""
        self.text_length += length
        if self.text_length > self.longest_text:
            raise LimitError("max_output_size", self.longest_text)
        self.weigh(length // CHARACTERS_PER_NODE)

    def add_shape(
        self, kind: i64, box: Box, clip: Box, color: i64, opaque: bool, is_outline: bool = False
    ) -> None:
        """Record a shape. White on the bare page does not show, so it counts only as a background."""
        box = intersection(box, clip)
        if is_void(box) or self.mark.hidden:
            return
        shape = Shape(kind, box[0], box[1], box[2], box[3], color & WHITE, self.next_order(NODES_PER_BLOCK))
        shape.opaque = opaque and color <= WHITE and self.may_cover
        if shape.opaque and kind != LINE:
            self.fill_orders.append(shape.order)
        shape.is_outline = is_outline
        shape.mcid = self.mark.mcid
        shape.form_path = self.form_path
        shape.operator = self.operator
        self.backgrounds.append(shape)
        if color != WHITE:
            self.colored = union(self.colored, box)
        if not self.in_annotation and (color != WHITE or touches(self.colored, box)):
            self.page.shapes.append(shape)

    def drop_replaced(self) -> None:
        gone = self.replaced_orders
        self.backgrounds = [shape for shape in self.backgrounds if shape.order not in gone]
        self.page.shapes = [shape for shape in self.page.shapes if shape.order not in gone]
        self.page.pictures = [picture for picture in self.page.pictures if picture.order not in gone]

    def add_picture(self, box: Box, clip: Box, opaque: bool) -> Picture | None:
        box = intersection(box, clip)
        if is_void(box) or self.mark.hidden:
            return None
        picture = Picture(box[0], box[1], box[2], box[3], self.next_order(NODES_PER_BLOCK))
        picture.tag = self.mark.tag
        self.page.pictures.append(picture)
        self.backgrounds.append(Shape(DRAWING, box[0], box[1], box[2], box[3], UNKNOWN_COLOR, picture.order))
        if opaque and self.may_cover:
            self.opaque_pictures.append(self.backgrounds[-1])
            self.fill_orders.append(picture.order)
        self.colored = union(self.colored, box)
        return picture
