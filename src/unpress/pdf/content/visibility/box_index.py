"""Finds the boxes that may touch a place, without trying all of a crowded page."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from unpress.model.boxes import FAR
from unpress.model.geometry import Box
from unpress.model.page import Shape
from unpress.pdf.content.plane import Boxes

FEW: Final = 48  # boxes, which are tried faster than they are sorted into cells
BOXES_PER_CELL: Final = 4.0
MOST_CELLS: Final = 64  # that one box is listed in; a larger one is everywhere
END: Final = -1


@final
class BoxIndex:
    """A square grid over `area`, whose outer cells have no outer edge. Each cell has a linked list of entries."""

    def __init__(self, boxes: Boxes, area: Box) -> None:
        self.boxes: Final = boxes
        self.side: i64 = 1 if boxes.count <= FEW else int(math.sqrt(float(boxes.count) / BOXES_PER_CELL))
        self.across = float(self.side) / area[2]
        self.down = float(self.side) / area[3]
        self.heads = vec[i64]([END] * (self.side * self.side))
        self.entries = vec[i64]()  # pairs of a box and the next entry
        self.found = vec[i64](capacity=FEW)  # first the boxes that are everywhere
        self.everywhere: i64 = 0
        self.count: i64 = 0
        for index in range(boxes.count):
            if self.side == 1 or not self._enter(index):
                self._add_found(index)
        self.everywhere = self.count

    def find(self, box: Box) -> i64:
        """Fill `found` with the indexes of the boxes near this one, unordered and perhaps twice. Returns how many."""
        self.count = self.everywhere
        if self.side > 1:
            left, top, right, bottom = self._cells(box)
            for row in range(top, bottom + 1):
                for cell in range(row * self.side + left, row * self.side + right + 1):
                    entry = self.heads[cell]
                    while entry != END:
                        self._add_found(self.entries[entry])
                        entry = self.entries[entry + 1]
        return self.count

    def column_around(self, x: float) -> tuple[float, float]:
        column = self._step(x * self.across)
        left = float(column) / self.across if column else -FAR
        return left, float(column + 1) / self.across if column + 1 < self.side else FAR

    def _enter(self, index: i64) -> bool:
        left, top, right, bottom = self._cells(self.boxes.get(index))
        if (right + 1 - left) * (bottom + 1 - top) > MOST_CELLS:
            return False
        for row in range(top, bottom + 1):
            for cell in range(row * self.side + left, row * self.side + right + 1):
                self.entries = append(append(self.entries, index), self.heads[cell])
                self.heads[cell] = len(self.entries) - 2
        return True

    def _add_found(self, index: i64) -> None:
        if self.count == len(self.found):
            self.found = append(self.found, index)
        else:
            self.found[self.count] = index
        self.count += 1

    def _cells(self, box: Box) -> tuple[i64, i64, i64, i64]:
        left, right = self._step(box[0] * self.across), self._step(box[2] * self.across)
        top, bottom = self._step(box[1] * self.down), self._step(box[3] * self.down)
        return min(left, right), min(top, bottom), max(left, right), max(top, bottom)

    def _step(self, place: float) -> i64:
        if not place > 0.0:
            return 0
        return i64(place) if place < float(self.side) else self.side - 1


def index_of_shapes(shapes: list[Shape], area: Box) -> BoxIndex:
    packed = Boxes(len(shapes) + 1)
    for shape in shapes:
        packed.add(shape.box())
    return BoxIndex(packed, area)


def index_of(boxes: list[Box], area: Box) -> BoxIndex:
    packed = Boxes(len(boxes) + 1)
    for box in boxes:
        packed.add(box)
    return BoxIndex(packed, area)
