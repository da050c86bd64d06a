"""Puts the shapes of a slide or drawing in reading order: rows from the top, each from the left."""

from typing import Final, final

from unpress.model.blocks import Block

ROW_TOLERANCE: Final = 0.5  # of the lower shape's height: tops this close are in one row


@final
class Frame:
    def __init__(self, left: float, top: float, width: float, height: float) -> None:
        self.left = left
        self.top = top
        self.width = width
        self.height = height


@final
class Placed:
    """What a shape says, and where. A shape with no frame follows the others."""

    def __init__(self, frame: Frame | None, blocks: list[Block]) -> None:
        self.frame = frame
        self.blocks = blocks


def in_reading_order(shapes: list[Placed]) -> list[Block]:
    if len(shapes) == 1:
        return shapes[0].blocks
    frames = [shape.frame or Frame(0.0, 1e30, 0.0, 0.0) for shape in shapes]
    keys: list[tuple[int, float, float, int]] = []
    row = 0
    first: Frame | None = None
    for top, index in sorted([(frame.top, index) for index, frame in enumerate(frames)]):
        frame = frames[index]
        if first is None or top - first.top > ROW_TOLERANCE * min(first.height, frame.height):
            first = frame
            row += 1
        keys.append((row, frame.left, top, index))
    return [block for key in sorted(keys) for block in shapes[key[3]].blocks]
