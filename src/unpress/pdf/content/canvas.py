"""Collects what is painted on one page, in order, with where in the content each thing comes from."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.budget import Budget
from unpress.model.errors import LimitError
from unpress.model.geometry import Box, union
from unpress.model.page import DRAWING, Page, Picture, Shape, Tag
from unpress.pdf.content.colors import UNKNOWN_COLOR, WHITE
from unpress.pdf.content.plane import intersection, is_void, nowhere, touches

NODES_PER_CHARGE: Final = 1024


@final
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
        self.grounds: list[Shape] = []  # all that text could stand on, white shapes and pictures too
        self.colored: Box = nowhere()  # bounds the grounds that are not white
        self.order: i64 = 0
        self.text_length: i64 = 0
        self.longest_text: int = budget.limits.max_output_size
        self.faults: dict[str, str] = {}  # a warning's code and its detail

    def next_order(self) -> i64:
        self.order += 1
        if self.order % NODES_PER_CHARGE == 0:
            self.budget.hold_nodes(NODES_PER_CHARGE)
        return self.order

    def count_text(self, length: i64) -> None:
        """Forms and long mappings multiply text, so one page could hold more than the whole output may."""
        self.text_length += length
        if self.text_length > self.longest_text:
            raise LimitError("max_output_size", self.longest_text)

    def release(self) -> None:
        self.budget.release_nodes(self.order - self.order % NODES_PER_CHARGE)

    def add_shape(self, kind: i64, box: Box, clip: Box, color: i64, opaque: bool) -> None:
        """White on the bare page does not show, so it is only a ground."""
        box = intersection(box, clip)
        if is_void(box) or self.mark.hidden:
            return
        shape = Shape(kind, box[0], box[1], box[2], box[3], color & WHITE, self.next_order())
        shape.opaque = opaque and color <= WHITE and not self.in_annotation
        shape.mcid = self.mark.mcid
        shape.form_path = self.form_path
        shape.operator = self.operator
        self.grounds.append(shape)
        if color != WHITE:
            self.colored = union(self.colored, box)
        if not self.in_annotation and (color != WHITE or touches(self.colored, box)):
            self.page.shapes.append(shape)

    def add_picture(self, box: Box, clip: Box) -> Picture | None:
        box = intersection(box, clip)
        if is_void(box) or self.mark.hidden:
            return None
        picture = Picture(box[0], box[1], box[2], box[3], self.next_order())
        picture.tag = self.mark.tag
        picture.mcid = self.mark.mcid
        picture.form_path = self.form_path
        picture.operator = self.operator
        self.page.pictures.append(picture)
        self.grounds.append(Shape(DRAWING, box[0], box[1], box[2], box[3], UNKNOWN_COLOR, picture.order))
        self.colored = union(self.colored, box)
        return picture
