"""What a chunk takes whole if it can, and the parts of a container as blocks that can stand alone and be cited."""

from collections.abc import Sequence

from unpress.model.blocks import CAPTION, LIST, TABLE, Block
from unpress.model.geometry import Location
from unpress.model.inlines import Inline
from unpress.writers.markdown.blocks import led_by


def with_captions(blocks: Sequence[Block]) -> list[list[Block]]:
    """Each block alone, but a table together with the caption before or after it."""
    units: list[list[Block]] = []
    for block in blocks:
        if units and len(units[-1]) == 1 and {units[-1][0].type, block.type} == {TABLE, CAPTION}:
            units[-1].append(block)
        else:
            units.append([block])
    return units


def list_of(items: list[Block], whole: Block) -> Block:
    locations = [location for item in items for location in item.locations]
    return Block(LIST, children=items, locations=locations or whole.locations)


def unwrapped(content: list[Block], lead: str, locations: list[Location]) -> list[Block]:
    """`lead` is what the container showed before its content, such as an item's number."""
    return [_located(block, locations) for block in (led_by(Inline(lead), content) if lead else content)]


def _located(block: Block, locations: list[Location]) -> Block:
    """Children often leave their location to their parent."""
    if block.locations:
        return block
    return Block(
        block.type, block.inlines, block.children, locations, block.level, block.label, block.language, block.grid,
        block.author, block.anchor,
    )  # fmt: skip
