"""Orders things by their place: the shapes of a slide or drawing, and the edges of a table's cells."""

from typing import Final, final

from unpress.model.blocks import Block

MAX_PAINTED: Final = 200  # shapes on a slide; to find its background, each text is compared with them all
ROW_TOLERANCE: Final = 0.5  # of the lower shape's height: tops this close are in one row


@final
class ShapeBox:
    def __init__(self, left: float, top: float, width: float, height: float) -> None:
        self.left = left
        self.top = top
        self.width = width
        self.height = height

    def overlaps(self, other: "ShapeBox") -> bool:
        return (
            self.left < other.left + other.width
            and other.left < self.left + self.width
            and self.top < other.top + other.height
            and other.top < self.top + self.height
        )

    def at_any_angle(self) -> "ShapeBox":
        """A box that holds this one at any rotation around its centre."""
        side = self.width + self.height
        return ShapeBox(self.left - self.height / 2, self.top - self.width / 2, side, side)

    def is_off_slide(self, width: float, height: float) -> bool:
        """Whether the box is outside the slide. One just above it is not: its text may overflow onto it."""
        if not (width and height):
            return False
        is_above = self.top + self.height < -height / 10  # by a tenth of the slide
        return is_above or self.left >= width or self.top >= height or self.left + self.width < 0


@final
class PlacedShape:
    """A shape's blocks and its box. A shape with no box is read last."""

    def __init__(self, box: ShapeBox | None, blocks: list[Block]) -> None:
        self.box = box
        self.blocks = blocks


def in_reading_order(shapes: list[PlacedShape]) -> list[Block]:
    """Rows from the top, each from the left. In a row of headings, each is followed by the shape below it."""
    shapes = [shape for shape in shapes if shape.blocks]
    if len(shapes) == 1:
        return shapes[0].blocks
    boxes = [shape.box or ShapeBox(0.0, 1e30, 0.0, 0.0) for shape in shapes]
    order: list[int] = []
    above: list[int] = []
    for row in _rows(boxes):
        if len(row) == len(above) > 1 and all(
            _is_heading_of(boxes[one], boxes[other]) for one, other in zip(above, row)
        ):
            order += [index for pair in zip(above, row) for index in (pair[0], pair[1])]
            above = []
        else:
            order += above
            above = row
    return [block for index in order + above for block in shapes[index].blocks]


def _rows(boxes: list[ShapeBox]) -> list[list[int]]:
    rows: list[list[tuple[float, int, int]]] = []
    first: ShapeBox | None = None
    for top, index in sorted([(box.top, index) for index, box in enumerate(boxes)]):
        box = boxes[index]
        if first is None or top - first.top > ROW_TOLERANCE * min(first.height, box.height):
            first = box
            rows.append([])
        rows[-1].append((box.left, len(rows[-1]), index))
    return [[place[2] for place in sorted(row)] for row in rows]


def _is_heading_of(upper: ShapeBox, lower: ShapeBox) -> bool:
    """Whether the upper box is the heading of the lower: a low box right above a tall one."""
    is_aligned = abs(upper.left - lower.left) < lower.width / 4
    return is_aligned and 2 * upper.height < lower.height and lower.top < upper.top + 2 * upper.height


def grid_lines(edges: set[float], tolerance: float) -> dict[float, int]:
    """The number of the grid line at each edge. Edges that nearly coincide are one line."""
    lines: dict[float, int] = {}
    number, first = -1, 0.0
    for edge in sorted(edges):
        if number < 0 or edge - first > tolerance:
            number, first = number + 1, edge
        lines[edge] = number
    return lines
