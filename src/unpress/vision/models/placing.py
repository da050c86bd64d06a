"""Where a model's blocks lie on their page."""

from unpress.model.blocks import Block
from unpress.model.geometry import Box


def box_of_block(block: Block) -> Box:
    return block.locations[0].bbox or (0.0, 0.0, 0.0, 0.0)


def shared_area(first: Box, second: Box) -> float:
    width = min(first[2], second[2]) - max(first[0], second[0])
    height = min(first[3], second[3]) - max(first[1], second[1])
    return max(0.0, width) * max(0.0, height)


def insert_by_position(blocks: list[Block], block: Block) -> None:
    """Before the first block that lies below it, or else at the end."""
    left, top, right, _ = box_of_block(block)
    boxes = enumerate(map(box_of_block, blocks))
    below = (index for index, box in boxes if box[1] >= top and box[0] < right and left < box[2])
    blocks.insert(next(below, len(blocks)), block)
