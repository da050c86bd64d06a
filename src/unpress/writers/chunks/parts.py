"""The parts that a chunk takes as many of as fit: blocks, a list's items, a table's rows, or a text's sentences."""

from typing import Final, final

from mypy_extensions import i64

from unpress.model.blocks import LIST, QUOTE, Block
from unpress.model.geometry import Location
from unpress.model.inlines import Inline
from unpress.writers.chunks.tokens import TOKEN, cost_of
from unpress.writers.markdown.blocks import MarkdownWriter, led_by

BLOCK_SEPARATOR: Final = "\n\n"
TOO_COSTLY: Final = 1 << 60


@final
class BlockRenderer:
    def __init__(self, writer: MarkdownWriter, longest: int) -> None:
        self.writer = writer
        self.longest = longest  # characters; no chunk holds more
        self.quotes = 0  # around the block that is being cut

    def render(self, block: Block) -> str | None:
        """The block's Markdown, or None, without the work, if it is plainly too long for a chunk."""
        grid = block.grid
        if grid is not None and grid.height * grid.width > self.longest:
            return None
        if len(block.inlines) == 1 and len(block.inlines[0].text) > self.longest:
            return None
        for _ in range(self.quotes):
            block = Block(QUOTE, children=[block])
        return self.writer.blocks([block])


class PartQueue:
    """The parts that are left to go into chunks. Each method concerns the first `count` of them."""

    def available(self, count: i64) -> i64:
        """`count`, or fewer if no more are left."""
        raise NotImplementedError

    def cost(self, index: i64) -> i64:
        """The estimated cost that this part adds to those before it."""
        raise NotImplementedError

    def markdown(self, count: i64) -> str | None:
        """None if it is plainly too long."""
        raise NotImplementedError

    def take(self, count: i64) -> list[Block]:
        """Remove the parts, and return them as blocks that cite their own places."""
        raise NotImplementedError

    def good_end(self, count: i64) -> i64:
        """`count`, or fewer if the last parts belong with what follows."""
        return count


@final
class BlockGroups(PartQueue):
    """Each part is a block, or a table with its captions."""

    def __init__(self, groups: list[list[Block]], renderer: BlockRenderer) -> None:
        self.groups = groups
        self.renderer = renderer
        self.start: i64 = 0
        self.rendered: list[str | None] = []  # from `start` on

    def available(self, count: i64) -> i64:
        return min(count, len(self.groups) - self.start)

    def _rendered(self, index: i64) -> str | None:
        if index == len(self.rendered):
            texts = [self.renderer.render(block) for block in self.groups[self.start + index]]
            self.rendered.append(None if None in texts else joined([text or "" for text in texts]))
        return self.rendered[index]

    def cost(self, index: i64) -> i64:
        text = self._rendered(index)
        return TOO_COSTLY if text is None else cost_of(text) + (2 * TOKEN if index and text else 0)

    def markdown(self, count: i64) -> str | None:
        texts: list[str] = []
        for index in range(count):
            text = self._rendered(index)
            if text is None:
                return None
            texts.append(text)
        return joined(texts)

    def take(self, count: i64) -> list[Block]:
        del self.rendered[:count]
        self.start += count
        return [block for group in self.groups[self.start - count : self.start] for block in group]


@final
class ListItems(PartQueue):
    def __init__(self, whole: Block, renderer: BlockRenderer) -> None:
        self.whole = whole
        self.renderer = renderer
        self.start: i64 = 0

    def available(self, count: i64) -> i64:
        return min(count, len(self.whole.children) - self.start)

    def cost(self, index: i64) -> i64:
        return cost_of(self.whole.children[self.start + index].text) + 2 * TOKEN

    def _list(self, count: i64) -> Block:
        return list_of(self.whole.children[self.start : self.start + count], self.whole)

    def markdown(self, count: i64) -> str | None:
        return self.renderer.render(self._list(count))

    def take(self, count: i64) -> list[Block]:
        taken = self._list(count)
        self.start += count
        return [taken]


def joined(texts: list[str]) -> str:
    return BLOCK_SEPARATOR.join([text for text in texts if text])


def list_of(items: list[Block], whole: Block) -> Block:
    locations = [location for item in items for location in item.locations]
    return Block(LIST, children=items, locations=locations or whole.locations)


def unwrapped(content: list[Block], lead: str, locations: list[Location]) -> list[Block]:
    """A container's content as blocks that stand alone. `lead` goes before them, such as an item's number."""
    return [_located(block, locations) for block in (led_by(Inline(lead), content) if lead else content)]


def _located(block: Block, locations: list[Location]) -> Block:
    """The block, with its parent's locations if it has none of its own."""
    if block.locations:
        return block
    return Block(
        block.type, block.inlines, block.children, locations, block.level, block.label, block.language, block.grid,
        block.author, block.anchor,
    )  # fmt: skip
