"""The parts of a container as blocks that can stand alone, each with a location to cite."""

from unpress.model.blocks import LIST, Block
from unpress.model.geometry import Location
from unpress.model.inlines import Inline
from unpress.writers.markdown.blocks import led_by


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
